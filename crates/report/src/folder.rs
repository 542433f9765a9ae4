//! Writes a report's files.

use std::path::Path;

use phrasemark_io::{AtomicFile, Context, Result};

use crate::render::{csv, markdown};
use crate::{Results, tables};

/// Names the profile and the data, for every table that may be read apart from the rest.
fn source(results: &Results) -> String {
    let mut sets: Vec<&str> = results.data.iter().filter_map(|file| file.name.split('/').next()).collect();
    sets.dedup();
    let warning = if results.evidence { "" } else { " Made-up, model-labelled data: not evidence." };
    format!("Profile: {}. Data: {}.{warning}", results.profile, sets.join(", "))
}

/// The main tables, as Markdown that reads well in a terminal.
pub fn headline(results: &Results) -> String {
    let sections: Vec<String> = tables::headline(results).iter().map(markdown::section).collect();
    format!("{}\n{}\n", sections.join("\n"), markdown::escape(&source(results)))
}

/// Writes `results.json` and all that is drawn from it into `folder`.
///
/// Every file is written out before any takes its name, so a full disk leaves the old report whole.
pub fn write_report(results: &Results, folder: &Path) -> Result<()> {
    let (source, tables) = (source(results), tables::all(results));
    let note = markdown::escape(&source);
    let mut files = Vec::new();
    for table in &tables {
        files.push((format!("tables/{}.md", table.id), format!("{}\n{note}\n", markdown::section(table)).into_bytes()));
        files.push((format!("tables/{}.csv", table.id), csv::table(table, &source)?));
    }
    let sections: Vec<String> = tables.iter().map(markdown::section).collect();
    files.push(("README.md".into(), format!("# Results\n\n{note}\n\n{}", sections.join("\n")).into_bytes()));
    files.push(("results.json".into(), results.to_json()?.into_bytes()));
    let stage = |(name, bytes): (String, Vec<u8>)| {
        let mut file = AtomicFile::create(&folder.join(name))?;
        std::io::Write::write_all(&mut file, &bytes)
            .and_then(|()| std::io::Write::flush(&mut file))
            .context("write it", file.path())?;
        Ok(file)
    };
    files.into_iter().map(stage).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(AtomicFile::commit)
}

//! Writes a report's files.

use std::io::Write;
use std::path::Path;

use phrasemark_io::{AtomicFile, Context, Result};

use crate::page::Block;
use crate::render::{csv, html, latex, markdown};
use crate::{Results, sections};

/// Both pages hold this, and few other files would.
const MARK: &str = "Drawn by phrasemark from";

const LOCAL: &str = "local/disagreements.md";

/// The main tables, as Markdown that reads well in a terminal.
pub fn headline(results: &Results) -> String {
    let tables: Vec<String> = sections::headline(results).iter().map(markdown::section).collect();
    format!("{}\n{}\n", tables.join("\n"), markdown::escape(&sections::source(results)))
}

/// Each file of a report, by its name within the report's folder. `results.json` comes last.
pub(crate) fn files(results: &Results) -> Result<Vec<(String, Vec<u8>)>> {
    let page = sections::page(results);
    let alone = |table| format!("{}\n{}\n", markdown::section(table), markdown::escape(&page.source)).into_bytes();
    let (mut files, local) = (Vec::new(), sections::local_table(results));
    for block in page.blocks() {
        match block {
            Block::Table(table) | Block::Verdicts(table) => {
                let forms = [
                    ("md", alone(table)),
                    ("csv", csv::table(table, &page.source)?),
                    ("tex", latex::table(table, &page.source).into()),
                ];
                files.extend(forms.map(|(extension, bytes)| (format!("tables/{}.{extension}", table.id), bytes)));
            }
            Block::Figure(figure) => {
                files.extend(figure.files().zip(figure.panels.iter().map(|panel| panel.svg(&page.stamp).into())))
            }
            Block::Text(_) => {}
        }
    }
    files.extend((!local.rows.is_empty()).then(|| (LOCAL.into(), alone(&local))));
    files.push(("results.csv".into(), csv::table(&sections::everything(results), &page.stamp)?));
    files.push(("README.md".into(), markdown::page(&page).into()));
    files.push(("index.html".into(), html::page(&page).into()));
    files.push(("results.json".into(), results.to_json()?.into()));
    Ok(files)
}

/// Refuses a folder whose `README.md` or `index.html` is not a report's, or that cannot be written.
pub fn check_report_folder(folder: &Path) -> Result<()> {
    let is_foreign =
        |name: &&str| std::fs::read(folder.join(name)).is_ok_and(|text| !String::from_utf8_lossy(&text).contains(MARK));
    match ["README.md", "index.html"].into_iter().find(is_foreign) {
        Some(name) => Err(phrasemark_io::Error::in_file(
            folder.join(name),
            "is not a report, and would be replaced; choose another folder",
        )),
        None => AtomicFile::create(&folder.join("results.json")).map(drop),
    }
}

/// Writes `results.json` and all that is drawn from it into `folder`.
///
/// Every file is written out before any takes its name, so a full disk leaves the old report whole.
/// Tables and plots that only the old report had are removed.
pub fn write_report(results: &Results, folder: &Path) -> Result<()> {
    check_report_folder(folder)?;
    let (files, old) =
        (files(results)?, Results::read(folder).ok().filter(|old| old.to_json().ok() != results.to_json().ok()));
    let old: Vec<String> = old
        .iter()
        .flat_map(|old| self::files(old).into_iter().flatten().map(|(name, _)| name).chain([LOCAL.into()]))
        .collect();
    let stage = |(name, bytes): &(String, Vec<u8>)| {
        let mut file = AtomicFile::create(&folder.join(name))?;
        file.write_all(bytes).and_then(|()| file.flush()).context("write it", file.path())?;
        Ok(file)
    };
    files.iter().map(stage).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(AtomicFile::commit)?;
    for stale in old.iter().filter(|name| files.iter().all(|(new, _)| new != *name)) {
        let _ = std::fs::remove_file(folder.join(stale));
    }
    Ok(())
}

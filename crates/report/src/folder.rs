//! Writes a report's files.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use phrasemark_io::{
    AtomicFile, Context, Error, Gate, Result, is_own_output, is_report_file, list_folder,
};

use crate::page::Block;
use crate::render::{csv, html, latex, markdown};
use crate::{Results, Task, sections};

/// The files of every run, whatever its results.
const ALWAYS_WRITTEN: [&str; 5] = [
    "README.md",
    "index.html",
    "results.csv",
    "results.json",
    "timings.json",
];

const LOCAL: &str = "local/disagreements.md";

/// The main tables, as Markdown that reads well in a terminal.
pub fn headline(results: &Results) -> String {
    let tables: Vec<String> = sections::headline(results)
        .iter()
        .map(markdown::section)
        .collect();
    format!(
        "{}\n{}\n",
        tables.join("\n"),
        markdown::escape(&sections::source(results))
    )
}

/// Each file of a report, by its name within the report's folder. `results.json` comes last.
pub(crate) fn files(results: &Results) -> Result<Vec<(String, Vec<u8>)>> {
    let page = sections::page(results);
    let alone = |table| {
        format!(
            "{}\n{}\n",
            markdown::section(table),
            markdown::escape(&page.source)
        )
        .into_bytes()
    };
    let (mut files, local) = (Vec::new(), sections::local_table(results));
    for block in page.blocks() {
        match block {
            Block::Table(table) | Block::Verdicts(table) => {
                let forms = [
                    ("md", alone(table)),
                    ("csv", csv::table(table, &page.source)?),
                    ("tex", latex::table(table, &page.source).into()),
                ];
                files.extend(
                    forms.map(|(extension, bytes)| {
                        (format!("tables/{}.{extension}", table.id), bytes)
                    }),
                );
            }
            Block::Figure(figure) => files.extend(
                figure.files().zip(
                    figure
                        .panels
                        .iter()
                        .map(|panel| panel.svg(&page.stamp).into()),
                ),
            ),
            Block::Text(_) => {}
        }
    }
    files.extend((!local.rows.is_empty()).then(|| (LOCAL.into(), alone(&local))));
    files.push((
        "results.csv".into(),
        csv::table(&sections::everything(results), &page.stamp)?,
    ));
    files.push(("README.md".into(), markdown::page(&page).into()));
    files.push(("index.html".into(), html::page(&page).into()));
    files.push(("results.json".into(), results.to_json()?.into()));
    Ok(files)
}

/// Adds a report's folder to a job's outputs, so that it can be refused before the results exist.
///
/// The folder must be new, hold a report, or hold nothing but phrasemark's own outputs.
pub fn declare_report(gate: &mut Gate, folder: &Path) -> Result<()> {
    let holds_report = ["results.json", "README.md"]
        .iter()
        .any(|name| is_ours(&folder.join(name)));
    if !holds_report && let Some(file) = first_foreign_file(folder) {
        let problem = format!(
            "is not a file that phrasemark wrote, so {} cannot take a report; choose a new or empty folder",
            folder.display()
        );
        return Err(Error::in_file(file, problem));
    }
    // The other tables depend on the results, so `write_report` checks their names.
    let mut names = BTreeSet::from(ALWAYS_WRITTEN.map(String::from));
    for task in Task::ALL {
        names.extend(
            ["md", "csv", "tex"].map(|extension| format!("tables/{}.{extension}", task.name())),
        );
    }
    names.extend(old_files(folder));
    gate.writes_into(folder);
    for name in names {
        gate.writes_own(folder.join(name), is_ours);
    }
    Ok(())
}

fn is_ours(file: &Path) -> bool {
    // Results may have been saved again by another program, in another layout.
    is_report_file(file)
        || (file.ends_with("results.json") && file.is_file() && Results::read(file).is_ok())
}

/// Empty files do not count, since the shell makes a log before the command starts.
fn first_foreign_file(folder: &Path) -> Option<PathBuf> {
    for member in list_folder(folder).unwrap_or_default() {
        if member.is_dir() && !member.is_symlink() {
            if let Some(file) = first_foreign_file(&member) {
                return Some(file);
            }
        } else if member.metadata().is_ok_and(|found| found.len() > 0) && !is_own_output(&member) {
            return Some(member);
        }
    }
    None
}

/// The names of the files that the report now in `folder` was drawn into, and that still hold it.
fn old_files(folder: &Path) -> Vec<String> {
    let stored = folder.join("results.json");
    let old = stored
        .is_file()
        .then(|| Results::read(&stored).and_then(|old| files(&old)));
    let Some(Ok(drawn)) = old else {
        return Vec::new();
    };
    let names = drawn
        .into_iter()
        .map(|(name, _)| name)
        .chain([LOCAL.into()]);
    names.filter(|name| is_ours(&folder.join(name))).collect()
}

/// Writes `results.json` and all that is drawn from it into `folder`.
///
/// Every file is written out before any takes its name, so a full disk leaves the old report whole.
/// Tables and plots that only the old report had are removed. A file that no report wrote is never
/// replaced or removed: if one is in the way, nothing is written.
pub fn write_report(results: &Results, folder: &Path) -> Result<()> {
    let files = files(results)?;
    let mut gate = Gate::new();
    gate.writes_into(folder);
    for (name, _) in &files {
        gate.writes_own(folder.join(name), is_ours);
    }
    gate.check()?;

    let mut stale = old_files(folder);
    // Results do not store the sentences of the local table, so drawing them again must leave it.
    let is_redrawn =
        Results::read(folder).is_ok_and(|old| old.to_json().ok() == results.to_json().ok());
    stale.retain(|old| !is_redrawn && files.iter().all(|(name, _)| name != old));

    let mut staged = Vec::new();
    for (name, bytes) in &files {
        let mut file = AtomicFile::create(&folder.join(name))?;
        file.write_all(bytes).context("write it", file.path())?;
        staged.push(file);
    }
    if let Some(mut last) = staged.pop() {
        for file in staged {
            last.attach(file)?;
        }
        last.commit()?;
    }
    for name in stale {
        let _ = std::fs::remove_file(folder.join(name));
    }
    Ok(())
}

//! Writes a report into its folder, without harming any file of the user's.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, is_report_file, list_folder};
use phrasemark_io::{AtomicFile, Error, Gate, Result, is_own_output};

use crate::files::{LOCAL_TABLE, ReportFile, report_files};
use crate::results::Results;
use crate::task::Task;

/// The files of every run, whatever its results.
const ALWAYS_WRITTEN: [&str; 5] = [
    "README.md",
    "index.html",
    "results.csv",
    "results.json",
    "timings.json",
];

/// Adds a report's folder to a job's outputs, so that it can be refused before the results exist.
///
/// The folder must be new, hold a report, or hold nothing but phrasemark's own outputs.
pub fn declare_report(gate: &mut Gate, folder: &Path) -> Result<()> {
    let holds_report = ["results.json", "README.md"]
        .iter()
        .any(|name| is_ours(&folder.join(name)));
    if !holds_report && let Some(file) = first_foreign_file(folder) {
        let problem = format!(
            "is not a file that phrasemark wrote, so {} cannot take a report; \
             choose a new or empty folder",
            folder.display()
        );
        return Err(Error::in_file(file, problem));
    }
    // The other tables depend on the results, so `write_report` checks their names.
    let mut names = BTreeSet::from(ALWAYS_WRITTEN.map(String::from));
    for task in Task::ALL {
        for extension in ["md", "csv", "tex"] {
            names.insert(format!("tables/{}.{extension}", task.name()));
        }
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
    if !stored.is_file() {
        return Vec::new();
    }
    let Ok(files) = Results::read(&stored).and_then(|old| report_files(&old)) else {
        return Vec::new();
    };
    let mut names: Vec<String> = files.into_iter().map(|file| file.name).collect();
    names.push(LOCAL_TABLE.into());
    names.retain(|name| is_ours(&folder.join(name)));
    names
}

/// Writes `results.json` and all that is drawn from it into `folder`.
///
/// Every file is written out before any takes its name, so a full disk leaves the old report whole.
/// Tables and plots that only the old report had are removed. A file that no report wrote is never
/// replaced or removed: if one is in the way, nothing is written.
pub fn write_report(results: &Results, folder: &Path) -> Result<()> {
    let files = report_files(results)?;
    let mut gate = Gate::new();
    gate.writes_into(folder);
    for file in &files {
        gate.writes_own(folder.join(&file.name), is_ours);
    }
    gate.check()?;

    // Results do not store the sentences of the local table, so drawing them again must leave it.
    let is_redrawn =
        Results::read(folder).is_ok_and(|old| old.to_json().ok() == results.to_json().ok());
    let mut stale = Vec::new();
    if !is_redrawn {
        stale = old_files(folder);
        stale.retain(|name| files.iter().all(|file| file.name != *name));
    }

    write_together(&files, folder)?;
    for name in stale {
        // The new report is complete by now, so a leftover file is no reason to fail.
        let _ = std::fs::remove_file(folder.join(name));
    }
    Ok(())
}

/// Writes every file under a temporary name, and then renames them all.
fn write_together(files: &[ReportFile], folder: &Path) -> Result<()> {
    let mut staged = Vec::new();
    for ReportFile { name, bytes } in files {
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
    Ok(())
}

//! Recognises the files of a report by their names and by what the first release already wrote in
//! them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::paths::folder_of;

/// The marks of a page or a table may stand at its end, so a file is read this far.
const MAX_BYTES: u64 = 64 << 20;

/// Whether a file is a part of a report that phrasemark drew, and not a user's file of the same
/// name.
pub fn is_report_file(path: &Path) -> bool {
    match path.file_name().and_then(|name| name.to_str()) {
        Some("README.md") => text_passes(path, is_readme),
        Some("index.html") => text_passes(path, is_page),
        Some("results.json") => text_passes(path, is_results),
        Some("timings.json") => text_passes(path, is_timings),
        Some("results.csv") => text_passes(path, is_results_csv),
        _ => is_table_or_plot(path),
    }
}

/// A table that was copied out of its report, as into a paper's folder, is the user's.
fn is_table_or_plot(path: &Path) -> bool {
    let folder = folder_of(path);
    let folder_name = folder.file_name().and_then(|name| name.to_str());
    let extension = path.extension().and_then(|extension| extension.to_str());
    let has_marks = match folder_name.zip(extension) {
        Some(("tables" | "local", "md")) => text_passes(path, is_markdown_table),
        Some(("tables", "csv")) => text_passes(path, has_source_column),
        Some(("tables", "tex")) => text_passes(path, is_latex_table),
        Some(("plots", "svg")) => text_passes(path, is_plot),
        _ => false,
    };
    has_marks && is_report_folder(folder_of(folder))
}

fn is_report_folder(folder: &Path) -> bool {
    text_passes(&folder.join("README.md"), is_readme)
        || text_passes(&folder.join("results.json"), is_results)
}

fn is_readme(text: &str) -> bool {
    text.contains("Drawn by phrasemark from [results.json]")
}

fn is_page(text: &str) -> bool {
    text.contains("<footer>Drawn by phrasemark from")
}

fn is_results(text: &str) -> bool {
    has_keys(text, &["format", "profile", "evidence"])
}

fn is_timings(text: &str) -> bool {
    has_keys(text, &["seconds", "peak_memory_mib"])
}

fn is_results_csv(text: &str) -> bool {
    text.starts_with("Task,Data,System,Metric,") && has_source_column(text)
}

fn is_markdown_table(text: &str) -> bool {
    text.starts_with("### ") && text.contains("\nProfile: ")
}

fn is_latex_table(text: &str) -> bool {
    text.starts_with("% Needs \\usepackage{array,booktabs,graphicx}.")
}

fn is_plot(text: &str) -> bool {
    text.contains(r##"sans-serif" font-size="12" fill="#1b1f24">"##)
}

/// Whether the last column is `Source`, and names a profile in any rows that there are.
fn has_source_column(text: &str) -> bool {
    let mut lines = text.lines();
    let has_header = lines
        .next()
        .is_some_and(|header| header.ends_with(",Source"));
    let has_source = ["Profile: ", "phrasemark, profile ", "not evidence."]
        .iter()
        .any(|mark| text.contains(mark));
    has_header && (has_source || lines.next().is_none())
}

/// Whether a JSON object starts with these keys, one on each line. The rest may be cut off or
/// damaged.
fn has_keys(text: &str, keys: &[&str]) -> bool {
    let found = text
        .lines()
        .skip(1)
        .take(keys.len())
        .map(|line| line.split('"').nth(1));
    text.starts_with('{') && found.eq(keys.iter().copied().map(Some))
}

fn text_passes(path: &Path, test: fn(&str) -> bool) -> bool {
    // Opening a pipe would wait for its other end.
    if !path.is_file() {
        return false;
    }
    let Ok(file) = File::open(path) else {
        return false;
    };
    let mut bytes = Vec::new();
    if file.take(MAX_BYTES).read_to_end(&mut bytes).is_err() {
        return false;
    }
    test(&String::from_utf8_lossy(&bytes))
}

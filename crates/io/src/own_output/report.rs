//! Recognises the files of a report by their names and by what the first release already wrote in them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::paths::folder_of;

/// The marks of a page or a table may stand at its end, so a file is read this far.
const MAX_BYTES: u64 = 64 << 20;

/// Whether a file is a part of a report that phrasemark drew, and not a user's file of the same name.
pub fn is_report_file(path: &Path) -> bool {
    let has_marks: fn(&str) -> bool = match path.file_name().and_then(|name| name.to_str()) {
        Some("README.md") => |text| text.contains("Drawn by phrasemark from [results.json]"),
        Some("index.html") => |text| text.contains("<footer>Drawn by phrasemark from"),
        Some("results.json") => |text| has_keys(text, &["format", "profile", "evidence"]),
        Some("timings.json") => |text| has_keys(text, &["seconds", "peak_memory_mib"]),
        Some("results.csv") => {
            |text| text.starts_with("Task,Data,System,Metric,") && has_source_column(text)
        }
        _ => return is_table_or_plot(path),
    };
    text_passes(path, has_marks)
}

/// A table that was copied out of its report, as into a paper's folder, is the user's.
fn is_table_or_plot(path: &Path) -> bool {
    let folder = folder_of(path);
    let folder_name = folder.file_name().and_then(|name| name.to_str());
    let extension = path.extension().and_then(|extension| extension.to_str());
    let has_marks: fn(&str) -> bool = match folder_name.zip(extension) {
        Some(("tables" | "local", "md")) => {
            |text| text.starts_with("### ") && text.contains("\nProfile: ")
        }
        Some(("tables", "csv")) => has_source_column,
        Some(("tables", "tex")) => {
            |text| text.starts_with("% Needs \\usepackage{array,booktabs,graphicx}.")
        }
        Some(("plots", "svg")) => {
            |text| text.contains(r##"sans-serif" font-size="12" fill="#1b1f24">"##)
        }
        _ => return false,
    };
    let report = folder_of(folder);
    text_passes(path, has_marks)
        && ["README.md", "results.json"]
            .iter()
            .any(|name| is_report_file(&report.join(name)))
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

/// Whether a JSON object starts with these keys, one on each line. The rest may be cut off or damaged.
fn has_keys(text: &str, keys: &[&str]) -> bool {
    let found = text
        .lines()
        .skip(1)
        .take(keys.len())
        .map(|line| line.split('"').nth(1));
    text.starts_with('{') && found.eq(keys.iter().copied().map(Some))
}

fn text_passes(path: &Path, test: fn(&str) -> bool) -> bool {
    let mut bytes = Vec::new();
    path.is_file()
        && File::open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
            .is_ok()
        && test(&String::from_utf8_lossy(&bytes))
}

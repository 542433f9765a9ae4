//! Detects a document's format from its start.

use std::path::Path;

use phrasemark_io::internal::{decode, unpacked_name};
use phrasemark_io::{Error, Result};
use phrasemark_labels::internal::{brat_partner, is_labelled};

use super::{html, json_lines, markdown, newswire, wikiextractor, wikitext};
use crate::conllu::is_conllu;
use crate::format::Format;

/// Real markup shows itself every few hundred bytes. A stray mark must not turn a long text into
/// it.
const MAX_BYTES_PER_MARK: usize = 8192;

/// Detects the format from the content. The file's name settles only what the content leaves open.
pub(crate) fn detect_format(path: &Path, head_bytes: &[u8]) -> Result<Format> {
    let head = &*decode(head_bytes);
    let extension = lowercase_extension(path);
    let extension = extension.as_str();

    if newswire::is_newswire(head) {
        return Ok(Format::Gigaword);
    }
    if wikiextractor::has_doc_elements(head) {
        return Ok(Format::Wikiextractor);
    }
    if html::is_page(head) {
        return Ok(Format::Html);
    }
    let has_phrase_spans = head.contains(json_lines::SPANS_FIELD);
    if is_conllu(head) || (!has_phrase_spans && is_labelled(head_bytes)) {
        return Ok(Format::Conll);
    }
    if matches!(extension, "txt" | "ann") && brat_partner(path).is_some() {
        return Ok(Format::Conll);
    }
    if json_lines::is_json_lines(head, path)? {
        return Ok(Format::Jsonl);
    }
    if matches!(extension, "md" | "markdown" | "mdx" | "qmd" | "rmd") {
        return Ok(Format::Markdown);
    }
    if matches!(extension, "html" | "htm" | "xhtml") && head.contains('<') {
        return Ok(Format::Html);
    }
    if head.starts_with("<?xml") {
        return Err(Error::in_file(
            path,
            "is XML but no MediaWiki dump; pass --format html to take the text between its tags",
        ));
    }
    Ok(most_frequent_markup(head))
}

/// The extension, ignoring any suffix of compression.
fn lowercase_extension(path: &Path) -> String {
    let name = unpacked_name(path);
    let extension = name.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// The markup with the most marks, or plain text if it has too few. Of equals, the last wins.
fn most_frequent_markup(head: &str) -> Format {
    let candidates = [
        (Format::Html, html::count_marks(head)),
        (Format::Markdown, markdown::count_marks(head)),
        (Format::Wikitext, wikitext::count_marks(head)),
    ];
    match candidates.into_iter().max_by_key(|(_, marks)| *marks) {
        Some((format, marks)) if marks * MAX_BYTES_PER_MARK > head.len() => format,
        _ => Format::Text,
    }
}

//! Gigaword's SGML: the paragraphs within `<TEXT>`, whose lines are wrapped. It marks no phrases.

use crate::text::{CLOSE, OPEN, Text};

/// The types of `<DOC>` that are not prose: tables of scores or prices, and notes to editors.
const NOT_PROSE: [&str; 2] = ["type=\"other\"", "type=\"advis\""];

pub(super) fn is_newswire(head: &str) -> bool {
    head.trim_start().starts_with("<DOC") && head.contains("<TEXT>")
}

pub(super) fn parse(source: &str) -> Text {
    let mut text = Text::default();
    for document in source.split("</DOC>") {
        add_document(document, &mut text);
    }
    text
}

fn add_document(document: &str, text: &mut Text) {
    let mut parts = document.split("<TEXT>");
    let header = parts.next().unwrap_or_default();
    let is_prose = !NOT_PROSE.iter().any(|kind| header.contains(kind));
    for part in parts {
        let body = part.split("</TEXT>").next().unwrap_or_default();
        if body.contains("<P>") {
            for paragraph in body.split("<P>").flat_map(|rest| rest.split("</P>")) {
                add_paragraph(paragraph, text);
            }
        } else if is_prose {
            for paragraph in body.split("\n\n") {
                add_paragraph(paragraph, text);
            }
        } else {
            text.dropped_bytes += body.trim().len();
        }
    }
}

fn add_paragraph(paragraph: &str, text: &mut Text) {
    let plain = html_escape::decode_html_entities(paragraph)
        .replace([OPEN, CLOSE], " ")
        .replace("``", "\"")
        .replace("''", "\"");
    text.push(&plain);
}

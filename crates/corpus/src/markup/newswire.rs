//! Gigaword's SGML: the paragraphs within `<TEXT>`, whose lines are wrapped. It marks no phrases.

use crate::text::{CLOSE, OPEN, Text};

/// The types of `<DOC>` that are not prose: tables of scores or prices, and notes to editors.
const NOT_PROSE: [&str; 2] = ["type=\"other\"", "type=\"advis\""];

pub(crate) fn is_newswire(head: &str) -> bool {
    head.trim_start().starts_with("<DOC") && head.contains("<TEXT>")
}

pub(crate) fn parse(source: &str) -> Text {
    let mut text = Text::default();
    for document in source.split("</DOC>") {
        let mut parts = document.split("<TEXT>");
        let header = parts.next().unwrap_or_default();
        let is_prose = !NOT_PROSE.iter().any(|kind| header.contains(kind));
        for body in parts.filter_map(|rest| rest.split("</TEXT>").next()) {
            if body.contains("<P>") {
                add_paragraphs(
                    body.split("<P>").flat_map(|part| part.split("</P>")),
                    &mut text,
                );
            } else if is_prose {
                add_paragraphs(body.split("\n\n"), &mut text);
            } else {
                text.dropped_bytes += body.trim().len();
            }
        }
    }
    text
}

fn add_paragraphs<'a>(paragraphs: impl Iterator<Item = &'a str>, text: &mut Text) {
    for paragraph in paragraphs {
        let decoded = html_escape::decode_html_entities(paragraph);
        text.push(
            &decoded
                .replace([OPEN, CLOSE], " ")
                .replace("``", "\"")
                .replace("''", "\""),
        );
    }
}

//! Gigaword's SGML: the paragraphs within `<TEXT>`, whose lines are wrapped. It marks no phrases.

use crate::text::{CLOSE, OPEN, Text};

pub(crate) fn is_newswire(head: &str) -> bool {
    head.trim_start().starts_with("<DOC") && head.contains("<TEXT>")
}

pub(crate) fn parse(source: &str) -> Text {
    let mut text = Text::default();
    for story in source.split("<TEXT>").skip(1).filter_map(|rest| rest.split("</TEXT>").next()) {
        for paragraph in story.split("<P>").flat_map(|part| part.split("</P>")) {
            text.push(
                &html_escape::decode_html_entities(paragraph)
                    .replace([OPEN, CLOSE], " ")
                    .replace("``", "\"")
                    .replace("''", "\""),
            );
        }
    }
    text
}

//! Plain text: a paragraph a line, with any phrases written `[[like this]]`.

use crate::text::{CLOSE, OPEN, Text};

pub(crate) fn parse(source: &str) -> Text {
    let mut text = Text::default();
    add(source, &mut text);
    text
}

pub(super) fn add(source: &str, text: &mut Text) {
    let mut marked = String::new();
    for mut line in source.split(['\n', '\r']) {
        marked.clear();
        while let Some(open) = line.find("[[") {
            let Some(close) = line[open..].find("]]").map(|at| open + at) else {
                break;
            };
            // Of several openings the last counts, and the others are text. Extra brackets at
            // either edge are tokens of the phrase.
            let nearest = line[..close].rfind("[[").unwrap_or(open);
            let open = line[..nearest].trim_end_matches('[').len();
            let close = line.len() - line[close..].trim_start_matches(']').len() - 2;
            marked.push_str(&line[..open]);
            marked.push(OPEN);
            marked.push_str(&line[open + 2..close]);
            marked.push(CLOSE);
            line = &line[close + 2..];
        }
        marked.push_str(line);
        text.push(&marked);
    }
}

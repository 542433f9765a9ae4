//! WikiExtractor's output: each article is a `<doc>` element or a JSON object, with a paragraph on each line.
//!
//! It only looks like XML. Titles are not escaped, and version 3 escapes the text after it has
//! written the links, which then read `&lt;a href="Owl"&gt;`.

use phrasemark_io::{Error, Result};

use super::{json_lines, marked};
use crate::source::Piece;
use crate::text::{CLOSE, OPEN, Text};

const DOC_START: &str = "<doc id=\"";
const DOC_END: &str = "</doc>";
/// The tags that `--html` writes, or that are left over from the wikitext, which stand within a word.
const INLINE_TAGS: [&str; 8] = ["b", "i", "u", "em", "strong", "span", "sub", "sup"];
/// Those that stand between words.
const SPACING_TAGS: [&str; 14] = [
    "br",
    "img",
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "ref",
    "nowiki",
    "poem",
    "onlyinclude",
    "includeonly",
    "templatestyles",
];

pub(super) fn has_doc_elements(head: &str) -> bool {
    let first_line = head.trim_start().lines().next().unwrap_or_default();
    first_line.starts_with(DOC_START) && first_line.contains(" title=\"")
}

/// Whether JSON Lines have the fields that `--json` writes. The first line may be cut short.
pub(super) fn has_records(head: &str) -> bool {
    let first_line = head.trim_start().lines().next().unwrap_or_default();
    ["\"id\":", "\"url\":", "\"title\":", "\"text\":"]
        .iter()
        .all(|field| first_line.contains(field))
        && !first_line.contains(json_lines::SPANS)
}

/// A stretch of a piece that holds one article.
struct Stretch {
    offset: usize,
    line: u64,
    starts_article: bool,
}

/// Cuts a piece into one for each article, since links are carried and overlap is dropped by the article.
pub(crate) fn articles(piece: &Piece, are_records: bool) -> Vec<Piece> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut offset = 0;
    for (line, content) in (piece.line..).zip(piece.text.split_inclusive('\n')) {
        let trimmed = content.trim_start_matches('\u{feff}').trim();
        let starts_article = if are_records {
            !trimmed.is_empty()
        } else {
            trimmed.starts_with(DOC_START)
        };
        if starts_article || (stretches.is_empty() && !trimmed.is_empty()) {
            stretches.push(Stretch {
                offset,
                line,
                starts_article,
            });
        }
        offset += content.len();
    }
    let ends = stretches
        .iter()
        .skip(1)
        .map(|next| next.offset)
        .chain([piece.text.len()]);
    let article = |(stretch, end): (&Stretch, usize)| Piece {
        line: stretch.line,
        starts_document: stretch.starts_article,
        recoded: piece.recoded,
        ..Piece::new(
            piece.text[stretch.offset..end].to_owned(),
            piece.format,
            &piece.path,
        )
    };
    stretches.iter().zip(ends).map(article).collect()
}

/// Reads one of the pieces that [`articles`] gives.
pub(super) fn parse(piece: &Piece) -> Result<Text> {
    let source = piece.text.trim_start_matches('\u{feff}').trim();
    if !piece.starts_document {
        return Ok(article("", source));
    }
    if source.starts_with(DOC_START) {
        let (header, body) = source.split_once('\n').unwrap_or((source, ""));
        let title = header
            .split_once(" title=\"")
            .map_or("", |(_, rest)| rest.trim_end());
        return Ok(article(title.strip_suffix("\">").unwrap_or(title), body));
    }
    let at_line = |problem| Error::at_line(&piece.path, piece.line, problem);
    let record = json_lines::record(source).map_err(at_line)?;
    let body = json_lines::text_of(&record, None).map_err(at_line)?;
    Ok(article(record["title"].as_str().unwrap_or_default(), &body))
}

fn article(title: &str, body: &str) -> Text {
    let mut text = Text::default();
    text.title = html_escape::decode_html_entities(title).into_owned();
    for (index, line) in body.lines().enumerate() {
        let line = html_escape::decode_html_entities(line.trim()).replace([OPEN, CLOSE], " ");
        let repeats_title = index == 0 && line == text.title;
        if !repeats_title && !is_heading(&line) {
            let item = line.strip_prefix("BULLET::::-").unwrap_or(&line);
            marked::add(
                &replace_tags(item.strip_suffix(DOC_END).unwrap_or(item)),
                &mut text,
            );
        }
    }
    text
}

/// Headings are known only where `--html` or version 2's `--sections` marks them.
fn is_heading(line: &str) -> bool {
    line.starts_with("Section::::")
        || matches!(line.as_bytes(), [b'<', b'h', b'1'..=b'6', b'>', ..])
}

/// Marks each link's text as a phrase, and removes the other known tags. Any other `<` is text.
fn replace_tags(line: &str) -> String {
    let mut parts = line.split('<');
    let mut marked = String::with_capacity(line.len());
    marked.push_str(parts.next().unwrap_or_default());
    for part in parts {
        let (tag, after) = part.split_once('>').unwrap_or_default();
        match tag_name(tag) {
            Some("a") => marked.push(if tag.starts_with('/') { CLOSE } else { OPEN }),
            Some(name) if SPACING_TAGS.contains(&name) => marked.push(' '),
            Some(name) if INLINE_TAGS.contains(&name) => {}
            // `--html` ends a numbered item with `</<li>`.
            _ if part == "/" => {}
            _ => {
                marked.extend(["<", part]);
                continue;
            }
        }
        marked.push_str(after);
    }
    marked
}

/// The name in what stands between `<` and `>`, unless that is prose, as in `a<b and c>d`.
fn tag_name(tag: &str) -> Option<&str> {
    let tag = tag.trim_matches('/').trim_end();
    match tag.split_once(' ') {
        Some((name, attributes)) => attributes.contains('=').then_some(name),
        None => Some(tag),
    }
}

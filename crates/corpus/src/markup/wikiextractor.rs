//! WikiExtractor's output: each article is a `<doc>` element or a JSON object, with a paragraph on
//! each line.
//!
//! It only looks like XML. Titles are not escaped, and version 3 escapes the text after it has
//! written the links, which then read `&lt;a href="Owl"&gt;`.

use phrasemark_io::internal::decode;
use phrasemark_io::{Error, Result};

use super::{json_lines, marked};
use crate::format::Format;
use crate::piece::{Piece, Syntax, trim_line};
use crate::text::{CLOSE, OPEN, Text};

const DOC_START: &str = "<doc id=\"";
const DOC_END: &str = "</doc>";
/// The tags that `--html` writes, or that are left over from the wikitext, which stand within a
/// word.
const INLINE_TAGS: [&str; 8] = ["b", "i", "u", "em", "strong", "span", "sub", "sup"];
/// The tags that stand between words.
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

/// How a file holds its articles.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    DocElements,
    JsonLines,
}

impl Layout {
    /// The layout of a file in `format`, if it is WikiExtractor's output.
    pub fn detect(format: Format, head: &[u8], text_field: Option<&str>) -> Option<Self> {
        let is_json = head.trim_ascii_start().starts_with(b"{");
        let reads_text = text_field.is_none_or(|field| field == "text");
        match format {
            Format::Wikiextractor if is_json => Some(Self::JsonLines),
            Format::Wikiextractor => Some(Self::DocElements),
            Format::Jsonl if is_json && reads_text && has_article_fields(&decode(head)) => {
                Some(Self::JsonLines)
            }
            _ => None,
        }
    }

    /// The format whose rules cut the file into pieces, before those are split into articles.
    pub fn outer_format(self) -> Format {
        match self {
            Self::DocElements => Format::Wikiextractor,
            Self::JsonLines => Format::Jsonl,
        }
    }

    fn starts_article(self, line: &str) -> bool {
        match self {
            Self::DocElements => line.starts_with(DOC_START),
            Self::JsonLines => !line.is_empty(),
        }
    }
}

fn first_line(head: &str) -> &str {
    head.trim_start().lines().next().unwrap_or_default()
}

pub(super) fn has_doc_elements(head: &str) -> bool {
    let line = first_line(head);
    line.starts_with(DOC_START) && line.contains(" title=\"")
}

/// Whether JSON Lines have the fields that `--json` writes. The first line may be cut short.
fn has_article_fields(head: &str) -> bool {
    const FIELDS: [&str; 4] = ["\"id\":", "\"url\":", "\"title\":", "\"text\":"];
    let line = first_line(head);
    FIELDS.iter().all(|field| line.contains(field)) && !line.contains(json_lines::SPANS_FIELD)
}

/// Splits a piece into one for each article, since links are carried and overlap is dropped by the
/// article. The first may be the rest of an article that began in the piece before.
pub(crate) fn split_articles(piece: &Piece, layout: Layout) -> Vec<Piece> {
    let mut articles: Vec<Piece> = Vec::new();
    for (number, line) in (piece.first_line..).zip(piece.text.split_inclusive('\n')) {
        let trimmed = trim_line(line);
        let starts_article = layout.starts_article(trimmed);
        if starts_article || (articles.is_empty() && !trimmed.is_empty()) {
            let syntax = Syntax::Markup(Format::Wikiextractor);
            articles.push(Piece {
                first_line: number,
                starts_document: starts_article,
                has_latin1: piece.has_latin1,
                ..Piece::new(String::new(), syntax, &piece.path)
            });
        }
        if let Some(article) = articles.last_mut() {
            article.text.push_str(line);
        }
    }
    articles
}

/// Reads one of the pieces that [`split_articles`] gives.
pub(super) fn parse(piece: &Piece) -> Result<Text> {
    let source = trim_line(&piece.text);
    if !piece.starts_document {
        return Ok(parse_article("", source));
    }
    if source.starts_with(DOC_START) {
        let (start_tag, body) = source.split_once('\n').unwrap_or((source, ""));
        return Ok(parse_article(title_attribute(start_tag), body));
    }
    let at_line = |problem| Error::at_line(&piece.path, piece.first_line, problem);
    let record = json_lines::parse_record(source).map_err(at_line)?;
    let body = json_lines::text_of(&record, None).map_err(at_line)?;
    let title = record["title"].as_str().unwrap_or_default();
    Ok(parse_article(title, &body))
}

/// The title is the last attribute, and may hold quotes of its own.
fn title_attribute(start_tag: &str) -> &str {
    let Some((_, rest)) = start_tag.split_once(" title=\"") else {
        return "";
    };
    let rest = rest.trim_end();
    rest.strip_suffix("\">").unwrap_or(rest)
}

fn parse_article(title: &str, body: &str) -> Text {
    let mut text = Text::default();
    text.title = html_escape::decode_html_entities(title).into_owned();
    for (index, line) in body.lines().enumerate() {
        let line = html_escape::decode_html_entities(line.trim()).replace([OPEN, CLOSE], " ");
        let repeats_title = index == 0 && line == text.title;
        if repeats_title || is_heading(&line) {
            continue;
        }
        let prose = line.strip_prefix("BULLET::::-").unwrap_or(&line);
        let prose = prose.strip_suffix(DOC_END).unwrap_or(prose);
        marked::add(&replace_tags(prose), &mut text);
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
            Some("a") if tag.starts_with('/') => marked.push(CLOSE),
            Some("a") => marked.push(OPEN),
            Some(name) if SPACING_TAGS.contains(&name) => marked.push(' '),
            Some(name) if INLINE_TAGS.contains(&name) => {}
            // `--html` ends a numbered item with `</<li>`.
            _ if part == "/" => {}
            _ => {
                marked.push('<');
                marked.push_str(part);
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

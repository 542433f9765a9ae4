//! Markdown. It may hold HTML, so it is converted to HTML and parsed as that.

use pulldown_cmark::{Options, Parser};

use super::html;
use crate::piece::Piece;
use crate::text::Text;

/// Counts the links, code fences and headings that show text to be Markdown.
pub(super) fn count_marks(head: &str) -> usize {
    let targets = head.split("](").skip(1);
    let links = targets.filter(|rest| starts_with_link_target(rest)).count();
    let fences = head.matches("\n```").count();
    let headings = head.matches("\n\n## ").count();
    links + fences + headings
}

/// A link has no space before its target's end. Tokenised text has one after its bracket.
fn starts_with_link_target(text: &str) -> bool {
    let first_word = text.split([' ', '\n']).next().unwrap_or_default();
    first_word.contains(')')
}

pub(super) fn parse(piece: &Piece) -> Text {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_WIKILINKS;
    let mut body = piece.text.as_str();
    if piece.starts_document {
        body = after_front_matter(body).unwrap_or(body);
    }
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, Parser::new_ext(body, options));
    html::parse(&page)
}

/// What follows the YAML or TOML front matter, if the document starts with some.
///
/// The parser's own option takes any text between two rules for front matter, anywhere in a
/// document.
fn after_front_matter(source: &str) -> Option<&str> {
    let (first_line, rest) = source.trim_start().split_once('\n')?;
    let fence = first_line.trim_end();
    let first_entry = rest
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'))?;
    let is_front_matter = match fence {
        "---" => starts_with_key(first_entry, ':'),
        "+++" => starts_with_key(first_entry, '=') || first_entry.starts_with('['),
        _ => false,
    };
    if !is_front_matter {
        return None;
    }
    let mut end = 0;
    for line in rest.split_inclusive('\n') {
        end += line.len();
        if line.trim_end() == fence || line.trim_end() == "..." {
            return Some(&rest[end..]);
        }
    }
    None
}

/// Whether a line starts with a key of at most two words, and then `separator`.
fn starts_with_key(line: &str, separator: char) -> bool {
    line.split_once(separator)
        .is_some_and(|(key, _)| key.split_whitespace().count() <= 2)
}

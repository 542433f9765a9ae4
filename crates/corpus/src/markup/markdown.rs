//! Markdown, which may hold HTML, and so is read by way of it.

use pulldown_cmark::{Options, Parser};

use super::html;
use crate::source::Piece;
use crate::text::Text;

/// How often text shows that it is Markdown.
pub(super) fn signs(head: &str) -> usize {
    // A link has no space before its target's end. Tokenised text has one after its bracket.
    let is_link = |rest: &&str| {
        rest.split([' ', '\n'])
            .next()
            .is_some_and(|target| target.contains(')'))
    };
    head.split("](").skip(1).filter(is_link).count()
        + head.matches("\n```").count()
        + head.matches("\n\n## ").count()
}

/// What follows the YAML or TOML front matter, if the document starts with some.
///
/// The parser's own option takes any text between two rules for front matter, anywhere in a document.
fn after_front_matter(source: &str) -> Option<&str> {
    let (first_line, rest) = source.trim_start().split_once('\n')?;
    let fence = first_line.trim_end();
    let separator = match fence {
        "---" => ':',
        "+++" => '=',
        _ => return None,
    };
    let first_entry = rest
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'))?;
    let is_key = |key: &str| key.split_whitespace().count() <= 2;
    let is_table = fence == "+++" && first_entry.starts_with('[');
    if !is_table
        && !first_entry
            .split_once(separator)
            .is_some_and(|(key, _)| is_key(key))
    {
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

pub(super) fn parse(piece: &Piece) -> Text {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_WIKILINKS;
    let body = after_front_matter(&piece.text)
        .filter(|_| piece.starts_document)
        .unwrap_or(&piece.text);
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, Parser::new_ext(body, options));
    html::parse(&page)
}

//! The parsers that turn each markup into paragraphs of tokens with phrases.

mod detect;
pub(crate) mod html;
mod json_lines;
mod markdown;
mod marked;
mod newswire;
pub(crate) mod pretokenised;
pub(crate) mod wikiextractor;
pub(crate) mod wikitext;

use phrasemark_io::Result;

pub(crate) use self::detect::detect_format;
use crate::format::Format;
use crate::piece::{Piece, Syntax};
use crate::text::Text;

/// Parses a piece. `text_field` names where JSON Lines have their text.
pub(crate) fn parse(piece: &Piece, text_field: Option<&str>) -> Result<Text> {
    let Syntax::Markup(format) = piece.syntax else {
        return Ok(pretokenised::parse(&piece.text));
    };
    Ok(match format {
        Format::Text | Format::Auto => marked::parse(&piece.text),
        Format::Wikitext => wikitext::parse(&piece.text, &piece.hidden_namespaces),
        Format::Gigaword => newswire::parse(&piece.text),
        Format::Html => html::parse(&piece.text),
        Format::Markdown => markdown::parse(piece),
        Format::Wikiextractor => wikiextractor::parse(piece)?,
        Format::Jsonl => json_lines::parse(piece, text_field)?,
        Format::Conll => parse_labelled(&piece.text),
    })
}

/// The reader of labelled files has already made each sentence a line with phrase marks.
fn parse_labelled(source: &str) -> Text {
    let mut text = Text::default();
    for sentence in source.lines() {
        text.push(sentence);
    }
    text
}

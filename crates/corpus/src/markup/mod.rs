//! The markups that a corpus may have: how each is recognised, cut and parsed.

mod html;
mod json_lines;
mod markdown;
mod marked;
mod newswire;
mod wikiextractor;
mod wikitext;

use std::path::Path;
use std::str::FromStr;

use phrasemark_io::{Error, Result, decode, unpacked_name};
use phrasemark_labels::{brat_partner, is_labelled};

pub(crate) use self::html::recode;
pub(crate) use self::wikiextractor::articles;
use crate::labelled::is_conllu;
use crate::source::Piece;
use crate::text::Text;

/// The markup of a corpus's documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Told from the first 64 KiB of each document.
    #[default]
    Auto,
    /// A paragraph a line, with phrases written `[[like this]]`.
    Text,
    /// MediaWiki markup, loose or in an XML dump, whose links are the phrases.
    Wikitext,
    /// The SGML of the Gigaword corpus.
    Gigaword,
    /// Web pages, whose links are the phrases.
    Html,
    /// CommonMark, whose links are the phrases.
    Markdown,
    /// A JSON object on each line, with [`Text`](Self::Text) in one of its fields.
    Jsonl,
    /// Entity labels in any layout that `ner` reads, or CoNLL-U. The entities are the phrases.
    Conll,
    /// WikiExtractor's output, as `<doc>` elements or JSON Lines, whose links are the phrases.
    Wikiextractor,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        serde_json::from_value(name.to_lowercase().into()).map_err(|_| {
            "the formats are auto, text, wikitext, wikiextractor, html, markdown, jsonl, conll and gigaword".into()
        })
    }
}

impl Format {
    /// Goes by content. The name settles only what content leaves open.
    pub(crate) fn of(path: &Path, head: &[u8]) -> Result<Self> {
        let bytes = head;
        let head = &*decode(head);
        let extension = unpacked_name(path)
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let counts = |marks: &[&str]| marks.iter().map(|mark| head.matches(mark).count()).sum();
        let signs = [
            (Self::Html, counts(&["</p>", "</P>", "<a href", "<A HREF"])),
            (Self::Markdown, markdown::signs(head)),
            (Self::Wikitext, wikitext::signs(head)),
        ];
        let (likeliest, signs) = signs
            .into_iter()
            .max_by_key(|(_, signs)| *signs)
            .unwrap_or_default();
        Ok(match &*extension {
            _ if newswire::is_newswire(head) => Self::Gigaword,
            _ if wikiextractor::has_doc_elements(head) => Self::Wikiextractor,
            _ if html::is_page(head) => Self::Html,
            _ if is_conllu(head) || (!head.contains(json_lines::SPANS) && is_labelled(bytes)) => {
                Self::Conll
            }
            "txt" | "ann" if brat_partner(path).is_some() => Self::Conll,
            _ if json_lines::is_json(head, path)? => Self::Jsonl,
            "md" | "markdown" | "mdx" | "qmd" | "rmd" => Self::Markdown,
            "html" | "htm" | "xhtml" if head.contains('<') => Self::Html,
            _ if head.starts_with("<?xml") => {
                return Err(Error::in_file(
                    path,
                    "is XML but no MediaWiki dump; pass --format html to take the text between its tags",
                ));
            }
            // Markup has a sign every few hundred bytes. A stray one must not turn a long text into it.
            _ if signs * 8192 > head.len() => likeliest,
            _ => Self::Text,
        })
    }

    /// The bytes of a piece, and the marks after which one is best cut, the best first.
    pub(crate) fn cutting(self) -> (usize, &'static [&'static [&'static str]]) {
        const BLANK_LINE: &[&str] = &["\n\n", "\n\r\n"];
        const LINE: &[&str] = &["\n", "\r"];
        match self {
            Self::Auto | Self::Text | Self::Jsonl | Self::Conll => (1 << 19, &[LINE]),
            // MediaWiki's own limit on a page is 2 MiB, so no real page is cut.
            Self::Wikitext | Self::Markdown => (4 << 20, &[BLANK_LINE, LINE]),
            Self::Wikiextractor => (4 << 20, &[&["</doc>"], LINE]),
            Self::Gigaword => (4 << 20, &[&["</DOC>"], LINE]),
            Self::Html => (
                16 << 20,
                &[&["</html>", "</HTML>"], &["</p>", "</P>"], &[">"]],
            ),
        }
    }

    /// Whether a piece is one article, which is kept or dropped whole.
    pub(crate) fn has_articles(self) -> bool {
        matches!(
            self,
            Self::Wikitext | Self::Wikiextractor | Self::Html | Self::Markdown
        )
    }
}

/// Whether a file is WikiExtractor's JSON Lines.
pub(crate) fn has_article_records(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"{") && wikiextractor::has_records(&decode(head))
}

/// `field` names where JSON Lines have their text.
pub(crate) fn parse(piece: &Piece, field: Option<&str>) -> Result<Text> {
    Ok(match piece.format {
        Format::Text | Format::Auto => marked::parse(&piece.text),
        Format::Wikitext => wikitext::parse(&piece.text, &piece.hidden),
        Format::Gigaword => newswire::parse(&piece.text),
        Format::Html => html::parse(&piece.text),
        Format::Markdown => markdown::parse(piece),
        Format::Wikiextractor => wikiextractor::parse(piece)?,
        Format::Jsonl => json_lines::parse(piece, field)?,
        // The reader of labelled files has already made each sentence a line with phrase marks.
        Format::Conll => {
            let mut text = Text::default();
            for sentence in piece.text.lines() {
                text.push(sentence);
            }
            text
        }
    })
}

//! The markups that a corpus may have.

use std::str::FromStr;

/// The markup of a corpus's documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Detected from the first 64 KiB of each document.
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
        const KNOWN: &str = "the formats are auto, text, wikitext, wikiextractor, html, markdown, \
                             jsonl, conll and gigaword";
        serde_json::from_value(name.to_lowercase().into()).map_err(|_| KNOWN.into())
    }
}

//! The settings for reading a corpus.

use crate::format::Format;
use crate::overlap::Overlap;
use crate::phrase_list::PhraseList;

/// How to read a corpus, and what to leave out of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The documents' markup.
    pub format: Format,
    /// The field that holds the text of JSON Lines, with dots between the names of nested ones.
    pub text_field: Option<String>,
    /// Phrases to mark, wherever the text's own markup leaves their words free.
    pub phrases: PhraseList,
    /// Also marks an article's title, and the later mentions of each of its links.
    pub carry: bool,
    /// Keeps only the first of equal paragraphs, at 16 bytes of memory for each one kept.
    pub drop_repeats: bool,
    /// Stops at the end of the paragraph that reaches this many tokens.
    pub max_tokens: Option<u64>,
    /// Drops each article (in plain text, each paragraph) that shares a run with these documents.
    pub exclude: Overlap,
    /// Keeps the whole pages of a dump that was cut short, with a warning. Otherwise such a dump is
    /// an error.
    pub allow_truncated: bool,
}

//! The counts that are gathered while a corpus is read.

use crate::paragraph::{MAX_PHRASE, MIN_PHRASE, Paragraph};

/// What a corpus holds, and what was left out of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Files, archive members or pages read, dropped ones included.
    pub documents: u64,
    /// Paragraphs kept.
    pub paragraphs: u64,
    /// Tokens kept, punctuation included.
    pub tokens: u64,
    /// Phrases of 2 to 10 tokens.
    pub phrases: u64,
    /// Those phrases by length, from 2 tokens up.
    pub phrases_by_length: [u64; MAX_PHRASE - 1],
    /// Links of more than 10 tokens, read as plain words.
    pub long_phrases: u64,
    /// Tokens dropped for being over 200 bytes long.
    pub long_tokens: u64,
    /// Templates dropped, of which most are citations and boxes.
    pub dropped_templates: u64,
    /// Paragraphs dropped as repeats.
    pub repeated_paragraphs: u64,
    /// Articles (in plain text, paragraphs) dropped for sharing text with an evaluation document.
    pub overlapping: u64,
    /// If its phrases were found from counts: how many its text had marked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marked_phrases: Option<u64>,
    /// Those of them that were found, with the same edges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found_again: Option<u64>,
}

impl Stats {
    /// The tokens that lie in phrases.
    pub fn phrase_tokens(&self) -> u64 {
        let lengths = MIN_PHRASE as u64..;
        lengths
            .zip(self.phrases_by_length)
            .map(|(length, count)| length * count)
            .sum()
    }

    pub(crate) fn count_paragraph(&mut self, paragraph: Paragraph) {
        self.paragraphs += 1;
        self.tokens += paragraph.tokens().len() as u64;
        for unit in paragraph.units() {
            if unit.is_phrase() {
                self.count_phrase(unit.tokens().len());
            }
        }
    }

    pub(crate) fn count_phrase(&mut self, length: usize) {
        self.phrases += 1;
        self.phrases_by_length[length - MIN_PHRASE] += 1;
    }
}

//! A sentence, as the matching features see it.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use crate::text::is_negation;

/// Features whose cost is the product of the two sentences' lengths stop at this many words.
pub(super) const MAX_WORDS: usize = 300;
/// A word's stem is its start, of about this many bytes.
const STEM_BYTES: usize = 4;

/// The words of a sentence.
pub struct MatchSentence {
    /// The tokens that have a letter or a digit, as written.
    pub(crate) tokens: Vec<String>,
    /// The same tokens in lower case.
    pub(crate) words: Vec<String>,
}

impl MatchSentence {
    /// Keeps the tokens that are words or numbers.
    pub fn new(mut tokens: Vec<String>) -> Self {
        tokens.retain(|token| token.contains(char::is_alphanumeric));
        let words = tokens.iter().map(|token| token.to_lowercase()).collect();
        Self { tokens, words }
    }

    /// Whether it has a word such as `not` or `nobody`.
    pub(crate) fn is_negated(&self) -> bool {
        self.words.iter().any(|word| is_negation(word))
    }

    pub(super) fn stems(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .map(|word| &word[..word.ceil_char_boundary(STEM_BYTES)])
    }

    /// For each word, whether it is unmatched, meaning that no word of `other` has its stem.
    pub(crate) fn unmatched_in(&self, other: &Self) -> Vec<bool> {
        let other_stems: HashSet<&str, RandomState> = other.stems().collect();
        self.stems()
            .map(|stem| !other_stems.contains(stem))
            .collect()
    }
}

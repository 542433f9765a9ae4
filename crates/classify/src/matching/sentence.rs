//! A sentence, as the matching features see it.

use foldhash::HashSet;
use phrasemark_corpus::tokenise;

/// Features whose cost is the product of the two sentences' lengths stop at this many words.
pub(super) const MAX_WORDS: usize = 300;
/// A word's stem is its start, of about this many bytes.
const STEM_BYTES: usize = 4;

pub(super) struct Sentence {
    /// The tokens that have a letter or a digit, as written.
    pub tokens: Vec<String>,
    /// The same tokens in lower case.
    pub words: Vec<String>,
}

impl Sentence {
    pub fn new(text: &str) -> Self {
        let mut tokens = tokenise(text);
        tokens.retain(|token| token.contains(char::is_alphanumeric));
        let words = tokens.iter().map(|token| token.to_lowercase()).collect();
        Self { tokens, words }
    }

    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .map(|word| &word[..word.ceil_char_boundary(STEM_BYTES)])
    }

    /// For each word, whether it is unmatched, meaning that no word of `other` has its stem.
    pub fn unmatched_in(&self, other: &Self) -> Vec<bool> {
        let other_stems: HashSet<&str> = other.stems().collect();
        self.stems()
            .map(|stem| !other_stems.contains(stem))
            .collect()
    }
}

/// Adds a feature's values for the two directions of a pair, the lesser first. This makes the
/// features independent of which sentence comes first.
pub(super) fn push_symmetric(row: &mut Vec<f32>, forward: f32, backward: f32) {
    row.push(forward.min(backward));
    row.push(forward.max(backward));
}

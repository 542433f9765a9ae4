//! Labelled pairs of sentences.

use std::path::PathBuf;

use phrasemark_corpus::internal::{Item, find_phrases};
use phrasemark_corpus::{Lexicon, tokenise};

/// Two sentences, and whether they mean the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair {
    /// The sentences' two ids, or else the pair's number in its file.
    pub id: String,
    /// The sentences, as written.
    pub sentences: [String; 2],
    /// The label, which is true for a paraphrase.
    pub same: bool,
}

impl Pair {
    /// Whether either sentence holds one of a lexicon's phrases.
    fn has_phrase(&self, lexicon: &Lexicon) -> bool {
        self.sentences.iter().any(|sentence| {
            let items = find_phrases(lexicon, &tokenise(sentence));
            items.iter().any(|item| matches!(item, Item::Phrase(..)))
        })
    }
}

/// A file of pairs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairs {
    /// The name that messages use.
    pub path: PathBuf,
    /// The pairs.
    pub pairs: Vec<Pair>,
}

impl Pairs {
    /// Only the pairs that hold a phrase, as the paper has them.
    pub fn with_phrases(&self, lexicon: &Lexicon) -> Self {
        let mut subset = self.clone();
        subset.pairs.retain(|pair| pair.has_phrase(lexicon));
        subset
    }
}

//! A document with its coreference chains.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A document, or one part of a long one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// Its name, which its parts share.
    pub name: String,
    /// Which part this is, if it has parts.
    pub part: String,
    /// All its tokens, with no breaks between sentences.
    pub tokens: Vec<String>,
    /// Each chain's mentions, as their first and last tokens. A discontinuous mention runs from the
    /// start of its first part to the end of its last.
    pub chains: BTreeMap<String, BTreeSet<(usize, usize)>>,
    /// Each chain's mentions that lie wholly on empty nodes, and so have no tokens.
    pub(crate) zeros: BTreeMap<String, BTreeSet<ZeroMention>>,
}

/// A mention that the text omits, such as a dropped subject.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ZeroMention {
    /// The token that follows it.
    pub before: usize,
    /// The word that the annotation restores, which is often `_`.
    pub word: String,
}

impl Document {
    /// Adds a mention to a chain, and returns whether it is new. `word` stands for a mention that
    /// has no tokens.
    pub(super) fn add_mention(&mut self, chain: &str, tokens: Range<usize>, word: &str) -> bool {
        if tokens.is_empty() {
            let zeros = self.zeros.entry(chain.into()).or_default();
            return zeros.insert(ZeroMention {
                before: tokens.start,
                word: word.into(),
            });
        }
        let mentions = self.chains.entry(chain.into()).or_default();
        mentions.insert((tokens.start, tokens.end - 1))
    }
}

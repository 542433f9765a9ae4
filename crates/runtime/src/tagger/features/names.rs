//! Uses the vocabulary's entries of several words, such as `New_York`, as a gazetteer.

use super::sparse::{NamePosition, SparseFeature};
use super::token::TokenFeatures;
use super::word::{is_capitalised, rarity};
use crate::embeddings::Lookup;

/// The most words in a name that is looked up.
const LONGEST_NAME: usize = 6;

/// A name that the vocabulary has.
struct Name {
    /// In words.
    length: usize,
    row: usize,
}

/// Adds sparse features to the tokens of each name, and one vector to every token: that of its
/// name.
pub(super) fn add_features<'a>(
    lookup: Lookup<'a>,
    words: &[String],
    tokens: &mut [TokenFeatures<'a>],
) {
    let mut start = 0;
    while start < words.len() {
        let Some(name) = longest_name(lookup, &words[start..]) else {
            tokens[start].extra_vectors.push(None);
            start += 1;
            continue;
        };
        let end = start + name.length;
        let vector = lookup.embeddings().vector(name.row);
        for (index, token) in tokens[start..end].iter_mut().enumerate() {
            let position = NamePosition {
                is_first: index == 0,
                is_last: index + 1 == name.length,
                ends_capitalised: is_capitalised(&words[end - 1]),
            };
            token.extra_vectors.push(Some(vector.into()));
            token.add(SparseFeature::InName(position));
            token.add(SparseFeature::InNameOfRarity {
                position,
                rarity: rarity(Some(name.row)),
            });
        }
        start = end;
    }
}

/// The longest name that starts `words` with a capital.
fn longest_name(lookup: Lookup, words: &[String]) -> Option<Name> {
    if !is_capitalised(&words[0]) {
        return None;
    }
    for length in (2..=words.len().min(LONGEST_NAME)).rev() {
        if let Some(row) = lookup.row(&words[..length].join("_")) {
            return Some(Name { length, row });
        }
    }
    None
}

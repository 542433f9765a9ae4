//! Properties of a single word, and the features that depend on nothing else.

use std::ops::RangeInclusive;

use super::sparse::{FeatureKey, SparseFeature};

/// The most character classes in a shape.
const MAX_SHAPE: usize = 8;
/// Only this many characters at the start of a word give n-grams.
const MAX_NGRAM_CHARACTERS: usize = 40;
/// The lengths of prefixes and suffixes, with the `<` or `>` that marks the word's edge.
const AFFIX_LENGTHS: RangeInclusive<usize> = 2..=5;
/// The one length of n-gram that also counts inside a word.
const TRIGRAM: usize = 3;
/// Added to a row, so that the commonest words share one rarity.
const COMMONEST_WORDS: usize = 64;
/// The rarity of a word that is not in the vocabulary. It is above that of any row.
const UNKNOWN_RARITY: i32 = 30;

/// A word in lower case, with each digit as `0`.
pub(super) fn normalise(word: &str) -> String {
    word.to_lowercase()
        .replace(|c: char| c.is_ascii_digit(), "0")
}

pub(super) fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

pub(super) fn has_lower_case(word: &str) -> bool {
    word.contains(char::is_lowercase)
}

/// Whether a sentence has no lower-case letter, so that its capitals say nothing.
pub(super) fn is_headline(words: &[String]) -> bool {
    !words.iter().any(|word| has_lower_case(word))
}

pub(super) fn title_case(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    first.to_uppercase() + &rest.to_lowercase()
}

/// The classes of a word's characters, with runs collapsed: `McCoy-2` has the shape `XxXx-0`.
pub(super) fn shape(word: &str) -> String {
    let class = |c: char| match c {
        _ if c.is_uppercase() => 'X',
        _ if c.is_alphabetic() => 'x',
        _ if c.is_numeric() => '0',
        _ => c,
    };
    let mut classes: Vec<char> = word.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().take(MAX_SHAPE).collect()
}

/// A vocabulary is sorted by frequency, so the logarithm of a row says how rare its word is.
pub(super) fn rarity(row: Option<usize>) -> i32 {
    match row {
        Some(row) => (row + COMMONEST_WORDS).ilog2() as i32,
        None => UNKNOWN_RARITY,
    }
}

/// The key of the feature that tunes a word's vector.
pub fn word_key(word: &str) -> FeatureKey {
    SparseFeature::Word(&normalise(word)).key()
}

/// Adds the keys of a word's affixes and trigrams to `keys`.
pub fn character_ngram_keys(word: &str, keys: &mut Vec<FeatureKey>) {
    let mut bracketed = Vec::with_capacity(MAX_NGRAM_CHARACTERS + 2);
    bracketed.push('<');
    bracketed.extend(normalise(word).chars().take(MAX_NGRAM_CHARACTERS));
    bracketed.push('>');
    for length in AFFIX_LENGTHS {
        for ngram in bracketed.windows(length) {
            let is_affix = ngram[0] == '<' || ngram[length - 1] == '>';
            if is_affix || length == TRIGRAM {
                keys.push(SparseFeature::CharacterNgram(ngram).key());
            }
        }
    }
}

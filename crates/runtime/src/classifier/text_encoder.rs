//! The features of a single text.
//!
//! Words and pairs of words are weighted by TF-IDF, and divided by the length of the words' TF-IDF
//! vector. A word's character n-grams are each a fixed multiple of the word's own value. So training
//! can add their weights to the word's, and only a word that it never saw has to be spelt out.

use std::ops::RangeInclusive;

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, run_kernel};

use super::encoder::{Encoder, Features};
use super::terms::{Feature, Marker, Vocabulary};
use super::vectors::{fill, folded_key, unit_scale};
use crate::compact::key::{Key, KeyKind};
use crate::compact::text::Case;
use crate::compact::word_vectors::WordVectors;
use crate::dot::dot;
use crate::text::is_negation;

/// Only this many characters at the start of a word give n-grams.
const MAX_CHARACTERS: usize = 30;
/// The ways in which a table's vectors are pooled: by a mean, a maximum, and a mean of the start.
pub const POOLS: usize = 3;
/// The lengths of character n-grams, with the spaces that mark a word's edges.
const NGRAM_LENGTHS: RangeInclusive<usize> = 3..=5;

// The weight of each kind of term, where a word has 1. They were chosen by cross-validation on TREC,
// SST-2 and Banking77, and on CLINC150's development set.
const BIGRAM: f32 = 0.7;
const GAPPED_BIGRAM: f32 = 0.4;
const LEADING_WORD: f32 = 0.4;
const SHAPE: f32 = 0.6;
const NEGATED_WORD: f32 = 0.7;
/// The tokens at the start of a text that count as leading words.
const LEADING_TOKENS: usize = 5;
/// In the mean of the start, each token has this share of the weight of the one before.
const START_DECAY: f32 = 0.7;
/// A later token than this has too small a share to matter.
const START_TOKENS: usize = 16;

/// The key of a word in lower case. Unlike a tagger's key, it tells digits apart.
#[inline]
pub fn word_key(word: &str) -> Key {
    if word.is_ascii() {
        let lower = word
            .bytes()
            .map(|byte| char::from(byte.to_ascii_lowercase()));
        Key::of(KeyKind::Word, lower)
    } else {
        Key::of(KeyKind::Word, word.chars().flat_map(char::to_lowercase))
    }
}

/// Calls `visit` with each character n-gram of a word.
pub fn for_each_spelling_term(word: &str, mut visit: impl FnMut(Key)) {
    let mut bracketed = [' '; MAX_CHARACTERS + 2];
    let mut length = 2;
    for c in word
        .chars()
        .flat_map(char::to_lowercase)
        .take(MAX_CHARACTERS)
    {
        bracketed[length - 1] = c;
        length += 1;
    }
    for size in NGRAM_LENGTHS {
        for ngram in bracketed[..length].windows(size) {
            visit(Key::of(KeyKind::Ngram, ngram.iter().copied()));
        }
    }
}

/// Adds the features of a word's character n-grams, whose length together is `value`, that of the
/// word itself.
pub fn spelling(vocabulary: &Vocabulary, word: &str, value: f32, features: &mut Vec<Feature>) {
    let first = features.len();
    let mut squares = 0.0;
    for_each_spelling_term(word, |key| {
        let known = features.len();
        vocabulary.push(key, 1.0, features);
        let idf = features
            .get(known)
            .map_or(vocabulary.unknown_idf, |feature| feature.value);
        squares += idf * idf;
    });
    let scale = value / f32::sqrt(squares);
    for feature in &mut features[first..] {
        feature.value *= scale;
    }
}

/// The class of a token whose very form says something, such as a number or a name.
fn shape(token: &str, position: usize) -> Option<Marker> {
    if token.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    match Case::of(token) {
        _ if token.starts_with(|c: char| c.is_ascii_digit()) => Some(Marker::Number),
        Case::Upper => Some(Marker::Upper),
        Case::Title if position > 0 && token != "I" => Some(Marker::Title),
        _ => None,
    }
}

/// Calls `visit` with each term that spans or qualifies words, and with its weight.
fn for_each_context_term(tokens: &[&str], keys: &[Key], mut visit: impl FnMut(Key, f32)) {
    let edge = Marker::Edge.key();
    let mut previous = edge;
    let mut previous_shape = None;
    let mut before_previous = edge;
    let mut is_negated = false;
    for (position, (&token, &key)) in tokens.iter().zip(keys).enumerate() {
        visit(previous.then_word(key), BIGRAM);
        if position > 0 {
            visit(
                Marker::Gap.on(before_previous).then_word(key),
                GAPPED_BIGRAM,
            );
        }
        if position < LEADING_TOKENS {
            visit(Marker::Lead.on(key), LEADING_WORD);
        }
        let shape = shape(token, position).map(Marker::key);
        if let Some(shape) = shape {
            visit(shape, SHAPE);
            visit(previous.then_word(shape), SHAPE);
        }
        if let Some(shape) = previous_shape {
            visit(Key::then_word(shape, key), SHAPE);
        }
        is_negated = is_negated && token.contains(char::is_alphanumeric);
        if is_negated {
            visit(Marker::Negated.on(key), NEGATED_WORD);
        }
        is_negated |= is_negation(token);
        before_previous = previous;
        previous = key;
        previous_shape = shape;
    }
    visit(previous.then_word(edge), BIGRAM);
}

/// Calls `visit` with each term of a text, other than character n-grams.
pub(super) fn for_each_term(tokens: &[&str], mut visit: impl FnMut(Key)) {
    let keys: Vec<Key> = tokens.iter().map(|token| word_key(token)).collect();
    for_each_context_term(tokens, &keys, |key, _| visit(key));
    for key in keys {
        visit(key);
    }
}

/// The weight of a term that a text has `count` times.
#[inline]
fn term_frequency(count: usize) -> f32 {
    if count == 1 {
        1.0
    } else {
        1.0 + (count as f32).ln()
    }
}

/// A distinct word of a text.
struct Word<'a> {
    /// As it is first written.
    text: &'a str,
    key: Key,
    /// The position of its first token.
    position: usize,
    /// Its TF-IDF.
    value: f32,
}

pub(super) fn encode(encoder: &Encoder, tokens: &[&str]) -> Features {
    let vocabulary = &encoder.vocabulary;
    let keys: Vec<Key> = tokens.iter().map(|token| word_key(token)).collect();
    let mut terms = Vec::with_capacity(4 * tokens.len() + 1);

    let mut context = Vec::with_capacity(4 * tokens.len() + 1);
    for_each_context_term(tokens, &keys, |key, weight| context.push((key, weight)));
    vocabulary.push_all(&context, &mut terms);
    merge_repeats(&mut terms);

    let mut by_word: Vec<(Key, usize)> = keys.iter().copied().zip(0..).collect();
    by_word.sort_unstable();
    let mut words = Vec::with_capacity(tokens.len());
    for repeats in by_word.chunk_by(|a, b| a.0 == b.0) {
        let (key, position) = repeats[0];
        let text = tokens[position];
        let row = vocabulary.index.row(key);
        let idf = row.map_or(vocabulary.unknown_idf, |row| vocabulary.idfs[row]);
        let value = term_frequency(repeats.len()) * idf;
        match row {
            Some(row) => terms.push(Feature {
                row: row as u32,
                value,
            }),
            None => spelling(vocabulary, text, value, &mut terms),
        }
        words.push(Word {
            text,
            key,
            position,
            value,
        });
    }

    let squares: f32 = words.iter().map(|word| word.value * word.value).sum();
    let scale = squares.max(1.0).sqrt().recip();
    for term in &mut terms {
        term.value *= scale;
    }
    let mut columns = Vec::with_capacity(encoder.width());
    for table in &encoder.vectors {
        let pooling = Pooling {
            table,
            words: &words,
            columns: &mut columns,
        };
        run_kernel(Level::best(), pooling);
    }
    Features { terms, columns }
}

/// Leaves one feature for each row, at its term frequency.
fn merge_repeats(terms: &mut Vec<Feature>) {
    // Two kinds of term share a row only by accident, and their order must not then vary.
    terms.sort_unstable_by_key(|term| u64::from(term.row) << 32 | u64::from(term.value.to_bits()));
    let mut kept = 0;
    let mut start = 0;
    while let Some(&Feature { row, value }) = terms.get(start) {
        let count = terms[start..]
            .iter()
            .take_while(|term| term.row == row)
            .count();
        terms[kept] = Feature {
            row,
            value: value * term_frequency(count),
        };
        kept += 1;
        start += count;
    }
    terms.truncate(kept);
}

/// Adds the columns of one table: the direction of the words' mean by TF-IDF, the greatest of their
/// values in each dimension, and a mean that favours the first words.
struct Pooling<'a> {
    table: &'a WordVectors,
    words: &'a [Word<'a>],
    columns: &'a mut Vec<f32>,
}

impl Kernel for Pooling<'_> {
    type Output = ();

    /// No sum is regrouped, so every instruction set gives the same bits.
    #[inline(always)]
    fn run<S: Lanes>(self, _: S) {
        pool(self.table, self.words, self.columns);
    }
}

#[inline(always)]
fn pool(table: &WordVectors, words: &[Word], columns: &mut Vec<f32>) {
    let dim = table.dim();
    let first = columns.len();
    columns.resize(first + POOLS * dim, 0.0);
    let (mean, rest) = columns[first..].split_at_mut(dim);
    let (maximum, start) = rest.split_at_mut(dim);
    let unit = unit_scale(table);
    let mut vector = vec![0.0; dim];
    for word in words {
        let is_folded = word.text.bytes().all(|byte| byte.is_ascii_alphabetic());
        let key = if is_folded {
            word.key
        } else {
            folded_key(word.text)
        };
        fill(table, word.text, key, &mut vector);
        add_scaled(mean, &vector, word.value);
        for (maximum, &value) in maximum.iter_mut().zip(&vector) {
            *maximum = if value > *maximum { value } else { *maximum };
        }
        if word.position < START_TOKENS {
            let share = (0..word.position).fold(unit, |share, _| share * START_DECAY);
            add_scaled(start, &vector, share);
        }
    }
    let length = dot(mean, mean).sqrt();
    for value in mean {
        *value /= length.max(1e-6);
    }
    // The maxima all grow with a text's length, so only their differences are kept.
    let centre = maximum.iter().sum::<f32>() / dim as f32;
    for value in maximum {
        *value = (*value - centre) * unit;
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

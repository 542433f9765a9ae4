//! Paraphrase identification by matching two sentences' parts. Every feature is symmetric.

mod alignment;
mod overlap;
mod weights;

use std::path::Path;

use phrasemark_corpus::tokenise;
use phrasemark_io::Result;
use phrasemark_vectors::Lookup;

use self::weights::Weights;
use crate::{Outcome, Pairs};

/// A training pair's term weights come from the other folds, or they would give its label away.
const FOLDS: usize = 10;
/// Aligning, and comparing in order, take the product of the lengths, so they stop at this many words.
const LONGEST: usize = 300;

struct Sentence {
    /// As written.
    tokens: Vec<String>,
    /// Those that have a letter or a digit, in lower case.
    words: Vec<String>,
}

impl Sentence {
    fn new(text: &str) -> Self {
        let tokens: Vec<String> = tokenise(text)
            .into_iter()
            .filter(|token| token.contains(char::is_alphanumeric))
            .collect();
        Self {
            words: tokens.iter().map(|token| token.to_lowercase()).collect(),
            tokens,
        }
    }
}

/// A measure taken in each direction: the lesser, then the greater.
fn both_ways(
    a: &Sentence,
    b: &Sentence,
    measure: impl Fn(&Sentence, &Sentence) -> f32,
) -> [f32; 2] {
    let (one, other) = (measure(a, b), measure(b, a));
    [one.min(other), one.max(other)]
}

fn row([a, b]: &[Sentence; 2], weights: &Weights, lookup: Option<&Lookup>) -> Vec<f32> {
    let aligned = lookup.map(|lookup| alignment::features(a, b, weights, lookup));
    [
        overlap::features(a, b),
        weights.features(a, b),
        aligned.unwrap_or_default(),
    ]
    .concat()
}

/// Predicts each pair of `test` from overlap, numbers and learnt term weights, and with `lookup` also
/// from how well the words and phrases that differ can be aligned.
///
/// With `export`, the rows are also written there for LIBLINEAR, under that stem.
pub fn match_paraphrases(
    [train, test]: [&Pairs; 2],
    lookup: Option<&Lookup>,
    export: Option<&Path>,
) -> Result<Outcome> {
    let pairs: Vec<[Sentence; 2]> = train
        .pairs
        .iter()
        .chain(&test.pairs)
        .map(|pair| pair.sentences.each_ref().map(|text| Sentence::new(text)))
        .collect();
    let labelled = || {
        pairs
            .iter()
            .zip(train.pairs.iter().map(|pair| pair.same))
            .enumerate()
    };
    let without = |fold| {
        Weights::learn(
            labelled()
                .filter(|(at, _)| at % FOLDS != fold)
                .map(|(_, pair)| pair),
        )
    };
    let (weights, known): (Vec<Weights>, _) =
        ((0..=FOLDS).map(without).collect(), train.pairs.len());
    let mut rows: Vec<Vec<f32>> = pairs
        .iter()
        .enumerate()
        .map(|(at, pair)| {
            row(
                pair,
                &weights[if at < known { at % FOLDS } else { FOLDS }],
                lookup,
            )
        })
        .collect();
    // The features have units of their own, so each is brought to a deviation of 1.
    for column in 0..rows[0].len() {
        let mean = rows[..known].iter().map(|row| row[column]).sum::<f32>() / known as f32;
        let deviation = (rows[..known]
            .iter()
            .map(|row| (row[column] - mean).powi(2))
            .sum::<f32>()
            / known as f32)
            .sqrt();
        rows.iter_mut().for_each(|row| {
            row[column] = if deviation > 1e-5 {
                (row[column] - mean) / deviation
            } else {
                0.0
            }
        });
    }
    crate::paraphrase::solve([train, test], rows, export)
}

#[cfg(test)]
mod tests;

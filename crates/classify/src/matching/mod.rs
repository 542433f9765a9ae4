//! Paraphrase identification by matching two sentences' parts. Every feature is symmetric.

mod alignment;
mod overlap;
mod sentence;
mod weights;

use std::path::Path;

use phrasemark_io::Result;
use phrasemark_vectors::Lookup;

use self::sentence::Sentence;
use self::weights::TermWeights;
use crate::logistic::Outcome;
use crate::pair_classifier::{PairFeatures, classify_pairs};
use crate::pairs::{Pair, Pairs};

/// A training pair's term weights come from the other folds, or they would leak its label.
const FOLDS: usize = 10;
/// A feature whose standard deviation is no more than this is treated as a constant.
const MIN_DEVIATION: f32 = 1e-5;

/// Predicts each pair of `test` from overlap, numbers and learnt term weights. With `lookup`, it
/// also uses how well the words and phrases that differ can be aligned.
///
/// With `export`, the rows are also written for LIBLINEAR, to files with that stem.
pub fn match_paraphrases(
    [train, test]: [&Pairs; 2],
    lookup: Option<&Lookup>,
    export: Option<&Path>,
) -> Result<Outcome> {
    let examples: Vec<Example> = train.pairs.iter().map(Example::new).collect();
    let fold_weights: Vec<TermWeights> = (0..FOLDS)
        .map(|fold| learn_weights(&examples, Some(fold)))
        .collect();
    let mut train_rows = Vec::with_capacity(examples.len());
    for (index, example) in examples.iter().enumerate() {
        train_rows.push(example.features(&fold_weights[index % FOLDS], lookup));
    }

    let weights = learn_weights(&examples, None);
    let mut test_rows = Vec::with_capacity(test.pairs.len());
    for pair in &test.pairs {
        test_rows.push(Example::new(pair).features(&weights, lookup));
    }

    standardise(&mut train_rows, &mut test_rows);
    let train = PairFeatures {
        pairs: train,
        rows: train_rows,
    };
    let test = PairFeatures {
        pairs: test,
        rows: test_rows,
    };
    classify_pairs(train, test, export)
}

/// A pair, tokenised.
struct Example {
    first: Sentence,
    second: Sentence,
    is_paraphrase: bool,
}

impl Example {
    fn new(pair: &Pair) -> Self {
        let [first, second] = &pair.sentences;
        Self {
            first: Sentence::new(first),
            second: Sentence::new(second),
            is_paraphrase: pair.same,
        }
    }

    fn features(&self, weights: &TermWeights, lookup: Option<&Lookup>) -> Vec<f32> {
        let Self { first, second, .. } = self;
        let mut row = Vec::new();
        overlap::add_features(&mut row, first, second);
        weights.add_features(&mut row, first, second);
        if let Some(lookup) = lookup {
            alignment::add_features(&mut row, first, second, weights, lookup);
        }
        row
    }
}

fn learn_weights(examples: &[Example], held_out_fold: Option<usize>) -> TermWeights {
    let mut weights = TermWeights::new();
    for (index, example) in examples.iter().enumerate() {
        if held_out_fold != Some(index % FOLDS) {
            weights.learn(&example.first, &example.second, example.is_paraphrase);
        }
    }
    weights
}

/// Scales each feature to a mean of 0 and a standard deviation of 1 over the training rows.
fn standardise(train: &mut [Vec<f32>], test: &mut [Vec<f32>]) {
    let count = train.len() as f32;
    let width = train.first().map_or(0, Vec::len);
    for column in 0..width {
        let sum: f32 = train.iter().map(|row| row[column]).sum();
        let mean = sum / count;
        let squares: f32 = train.iter().map(|row| (row[column] - mean).powi(2)).sum();
        let deviation = (squares / count).sqrt();
        for row in train.iter_mut().chain(test.iter_mut()) {
            row[column] = if deviation > MIN_DEVIATION {
                (row[column] - mean) / deviation
            } else {
                0.0
            };
        }
    }
}

#[cfg(test)]
mod tests;

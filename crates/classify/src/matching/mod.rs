//! Paraphrase identification by matching two sentences' parts. Every feature is symmetric.

use std::path::Path;

use phrasemark_corpus::tokenise;
use phrasemark_io::Result;
use phrasemark_runtime::internal::{MatchSentence, TermWeights, UnitVectors, match_features};
use phrasemark_vectors::Lookup;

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
    first: MatchSentence,
    second: MatchSentence,
    is_paraphrase: bool,
}

impl Example {
    fn new(pair: &Pair) -> Self {
        let [first, second] = &pair.sentences;
        Self {
            first: MatchSentence::new(tokenise(first)),
            second: MatchSentence::new(tokenise(second)),
            is_paraphrase: pair.same,
        }
    }

    fn features(&self, weights: &TermWeights, lookup: Option<&Lookup>) -> Vec<f32> {
        let sentences = [&self.first, &self.second];
        let row = match lookup {
            Some(lookup) => match_features(sentences, weights, &[&WordsAndPhrases(lookup)]),
            None => match_features(sentences, weights, &[]),
        };
        row.symmetric
    }
}

/// A whole table of vectors, in which a phrase is its words joined by underscores.
struct WordsAndPhrases<'a>(&'a Lookup<'a>);

impl UnitVectors for WordsAndPhrases<'_> {
    fn dim(&self) -> usize {
        self.0.vectors().dim()
    }

    fn unit_vector(&self, tokens: &[String]) -> Option<Vec<f32>> {
        let text = tokens.join("_");
        // A phrase must be in the vocabulary, since subwords would make up a vector for any run of
        // words.
        if tokens.len() > 1 && self.0.row(&text).is_none() {
            return None;
        }
        self.0.unit_vector(&text)
    }
}

fn learn_weights(examples: &[Example], held_out_fold: Option<usize>) -> TermWeights {
    let mut weights = TermWeights::default();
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

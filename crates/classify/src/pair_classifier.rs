//! Trains and tests a classifier of sentence pairs, whatever their features are.

use std::path::Path;

use phrasemark_io::Result;

use crate::logistic::{ClassWeights, Features, Outcome, Problem, Split};
use crate::pairs::Pairs;

/// The folds of the training set that choose the regularisation.
const TUNING_FOLDS: usize = 5;

/// A set of pairs, with a row of features for each.
pub(crate) struct PairFeatures<'a> {
    pub pairs: &'a Pairs,
    pub rows: Vec<Vec<f32>>,
}

pub(crate) fn classify_pairs(
    train: PairFeatures,
    test: PairFeatures,
    export: Option<&Path>,
) -> Result<Outcome> {
    let train_count = train.rows.len();
    let mut rows = train.rows;
    rows.extend(test.rows);
    let split = Split {
        train: (0..train_count).collect(),
        test: (train_count..rows.len()).collect(),
    };
    let pairs = train.pairs.pairs.iter().chain(&test.pairs.pairs);
    let labels: Vec<bool> = pairs.map(|pair| pair.same).collect();
    let tuning = stratified_folds(&labels[..train_count]);
    let problem = Problem {
        features: Features::Dense(rows),
        labels,
        class_weights: ClassWeights::Unweighted,
        source: &train.pairs.path,
    };
    problem.solve(&tuning, &split, export)
}

/// Splits for cross-validation, in which every fold has its share of each class.
fn stratified_folds(labels: &[bool]) -> Vec<Split> {
    let mut by_class: Vec<usize> = (0..labels.len()).collect();
    by_class.sort_by_key(|row| labels[*row]);
    let mut splits = Vec::new();
    for fold in 0..TUNING_FOLDS {
        let mut split = Split::default();
        for (at, &row) in by_class.iter().enumerate() {
            if at % TUNING_FOLDS == fold {
                split.test.push(row);
            } else {
                split.train.push(row);
            }
        }
        splits.push(split);
    }
    splits
}

//! Classifies markables by their contexts, with cross-validation by document.

use std::path::Path;

use foldhash::HashMap;
use phrasemark_io::internal::check_range;
use phrasemark_io::{Error, Result};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::logistic::{ClassWeights, Outcome, Problem, Split};
use crate::markables::Markable;
use crate::representation::Representation;

/// The folds are part of the test, so they are the same for every system and seed.
const FOLD_SEED: u64 = 0;

/// Predicts whether each markable is animate, by a model that never saw its document.
///
/// Each fold's regularisation is chosen on the next fold, and its model is then fitted to all the
/// other folds. The classes have equal weight. `corpus` names the data in errors. With `export`,
/// each fold's rows are also written for LIBLINEAR, to files with that stem.
pub fn classify_animacy(
    markables: &[Markable],
    representation: Representation,
    folds: usize,
    corpus: &Path,
    export: Option<&Path>,
) -> Result<Outcome> {
    check_range("folds", folds, 3..=100)?;
    let fold_of_row = assign_folds(markables, folds, corpus)?;
    let problem = Problem {
        features: representation.features(markables),
        labels: markables.iter().map(|markable| markable.animate).collect(),
        class_weights: ClassWeights::Balanced,
        source: corpus,
    };
    let mut outcome = Outcome {
        predictions: vec![false; markables.len()],
        ..Outcome::default()
    };
    for fold in 0..folds {
        let split = hold_out(&fold_of_row, fold);
        let mut tuning = hold_out(&fold_of_row, (fold + 1) % folds);
        tuning.train.retain(|row| fold_of_row[*row] != fold);

        let export = export.map(|stem| stem.with_added_extension(format!("fold{}", fold + 1)));
        let result = problem.solve(&[tuning], &split, export.as_deref())?;
        for (&row, prediction) in split.test.iter().zip(result.predictions) {
            outcome.predictions[row] = prediction;
        }
        outcome.costs.extend(result.costs);
        outcome.unconverged += result.unconverged;
    }
    Ok(outcome)
}

/// Each markable's fold. All the markables of a document are in one fold.
fn assign_folds(markables: &[Markable], folds: usize, corpus: &Path) -> Result<Vec<usize>> {
    let mut documents: Vec<usize> = markables.iter().map(|markable| markable.document).collect();
    documents.sort_unstable();
    documents.dedup();
    if documents.len() < folds {
        let problem = format!(
            "only {} documents have usable markables, and {folds} folds need as many; give more, \
             or vectors that cover more",
            documents.len()
        );
        return Err(Error::unsuited(corpus, problem));
    }
    documents.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(FOLD_SEED));
    let fold_of: HashMap<usize, usize> = documents.into_iter().zip((0..folds).cycle()).collect();
    Ok(markables
        .iter()
        .map(|markable| fold_of[&markable.document])
        .collect())
}

/// The split that tests on one fold, and trains on the others.
fn hold_out(fold_of_row: &[usize], fold: usize) -> Split {
    let (test, train) = (0..fold_of_row.len()).partition(|row| fold_of_row[*row] == fold);
    Split { train, test }
}

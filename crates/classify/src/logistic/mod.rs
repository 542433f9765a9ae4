//! Binary logistic regression, with its regularisation chosen on held-out training rows.

mod export;
mod lbfgs;
mod matrix;
mod newton;
mod objective;
mod solver;

use std::path::Path;

use phrasemark_io::{Error, Result};

pub(crate) use self::matrix::Features;
use self::matrix::SplitMatrices;
use self::objective::Objective;
use self::solver::Convergence;

/// The values of C that every system tries. Rows are scaled to a length of about 1.
const COSTS: [f64; 7] = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0];
const MAX_ITERATIONS: u64 = 1000;

/// The indexes of the rows to fit to, and of the rows to predict.
#[derive(Default)]
pub(crate) struct Split {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// How rows are weighted, both in fitting and in choosing C.
#[derive(Clone, Copy)]
pub(crate) enum ClassWeights {
    /// Every row has the same weight.
    Unweighted,
    /// Each class has the same total weight.
    Balanced,
}

/// Labelled rows.
pub(crate) struct Problem<'a> {
    pub features: Features,
    pub labels: Vec<bool>,
    pub class_weights: ClassWeights,
    /// The file that errors name.
    pub source: &'a Path,
}

/// A classifier's predictions, and how it was fitted.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The prediction for each row that was tested.
    pub predictions: Vec<bool>,
    /// The C that was chosen for each model.
    pub costs: Vec<f64>,
    /// The number of fits that stopped short of the optimum, including those for choosing C.
    pub unconverged: u64,
}

/// A split that is ready for fitting.
struct Prepared {
    matrices: SplitMatrices,
    train_labels: Vec<bool>,
    test_labels: Vec<bool>,
}

impl Prepared {
    /// Fits from the starting point `weights`, and predicts the test rows. A fit that does not
    /// converge is counted in `unconverged`.
    fn fit_and_predict(
        &self,
        cost: f64,
        weights: &mut Vec<f64>,
        unconverged: &mut u64,
    ) -> Result<Vec<bool>> {
        let objective = Objective {
            rows: &self.matrices.train,
            labels: &self.train_labels,
            cost,
        };
        if solver::fit(&objective, MAX_ITERATIONS, weights)? == Convergence::StoppedShort {
            *unconverged += 1;
        }
        let logits = self.matrices.test.logits(weights);
        Ok(logits.into_iter().map(|logit| logit >= 0.0).collect())
    }
}

impl Problem<'_> {
    /// Fits `split` with the C that does best over `tuning`. With `export`, it also writes the rows
    /// and predictions to files with that stem.
    pub fn solve(&self, tuning: &[Split], split: &Split, export: Option<&Path>) -> Result<Outcome> {
        let mut unconverged = 0;
        let cost = self.choose_cost(tuning, &mut unconverged)?;
        let prepared = self.prepare(split)?;
        let predictions = prepared.fit_and_predict(cost, &mut Vec::new(), &mut unconverged)?;
        if let Some(stem) = export {
            let SplitMatrices { train, test } = &prepared.matrices;
            export::write_rows(
                &stem.with_added_extension("train"),
                train,
                &prepared.train_labels,
            )?;
            export::write_rows(
                &stem.with_added_extension("test"),
                test,
                &prepared.test_labels,
            )?;
            export::write_predictions(&stem.with_added_extension("ours"), cost, &predictions)?;
        }
        Ok(Outcome {
            predictions,
            costs: vec![cost],
            unconverged,
        })
    }

    /// The C with the best total score over the splits. The smallest wins a tie.
    fn choose_cost(&self, splits: &[Split], unconverged: &mut u64) -> Result<f64> {
        let mut scores = [0.0; COSTS.len()];
        for split in splits {
            let prepared = self.prepare(split)?;
            // Each fit starts from the last one's weights, which are close.
            let mut weights = Vec::new();
            for (score, cost) in scores.iter_mut().zip(COSTS) {
                let predictions = prepared.fit_and_predict(cost, &mut weights, unconverged)?;
                *score += self.score(&prepared.test_labels, &predictions);
            }
        }
        let mut best = 0;
        for (index, score) in scores.iter().enumerate() {
            if *score > scores[best] {
                best = index;
            }
        }
        Ok(COSTS[best])
    }

    fn prepare(&self, split: &Split) -> Result<Prepared> {
        let train = self.training_rows(&split.train)?;
        let labels_of = |rows: &[usize]| rows.iter().map(|row| self.labels[*row]).collect();
        Ok(Prepared {
            matrices: SplitMatrices::new(&self.features, &train, &split.test),
            train_labels: labels_of(&train),
            test_labels: labels_of(&split.test),
        })
    }

    /// The rows to fit to. linfa ignores sample weights, so classes are balanced by oversampling.
    fn training_rows(&self, rows: &[usize]) -> Result<Vec<usize>> {
        let (mut minority, mut majority): (Vec<usize>, Vec<usize>) =
            rows.iter().partition(|row| self.labels[**row]);
        if minority.len() > majority.len() {
            std::mem::swap(&mut minority, &mut majority);
        }
        if minority.is_empty() {
            let problem = "a split of its training rows has only one class, so nothing can be \
                           learnt; give more of each";
            return Err(Error::unsuited(self.source, problem));
        }
        match self.class_weights {
            ClassWeights::Unweighted => Ok(rows.to_vec()),
            ClassWeights::Balanced => {
                let class_size = majority.len();
                let mut balanced = majority;
                for index in 0..class_size {
                    balanced.push(minority[index * minority.len() / class_size]);
                }
                Ok(balanced)
            }
        }
    }

    /// The number of correct predictions, or with balanced classes the sum of their recalls.
    fn score(&self, labels: &[bool], predictions: &[bool]) -> f64 {
        let mut score = 0.0;
        for class in [true, false] {
            let mut total = 0_u64;
            let mut correct = 0_u64;
            for (&label, &prediction) in labels.iter().zip(predictions) {
                if label == class {
                    total += 1;
                    correct += u64::from(prediction == class);
                }
            }
            score += match self.class_weights {
                ClassWeights::Unweighted => correct as f64,
                ClassWeights::Balanced => correct as f64 / total.max(1) as f64,
            };
        }
        score
    }
}

#[cfg(test)]
mod tests;

//! Logistic regression, with its regularisation chosen on held-out training rows.
//!
//! Every fit minimises Σ ln(1 + exp(−y (w·x + b))) + ‖w‖² / 2C, as LIBLINEAR does.

mod dense;
mod design;
mod sparse;

use std::path::Path;

use phrasemark_io::{Error, Result};

use self::design::Design;

/// The values of C that every system tries. Rows are scaled to a length of about 1.
const COSTS: [f64; 7] = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0];
/// A fit has converged when its gradient is this share of the first one: ten times stricter than
/// LIBLINEAR's default.
const TOLERANCE: f64 = 1e-3;
const MAX_ITERATIONS: u64 = 1000;

pub(crate) enum Features {
    Dense(Vec<Vec<f32>>),
    /// The two columns of each row that are 1.
    OneHot {
        rows: Vec<[usize; 2]>,
        width: usize,
    },
}

/// Rows to fit to, and rows to predict.
pub(crate) struct Split {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

pub(crate) struct Problem<'a> {
    pub features: Features,
    pub labels: Vec<bool>,
    /// Whether the two classes weigh the same, in fitting and in choosing C.
    pub balanced: bool,
    pub source: &'a Path,
}

/// What a classifier did.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// For each row that was tested.
    pub predictions: Vec<bool>,
    /// The C that was chosen for each model.
    pub costs: Vec<f64>,
    /// Fits, those for choosing C included, that stopped short of the optimum.
    pub unconverged: u64,
}

impl Problem<'_> {
    /// Fits `split` with the C that does best over `tuning`; of equals, the smallest.
    pub fn solve(&self, tuning: &[Split], split: &Split, export: Option<&Path>) -> Result<Outcome> {
        let (mut scores, mut unconverged) = ([0.0; COSTS.len()], 0);
        let mut fit = |design: &Design, cost: f64, weights: &mut Vec<f64>| {
            unconverged += u64::from(!design.fit(cost, MAX_ITERATIONS, weights)?);
            Ok(design.predict(weights))
        };
        for held_out in tuning {
            // Each fit starts from the last, which is close.
            let (design, mut weights) = (self.design(held_out)?, Vec::new());
            for (score, cost) in scores.iter_mut().zip(COSTS) {
                *score += self.score(&held_out.test, &fit(&design, cost, &mut weights)?);
            }
        }
        let cost =
            COSTS[(0..COSTS.len()).fold(
                0,
                |best, at| if scores[at] > scores[best] { at } else { best },
            )];
        let design = self.design(split)?;
        let predictions: Vec<bool> = fit(&design, cost, &mut Vec::new())?;
        if let Some(stem) = export {
            design.export(
                stem,
                &split
                    .test
                    .iter()
                    .map(|row| self.labels[*row])
                    .collect::<Vec<_>>(),
                cost,
                &predictions,
            )?;
        }
        Ok(Outcome {
            predictions,
            costs: vec![cost],
            unconverged,
        })
    }

    fn design(&self, split: &Split) -> Result<Design> {
        let (mut small, mut large): (Vec<usize>, Vec<usize>) =
            split.train.iter().partition(|row| self.labels[**row]);
        if small.len() > large.len() {
            std::mem::swap(&mut small, &mut large);
        }
        if small.is_empty() {
            return Err(Error::unsuited(
                self.source,
                "a split of its training rows has only one class, so nothing can be learnt; give more of each",
            ));
        }
        // linfa ignores sample weights, so the smaller class's rows are repeated instead.
        let repeated = (0..if self.balanced { large.len() } else { 0 })
            .map(|at| small[at * small.len() / large.len()]);
        let train = if self.balanced {
            large.iter().copied().chain(repeated).collect()
        } else {
            split.train.clone()
        };
        Ok(Design::new(
            &self.features,
            &train,
            &split.test,
            train.iter().map(|row| self.labels[*row]).collect(),
        ))
    }

    fn score(&self, rows: &[usize], predictions: &[bool]) -> f64 {
        let of_class = |class: bool| {
            let own = || {
                rows.iter()
                    .zip(predictions)
                    .filter(|(row, _)| self.labels[**row] == class)
            };
            let right = own()
                .filter(|(_, prediction)| **prediction == class)
                .count() as f64;
            if self.balanced {
                right / own().count().max(1) as f64
            } else {
                right
            }
        };
        of_class(true) + of_class(false)
    }
}

#[cfg(test)]
mod tests;

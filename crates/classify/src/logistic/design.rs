//! One split's rows, as a solver and LIBLINEAR see them.

use std::fmt::Write;
use std::path::Path;

use ndarray::{Array1, Array2, ArrayView1, Axis};
use phrasemark_io::{Result, write_atomically};

use super::{Features, TOLERANCE, dense, sparse};

pub(super) enum Matrix {
    Dense(Array2<f64>),
    OneHot { rows: Vec<[usize; 2]>, width: usize },
}

/// Weights have one value for each column, and then the intercept.
impl Matrix {
    fn width(&self) -> usize {
        match self {
            Self::Dense(values) => values.ncols(),
            Self::OneHot { width, .. } => *width,
        }
    }

    /// w·x + b for each row.
    pub fn times(&self, weights: &[f64]) -> Vec<f64> {
        let (intercept, weights) = (weights[self.width()], &weights[..self.width()]);
        match self {
            Self::Dense(values) => (values.dot(&ArrayView1::from(weights)) + intercept).to_vec(),
            Self::OneHot { rows, .. } => rows
                .iter()
                .map(|[left, right]| weights[*left] + weights[*right] + intercept)
                .collect(),
        }
    }

    /// The sum of the rows, each times its factor, with the factors' own sum last.
    pub fn sum_rows(&self, factors: &[f64]) -> Vec<f64> {
        let mut sums = Array1::zeros(self.width());
        match self {
            Self::Dense(values) => values
                .rows()
                .into_iter()
                .zip(factors)
                .for_each(|(row, factor)| sums.scaled_add(*factor, &row)),
            Self::OneHot { rows, .. } => rows
                .iter()
                .zip(factors)
                .for_each(|(row, factor)| row.iter().for_each(|at| sums[*at] += factor)),
        }
        sums.into_iter().chain([factors.iter().sum()]).collect()
    }

    fn libsvm(&self, labels: &[bool]) -> String {
        let mut text = String::new();
        for (row, label) in labels.iter().enumerate() {
            let cells: Vec<(usize, f64)> = match self {
                Self::Dense(values) => values.row(row).iter().copied().enumerate().collect(),
                Self::OneHot { rows, .. } => {
                    vec![
                        (rows[row][0].min(rows[row][1]), 1.0),
                        (rows[row][0].max(rows[row][1]), 1.0),
                    ]
                }
            };
            text.push_str(if *label { "1" } else { "0" });
            cells
                .into_iter()
                .for_each(|(column, value)| _ = write!(text, " {}:{}", column + 1, value as f32));
            text.push('\n');
        }
        text
    }
}

pub(super) struct Design {
    pub train: Matrix,
    pub test: Matrix,
    /// Of `train`.
    pub labels: Vec<bool>,
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Design {
    /// Dense rows are centred, and scaled to a mean squared length of 1, by the training rows alone.
    pub fn new(features: &Features, train: &[usize], test: &[usize], labels: Vec<bool>) -> Self {
        let [train, test] = match features {
            Features::OneHot { rows, width } => [train, test].map(|wanted| Matrix::OneHot {
                rows: wanted.iter().map(|row| rows[*row]).collect(),
                width: *width,
            }),
            Features::Dense(rows) => {
                let [train, test] = [train, test].map(|wanted| {
                    Array2::from_shape_fn((wanted.len(), rows[0].len()), |(row, at)| {
                        f64::from(rows[wanted[row]][at])
                    })
                });
                let mean = train.sum_axis(Axis(0)) / train.nrows() as f64;
                let (train, test) = (train - &mean, test - &mean);
                let length = (train.iter().map(|value| value * value).sum::<f64>()
                    / train.nrows() as f64)
                    .sqrt()
                    .max(1e-30);
                [train, test].map(|values| Matrix::Dense(values / length))
            }
        };
        Self {
            train,
            test,
            labels,
        }
    }

    pub fn objective(&self, cost: f64, weights: &[f64]) -> f64 {
        let margins = self
            .train
            .times(weights)
            .into_iter()
            .zip(&self.labels)
            .map(|(score, label)| if *label { score } else { -score });
        let penalised = &weights[..weights.len() - 1];
        margins
            .map(|margin| (-margin).max(0.0) + (-margin.abs()).exp().ln_1p())
            .sum::<f64>()
            + dot(penalised, penalised) / (2.0 * cost)
    }

    /// The chance of `true` for each training row.
    pub fn chances(&self, weights: &[f64]) -> Vec<f64> {
        self.train
            .times(weights)
            .into_iter()
            .map(|score| (1.0 + (-score).exp()).recip())
            .collect()
    }

    /// The rows' sum by `factors`, plus the penalty's share along `direction`.
    pub fn penalised_sum(&self, factors: &[f64], cost: f64, direction: &[f64]) -> Vec<f64> {
        let mut sums = self.train.sum_rows(factors);
        sums.iter_mut()
            .zip(&direction[..direction.len() - 1])
            .for_each(|(sum, value)| *sum += value / cost);
        sums
    }

    pub fn gradient(&self, cost: f64, weights: &[f64]) -> Vec<f64> {
        let errors: Vec<f64> = self
            .chances(weights)
            .into_iter()
            .zip(&self.labels)
            .map(|(chance, label)| chance - f64::from(*label))
            .collect();
        self.penalised_sum(&errors, cost, weights)
    }

    /// Improves `weights`, which may be empty at first, and returns whether they have converged.
    /// We judge that ourselves, since linfa stops at its limit without saying so.
    pub fn fit(&self, cost: f64, iterations: u64, weights: &mut Vec<f64>) -> Result<bool> {
        let slope = |weights: &[f64]| {
            self.gradient(cost, weights)
                .iter()
                .map(|value| value * value)
                .sum::<f64>()
                .sqrt()
        };
        weights.resize(self.train.width() + 1, 0.0);
        let tolerance = (TOLERANCE * slope(&vec![0.0; weights.len()])).max(1e-6);
        if slope(weights) > tolerance {
            match &self.train {
                Matrix::Dense(values) => {
                    dense::fit(values, &self.labels, cost, tolerance, iterations, weights)?
                }
                Matrix::OneHot { .. } => sparse::fit(self, cost, tolerance, iterations, weights),
            }
        }
        Ok(slope(weights) <= tolerance * 1.001)
    }

    pub fn predict(&self, weights: &[f64]) -> Vec<bool> {
        self.test
            .times(weights)
            .into_iter()
            .map(|score| score >= 0.0)
            .collect()
    }

    /// Writes `stem.train` and `stem.test` in LIBLINEAR's format, and our C and answers as `stem.ours`.
    pub fn export(
        &self,
        stem: &Path,
        test_labels: &[bool],
        cost: f64,
        predictions: &[bool],
    ) -> Result<()> {
        write_atomically(
            &stem.with_added_extension("train"),
            self.train.libsvm(&self.labels),
        )?;
        write_atomically(
            &stem.with_added_extension("test"),
            self.test.libsvm(test_labels),
        )?;
        let answers: String = predictions
            .iter()
            .map(|prediction| if *prediction { "1\n" } else { "0\n" })
            .collect();
        write_atomically(
            &stem.with_added_extension("ours"),
            format!("C {cost}\n{answers}"),
        )
    }
}

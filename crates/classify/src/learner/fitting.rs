//! Fits one SVM for each output and each C, on some of a design's rows.

use phrasemark_io::Result;
use phrasemark_simd::Level;
use rayon::prelude::*;

use super::design::Design;
use super::emphasis::Emphasis;
use super::svm::{LANES, Lanes, Problems, Row, Solution};
use super::targets::Targets;

/// What one lane of a solution holds.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub output: usize,
    /// The index of its C.
    pub cost: usize,
}

/// What all the fits of one training share.
#[derive(Clone, Copy)]
pub(super) struct Fitter<'a> {
    pub design: &'a Design,
    pub emphasis: Emphasis,
    pub targets: &'a Targets,
    pub seed: u64,
    pub level: Level,
    /// Called before each group of fits. An error stops the training.
    pub tick: &'a (dyn Fn() -> Result<()> + Sync),
}

impl Fitter<'_> {
    /// Fits every output at each of `costs`, and returns what `keep` makes of each group of lanes.
    pub fn fit<T: Send>(
        self,
        rows: &[usize],
        costs: &[f32],
        tolerance: f32,
        keep: impl Fn(&[Lane], Solution) -> T + Sync,
    ) -> Result<Vec<T>> {
        let priors = self.emphasis.priors(self.design, self.targets, rows);
        let outputs = self.targets.outputs();
        let lanes: Vec<Lane> = (0..costs.len() * outputs)
            .map(|number| Lane {
                output: number % outputs,
                cost: number / outputs,
            })
            .collect();
        let solve = |lanes: &[Lane]| {
            (self.tick)()?;
            let rows: Vec<Row> = rows
                .iter()
                .map(|&row| self.row(row, lanes, costs))
                .collect();
            let problems = Problems {
                rows: &rows,
                priors: &priors,
                tolerance,
                seed: self.seed,
            };
            Ok(keep(lanes, problems.solve(self.level)))
        };
        lanes.par_chunks(LANES).map(solve).collect()
    }

    /// Spare lanes repeat the others.
    fn row(&self, row: usize, lanes: &[Lane], costs: &[f32]) -> Row<'_> {
        let each = |value: &dyn Fn(Lane) -> f32| {
            Lanes(std::array::from_fn(|lane| value(lanes[lane % lanes.len()])))
        };
        Row {
            features: &self.design.rows[row],
            signs: each(&|lane| {
                if self.targets.is_positive(row, lane.output) {
                    1.0
                } else {
                    -1.0
                }
            }),
            costs: each(&|lane| costs[lane.cost] * self.targets.weight(row, lane.output)),
        }
    }
}

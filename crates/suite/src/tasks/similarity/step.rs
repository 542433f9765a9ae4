//! Correlates one table's cosines with each set's ratings.

use phrasemark_intrinsic::RatedPairs;
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_vectors::Lookup;
use serde::{Deserialize, Serialize};

use crate::cache::{Step, Threads};
use crate::systems::SystemVectors;
use crate::task_data::TextTable;

#[derive(Serialize)]
pub(super) struct Correlate {
    pub table: SystemVectors,
    pub sets: Vec<TextTable>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Correlation {
    /// Spearman's ρ, or `None` if too few pairs are covered.
    pub rho: Option<f64>,
    /// The pairs whose words both have a vector.
    pub covered: usize,
    pub pairs: usize,
}

impl Step for Correlate {
    const KIND: &str = "similarity";
    const CODE: &[&str] = &[
        phrasemark_intrinsic::internal::SOURCE_DIGEST,
        phrasemark_vectors::internal::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const THREADS: Threads = Threads::One;
    /// One for each set.
    type Output = Vec<Correlation>;

    fn label(&self) -> String {
        format!("word similarity with {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let mut correlations = Vec::new();
        for set in &self.sets {
            let ratings = RatedPairs::read_selected(set.file.lines()?, &set.selection)?;
            let (rho, covered) = ratings.correlate(&lookup);
            correlations.push(Correlation {
                rho,
                covered,
                pairs: ratings.pairs.len(),
            });
        }
        Ok(correlations)
    }
}

//! Correlates one table's cosines with each set's ratings.

use phrasemark_intrinsic::RatedPairs;
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_vectors::Lookup;

use crate::cache::Step;
use crate::table::Table;
use crate::tasks::Selected;

#[derive(serde::Serialize)]
pub(super) struct Correlate {
    pub table: Table,
    pub sets: Vec<Selected>,
}

impl Step for Correlate {
    const KIND: &str = "similarity";
    const CODE: &[&str] = &[
        phrasemark_intrinsic::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const PARALLEL: bool = false;
    /// For each set: ρ, the pairs covered, and all its pairs.
    type Output = Vec<(Option<f64>, usize, usize)>;

    fn label(&self) -> String {
        format!("word similarity with {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let score = |Selected { file, selection }: &Selected| {
            let set = RatedPairs::read_selected(file.lines()?, selection)?;
            let (rho, covered) = set.correlate(&lookup);
            Ok((rho, covered, set.pairs.len()))
        };
        self.sets.iter().map(score).collect()
    }
}

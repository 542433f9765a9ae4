//! Answers the questions with one table.

use phrasemark_intrinsic::{Analogies, AnalogyRules};
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_simd::Level;

use crate::cache::Step;
use crate::data::Artifact;
use crate::table::Table;

#[derive(serde::Serialize)]
pub(super) struct Answer {
    pub table: Table,
    pub questions: Artifact,
    pub rules: AnalogyRules,
    pub level: Level,
}

impl Step for Answer {
    const KIND: &str = "analogy";
    const CODE: &[&str] = &[
        phrasemark_intrinsic::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        phrasemark_simd::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const PARALLEL: bool = true;
    type Output = Vec<Option<bool>>;

    fn label(&self) -> String {
        format!("analogies with {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        Ok(Analogies::read(self.questions.lines()?)?.answer(
            &self.table.load()?,
            &self.rules,
            self.level,
        ))
    }
}

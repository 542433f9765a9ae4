//! Answers the questions with one table.

use phrasemark_intrinsic::{Analogies, AnalogyRules};
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_simd::Level;

use crate::cache::{Step, Threads};
use crate::data::Artifact;
use crate::systems::SystemVectors;

#[derive(serde::Serialize)]
pub(super) struct Answer {
    pub table: SystemVectors,
    pub questions: Artifact,
    pub rules: AnalogyRules,
    pub level: Level,
}

impl Step for Answer {
    const KIND: &str = "analogy";
    const CODE: &[&str] = &[
        phrasemark_intrinsic::internal::SOURCE_DIGEST,
        phrasemark_vectors::internal::SOURCE_DIGEST,
        phrasemark_simd::internal::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const THREADS: Threads = Threads::All;
    /// Whether each question was answered correctly; `None` if one of its words has no vector.
    type Output = Vec<Option<bool>>;

    fn label(&self) -> String {
        format!("analogies with {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let analogies = Analogies::read(self.questions.lines()?)?;
        let vectors = self.table.load()?;
        Ok(analogies.answer(&vectors, &self.rules, self.level))
    }
}

//! The tasks. Each has a section of the profile, and turns tables of vectors into rows of results.

pub(crate) mod analogy;
mod held_out;
pub(crate) mod ner;

use phrasemark_io::Result;
use phrasemark_report::{Key, Results, Run, Task};
use phrasemark_vectors::Vectors;
use serde::Serialize;

pub(crate) use self::held_out::HeldOut;
use crate::data::Artifact;
use crate::{DataRef, Suite};

/// A task's section of a profile.
pub(crate) trait Config {
    /// Refuses settings that make no sense.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// All that the task reads.
    fn data(&self) -> Vec<&DataRef>;

    /// The documents that it scores, which must stay out of the training text.
    fn held_out(&self, _suite: &Suite) -> Result<Vec<HeldOut>> {
        Ok(Vec::new())
    }

    /// Scores each table, and the trivial baseline.
    fn run(&self, suite: &Suite, tables: &[Table], results: &mut Results) -> Result<()>;
}

/// One seed of one system. A step's key takes the vectors' content, and not their name.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Table {
    #[serde(skip)]
    pub system: String,
    #[serde(skip)]
    pub window: Option<usize>,
    #[serde(skip)]
    pub seed: Option<u64>,
    pub file: Artifact,
    pub change: Option<Change>,
}

/// Makes a control out of a real table.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Change {
    /// Random vectors, from this seed.
    Randomised(u64),
    /// Each word gets another's vector.
    Shuffled(u64),
}

impl Table {
    pub fn load(&self) -> Result<Vectors> {
        let vectors = Vectors::read(&self.file.path)?;
        Ok(match self.change {
            None => vectors,
            Some(Change::Randomised(seed)) => vectors.randomised(seed),
            Some(Change::Shuffled(seed)) => vectors.shuffled(seed),
        })
    }

    pub fn key(&self, task: Task, dataset: &str, metric: &str) -> Key {
        let mut key = Key::new(task, dataset, &self.system, metric);
        key.window = self.window;
        key
    }

    pub fn run(&self, task_seed: Option<u64>) -> Run {
        Run { vector_seed: self.seed, task_seed }
    }

    pub fn label(&self) -> String {
        let window = self.window.map(|window| format!(", window {window}")).unwrap_or_default();
        format!("{}{window}{}", self.system, self.seed.map(|seed| format!(", vector seed {seed}")).unwrap_or_default())
    }
}

/// `tables`, and then random vectors for the first one's words.
fn with_random_baseline(tables: &[Table]) -> Vec<Table> {
    let random = |first: &Table| Table {
        system: "random".into(),
        window: None,
        seed: Some(1),
        file: first.file.clone(),
        change: Some(Change::Randomised(1)),
    };
    tables.iter().cloned().chain(tables.first().map(random)).collect()
}

/// `None` for a share of nothing.
fn percent(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

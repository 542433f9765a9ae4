//! A table of vectors, as a task's input.

use phrasemark_io::{Context, Error, Result};
use phrasemark_report::{Key, Run, Task};
use phrasemark_vectors::{Lookup, Vectors};
use serde::Serialize;

use crate::data::Artifact;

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
    /// What the lexicon model saves with its vectors.
    pub lexicon: Option<Artifact>,
    pub change: Option<Change>,
    /// A JSON list of the only words that it may have.
    pub only: Option<Artifact>,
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
    pub fn new(system: &str, seed: Option<u64>, file: Artifact) -> Self {
        Self {
            system: system.into(),
            window: None,
            seed,
            file,
            lexicon: None,
            change: None,
            only: None,
        }
    }

    pub fn load(&self) -> Result<Vectors> {
        let mut vectors = Vectors::read(&self.file.path)?;
        if vectors.values().iter().all(|value| *value == 0.0) {
            return Err(Error::in_file(
                &self.file.path,
                "every value is zero, so there is nothing to test; train or export the vectors again",
            ));
        }
        if let Some(list) = &self.only {
            let json = std::fs::read(&list.path).context("read it", &list.path)?;
            let words: Vec<String> = serde_json::from_slice(&json)
                .map_err(|error| Error::Internal(error.to_string()))?;
            let lookup = Lookup::new(&vectors);
            let values = words
                .iter()
                .filter_map(|word| lookup.row(word))
                .flat_map(|row| vectors.vector(row))
                .copied()
                .collect();
            vectors = Vectors::new(words, vectors.dim(), values)?;
        }
        Ok(match self.change {
            None => vectors,
            Some(Change::Randomised(seed)) => vectors.randomised(seed),
            Some(Change::Shuffled(seed)) => vectors.shuffled(seed),
        })
    }

    /// Random vectors for the same words.
    pub fn random(&self, seed: Option<u64>) -> Self {
        Self {
            change: Some(Change::Randomised(1)),
            only: self.only.clone(),
            ..Self::new("random", seed, self.file.clone())
        }
    }

    pub fn key(&self, task: Task, dataset: &str, metric: &str) -> Key {
        let mut key = Key::new(task, dataset, &self.system, metric);
        key.window = self.window;
        key
    }

    pub fn run(&self, task_seed: Option<u64>) -> Run {
        Run {
            vector_seed: self.seed,
            task_seed,
        }
    }

    pub fn label(&self) -> String {
        let window = self
            .window
            .map(|window| format!(", window {window}"))
            .unwrap_or_default();
        format!(
            "{}{window}{}",
            self.system,
            self.seed
                .map(|seed| format!(", vector seed {seed}"))
                .unwrap_or_default()
        )
    }
}

//! One seed of one system, as a task's input.

use std::sync::Arc;

use phrasemark_corpus::Lexicon;
use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::{Method, SystemInfo};
use phrasemark_report::{Key, Run, Task};
use phrasemark_vectors::{Lookup, Vectors};
use serde::Serialize;

use super::loadable::Loadable;
use super::need::Need;
use crate::data::Artifact;

/// What all the seeds of a system share.
#[derive(Clone, Debug)]
pub(crate) struct SystemSpec {
    /// Its name and role, as results record them.
    pub info: SystemInfo,
    /// The uses that it is entered for.
    pub offers: Vec<Need>,
    /// The window, for a cell of the grid of windows.
    pub window: Option<usize>,
}

impl SystemSpec {
    /// A system that every task may score.
    pub fn for_every_task(info: SystemInfo) -> Self {
        Self {
            info,
            offers: Need::ALL.into(),
            window: None,
        }
    }

    /// What progress and exported files call one of its seeds.
    pub fn label(&self, seed: Option<u64>) -> String {
        let mut label = self.info.name.clone();
        if let Some(window) = self.window {
            label += &format!(", window {window}");
        }
        if let Some(seed) = seed {
            label += &format!(", vector seed {seed}");
        }
        label
    }
}

/// Makes a control out of real vectors.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Control {
    /// Random vectors for the same words.
    Random { seed: u64 },
    /// Each word gets another word's vector.
    Shuffled { seed: u64 },
}

/// One seed of one system. A step's key takes the vectors' content, and not their name.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SystemVectors {
    #[serde(skip)]
    pub system: SystemSpec,
    /// `None` for a system's only table, whose runs are then paired by the task's own seeds.
    #[serde(skip)]
    pub seed: Option<u64>,
    pub vectors: Loadable<Vectors>,
    /// What the lexicon model saves with its vectors.
    pub lexicon: Option<Loadable<Lexicon>>,
    pub control: Option<Control>,
    /// A JSON list of the only words that it may have.
    pub vocabulary: Option<Artifact>,
}

impl SystemVectors {
    pub fn new(system: SystemSpec, seed: Option<u64>, vectors: Loadable<Vectors>) -> Self {
        Self {
            system,
            seed,
            vectors,
            lexicon: None,
            control: None,
            vocabulary: None,
        }
    }

    /// The baseline of random vectors for the same words.
    pub fn random_baseline(&self, seed: Option<u64>) -> Self {
        let system = SystemSpec::for_every_task(SystemInfo::of(Method::Random));
        Self {
            control: Some(Control::Random { seed: 1 }),
            vocabulary: self.vocabulary.clone(),
            ..Self::new(system, seed, self.vectors.clone())
        }
    }

    /// The system's name in results.
    pub fn name(&self) -> &str {
        &self.system.info.name
    }

    pub fn implements(&self, method: Method) -> bool {
        self.system.info.method == Some(method)
    }

    pub fn label(&self) -> String {
        self.system.label(self.seed)
    }

    /// The key of one of the system's rows.
    pub fn key(&self, task: Task, dataset: &str, metric: &str) -> Key {
        let mut key = Key::new(task, dataset, self.name(), metric);
        key.window = self.system.window;
        key
    }

    /// The seeds of a score whose task has no seed of its own.
    pub fn run(&self) -> Run {
        Run {
            vector_seed: self.seed,
            task_seed: None,
        }
    }

    pub fn load(&self) -> Result<Arc<Vectors>> {
        let mut vectors = self.vectors.load()?;
        if vectors.values().iter().all(|value| *value == 0.0) {
            let problem = "every value is zero, so there is nothing to test; \
                           train or export the vectors again";
            return Err(Error::in_file(self.vectors.path(), problem));
        }
        if let Some(list) = &self.vocabulary {
            vectors = Arc::new(restrict(&vectors, list)?);
        }
        Ok(match self.control {
            None => vectors,
            Some(Control::Random { seed }) => Arc::unwrap_or_clone(vectors).randomised(seed).into(),
            Some(Control::Shuffled { seed }) => Arc::unwrap_or_clone(vectors).shuffled(seed).into(),
        })
    }

    pub fn load_lexicon(&self) -> Result<Option<Arc<Lexicon>>> {
        self.lexicon
            .as_ref()
            .map(|lexicon| lexicon.load())
            .transpose()
    }
}

/// The vectors of just the words in `list`, under the list's spellings.
fn restrict(vectors: &Vectors, list: &Artifact) -> Result<Vectors> {
    let json = std::fs::read(&list.path).context("read it", &list.path)?;
    let words: Vec<String> =
        serde_json::from_slice(&json).map_err(|error| Error::Internal(error.to_string()))?;
    let lookup = Lookup::new(vectors);
    let mut values = Vec::with_capacity(words.len() * vectors.dim());
    for row in words.iter().filter_map(|word| lookup.row(word)) {
        values.extend_from_slice(vectors.vector(row));
    }
    Vectors::new(words, vectors.dim(), values)
}

//! Trains one tagger and tags with it.

use phrasemark_io::{AtomicFile, Checkpoint, Progress, Result};
use phrasemark_labels::{Dataset, Span};
use phrasemark_ner::{Epoch, Settings, Training};
use phrasemark_simd::Level;
use phrasemark_vectors::Lookup;
use serde::{Deserialize, Serialize};

use crate::cache::{Step, Threads};
use crate::systems::SystemVectors;
use crate::task_data::LabelFile;

#[derive(Clone, Serialize)]
pub(super) struct SplitFiles {
    pub train: LabelFile,
    /// `None` if it is split off from `train`.
    pub dev: Option<LabelFile>,
    pub test: Vec<LabelFile>,
}

pub(super) struct Splits {
    pub train: Dataset,
    pub dev: Dataset,
    pub test: Vec<Dataset>,
}

impl SplitFiles {
    pub fn read(&self) -> Result<Splits> {
        let [train, dev] = match &self.dev {
            Some(dev) => [self.train.read()?, dev.read()?],
            None => self.train.read()?.split_dev()?,
        };
        let test = self
            .test
            .iter()
            .map(LabelFile::read)
            .collect::<Result<_>>()?;
        Ok(Splits { train, dev, test })
    }
}

impl Splits {
    /// The sets that are scored: the development set, and then the test sets.
    pub fn scored(&self) -> impl Iterator<Item = &Dataset> {
        std::iter::once(&self.dev).chain(&self.test)
    }
}

#[derive(Serialize)]
pub(super) struct TrainAndTag {
    pub table: SystemVectors,
    pub files: SplitFiles,
    pub settings: Settings,
    pub seed: u64,
    pub level: Level,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tagged {
    pub epochs: Vec<Epoch>,
    /// One for each of [`Splits::scored`].
    pub sets: Vec<TaggedSet>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TaggedSet {
    /// The entities found in each sentence.
    pub spans: Vec<Vec<Span>>,
    /// The tokens that have a vector.
    pub known_tokens: usize,
    /// Those of them that lie within gold entities.
    pub known_entity_tokens: usize,
}

impl Step for TrainAndTag {
    const KIND: &str = "ner";
    const CODE: &[&str] = &[
        phrasemark_ner::internal::SOURCE_DIGEST,
        phrasemark_vectors::internal::SOURCE_DIGEST,
        phrasemark_simd::internal::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const THREADS: Threads = Threads::One;
    type Output = Tagged;

    fn label(&self) -> String {
        format!("tagger {} on {}", self.seed, self.table.label())
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Tagged> {
        let vectors = self.table.load()?;
        let splits = self.files.read()?;
        let checkpoint = Checkpoint::beside(file.path(), None);
        let tagger = Training::new(
            [&splits.train, &splits.dev],
            &self.settings,
            self.seed,
            self.level,
        )
        .with_checkpoint(Some(&checkpoint))
        .run(vectors.clone(), progress)?;

        let lookup = Lookup::new(&vectors);
        let is_known = |token: &str| lookup.vector(token).is_some();
        let mut sets = Vec::new();
        for set in splits.scored() {
            let entity_tokens = set.entities().flat_map(|(tokens, _)| tokens);
            sets.push(TaggedSet {
                spans: tagger.tag(set.by_document())?,
                known_tokens: set.tokens().filter(|token| is_known(token)).count(),
                known_entity_tokens: entity_tokens.filter(|token| is_known(token)).count(),
            });
        }
        Ok(Tagged {
            epochs: tagger.epochs().to_vec(),
            sets,
        })
    }
}

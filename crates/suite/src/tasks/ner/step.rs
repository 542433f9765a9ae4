//! Trains one tagger and tags with it.

use std::sync::Arc;

use phrasemark_io::{AtomicFile, Checkpoint, Progress, Result};
use phrasemark_ner::{Columns, Dataset, Epoch, Settings, Span, Training};
use phrasemark_simd::Level;
use phrasemark_vectors::Lookup;
use serde::{Deserialize, Serialize};

use crate::cache::Step;
use crate::data::Artifact;
use crate::table::Table;

/// The training set, the development set unless it is to be split off, and the test sets.
#[derive(Clone, Serialize)]
pub(super) struct Sets {
    pub files: Vec<(Artifact, Columns)>,
    pub splits_dev: bool,
}

impl Sets {
    /// The training set; and the development set, followed by the test sets.
    pub fn read(&self) -> Result<(Dataset, Vec<Dataset>)> {
        let read = |(file, columns): &(Artifact, Columns)| Dataset::open(&file.path, columns);
        let mut sets = self.files.iter().map(read).collect::<Result<Vec<_>>>()?;
        if self.splits_dev {
            let halves = sets.remove(0).split_dev()?;
            sets.splice(..0, halves);
        }
        Ok((sets.remove(0), sets))
    }
}

#[derive(Serialize)]
pub(super) struct Tag {
    pub table: Table,
    pub sets: Sets,
    pub settings: Settings,
    pub seed: u64,
    pub level: Level,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tagged {
    pub epochs: Vec<Epoch>,
    pub sets: Vec<TaggedSet>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TaggedSet {
    /// For each sentence.
    pub spans: Vec<Vec<Span>>,
    /// Tokens that have a vector, in all and within entities.
    pub known_tokens: usize,
    pub known_entity_tokens: usize,
}

impl Step for Tag {
    const KIND: &str = "ner";
    const CODE: &[&str] = &[
        phrasemark_ner::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        phrasemark_simd::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const PARALLEL: bool = false;
    type Output = Tagged;

    fn label(&self) -> String {
        format!("tagger {} on {}", self.seed, self.table.label())
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Tagged> {
        let (vectors, (training, sets)) = (Arc::new(self.table.load()?), self.sets.read()?);
        let (lookup, checkpoint) = (Lookup::new(&vectors), Checkpoint::beside(file.path(), None));
        let training = Training::new([&training, &sets[0]], &self.settings, self.seed, self.level);
        let tagger = training
            .with_checkpoint(Some(&checkpoint))
            .run(vectors.clone(), progress)?;
        let tag = |set: &Dataset| {
            Ok(TaggedSet {
                spans: tagger.tag(set.by_document())?,
                known_tokens: set
                    .tokens()
                    .filter_map(|token| lookup.vector(token))
                    .count(),
                known_entity_tokens: set
                    .entities()
                    .flat_map(|(tokens, _)| tokens)
                    .filter_map(|token| lookup.vector(token))
                    .count(),
            })
        };
        Ok(Tagged {
            epochs: tagger.epochs().to_vec(),
            sets: sets.iter().map(tag).collect::<Result<_>>()?,
        })
    }
}

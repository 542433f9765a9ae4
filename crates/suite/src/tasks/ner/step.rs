//! Trains one tagger and tags with it.

use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_ner::{Dataset, Epoch, Settings, Span, Tagger};
use phrasemark_simd::Level;
use phrasemark_vectors::Lookup;
use serde::{Deserialize, Serialize};

use crate::cache::Step;
use crate::data::Artifact;
use crate::table::Table;

#[derive(Serialize)]
pub(super) struct Tag {
    pub table: Table,
    pub train: Artifact,
    /// The development set, and then the test sets.
    pub scored: Vec<Artifact>,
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

    fn run(&self, _: &mut AtomicFile, progress: Progress) -> Result<Tagged> {
        let (vectors, training) = (self.table.load()?, Dataset::read(self.train.lines()?)?);
        let sets = self.scored.iter().map(|file| Dataset::read(file.lines()?)).collect::<Result<Vec<_>>>()?;
        let lookup = Lookup::new(&vectors);
        let tagger = Tagger::train(&lookup, [&training, &sets[0]], &self.settings, self.seed, self.level, progress)?;
        let tag = |set: &Dataset| {
            Ok(TaggedSet {
                spans: tagger.tag(set.sentences.iter().map(|sentence| &sentence.tokens[..]))?,
                known_tokens: set.tokens().filter_map(|token| lookup.row(token)).count(),
                known_entity_tokens: set
                    .entities()
                    .flat_map(|(tokens, _)| tokens)
                    .filter_map(|token| lookup.row(token))
                    .count(),
            })
        };
        Ok(Tagged { epochs: tagger.epochs().to_vec(), sets: sets.iter().map(tag).collect::<Result<_>>()? })
    }
}

//! Makes a tagger's file, and tags with that file. This source is part of the cache key.

use std::io::Write;

use phrasemark_io::internal::Context;
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_labels::Span;
use phrasemark_ner::{CompactSettings, CompactTraining, Tagger};
use phrasemark_simd::Level;
use serde::{Deserialize, Serialize};

use super::sets::{TrainingFiles, View, read_labels};
use crate::cache::{Step, Threads};
use crate::data::Artifact;

const CODE: &[&str] = &[
    phrasemark_ner::internal::SOURCE_DIGEST,
    phrasemark_simd::internal::SOURCE_DIGEST,
    include_str!("sets.rs"),
    include_str!("step.rs"),
];

fn read_bytes(file: &Artifact) -> Result<Vec<u8>> {
    std::fs::read(&file.path).context("read it", &file.path)
}

/// Writes the file that a user would ship.
#[derive(Serialize)]
pub(super) struct MakeTagger {
    #[serde(skip)]
    pub label: String,
    /// `None` for the built-in tagger.
    pub training: Option<TrainingInputs>,
    /// The digest of the built-in base and tagger.
    pub english: String,
    pub level: Level,
}

#[derive(Serialize)]
pub(super) struct TrainingInputs {
    pub files: TrainingFiles,
    pub settings: CompactSettings,
    pub seed: u64,
    /// The file of the tagger to continue from.
    pub start: Option<Artifact>,
}

impl TrainingInputs {
    fn train(&self, level: Level, progress: Progress) -> Result<Tagger> {
        let [train, dev] = self.files.read()?;
        let start = match &self.start {
            Some(file) => Some(Tagger::from_bytes(&read_bytes(file)?, level)?),
            None => None,
        };
        CompactTraining::new([&train, &dev], &self.settings, self.seed, level)
            .with_start(start.as_ref())
            .run(progress)
    }
}

impl Step for MakeTagger {
    const KIND: &str = "tagger";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::One;
    type Output = ();

    fn label(&self) -> String {
        format!("make {}", self.label)
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<()> {
        let tagger = match &self.training {
            Some(training) => training.train(self.level, progress)?,
            None => Tagger::english(self.level)?,
        };
        file.write_all(&tagger.to_bytes()?)
            .context("write it", file.path())
    }
}

/// Tags test sets with a saved tagger.
#[derive(Serialize)]
pub(super) struct TagTests {
    #[serde(skip)]
    pub label: String,
    pub tagger: Artifact,
    pub tests: Vec<TestFile>,
    pub level: Level,
}

#[derive(Serialize)]
pub(super) struct TestFile {
    pub file: Artifact,
    pub view: View,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tagged {
    /// The size of the tagger's file.
    pub bytes: usize,
    /// For each test set, the entities that were found in each sentence.
    pub tests: Vec<Vec<Vec<Found>>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Found {
    pub span: Span,
    /// In millionths, so that a result from the cache is exactly the one that was stored.
    millionths: u32,
}

impl Found {
    /// From 0 to 1.
    pub fn score(&self) -> f64 {
        f64::from(self.millionths) / 1e6
    }
}

impl Step for TagTests {
    const KIND: &str = "tagging";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::One;
    type Output = Tagged;

    fn label(&self) -> String {
        format!("test {}", self.label)
    }

    fn run(&self, _: &mut AtomicFile, progress: Progress) -> Result<Tagged> {
        let bytes = read_bytes(&self.tagger)?;
        let tagger = Tagger::from_bytes(&bytes, self.level)?;
        let mut tests = Vec::new();
        for test in &self.tests {
            let set = test.view.apply(read_labels(&test.file)?);
            let mut sentences = Vec::new();
            for entities in tagger.tag_with_scores(set.by_document(), progress)? {
                let found = entities.into_iter().map(|entity| Found {
                    millionths: (entity.score * 1e6).round() as u32,
                    span: entity.span,
                });
                sentences.push(found.collect());
            }
            tests.push(sentences);
        }
        Ok(Tagged {
            bytes: bytes.len(),
            tests,
        })
    }
}

//! Scores one table on each set of phrases.

use phrasemark_corpus::{EncodedCorpus, read_phrases};
use phrasemark_intrinsic::Phrases;
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_ner::Dataset;
use phrasemark_vectors::Lookup;
use serde::{Deserialize, Serialize};

use crate::cache::Step;
use crate::data::Artifact;
use crate::table::Table;
use crate::tasks::Selected;

/// Distinct phrases are dealt into this many groups, which stand for documents in the intervals.
const GROUPS: usize = 100;

#[derive(Clone, Serialize)]
pub(super) enum Source {
    /// The entities of CoNLL files.
    Entities(Vec<Artifact>),
    /// The phrases in so many tokens at the start of an encoded corpus.
    Links(Artifact, usize),
    /// A phrase a line, or a WordNet index.
    List(Selected),
}

impl Source {
    pub fn read(&self) -> Result<Phrases> {
        let mut phrases: Vec<Vec<String>> = Vec::new();
        match self {
            Self::Entities(files) => {
                for file in files {
                    phrases.extend(
                        Dataset::open(&file.path, &Default::default())?
                            .entities()
                            .map(|(tokens, _)| tokens.to_vec()),
                    );
                }
            }
            Self::Links(file, tokens) => {
                let (corpus, mut chunk) = (EncodedCorpus::open(&file.path)?, Vec::new());
                for at in
                    (0..corpus.chunks()).take_while(|at| corpus.tokens_before(*at) < *tokens as u64)
                {
                    corpus.read_chunk(at, &mut chunk)?;
                    chunk.truncate(tokens - corpus.tokens_before(at) as usize);
                    let units = chunk
                        .chunk_by(|_, next| next.joined())
                        .filter(|unit| unit.len() > 1);
                    phrases.extend(units.map(|unit| {
                        unit.iter()
                            .map(|token| corpus.words()[token.word().index()].clone())
                            .collect()
                    }));
                }
            }
            Self::List(list) => phrases = read_phrases(list.file.lines()?, &list.selection)?,
        }
        Ok(phrases.into_iter().collect())
    }
}

#[derive(Serialize)]
pub(super) struct Compare {
    pub table: Table,
    pub sets: Vec<Source>,
    pub draws: usize,
}

/// Trials and wins count each mention.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Totals {
    pub mentions: u64,
    pub distinct: u64,
    pub trials: u64,
    pub wins: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scored {
    /// From the shortest length up.
    pub by_length: Vec<Totals>,
    pub by_group: Vec<Totals>,
}

impl Step for Compare {
    const KIND: &str = "phrases";
    const CODE: &[&str] = &[
        phrasemark_intrinsic::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        phrasemark_corpus::SOURCE_DIGEST,
        phrasemark_ner::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const PARALLEL: bool = false;
    type Output = Vec<Scored>;

    fn label(&self) -> String {
        format!("phrase similarity with {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let score = |source: &Source| {
            let mut scored = Scored {
                by_length: vec![Totals::default(); Phrases::LENGTHS.count()],
                by_group: vec![Totals::default(); GROUPS],
            };
            // One seed for all, so that every system meets the same rivals.
            let scores = source.read()?.score(&lookup, self.draws, 1);
            for (at, score) in scores.iter().enumerate() {
                // Phrases come in order, so those that share a first word mostly share a group.
                for totals in [
                    &mut scored.by_length[score.length - Phrases::LENGTHS.start()],
                    &mut scored.by_group[at * GROUPS / scores.len()],
                ] {
                    totals.mentions += score.mentions;
                    totals.distinct += 1;
                    totals.trials += score.mentions * score.trials;
                    totals.wins += score.mentions * score.wins;
                }
            }
            Ok(scored)
        };
        self.sets.iter().map(score).collect()
    }
}

//! Scores one table on each set of phrases.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::{chunk_count, read_chunk, read_phrases, tokens_before};
use phrasemark_intrinsic::{PhraseScore, Phrases};
use phrasemark_io::{AtomicFile, Progress, Result};
use phrasemark_labels::{Columns, Dataset};
use phrasemark_vectors::Lookup;
use serde::{Deserialize, Serialize};

use crate::cache::{Step, Threads};
use crate::data::Artifact;
use crate::systems::SystemVectors;
use crate::task_data::TextTable;

/// Distinct phrases are split into this many groups, which stand for documents in the intervals.
const GROUPS: usize = 100;
/// Every system has the same seed, so that each phrase meets the same random words.
const SEED: u64 = 1;

#[derive(Clone, Serialize)]
pub(super) enum Source {
    /// The entities of CoNLL files.
    Entities(Vec<Artifact>),
    /// The phrases in so many tokens at the start of an encoded corpus.
    Links { corpus: Artifact, tokens: usize },
    /// A phrase on each line, or a WordNet index.
    List(TextTable),
}

impl Source {
    pub fn read(&self) -> Result<Phrases> {
        let phrases = match self {
            Self::Entities(files) => read_entities(files)?,
            Self::Links { corpus, tokens } => read_links(corpus, *tokens)?,
            Self::List(list) => read_phrases(list.file.lines()?, &list.selection)?,
        };
        Ok(phrases.into_iter().collect())
    }
}

fn read_entities(files: &[Artifact]) -> Result<Vec<Vec<String>>> {
    let mut phrases = Vec::new();
    for file in files {
        let dataset = Dataset::open(&file.path, &Columns::default())?;
        phrases.extend(dataset.entities().map(|(tokens, _)| tokens.to_vec()));
    }
    Ok(phrases)
}

/// The phrases in the first `limit` tokens of an encoded corpus.
fn read_links(file: &Artifact, limit: usize) -> Result<Vec<Vec<String>>> {
    let corpus = EncodedCorpus::open(&file.path)?;
    let mut phrases = Vec::new();
    let mut tokens = Vec::new();
    for chunk in 0..chunk_count(&corpus) {
        let before = tokens_before(&corpus, chunk) as usize;
        if before >= limit {
            break;
        }
        read_chunk(&corpus, chunk, &mut tokens)?;
        tokens.truncate(limit - before);
        for unit in tokens.chunk_by(|_, next| next.joined()) {
            if unit.len() > 1 {
                let words = unit
                    .iter()
                    .map(|token| &corpus.words()[token.word().index()]);
                phrases.push(words.cloned().collect());
            }
        }
    }
    Ok(phrases)
}

#[derive(Serialize)]
pub(super) struct ScorePhrases {
    pub table: SystemVectors,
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

impl Totals {
    fn add(&mut self, score: &PhraseScore) {
        self.mentions += score.mentions;
        self.distinct += 1;
        self.trials += score.mentions * score.trials;
        self.wins += score.mentions * score.wins;
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scored {
    /// From the shortest length up.
    pub by_length: Vec<Totals>,
    pub by_group: Vec<Totals>,
}

impl Step for ScorePhrases {
    const KIND: &str = "phrases";
    const CODE: &[&str] = &[
        phrasemark_intrinsic::internal::SOURCE_DIGEST,
        phrasemark_vectors::internal::SOURCE_DIGEST,
        phrasemark_corpus::internal::SOURCE_DIGEST,
        include_str!("step.rs"),
    ];
    const THREADS: Threads = Threads::One;
    type Output = Vec<Scored>;

    fn label(&self) -> String {
        format!("phrase similarity with {}", self.table.label())
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Self::Output> {
        let vectors = self.table.load()?;
        let lookup = Lookup::new(&vectors);
        let mut sets = Vec::new();
        for source in &self.sets {
            sets.push(total(&source.read()?.score(&lookup, self.draws, SEED)));
        }
        Ok(sets)
    }
}

fn total(scores: &[PhraseScore]) -> Scored {
    let mut by_length = vec![Totals::default(); Phrases::LENGTHS.count()];
    let mut by_group = vec![Totals::default(); GROUPS];
    for (index, score) in scores.iter().enumerate() {
        by_length[score.length - Phrases::LENGTHS.start()].add(score);
        // Phrases come in order, so those that share a first word mostly share a group.
        by_group[index * GROUPS / scores.len()].add(score);
    }
    Scored {
        by_length,
        by_group,
    }
}

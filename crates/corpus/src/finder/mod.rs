//! Finds phrases from counts alone, for text that marks none.
//!
//! Each pass counts neighbouring units and joins those that score well, so phrases can double in
//! length from one pass to the next.

mod learn;
mod units;

use std::io::Write;
use std::path::Path;

use phrasemark_io::internal::{Context, check_range};
use phrasemark_io::{AtomicFile, Progress, Result};

use self::learn::{BigramCounts, Learner, MIN_COUNT};
use self::units::{Chunk, Joins, for_each_chunk};
use crate::encoded::{CorpusWriter, EncodedCorpus, Token};
use crate::paragraph::MIN_PHRASE;
use crate::stats::Stats;

/// A rule for which neighbours make a phrase, with the least score that does.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub enum Finder {
    /// Normalised pointwise mutual information (Bouma 2009), from −1 to 1, in four passes.
    Npmi(f64),
    /// word2phrase's ratio to chance (Mikolov et al. 2013), in two passes from left to right.
    Word2phrase(f64),
}

impl Finder {
    /// The threshold agrees best with the links of the benchmark corpus's first quarter.
    pub const NPMI: Self = Self::Npmi(0.5);
    /// word2phrase's own threshold.
    pub const WORD2PHRASE: Self = Self::Word2phrase(100.0);

    /// Writes the corpus to `out` with the phrases that are found, in place of its own.
    pub fn mark(
        self,
        corpus: &EncodedCorpus,
        out: &mut AtomicFile,
        progress: Progress,
    ) -> Result<Stats> {
        let path = out.path().to_owned();
        self.write(corpus, out, &path, progress)
    }

    /// As [`mark`](Self::mark), into an unnamed file, or into memory if `corpus` is there.
    pub fn mark_temporary(
        self,
        corpus: &EncodedCorpus,
        progress: Progress,
    ) -> Result<EncodedCorpus> {
        let scratch = corpus.scratch();
        let mut storage = scratch.create()?;
        self.write(corpus, &mut storage, scratch.name(), progress)?;
        EncodedCorpus::from_storage(storage, corpus.path(), scratch)
    }

    /// Errors in writing `out` call it `out_name`.
    fn write(
        self,
        corpus: &EncodedCorpus,
        out: &mut dyn Write,
        out_name: &Path,
        progress: Progress,
    ) -> Result<Stats> {
        self.check_threshold()?;
        let passes = self.learn(corpus, progress)?;

        let mut index = corpus.index().clone();
        index.stats.marked_phrases = Some(index.stats.phrases);
        index.stats.phrases = 0;
        index.stats.phrases_by_length.fill(0);
        let mut found_again = 0;
        let mut writer = CorpusWriter::start(out).context("write it", out_name)?;
        for_each_chunk(corpus, &passes, |chunk| {
            let tokens = mark_units(&chunk, &mut index.stats);
            found_again += count_shared_phrases(&chunk.tokens, &tokens);
            writer.write_tokens(&tokens).context("write it", out_name)
        })?;
        index.stats.found_again = Some(found_again);
        writer.finish(&index).context("write it", out_name)?;
        Ok(index.stats)
    }

    fn check_threshold(self) -> Result<()> {
        match self {
            Self::Npmi(threshold) => check_range("the threshold", threshold, 0.0..=1.0),
            Self::Word2phrase(threshold) => check_range("the threshold", threshold, 0.0..=1e12),
        }
    }

    fn learn(self, corpus: &EncodedCorpus, progress: Progress) -> Result<Vec<Joins>> {
        let pass_count = match self {
            Self::Npmi(_) => 4,
            Self::Word2phrase(_) => 2,
        };
        let mut learner = Learner::new(corpus);
        for pass in 1..=pass_count {
            learner.add_pass(|counts| self.score(counts))?;
            // Writing the corpus is one more step.
            progress(pass, pass_count + 1)?;
        }
        Ok(learner.passes)
    }

    /// A bigram's score, if it is above the threshold.
    fn score(self, counts: BigramCounts) -> Option<f32> {
        let BigramCounts {
            bigram,
            first,
            second,
            total,
        } = counts;
        match self {
            Self::Npmi(threshold) => {
                let pmi = (bigram * total / (first * second)).ln();
                let npmi = pmi / (total / bigram).ln();
                (npmi > threshold).then_some(npmi as f32)
            }
            Self::Word2phrase(threshold) => {
                let ratio = (bigram - MIN_COUNT as f64) * total / (first * second);
                // Every join gets the same score, so that they are made from left to right.
                (ratio > threshold).then_some(0.0)
            }
        }
    }
}

/// A chunk's tokens with its units as their phrases, which are counted in `stats`.
fn mark_units(chunk: &Chunk, stats: &mut Stats) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(chunk.tokens.len());
    for unit in &chunk.units {
        let length = usize::from(unit.length);
        for position in 0..length {
            let token = chunk.tokens[tokens.len()];
            tokens.push(token.with_joined(position > 0));
        }
        if length >= MIN_PHRASE {
            stats.count_phrase(length);
        }
    }
    tokens
}

/// How many phrases have the same edges in two markings of the same tokens.
fn count_shared_phrases(old: &[Token], new: &[Token]) -> u64 {
    let mut shared = 0;
    let mut start = 0;
    for unit in new.chunk_by(|_, next| next.joined()) {
        let end = start + unit.len();
        if unit.len() >= MIN_PHRASE
            && *unit == old[start..end]
            && old.get(end).is_none_or(|next| !next.joined())
        {
            shared += 1;
        }
        start = end;
    }
    shared
}

//! Finds phrases from counts alone, for text that marks none.
//!
//! Each pass counts neighbouring units and joins those that score well, so phrases can double in
//! length from one pass to the next.

use std::io::Write;

use foldhash::HashMap;
use phrasemark_io::{AtomicFile, Context, Error, Progress, Result};
use rayon::prelude::*;

use crate::{EncodedCorpus, MAX_PHRASE, Stats, Tally, Token};

/// word2phrase's minimum count, which it also takes off each pair's count.
const MIN_COUNT: u64 = 5;
/// Keys held in memory: 512 MiB.
const TALLY: usize = 1 << 26;
/// Chunks read side by side.
const STRETCH: usize = 64;

/// A rule for which neighbours make a phrase, with the least score that does.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub enum Finder {
    /// Normalised pointwise mutual information (Bouma 2009), from −1 to 1, in four passes.
    Npmi(f64),
    /// word2phrase's ratio to chance (Mikolov et al. 2013), in two passes from left to right.
    Word2phrase(f64),
}

/// A word, or a phrase so far. Phrases are numbered after the words.
#[derive(Clone, Copy)]
struct Unit {
    id: u32,
    length: u8,
    starts_paragraph: bool,
}

/// One pass's joins: from two units to their phrase and its score.
type Joins = HashMap<(u32, u32), (u32, f32)>;

fn units(tokens: &[Token], passes: &[Joins]) -> Vec<Unit> {
    let word = |token: &Token| Unit {
        id: token.word().0,
        length: 1,
        starts_paragraph: token.starts_paragraph(),
    };
    passes.iter().fold(
        tokens.iter().map(word).collect(),
        |units: Vec<Unit>, joins| {
            let join = |at: usize| {
                units
                    .get(at + 1)
                    .filter(|next| !next.starts_paragraph)
                    .and_then(|next| joins.get(&(units[at].id, next.id)))
            };
            let (mut joined, mut at) = (Vec::with_capacity(units.len()), 0);
            while at < units.len() {
                // A unit that could join either way goes with the better score.
                let found = join(at).filter(|own| join(at + 1).is_none_or(|next| own.1 >= next.1));
                joined.push(found.map_or(units[at], |&(id, _)| Unit {
                    id,
                    length: units[at].length + units[at + 1].length,
                    ..units[at]
                }));
                at += 1 + usize::from(found.is_some());
            }
            joined
        },
    )
}

/// Gives `each` every chunk's tokens and units, in order.
fn sweep(
    corpus: &EncodedCorpus,
    passes: &[Joins],
    mut each: impl FnMut(Vec<Token>, Vec<Unit>) -> Result<()>,
) -> Result<()> {
    for first in (0..corpus.chunks()).step_by(STRETCH) {
        let read = |chunk| {
            let mut tokens = Vec::new();
            corpus
                .read_chunk(chunk, &mut tokens)
                .map(|()| (units(&tokens, passes), tokens))
        };
        let chunks: Vec<_> = (first..corpus.chunks().min(first + STRETCH))
            .into_par_iter()
            .map(read)
            .collect::<Result<_>>()?;
        chunks
            .into_iter()
            .try_for_each(|(units, tokens)| each(tokens, units))?;
    }
    Ok(())
}

impl Finder {
    /// The threshold agrees best with the links of the benchmark corpus's first quarter.
    pub const NPMI: Self = Self::Npmi(0.5);
    /// word2phrase's own threshold.
    pub const WORD2PHRASE: Self = Self::Word2phrase(100.0);

    fn score(self, [both, first, second, all]: [f64; 4]) -> Option<f32> {
        match self {
            Self::Npmi(least) => Some((both * all / (first * second)).ln() / (all / both).ln())
                .filter(|score| *score > least),
            // Equal scores join from left to right.
            Self::Word2phrase(least) => {
                ((both - MIN_COUNT as f64) * all / (first * second) > least).then_some(0.0)
            }
        }
        .map(|score| score as f32)
    }

    fn learn(self, corpus: &EncodedCorpus, progress: Progress) -> Result<Vec<Joins>> {
        let (count, folder) = (
            if matches!(self, Self::Npmi(_)) { 4 } else { 2 },
            corpus.scratch_folder(),
        );
        let is_word = |(word, count): (&String, &u64)| {
            *count >= MIN_COUNT && word.contains(char::is_alphanumeric)
        };
        let (mut joinable, mut passes): (Vec<bool>, _) = (
            corpus
                .words()
                .iter()
                .zip(corpus.counts())
                .map(is_word)
                .collect(),
            Vec::new(),
        );
        for pass in 0..count {
            let (mut tally, mut counts) = (
                Tally::new(TALLY.min(corpus.tokens() as usize), &folder),
                vec![0_u64; joinable.len()],
            );
            sweep(corpus, &passes, |_, units| {
                units.iter().for_each(|unit| counts[unit.id as usize] += 1);
                let fits = |[a, b]: &&[Unit; 2]| {
                    joinable[a.id as usize]
                        && joinable[b.id as usize]
                        && !b.starts_paragraph
                        && usize::from(a.length + b.length) <= MAX_PHRASE
                };
                let mut keys = units
                    .array_windows()
                    .filter(fits)
                    .map(|[a, b]| u64::from(a.id) << 32 | u64::from(b.id));
                keys.try_for_each(|key| tally.add(key))
                    .context("write in it", &folder)
            })?;
            let (all, mut joins) = (counts.iter().sum(), Joins::default());
            let offer = |key: u64, both: u64| {
                let (first, second) = ((key >> 32) as u32, key as u32);
                let counts = || {
                    [both, counts[first as usize], counts[second as usize], all]
                        .map(|count| count as f64)
                };
                if let Some(score) = (both >= MIN_COUNT)
                    .then(counts)
                    .and_then(|counts| self.score(counts))
                {
                    joins.insert((first, second), (joinable.len() as u32, score));
                    joinable.push(true);
                }
            };
            tally.finish(offer).context("read in it", &folder)?;
            passes.push(joins);
            progress(pass + 1, count + 1)?;
        }
        Ok(passes)
    }

    fn write(
        self,
        corpus: &EncodedCorpus,
        out: &mut dyn Write,
        path: &std::path::Path,
        progress: Progress,
    ) -> Result<Stats> {
        match self {
            Self::Npmi(least) => Error::unless_within("the threshold", least, 0.0..=1.0)?,
            Self::Word2phrase(least) => Error::unless_within("the threshold", least, 0.0..=1e12)?,
        }
        let (passes, mut index) = (self.learn(corpus, progress)?, corpus.index().clone());
        let (marked, mut agreeing, stats) = (index.stats.phrases, 0, &mut index.stats);
        (stats.phrases, stats.phrases_by_length) = Default::default();
        let mut writer = crate::encoded::CorpusWriter::start(out).context("write it", path)?;
        sweep(corpus, &passes, |old, units| {
            let mut tokens = Vec::with_capacity(old.len());
            for length in units.iter().map(|unit| usize::from(unit.length)) {
                let (start, rest) = (tokens.len(), &old[tokens.len()..]);
                tokens.extend(
                    rest[..length]
                        .iter()
                        .enumerate()
                        .map(|(at, token)| token.with_joined(at > 0)),
                );
                if length > 1 {
                    stats.count_phrase(length);
                    agreeing += u64::from(
                        tokens[start..] == rest[..length]
                            && rest.get(length).is_none_or(|next| !next.joined()),
                    );
                }
            }
            writer.write_tokens(&tokens).context("write it", path)
        })?;
        (stats.marked_phrases, stats.found_again) = (Some(marked), Some(agreeing));
        writer
            .finish(&index)
            .context("write it", path)
            .map(|()| index.stats)
    }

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

    /// As [`mark`](Self::mark), into a nameless file.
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
}

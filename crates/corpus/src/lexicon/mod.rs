//! Two-word phrases from a lexicon (Yin and Schütze 2014, section 3).
//!
//! A [`Collection`] lists the phrases. Counting them in a corpus gives a [`Lexicon`], which knows
//! which of them are continuous, and can find them in any sentence. Matching ignores case.

mod collection;
mod inflect;
mod matching;
mod stored;

use std::collections::BTreeMap;

use foldhash::HashMap;
use phrasemark_io::{AtomicFile, Context, Error, Progress, Result};
use rayon::prelude::*;

pub use self::collection::Collection;
pub use self::matching::Item;
use self::matching::{Matcher, Part, REACH};
use crate::encoder::Encoder;
use crate::{EncodedCorpus, Stats, Token};

/// How often a phrase's words stand 1 to 5 places apart.
type Distances = [u64; REACH];

/// The paper's rule: the words touch over ten times as often as they stand at any other distance, on average.
fn is_continuous([touching, apart @ ..]: Distances) -> bool {
    4 * u128::from(touching) > 10 * apart.into_iter().map(u128::from).sum::<u128>()
}

/// The phrases that a corpus holds, with their counts.
#[derive(Clone, Debug)]
pub struct Lexicon {
    phrases: BTreeMap<(String, String), Distances>,
    matcher: Matcher,
}

impl Lexicon {
    fn new(phrases: BTreeMap<(String, String), Distances>) -> Self {
        Self { matcher: Matcher::new(phrases.iter().map(|(words, counts)| (words, is_continuous(*counts)))), phrases }
    }

    /// Counts a collection's phrases in a corpus, and keeps those that occur.
    pub fn learn(collection: &Collection, corpus: &EncodedCorpus) -> Result<Self> {
        let listed = collection.phrases();
        let matcher = Matcher::new(listed.iter().map(|words| (words, false)));
        let parts = matcher.parts(corpus.words());
        let count = |mut counts: HashMap<usize, Distances>, chunk| {
            for_each_paragraph(corpus, chunk, &parts, |_, parts| {
                matcher.candidates(parts, |phrase, first, second| {
                    counts.entry(phrase).or_default()[second - first - 1] += 1
                });
                Ok(())
            })?;
            Ok(counts)
        };
        let mut phrases = BTreeMap::<_, Distances>::new();
        for counts in (0..corpus.chunks())
            .into_par_iter()
            .with_min_len(64)
            .try_fold(HashMap::default, count)
            .collect::<Result<Vec<_>>>()?
        {
            for (phrase, counts) in counts {
                phrases
                    .entry(listed[phrase].clone())
                    .or_default()
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(sum, count)| *sum += count);
            }
        }
        if phrases.is_empty() {
            let problem =
                format!("holds none of the lexicon's {} phrases; check that both are in one language", listed.len());
            return Err(Error::in_file(corpus.path(), problem));
        }
        Ok(Self::new(phrases))
    }

    /// How many phrases there are, and how many of them are continuous.
    pub fn sizes(&self) -> (usize, usize) {
        (self.phrases.len(), self.phrases.values().filter(|counts| is_continuous(**counts)).count())
    }

    /// Finds the phrases of a sentence or a paragraph.
    pub fn find(&self, tokens: &[String]) -> Vec<Item> {
        self.matcher.items(&self.matcher.parts(tokens))
    }

    /// Gives `each` every paragraph with its phrases joined as `a_b`. A continuous phrase becomes
    /// one token, and a discontinuous one replaces both its words.
    pub fn for_each_rewritten(
        &self,
        corpus: &EncodedCorpus,
        progress: Progress,
        mut each: impl FnMut(&[&str]) -> Result<()>,
    ) -> Result<()> {
        let parts = self.matcher.parts(corpus.words());
        for chunk in 0..corpus.chunks() {
            for_each_paragraph(corpus, chunk, &parts, |tokens, parts| {
                let items = self.matcher.items(parts);
                let texts: Vec<_> =
                    items.iter().map(|item| item.text(|at| &corpus.words()[tokens[at].word().index()])).collect();
                each(&texts.iter().map(|text| &**text).collect::<Vec<_>>())
            })?;
            progress(chunk as u64 + 1, corpus.chunks() as u64);
        }
        Ok(())
    }

    /// Writes the rewritten corpus to `out`, encoded, for the lexicon model to train on.
    pub fn rewrite(&self, corpus: &EncodedCorpus, out: &mut AtomicFile, progress: Progress) -> Result<()> {
        self.encoder(corpus, progress)?.finish(out).context("write it", out.path())
    }

    /// As [`rewrite`](Self::rewrite), into a nameless file.
    pub fn rewrite_temporary(&self, corpus: &EncodedCorpus, progress: Progress) -> Result<EncodedCorpus> {
        self.encoder(corpus, progress)?.into_temporary(corpus.path())
    }

    fn encoder(&self, corpus: &EncodedCorpus, progress: Progress) -> Result<Encoder> {
        let mut encoder = Encoder::new(&corpus.scratch_folder(), corpus.spelling(), true)?;
        let mut stats =
            Stats { documents: corpus.stats().documents, paragraphs: corpus.stats().paragraphs, ..Stats::default() };
        self.for_each_rewritten(corpus, progress, |tokens| {
            stats.tokens += tokens.len() as u64;
            encoder.push(tokens.iter().map(|token| (*token, false)))
        })?;
        encoder.stats = stats;
        Ok(encoder)
    }
}

fn for_each_paragraph(
    corpus: &EncodedCorpus,
    chunk: usize,
    parts: &[Part],
    mut each: impl FnMut(&[Token], &[Part]) -> Result<()>,
) -> Result<()> {
    let mut tokens = Vec::new();
    corpus.read_chunk(chunk, &mut tokens)?;
    let mut paragraphs = tokens.chunk_by(|_, next| !next.starts_paragraph());
    paragraphs.try_for_each(|tokens| {
        each(tokens, &tokens.iter().map(|token| parts[token.word().index()]).collect::<Vec<_>>())
    })
}

#[cfg(test)]
mod tests;

//! Two-word phrases from a lexicon (Yin and Schütze 2014, section 3).
//!
//! A [`Collection`] lists the phrases. Counting them in a corpus gives a [`Lexicon`], which knows
//! which of them are continuous, and can find them in any sentence. Matching ignores case.

mod collection;
mod inflect;
mod kinds;
mod matching;
mod stored;

use std::collections::BTreeMap;

use foldhash::HashMap;
use phrasemark_io::{AtomicFile, Context, Error, Progress, Result};
use rayon::prelude::*;

pub use self::collection::Collection;
use self::kinds::Kind;
pub use self::matching::Item;
use self::matching::{Matcher, Part, REACH};
use crate::encoder::{Encoder, Provenance};
use crate::{EncodedCorpus, Stats, Token};

/// How often a phrase's words stand 1 to 5 places apart.
type Distances = [u64; REACH];

/// The phrases that a corpus holds, with their counts.
#[derive(Clone, Debug)]
pub struct Lexicon {
    phrases: BTreeMap<(String, String), (Distances, Kind)>,
    matcher: Matcher,
}

impl Lexicon {
    fn new(phrases: BTreeMap<(String, String), (Distances, Kind)>) -> Self {
        Self {
            matcher: Matcher::new(phrases.iter().map(|(words, (_, kind))| (words, *kind))),
            phrases,
        }
    }

    /// Counts a collection's phrases in a corpus, and keeps those that occur.
    pub fn learn(collection: &Collection, corpus: &EncodedCorpus) -> Result<Self> {
        let listed = collection.phrases();
        let matcher = Matcher::new(listed.iter().map(|words| (words, Kind::Discontinuous)));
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
            let problem = format!(
                "holds none of the lexicon's {} phrases; check that both are in one language",
                listed.len()
            );
            return Err(Error::in_file(corpus.path(), problem));
        }
        Ok(Self::new(
            phrases
                .into_iter()
                .map(|(words, counts)| (words, (counts, Kind::by_paper(counts))))
                .collect(),
        ))
    }

    /// Keeps only the pairs that stand together in `corpus` well above chance, and tells those that
    /// must, can and never take a gap apart. It must be the corpus that they were counted in.
    pub fn filtered(self, corpus: &EncodedCorpus) -> Self {
        let mut totals = HashMap::<String, f64>::default();
        corpus
            .words()
            .iter()
            .zip(corpus.counts())
            .for_each(|(word, count)| {
                *totals.entry(word.to_lowercase()).or_default() += *count as f64
            });
        let chance = |(first, second): &(String, String)| {
            [first, second]
                .map(|word| totals.get(word).unwrap_or(&0.0))
                .into_iter()
                .product::<f64>()
                / corpus.tokens() as f64
        };
        let judge = |(words, (counts, _))| {
            Kind::by_chance(counts, chance(&words)).map(|kind| (words, (counts, kind)))
        };
        Self::new(self.phrases.into_iter().filter_map(judge).collect())
    }

    /// How many phrases there are, and how many of them are continuous.
    pub fn sizes(&self) -> (usize, usize) {
        (
            self.phrases.len(),
            self.phrases
                .values()
                .filter(|(_, kind)| *kind == Kind::Continuous)
                .count(),
        )
    }

    // TRANSITIONAL: use internal::find_phrases, then make this pub(crate)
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
                let texts: Vec<_> = items
                    .iter()
                    .map(|item| item.text(|at| &corpus.words()[tokens[at].word().index()]))
                    .collect();
                each(&texts.iter().map(|text| &**text).collect::<Vec<_>>())
            })?;
            progress(chunk as u64 + 1, corpus.chunks() as u64)?;
        }
        Ok(())
    }

    /// Writes the rewritten corpus to `out`, encoded, for the lexicon model to train on.
    pub fn rewrite(
        &self,
        corpus: &EncodedCorpus,
        out: &mut AtomicFile,
        progress: Progress,
    ) -> Result<()> {
        let mut encoder = Encoder::new(corpus.scratch())?;
        let provenance = self.rewrite_into(&mut encoder, corpus, progress)?;
        encoder
            .write(provenance, out)
            .context("write it", out.path())
    }

    /// As [`rewrite`](Self::rewrite), into an unnamed file, or into memory if `corpus` is there.
    pub fn rewrite_temporary(
        &self,
        corpus: &EncodedCorpus,
        progress: Progress,
    ) -> Result<EncodedCorpus> {
        let mut encoder = Encoder::new(corpus.scratch())?;
        let provenance = self.rewrite_into(&mut encoder, corpus, progress)?;
        encoder.into_corpus(provenance, corpus.path())
    }

    fn rewrite_into(
        &self,
        encoder: &mut Encoder,
        corpus: &EncodedCorpus,
        progress: Progress,
    ) -> Result<Provenance> {
        let mut stats = Stats {
            documents: corpus.stats().documents,
            paragraphs: corpus.stats().paragraphs,
            ..Stats::default()
        };
        self.for_each_rewritten(corpus, progress, |tokens| {
            stats.tokens += tokens.len() as u64;
            for token in tokens {
                encoder.push_unit([*token]);
            }
            encoder.end_paragraph()
        })?;
        Ok(Provenance {
            spelling: corpus.spelling(),
            rewritten: true,
            stats,
        })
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
        each(
            tokens,
            &tokens
                .iter()
                .map(|token| parts[token.word().index()])
                .collect::<Vec<_>>(),
        )
    })
}

#[cfg(test)]
mod tests;

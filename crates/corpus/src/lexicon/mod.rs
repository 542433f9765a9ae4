//! Two-word phrases from a lexicon (Yin and Schütze 2014, section 3).
//!
//! A [`Collection`] lists the phrases. Counting them in a corpus gives a [`Lexicon`], which knows
//! which of them are continuous, and can find them in any sentence. Matching ignores case.

mod collection;
mod entries;
mod inflect;
mod matching;
mod phrase;
mod scan;
mod stored;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use phrasemark_io::internal::Context;
use phrasemark_io::{AtomicFile, Error, Lines, Progress, Result};

pub use self::collection::Collection;
pub use self::matching::Item;
use self::matching::Matcher;
use self::phrase::{Kind, Phrase, Usage};
use self::scan::Scanner;
use crate::encoded::EncodedCorpus;
use crate::encoder::{Encoder, Provenance};
use crate::stats::Stats;

/// The phrases that a corpus holds, with their counts.
#[derive(Clone, Debug)]
pub struct Lexicon {
    phrases: BTreeMap<Phrase, Usage>,
    matcher: Matcher,
}

impl Lexicon {
    fn new(phrases: BTreeMap<Phrase, Usage>) -> Self {
        let mut matcher = Matcher::default();
        for (phrase, usage) in &phrases {
            matcher.add(phrase, usage.kind);
        }
        Self { phrases, matcher }
    }

    /// Counts a collection's phrases in a corpus, and keeps those that occur.
    pub fn learn(collection: &Collection, corpus: &EncodedCorpus) -> Result<Self> {
        let listed = collection.phrases();
        let mut matcher = Matcher::default();
        for phrase in &listed {
            matcher.add(phrase, Kind::Discontinuous);
        }
        let mut phrases = BTreeMap::new();
        for (index, counts) in Scanner::new(corpus, &matcher).count_phrases()? {
            phrases.insert(listed[index].clone(), Usage::by_paper(counts));
        }
        if phrases.is_empty() {
            let problem = format!(
                "holds none of the lexicon's {} phrases; check that both are in one language",
                listed.len()
            );
            return Err(Error::in_file(corpus.path(), problem));
        }
        Ok(Self::new(phrases))
    }

    /// Keeps only the pairs that stand together in `corpus` well above chance, and finds whether
    /// each must, can or cannot take a gap. It must be the corpus that they were counted in.
    pub fn filtered(self, corpus: &EncodedCorpus) -> Self {
        let mut word_counts = HashMap::<String, f64>::default();
        for (word, count) in corpus.words().iter().zip(corpus.counts()) {
            *word_counts.entry(word.to_lowercase()).or_default() += *count as f64;
        }
        let count_of = |word: &str| word_counts.get(word).copied().unwrap_or(0.0);

        let mut kept = BTreeMap::new();
        for (phrase, Usage { counts, .. }) in self.phrases {
            let chance =
                count_of(&phrase.first) * count_of(&phrase.second) / corpus.tokens() as f64;
            if let Some(kind) = Kind::by_chance(counts, chance) {
                kept.insert(phrase, Usage { counts, kind });
            }
        }
        Self::new(kept)
    }

    /// How many phrases there are, and how many of them are continuous.
    pub fn sizes(&self) -> (usize, usize) {
        let is_continuous = |usage: &&Usage| usage.kind == Kind::Continuous;
        let continuous = self.phrases.values().filter(is_continuous).count();
        (self.phrases.len(), continuous)
    }

    /// Where the lexicon of a file of vectors is kept: under its name with `.phrases` added.
    pub fn path_beside(vectors: &Path) -> PathBuf {
        vectors.with_added_extension("phrases")
    }

    /// Whether `path` is a regular file that starts as a saved lexicon does.
    pub fn is_at(path: &Path) -> bool {
        stored::is_at(path)
    }

    /// Writes the lexicon into `file`, which the caller then commits.
    pub fn write(&self, file: &mut AtomicFile) -> Result<()> {
        file.write_all(self.to_text().as_bytes())
            .context("write it", file.path())
    }

    pub(crate) fn to_text(&self) -> String {
        stored::to_text(&self.phrases)
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(lines: Lines) -> Result<Self> {
        stored::read(lines).map(Self::new)
    }

    /// Finds the phrases of a sentence or a paragraph.
    pub(crate) fn find(&self, tokens: &[String]) -> Vec<Item> {
        self.matcher.rewrite(&self.matcher.look_up(tokens))
    }

    /// Gives `each` every paragraph with its phrases joined as `a_b`. A continuous phrase becomes
    /// one token, and a discontinuous one replaces both its words.
    pub fn for_each_rewritten(
        &self,
        corpus: &EncodedCorpus,
        progress: Progress,
        mut each: impl FnMut(&[&str]) -> Result<()>,
    ) -> Result<()> {
        let scanner = Scanner::new(corpus, &self.matcher);
        for chunk in 0..corpus.chunks() {
            scanner.rewrite_chunk(chunk, &mut each)?;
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

#[cfg(test)]
mod tests;

//! Runs a matcher over the paragraphs of an encoded corpus.

use foldhash::HashMap;
use phrasemark_io::Result;
use rayon::prelude::*;

use super::matching::{Matcher, WordInfo};
use super::phrase::DistanceCounts;
use crate::encoded::{EncodedCorpus, Token, paragraphs};

/// Each parallel task has a table of counts of its own, so it is given at least this many chunks.
const MIN_CHUNKS_PER_TASK: usize = 64;

/// The counts of each phrase that occurs, by its index in the matcher.
type PhraseCounts = HashMap<usize, DistanceCounts>;

pub(super) struct Scanner<'a> {
    corpus: &'a EncodedCorpus,
    matcher: &'a Matcher,
    /// What the matcher knows of each of the corpus's words, by word id.
    vocabulary: Vec<WordInfo>,
}

impl<'a> Scanner<'a> {
    pub fn new(corpus: &'a EncodedCorpus, matcher: &'a Matcher) -> Self {
        Self {
            corpus,
            matcher,
            vocabulary: matcher.look_up(corpus.words()),
        }
    }

    pub fn count_phrases(&self) -> Result<PhraseCounts> {
        let partial_counts: Vec<PhraseCounts> = (0..self.corpus.chunks())
            .into_par_iter()
            .with_min_len(MIN_CHUNKS_PER_TASK)
            .try_fold(PhraseCounts::default, |mut counts, chunk| {
                self.count_chunk(chunk, &mut counts)?;
                Ok(counts)
            })
            .collect::<Result<_>>()?;

        let mut totals = PhraseCounts::default();
        for (phrase, counts) in partial_counts.into_iter().flatten() {
            let total = totals.entry(phrase).or_default();
            for (sum, count) in total.iter_mut().zip(counts) {
                *sum += count;
            }
        }
        Ok(totals)
    }

    fn count_chunk(&self, chunk: usize, counts: &mut PhraseCounts) -> Result<()> {
        let mut tokens = Vec::new();
        self.corpus.read_chunk(chunk, &mut tokens)?;
        for paragraph in paragraphs(&tokens) {
            self.matcher
                .for_each_match(&self.look_up(paragraph), |found| {
                    counts.entry(found.phrase).or_default()[found.distance - 1] += 1;
                });
        }
        Ok(())
    }

    /// Gives `each` the tokens of every paragraph of a chunk, with its phrases joined.
    pub fn rewrite_chunk(
        &self,
        chunk: usize,
        each: &mut impl FnMut(&[&str]) -> Result<()>,
    ) -> Result<()> {
        let mut tokens = Vec::new();
        self.corpus.read_chunk(chunk, &mut tokens)?;
        for paragraph in paragraphs(&tokens) {
            let word_at =
                |position: usize| &self.corpus.words()[paragraph[position].word().index()];
            let items = self.matcher.rewrite(&self.look_up(paragraph));
            let texts: Vec<_> = items.iter().map(|item| item.text(word_at)).collect();
            let borrowed: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
            each(&borrowed)?;
        }
        Ok(())
    }

    fn look_up(&self, tokens: &[Token]) -> Vec<WordInfo> {
        let info = |token: &Token| self.vocabulary[token.word().index()];
        tokens.iter().map(info).collect()
    }
}

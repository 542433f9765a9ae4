//! The layout of a batch of sentences, which needs no padding and so no masks.

use std::ops::Range;

use super::features::{SentenceFeatures, TokenFeatures};

/// Sentences by falling length, stored by position: all first tokens, then all second tokens, and
/// so on. The sentences still running at any position are then a prefix of the batch.
#[derive(Clone, Debug)]
pub struct Packing {
    lengths: Vec<usize>,
    /// The first row of each position, and then the number of rows.
    starts: Vec<usize>,
}

impl Packing {
    /// The layout of sentences with these numbers of tokens.
    ///
    /// # Panics
    ///
    /// If there are no lengths, if they rise anywhere, or if one is 0.
    pub fn new(lengths: Vec<usize>) -> Self {
        assert!(
            lengths.iter().rev().is_sorted() && lengths.last() > Some(&0),
            "lengths must fall and stay above 0"
        );
        let mut starts = vec![0];
        for position in 0..lengths[0] {
            let running = lengths.partition_point(|length| *length > position);
            starts.push(starts[position] + running);
        }
        Self { lengths, starts }
    }

    /// The number of sentences.
    #[inline]
    pub fn sentences(&self) -> usize {
        self.lengths.len()
    }

    /// The number of tokens in a sentence.
    #[inline]
    pub fn length(&self, sentence: usize) -> usize {
        self.lengths[sentence]
    }

    /// The number of tokens in the longest sentence.
    #[inline]
    pub fn positions(&self) -> usize {
        self.lengths[0]
    }

    /// The number of tokens in all sentences.
    #[inline]
    pub fn rows(&self) -> usize {
        self.starts[self.positions()]
    }

    /// The rows of the tokens at a position, in the order of their sentences.
    #[inline]
    pub fn rows_at(&self, position: usize) -> Range<usize> {
        self.starts[position]..self.starts[position + 1]
    }

    /// The row of each token of a sentence.
    pub fn rows_of(&self, sentence: usize) -> Vec<usize> {
        self.starts[..self.lengths[sentence]]
            .iter()
            .map(|start| start + sentence)
            .collect()
    }

    /// One value for each row, from its sentence and position.
    pub fn pack<T>(&self, value: impl Fn(usize, usize) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.rows());
        for position in 0..self.positions() {
            for sentence in 0..self.rows_at(position).len() {
                values.push(value(sentence, position));
            }
        }
        values
    }
}

/// Some sentences' tokens in packed order.
pub struct Batch<'a> {
    /// The index of each of its sentences among all sentences.
    pub sentences: &'a [usize],
    /// The layout.
    pub packing: Packing,
    /// The token of each row.
    pub tokens: Vec<&'a TokenFeatures<'a>>,
}

impl<'a> Batch<'a> {
    /// Packs the sentences of `all` that have these indices, which come by falling length.
    pub fn new(sentences: &'a [usize], all: &'a [SentenceFeatures<'a>]) -> Self {
        let lengths = sentences.iter().map(|&sentence| all[sentence].len());
        let packing = Packing::new(lengths.collect());
        let tokens = packing.pack(|index, position| &all[sentences[index]][position]);
        Self {
            sentences,
            packing,
            tokens,
        }
    }
}

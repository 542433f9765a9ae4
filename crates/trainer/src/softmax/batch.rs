//! A step's pairs, in terms of the few words that they and the candidates use.

use std::ops::Range;

use crate::pairs::Pair;

/// Some distinct words, with the pairs that each is in.
pub(super) struct WordList {
    /// The words, rising.
    pub words: Vec<u32>,
    /// For each word of the vocabulary that is among them, its index.
    index_of: Vec<u32>,
    /// The pairs' positions in the batch, grouped by word.
    positions: Vec<u32>,
    /// Where each word's group starts in `positions`, and then where the last one ends.
    starts: Vec<u32>,
}

impl WordList {
    /// `pair_words` has a word for each pair. The list also has `extra_words`, which may be in no pair.
    fn new(pair_words: &[u32], extra_words: &[u32], vocabulary_size: usize) -> Self {
        let mut is_used = vec![false; vocabulary_size];
        for &word in pair_words.iter().chain(extra_words) {
            is_used[word as usize] = true;
        }
        let mut words = Vec::new();
        let mut index_of = vec![0; vocabulary_size];
        for word in (0..vocabulary_size).filter(|word| is_used[*word]) {
            index_of[word] = words.len() as u32;
            words.push(word as u32);
        }

        // This is a stable counting sort.
        let mut starts = vec![0; words.len() + 1];
        for &word in pair_words {
            starts[index_of[word as usize] as usize + 1] += 1;
        }
        for index in 0..words.len() {
            starts[index + 1] += starts[index];
        }
        let mut next_free = starts.clone();
        let mut positions = vec![0; pair_words.len()];
        for (position, &word) in pair_words.iter().enumerate() {
            let next = &mut next_free[index_of[word as usize] as usize];
            positions[*next as usize] = position as u32;
            *next += 1;
        }
        Self {
            words,
            index_of,
            positions,
            starts,
        }
    }

    /// The index of one of its words.
    #[inline(always)]
    pub fn index(&self, word: u32) -> usize {
        self.index_of[word as usize] as usize
    }

    /// The positions of the pairs of the words with these indexes.
    #[inline(always)]
    pub fn positions(&self, indexes: Range<usize>) -> &[u32] {
        &self.positions[self.starts[indexes.start] as usize..self.starts[indexes.end] as usize]
    }
}

pub(super) struct Batch<'a> {
    pub pairs: &'a [Pair],
    pub targets: WordList,
    /// The pairs' contexts, and the candidates.
    pub contexts: WordList,
}

impl<'a> Batch<'a> {
    pub fn new(pairs: &'a [Pair], candidates: &[u32], vocabulary_size: usize) -> Self {
        let list = |word_of: fn(&Pair) -> u32, extra_words| {
            let words: Vec<u32> = pairs.iter().map(word_of).collect();
            WordList::new(&words, extra_words, vocabulary_size)
        };
        let (targets, contexts) = rayon::join(
            || list(|pair| pair.target, &[]),
            || list(|pair| pair.context, candidates),
        );
        Self {
            pairs,
            targets,
            contexts,
        }
    }
}

//! Distinct words, numbered in the order in which they were added.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Words stored end to end, so that millions of them need no allocation each.
#[derive(Clone, Debug, Default, PartialEq)]
struct WordList {
    text: String,
    /// The byte of `text` at which each word ends.
    ends: Vec<usize>,
}

impl WordList {
    #[inline(always)]
    fn get(&self, row: usize) -> &str {
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        &self.text[start..self.ends[row]]
    }

    fn push(&mut self, word: &str) {
        self.text.push_str(word);
        self.ends.push(self.text.len());
    }
}

/// Maps words to rows of an embedding matrix, and rows to words.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    words: WordList,
    /// Each row, stored under the hash of its word.
    rows: HashTable<usize>,
    hasher: RandomState,
}

impl Vocabulary {
    /// Makes room for at least `capacity` words in all.
    pub(crate) fn grow_to(&mut self, capacity: usize) {
        // The table's own growth would visit the words in random order, and miss the cache for
        // each.
        let mut rows = HashTable::with_capacity(capacity);
        let hash_of = |&row: &usize| self.hasher.hash_one(self.words.get(row));
        for row in 0..self.len() {
            rows.insert_unique(hash_of(&row), row, hash_of);
        }
        self.rows = rows;
    }

    /// Gives a word the next row. Returns `false`, and changes nothing, if it already has a row.
    pub fn insert(&mut self, word: &str) -> bool {
        if self.len() == self.rows.capacity() {
            // The table rounds this up, which doubles its size.
            self.grow_to(self.len() + 1);
        }
        let entry = self.rows.entry(
            self.hasher.hash_one(word),
            |&row| self.words.get(row) == word,
            |&row| self.hasher.hash_one(self.words.get(row)),
        );
        let Entry::Vacant(vacant) = entry else {
            return false;
        };
        vacant.insert(self.words.ends.len());
        self.words.push(word);
        true
    }

    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.ends.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The word of a row.
    #[inline]
    pub fn word(&self, row: usize) -> &str {
        self.words.get(row)
    }

    /// The words, in row order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|row| self.word(row))
    }

    /// The row of a word that is spelled exactly so.
    #[inline]
    pub fn row(&self, word: &str) -> Option<usize> {
        let hash = self.hasher.hash_one(word);
        self.rows.find(hash, |&row| self.word(row) == word).copied()
    }
}

impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

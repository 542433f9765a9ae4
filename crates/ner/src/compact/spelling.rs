//! Trains the vectors of spelling features, with Adagrad.
//!
//! A batch touches few of them, so they stay outside Candle, whose gradient would be as large as
//! their whole table.

use std::cmp::Reverse;
use std::collections::HashMap;

use phrasemark_runtime::internal::compact::{
    Key, KeyIndex, Precision, Rows, SpellingGroup, Text, VectorMap, for_each_spelling_key,
};

/// Keeps the first step finite where the gradient is zero.
const EPSILON: f32 = 1e-6;

/// Which spelling features a network learns, and how.
#[derive(Clone, Debug)]
pub struct SpellingSettings {
    /// The kinds of feature.
    pub groups: Vec<SpellingGroup>,
    /// The length of a vector.
    pub width: usize,
    /// A rarer feature gets no vector.
    pub min_count: usize,
    /// Only so many of the commonest do.
    pub max_rows: usize,
    /// Adagrad's initial learning rate.
    pub rate: f32,
}

/// How often each spelling feature occurs.
#[derive(Default)]
pub struct SpellingCounts(HashMap<Key, usize>);

/// One of a word's features.
#[derive(Clone, Copy)]
pub(super) struct SpellingRow {
    pub group: SpellingGroup,
    pub row: u32,
}

pub(super) struct SpellingTable {
    index: KeyIndex,
    width: usize,
    rate: f32,
    /// A vector for each row of the index.
    pub values: Vec<f32>,
    /// For each row, the sum of its gradients' mean squares.
    pub squares: Vec<f32>,
}

impl SpellingCounts {
    /// Counts the features of a text that are of these kinds.
    pub fn add(&mut self, text: &Text, groups: &[SpellingGroup]) {
        let mut occurrences = vec![0; text.words.len()];
        for &word in &text.tokens {
            occurrences[word] += 1;
        }
        for (word, count) in text.words.iter().zip(occurrences) {
            for_each_spelling_key(text, word, |group, key| {
                if groups.contains(&group) {
                    *self.0.entry(key).or_default() += count;
                }
            });
        }
    }
}

impl SpellingTable {
    /// A table of the frequent features. Each starts from its `earlier` vector, or else from zeros.
    pub fn new(
        counts: SpellingCounts,
        settings: &SpellingSettings,
        earlier: Option<&VectorMap>,
    ) -> Self {
        let mut counts: Vec<(Key, usize)> = counts.0.into_iter().collect();
        counts.retain(|&(_, count)| count >= settings.min_count);
        counts.sort_unstable_by_key(|&(key, count)| (Reverse(count), key));
        counts.truncate(settings.max_rows);
        let keys: Vec<Key> = counts.into_iter().map(|(key, _)| key).collect();
        let (index, positions) = KeyIndex::build(&keys);
        let mut values = vec![0.0; index.rows() * settings.width];
        if let Some(earlier) = earlier {
            for (vector, position) in values.chunks_mut(settings.width).zip(positions) {
                earlier.add_to(keys[position], vector);
            }
        }
        Self {
            squares: vec![0.0; index.rows()],
            index,
            width: settings.width,
            rate: settings.rate,
            values,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The features of each of a text's words.
    pub fn rows_of(&self, text: &Text) -> Vec<Vec<SpellingRow>> {
        let mut by_word = vec![Vec::new(); text.words.len()];
        for (word, rows) in text.words.iter().zip(&mut by_word) {
            for_each_spelling_key(text, word, |group, key| {
                if let Some(row) = self.index.row(key) {
                    rows.push(SpellingRow {
                        group,
                        row: row as u32,
                    });
                }
            });
        }
        by_word
    }

    /// Adds the vectors of some rows to `sums`.
    pub fn add_to(&self, rows: impl Iterator<Item = usize>, sums: &mut [f32]) {
        for row in rows {
            for (sum, value) in sums.iter_mut().zip(&self.values[row * self.width..]) {
                *sum += value;
            }
        }
    }

    /// Moves some rows against the gradient of their sum, at the learning rate times `decay`.
    pub fn update(&mut self, rows: impl Iterator<Item = usize>, gradient: &[f32], decay: f32) {
        let squares: f32 = gradient.iter().map(|slope| slope * slope).sum();
        let mean_square = squares / self.width as f32;
        for row in rows {
            self.squares[row] += mean_square;
            let step = decay * self.rate / (self.squares[row] + EPSILON).sqrt();
            for (value, slope) in self.values[row * self.width..].iter_mut().zip(gradient) {
                *value -= step * slope;
            }
        }
    }

    /// The table as the runtime holds it.
    pub fn to_map(&self, precision: Precision) -> VectorMap {
        let rows = match precision {
            Precision::Full => Rows::floats(self.width, self.values.clone()),
            Precision::Quantised => Rows::bytes(self.width, &self.values),
        };
        VectorMap {
            index: self.index.clone(),
            rows,
        }
    }
}

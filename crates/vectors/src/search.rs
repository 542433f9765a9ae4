//! Exact nearest neighbours by cosine, for many queries at once.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Matrix, add_product};
use rayon::prelude::*;

use crate::table::{Vectors, is_skip_bigram};

/// The words in a panel. It is not a multiple of 256, which would map a panel's rows onto a few
/// cache sets.
const PANEL: usize = 448;
/// The queries in a batch. Their scores for one panel fit a second-level cache.
const BATCH: usize = 192;

/// A row of the table, and its score for a query.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// The row.
    pub row: usize,
    /// Its cosine with the query, times the query's length.
    pub score: f32,
}

/// The first rows of a table, at length 1 and laid out for matrix products.
pub struct Search {
    /// Each is `dim × words`.
    panels: Vec<Vec<f32>>,
    dim: usize,
    level: Level,
}

impl Search {
    /// Prepares to search the first `rows` rows.
    pub fn new(vectors: &Vectors, rows: usize, level: Level) -> Self {
        let rows = rows.min(vectors.len());
        let dim = vectors.dim();
        let panel = |first_row: usize| {
            let own_rows = first_row..rows.min(first_row + PANEL);
            let units: Vec<f32> = own_rows.flat_map(|row| vectors.unit_vector(row)).collect();
            Matrix::new(&units, units.len() / dim, dim).t().to_vec()
        };
        let panels = (0..rows)
            .into_par_iter()
            .step_by(PANEL)
            .map(panel)
            .collect();
        Self { panels, dim, level }
    }

    /// For each row of `queries`, its best `count` rows among those that `allowed(query, row)`
    /// accepts. Of equal scores, the earlier row comes first.
    pub fn nearest(
        &self,
        queries: &[f32],
        count: usize,
        allowed: impl Fn(usize, usize) -> bool + Sync,
    ) -> Vec<Vec<Neighbour>> {
        queries
            .par_chunks(BATCH * self.dim)
            .enumerate()
            .flat_map_iter(|(batch, queries)| {
                self.search_batch(queries, count, |query, row| {
                    allowed(batch * BATCH + query, row)
                })
            })
            .collect()
    }

    fn search_batch(
        &self,
        queries: &[f32],
        count: usize,
        allowed: impl Fn(usize, usize) -> bool,
    ) -> Vec<Vec<Neighbour>> {
        let queries = Matrix::new(queries, queries.len() / self.dim, self.dim);
        let mut rankings = vec![Ranking::new(count); queries.rows()];
        let mut scores = Vec::new();
        for (index, panel) in self.panels.iter().enumerate() {
            let words = panel.len() / self.dim;
            scores.clear();
            scores.resize(queries.rows() * words, 0.0);
            let panel = Matrix::new(panel, self.dim, words);
            add_product(self.level, &mut scores, words, queries, panel);
            for (query, scores) in scores.chunks(words).enumerate() {
                rankings[query].offer(index * PANEL, scores, |row| allowed(query, row));
            }
        }
        rankings.into_iter().map(|ranking| ranking.best).collect()
    }
}

/// The best rows so far for one query, by falling score.
#[derive(Clone)]
struct Ranking {
    best: Vec<Neighbour>,
    capacity: usize,
}

impl Ranking {
    fn new(capacity: usize) -> Self {
        Self {
            best: Vec::new(),
            capacity,
        }
    }

    /// Considers consecutive rows, from `first_row` on, which have these scores.
    fn offer(&mut self, first_row: usize, scores: &[f32], allowed: impl Fn(usize) -> bool) {
        let threshold = match self.best.last() {
            Some(worst) if self.best.len() == self.capacity => worst.score,
            _ => f32::NEG_INFINITY,
        };
        // Few panels hold a better word, and this test has no branch, so it is vectorised.
        let has_better = scores
            .iter()
            .fold(false, |any, &score| any | (score > threshold));
        if !has_better {
            return;
        }
        for (row, &score) in (first_row..).zip(scores) {
            if score > threshold && allowed(row) {
                let rank = self.best.partition_point(|other| other.score >= score);
                self.best.insert(rank, Neighbour { row, score });
                self.best.truncate(self.capacity);
            }
        }
    }
}

impl Vectors {
    /// The `count` rows nearest to each of `rows`, by cosine.
    ///
    /// Skip-bigrams and words are trained against each other and not alike, so in a table of both,
    /// each has neighbours only of its own kind.
    pub fn neighbours(&self, rows: &[usize], count: usize, level: Level) -> Vec<Vec<Neighbour>> {
        let queries: Vec<(&str, Vec<f32>)> = rows
            .iter()
            .map(|&row| (self.word(row), self.unit_vector(row)))
            .collect();
        self.search(&queries, count, level)
    }

    /// The same for any words with their vectors at length 1, such as subwords give.
    pub fn search(
        &self,
        queries: &[(&str, Vec<f32>)],
        count: usize,
        level: Level,
    ) -> Vec<Vec<Neighbour>> {
        let mut words = Vec::with_capacity(queries.len());
        let mut values = Vec::with_capacity(queries.len() * self.dim());
        for (word, vector) in queries {
            words.push(*word);
            values.extend_from_slice(vector);
        }
        let has_two_kinds = self.has_skip_bigrams();
        let allowed = |query: usize, row: usize| {
            let word = words[query];
            let candidate = self.word(row);
            word != candidate
                && (!has_two_kinds || is_skip_bigram(word) == is_skip_bigram(candidate))
        };
        Search::new(self, self.len(), level).nearest(&values, count, allowed)
    }
}

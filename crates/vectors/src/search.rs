//! Exact nearest neighbours by cosine, for many queries at once.

use phrasemark_simd::{Level, Matrix, add_product};
use rayon::prelude::*;

use crate::Vectors;
use crate::table::is_skip_bigram;

/// Words in a panel and queries in a batch: their scores fit a second-level cache. The width is
/// no multiple of 256, which would map a panel's rows onto a few cache sets.
const PANEL: usize = 448;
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
        let (rows, dim) = (rows.min(vectors.len()), vectors.dim());
        let panel = |first: usize| {
            let units: Vec<f32> = (first..rows.min(first + PANEL))
                .flat_map(|row| vectors.unit_vector(row))
                .collect();
            Matrix::new(&units, units.len() / dim, dim).t().to_vec()
        };
        Self {
            panels: (0..rows)
                .into_par_iter()
                .step_by(PANEL)
                .map(panel)
                .collect(),
            dim,
            level,
        }
    }

    /// For each row of `queries`, its best `count` rows among those that `allowed(query, row)`
    /// accepts. Of equal scores, the earlier row comes first.
    pub fn nearest(
        &self,
        queries: &[f32],
        count: usize,
        allowed: impl Fn(usize, usize) -> bool + Sync,
    ) -> Vec<Vec<Neighbour>> {
        let batches = queries
            .par_chunks(BATCH * self.dim)
            .enumerate()
            .map(|(batch, queries)| {
                let queries = Matrix::new(queries, queries.len() / self.dim, self.dim);
                self.batch(queries, count, |query, row| {
                    allowed(batch * BATCH + query, row)
                })
            });
        batches.flatten_iter().collect()
    }

    fn batch(
        &self,
        queries: Matrix,
        count: usize,
        allowed: impl Fn(usize, usize) -> bool,
    ) -> Vec<Vec<Neighbour>> {
        let mut found = vec![Vec::<Neighbour>::new(); queries.rows()];
        let mut scores = Vec::new();
        for (at, panel) in self.panels.iter().enumerate() {
            let words = panel.len() / self.dim;
            scores.clear();
            scores.resize(found.len() * words, 0.0);
            add_product(
                self.level,
                &mut scores,
                words,
                queries,
                Matrix::new(panel, self.dim, words),
            );
            for (query, (best, scores)) in found.iter_mut().zip(scores.chunks(words)).enumerate() {
                let floor = best
                    .last()
                    .filter(|_| best.len() == count)
                    .map_or(f32::NEG_INFINITY, |last| last.score);
                // Few panels hold a better word, and this test has no branch, so it vectorises.
                if !scores
                    .iter()
                    .fold(false, |any, score| any | (*score > floor))
                {
                    continue;
                }
                for (row, &score) in (at * PANEL..)
                    .zip(scores)
                    .filter(|(row, score)| **score > floor && allowed(query, *row))
                {
                    best.insert(
                        best.partition_point(|other| other.score >= score),
                        Neighbour { row, score },
                    );
                    best.truncate(count);
                }
            }
        }
        found
    }
}

impl Vectors {
    /// The `count` rows nearest to each of `rows`, by cosine.
    ///
    /// Skip-bigrams and words are trained against each other and not alike, so in a table of both,
    /// each has neighbours only of its own kind.
    pub fn neighbours(&self, rows: &[usize], count: usize, level: Level) -> Vec<Vec<Neighbour>> {
        self.search(
            &rows
                .iter()
                .map(|row| (self.word(*row), self.unit_vector(*row)))
                .collect::<Vec<_>>(),
            count,
            level,
        )
    }

    /// The same for any words with their vectors at length 1, such as subwords give.
    pub fn search(
        &self,
        queries: &[(&str, Vec<f32>)],
        count: usize,
        level: Level,
    ) -> Vec<Vec<Neighbour>> {
        let mixed = self.has_skip_bigrams();
        let allowed = |query: usize, row: usize| {
            let (own, other) = (queries[query].0, self.word(row));
            own != other && (!mixed || is_skip_bigram(own) == is_skip_bigram(other))
        };
        let values: Vec<f32> = queries
            .iter()
            .flat_map(|(_, vector)| vector)
            .copied()
            .collect();
        Search::new(self, self.len(), level).nearest(&values, count, allowed)
    }
}

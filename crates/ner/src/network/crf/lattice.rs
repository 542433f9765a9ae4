//! The forward-backward algorithm over a batch, through the legal transitions only.
//!
//! It runs on probabilities, rescaled at each token, and not on logarithms: that takes one `exp`
//! for each tag and not one for each pair of tags. `f64` gives it the range. The transitions
//! between entities are a dense block, so each position of a batch is one matrix product.

use std::ops::Range;

use phrasemark_runtime::internal::{Packing, TagSet};
use phrasemark_simd::Level;

use super::product::{Dense, RightFactor};

/// A legal transition within an entity.
struct InnerTransition {
    from: usize,
    to: usize,
    factor: f64,
}

/// The factor, exp(score), of each legal transition.
struct Factors {
    /// For each tag; 0 if it cannot start a sentence.
    start: Vec<f64>,
    /// For each tag; 0 if it cannot end a sentence.
    end: Vec<f64>,
    /// Closing tags × opening tags.
    between_entities: Dense,
    within_entities: Vec<InnerTransition>,
}

impl Factors {
    fn new(tags: &TagSet, transitions: &[f32]) -> Self {
        let factor = |index: usize| f64::from(transitions[index]).exp();
        let mut start = vec![0.0; tags.count()];
        for &tag in tags.opening() {
            start[tag] = factor(tags.start(tag));
        }
        let mut end = vec![0.0; tags.count()];
        let mut between_entities = Dense::zeros(tags.closing().len(), tags.opening().len());
        for (row, &from) in tags.closing().iter().enumerate() {
            end[from] = factor(tags.end(from));
            for (value, &to) in between_entities.row_mut(row).iter_mut().zip(tags.opening()) {
                *value = factor(tags.transition(from, to));
            }
        }
        let mut within_entities = Vec::new();
        for entity in tags.by_type() {
            for from in [entity.begin, entity.inside] {
                for to in [entity.inside, entity.end] {
                    within_entities.push(InnerTransition {
                        from,
                        to,
                        factor: factor(tags.transition(from, to)),
                    });
                }
            }
        }
        Self {
            start,
            end,
            between_entities,
            within_entities,
        }
    }
}

/// The result of the forward pass. Each matrix has a row for each token and a column for each tag.
pub struct Lattice {
    tags: TagSet,
    packing: Packing,
    level: Level,
    factors: Factors,
    /// The probability of each tag, given the tokens so far.
    alphas: Dense,
    /// exp(emission), scaled by what made that row of `alphas` sum to 1.
    emission_factors: Dense,
    /// For each sentence, the logarithm of the sum of exp(score) over all legal paths.
    pub log_partitions: Vec<f64>,
}

/// How often the model expects each event, with each sentence counted by its weight.
pub struct ExpectedCounts {
    /// Of each tag at each token.
    pub tags: Dense,
    /// Of each transition, laid out as the transition scores are.
    pub transitions: Vec<f64>,
}

impl Lattice {
    /// Runs the forward pass.
    pub fn new(
        tags: &TagSet,
        packing: &Packing,
        emissions: &[f32],
        transitions: &[f32],
        level: Level,
    ) -> Self {
        let mut lattice = Self {
            tags: tags.clone(),
            packing: packing.clone(),
            level,
            factors: Factors::new(tags, transitions),
            alphas: Dense::zeros(packing.rows(), tags.count()),
            emission_factors: Dense::zeros(packing.rows(), tags.count()),
            log_partitions: vec![0.0; packing.sentences()],
        };
        let between_entities = RightFactor::new(&lattice.factors.between_entities);
        for position in 0..packing.positions() {
            lattice.carry_forward(position, &between_entities);
            for (sentence, row) in packing.rows_at(position).enumerate() {
                let scores = &emissions[row * tags.count()..][..tags.count()];
                lattice.log_partitions[sentence] += lattice.absorb_emissions(row, scores);
                if position + 1 == packing.length(sentence) {
                    lattice.log_partitions[sentence] +=
                        dot(lattice.alphas.row(row), &lattice.factors.end).ln();
                }
            }
        }
        lattice
    }

    /// The rows of the tokens before those at `position`, which must not be 0.
    fn rows_before(&self, position: usize) -> Range<usize> {
        let start = self.packing.rows_at(position - 1).start;
        start..start + self.packing.rows_at(position).len()
    }

    /// Sets the alphas at `position` to what reaches each tag from the position before.
    fn carry_forward(&mut self, position: usize, between_entities: &RightFactor) {
        let rows = self.packing.rows_at(position);
        if position == 0 {
            for row in rows {
                self.alphas
                    .row_mut(row)
                    .copy_from_slice(&self.factors.start);
            }
            return;
        }
        let rows_before = self.rows_before(position);
        let closed = select(&self.alphas, rows_before.clone(), self.tags.closing());
        let opened = closed.times(between_entities, self.level);
        for (sentence, (row, row_before)) in rows.zip(rows_before).enumerate() {
            scatter(
                self.alphas.row_mut(row),
                self.tags.opening(),
                opened.row(sentence),
            );
            for inner in &self.factors.within_entities {
                let before = self.alphas.row(row_before)[inner.from];
                self.alphas.row_mut(row)[inner.to] += before * inner.factor;
            }
        }
    }

    /// Multiplies a token's alphas by its emissions and rescales them. Returns the logarithm of the
    /// scale.
    fn absorb_emissions(&mut self, row: usize, scores: &[f32]) -> f64 {
        let highest = f64::from(scores.iter().copied().fold(f32::MIN, f32::max));
        let factors = self.emission_factors.row_mut(row);
        for (factor, &score) in factors.iter_mut().zip(scores) {
            *factor = (f64::from(score) - highest).exp();
        }
        let alphas = self.alphas.row_mut(row);
        let total = dot(alphas, factors);
        for (alpha, factor) in alphas.iter_mut().zip(factors) {
            *factor /= total;
            *alpha *= *factor;
        }
        highest + total.ln()
    }

    /// Runs the backward pass, with a weight for each sentence.
    pub fn expected_counts(&self, weights: &[f64]) -> ExpectedCounts {
        let mut tag_counts = Dense::zeros(self.packing.rows(), self.tags.count());
        // For each token and tag, the weight of all ways to emit it and finish the sentence.
        let mut ahead = Dense::zeros(self.packing.rows(), self.tags.count());
        let between_entities = RightFactor::new(&self.factors.between_entities.transposed());
        for position in (0..self.packing.positions()).rev() {
            let betas = self.betas(position, &ahead, &between_entities, weights);
            for (sentence, row) in self.packing.rows_at(position).enumerate() {
                multiply(
                    tag_counts.row_mut(row),
                    self.alphas.row(row),
                    betas.row(sentence),
                );
                multiply(
                    ahead.row_mut(row),
                    self.emission_factors.row(row),
                    betas.row(sentence),
                );
            }
        }
        ExpectedCounts {
            tags: tag_counts,
            transitions: self.expected_transitions(&ahead, weights),
        }
    }

    /// A sentence's weight over the sum of its paths, as the alphas of its last row are scaled.
    fn final_scale(&self, last_row: usize, weight: f64) -> f64 {
        weight / dot(self.alphas.row(last_row), &self.factors.end)
    }

    /// For each sentence at `position` and each tag, the weight of all ways to go on from there.
    fn betas(
        &self,
        position: usize,
        ahead: &Dense,
        between_entities: &RightFactor,
        weights: &[f64],
    ) -> Dense {
        let rows = self.packing.rows_at(position);
        let is_last = position + 1 == self.packing.positions();
        let rows_after = if is_last {
            0..0
        } else {
            self.packing.rows_at(position + 1)
        };
        let mut betas = Dense::zeros(rows.len(), self.tags.count());

        let opened = select(ahead, rows_after.clone(), self.tags.opening());
        let closed = opened.times(between_entities, self.level);
        for (sentence, row_after) in rows_after.clone().enumerate() {
            let beta = betas.row_mut(sentence);
            scatter(beta, self.tags.closing(), closed.row(sentence));
            for inner in &self.factors.within_entities {
                beta[inner.from] += ahead.row(row_after)[inner.to] * inner.factor;
            }
        }
        // The other sentences end here.
        for (sentence, row) in rows.enumerate().skip(rows_after.len()) {
            let scale = self.final_scale(row, weights[sentence]);
            for (beta, end) in betas.row_mut(sentence).iter_mut().zip(&self.factors.end) {
                *beta = scale * end;
            }
        }
        betas
    }

    fn expected_transitions(&self, ahead: &Dense, weights: &[f64]) -> Vec<f64> {
        let mut counts = vec![0.0; (self.tags.count() + 2) * self.tags.count()];
        let gaps = self.gaps();
        self.count_starts_and_ends(ahead, weights, &mut counts);
        self.count_between_entities(ahead, &gaps, &mut counts);
        self.count_within_entities(ahead, &gaps, &mut counts);
        counts
    }

    /// Every gap between two tokens. Their order fixes how the sums over them are rounded.
    fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::with_capacity(self.packing.rows());
        for sentence in 0..self.packing.sentences() {
            for pair in self.packing.rows_of(sentence).windows(2).rev() {
                gaps.push(Gap {
                    before: pair[0],
                    after: pair[1],
                });
            }
        }
        gaps
    }

    fn count_starts_and_ends(&self, ahead: &Dense, weights: &[f64], counts: &mut [f64]) {
        let tags = &self.tags;
        for (sentence, &weight) in weights.iter().enumerate() {
            let rows = self.packing.rows_of(sentence);
            let last_row = rows[rows.len() - 1];
            let scale = self.final_scale(last_row, weight);
            for tag in 0..tags.count() {
                counts[tags.start(tag)] += ahead.row(rows[0])[tag];
                counts[tags.end(tag)] += scale * self.alphas.row(last_row)[tag];
            }
        }
        for tag in 0..tags.count() {
            counts[tags.start(tag)] *= self.factors.start[tag];
            counts[tags.end(tag)] *= self.factors.end[tag];
        }
    }

    fn count_between_entities(&self, ahead: &Dense, gaps: &[Gap], counts: &mut [f64]) {
        let tags = &self.tags;
        let closed = select(
            &self.alphas,
            gaps.iter().map(|gap| gap.before),
            tags.closing(),
        );
        let opened = select(ahead, gaps.iter().map(|gap| gap.after), tags.opening());
        let sums = closed
            .transposed()
            .times(&RightFactor::new(&opened), self.level);
        for (row, &from) in tags.closing().iter().enumerate() {
            let factors = self.factors.between_entities.row(row);
            for (column, &to) in tags.opening().iter().enumerate() {
                counts[tags.transition(from, to)] = sums.row(row)[column] * factors[column];
            }
        }
    }

    fn count_within_entities(&self, ahead: &Dense, gaps: &[Gap], counts: &mut [f64]) {
        let transitions = &self.factors.within_entities;
        let mut sums = vec![0.0; transitions.len()];
        for gap in gaps {
            for (sum, inner) in sums.iter_mut().zip(transitions) {
                *sum += self.alphas.row(gap.before)[inner.from] * ahead.row(gap.after)[inner.to];
            }
        }
        for (sum, inner) in sums.into_iter().zip(transitions) {
            counts[self.tags.transition(inner.from, inner.to)] = sum * inner.factor;
        }
    }
}

/// The rows of two consecutive tokens of a sentence.
struct Gap {
    before: usize,
    after: usize,
}

/// A copy of some rows and columns of a matrix.
fn select(matrix: &Dense, rows: impl ExactSizeIterator<Item = usize>, columns: &[usize]) -> Dense {
    let mut selected = Dense::zeros(rows.len(), columns.len());
    for (index, row) in rows.enumerate() {
        let source = matrix.row(row);
        for (value, &column) in selected.row_mut(index).iter_mut().zip(columns) {
            *value = source[column];
        }
    }
    selected
}

/// Writes `values` to some columns of a row.
fn scatter(row: &mut [f64], columns: &[usize], values: &[f64]) {
    for (&column, &value) in columns.iter().zip(values) {
        row[column] = value;
    }
}

fn multiply(products: &mut [f64], left: &[f64], right: &[f64]) {
    for (product, (left, right)) in products.iter_mut().zip(left.iter().zip(right)) {
        *product = left * right;
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

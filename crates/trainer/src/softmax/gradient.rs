//! The loss and gradient of one batch.
//!
//! For a target t, a word w has the logit t·w + bias(w) − ln E(w), where E(w) is how often w is
//! expected among the candidates. A pair's loss is −ln of its context's softmax among the
//! candidates and itself. The candidates' logits depend only on the target, so they are computed
//! once for each distinct target of a batch. That is about a tenth of the work of once for each
//! pair.
//!
//! The targets are taken in rounds, so that a round's logits stay in cache between the product that
//! makes them and the two that use their gradients.
//!
//! A name that starts with `d_` is the gradient of the loss with respect to that value.

use std::ops::Range;

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Matrix, add_product, run_kernel};
use rayon::prelude::*;

use super::batch::Batch;
use super::candidates::Candidates;
use super::dense::Dense;
use super::kernels::{Normalise, OwnPairsGradient, PairTerm, Sampling, StepInputs};
use super::timing::EpochTiming;
use crate::rows::{CACHE_LINE, add_scaled};

/// The targets of one task.
const TARGETS_PER_TASK: usize = 48;
/// The targets of one round.
pub(crate) const TARGETS_PER_ROUND: usize = 14 * TARGETS_PER_TASK;
/// The candidates of one panel: a matrix of `[width, PANEL]` that fits in the L1 cache.
const PANEL: usize = 64;
const CONTEXTS_PER_TASK: usize = 256;
/// The logit of the padding after the last candidate, whose probability is then negligible.
const PADDING_LOGIT: f32 = -1e30;

/// The sum of a batch's losses, and its gradient, with a row for each of the batch's words.
pub(super) struct Gradient {
    pub loss: f64,
    pub targets: Dense,
    pub contexts: Dense,
}

/// What computing a gradient needs besides the batch, and keeps from one step to the next.
pub(super) struct Workspace {
    level: Level,
    pub timing: EpochTiming,
    /// One round's logits, and then their exponentials.
    logits: Vec<f32>,
    /// One round's targets, each times the factor that turns its exponentials into gradients.
    scaled_targets: Dense,
    gradient: Gradient,
}

impl Workspace {
    pub fn new(level: Level, width: usize) -> Self {
        Self {
            level,
            timing: EpochTiming::start(),
            logits: Vec::new(),
            scaled_targets: Dense::new(width),
            gradient: Gradient {
                loss: 0.0,
                targets: Dense::new(width),
                contexts: Dense::new(width),
            },
        }
    }

    /// `targets` and `contexts` have the weights of the batch's words.
    pub fn gradient(
        &mut self,
        batch: &Batch,
        targets: &Dense,
        contexts: &Dense,
        candidates: &Candidates,
    ) -> &Gradient {
        let sampling = |&word: &u32| Sampling {
            log_expected_count: candidates.log_expected_count(word),
            is_candidate: candidates.contains(word),
        };
        let words = batch
            .contexts
            .words
            .par_iter()
            .with_min_len(CONTEXTS_PER_TASK);
        let inputs = StepInputs {
            batch,
            targets,
            contexts,
            samplings: words.map(sampling).collect(),
        };
        let step = Step::new(&inputs, candidates, self.level, &self.timing);
        let round_rows = TARGETS_PER_ROUND.min(targets.rows());
        self.logits.resize(round_rows * step.logit_stride, 0.0);

        let gradient = &mut self.gradient;
        gradient.targets.set_zeros(targets.rows());
        let mut d_panels = vec![0.0; step.panels.len()];
        let mut terms = Vec::with_capacity(batch.pairs.len());
        let rounds = gradient
            .targets
            .values
            .chunks_mut(TARGETS_PER_ROUND * targets.stride);
        for (round, d_targets) in rounds.enumerate() {
            let first = round * TARGETS_PER_ROUND;
            terms.extend(step.run_round(
                first,
                &mut self.logits,
                &mut self.scaled_targets,
                d_targets,
                &mut d_panels,
            ));
        }
        gradient.loss = terms.iter().map(|term| f64::from(term.loss)).sum();
        step.write_context_gradient(&terms, &d_panels, &mut gradient.contexts);
        gradient
    }
}

/// One step's candidates, laid out for its products.
struct Step<'a> {
    inputs: &'a StepInputs<'a>,
    level: Level,
    timing: &'a EpochTiming,
    /// Each candidate's index among the batch's contexts.
    indexes: Vec<usize>,
    /// A row for each candidate.
    candidates: Dense,
    /// The same, transposed, as `[panels, width, PANEL]`. The bias includes −ln E(w).
    panels: Vec<f32>,
    /// The values from one target's logits to the next's.
    logit_stride: usize,
}

/// The buffers of the targets of one task, with a row for each.
struct TargetRows<'a> {
    targets: Range<usize>,
    logits: &'a mut [f32],
    d_targets: &'a mut [f32],
    scaled_targets: &'a mut [f32],
}

impl<'a> Step<'a> {
    fn new(
        inputs: &'a StepInputs,
        candidates: &Candidates,
        level: Level,
        timing: &'a EpochTiming,
    ) -> Self {
        let contexts = inputs.contexts;
        let width = contexts.width;
        let words = candidates.words.iter();
        let indexes: Vec<usize> = words
            .map(|word| inputs.batch.contexts.index(*word))
            .collect();

        let mut panels = vec![0.0; indexes.len().div_ceil(PANEL) * width * PANEL];
        let tasks = panels
            .par_chunks_mut(width * PANEL)
            .zip(indexes.par_chunks(PANEL));
        tasks.for_each(|(panel, indexes)| {
            for (column, &index) in indexes.iter().enumerate() {
                for (row, value) in panel.chunks_exact_mut(PANEL).zip(contexts.row(index)) {
                    row[column] = *value;
                }
                panel[(width - 1) * PANEL + column] -= inputs.samplings[index].log_expected_count;
            }
        });
        let mut rows = Dense::new(width);
        rows.gather(indexes.len(), |at| &contexts.row(indexes[at])[..width]);
        Self {
            inputs,
            level,
            timing,
            candidates: rows,
            panels,
            // With an even number of lines, a column's values would compete for a few sets of the cache.
            logit_stride: (indexes.len().div_ceil(CACHE_LINE) | 1) * CACHE_LINE,
            indexes,
        }
    }

    /// Does the targets from `first` that `d_targets` has rows for. Returns their pairs' terms.
    fn run_round(
        &self,
        first: usize,
        logits: &mut [f32],
        scaled_targets: &mut Dense,
        d_targets: &mut [f32],
        d_panels: &mut [f32],
    ) -> Vec<PairTerm> {
        let targets = self.inputs.targets;
        let count = d_targets.len() / targets.stride;
        scaled_targets.set_zeros(count);
        let tasks = (
            logits.par_chunks_mut(TARGETS_PER_TASK * self.logit_stride),
            d_targets.par_chunks_mut(TARGETS_PER_TASK * targets.stride),
            scaled_targets
                .values
                .par_chunks_mut(TARGETS_PER_TASK * targets.stride),
        );
        let terms: Vec<Vec<PairTerm>> = tasks
            .into_par_iter()
            .enumerate()
            .map(|(task, (logits, d_targets, scaled_targets))| {
                let start = first + task * TARGETS_PER_TASK;
                self.run_targets(TargetRows {
                    targets: start..start + d_targets.len() / targets.stride,
                    logits,
                    d_targets,
                    scaled_targets,
                })
            })
            .collect();
        self.add_candidate_gradient(scaled_targets, logits, d_panels);
        terms.concat()
    }

    /// Computes some targets' logits and gradients. Returns their pairs' terms.
    fn run_targets(&self, rows: TargetRows) -> Vec<PairTerm> {
        let targets = self.inputs.targets;
        let stride = targets.stride;
        let count = rows.targets.len();
        self.compute_logits(targets.view(rows.targets.start, count), rows.logits);

        let pairs = self.inputs.batch.targets.positions(rows.targets.clone());
        let mut terms = Vec::with_capacity(pairs.len());
        let mut factors = Vec::with_capacity(count);
        for (row, target) in rows.targets.clone().enumerate() {
            let kernel = Normalise {
                inputs: self.inputs,
                target,
                logits: &mut rows.logits[row * self.logit_stride..][..self.logit_stride],
                d_target: &mut rows.d_targets[row * stride..][..stride],
                terms: &mut terms,
            };
            factors.push(run_kernel(self.level, kernel));
        }

        let candidates = self.candidates.view(0, self.indexes.len());
        let exponentials =
            Matrix::strided(rows.logits, count, self.indexes.len(), self.logit_stride);
        let mut sums = vec![0.0; count * stride];
        self.timing
            .products(self.multiply_adds(count, self.indexes.len()), || {
                add_product(self.level, &mut sums, stride, exponentials, candidates);
            });
        for (row, (target, factor)) in rows.targets.zip(factors).enumerate() {
            let range = row * stride..(row + 1) * stride;
            add_scaled(
                &mut rows.scaled_targets[range.clone()],
                factor,
                targets.row(target),
            );
            let d_target = &mut rows.d_targets[range.clone()];
            add_scaled(d_target, factor, &sums[range]);
            // A target's last column is a constant.
            d_target[targets.width - 1] = 0.0;
        }
        terms
    }

    /// Fills a row of `logits` for each row of `targets`.
    fn compute_logits(&self, targets: Matrix, logits: &mut [f32]) {
        let width = self.candidates.width;
        for row in logits.chunks_mut(self.logit_stride).take(targets.rows()) {
            let (candidates, padding) = row.split_at_mut(self.indexes.len());
            candidates.fill(0.0);
            padding.fill(PADDING_LOGIT);
        }
        self.timing.products(
            self.multiply_adds(targets.rows(), self.indexes.len()),
            || {
                for (number, panel) in self.panels.chunks(width * PANEL).enumerate() {
                    let panel = Matrix::strided(panel, width, self.panel_columns(number), PANEL);
                    add_product(
                        self.level,
                        &mut logits[number * PANEL..],
                        self.logit_stride,
                        targets,
                        panel,
                    );
                }
            },
        );
    }

    /// Adds one round's part of the gradient of the panels.
    fn add_candidate_gradient(
        &self,
        scaled_targets: &Dense,
        exponentials: &[f32],
        d_panels: &mut [f32],
    ) {
        let rows = scaled_targets.rows();
        let targets = scaled_targets.view(0, rows).t();
        let tasks = d_panels
            .par_chunks_mut(scaled_targets.width * PANEL)
            .enumerate();
        tasks.for_each(|(number, d_panel)| {
            let columns = self.panel_columns(number);
            let exponentials = Matrix::strided(
                &exponentials[number * PANEL..],
                rows,
                columns,
                self.logit_stride,
            );
            self.timing.products(self.multiply_adds(rows, columns), || {
                add_product(self.level, d_panel, PANEL, targets, exponentials);
            });
        });
    }

    /// Writes the gradient of each of the batch's contexts. `terms` are in the order of the pairs' targets.
    fn write_context_gradient(&self, terms: &[PairTerm], d_panels: &[f32], d_contexts: &mut Dense) {
        let StepInputs {
            batch, contexts, ..
        } = *self.inputs;
        let mut d_logits = vec![0.0; terms.len()];
        let positions = batch.targets.positions(0..batch.targets.words.len());
        for (&position, term) in positions.iter().zip(terms) {
            d_logits[position as usize] = term.d_logit;
        }

        let Dense { width, stride, .. } = *contexts;
        d_contexts.set_zeros(contexts.rows());
        for (d_panel, indexes) in d_panels
            .chunks(width * PANEL)
            .zip(self.indexes.chunks(PANEL))
        {
            for (column, index) in indexes.iter().enumerate() {
                let d_context = &mut d_contexts.values[index * stride..][..width];
                for (value, row) in d_context.iter_mut().zip(d_panel.chunks_exact(PANEL)) {
                    *value = row[column];
                }
            }
        }
        let tasks = d_contexts
            .values
            .par_chunks_mut(CONTEXTS_PER_TASK * stride)
            .enumerate();
        // The first contexts are the frequent ones, so the tasks are split as finely as they can be.
        tasks.with_max_len(1).for_each(|(task, d_contexts)| {
            let kernel = OwnPairsGradient {
                inputs: self.inputs,
                d_logits: &d_logits,
                first: task * CONTEXTS_PER_TASK,
                d_contexts,
            };
            run_kernel(self.level, kernel);
        });
    }

    fn panel_columns(&self, number: usize) -> usize {
        PANEL.min(self.indexes.len() - number * PANEL)
    }

    fn multiply_adds(&self, targets: usize, candidates: usize) -> usize {
        targets * candidates * self.candidates.width
    }
}

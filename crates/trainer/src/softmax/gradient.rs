//! The loss and gradient of one batch.
//!
//! A word w scores t·w + bias(w) − ln E(w) for a target t, where E is how often w is expected among
//! the candidates. A pair's loss is −ln of its context's softmax among the candidates and itself.
//! The candidates' scores depend only on the target, so they are computed once for each distinct
//! target of a batch, and not for each pair: about a tenth of the work.

use phrasemark_simd::{Kernel, Lanes, Level, Matrix, add_product};
use rayon::prelude::*;

use crate::pairs::Pair;
use crate::update::add_scaled;

/// Rows of a product that one task computes.
const TILE: usize = 48;

/// Two tables, a row for each word. A context's last column is its bias, and a target's stays 1.
#[derive(Clone)]
pub(super) struct Weights {
    pub targets: Vec<f32>,
    pub contexts: Vec<f32>,
    pub width: usize,
}

pub(super) struct Candidates {
    pub words: Vec<u32>,
    /// For each word of the vocabulary, whether it is in `words`.
    pub chosen: Vec<bool>,
    /// Draws that it took to find them.
    pub tries: u64,
}

impl Candidates {
    /// ln E(word).
    pub fn correction(&self, word: u32) -> f32 {
        let chance =
            (f64::from(word) + 1.0).recip().ln_1p() / (self.chosen.len() as f64 + 1.0).ln();
        (-(self.tries as f64 * (-chance.min(1.0)).ln_1p()).exp_m1()).ln() as f32
    }
}

/// Adds the gradient of the sum of the pairs' losses to `gradient`, and returns that sum.
pub(super) fn add_gradient(
    weights: &Weights,
    pairs: &mut [Pair],
    candidates: &Candidates,
    gradient: &mut Weights,
    level: Level,
) -> f64 {
    let (width, count) = (weights.width, candidates.words.len());
    let row = |word: u32| word as usize * width..(word as usize + 1) * width;
    pairs.sort_by_key(|pair| pair.target);
    let groups: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.target == b.target).collect();
    let targets = groups
        .iter()
        .map(|group| &weights.targets[row(group[0].target)])
        .collect::<Vec<_>>()
        .concat();
    let rivals = candidates
        .words
        .iter()
        .map(|word| &weights.contexts[row(*word)])
        .collect::<Vec<_>>()
        .concat();
    let transposed = Matrix::new(&rivals, count, width).t().to_vec();
    let offsets: Vec<f32> = candidates
        .words
        .iter()
        .map(|word| -candidates.correction(*word))
        .collect();

    // Scores, and then their gradients: a row for each distinct target.
    let (mut scores, mut d_targets) = (offsets.repeat(groups.len()), vec![0.0; targets.len()]);
    let tiles = (
        groups.par_chunks(TILE),
        targets.par_chunks(TILE * width),
        scores.par_chunks_mut(TILE * count),
        d_targets.par_chunks_mut(TILE * width),
    );
    let tiles = tiles
        .into_par_iter()
        .flat_map_iter(|(groups, targets, scores, d_targets)| {
            add_product(
                level,
                scores,
                count,
                Matrix::new(targets, groups.len(), width),
                Matrix::new(&transposed, width, count),
            );
            let mut outcomes = Vec::new();
            for (at, group) in groups.iter().enumerate() {
                let (target, scores) = (
                    &targets[at * width..][..width],
                    &mut scores[at * count..][..count],
                );
                let (top, sum) = level.run(Exponentiate(scores));
                let mut share = 0.0;
                for pair in *group {
                    let context = &weights.contexts[row(pair.context)];
                    let score = f64::from(
                        target.iter().zip(context).map(|(a, b)| a * b).sum::<f32>()
                            - candidates.correction(pair.context)
                            - top,
                    );
                    // A context that is also a candidate is already in the sum.
                    let own = if candidates.chosen[pair.context as usize] {
                        0.0
                    } else {
                        score.exp()
                    };
                    let (total, slope) = (sum + own, (own / (sum + own) - 1.0) as f32);
                    share += total.recip();
                    add_scaled(&mut d_targets[at * width..][..width], slope, context);
                    outcomes.push((total.ln() - score, slope));
                }
                scores.iter_mut().for_each(|score| *score *= share as f32);
            }
            add_product(
                level,
                d_targets,
                width,
                Matrix::new(scores, groups.len(), count),
                Matrix::new(&rivals, count, width),
            );
            outcomes
        });
    let outcomes: Vec<(f64, f32)> = tiles.collect();

    let mut d_rivals = vec![0.0; rivals.len()];
    d_rivals
        .par_chunks_mut(TILE * width)
        .enumerate()
        .for_each(|(tile, d_rivals)| {
            let slopes = Matrix::strided(
                &scores[tile * TILE..],
                groups.len(),
                d_rivals.len() / width,
                count,
            );
            add_product(
                level,
                d_rivals,
                width,
                slopes.t(),
                Matrix::new(&targets, groups.len(), width),
            );
        });
    for (word, d_rival) in candidates.words.iter().zip(d_rivals.chunks(width)) {
        add_scaled(&mut gradient.contexts[row(*word)], 1.0, d_rival);
    }
    for (group, d_target) in groups.iter().zip(d_targets.chunks(width)) {
        add_scaled(
            &mut gradient.targets[row(group[0].target)],
            1.0,
            &d_target[..width - 1],
        );
    }
    for (pair, (_, slope)) in pairs.iter().zip(&outcomes) {
        add_scaled(
            &mut gradient.contexts[row(pair.context)],
            *slope,
            &weights.targets[row(pair.target)],
        );
    }
    outcomes.iter().map(|(loss, _)| loss).sum()
}

/// Replaces each score by exp(score − the greatest). Returns the greatest, and the new sum.
struct Exponentiate<'a>(&'a mut [f32]);

impl Kernel for Exponentiate<'_> {
    type Output = (f32, f64);

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> (f32, f64) {
        let whole = self.0.len() / S::F32_LANES * S::F32_LANES;
        let mut tops = simd.splat_f32s(f32::MIN);
        for scores in self.0.chunks_exact(S::F32_LANES) {
            tops = simd.max_f32s(tops, simd.load(scores));
        }
        let top = self.0[whole..]
            .iter()
            .copied()
            .fold(simd.reduce_max_f32s(tops), f32::max);
        let mut sums = simd.splat_f32s(0.0);
        for scores in self.0.chunks_mut(S::F32_LANES) {
            let powers = simd.exp(simd.sub_f32s(simd.load(scores), simd.splat_f32s(top)));
            simd.store(scores, powers);
            sums = simd.add_f32s(sums, simd.load(scores));
        }
        (top, simd.reduce_sum_f32s(sums).into())
    }
}

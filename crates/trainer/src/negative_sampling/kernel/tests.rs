use phrasemark_simd::Level;
use phrasemark_simd::internal::run_kernel;
use rand::RngExt;

use super::{BATCH, BlockUpdate, NEGATIVES};
use crate::pairs::Pair;
use crate::random::{Purpose, below, stream};
use crate::summary::Loss;

const DIM: usize = 100;
const STRIDE: usize = 112;
const ROWS: usize = 30;

/// A target shard and then a context shard.
fn random_shards() -> Vec<f64> {
    let rng = &mut stream(1, Purpose::Weights, &[]);
    (0..2 * ROWS * STRIDE)
        .map(|at| {
            if at % STRIDE < DIM {
                rng.random_range(-0.5..0.5_f32).into()
            } else {
                0.0
            }
        })
        .collect()
}

fn fast_update(
    level: Level,
    shards: &[f64],
    pairs: &[Pair],
    negatives: &[u32],
    rate: f32,
) -> (Vec<f64>, Loss) {
    let mut memory = memmap2::MmapMut::map_anon(4 * shards.len()).unwrap();
    let values: &mut [f32] = bytemuck::cast_slice_mut(&mut memory);
    for (value, exact) in values.iter_mut().zip(shards) {
        *value = *exact as f32;
    }
    let (targets, contexts) = values.split_at_mut(ROWS * STRIDE);
    let loss = run_kernel(
        level,
        BlockUpdate {
            targets,
            contexts,
            dim: DIM,
            stride: STRIDE,
            pairs,
            negatives,
            rate,
        },
    );
    (values.iter().map(|value| f64::from(*value)).collect(), loss)
}

fn target_start(row: u32) -> usize {
    row as usize * STRIDE
}

fn context_start(row: u32) -> usize {
    (ROWS + row as usize) * STRIDE
}

/// σ(t·c), for a pair's target and any row of the contexts.
fn probability(shards: &[f64], pair: Pair, row: u32) -> f64 {
    let target = &shards[target_start(pair.target)..][..DIM];
    let context = &shards[context_start(row)..][..DIM];
    let score: f64 = target.iter().zip(context).map(|(t, c)| t * c).sum();
    1.0 / (1.0 + (-score).exp())
}

/// The kernel's plain twin.
fn plain_update(shards: &mut [f64], pairs: &[Pair], negatives: &[u32], each: usize, rate: f64) {
    for (pairs, negatives) in pairs.chunks(BATCH).zip(negatives.chunks(each)) {
        for (pass, negatives) in negatives.chunks(NEGATIVES).enumerate() {
            let before = shards.to_vec();
            let mut negative_changes = vec![0.0; shards.len()];
            for &pair in pairs {
                let target = target_start(pair.target);
                let context = context_start(pair.context);
                let context_step = match pass {
                    0 => rate * (1.0 - probability(&before, pair, pair.context)),
                    _ => 0.0,
                };
                for d in 0..DIM {
                    let old_target = shards[target + d];
                    shards[target + d] += context_step * shards[context + d];
                    shards[context + d] += context_step * old_target;
                    for &row in negatives.iter().filter(|row| **row != pair.context) {
                        let step = -rate * probability(&before, pair, row);
                        shards[target + d] += step * before[context_start(row) + d];
                        negative_changes[context_start(row) + d] += step * old_target;
                    }
                }
            }
            for (value, change) in shards.iter_mut().zip(negative_changes) {
                *value += change;
            }
        }
    }
}

#[test]
fn the_kernel_agrees_with_its_plain_twin() {
    let rng = &mut stream(2, Purpose::Pairs, &[]);
    for (count, each) in [(0, 5), (1, 1), (8, 5), (29, 5), (19, 3), (20, 12)] {
        // Few rows, so that batches repeat them.
        let pairs: Vec<Pair> = (0..count)
            .map(|_| Pair {
                target: below(rng, 6) as u32,
                context: below(rng, 9) as u32,
            })
            .collect();
        let negatives: Vec<u32> = (0..pairs.len().div_ceil(BATCH) * each)
            .map(|_| below(rng, 9) as u32)
            .collect();
        let mut expected = random_shards();
        plain_update(&mut expected, &pairs, &negatives, each, 0.1);
        for level in Level::available() {
            let (found, _) = fast_update(level, &random_shards(), &pairs, &negatives, 0.1);
            assert!(
                found
                    .iter()
                    .zip(&expected)
                    .all(|(a, b)| (a - b).abs() < 1e-5),
                "{level}: {count} pairs, {each} negatives"
            );
        }
    }
}

#[test]
fn the_step_is_the_gradient_of_the_loss() {
    let pairs: Vec<Pair> = (0..7)
        .map(|n| Pair {
            target: n,
            context: n + 1,
        })
        .collect();
    let negatives = [20, 21, 22, 23, 24];
    let loss = |shards: &[f64]| -> f64 {
        let of_negatives = |pair| {
            negatives
                .iter()
                .map(|row| (1.0 - probability(shards, pair, *row)).ln())
                .sum::<f64>()
        };
        pairs
            .iter()
            .map(|&pair| -probability(shards, pair, pair.context).ln() - of_negatives(pair))
            .sum()
    };
    let start = random_shards();
    for level in Level::available() {
        let (moved, reported) = fast_update(level, &start, &pairs, &negatives, 1.0);
        assert!((reported.sum - loss(&start)).abs() < 1e-4 && reported.pairs == 7);
        for at in 0..start.len() {
            let nudged =
                |by: f64| loss(&[&start[..at], &[start[at] + by], &start[at + 1..]].concat());
            let slope = (nudged(1e-5) - nudged(-1e-5)) / 2e-5;
            assert!(
                (start[at] - moved[at] - slope).abs() < 1e-5,
                "{level}: value {at}"
            );
        }
    }
}

use phrasemark_simd::Level;
use phrasemark_simd::internal::run_kernel;
use rand::RngExt;

use super::{BATCH, BlockUpdate, NEGATIVES};
use crate::negative_sampling::row_stride;
use crate::pairs::Pair;
use crate::random::{Purpose, below, stream};
use crate::summary::Loss;

const ROWS: usize = 30;

/// A target shard and then a context shard.
#[derive(Clone)]
struct Shards {
    values: Vec<f64>,
    dim: usize,
}

impl Shards {
    fn random(dim: usize) -> Self {
        let rng = &mut stream(1, Purpose::Weights, &[]);
        let mut values = vec![0.0; 2 * ROWS * row_stride(dim)];
        for row in values.chunks_mut(row_stride(dim)) {
            row[..dim].fill_with(|| rng.random_range(-0.5..0.5_f32).into());
        }
        Self { values, dim }
    }

    fn target_start(&self, row: u32) -> usize {
        row as usize * row_stride(self.dim)
    }

    fn context_start(&self, row: u32) -> usize {
        (ROWS + row as usize) * row_stride(self.dim)
    }

    /// σ(t·c), for a pair's target and any row of the contexts.
    fn probability(&self, pair: Pair, row: u32) -> f64 {
        let target = &self.values[self.target_start(pair.target)..][..self.dim];
        let context = &self.values[self.context_start(row)..][..self.dim];
        let score: f64 = target.iter().zip(context).map(|(t, c)| t * c).sum();
        1.0 / (1.0 + (-score).exp())
    }

    fn fast_update(&mut self, level: Level, pairs: &[Pair], negatives: &[u32], rate: f32) -> Loss {
        let mut memory = memmap2::MmapMut::map_anon(4 * self.values.len()).unwrap();
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut memory);
        for (value, exact) in values.iter_mut().zip(&self.values) {
            *value = *exact as f32;
        }
        let (targets, contexts) = values.split_at_mut(self.context_start(0));
        let update = BlockUpdate {
            targets,
            contexts,
            dim: self.dim,
            stride: row_stride(self.dim),
            pairs,
            negatives,
            rate,
        };
        let loss = run_kernel(level, update);
        self.values = values.iter().map(|value| f64::from(*value)).collect();
        loss
    }

    /// The kernel's plain twin. Each batch has `each` negatives.
    fn plain_update(&mut self, pairs: &[Pair], negatives: &[u32], each: usize, rate: f64) {
        for (pairs, negatives) in pairs.chunks(BATCH).zip(negatives.chunks(each)) {
            for (pass, negatives) in negatives.chunks(NEGATIVES).enumerate() {
                let before = self.clone();
                for &pair in pairs {
                    for (row, step) in before.negative_steps(pair, negatives, rate) {
                        self.add(
                            self.context_start(row),
                            step,
                            &before,
                            self.target_start(pair.target),
                        );
                    }
                }
                for &pair in pairs {
                    let target = self.target_start(pair.target);
                    let context = self.context_start(pair.context);
                    if pass == 0 {
                        let step = rate * (1.0 - before.probability(pair, pair.context));
                        let latest = self.clone();
                        self.add(target, step, &latest, context);
                        self.add(context, step, &latest, target);
                    }
                    for (row, step) in before.negative_steps(pair, negatives, rate) {
                        self.add(target, step, &before, self.context_start(row));
                    }
                }
            }
        }
    }

    /// Each negative that is not the pair's own context, with its step.
    fn negative_steps(&self, pair: Pair, negatives: &[u32], rate: f64) -> Vec<(u32, f64)> {
        let others = negatives.iter().filter(|row| **row != pair.context);
        others
            .map(|&row| (row, -rate * self.probability(pair, row)))
            .collect()
    }

    /// Adds `step` times the row of `source` at `from` to the row at `to`.
    fn add(&mut self, to: usize, step: f64, source: &Self, from: usize) {
        for d in 0..self.dim {
            self.values[to + d] += step * source.values[from + d];
        }
    }
}

#[test]
fn the_kernel_agrees_with_its_plain_twin() {
    let rng = &mut stream(2, Purpose::Pairs, &[]);
    for dim in [1, 8, 50, 64, 100, 300] {
        for (count, each) in [(0, 5), (1, 1), (BATCH, 5), (45, 5), (19, 3), (20, 12)] {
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
            let mut expected = Shards::random(dim);
            expected.plain_update(&pairs, &negatives, each, 0.05);
            for level in Level::available() {
                let mut found = Shards::random(dim);
                found.fast_update(level, &pairs, &negatives, 0.05);
                let mut values = found.values.iter().zip(&expected.values);
                assert!(
                    values.all(|(a, b)| (a - b).abs() < 1e-5),
                    "{level}: {dim} dimensions, {count} pairs, {each} negatives"
                );
            }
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
    let loss = |shards: &Shards| -> f64 {
        let mut loss = 0.0;
        for &pair in &pairs {
            loss -= shards.probability(pair, pair.context).ln();
            for row in negatives {
                loss -= (1.0 - shards.probability(pair, row)).ln();
            }
        }
        loss
    };
    let start = Shards::random(100);
    let nudged = |at: usize, by: f64| {
        let mut shards = start.clone();
        shards.values[at] += by;
        loss(&shards)
    };
    for level in Level::available() {
        let mut moved = start.clone();
        let reported = moved.fast_update(level, &pairs, &negatives, 1.0);
        assert!((reported.sum - loss(&start)).abs() < 1e-4 && reported.pairs == 7);
        for at in 0..start.values.len() {
            let slope = (nudged(at, 1e-5) - nudged(at, -1e-5)) / 2e-5;
            assert!(
                (start.values[at] - moved.values[at] - slope).abs() < 1e-5,
                "{level}: value {at}"
            );
        }
    }
}

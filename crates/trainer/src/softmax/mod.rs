//! The SPhrase paper's objective: sampled softmax (Jean et al. 2015), trained with Adam.
//!
//! Steps are synchronous and every sum has a fixed order, so threads change no byte here either.

mod gradient;

use phrasemark_io::Result;
use rand::RngExt;
use rayon::prelude::*;

use self::gradient::{Candidates, Weights, add_gradient};
use crate::Summary;
use crate::pairs::{Pair, Scratch};
use crate::random::{Rng, Use, stream};
use crate::resume::{Place, Saver};
use crate::train::{Job, Learnt};
use crate::update::Loss;

/// The paper lowers the learning rate by a tenth after each epoch.
const DECAY: f64 = 0.9;
const BETAS: (f32, f32) = (0.9, 0.999);

pub(crate) fn train(job: &Job, mut saver: Saver) -> Result<Learnt> {
    let Job {
        corpus, settings, ..
    } = *job;
    let (words, width) = (job.counts.len(), settings.dim + 1);
    let mut start_value = job.start_values();
    let targets = (0..words * width).map(|at| {
        if at % width == settings.dim {
            1.0
        } else {
            start_value()
        }
    });
    let zeros = || Weights {
        targets: vec![0.0; words * width],
        contexts: vec![0.0; words * width],
        width,
    };
    let mut adam = Adam {
        weights: Weights {
            targets: targets.collect(),
            ..zeros()
        },
        gradient: zeros(),
        means: zeros(),
        squares: zeros(),
    };
    // Beyond its place, a run has its generator, the pairs that fill no batch yet, and Adam's steps.
    let rest = (stream(job.seed, Use::Negatives, &[]), Vec::<Pair>::new(), 0);
    let start = Place {
        epoch: 0,
        chunk: 0,
        loss: Loss::default(),
        summary: Summary::default(),
        rest,
    };
    let (mut place, mut scratch) = (
        saver.resume(&mut adam.tables())?.unwrap_or(start),
        Scratch::default(),
    );
    let candidates = settings.candidates.min(words.div_ceil(2));
    for epoch in place.epoch..settings.epochs as usize {
        for chunk in place.chunk..corpus.chunks() {
            let (rng, waiting, steps) = &mut place.rest;
            job.maker.make(epoch, chunk, &mut scratch)?;
            waiting.append(&mut scratch.pairs);
            let ready = if chunk + 1 == corpus.chunks() {
                waiting.len()
            } else {
                waiting.len() / settings.batch * settings.batch
            };
            let mut latest = Loss::default();
            for batch in waiting[..ready].chunks_mut(settings.batch) {
                let sum = add_gradient(
                    &adam.weights,
                    batch,
                    &draw(words, candidates, rng),
                    &mut adam.gradient,
                    job.level,
                );
                *steps = i32::saturating_add(*steps, 1);
                adam.step(
                    *steps,
                    (settings.first_rate() * DECAY.powi(epoch as i32)) as f32,
                    batch.len(),
                );
                latest = latest.plus(Loss {
                    sum,
                    pairs: batch.len() as u64,
                });
            }
            waiting.drain(..ready);
            job.report(epoch, chunk + 1, latest.mean() / (words as f64 + 1.0).ln())?;
            (place.chunk, place.loss) = (chunk + 1, place.loss.plus(latest));
            saver.offer(&place, &adam.tables())?;
        }
        job.check_values(epoch, &adam.weights.targets)?;
        place.summary.pairs += place.loss.pairs;
        place.end_epoch();
        job.log_epoch(&place.summary);
    }
    let values = adam
        .weights
        .targets
        .chunks(width)
        .flat_map(|row| &row[..settings.dim])
        .copied()
        .collect();
    Ok(Learnt {
        values,
        subwords: Vec::new(),
        summary: place.summary,
    })
}

/// Draws distinct words from the log-uniform distribution over ranks, as TensorFlow's sampler does.
fn draw(words: usize, count: usize, rng: &mut Rng) -> Candidates {
    let mut candidates = Candidates {
        words: Vec::new(),
        chosen: vec![false; words],
        tries: 0,
    };
    while candidates.words.len() < count {
        let word = ((words as f64 + 1.0).powf(rng.random()) as usize).clamp(1, words) - 1;
        candidates.tries += 1;
        if !std::mem::replace(&mut candidates.chosen[word], true) {
            candidates.words.push(word as u32);
        }
    }
    candidates
}

/// Plain Adam: every row's moments decay at each step, whether or not the batch touched it.
struct Adam {
    weights: Weights,
    gradient: Weights,
    means: Weights,
    squares: Weights,
}

impl Adam {
    /// The gradient is zero between steps.
    fn tables(&mut self) -> Vec<&mut [f32]> {
        [&mut self.weights, &mut self.means, &mut self.squares]
            .into_iter()
            .flat_map(|both| [&mut both.targets[..], &mut both.contexts])
            .collect()
    }

    /// Takes a step along the mean of `pairs` gradients, and clears their sum.
    fn step(&mut self, steps: i32, rate: f32, pairs: usize) {
        const TASK: usize = 1 << 14;

        let (rate, correction) = (
            rate / (1.0 - BETAS.0.powi(steps)),
            (1.0 - BETAS.1.powi(steps)).recip(),
        );
        let Self {
            weights,
            gradient,
            means,
            squares,
            ..
        } = self;
        let targets = [
            &mut weights.targets,
            &mut gradient.targets,
            &mut means.targets,
            &mut squares.targets,
        ];
        let contexts = [
            &mut weights.contexts,
            &mut gradient.contexts,
            &mut means.contexts,
            &mut squares.contexts,
        ];
        // A rare word's moments would decay into subnormal numbers, which some CPUs crawl on.
        let flush = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
        let scale = (pairs as f32).recip();
        for tables in [targets, contexts] {
            let [a, b, c, d] = tables.map(|table| table.par_chunks_mut(TASK));
            (a, b, c, d)
                .into_par_iter()
                .for_each(move |(weights, sums, means, squares)| {
                    for ((weight, sum), (mean, square)) in weights
                        .iter_mut()
                        .zip(sums)
                        .zip(means.iter_mut().zip(squares))
                    {
                        let gradient = std::mem::take(sum) * scale;
                        *mean = flush(BETAS.0 * *mean + (1.0 - BETAS.0) * gradient);
                        *square = flush(BETAS.1 * *square + (1.0 - BETAS.1) * gradient * gradient);
                        *weight -= rate * *mean / ((*square * correction).sqrt() + 1e-8);
                    }
                });
        }
    }
}

#[cfg(test)]
mod tests;

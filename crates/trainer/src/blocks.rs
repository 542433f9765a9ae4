//! Negative sampling with no races: epochs of episodes, episodes of rounds, rounds of blocks.
//!
//! An episode makes the pairs of some chunks and sorts them into P × P blocks by shard. Each of its
//! P rounds then runs P blocks that share no shard. What a block does depends only on the seed and
//! its place in the run, so the order in which threads take blocks cannot show in the result.

use std::ops::Range;

use phrasemark_io::Result;
use phrasemark_simd::Level;
use rayon::prelude::*;

use crate::pairs::{PairMaker, Scratch};
use crate::random::{Sampler, Use, stream};
use crate::shards::{Blocks, Deal, Table};
use crate::train::Job;
use crate::update::{BATCH, Block, Loss};
use crate::{Settings, Summary};

/// Chunks in an episode: about two million tokens.
const EPISODE: usize = 64;
/// The learning rate ends at this share of its start, as in word2vec.
const LAST_RATE: f64 = 1e-4;

/// Returns the targets' vectors, one after another.
pub(crate) fn train(job: &Job, summary: &mut Summary) -> Result<Vec<f32>> {
    let Job { corpus, maker, counts, settings, seed, level, .. } = *job;
    // word2vec's distribution of negatives.
    let weights: Vec<f64> = counts.iter().map(|&count| (count as f64).powf(0.75)).collect();
    let deal = |place: &[usize]| Deal::new(counts.len(), settings.shards, &mut stream(seed, Use::Deal, place));
    let (targets, contexts) = (Table::zeros(deal(&[]), settings.dim)?, Table::zeros(deal(&[0]), settings.dim)?);
    let mut run = Run { settings, seed, level, targets, contexts, samplers: Vec::new(), blocks: Vec::new() };
    let mut start_value = job.start_values();
    for word in 0..counts.len() as u32 {
        run.targets.vector_mut(word)[..settings.dim].fill_with(&mut start_value);
    }
    for epoch in 0..settings.epochs as usize {
        // A word's negatives come from its contexts' shards, so each epoch mixes those anew.
        run.contexts.deal_again(deal(&[epoch]));
        run.samplers = run.contexts.deal.samplers(&weights);
        let mut loss = Loss::default();
        for first in (0..corpus.chunks()).step_by(EPISODE) {
            let end = corpus.chunks().min(first + EPISODE);
            summary.pairs += run.make_blocks(maker, epoch, first..end)?;
            let episode = run.update([epoch, first], job.share_done(epoch, first)..job.share_done(epoch, end));
            job.report(epoch, end, episode.mean() / ((1 + settings.negative) as f64 * std::f64::consts::LN_2))?;
            loss = loss.plus(episode);
        }
        for table in [&mut run.targets, &mut run.contexts] {
            table.shards_mut().into_iter().try_for_each(|shard| job.check_values(epoch, shard))?;
        }
        summary.losses.push(loss.mean());
    }
    // The contexts go first, so that the copy raises no peak in memory.
    let Run { mut targets, .. } = { run };
    let mut values = Vec::with_capacity(counts.len() * settings.dim);
    (0..counts.len() as u32).for_each(|word| values.extend_from_slice(&targets.vector_mut(word)[..settings.dim]));
    Ok(values)
}

struct Run<'a> {
    settings: &'a Settings,
    seed: u64,
    level: Level,
    targets: Table,
    contexts: Table,
    /// For each context shard.
    samplers: Vec<Sampler>,
    /// For each chunk of the episode.
    blocks: Vec<Blocks>,
}

impl Run<'_> {
    /// Returns how many pairs there are.
    fn make_blocks(&mut self, maker: &dyn PairMaker, epoch: usize, chunks: Range<usize>) -> Result<u64> {
        self.blocks.resize_with(chunks.len(), Blocks::default);
        let tasks = self.blocks.par_iter_mut().zip(chunks);
        let counts = tasks.map_init(Scratch::default, |scratch, (blocks, chunk)| {
            maker.make(epoch, chunk, scratch)?;
            blocks.sort(&scratch.pairs, &self.targets.deal, &self.contexts.deal);
            Ok(scratch.pairs.len() as u64)
        });
        counts.sum()
    }

    /// Runs an episode's rounds, which take the run from `share.start` to `share.end` of its way.
    fn update(&mut self, [epoch, episode]: [usize; 2], share: Range<f64>) -> Loss {
        let Settings { dim, negative, .. } = *self.settings;
        let (shards, stride) = (self.targets.deal.shards(), self.targets.stride);
        let (mut targets, mut contexts) = (self.targets.shards_mut(), self.contexts.shards_mut());
        let mut loss = Loss::default();
        for round in 0..shards {
            let done = share.start + (share.end - share.start) * round as f64 / shards as f64;
            let rate = (self.settings.first_rate() * (1.0 - done).max(LAST_RATE)) as f32;
            let tasks = targets.par_iter_mut().zip(&mut contexts).enumerate().with_max_len(1);
            let losses = tasks.map(|(shard, (targets, contexts))| {
                let context_shard = (shard + round) % shards;
                let block = shard * shards + context_shard;
                let pairs = self.blocks.iter().map(|chunk| chunk.block(block)).collect::<Vec<_>>().concat();
                let rng = &mut stream(self.seed, Use::Negatives, &[epoch, episode, block]);
                let draw = |_| self.samplers[context_shard].draw(rng);
                let negatives: Vec<u32> = (0..pairs.len().div_ceil(BATCH) * negative).map(draw).collect();
                self.level.run(Block { targets, contexts, dim, stride, pairs: &pairs, negatives: &negatives, rate })
            });
            loss = losses.collect::<Vec<_>>().into_iter().fold(loss, Loss::plus);
            contexts.rotate_left(1);
        }
        loss
    }
}

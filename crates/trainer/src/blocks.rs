//! Negative sampling with no races: epochs of episodes, episodes of rounds, rounds of blocks.
//!
//! An episode makes the pairs of some chunks and sorts them into P × P blocks by shard. Each of its
//! P rounds then runs P blocks that share no shard. What a block does depends only on the seed and
//! its place in the run, so the order in which threads take blocks cannot show in the result.

use std::ops::Range;
use std::time::Instant;

use phrasemark_io::Result;
use phrasemark_simd::Level;
use rayon::prelude::*;

use crate::pairs::{PairMaker, Scratch};
use crate::random::{Sampler, Use, stream};
use crate::resume::{Place, Saver};
use crate::shards::{Blocks, Deal, Table};
use crate::subwords::{self, Parts};
use crate::train::{Job, Learnt};
use crate::update::{BATCH, Block, Loss};
use crate::{Settings, schedule};

/// The learning rate ends at this share of its start, as in word2vec.
const LAST_RATE: f64 = 1e-4;

/// Chunks in an episode: two million tokens at up to 32 shards. More shards get more, so that their
/// blocks stay long and every thread has chunks to make pairs from.
pub(crate) fn episode(shards: usize) -> usize {
    (shards * shards / 16).clamp(64, 512)
}

pub(crate) fn train(job: &Job, mut saver: Saver) -> Result<Learnt> {
    let Job {
        corpus,
        maker,
        counts,
        settings,
        seed,
        level,
        ..
    } = *job;
    // word2vec's distribution of negatives.
    let weights: Vec<f64> = counts
        .par_iter()
        .map(|&count| (count as f64).powf(0.75))
        .collect();
    let deal = |place: &[usize]| {
        Deal::new(
            counts.len(),
            settings.shards,
            &mut stream(seed, Use::Deal, place),
        )
    };
    let (targets, contexts) = (
        Table::zeros(deal(&[]), settings.dim)?,
        Table::zeros(deal(&[0]), settings.dim)?,
    );
    let parts = settings
        .subwords
        .map(|subwords| Parts::new(job.names, settings.dim, subwords, job.start_values()));
    let mut run = Run {
        settings,
        seed,
        level,
        targets,
        contexts,
        parts,
        samplers: Vec::new(),
        blocks: Vec::new(),
    };
    let resumed = saver.resume(&mut run.tables())?;
    if resumed.is_none() {
        let mut start_value = job.start_values();
        (0..counts.len() as u32).for_each(|word| {
            run.targets.vector_mut(word)[..settings.dim].fill_with(&mut start_value)
        });
    }
    let (mut place, shards): (Place, _) = (resumed.unwrap_or_default(), run.targets.deal.shards());
    run.contexts.deal = deal(&[place.epoch]);
    let length = if run.parts.is_some() {
        subwords::EPISODE
    } else {
        episode(shards)
    };
    if shards == settings.shards && rayon::current_num_threads() > shards / 2 + 1 {
        log::info!(
            "{shards} shards keep few of these threads busy; give --shards twice their number, or more"
        );
    }
    for epoch in place.epoch..settings.epochs as usize {
        let (start, mut parallel, mut pairs, mut chains) = (Instant::now(), [0.0; 2], 0, 0);
        // A word's negatives come from its contexts' shards, so each epoch mixes those anew.
        run.contexts.deal_again(deal(&[epoch]));
        run.samplers = run.contexts.deal.samplers(&weights);
        let dealing = start.elapsed().as_secs_f64();
        for first in (place.chunk..corpus.chunks()).step_by(length) {
            let (end, started) = (corpus.chunks().min(first + length), Instant::now());
            let made = run.make_blocks(maker, epoch, first..end)?;
            let making = started.elapsed().as_secs_f64();
            run.parts
                .iter_mut()
                .for_each(|parts| parts.compose(&mut run.targets));
            let (loss, chain) = run.update(
                [epoch, first],
                job.share_done(epoch, first)..job.share_done(epoch, end),
            );
            run.parts
                .iter_mut()
                .for_each(|parts| parts.spread(&mut run.targets));
            parallel = [
                parallel[0] + making,
                parallel[1] + started.elapsed().as_secs_f64() - making,
            ];
            job.report(
                epoch,
                end,
                loss.mean() / ((1 + settings.negative) as f64 * std::f64::consts::LN_2),
            )?;
            (place.chunk, place.loss, pairs, chains) =
                (end, place.loss.plus(loss), pairs + made, chains + chain);
            place.summary.pairs += made;
            saver.offer(&place, &run.tables())?;
        }
        run.tables()
            .into_iter()
            .try_for_each(|table| job.check_values(epoch, table))?;
        place.end_epoch();
        job.log_epoch(&place.summary);
        let ([making, updating], all, room) = (
            parallel,
            start.elapsed().as_secs_f64(),
            pairs as f64 / chains.max(1) as f64,
        );
        log::debug!(
            "epoch {}: {all:.3} s; dealing {dealing:.3} s, pairs {making:.3} s, updates {updating:.3} s; work for {room:.1} threads",
            epoch + 1
        );
    }
    // The contexts go first, so that the copy raises no peak in memory.
    let Run {
        mut targets, parts, ..
    } = { run };
    if let Some(parts) = parts {
        return Ok(Learnt {
            values: parts.means(&Vec::from_iter(0..counts.len() as u32)),
            subwords: parts.shared,
            summary: place.summary,
        });
    }
    let mut values = Vec::with_capacity(counts.len() * settings.dim);
    (0..counts.len() as u32)
        .for_each(|word| values.extend_from_slice(&targets.vector_mut(word)[..settings.dim]));
    Ok(Learnt {
        values,
        subwords: Vec::new(),
        summary: place.summary,
    })
}

struct Run<'a> {
    settings: &'a Settings,
    seed: u64,
    level: Level,
    targets: Table,
    contexts: Table,
    parts: Option<Parts>,
    /// For each context shard.
    samplers: Vec<Sampler>,
    /// For each chunk of the episode.
    blocks: Vec<Blocks>,
}

impl Run<'_> {
    fn tables(&mut self) -> Vec<&mut [f32]> {
        let parts = self
            .parts
            .iter_mut()
            .flat_map(|parts| [&mut parts.own[..], &mut parts.shared]);
        [self.targets.values_mut(), self.contexts.values_mut()]
            .into_iter()
            .chain(parts)
            .collect()
    }

    /// Returns how many pairs there are.
    fn make_blocks(
        &mut self,
        maker: &dyn PairMaker,
        epoch: usize,
        chunks: Range<usize>,
    ) -> Result<u64> {
        self.blocks.resize_with(chunks.len(), Blocks::default);
        let tasks = self.blocks.par_iter_mut().zip(chunks);
        let counts = tasks.map_init(Scratch::default, |scratch, (blocks, chunk)| {
            maker.make(epoch, chunk, scratch)?;
            self.parts
                .iter()
                .for_each(|parts| parts.want(&scratch.pairs));
            blocks.sort(&scratch.pairs, &self.targets.deal, &self.contexts.deal);
            Ok(scratch.pairs.len() as u64)
        });
        counts.sum()
    }

    /// Runs an episode's rounds, which take the run from `share.start` to `share.end` of its way.
    /// Also returns the pairs in the longest chain of blocks, which no number of threads can shorten.
    fn update(&mut self, [epoch, episode]: [usize; 2], share: Range<f64>) -> (Loss, usize) {
        let Settings { dim, negative, .. } = *self.settings;
        let (shards, stride) = (self.targets.deal.shards(), self.targets.stride);
        let work = |round: usize, shard: usize, targets: &mut [f32], contexts: &mut [f32]| {
            let done = share.start + (share.end - share.start) * round as f64 / shards as f64;
            let rate = (self.settings.first_rate() * (1.0 - done).max(LAST_RATE)) as f32;

            let context_shard = (shard + round) % shards;
            let block = shard * shards + context_shard;
            let pairs = self
                .blocks
                .iter()
                .map(|chunk| chunk.block(block))
                .collect::<Vec<_>>()
                .concat();
            let rng = &mut stream(self.seed, Use::Negatives, &[epoch, episode, block]);
            let draw = |_| self.samplers[context_shard].draw(rng);
            let negatives: Vec<u32> = (0..pairs.len().div_ceil(BATCH) * negative)
                .map(draw)
                .collect();
            (
                self.level.run(Block {
                    targets,
                    contexts,
                    dim,
                    stride,
                    pairs: &pairs,
                    negatives: &negatives,
                    rate,
                }),
                pairs.len(),
            )
        };
        let (losses, chain) =
            schedule::run(self.targets.shards_mut(), self.contexts.shards_mut(), &work);
        (losses.into_iter().fold(Loss::default(), Loss::plus), chain)
    }
}

//! The training loop: epochs of episodes, episodes of rounds, rounds of blocks.
//!
//! An episode makes the pairs of some chunks and sorts them into P × P blocks by shard. Each of its
//! P rounds then runs P blocks that share no shard. What a block does depends only on the seed and
//! its place in the run, so the order in which threads take blocks cannot show in the result.

use std::ops::Range;

use phrasemark_corpus::EncodedCorpus;
use phrasemark_io::{Error, Progress, Result, thousands};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use rand::RngExt;
use rayon::prelude::*;

use crate::pairs::{PairMaker, Scratch};
use crate::random::{Sampler, Use, stream};
use crate::shards::{Blocks, Deal, Table};
use crate::update::{BATCH, Block, Loss};
use crate::{Model, Settings};

/// Chunks in an episode: about two million tokens.
const EPISODE: usize = 64;
/// The learning rate ends at this share of its start, as in word2vec.
const LAST_RATE: f64 = 1e-4;

/// What training did.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Pairs trained on, over all epochs.
    pub pairs: u64,
    /// The mean loss of a sample of each epoch's pairs.
    pub losses: Vec<f64>,
}

/// The result of training.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained {
    /// Each word's vector as a target, by falling frequency.
    pub vectors: Vectors,
    /// What it took.
    pub summary: Summary,
}

/// Trains a model. Progress is in tokens, over all epochs.
pub fn train(
    corpus: &EncodedCorpus,
    model: Model,
    settings: &Settings,
    seed: u64,
    level: Level,
    progress: Progress,
) -> Result<Trained> {
    settings.check()?;
    let words = &corpus.words()[..corpus.vocabulary_size(settings.min_count)];
    if words.is_empty() {
        let (tokens, highest, least) = (thousands(corpus.tokens()), corpus.counts()[0], settings.min_count);
        let problem = format!(
            "{tokens} tokens read, but the highest count, {highest}, is under the minimum count of {least}; lower --min-count or give more text"
        );
        return Err(Error::in_file(corpus.path(), problem));
    }
    let maker = PairMaker::new(corpus, model, settings, seed);
    // word2vec's distribution of negatives.
    let weights: Vec<f64> = corpus.counts()[..words.len()].iter().map(|&count| (count as f64).powf(0.75)).collect();
    let deal = |place: &[usize]| Deal::new(words.len(), settings.shards, &mut stream(seed, Use::Deal, place));
    let (targets, contexts) = (Table::zeros(deal(&[]), settings.dim)?, Table::zeros(deal(&[0]), settings.dim)?);
    let mut run = Run { settings, seed, level, targets, contexts, samplers: Vec::new(), blocks: Vec::new() };
    let (rng, bound) = (&mut stream(seed, Use::Weights, &[]), 1.0 / settings.dim as f32);
    for word in 0..words.len() as u32 {
        run.targets.vector_mut(word)[..settings.dim].fill_with(|| rng.random_range(-bound..bound));
    }

    let total = corpus.tokens() * u64::from(settings.epochs);
    let mut summary = Summary::default();
    for epoch in 0..settings.epochs as usize {
        // A word's negatives come from its contexts' shards, so each epoch mixes those anew.
        run.contexts.deal_again(deal(&[epoch]));
        run.samplers = run.contexts.deal.samplers(&weights);
        let mut loss = Loss::default();
        for first in (0..corpus.chunks()).step_by(EPISODE) {
            let chunks = first..corpus.chunks().min(first + EPISODE);
            let done = |chunk| epoch as u64 * corpus.tokens() + corpus.tokens_before(chunk);
            let share = |chunk| done(chunk) as f64 / total as f64;
            summary.pairs += run.make_blocks(&maker, epoch, chunks.clone())?;
            let episode = run.update([epoch, first], share(chunks.start)..share(chunks.end));
            // Untrained vectors lose ln 2 on each score. Ten times that is no bad start, but a blow-up.
            if episode.mean().is_nan() || episode.mean() > 7.0 * (1 + settings.negative) as f64 {
                return Err(diverged(epoch, settings));
            }
            loss = loss.plus(episode);
            progress(done(chunks.end), total);
        }
        summary.losses.push(loss.mean());
    }
    if summary.pairs == 0 {
        let problem = "no word has a context left to train on; give longer paragraphs or more text, or pass --sample 0";
        return Err(Error::in_file(corpus.path(), problem));
    }

    let Run { mut targets, .. } = { run };
    let mut values = Vec::with_capacity(words.len() * settings.dim);
    (0..words.len() as u32).for_each(|word| values.extend_from_slice(&targets.vector_mut(word)[..settings.dim]));
    // The loss is only sampled, so look at every value too; a square must fit in an `f32`.
    if !values.iter().all(|value| value.abs() < 1e18) {
        return Err(diverged(settings.epochs as usize - 1, settings));
    }
    Ok(Trained { vectors: Vectors::new(words.iter().map(String::as_str), settings.dim, values)?, summary })
}

fn diverged(epoch: usize, settings: &Settings) -> Error {
    let (epoch, rate) = (epoch + 1, settings.learning_rate);
    Error::Diverged(format!("training diverged in epoch {epoch} at a learning rate of {rate:?}; lower --learning-rate"))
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
    fn make_blocks(&mut self, maker: &PairMaker, epoch: usize, chunks: Range<usize>) -> Result<u64> {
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
        let Settings { dim, negative, learning_rate, .. } = *self.settings;
        let (shards, stride) = (self.targets.deal.shards(), self.targets.stride);
        let (mut targets, mut contexts) = (self.targets.shards_mut(), self.contexts.shards_mut());
        let mut loss = Loss::default();
        for round in 0..shards {
            let done = share.start + (share.end - share.start) * round as f64 / shards as f64;
            let rate = (learning_rate * (1.0 - done).max(LAST_RATE)) as f32;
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

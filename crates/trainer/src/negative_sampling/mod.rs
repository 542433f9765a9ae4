//! Negative sampling without data races.
//!
//! An epoch is a series of episodes. An episode makes the pairs of some chunks, and sorts them into
//! P × P blocks by the shards of their target and context. Each of its P rounds then runs P blocks
//! that share no shard. What a block does depends only on the seed and its position in the run, so
//! the order in which threads take blocks cannot affect the result.

mod alias;
mod blocks;
mod embeddings;
mod kernel;
mod partition;
mod schedule;
mod subwords;
mod timing;

use std::f64::consts::LN_2;
use std::ops::Range;
use std::time::Instant;

use phrasemark_corpus::internal::chunk_count;
use phrasemark_io::Result;
use phrasemark_simd::internal::run_kernel;
use rayon::prelude::*;

use self::alias::AliasSampler;
use self::blocks::{BlockedPairs, block_index, interleave};
use self::embeddings::ShardedEmbeddings;
pub(crate) use self::embeddings::row_stride;
use self::kernel::{BATCH, BlockUpdate};
use self::partition::Partition;
pub(crate) use self::partition::shard_count;
use self::schedule::{BlockOutcome, EpisodeOutcome, Slot};
use self::subwords::SubwordEmbeddings;
use self::timing::EpochTiming;
use crate::checkpoint::{RunCheckpoint, RunState};
use crate::job::{Job, Learnt};
use crate::pairs::Scratch;
use crate::random::{Purpose, stream};
use crate::summary::{Loss, Summary};

/// The learning rate falls linearly, but not below this fraction of its start, as in word2vec.
const MIN_RATE_FRACTION: f64 = 1e-4;
/// Negatives are drawn in proportion to their counts raised to this power, as in word2vec.
const NOISE_EXPONENT: f64 = 0.75;

/// The chunks in an episode: two million tokens at up to 32 shards. More shards get more, so that
/// their blocks stay long and every thread has chunks to make pairs from.
pub(crate) fn episode_chunks(shards: usize) -> usize {
    (shards * shards / 16).clamp(64, 512)
}

pub(crate) fn train(job: &Job, mut checkpoint: RunCheckpoint) -> Result<Learnt> {
    let mut trainer = Trainer::new(job)?;
    let mut state = match checkpoint.resume(&mut trainer.matrices())? {
        Some(state) => state,
        None => {
            trainer.initialize_targets();
            RunState::new(())
        }
    };
    // A checkpoint holds the contexts as the partition of its epoch laid them out.
    trainer.contexts.partition = context_partition(job, state.epoch);

    let shards = trainer.shards();
    if shards == job.settings.shards && rayon::current_num_threads() > shards / 2 + 1 {
        log::info!(
            "{shards} shards keep few of these threads busy; give --shards twice their number, \
             or more"
        );
    }
    while state.epoch < job.settings.epochs as usize {
        trainer.run_epoch(&mut state, &mut checkpoint)?;
    }
    Ok(trainer.finish(state.summary))
}

fn target_partition(job: &Job) -> Partition {
    let mut rng = stream(job.seed, Purpose::Partition, &[]);
    Partition::new(job.words(), job.settings.shards, &mut rng)
}

/// A word's negatives come from its contexts' shards, so each epoch partitions the contexts anew.
fn context_partition(job: &Job, epoch: usize) -> Partition {
    let mut rng = stream(job.seed, Purpose::Partition, &[epoch]);
    Partition::new(job.words(), job.settings.shards, &mut rng)
}

struct Trainer<'a> {
    job: &'a Job<'a>,
    targets: ShardedEmbeddings,
    contexts: ShardedEmbeddings,
    subwords: Option<SubwordEmbeddings>,
    /// Each word's weight in the distribution of negatives.
    noise_weights: Vec<f64>,
    /// The pairs of each chunk of the current episode.
    chunk_pairs: Vec<BlockedPairs>,
}

impl<'a> Trainer<'a> {
    fn new(job: &'a Job) -> Result<Self> {
        let dim = job.settings.dim;
        let targets = ShardedEmbeddings::zeros(target_partition(job), dim)?;
        let contexts = ShardedEmbeddings::zeros(context_partition(job, 0), dim)?;
        let subwords = job.settings.subwords.map(|subwords| {
            SubwordEmbeddings::new(
                &job.vocabulary.names,
                dim,
                subwords,
                job.level,
                job.initializer(),
            )
        });
        let counts = job.vocabulary.counts.par_iter();
        let noise_weights = counts
            .map(|&count| (count as f64).powf(NOISE_EXPONENT))
            .collect();
        Ok(Self {
            job,
            targets,
            contexts,
            subwords,
            noise_weights,
            chunk_pairs: Vec::new(),
        })
    }

    fn initialize_targets(&mut self) {
        let mut initializer = self.job.initializer();
        for word in 0..self.job.words() as u32 {
            self.targets.vector_mut(word).fill_with(&mut initializer);
        }
    }

    fn shards(&self) -> usize {
        self.targets.partition.shards()
    }

    /// Every matrix of weights, in the order in which a checkpoint holds them.
    fn matrices(&mut self) -> Vec<&mut [f32]> {
        let mut matrices = vec![self.targets.values_mut(), self.contexts.values_mut()];
        if let Some(subwords) = &mut self.subwords {
            matrices.push(&mut subwords.word_rows);
            matrices.push(&mut subwords.bucket_rows);
        }
        matrices
    }

    /// Runs what is left of the current epoch.
    fn run_epoch(&mut self, state: &mut RunState, checkpoint: &mut RunCheckpoint) -> Result<()> {
        let job = self.job;
        let epoch = state.epoch;
        let mut timing = EpochTiming::start();

        let started = Instant::now();
        self.contexts.repartition(context_partition(job, epoch));
        let samplers = self.contexts.partition.samplers(&self.noise_weights);
        timing.partitioning = started.elapsed();

        let episode_length = match self.subwords {
            Some(_) => subwords::EPISODE_CHUNKS,
            None => episode_chunks(self.shards()),
        };
        // With untrained vectors, each of a pair's scores has a loss of ln 2.
        let untrained_loss = (1 + job.settings.negative) as f64 * LN_2;
        while state.chunk < chunk_count(job.corpus) {
            let end = chunk_count(job.corpus).min(state.chunk + episode_length);
            let episode = Episode {
                epoch,
                chunks: state.chunk..end,
            };

            let started = Instant::now();
            let pairs = self.make_pairs(&episode)?;
            timing.making_pairs += started.elapsed();
            timing.pairs += pairs;

            let started = Instant::now();
            let outcome = self.update(&episode, &samplers);
            timing.updating += started.elapsed();
            timing.critical_path += outcome.critical_path;

            let loss: Loss = outcome.results.into_iter().sum();
            job.check_loss(epoch, loss.mean() / untrained_loss)?;
            job.report_progress(epoch, end)?;
            state.chunk = end;
            state.loss += loss;
            state.summary.pairs += pairs;
            checkpoint.save_if_due(state, &self.matrices())?;
        }

        for matrix in self.matrices() {
            job.check_weights(epoch, matrix)?;
        }
        state.end_epoch();
        job.log_epoch(&state.summary);
        timing.log(epoch);
        Ok(())
    }

    /// Makes an episode's pairs and sorts them into blocks. Returns how many there are.
    fn make_pairs(&mut self, episode: &Episode) -> Result<u64> {
        self.chunk_pairs
            .resize_with(episode.chunks.len(), BlockedPairs::default);
        let tasks = self.chunk_pairs.par_iter_mut().zip(episode.chunks.clone());
        let counts = tasks.map_init(Scratch::default, |scratch, (sorted, chunk)| {
            self.job.maker.make(episode.epoch, chunk, scratch)?;
            if let Some(subwords) = &self.subwords {
                subwords.mark_targets(&scratch.pairs);
            }
            sorted.sort_from(
                &scratch.pairs,
                &self.targets.partition,
                &self.contexts.partition,
            );
            Ok(scratch.pairs.len() as u64)
        });
        counts.sum()
    }

    /// Trains on all of an episode's blocks, given a sampler of negatives for each context shard.
    fn update(&mut self, episode: &Episode, samplers: &[AliasSampler]) -> EpisodeOutcome<Loss> {
        let block_trainer = BlockTrainer {
            job: self.job,
            episode,
            shards: self.shards(),
            chunk_pairs: &self.chunk_pairs,
            samplers,
        };
        let mut run_blocks = |targets: &mut ShardedEmbeddings| {
            schedule::run(
                targets.shards_mut(),
                self.contexts.shards_mut(),
                &|slot, targets, contexts| block_trainer.train(slot, targets, contexts),
            )
        };
        let Some(subwords) = &mut self.subwords else {
            return run_blocks(&mut self.targets);
        };
        subwords.compose(&mut self.targets);
        let outcome = run_blocks(&mut self.targets);
        subwords.propagate(&self.targets);
        outcome
    }

    fn finish(self, summary: Summary) -> Learnt {
        // These are freed first, so that copying the vectors does not raise the peak of memory.
        drop(self.contexts);
        drop(self.chunk_pairs);
        drop(self.noise_weights);

        let words: Vec<u32> = (0..self.job.words() as u32).collect();
        if let Some(subwords) = self.subwords {
            let mut word_vectors = vec![0.0; subwords.word_rows.len()];
            subwords.write_means(&words, &mut word_vectors);
            return Learnt {
                word_vectors,
                bucket_vectors: subwords.bucket_rows,
                summary,
            };
        }
        let mut word_vectors = Vec::with_capacity(words.len() * self.job.settings.dim);
        for word in words {
            word_vectors.extend_from_slice(self.targets.vector(word));
        }
        Learnt {
            word_vectors,
            bucket_vectors: Vec::new(),
            summary,
        }
    }
}

/// The part of an epoch whose pairs are in memory at once.
struct Episode {
    epoch: usize,
    chunks: Range<usize>,
}

/// The read-only inputs of an episode's blocks.
struct BlockTrainer<'a> {
    job: &'a Job<'a>,
    episode: &'a Episode,
    shards: usize,
    chunk_pairs: &'a [BlockedPairs],
    samplers: &'a [AliasSampler],
}

impl BlockTrainer<'_> {
    fn train(&self, slot: Slot, targets: &mut [f32], contexts: &mut [f32]) -> BlockOutcome<Loss> {
        let settings = self.job.settings;
        let context_shard = slot.context_shard(self.shards);
        let block = block_index(slot.target_shard, context_shard, self.shards);
        let parts: Vec<_> = self
            .chunk_pairs
            .iter()
            .map(|chunk| chunk.block(block))
            .collect();
        let pairs = interleave(&parts.concat());

        let position = [self.episode.epoch, self.episode.chunks.start, block];
        let mut rng = stream(self.job.seed, Purpose::Negatives, &position);
        let sampler = &self.samplers[context_shard];
        let negative_count = pairs.len().div_ceil(BATCH) * settings.negative;
        let negatives: Vec<u32> = (0..negative_count)
            .map(|_| sampler.draw(&mut rng))
            .collect();

        let update = BlockUpdate {
            targets,
            contexts,
            dim: settings.dim,
            stride: row_stride(settings.dim),
            pairs: &pairs,
            negatives: &negatives,
            rate: self.learning_rate(slot.round),
        };
        BlockOutcome {
            result: run_kernel(self.job.level, update),
            pairs: pairs.len(),
        }
    }

    fn learning_rate(&self, round: usize) -> f32 {
        let Episode { epoch, chunks } = self.episode;
        let start = self.job.fraction_done(*epoch, chunks.start);
        let end = self.job.fraction_done(*epoch, chunks.end);
        let done = start + (end - start) * round as f64 / self.shards as f64;
        (self.job.settings.initial_rate() * (1.0 - done).max(MIN_RATE_FRACTION)) as f32
    }
}

#[cfg(test)]
mod tests;

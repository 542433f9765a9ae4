//! Sorts pairs into blocks. A block holds the pairs of one target shard and one context shard.

use super::kernel::BATCH;
use super::partition::Partition;
use crate::pairs::Pair;

/// The number of the block for two shards.
#[inline(always)]
pub(super) fn block_index(target_shard: usize, context_shard: usize, shards: usize) -> usize {
    target_shard * shards + context_shard
}

/// Reorders a block's pairs so that those of a batch come from places far apart in the text.
///
/// Neighbours often share a word, and a batch takes all its steps from the same old vectors, so
/// their steps would add up and overshoot. In the text's order, analogies are over a point worse.
pub(super) fn interleave(pairs: &[Pair]) -> Vec<Pair> {
    let batches = pairs.len().div_ceil(BATCH);
    let mut interleaved = Vec::with_capacity(pairs.len());
    for first in 0..batches {
        interleaved.extend(pairs[first..].iter().step_by(batches));
    }
    interleaved
}

/// One chunk's pairs, grouped by block. They hold rows of their shards, and not word ids.
#[derive(Default)]
pub(super) struct BlockedPairs {
    pairs: Vec<Pair>,
    /// Where each block ends in `pairs`.
    ends: Vec<u32>,
}

impl BlockedPairs {
    /// Replaces the content with `pairs`, by a stable counting sort.
    pub fn sort_from(&mut self, pairs: &[Pair], targets: &Partition, contexts: &Partition) {
        let shards = contexts.shards();
        let block_of = |pair: &Pair| {
            block_index(
                targets.shard(pair.target),
                contexts.shard(pair.context),
                shards,
            )
        };

        // Each entry is first its block's size, then its next free place, and so at last its end.
        self.ends.clear();
        self.ends.resize(targets.shards() * shards, 0);
        for pair in pairs {
            self.ends[block_of(pair)] += 1;
        }
        let mut start = 0;
        for entry in &mut self.ends {
            let size = *entry;
            *entry = start;
            start += size;
        }
        self.pairs.resize(pairs.len(), Pair::default());
        for pair in pairs {
            let next = &mut self.ends[block_of(pair)];
            self.pairs[*next as usize] = Pair {
                target: targets.row(pair.target),
                context: contexts.row(pair.context),
            };
            *next += 1;
        }
    }

    pub fn block(&self, index: usize) -> &[Pair] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.pairs[start as usize..self.ends[index] as usize]
    }
}

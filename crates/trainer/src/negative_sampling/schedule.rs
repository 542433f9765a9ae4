//! Runs an episode's blocks, each as soon as its two shards are free.
//!
//! In round r, target shard s meets context shard s + r. Every shard goes through its rounds in
//! order, which is all that the result depends on, so no thread waits for a whole round to end.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::Scope;

/// A block's place in the schedule.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub round: usize,
    pub target_shard: usize,
}

impl Slot {
    pub fn context_shard(self, shards: usize) -> usize {
        (self.target_shard + self.round) % shards
    }

    /// The slot that takes this one's target shard next.
    fn next_for_targets(self) -> Self {
        Self {
            round: self.round + 1,
            ..self
        }
    }

    /// The slot that takes this one's context shard next.
    fn next_for_contexts(self, shards: usize) -> Self {
        Self {
            round: self.round + 1,
            target_shard: (self.target_shard + shards - 1) % shards,
        }
    }
}

/// What training on one block gives.
pub(super) struct BlockOutcome<T> {
    pub result: T,
    /// The number of pairs in the block, which measures its cost.
    pub pairs: usize,
}

/// What training on all the blocks gives.
pub(super) struct EpisodeOutcome<T> {
    /// Each block's result, by round and then by target shard.
    pub results: Vec<T>,
    /// The pairs in the longest chain of dependent blocks, which no number of threads can shorten.
    pub critical_path: usize,
}

/// Trains on one block, given its target shard and its context shard.
type TrainBlock<'a, T> = &'a (dyn Fn(Slot, &mut [f32], &mut [f32]) -> BlockOutcome<T> + Sync);

/// A shard that no block is using.
struct FreeShard<'a> {
    values: &'a mut [f32],
    /// The pairs in the longest chain of blocks that led up to its release.
    critical_path: usize,
}

struct FinishedBlock<T> {
    result: T,
    critical_path: usize,
}

struct Schedule<'a, T> {
    shards: usize,
    train: TrainBlock<'a, T>,
    /// For each slot, whichever of its two shards became free first.
    waiting: Vec<Mutex<Option<FreeShard<'a>>>>,
    finished: Vec<OnceLock<FinishedBlock<T>>>,
}

/// Calls `train` once for each target shard with each context shard.
pub(super) fn run<'a, T: Send + Sync>(
    targets: Vec<&'a mut [f32]>,
    contexts: Vec<&'a mut [f32]>,
    train: TrainBlock<'a, T>,
) -> EpisodeOutcome<T> {
    let shards = targets.len();
    let slots = shards * shards;
    let schedule = Schedule {
        shards,
        train,
        waiting: (0..slots).map(|_| Mutex::default()).collect(),
        finished: (0..slots).map(|_| OnceLock::new()).collect(),
    };
    rayon::scope(|scope| {
        let unused = |values| FreeShard {
            values,
            critical_path: 0,
        };
        for (target_shard, (targets, contexts)) in targets.into_iter().zip(contexts).enumerate() {
            let slot = Slot {
                round: 0,
                target_shard,
            };
            schedule.spawn(scope, slot, unused(targets), unused(contexts));
        }
    });

    let mut results = Vec::with_capacity(slots);
    let mut critical_path = 0;
    for block in schedule
        .finished
        .into_iter()
        .filter_map(OnceLock::into_inner)
    {
        results.push(block.result);
        critical_path = critical_path.max(block.critical_path);
    }
    EpisodeOutcome {
        results,
        critical_path,
    }
}

impl<'a, T: Send + Sync> Schedule<'a, T> {
    fn index(&self, slot: Slot) -> usize {
        slot.round * self.shards + slot.target_shard
    }

    /// Runs a block, and then any block that was waiting for one of its shards.
    fn spawn<'s>(
        &'s self,
        scope: &Scope<'s>,
        slot: Slot,
        mut targets: FreeShard<'a>,
        mut contexts: FreeShard<'a>,
    ) {
        // A thread takes its newest task first, which has a shard that is still in its cache.
        scope.spawn(move |scope| {
            let BlockOutcome { result, pairs } =
                (self.train)(slot, targets.values, contexts.values);
            let critical_path = targets.critical_path.max(contexts.critical_path) + pairs;
            self.finished[self.index(slot)].get_or_init(|| FinishedBlock {
                result,
                critical_path,
            });
            if slot.round + 1 == self.shards {
                return;
            }
            targets.critical_path = critical_path;
            contexts.critical_path = critical_path;

            let next = slot.next_for_targets();
            self.hand_over(next, targets, |targets, contexts| {
                self.spawn(scope, next, targets, contexts)
            });
            let next = slot.next_for_contexts(self.shards);
            self.hand_over(next, contexts, |contexts, targets| {
                self.spawn(scope, next, targets, contexts)
            });
        });
    }

    /// Leaves `shard` to wait at `slot`. If the slot's other shard is already waiting, this instead
    /// calls `start` with `shard` and that one.
    fn hand_over(
        &self,
        slot: Slot,
        shard: FreeShard<'a>,
        start: impl FnOnce(FreeShard<'a>, FreeShard<'a>),
    ) {
        let mut waiting = self.waiting[self.index(slot)]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        match waiting.take() {
            Some(other) => start(shard, other),
            None => *waiting = Some(shard),
        }
    }
}

//! Runs an episode's blocks, each as soon as its two shards are free.
//!
//! In round r, target shard s meets context shard s + r. Every shard goes through its rounds in
//! order, which is all that the result depends on, so no thread waits for a whole round to end.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::Scope;

/// Trains on (round, target shard), given its targets and contexts. Returns its number of pairs too.
type Work<'a, T> = &'a (dyn Fn(usize, usize, &mut [f32], &mut [f32]) -> (T, usize) + Sync);

/// A shard, and the pairs in the longest chain of blocks that had to run before it got here.
type Traveller<'a> = (&'a mut [f32], usize);

struct Schedule<'a, T> {
    shards: usize,
    work: Work<'a, T>,
    /// For each block, by round: whichever of its two shards came first.
    waiting: Vec<Mutex<Option<Traveller<'a>>>>,
    done: Vec<OnceLock<(T, usize)>>,
}

/// Returns each block's result, round by round, and the pairs in the longest chain of blocks.
pub(crate) fn run<'a, T: Send + Sync>(
    targets: Vec<&'a mut [f32]>,
    contexts: Vec<&'a mut [f32]>,
    work: Work<'a, T>,
) -> (Vec<T>, usize) {
    let (shards, blocks) = (targets.len(), 0..targets.len().pow(2));
    let schedule = Schedule {
        shards,
        work,
        waiting: blocks.clone().map(|_| Mutex::default()).collect(),
        done: blocks.map(|_| OnceLock::new()).collect(),
    };
    rayon::scope(|scope| {
        for (shard, (targets, contexts)) in targets.into_iter().zip(contexts).enumerate() {
            schedule.start(scope, [0, shard], (targets, 0), (contexts, 0));
        }
    });
    let (results, chains): (Vec<T>, Vec<usize>) = schedule
        .done
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .unzip();
    (results, chains.into_iter().max().unwrap_or(0))
}

impl<'a, T: Send + Sync> Schedule<'a, T> {
    fn start<'s>(
        &'s self,
        scope: &Scope<'s>,
        [round, shard]: [usize; 2],
        targets: Traveller<'a>,
        contexts: Traveller<'a>,
    ) {
        // A thread takes its newest task first, which has a shard that is still in its cache.
        scope.spawn(move |scope| {
            let (result, pairs) = (self.work)(round, shard, targets.0, contexts.0);
            let chain = targets.1.max(contexts.1) + pairs;
            self.done[round * self.shards + shard].get_or_init(|| (result, chain));
            let next = [
                [round + 1, shard],
                [round + 1, (shard + self.shards - 1) % self.shards],
            ];
            if let Some((targets, contexts)) = self.meet(next[0], (targets.0, chain)) {
                self.start(scope, next[0], targets, contexts);
            }
            if let Some((contexts, targets)) = self.meet(next[1], (contexts.0, chain)) {
                self.start(scope, next[1], targets, contexts);
            }
        });
    }

    /// Leaves a shard at its next block, or returns it with the one that was waiting there.
    fn meet(
        &self,
        [round, shard]: [usize; 2],
        own: Traveller<'a>,
    ) -> Option<(Traveller<'a>, Traveller<'a>)> {
        let mut place = self
            .waiting
            .get(round * self.shards + shard)?
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let Some(other) = place.take() else {
            *place = Some(own);
            return None;
        };
        Some((own, other))
    }
}

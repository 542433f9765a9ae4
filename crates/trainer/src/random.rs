//! Random streams that follow from the seed and a position in the run, never from a thread.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

pub(crate) type Rng = Xoshiro256PlusPlus;

/// What a stream is for. The numbers go into the seeds, so changing one changes every result.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Weights = 0,
    Partition = 1,
    Pairs = 2,
    Negatives = 3,
    Placebo = 4,
}

/// The stream for one purpose at one position, such as `[epoch, chunk]`.
pub(crate) fn stream(seed: u64, purpose: Purpose, position: &[usize]) -> Rng {
    let mut rng = split(Rng::seed_from_u64(seed), purpose as u64);
    for &index in position {
        rng = split(rng, index as u64);
    }
    rng
}

/// Derives the child stream with this index.
fn split(mut parent: Rng, index: u64) -> Rng {
    Rng::seed_from_u64(parent.next_u64() ^ index)
}

/// A random number below `bound`. It takes no branch, at the cost of a bias under `bound` / 2³².
#[inline(always)]
pub(crate) fn below(rng: &mut Rng, bound: usize) -> usize {
    ((u64::from(rng.next_u32()) * bound as u64) >> 32) as usize
}

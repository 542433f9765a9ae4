//! Random streams that follow from the seed and a place in the run, never from a thread.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

pub(crate) type Rng = Xoshiro256PlusPlus;

/// What a stream is for.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Weights,
    Deal,
    Pairs,
    Negatives,
    Placebo,
}

/// The stream for one use at one place, such as `[epoch, chunk]`.
pub(crate) fn stream(seed: u64, purpose: Use, place: &[usize]) -> Rng {
    let parts = [purpose as usize].into_iter().chain(place.iter().copied());
    parts.fold(Rng::seed_from_u64(seed), |mut rng, part| Rng::seed_from_u64(rng.next_u64() ^ part as u64))
}

/// A number below `bound`. Its bias, under `bound` / 2³², buys a draw with no branch.
#[inline(always)]
pub(crate) fn below(rng: &mut Rng, bound: usize) -> usize {
    ((u64::from(rng.next_u32()) * bound as u64) >> 32) as usize
}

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
    parts.fold(Rng::seed_from_u64(seed), |mut rng, part| {
        Rng::seed_from_u64(rng.next_u64() ^ part as u64)
    })
}

/// A number below `bound`. Its bias, under `bound` / 2³², buys a draw with no branch.
#[inline(always)]
pub(crate) fn below(rng: &mut Rng, bound: usize) -> usize {
    ((u64::from(rng.next_u32()) * bound as u64) >> 32) as usize
}

/// Draws indexes by weight, with Walker's alias method.
///
/// `rand_distr` has one too, but its two draws and its branch took 8% of all training time.
pub(crate) struct Sampler {
    /// For each index: its chance, out of 2³², of standing, and the index that otherwise replaces it.
    cells: Vec<(u32, u32)>,
}

impl Sampler {
    pub fn new(mut weights: Vec<f64>) -> Self {
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let mut cells: Vec<_> = (0..weights.len() as u32)
            .map(|index| (u32::MAX, index))
            .collect();
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..weights.len()).partition(|at| weights[*at] < mean);
        while let (Some(small), Some(&large)) = (light.pop(), heavy.last()) {
            cells[small] = (
                (weights[small] / mean * f64::from(u32::MAX)) as u32,
                large as u32,
            );
            weights[large] -= mean - weights[small];
            light.extend(heavy.pop_if(|large| weights[*large] < mean));
        }
        Self { cells }
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut Rng) -> u32 {
        let bits = rng.next_u64();
        let index = ((bits >> 32) * self.cells.len() as u64) >> 32;
        let (chance, other) = self.cells[index as usize];
        std::hint::select_unpredictable((bits as u32) < chance, index as u32, other)
    }
}

//! Draws indexes in proportion to their weights, with Walker's alias method.
//!
//! `rand_distr` has such a sampler too, but its two draws and its branch cost 8% of training time.

use rand::Rng as _;

use crate::random::Rng;

pub(super) struct AliasSampler {
    /// One cell for each index.
    cells: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct Cell {
    /// The chance, out of 2³², that a draw of this cell gives its own index.
    threshold: u32,
    /// The index that it gives otherwise.
    alias: u32,
}

impl AliasSampler {
    pub fn new(mut weights: Vec<f64>) -> Self {
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        let mut cells = Vec::with_capacity(weights.len());
        let mut light = Vec::new();
        let mut heavy = Vec::new();
        for (index, &weight) in weights.iter().enumerate() {
            cells.push(Cell {
                threshold: u32::MAX,
                alias: index as u32,
            });
            if weight < mean {
                light.push(index);
            } else {
                heavy.push(index);
            }
        }
        // Each light index fills its cell up to the mean with weight from a heavy one.
        while let Some(small) = light.pop()
            && let Some(&large) = heavy.last()
        {
            cells[small] = Cell {
                threshold: (weights[small] / mean * f64::from(u32::MAX)) as u32,
                alias: large as u32,
            };
            weights[large] -= mean - weights[small];
            if weights[large] < mean {
                heavy.pop();
                light.push(large);
            }
        }
        Self { cells }
    }

    #[inline(always)]
    pub fn draw(&self, rng: &mut Rng) -> u32 {
        // The high half of one draw picks the cell, and the low half picks within it.
        let bits = rng.next_u64();
        let index = ((bits >> 32) * self.cells.len() as u64) >> 32;
        let Cell { threshold, alias } = self.cells[index as usize];
        std::hint::select_unpredictable((bits as u32) < threshold, index as u32, alias)
    }
}

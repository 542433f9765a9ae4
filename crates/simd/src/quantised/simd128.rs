//! The quantised product in WebAssembly, which multiplies no bytes but has a dot product of 16-bit pairs.
//!
//! The other kernels keep their sums in registers. V8 would spill those, since it puts a loop's loads
//! before all its arithmetic. So this one keeps a step's inputs in registers, and its sums in memory.

use std::arch::wasm32::{i32x4_add, i32x4_dot_i16x8, i32x4_splat, u32x4_splat, v128};

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Product, STEP, add_scaled, round_row};

/// The columns whose sums fill a register.
const TILE_COLUMNS: usize = 4;
const STEP_PAIRS: usize = STEP / 2;

/// The weights again, in 16 bits. For each step and each tile, a register holds one pair of terms.
#[derive(Clone, Debug)]
pub(super) struct WideWeights(Vec<[v128; STEP_PAIRS]>);

impl WideWeights {
    /// `levels` are whole rows of this many columns.
    pub fn new(levels: &[i8], columns: usize) -> Self {
        let tiles = columns.div_ceil(TILE_COLUMNS);
        let steps = (levels.len() / columns).div_ceil(STEP);
        let mut registers = vec![[i32x4_splat(0); STEP_PAIRS]; steps * tiles];
        let tiled: &mut [[[[i16; 2]; TILE_COLUMNS]; STEP_PAIRS]] = cast_slice_mut(&mut registers);
        for (row, levels) in levels.chunks(columns).enumerate() {
            for (column, &level) in levels.iter().enumerate() {
                let tile = &mut tiled[row / STEP * tiles + column / TILE_COLUMNS];
                tile[row % STEP / 2][column % TILE_COLUMNS][row % 2] = level.into();
            }
        }
        Self(registers)
    }
}

pub(super) fn add_product(Product { c, a, b }: Product) {
    let columns = b.scales.len();
    let tiles = columns.div_ceil(TILE_COLUMNS);
    let steps = b.rows.div_ceil(STEP);
    let mut bytes = vec![0; steps * STEP];
    let mut inputs = vec![[0; STEP_PAIRS]; 2 * steps];
    let mut sums = vec![i32x4_splat(0); 2 * tiles];
    for (c, a) in c.chunks_mut(2 * columns).zip(a.chunks(2 * b.rows)) {
        let mut row_scales = [0.0; 2];
        for (row, (values, pairs)) in a.chunks(b.rows).zip(inputs.chunks_mut(steps)).enumerate() {
            row_scales[row] = round_row(values, &mut bytes);
            for (input, &byte) in cast_slice_mut::<_, i16>(pairs).iter_mut().zip(&bytes) {
                *input = byte.into();
            }
        }
        sums.fill(i32x4_splat(0));
        let (first_sums, second_sums) = sums.split_at_mut(tiles);
        for (step, weights) in b.wide.0.chunks_exact(tiles).enumerate() {
            let first = inputs[step].map(|pair| u32x4_splat(pair));
            if a.len() == b.rows {
                for (sum, weights) in first_sums.iter_mut().zip(weights) {
                    *sum = add_step(*sum, *weights, first);
                }
                continue;
            }
            let second = inputs[steps + step].map(|pair| u32x4_splat(pair));
            let both = first_sums.iter_mut().zip(&mut *second_sums);
            for ((first_sum, second_sum), &weights) in both.zip(weights) {
                *first_sum = add_step(*first_sum, weights, first);
                *second_sum = add_step(*second_sum, weights, second);
            }
        }
        for ((c, sums), scale) in c
            .chunks_mut(columns)
            .zip(sums.chunks(tiles))
            .zip(row_scales)
        {
            add_scaled(c, cast_slice(sums), &b.offsets, &b.scales, scale);
        }
    }
}

#[inline(always)]
fn add_step(mut sum: v128, weights: [v128; STEP_PAIRS], inputs: [v128; STEP_PAIRS]) -> v128 {
    for (weights, inputs) in weights.into_iter().zip(inputs) {
        sum = i32x4_add(sum, i32x4_dot_i16x8(weights, inputs));
    }
    sum
}

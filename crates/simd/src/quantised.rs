//! Matrix products in 7-bit integers.
//!
//! Seven bits let x86 add four products in 16 bits with no overflow, which nearly doubles its speed
//! over eight. The sums are exact, so every instruction set gives the same bytes.

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

use crate::lanes::Lanes;
use crate::level::{Kernel, Level, run_kernel};

/// The greatest magnitude of a quantised weight or input.
const MAX_LEVEL: i8 = 63;
/// Added to each quantised input, since x86 multiplies unsigned bytes by signed ones.
const INPUT_OFFSET: i32 = 64;
/// The terms of a sum whose bytes share one 32-bit lane.
const QUAD: usize = 4;
/// The terms that one step adds: two quads.
const STEP: usize = 2 * QUAD;
/// The columns that are stored together: two of the widest registers.
const STRIP: usize = 32;
const TILE_ROWS: usize = 3;

/// The weights of one step for a strip: for each of two quads, a lane for each column.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct StepWeights([[u32; STRIP]; 2]);

/// A matrix of 7-bit weights, with a scale for each column.
#[derive(Clone, Debug)]
pub struct QuantisedMatrix {
    rows: usize,
    /// For each strip of columns, its steps.
    weights: Vec<StepWeights>,
    scales: Vec<f32>,
    /// What the inputs' offset adds to each column's sum.
    offsets: Vec<i32>,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    wide: simd128::WideWeights,
}

impl QuantisedMatrix {
    /// The most rows. With more, a sum could overflow.
    pub const MAX_ROWS: usize = 1 << 17;

    /// Rounds a row-major matrix with this many columns, of which there is at least one.
    pub fn round(values: &[f32], columns: usize) -> Option<Self> {
        let mut scales = vec![f32::MIN_POSITIVE; columns];
        for row in values.chunks(columns) {
            for (scale, value) in scales.iter_mut().zip(row) {
                *scale = scale.max(value.abs() / f32::from(MAX_LEVEL));
            }
        }
        let scaled = values.iter().zip(scales.iter().cycle());
        let levels: Vec<i8> = scaled
            .map(|(value, scale)| (value / scale).round() as i8)
            .collect();
        Self::new(&levels, scales)
    }

    /// Takes what [`levels`](Self::levels) and [`scales`](Self::scales) gave. Returns `None` unless
    /// they are whole rows of 7-bit numbers.
    pub fn new(levels: &[i8], scales: Vec<f32>) -> Option<Self> {
        let columns = scales.len();
        let rows = levels.len().checked_div(columns)?;
        let in_range = |level: &i8| (-MAX_LEVEL..=MAX_LEVEL).contains(level);
        if rows * columns != levels.len() || rows > Self::MAX_ROWS || !levels.iter().all(in_range) {
            return None;
        }
        let steps = rows.div_ceil(STEP);
        let mut weights = vec![StepWeights([[0; STRIP]; 2]); steps * columns.div_ceil(STRIP)];
        let mut offsets = vec![0; columns];
        for (row, levels) in levels.chunks(columns).enumerate() {
            for (strip, levels) in levels.chunks(STRIP).enumerate() {
                let lanes = &mut weights[strip * steps + row / STEP].0[row % STEP / QUAD];
                for (lane, &level) in lanes.iter_mut().zip(levels) {
                    *lane |= u32::from(level as u8) << (8 * (row % QUAD));
                }
            }
            for (offset, &level) in offsets.iter_mut().zip(levels) {
                *offset += INPUT_OFFSET * i32::from(level);
            }
        }
        Some(Self {
            rows,
            weights,
            scales,
            offsets,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            wide: simd128::WideWeights::new(levels, columns),
        })
    }

    /// The weights as whole numbers, row by row.
    pub fn levels(&self) -> Vec<i8> {
        let steps = self.rows.div_ceil(STEP);
        let mut levels = Vec::with_capacity(self.rows * self.scales.len());
        for row in 0..self.rows {
            for column in 0..self.scales.len() {
                let step = &self.weights[column / STRIP * steps + row / STEP];
                let lane = step.0[row % STEP / QUAD][column % STRIP];
                levels.push(lane.to_le_bytes()[row % QUAD] as i8);
            }
        }
        levels
    }

    /// The value of one level in each column.
    pub fn scales(&self) -> &[f32] {
        &self.scales
    }

    /// `c += a × self`, for row-major `c` and `a`. Each row of `a` is rounded to 7 bits on a scale
    /// of its own, so its result does not depend on the other rows.
    ///
    /// # Panics
    ///
    /// If the shapes disagree.
    pub fn add_product(&self, level: Level, c: &mut [f32], a: &[f32]) {
        assert_eq!(c.len() * self.rows, a.len() * self.scales.len());
        if a.is_empty() {
            return;
        }
        let product = Product { c, a, b: self };
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        if level.is_simd128() {
            return simd128::add_product(product);
        }
        run_kernel(level, product);
    }
}

struct Product<'a> {
    c: &'a mut [f32],
    a: &'a [f32],
    b: &'a QuantisedMatrix,
}

/// One row of the left factor, rounded.
#[derive(Clone, Copy)]
struct InputRow<'a> {
    steps: &'a [[u32; 2]],
    scale: f32,
}

impl Kernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let Self { c, a, b } = self;
        let steps = b.rows.div_ceil(STEP);
        let columns = b.scales.len();
        let mut bytes = vec![[0_u32; 2]; a.len() / b.rows * steps];
        let mut inputs = Vec::with_capacity(a.len() / b.rows);
        for (row, steps) in a.chunks(b.rows).zip(bytes.chunks_mut(steps)) {
            let scale = round_row(row, bytemuck::cast_slice_mut(steps));
            inputs.push(InputRow { steps, scale });
        }
        for (strip, weights) in b.weights.chunks(steps).enumerate() {
            let strip_end = columns.min((strip + 1) * STRIP);
            let tiles = c.chunks_mut(TILE_ROWS * columns);
            for (c, inputs) in tiles.zip(inputs.chunks(TILE_ROWS)) {
                for first_column in (strip * STRIP..strip_end).step_by(2 * S::F32_LANES) {
                    let tile = Tile {
                        b,
                        weights,
                        first_column,
                    };
                    match *inputs {
                        [first, second, third] => tile.add(simd, c, [first, second, third]),
                        [first, second] => tile.add(simd, c, [first, second]),
                        _ => tile.add(simd, c, [inputs[0]]),
                    }
                }
            }
        }
    }
}

/// Writes a row as offset 7-bit numbers, and returns the value of one level.
#[inline(always)]
fn round_row(row: &[f32], bytes: &mut [u8]) -> f32 {
    // The bits of magnitudes are in the same order as the magnitudes, and compare in vectors.
    let mut largest_bits = 0;
    for value in row {
        largest_bits = largest_bits.max(value.abs().to_bits());
    }
    let largest = f32::from_bits(largest_bits).max(1e-20);
    let factor = f32::from(MAX_LEVEL) / largest;
    // Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the mantissa's low bits.
    let shift = 12_582_912.0 + INPUT_OFFSET as f32;
    for (byte, value) in bytes.iter_mut().zip(row) {
        *byte = (value * factor + shift).to_bits() as u8;
    }
    largest / f32::from(MAX_LEVEL)
}

/// Two registers of columns within one strip.
struct Tile<'a> {
    b: &'a QuantisedMatrix,
    weights: &'a [StepWeights],
    first_column: usize,
}

impl Tile<'_> {
    #[inline(always)]
    fn add<S: Lanes, const ROWS: usize>(&self, simd: S, c: &mut [f32], inputs: [InputRow; ROWS]) {
        let lanes = S::F32_LANES;
        let first_lane = self.first_column % STRIP / (2 * lanes) * (2 * lanes);
        let steps = self.weights.len();
        let mut rows: [&[[u32; 2]]; ROWS] = [&[]; ROWS];
        for row in 0..ROWS {
            rows[row] = &inputs[row].steps[..steps];
        }
        let mut sums = [[simd.splat_i32s(0); 2]; ROWS];
        for (step, StepWeights([low, high])) in self.weights.iter().enumerate() {
            for (register, start) in [first_lane, first_lane + lanes].into_iter().enumerate() {
                let weights = [load::<S>(&low[start..]), load::<S>(&high[start..])];
                for row in 0..ROWS {
                    let quads = rows[row][step];
                    sums[row][register] = simd.multiply_bytes(sums[row][register], quads, weights);
                }
            }
        }

        let columns = self.b.scales.len();
        let own = self.first_column..columns.min(self.first_column + 2 * lanes);
        for row in 0..ROWS {
            let sums: &[i32] = bytemuck::cast_slice(&sums[row]);
            let c = &mut c[row * columns..][own.clone()];
            let offsets = &self.b.offsets[own.clone()];
            let scales = &self.b.scales[own.clone()];
            // A known length lets the compiler use whole registers.
            if own.len() == 2 * lanes {
                add_scaled(
                    &mut c[..2 * lanes],
                    sums,
                    offsets,
                    scales,
                    inputs[row].scale,
                );
            } else {
                add_scaled(c, sums, offsets, scales, inputs[row].scale);
            }
        }
    }
}

#[inline(always)]
fn load<S: Lanes>(lanes: &[u32]) -> S::i32s {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes[..S::F32_LANES]))
}

#[inline(always)]
fn add_scaled(c: &mut [f32], sums: &[i32], offsets: &[i32], scales: &[f32], row_scale: f32) {
    let length = c.len();
    let sums = &sums[..length];
    let offsets = &offsets[..length];
    let scales = &scales[..length];
    for column in 0..length {
        let sum = sums[column].wrapping_sub(offsets[column]);
        c[column] += sum as f32 * (scales[column] * row_scale);
    }
}

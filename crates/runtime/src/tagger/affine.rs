//! A linear layer whose bias is the last row of its weights.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Matrix, add_product};

/// `x × w + b`, where `x` is rows × inputs and `weights` is (inputs + 1) × outputs.
pub fn affine(level: Level, x: &[f32], weights: &[f32], outputs: usize) -> Vec<f32> {
    let inputs = weights.len() / outputs - 1;
    let rows = x.len() / inputs;
    let bias = &weights[inputs * outputs..];
    let mut y = bias.repeat(rows);
    let x = Matrix::new(x, rows, inputs);
    let weights = Matrix::new(weights, inputs, outputs);
    add_product(level, &mut y, outputs, x, weights);
    y
}

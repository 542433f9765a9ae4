//! A linear layer whose bias is the last row of its weights.

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use phrasemark_simd::{Level, Matrix, add_product};

use super::tensors::{slice, tensor, with_values};

/// `x × w + b`, for `x`: rows × inputs, and `weights`: (inputs + 1) × outputs.
pub(super) fn forward(level: Level, x: &[f32], weights: &[f32], outputs: usize) -> Vec<f32> {
    let inputs = weights.len() / outputs - 1;
    let rows = x.len() / inputs;
    let mut y = weights[inputs * outputs..].repeat(rows);
    add_product(
        level,
        &mut y,
        outputs,
        Matrix::new(x, rows, inputs),
        Matrix::new(weights, inputs, outputs),
    );
    y
}

/// Adds the gradient of the weights to `d_weights`, and that of `x` to `d_x` if it is wanted.
pub(super) fn backward(
    level: Level,
    x: &[f32],
    weights: &[f32],
    d_y: Matrix,
    d_x: Option<&mut [f32]>,
    d_weights: &mut [f32],
) {
    let (rows, inputs) = (d_y.rows(), x.len() / d_y.rows());
    let outputs = weights.len() / (inputs + 1);
    add_product(
        level,
        d_weights,
        outputs,
        Matrix::new(x, rows, inputs).t(),
        d_y,
    );
    add_product(
        level,
        &mut d_weights[inputs * outputs..],
        outputs,
        Matrix::new(&vec![1.0; rows], 1, rows),
        d_y,
    );
    if let Some(d_x) = d_x {
        let transposed = Matrix::new(weights, inputs, outputs).t().to_vec();
        add_product(
            level,
            d_x,
            inputs,
            d_y,
            Matrix::new(&transposed, outputs, inputs),
        );
    }
}

/// The layer as an operation on (x, weights).
pub(super) struct Affine(pub Level);

impl CustomOp2 for Affine {
    fn name(&self) -> &'static str {
        "affine"
    }

    fn cpu_fwd(
        &self,
        x: &CpuStorage,
        x_layout: &Layout,
        weights: &CpuStorage,
        layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (rows, outputs) = (x_layout.shape().dims2()?.0, layout.shape().dims2()?.1);
        let y = forward(
            self.0,
            slice(x, x_layout)?,
            slice(weights, layout)?,
            outputs,
        );
        Ok((CpuStorage::F32(y), (rows, outputs).into()))
    }

    fn bwd(
        &self,
        x: &Tensor,
        weights: &Tensor,
        _: &Tensor,
        d_y: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let (rows, outputs) = d_y.dims2()?;
        let (mut d_x, mut d_weights) = (vec![0.0; x.elem_count()], vec![0.0; weights.elem_count()]);
        with_values([x, weights, d_y], |[x, weights, d_y]| {
            backward(
                self.0,
                x,
                weights,
                Matrix::new(d_y, rows, outputs),
                Some(&mut d_x),
                &mut d_weights,
            );
        })?;
        Ok((
            Some(tensor(d_x, x.shape())?),
            Some(tensor(d_weights, weights.shape())?),
        ))
    }
}

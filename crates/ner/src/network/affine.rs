//! The linear layer as a Candle operation, and its gradient.

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use phrasemark_runtime::internal::affine;
use phrasemark_simd::Level;
use phrasemark_simd::internal::{Matrix, add_product};

use super::tensors::{slice, tensor, with_values};

/// For `y = x × w + b`, adds the gradient of `w` and then of `b` to `d_weights`.
pub(super) fn add_weight_gradient(level: Level, x: &[f32], d_y: Matrix, d_weights: &mut [f32]) {
    let rows = d_y.rows();
    let inputs = x.len() / rows;
    let outputs = d_weights.len() / (inputs + 1);
    let (d_w, d_bias) = d_weights.split_at_mut(inputs * outputs);
    add_product(level, d_w, outputs, Matrix::new(x, rows, inputs).t(), d_y);
    let ones = vec![1.0; rows];
    add_product(level, d_bias, outputs, Matrix::new(&ones, 1, rows), d_y);
}

/// The transpose of `w` in `y = x × w + b`.
pub(super) struct TransposedWeights {
    values: Vec<f32>,
    inputs: usize,
    outputs: usize,
}

impl TransposedWeights {
    /// `weights` holds `w`, which has a row for each of `inputs`.
    pub fn new(weights: &[f32], inputs: usize) -> Self {
        let outputs = weights.len() / inputs;
        Self {
            values: Matrix::new(weights, inputs, outputs).t().to_vec(),
            inputs,
            outputs,
        }
    }

    /// Adds the gradient of `x` to `d_x`.
    pub fn add_input_gradient(&self, level: Level, d_y: Matrix, d_x: &mut [f32]) {
        let transposed = Matrix::new(&self.values, self.outputs, self.inputs);
        add_product(level, d_x, self.inputs, d_y, transposed);
    }
}

/// Takes `x` (rows × inputs) and weights ((inputs + 1) × outputs), whose last row is the bias.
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
        weights_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (rows, _) = x_layout.shape().dims2()?;
        let (_, outputs) = weights_layout.shape().dims2()?;
        let x = slice(x, x_layout)?;
        let weights = slice(weights, weights_layout)?;
        let y = affine(self.0, x, weights, outputs);
        Ok((CpuStorage::F32(y), (rows, outputs).into()))
    }

    fn bwd(
        &self,
        x: &Tensor,
        weights: &Tensor,
        _y: &Tensor,
        d_y: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let (rows, outputs) = d_y.dims2()?;
        let mut d_x = vec![0.0; x.elem_count()];
        let mut d_weights = vec![0.0; weights.elem_count()];
        with_values([x, weights, d_y], |[x, weights, d_y]| {
            let d_y = Matrix::new(d_y, rows, outputs);
            let inputs = x.len() / rows;
            let transposed = TransposedWeights::new(&weights[..inputs * outputs], inputs);
            rayon::join(
                || add_weight_gradient(self.0, x, d_y, &mut d_weights),
                || transposed.add_input_gradient(self.0, d_y, &mut d_x),
            );
        })?;
        let d_x = tensor(d_x, x.shape())?;
        let d_weights = tensor(d_weights, weights.shape())?;
        Ok((Some(d_x), Some(d_weights)))
    }
}

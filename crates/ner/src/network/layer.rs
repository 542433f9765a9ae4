//! One application of a custom operation, kept for its backward pass.

use candle_core::{CustomOp2, Error, Result, Tensor, bail};

/// An operation on an input and some weights, with its result.
pub(super) struct Layer<Op> {
    operation: Op,
    input: Tensor,
    weights: Tensor,
    pub output: Tensor,
}

/// The gradients of a layer's two arguments.
pub(super) struct LayerGradients {
    /// It is `None` if the operation was told that its input needs no gradient.
    pub input: Option<Tensor>,
    pub weights: Tensor,
}

impl<Op: CustomOp2> Layer<Op> {
    pub fn forward(operation: Op, input: &Tensor, weights: &Tensor) -> Result<Self> {
        Ok(Self {
            output: input.apply_op2_no_bwd(weights, &operation)?,
            operation,
            input: input.clone(),
            weights: weights.clone(),
        })
    }

    pub fn backward(self, d_output: &Tensor) -> Result<LayerGradients> {
        let (input, weights) =
            self.operation
                .bwd(&self.input, &self.weights, &self.output, d_output)?;
        let Some(weights) = weights else {
            bail!("the weights of {} got no gradient", self.operation.name())
        };
        Ok(LayerGradients { input, weights })
    }
}

impl LayerGradients {
    /// The input's gradient, for a layer that is not the first.
    pub fn input(&self) -> Result<&Tensor> {
        self.input
            .as_ref()
            .ok_or_else(|| Error::msg("a layer's input got no gradient"))
    }
}

//! The weights, and the layers from input vectors to emission scores.

use candle_core::{Result, Shape, Tensor, Var, bail};
use phrasemark_simd::Level;
use rand::{Rng as _, RngExt};

use super::affine::{self, Affine};
use super::lstm::Lstm;
use super::packing::Packing;
use super::tensors::{tensor, with_values};
use super::{Rng, Settings};

pub(super) struct Network {
    pub lstm: Var,
    pub output: Var,
    pub transitions: Var,
    pub level: Level,
}

/// Dropout from our own generator, since Candle's cannot be seeded.
pub(super) struct Dropout<'a> {
    pub share: f64,
    pub rng: &'a mut Rng,
}

impl Dropout<'_> {
    fn apply(&mut self, x: &Tensor) -> Result<Tensor> {
        let mut draws = vec![0_u16; x.elem_count()];
        self.rng.fill_bytes(bytemuck::cast_slice_mut(&mut draws));
        let (under, kept) = (
            (self.share * 65_536.0) as u16,
            (1.0 - self.share).recip() as f32,
        );
        x * tensor(
            draws
                .into_iter()
                .map(|draw| f32::from(draw >= under) * kept)
                .collect(),
            x.shape(),
        )?
    }
}

impl Network {
    /// Weights start uniform within ±1/√(fan-in), as PyTorch's do; transitions start at 0.
    pub fn new(
        inputs: usize,
        tags: usize,
        settings: &Settings,
        level: Level,
        rng: &mut Rng,
    ) -> Result<Self> {
        let (hidden, directions) = (settings.hidden, 1 + usize::from(settings.bidirectional));
        let mut uniform = |shape: Shape, fan_in: usize| {
            let bound = (fan_in as f32).sqrt().recip();
            Var::from_tensor(&tensor(
                (0..shape.elem_count())
                    .map(|_| rng.random_range(-bound..bound))
                    .collect(),
                shape,
            )?)
        };
        Ok(Self {
            lstm: uniform((directions, inputs + 1 + hidden, 4 * hidden).into(), hidden)?,
            output: uniform((directions * hidden + 1, tags).into(), directions * hidden)?,
            transitions: Var::from_tensor(&tensor(
                vec![0.0; (tags + 2) * tags],
                (tags + 2, tags),
            )?)?,
            level,
        })
    }

    pub fn variables(&self) -> Vec<Var> {
        vec![
            self.lstm.clone(),
            self.output.clone(),
            self.transitions.clone(),
        ]
    }

    /// A copy of every weight, one variable after another.
    pub fn weights(&self) -> Result<Vec<f32>> {
        let each = self
            .variables()
            .into_iter()
            .map(|variable| with_values([&variable], |[values]| values.to_vec()));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Takes what [`weights`](Self::weights) gave.
    pub fn set_weights(&self, mut weights: &[f32]) -> Result<()> {
        for variable in self.variables() {
            let Some(own) = weights.split_off(..variable.elem_count()) else {
                bail!("too few weights")
            };
            variable.set(&tensor(own.to_vec(), variable.shape())?)?;
        }
        if weights.is_empty() {
            Ok(())
        } else {
            bail!("too many weights")
        }
    }

    /// For each direction, the share of the gates that comes from each row of `x`.
    pub fn project(&self, x: &[f32]) -> Result<Vec<Vec<f32>>> {
        let (_, height, wide) = self.lstm.dims3()?;
        with_values([&self.lstm], |[lstm]| {
            lstm.chunks(height * wide)
                .map(|own| affine::forward(self.level, x, &own[..(height - wide / 4) * wide], wide))
                .collect()
        })
    }

    /// [`emissions`](Self::emissions) for tagging. Each token names its row of `projected`, so equal inputs share one.
    pub fn scores(
        &self,
        projected: &[Vec<f32>],
        sources: &[usize],
        packing: &Packing,
    ) -> Result<Vec<f32>> {
        let ((directions, height, wide), tags) = (self.lstm.dims3()?, self.output.dims2()?.1);
        let (hidden, layer) = (wide / 4, Lstm::new(self.level, packing));
        let mut states = vec![0.0; sources.len() * directions * hidden];
        with_values([&self.lstm, &self.output], |[lstm, output]| {
            for (direction, own) in lstm.chunks(height * wide).enumerate() {
                layer.tag(
                    direction,
                    &projected[direction],
                    sources,
                    &own[(height - hidden) * wide..],
                    hidden,
                    &mut states,
                );
            }
            affine::forward(self.level, &states, output, tags)
        })
    }

    /// rows × inputs to rows × tags.
    pub fn emissions(
        &self,
        x: &Tensor,
        packing: &Packing,
        mut dropout: Option<Dropout>,
    ) -> Result<Tensor> {
        let mut drop = |x: &Tensor| {
            dropout
                .as_mut()
                .map_or_else(|| Ok(x.clone()), |dropout| dropout.apply(x))
        };
        let states = drop(x)?.apply_op2(&self.lstm, Lstm::new(self.level, packing))?;
        drop(&states)?.apply_op2(&self.output, Affine(self.level))
    }
}

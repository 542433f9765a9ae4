//! Converts between Candle's storage and plain slices.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use candle_core::{CpuStorage, Device, Layout, Result, Shape, Storage, Tensor, bail};

fn contiguous_range(layout: &Layout) -> Result<Range<usize>> {
    let Some((start, end)) = layout.contiguous_offsets() else {
        bail!("a fused operation needs contiguous input")
    };
    Ok(start..end)
}

/// The values of a contiguous tensor, as a custom operation receives it.
pub(super) fn slice<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    Ok(&storage.as_slice()?[contiguous_range(layout)?])
}

/// The same, for an operation that works in place.
pub(super) fn slice_mut<'a>(storage: &'a mut CpuStorage, layout: &Layout) -> Result<&'a mut [f32]> {
    let CpuStorage::F32(values) = storage else {
        bail!("the tagger's tensors are f32")
    };
    Ok(&mut values[contiguous_range(layout)?])
}

/// Lends tensors' values, with no copy of those that are contiguous.
pub(crate) fn with_values<const N: usize, T>(
    tensors: [&Tensor; N],
    read: impl FnOnce([&[f32]; N]) -> T,
) -> Result<T> {
    let tensors = tensors
        .iter()
        .map(|tensor| tensor.contiguous())
        .collect::<Result<Vec<_>>>()?;
    let locked: Vec<_> = tensors.iter().map(Tensor::storage_and_layout).collect();
    let mut values: [&[f32]; N] = [&[]; N];
    for (values, (storage, layout)) in values.iter_mut().zip(&locked) {
        let Storage::Cpu(storage) = &**storage else {
            bail!("the tagger runs on the CPU")
        };
        *values = slice(storage, layout)?;
    }
    Ok(read(values))
}

/// What a forward pass saves for its backward pass, to which Candle gives only inputs and output.
pub(super) struct Saved<T>(Mutex<Option<T>>);

impl<T> Saved<T> {
    pub fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn put(&self, value: T) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(value);
    }

    pub fn take(&self) -> Result<T> {
        let Some(value) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() else {
            bail!("a fused operation's backward pass can run only once")
        };
        Ok(value)
    }
}

pub(crate) fn tensor(values: Vec<f32>, shape: impl Into<Shape>) -> Result<Tensor> {
    Tensor::from_vec(values, shape.into(), &Device::Cpu)
}

//! The weights of the linear model, with one output for each margin.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, prefetch, run_kernel};

use super::encoder::Features;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::dot::dot;
use crate::error::Error;

/// A term's weight for one output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Entry {
    /// The output.
    pub output: u16,
    /// The weight, in steps.
    pub level: i16,
}

/// Most terms have a weight for few of the outputs, so theirs are stored as sparse rows.
#[derive(Clone, Debug)]
pub struct Weights {
    /// The first entry of each term, and then the number of entries.
    pub starts: Vec<u32>,
    /// The terms' entries.
    pub entries: Vec<Entry>,
    /// The size of one step of an entry's level.
    pub step: f32,
    /// For each output, a weight for each dense column.
    pub columns: Vec<f32>,
    /// Each output's intercept.
    pub biases: Vec<f32>,
}

impl Weights {
    /// The margin of each output.
    pub fn margins(&self, features: &Features, level: Level) -> Vec<f32> {
        run_kernel(
            level,
            Margins {
                weights: self,
                features,
            },
        )
    }

    /// Whether they have these sizes.
    pub(super) fn fit(&self, terms: usize, width: usize, outputs: usize) -> bool {
        self.biases.len() == outputs
            && self.starts.len() == terms + 1
            && width.checked_mul(outputs) == Some(self.columns.len())
    }
}

struct Margins<'a> {
    weights: &'a Weights,
    features: &'a Features,
}

impl Kernel for Margins<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) -> Vec<f32> {
        let Self { weights, features } = self;
        let mut margins = weights.biases.clone();
        let entries_of = |row: usize| {
            &weights.entries[weights.starts[row] as usize..weights.starts[row + 1] as usize]
        };
        for term in &features.terms {
            prefetch(entries_of(term.row as usize).as_ptr());
        }
        for term in &features.terms {
            let value = term.value * weights.step;
            let entries = entries_of(term.row as usize);
            // A row's entries are in order, so a full one needs no look-ups.
            if entries.len() == margins.len() {
                for (margin, entry) in margins.iter_mut().zip(entries) {
                    *margin += value * f32::from(entry.level);
                }
            } else {
                for entry in entries {
                    margins[usize::from(entry.output)] += value * f32::from(entry.level);
                }
            }
        }
        let width = features.columns.len();
        for (output, margin) in margins.iter_mut().enumerate() {
            *margin += dot(
                &weights.columns[output * width..][..width],
                &features.columns,
            );
        }
        margins
    }
}

/// An entry is stored as two 16-bit numbers.
impl Stored for Weights {
    fn write(&self, out: &mut ContainerWriter) {
        let pairs = self
            .entries
            .iter()
            .map(|entry| [entry.output, entry.level.cast_unsigned()]);
        out.part(&self.starts);
        out.part(pairs.collect::<Vec<_>>().as_flattened());
        out.part(&[self.step]);
        out.part(&self.columns);
        out.part(&self.biases);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let starts: Vec<u32> = parts.part()?;
        let pairs = parts.part::<u16>()?;
        let entries = pairs.as_chunks().0.iter().map(|&[output, level]| Entry {
            output,
            level: level.cast_signed(),
        });
        let entries: Vec<Entry> = entries.collect();
        let [step] = parts.floats()?[..] else {
            return Err(Error::Damaged.into());
        };
        let columns = parts.floats()?;
        let biases = parts.floats()?;
        require(
            starts.is_sorted() && starts.last().map(|&end| end as usize) == Some(entries.len()),
        )?;
        require(
            entries
                .iter()
                .all(|entry| usize::from(entry.output) < biases.len()),
        )?;
        Ok(Self {
            starts,
            entries,
            step,
            columns,
            biases,
        })
    }
}

//! The learnt vector of each sparse feature, and the columns of an input that it is added to.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::features::{Feature, FeatureGroup, FeatureKey, vectors_per_token};
use crate::floats::add_to;

/// The columns of each group of sparse features that has columns of its own.
const GROUP_WIDTH: usize = 48;

/// The layout of a token's input: its own vector, the vectors that features add, and then, if the
/// tagger has any sparse features, the sums of the character features and of the context features.
#[derive(Clone, Copy, Debug)]
pub struct InputColumns {
    dim: usize,
    /// The columns that hold word vectors.
    dense: usize,
    width: usize,
}

impl InputColumns {
    /// The layout for word vectors of `dim` values, these features, and these learnt sparse
    /// features.
    pub fn new(dim: usize, features: &[Feature], keys: &[FeatureKey]) -> Self {
        // A width that saturates fits no weights, so a file that asks for one is refused.
        let dense = dim.saturating_mul(vectors_per_token(features));
        let sparse = if keys.is_empty() { 0 } else { 2 * GROUP_WIDTH };
        Self {
            dim,
            dense,
            width: dense.saturating_add(sparse),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The columns that a group's vectors are added to.
    #[inline]
    pub fn of_group(&self, group: FeatureGroup) -> Range<usize> {
        match group {
            FeatureGroup::Word => 0..self.dim,
            FeatureGroup::Characters => self.dense..self.dense + GROUP_WIDTH,
            FeatureGroup::Context => self.dense + GROUP_WIDTH..self.dense + 2 * GROUP_WIDTH,
        }
    }

    /// The length of a feature's row in a [`FeatureTable`].
    #[inline]
    fn row_length(&self, key: FeatureKey) -> usize {
        self.of_group(key.group()).len() + 1
    }
}

/// What training hides of a token, so that the tagger does not rely on one source. Tagging hides
/// nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mask {
    /// Whether the word's own vector is hidden.
    pub hides_vector: bool,
    /// Whether the sparse features that could identify the word are hidden.
    pub hides_spelling: bool,
}

impl Mask {
    /// Whether a sparse feature is hidden.
    #[inline]
    pub fn hides(self, key: FeatureKey) -> bool {
        self.hides_spelling && key.group() != FeatureGroup::Context
    }
}

/// A row for each sparse feature that was learnt.
///
/// A row is the feature's vector, and then one value that only training reads: Adagrad's sum of
/// squared gradients.
#[derive(Clone, Debug)]
pub struct FeatureTable {
    keys: Vec<FeatureKey>,
    columns: InputColumns,
    /// Where each feature's row starts in `values`.
    starts: HashMap<FeatureKey, usize, RandomState>,
    values: Vec<f32>,
}

impl FeatureTable {
    /// A table of zeros, to be trained.
    pub fn zeros(keys: Vec<FeatureKey>, columns: InputColumns) -> Self {
        let mut starts = HashMap::default();
        let mut length = 0;
        for &key in &keys {
            starts.insert(key, length);
            length += columns.row_length(key);
        }
        Self {
            keys,
            columns,
            starts,
            values: vec![0.0; length],
        }
    }

    /// A trained table. Returns `None` unless `values` are exactly one row for each key.
    pub(super) fn new(
        keys: Vec<FeatureKey>,
        columns: InputColumns,
        values: &[f32],
    ) -> Option<Self> {
        // The sizes come from a file, so they are checked before anything is allocated.
        let mut length: usize = 0;
        for &key in &keys {
            length = length.checked_add(columns.row_length(key))?;
        }
        if length != values.len() {
            return None;
        }
        let mut table = Self::zeros(keys, columns);
        table.values.copy_from_slice(values);
        Some(table)
    }

    /// The features that have a row, in row order.
    pub fn keys(&self) -> &[FeatureKey] {
        &self.keys
    }

    /// The layout of an input.
    pub fn columns(&self) -> InputColumns {
        self.columns
    }

    /// All the rows, one after another.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// All the rows, to be changed in place.
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// A feature's row, if it has one.
    #[inline]
    pub fn row_mut(&mut self, key: FeatureKey) -> Option<&mut [f32]> {
        let start = *self.starts.get(&key)?;
        Some(&mut self.values[start..][..self.columns.row_length(key)])
    }

    pub(super) fn contains(&self, key: FeatureKey) -> bool {
        self.starts.contains_key(&key)
    }

    /// Adds to a token's input the vector of each of its features that has one and is not hidden.
    pub fn add_to_input(&self, input: &mut [f32], keys: &[FeatureKey], mask: Mask) {
        for &key in keys {
            if !mask.hides(key)
                && let Some(&start) = self.starts.get(&key)
            {
                let columns = self.columns.of_group(key.group());
                add_to(&mut input[columns], &self.values[start..]);
            }
        }
    }
}

//! A vector for each of some keys.

use super::key::Key;
use super::key_index::KeyIndex;
use super::rows::Rows;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};

/// An index, with a vector for each of its rows.
#[derive(Clone, Debug)]
pub struct VectorMap {
    /// The keys.
    pub index: KeyIndex,
    /// The vectors.
    pub rows: Rows,
}

impl VectorMap {
    /// Adds a key's vector to `sums`, and returns whether it has one.
    #[inline]
    pub fn add_to(&self, key: Key, sums: &mut [f32]) -> bool {
        let Some(row) = self.index.row(key) else {
            return false;
        };
        self.rows.add_to(row, sums);
        true
    }
}

impl Stored for VectorMap {
    fn write(&self, out: &mut ContainerWriter) {
        self.index.write(out);
        self.rows.write(out);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let index = KeyIndex::read(parts)?;
        let rows = Rows::read(parts)?;
        require(rows.count() == Some(index.rows()))?;
        Ok(Self { index, rows })
    }
}

//! Finds a key's row in three bytes a key, and needs no work when it is loaded.

use super::key::Key;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};

/// With 16-bit fingerprints, about one absent key in 16,000 is then taken for another.
const KEYS_PER_BUCKET: usize = 4;
/// The fingerprints that are compared at once.
const WINDOW: usize = 8;
/// A 1 in each of their places in one number.
const EACH_PLACE: u128 = u128::MAX / 0xffff;

/// A hash table of keys' fingerprints, whose positions are the rows.
#[derive(Clone, Debug)]
pub struct KeyIndex {
    /// The first row of each bucket, and then the number of rows.
    starts: Vec<u32>,
    fingerprints: Vec<u16>,
}

impl KeyIndex {
    /// Indexes `keys`, and returns the position among them of each row's key. Of keys that it
    /// cannot tell apart, the first is kept.
    pub fn build(keys: &[Key]) -> (Self, Vec<usize>) {
        let buckets = 1 + keys.len() / KEYS_PER_BUCKET;
        let place = |position: &usize| {
            let key = keys[*position];
            (key.bucket(buckets), key.fingerprint())
        };
        let mut positions: Vec<usize> = (0..keys.len()).collect();
        positions.sort_by_cached_key(place);
        positions.dedup_by_key(|position| place(position));

        let mut starts = vec![0; buckets + 1];
        let mut fingerprints = Vec::with_capacity(positions.len());
        for (bucket, fingerprint) in positions.iter().map(place) {
            starts[bucket + 1] += 1;
            fingerprints.push(fingerprint);
        }
        for bucket in 0..buckets {
            starts[bucket + 1] += starts[bucket];
        }
        let index = Self {
            starts,
            fingerprints,
        };
        (index, positions)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.fingerprints.len()
    }

    /// A key's row.
    #[inline(always)]
    pub fn row(&self, key: Key) -> Option<usize> {
        let bucket = key.bucket(self.starts.len() - 1);
        let rows = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        let Some(window) = self.fingerprints[rows.start..]
            .first_chunk::<WINDOW>()
            .filter(|_| rows.len() <= WINDOW)
        else {
            return self.row_by_search(key);
        };
        // With no branch on what was loaded, the CPU overlaps the cache misses of several look-ups.
        let stored = window
            .iter()
            .rev()
            .fold(0, |bits, &own| bits << 16 | u128::from(own));
        let differences = stored ^ (EACH_PLACE * u128::from(key.fingerprint()));
        // Subtracting 1 from each place sets the top bit of the first that is 0, and of none before it.
        let zeros = differences.wrapping_sub(EACH_PLACE) & !differences & (EACH_PLACE << 15);
        let row = rows.start + zeros.trailing_zeros() as usize / 16;
        (row < rows.end).then_some(row)
    }

    /// The plain twin of [`row`](Self::row), which also serves the few buckets that it cannot.
    #[cold]
    pub(super) fn row_by_search(&self, key: Key) -> Option<usize> {
        let bucket = key.bucket(self.starts.len() - 1);
        let mut rows = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        rows.find(|&row| self.fingerprints[row] == key.fingerprint())
    }
}

impl Stored for KeyIndex {
    fn write(&self, out: &mut ContainerWriter) {
        out.part(&self.starts);
        out.part(&self.fingerprints);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let starts: Vec<u32> = parts.part()?;
        let fingerprints = parts.part()?;
        require(starts.len() >= 2 && starts.is_sorted())?;
        require(starts[starts.len() - 1] as usize == fingerprints.len())?;
        Ok(Self {
            starts,
            fingerprints,
        })
    }
}

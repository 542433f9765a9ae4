//! Vectors of one length, stored at one of three precisions.

use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;
use crate::floats::add_to;

/// The values that one byte stands for in product quantisation.
pub const PART: usize = 3;
/// The choices for each part.
pub const CENTROIDS: usize = 256;
/// The longest vector that a file may ask for.
const MAX_DIM: usize = 1 << 13;

/// Rows of `dim` values.
#[derive(Clone, Debug)]
pub struct Rows {
    dim: usize,
    storage: Storage,
}

#[derive(Clone, Debug)]
enum Storage {
    Floats(Vec<f32>),
    /// A byte for each value, and a scale for each row.
    Bytes {
        levels: Vec<i8>,
        scales: Vec<f32>,
    },
    /// A byte for each part of a row, which chooses one of that part's centroids (Jégou et al. 2011).
    Product {
        codes: Vec<u8>,
        centroids: Vec<f32>,
    },
}

impl Rows {
    /// Rows at full precision.
    pub fn floats(dim: usize, values: Vec<f32>) -> Self {
        let storage = Storage::Floats(values);
        Self { dim, storage }
    }

    /// Rows rounded to a byte a value.
    pub fn bytes(dim: usize, values: &[f32]) -> Self {
        let mut levels = Vec::with_capacity(values.len());
        let mut scales = Vec::new();
        for row in values.chunks(dim) {
            let largest = row.iter().map(|value| value.abs()).fold(1e-20, f32::max);
            let scale = largest / f32::from(i8::MAX);
            levels.extend(row.iter().map(|value| (value / scale).round() as i8));
            scales.push(scale);
        }
        let storage = Storage::Bytes { levels, scales };
        Self { dim, storage }
    }

    /// Rows by product quantisation. Each part has [`CENTROIDS`] centroids of [`PART`] values.
    pub fn product(dim: usize, codes: Vec<u8>, centroids: Vec<f32>) -> Self {
        let storage = Storage::Product { codes, centroids };
        Self { dim, storage }
    }

    /// The length of a row.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// The number of rows, or `None` if the sizes disagree.
    pub(super) fn count(&self) -> Option<usize> {
        let whole = |length: usize, row: usize| length.is_multiple_of(row).then(|| length / row);
        let parts = self.dim.div_ceil(PART);
        match &self.storage {
            Storage::Floats(values) => whole(values.len(), self.dim),
            Storage::Bytes { levels, scales } => {
                whole(levels.len(), self.dim).filter(|&rows| rows == scales.len())
            }
            Storage::Product { codes, centroids } => {
                whole(codes.len(), parts).filter(|_| centroids.len() == parts * CENTROIDS * PART)
            }
        }
    }

    /// Adds a row to `sums`.
    #[inline]
    pub fn add_to(&self, row: usize, sums: &mut [f32]) {
        let dim = self.dim;
        let sums = &mut sums[..dim];
        match &self.storage {
            Storage::Floats(values) => add_to(sums, &values[row * dim..]),
            Storage::Bytes { levels, scales } => {
                let scale = scales[row];
                for (sum, &level) in sums.iter_mut().zip(&levels[row * dim..]) {
                    *sum += f32::from(level) * scale;
                }
            }
            Storage::Product { codes, centroids } => {
                let codes = &codes[row * dim.div_ceil(PART)..];
                let (centroids, _) = centroids.as_chunks::<PART>();
                let centroid =
                    |part: usize| &centroids[part * CENTROIDS + usize::from(codes[part])];
                let (whole_parts, last_part) = sums.as_chunks_mut::<PART>();
                for (part, sums) in whole_parts.iter_mut().enumerate() {
                    add_to(sums, centroid(part));
                }
                if !last_part.is_empty() {
                    add_to(last_part, centroid(dim / PART));
                }
            }
        }
    }

    /// Writes a row over `values`. It is faster than adding the row to zeros.
    #[inline(always)]
    pub fn write_to(&self, row: usize, values: &mut [f32]) {
        let values = &mut values[..self.dim];
        let Storage::Product { codes, centroids } = &self.storage else {
            values.fill(0.0);
            return self.add_to(row, values);
        };
        let codes = &codes[row * self.dim.div_ceil(PART)..];
        let (books, _) = centroids.as_chunks::<PART>().0.as_chunks::<CENTROIDS>();
        let (whole_parts, last_part) = values.as_chunks_mut::<PART>();
        let whole = whole_parts.len();
        for ((part, book), &code) in whole_parts.iter_mut().zip(books).zip(codes) {
            *part = book[usize::from(code)];
        }
        if !last_part.is_empty() {
            last_part.copy_from_slice(&books[whole][usize::from(codes[whole])][..last_part.len()]);
        }
    }
}

impl Stored for Rows {
    fn write(&self, out: &mut ContainerWriter) {
        out.number(self.dim);
        match &self.storage {
            Storage::Floats(values) => {
                out.number(0);
                out.part(values);
            }
            Storage::Bytes { levels, scales } => {
                out.number(1);
                out.part(levels);
                out.part(scales);
            }
            Storage::Product { codes, centroids } => {
                out.number(2);
                out.part(codes);
                out.part(centroids);
            }
        }
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let dim = parts.number()?;
        require((1..=MAX_DIM).contains(&dim))?;
        let storage = match parts.number()? {
            0 => Storage::Floats(parts.floats()?),
            1 => Storage::Bytes {
                levels: parts.part()?,
                scales: parts.floats()?,
            },
            2 => Storage::Product {
                codes: parts.part()?,
                centroids: parts.floats()?,
            },
            _ => return Err(Error::Damaged.into()),
        };
        Ok(Self { dim, storage })
    }
}

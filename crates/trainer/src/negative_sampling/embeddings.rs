//! An embedding matrix that is stored shard by shard.

use memmap2::MmapMut;
use phrasemark_io::{Error, Result};
use rayon::prelude::*;

use super::partition::Partition;
use crate::rows::CACHE_LINE;

/// The rows of each shard that one task moves to a new partition.
const ROWS_PER_TASK: usize = 16;

/// The values from the start of one row to the next. Rows are padded to whole cache lines.
pub(crate) fn row_stride(dim: usize) -> usize {
    dim.next_multiple_of(CACHE_LINE)
}

/// A matrix of shape `[shards, rows_per_shard, stride]`, aligned to a page.
pub(super) struct ShardedEmbeddings {
    memory: MmapMut,
    dim: usize,
    pub partition: Partition,
}

impl ShardedEmbeddings {
    pub fn zeros(partition: Partition, dim: usize) -> Result<Self> {
        let rows = partition.shards() * partition.rows_per_shard();
        let bytes = rows * row_stride(dim) * size_of::<f32>();
        let memory = MmapMut::map_anon(bytes).map_err(|error| {
            Error::Settings(format!(
                "cannot get {} MiB for the vectors: {error}; lower dim or raise min-count",
                bytes >> 20
            ))
        })?;
        // Rows are visited at random, so small pages would miss the TLB on most pairs.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self {
            memory,
            dim,
            partition,
        })
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }

    pub fn shards_mut(&mut self) -> Vec<&mut [f32]> {
        let shard_length = self.partition.rows_per_shard() * row_stride(self.dim);
        self.values_mut().chunks_mut(shard_length).collect()
    }

    /// A word's vector, without its padding.
    pub fn vector(&self, word: u32) -> &[f32] {
        let values: &[f32] = bytemuck::cast_slice(&self.memory);
        &values[self.range_of(word)]
    }

    pub fn vector_mut(&mut self, word: u32) -> &mut [f32] {
        let range = self.range_of(word);
        &mut self.values_mut()[range]
    }

    /// Replaces the vectors of `words` with the rows of `vectors`.
    pub fn set_vectors(&mut self, words: &[u32], vectors: &[f32]) {
        let dim = self.dim;
        let mut by_shard = vec![Vec::new(); self.partition.shards()];
        for (&word, vector) in words.iter().zip(vectors.chunks_exact(dim)) {
            by_shard[self.partition.shard(word)].push((self.partition.row(word), vector));
        }
        self.shards_mut()
            .into_par_iter()
            .zip(by_shard)
            .for_each(|(shard, vectors)| {
                for (row, vector) in vectors {
                    shard[row as usize * row_stride(dim)..][..dim].copy_from_slice(vector);
                }
            });
    }

    fn range_of(&self, word: u32) -> std::ops::Range<usize> {
        let first_row = self.partition.shard(word) * self.partition.rows_per_shard();
        let start = (first_row + self.partition.row(word) as usize) * row_stride(self.dim);
        start..start + self.dim
    }

    /// Moves every vector to the shard that `partition` assigns it.
    pub fn repartition(&mut self, partition: Partition) {
        let shifts: Vec<usize> = (0..partition.rows_per_shard())
            .map(|row| partition.shift_since(&self.partition, row))
            .collect();
        self.partition = partition;
        let stride = row_stride(self.dim);

        // A word keeps its row, so each task takes the same band of rows from every shard.
        let mut bands: Vec<Vec<&mut [f32]>> = Vec::new();
        bands.resize_with(shifts.len().div_ceil(ROWS_PER_TASK), Vec::new);
        for shard in self.shards_mut() {
            for (band, rows) in bands
                .iter_mut()
                .zip(shard.chunks_mut(ROWS_PER_TASK * stride))
            {
                band.push(rows);
            }
        }
        let tasks = bands.into_par_iter().zip(shifts.par_chunks(ROWS_PER_TASK));
        tasks.for_each(|(mut band, shifts)| rotate_rows(&mut band, shifts, stride));
    }
}

/// Moves row r of each shard to the shard that is `shifts[r]` further on, wrapping around.
fn rotate_rows(shards: &mut [&mut [f32]], shifts: &[usize], stride: usize) {
    let mut rotated = vec![0.0; shards.len() * stride];
    for (row, shift) in shifts.iter().enumerate() {
        let range = row * stride..(row + 1) * stride;
        for (index, shard) in shards.iter().enumerate() {
            let destination = (index + shift) % shards.len();
            rotated[destination * stride..][..stride].copy_from_slice(&shard[range.clone()]);
        }
        for (shard, vector) in shards.iter_mut().zip(rotated.chunks(stride)) {
            shard[range.clone()].copy_from_slice(vector);
        }
    }
}

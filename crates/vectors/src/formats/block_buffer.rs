//! A list of numbers that grows without being copied.

use std::io;

use memmap2::MmapMut;

/// The values in a block.
const BLOCK: usize = 1 << 20;

/// Holds numbers of an unknown count in mapped blocks. A `Vec` that doubles would take three times
/// their memory at its peak.
#[derive(Default)]
pub(super) struct BlockBuffer {
    blocks: Vec<MmapMut>,
    length: usize,
}

impl BlockBuffer {
    pub fn extend(&mut self, mut values: &[f32]) -> io::Result<()> {
        while !values.is_empty() {
            let index = self.length / BLOCK;
            if index == self.blocks.len() {
                self.blocks
                    .push(MmapMut::map_anon(BLOCK * size_of::<f32>())?);
            }
            let block: &mut [f32] = bytemuck::cast_slice_mut(&mut self.blocks[index]);
            let free = &mut block[self.length % BLOCK..];
            let count = values.len().min(free.len());
            free[..count].copy_from_slice(&values[..count]);
            values = &values[count..];
            self.length += count;
        }
        Ok(())
    }

    /// Each block goes back to the system as soon as it is copied.
    pub fn into_vec(self) -> io::Result<Vec<f32>> {
        let mut values = Vec::new();
        values.try_reserve_exact(self.length)?;
        for block in self.blocks {
            let count = BLOCK.min(self.length - values.len());
            values.extend_from_slice(&bytemuck::cast_slice(&block)[..count]);
        }
        Ok(values)
    }
}

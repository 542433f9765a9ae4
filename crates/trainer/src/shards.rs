//! Splits the vocabulary into shards, so that threads can hold disjoint parts of the tables.

use memmap2::MmapMut;
use phrasemark_io::{Error, Result};
use rayon::prelude::*;

use crate::pairs::Pair;
use crate::random::{Rng, Sampler, below};

/// A shard needs about this many words for its negatives to stand for the whole vocabulary's.
const MIN_SHARD: usize = 256;

/// Which shard holds each word.
///
/// Words are dealt like cards, by falling frequency: each round of the deal gives every shard one
/// word, in the same row, starting from a random shard. So all shards get about the same work.
pub(crate) struct Deal {
    /// log₂ of the number of shards.
    bits: u32,
    /// For each row, the shard that got its first word.
    turns: Vec<u8>,
}

impl Deal {
    pub fn shards_for(words: usize, most: usize) -> usize {
        1 << (words / MIN_SHARD).clamp(1, most).ilog2()
    }

    pub fn new(words: usize, most_shards: usize, rng: &mut Rng) -> Self {
        let bits = Self::shards_for(words, most_shards).ilog2();
        Self {
            bits,
            turns: (0..words.div_ceil(1 << bits))
                .map(|_| below(rng, 1 << bits) as u8)
                .collect(),
        }
    }

    pub fn shards(&self) -> usize {
        1 << self.bits
    }

    #[inline(always)]
    pub fn row(&self, word: u32) -> u32 {
        word >> self.bits
    }

    #[inline(always)]
    pub fn shard(&self, word: u32) -> usize {
        (word as usize + usize::from(self.turns[self.row(word) as usize])) & (self.shards() - 1)
    }

    /// The word in a row of a shard. In the last row, it may lie past the vocabulary's end.
    fn word(&self, shard: usize, row: usize) -> usize {
        (row << self.bits) + (shard.wrapping_sub(self.turns[row].into()) & (self.shards() - 1))
    }

    /// For each shard, a sampler of its rows in proportion to their words' `weights`.
    pub fn samplers(&self, weights: &[f64]) -> Vec<Sampler> {
        let weight = |shard, row| weights.get(self.word(shard, row)).copied().unwrap_or(0.0);
        let sampler = |shard| {
            Sampler::new(
                (0..self.turns.len())
                    .map(|row| weight(shard, row))
                    .collect(),
            )
        };
        (0..self.shards()).into_par_iter().map(sampler).collect()
    }
}

/// A matrix of vectors, stored shard by shard, with each row padded to whole cache lines.
pub(crate) struct Table {
    memory: MmapMut,
    pub deal: Deal,
    /// Values from the start of one row to the next.
    pub stride: usize,
}

impl Table {
    pub fn zeros(deal: Deal, dim: usize) -> Result<Self> {
        let stride = dim.next_multiple_of(16);
        let bytes = 4 * stride * deal.turns.len() * deal.shards();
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
            deal,
            stride,
        })
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }

    pub fn shards_mut(&mut self) -> Vec<&mut [f32]> {
        bytemuck::cast_slice_mut(&mut self.memory)
            .chunks_mut(self.stride * self.deal.turns.len())
            .collect()
    }

    /// A word's row, padding included.
    pub fn vector_mut(&mut self, word: u32) -> &mut [f32] {
        let row = self.deal.shard(word) * self.deal.turns.len() + self.deal.row(word) as usize;
        &mut bytemuck::cast_slice_mut(&mut self.memory)[row * self.stride..][..self.stride]
    }

    /// Moves every row to where `deal` wants it.
    pub fn deal_again(&mut self, deal: Deal) {
        const BAND: usize = 16;
        let (stride, shards) = (self.stride, deal.shards());
        let old = std::mem::replace(&mut self.deal, deal);
        let moves: Vec<usize> = self
            .deal
            .turns
            .iter()
            .zip(&old.turns)
            .map(|(new, old)| new.wrapping_sub(*old).into())
            .collect();
        // Words move only within their row, so each task takes the same band of rows from every shard.
        let mut bands: Vec<Vec<&mut [f32]>> = moves.chunks(BAND).map(|_| Vec::new()).collect();
        for table in self.shards_mut() {
            bands
                .iter_mut()
                .zip(table.chunks_mut(BAND * stride))
                .for_each(|(band, part)| band.push(part));
        }
        bands
            .into_par_iter()
            .zip(moves.par_chunks(BAND))
            .for_each(|(mut tables, moves)| {
                let mut held = vec![0.0; shards * stride];
                for (row, by) in moves.iter().enumerate() {
                    for (shard, table) in tables.iter().enumerate() {
                        held[(shard + by) % shards * stride..][..stride]
                            .copy_from_slice(&table[row * stride..][..stride]);
                    }
                    for (table, values) in tables.iter_mut().zip(held.chunks(stride)) {
                        table[row * stride..][..stride].copy_from_slice(values);
                    }
                }
            });
    }
}

/// One chunk's pairs, as rows, grouped by (target shard, context shard).
#[derive(Default)]
pub(crate) struct Blocks {
    pairs: Vec<Pair>,
    /// Where each block ends in `pairs`.
    ends: Vec<u32>,
}

impl Blocks {
    /// A stable counting sort.
    pub fn sort(&mut self, pairs: &[Pair], targets: &Deal, contexts: &Deal) {
        let block = |pair: &Pair| {
            (targets.shard(pair.target) << contexts.bits) + contexts.shard(pair.context)
        };
        self.ends.clear();
        self.ends.resize(targets.shards() * contexts.shards(), 0);
        pairs.iter().for_each(|pair| self.ends[block(pair)] += 1);
        self.ends
            .iter_mut()
            .fold(0, |start, count| start + std::mem::replace(count, start));
        self.pairs.resize(pairs.len(), Pair::default());
        for pair in pairs {
            let next = &mut self.ends[block(pair)];
            self.pairs[*next as usize] = Pair {
                target: targets.row(pair.target),
                context: contexts.row(pair.context),
            };
            *next += 1;
        }
    }

    pub fn block(&self, block: usize) -> &[Pair] {
        &self.pairs[block.checked_sub(1).map_or(0, |before| self.ends[before]) as usize
            ..self.ends[block] as usize]
    }
}

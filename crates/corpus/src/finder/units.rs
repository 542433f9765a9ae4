//! Splits a corpus into words and phrases, by the joins that have been learnt so far.

use foldhash::HashMap;
use phrasemark_io::Result;
use rayon::prelude::*;

use crate::encoded::{EncodedCorpus, Token};

/// How many chunks are read in parallel.
const CHUNKS_AT_ONCE: usize = 64;

/// A word, or a phrase so far. Phrases are numbered after the words.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub id: u32,
    /// Its number of tokens.
    pub length: u8,
    pub starts_paragraph: bool,
}

/// The ids of two neighbouring units.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bigram {
    pub first: u32,
    pub second: u32,
}

impl Bigram {
    pub fn new(first: Unit, second: Unit) -> Self {
        Self {
            first: first.id,
            second: second.id,
        }
    }

    pub fn to_key(self) -> u64 {
        u64::from(self.first) << 32 | u64::from(self.second)
    }

    pub fn from_key(key: u64) -> Self {
        Self {
            first: (key >> 32) as u32,
            second: key as u32,
        }
    }
}

/// The phrase that a bigram becomes.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub id: u32,
    pub score: f32,
}

/// The joins of one pass.
pub(super) type Joins = HashMap<Bigram, Join>;

/// A chunk's tokens, and the units that cover them.
pub(super) struct Chunk {
    pub tokens: Vec<Token>,
    pub units: Vec<Unit>,
}

impl Chunk {
    fn read(corpus: &EncodedCorpus, index: usize, passes: &[Joins]) -> Result<Self> {
        let mut tokens = Vec::new();
        corpus.read_chunk(index, &mut tokens)?;
        let word_unit = |token: &Token| Unit {
            id: token.word().0,
            length: 1,
            starts_paragraph: token.starts_paragraph(),
        };
        let mut units: Vec<Unit> = tokens.iter().map(word_unit).collect();
        for joins in passes {
            units = apply(joins, &units);
        }
        Ok(Self { tokens, units })
    }
}

/// Gives `each` every chunk in order, after the joins of `passes`.
pub(super) fn for_each_chunk(
    corpus: &EncodedCorpus,
    passes: &[Joins],
    mut each: impl FnMut(Chunk) -> Result<()>,
) -> Result<()> {
    for start in (0..corpus.chunks()).step_by(CHUNKS_AT_ONCE) {
        let end = corpus.chunks().min(start + CHUNKS_AT_ONCE);
        let chunks: Vec<Chunk> = (start..end)
            .into_par_iter()
            .map(|index| Chunk::read(corpus, index, passes))
            .collect::<Result<_>>()?;
        for chunk in chunks {
            each(chunk)?;
        }
    }
    Ok(())
}

/// Makes one pass's joins, from left to right.
fn apply(joins: &Joins, units: &[Unit]) -> Vec<Unit> {
    let join_at = |index: usize| {
        let next = *units.get(index + 1)?;
        if next.starts_paragraph {
            return None;
        }
        joins.get(&Bigram::new(units[index], next))
    };
    let mut joined = Vec::with_capacity(units.len());
    let mut index = 0;
    while index < units.len() {
        let mut unit = units[index];
        // A unit that could join either way goes with the better score.
        if let Some(join) = join_at(index)
            && join_at(index + 1).is_none_or(|rival| join.score >= rival.score)
        {
            index += 1;
            unit.id = join.id;
            unit.length += units[index].length;
        }
        joined.push(unit);
        index += 1;
    }
    joined
}

//! A learnt vector for each clue. A token's clues are summed into its input.
//!
//! A batch touches few of them, so they stay outside Candle, whose gradient would be as large as
//! the table, and each has an Adagrad step of its own.

use std::ops::Range;

use foldhash::HashMap;

use super::features::Token;

/// A kind of clue. Each is summed into columns of its own.
#[derive(Clone, Copy)]
pub(super) enum Bag {
    /// Added to the word's frozen vector, which tunes it.
    Word,
    Characters,
    Facts,
}

/// What training keeps from a token now and then, so that the tagger leans on no one source.
#[derive(Clone, Copy, Default)]
pub(super) struct Hidden {
    /// Its own vector.
    pub vector: bool,
    /// The clues that could give away which word it is.
    pub spelling: bool,
}

/// The columns that the last two bags add to an input.
pub(super) const WIDTH: usize = 96;
/// A rarer clue would only let the tagger recite its training set.
const MIN_COUNT: usize = 10;
/// Adagrad's first rate for each bag.
const RATES: [f32; 3] = [0.005, 0.02, 0.03];

/// FNV-1a, with the bag in the low bits. Saved taggers hold these, so it must never change.
pub(super) fn clue(bag: Bag, kind: u8, text: impl AsRef<str>) -> u64 {
    let bytes = [kind].into_iter().chain(text.as_ref().bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    }) << 2
        | bag as u64
}

/// The clues that come often enough to be learnt, in order.
pub(super) fn frequent<'t>(tokens: impl Iterator<Item = &'t Token<'t>>) -> Vec<u64> {
    let mut all: Vec<u64> = tokens
        .flat_map(|token| token.clues.iter().copied())
        .collect();
    all.sort_unstable();
    all.chunk_by(|a, b| a == b)
        .filter(|equal| equal.len() >= MIN_COUNT)
        .map(|equal| equal[0])
        .collect()
}

pub(super) struct Clues {
    /// Where each clue's vector starts in `values`. The sum of its squared gradients follows it.
    starts: HashMap<u64, usize>,
    pub values: Vec<f32>,
    /// Each bag's columns in an input.
    columns: [Range<usize>; 3],
}

impl Clues {
    /// An input has `dense` columns of frozen vectors, of which the first `dim` are the word's own.
    pub fn new(known: &[u64], dim: usize, dense: usize) -> Self {
        let columns = [
            0..dim,
            dense..dense + WIDTH / 2,
            dense + WIDTH / 2..dense + WIDTH,
        ];
        let mut clues = Self {
            starts: HashMap::default(),
            values: Vec::new(),
            columns,
        };
        for &clue in known {
            clues.starts.insert(clue, clues.values.len());
            clues
                .values
                .resize(clues.values.len() + clues.columns_of(clue).len() + 1, 0.0);
        }
        clues
    }

    pub fn contains(&self, clue: u64) -> bool {
        self.starts.contains_key(&clue)
    }

    fn columns_of(&self, clue: u64) -> Range<usize> {
        self.columns[(clue as usize & 3).min(2)].clone()
    }

    fn find(&self, clue: u64, hidden: Hidden) -> Option<(usize, Range<usize>)> {
        self.starts
            .get(&clue)
            .filter(|_| !hidden.spelling || clue & 3 == Bag::Facts as u64)
            .map(|start| (*start, self.columns_of(clue)))
    }

    pub fn add_to(&self, input: &mut [f32], token: &Token, hidden: Hidden) {
        for (start, columns) in token
            .clues
            .iter()
            .filter_map(|clue| self.find(*clue, hidden))
        {
            input[columns]
                .iter_mut()
                .zip(&self.values[start..])
                .for_each(|(sum, value)| *sum += value);
        }
    }

    /// Moves a token's clues against the gradient of its input.
    pub fn learn(&mut self, gradient: &[f32], token: &Token, hidden: Hidden, rate: f32) {
        let squares = self.columns.clone().map(|columns| {
            gradient[columns.clone()].iter().map(|g| g * g).sum::<f32>() / columns.len() as f32
        });

        for &clue in &token.clues {
            let Some((start, columns)) = self.find(clue, hidden) else {
                continue;
            };
            let (bag, (values, sum)) = (
                clue as usize & 3,
                self.values[start..].split_at_mut(columns.len()),
            );
            sum[0] += squares[bag];
            let step = rate * RATES[bag] / (sum[0] + 1e-6).sqrt();
            values
                .iter_mut()
                .zip(&gradient[columns])
                .for_each(|(value, gradient)| *value -= step * gradient);
        }
    }
}

//! Finds training text that repeats an evaluation document.

use foldhash::HashSet;

/// Words in a row that count as shared text. Shorter runs match stock phrases by chance.
const RUN: usize = 13;

/// Every run of 13 words in the evaluation documents.
///
/// A word here is a lower-cased run of letters, so that sets which tokenise hyphens, numbers or
/// punctuation in their own way still match.
#[derive(Clone, Debug, Default)]
pub struct Overlap {
    runs: HashSet<u64>,
}

impl Overlap {
    /// Adds a document.
    pub fn add<'a>(&mut self, tokens: impl IntoIterator<Item = &'a str>) {
        self.runs.extend(runs(tokens));
    }

    /// Whether `tokens` share a run with any document that was added.
    pub(crate) fn touches<'a>(&self, tokens: impl IntoIterator<Item = &'a str>) -> bool {
        !self.runs.is_empty() && runs(tokens).any(|run| self.runs.contains(&run))
    }
}

/// A rolling hash of each run. It is fixed, so the same articles go on every machine.
fn runs<'a>(tokens: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = u64> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let (mut recent, mut hash) = ([0_u64; RUN], 0_u64);
    let words = tokens.into_iter().flat_map(|token| {
        token
            .as_bytes()
            .split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic())
    });
    words
        .filter(|word| !word.is_empty())
        .enumerate()
        .filter_map(move |(at, word)| {
            let mix = |hash: u64, byte: &u8| {
                (hash ^ u64::from(byte.to_ascii_lowercase()))
                    .wrapping_mul(BASE)
                    .rotate_left(29)
            };
            let word = word.iter().fold(0, mix);
            let leaving = std::mem::replace(&mut recent[at % RUN], word);
            hash = hash
                .wrapping_mul(BASE)
                .wrapping_add(word)
                .wrapping_sub(leaving.wrapping_mul(BASE.wrapping_pow(RUN as u32)));
            (at + 1 >= RUN).then_some(hash)
        })
}

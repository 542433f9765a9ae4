//! Finds training text that repeats an evaluation document.

use foldhash::HashSet;

/// Words in a row that count as shared text. Shorter runs match stock phrases by chance.
const RUN: usize = 13;
/// The hashes' multiplier: 2⁶⁴ divided by the golden ratio. It is fixed, so the same articles are
/// dropped on every machine.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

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
        self.runs.extend(run_hashes(tokens));
    }

    /// Whether `tokens` share a run with any document that was added.
    pub(crate) fn overlaps<'a>(&self, tokens: impl IntoIterator<Item = &'a str>) -> bool {
        !self.runs.is_empty() && run_hashes(tokens).any(|run| self.runs.contains(&run))
    }
}

fn run_hashes<'a>(tokens: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = u64> {
    let mut rolling = RollingHash::default();
    let words = tokens.into_iter().flat_map(words_in);
    words.filter_map(move |word| rolling.push(hash_word(word)))
}

/// The runs of letters in a token. Every character outside ASCII counts as a letter.
fn words_in(token: &str) -> impl Iterator<Item = &[u8]> {
    let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic();
    let parts = token.as_bytes().split(is_separator);
    parts.filter(|word| !word.is_empty())
}

fn hash_word(word: &[u8]) -> u64 {
    let mut hash = 0_u64;
    for byte in word {
        hash ^= u64::from(byte.to_ascii_lowercase());
        hash = hash.wrapping_mul(BASE).rotate_left(29);
    }
    hash
}

/// A polynomial hash of the last [`RUN`] words, as in the Rabin-Karp algorithm.
#[derive(Default)]
struct RollingHash {
    /// A ring buffer of the words' hashes.
    window: [u64; RUN],
    words_seen: usize,
    hash: u64,
}

impl RollingHash {
    const WEIGHT_OF_OLDEST: u64 = BASE.wrapping_pow(RUN as u32);

    /// Adds a word's hash. Returns the hash of the run that it ends, once the window is full.
    fn push(&mut self, word: u64) -> Option<u64> {
        let oldest = std::mem::replace(&mut self.window[self.words_seen % RUN], word);
        self.words_seen += 1;
        self.hash = self
            .hash
            .wrapping_mul(BASE)
            .wrapping_add(word)
            .wrapping_sub(oldest.wrapping_mul(Self::WEIGHT_OF_OLDEST));
        (self.words_seen >= RUN).then_some(self.hash)
    }
}

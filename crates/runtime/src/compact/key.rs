//! The hashes by which a compact tagger refers to words and their parts. It stores no text.

/// 2⁶⁴ divided by the golden ratio.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// What a key stands for. Stored taggers depend on these numbers.
#[derive(Clone, Copy, Debug)]
pub enum KeyKind {
    /// A word in lower case, with its digits as 0.
    Word = 1,
    /// A word as it is written.
    ExactWord = 2,
    /// The start of a word.
    Prefix = 3,
    /// The end of a word.
    Suffix = 4,
    /// Characters from anywhere in a word.
    Ngram = 5,
    /// The classes of a word's characters.
    Shape = 6,
    /// A piece of a word, after its first, in a transformer's vocabulary.
    Continuation = 7,
}

/// A 64-bit hash of a kind and a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    /// The key of some characters.
    #[inline]
    pub fn of(kind: KeyKind, characters: impl IntoIterator<Item = char>) -> Self {
        let start = Self(0).mix(kind as u64);
        characters.into_iter().fold(start, Self::then_char)
    }

    /// The key of the same characters and one more.
    #[inline]
    pub fn then_char(self, c: char) -> Self {
        self.mix(u64::from(c))
    }

    /// The key of a name that goes on with another word.
    #[inline]
    pub fn then_word(self, word: Self) -> Self {
        self.mix(0).mix(word.0)
    }

    #[inline]
    fn mix(self, value: u64) -> Self {
        Self((self.0.rotate_left(29) ^ value).wrapping_mul(MULTIPLIER))
    }

    /// One of `count` buckets, from the key's highest bits.
    #[inline]
    pub fn bucket(self, count: usize) -> usize {
        (((self.0 >> 32) * count as u64) >> 32) as usize
    }

    /// Sixteen bits that play no part in the bucket.
    #[inline]
    pub(super) fn fingerprint(self) -> u16 {
        (self.0 >> 16) as u16
    }
}

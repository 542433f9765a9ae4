//! Word ids, and the tokens of an encoded corpus.

/// A word's rank in its corpus: 0 is the most frequent, so a minimum count keeps a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordId(pub u32);

impl WordId {
    /// The id as an index into a table of words.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A word id in the low 30 bits, with a flag for each kind of boundary above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Token(u32);

const _: () = assert!(
    cfg!(target_endian = "little"),
    "stored formats are read and written as little-endian memory"
);

impl Token {
    const STARTS_PARAGRAPH: u32 = 1 << 31;
    const JOINED: u32 = 1 << 30;
    const FLAGS: u32 = Self::STARTS_PARAGRAPH | Self::JOINED;
    pub(crate) const MAX_WORDS: usize = 1 << 30;
    pub(crate) const BYTES: u64 = size_of::<Self>() as u64;

    /// A token with no flag set.
    pub(crate) fn new(word: WordId) -> Self {
        Self(word.0)
    }

    /// Which word this is.
    pub fn word(self) -> WordId {
        WordId(self.0 & !Self::FLAGS)
    }

    /// Whether a new paragraph starts here.
    pub fn starts_paragraph(self) -> bool {
        self.0 & Self::STARTS_PARAGRAPH != 0
    }

    /// Whether this token is in one phrase with the token before it.
    pub fn joined(self) -> bool {
        self.0 & Self::JOINED != 0
    }

    /// The same token, in or out of a phrase with the one before it.
    pub fn with_joined(self, joined: bool) -> Self {
        let flag = if joined { Self::JOINED } else { 0 };
        Self((self.0 & !Self::JOINED) | flag)
    }

    pub(crate) fn at_paragraph_start(self) -> Self {
        Self(self.0 | Self::STARTS_PARAGRAPH)
    }

    pub(crate) fn with_word(self, word: WordId) -> Self {
        Self((self.0 & Self::FLAGS) | word.0)
    }
}

/// Splits a chunk into its paragraphs.
pub(crate) fn paragraphs(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunk_by(|_, next| !next.starts_paragraph())
}

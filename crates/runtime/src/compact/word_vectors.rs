//! Frozen word vectors, which give a word that they lack the mean of its pieces.

use std::ops::RangeInclusive;

use super::key::{Key, KeyKind};
use super::text::{Text, Word};
use super::vector_map::VectorMap;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored};
use crate::error::Error;

/// The lengths of character n-grams, with the `<` or `>` that marks a word's edge.
const NGRAM_LENGTHS: RangeInclusive<usize> = 3..=5;
/// Only this many characters at the start of a word give pieces.
const MAX_CHARACTERS: usize = 30;

/// How an unknown word is cut up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// Into all its character n-grams.
    Ngrams = 0,
    /// Into the longest known pieces from left to right, as a transformer's tokeniser does.
    WordPieces = 1,
}

/// The vectors of words and of pieces of words.
#[derive(Clone, Debug)]
pub struct WordVectors {
    /// A folded word's vector is that of its commonest case. Other cases have exact keys.
    pub map: VectorMap,
    /// Which pieces the map has.
    pub pieces: PieceKind,
}

/// Calls `visit` with each character n-gram of a folded word.
pub fn for_each_ngram_key(folded: &str, mut visit: impl FnMut(Key)) {
    let mut bracketed = vec!['<'];
    bracketed.extend(folded.chars().take(MAX_CHARACTERS));
    bracketed.push('>');
    for length in NGRAM_LENGTHS {
        for ngram in bracketed.windows(length) {
            visit(Key::of(KeyKind::Ngram, ngram.iter().copied()));
        }
    }
}

impl WordVectors {
    /// The length of a vector.
    pub fn dim(&self) -> usize {
        self.map.rows.dim()
    }

    /// The columns that it fills: a vector, and then a 1 if the word is unknown.
    pub fn width(&self) -> usize {
        self.dim() + 1
    }

    /// Whether a word has a vector of its own.
    pub fn knows(&self, word: &Word) -> bool {
        self.map.index.row(word.key).is_some()
    }

    /// Writes a word's columns, which start as zeros.
    pub(super) fn fill(&self, text: &Text, word: &Word, columns: &mut [f32]) {
        if !self.fill_whole(text.written(word), word.key, columns) {
            self.fill_from_pieces(text.folded(word), columns);
            columns[self.dim()] = 1.0;
        }
    }

    /// Writes a word's own vector, and returns whether it has one. `key` is that of its
    /// folded spelling.
    #[inline(always)]
    pub(crate) fn fill_whole(&self, written: &str, key: Key, vector: &mut [f32]) -> bool {
        let exact = Key::of(KeyKind::ExactWord, written.chars());
        let index = &self.map.index;
        let Some(row) = index.row(exact).or(index.row(key)) else {
            return false;
        };
        self.map.rows.write_to(row, vector);
        true
    }

    /// Writes the mean of the vectors of a folded word's pieces over zeros.
    pub(crate) fn fill_from_pieces(&self, folded: &str, vector: &mut [f32]) {
        let mut pieces = 0;
        let mut add_piece = |key| pieces += usize::from(self.map.add_to(key, vector));
        match self.pieces {
            PieceKind::Ngrams => for_each_ngram_key(folded, add_piece),
            PieceKind::WordPieces => self.for_each_word_piece(folded, &mut add_piece),
        }
        let scale = (pieces.max(1) as f32).recip();
        for value in &mut vector[..self.dim()] {
            *value *= scale;
        }
    }

    /// A character that starts no piece is skipped.
    fn for_each_word_piece(&self, folded: &str, mut visit: impl FnMut(Key)) {
        let characters: Vec<char> = folded.chars().take(MAX_CHARACTERS).collect();
        let mut start = 0;
        while start < characters.len() {
            let kind = if start == 0 {
                KeyKind::Word
            } else {
                KeyKind::Continuation
            };
            let key = |end: usize| Key::of(kind, characters[start..end].iter().copied());
            let mut ends = (start + 1..=characters.len()).rev();
            let longest = ends.find(|&end| self.map.index.row(key(end)).is_some());
            if let Some(end) = longest {
                visit(key(end));
            }
            start = longest.unwrap_or(start + 1);
        }
    }
}

impl Stored for WordVectors {
    fn write(&self, out: &mut ContainerWriter) {
        out.number(self.pieces as usize);
        self.map.write(out);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let pieces = match parts.number()? {
            0 => PieceKind::Ngrams,
            1 => PieceKind::WordPieces,
            _ => return Err(Error::Damaged.into()),
        };
        let map = VectorMap::read(parts)?;
        Ok(Self { map, pieces })
    }
}

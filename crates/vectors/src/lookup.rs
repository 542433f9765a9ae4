//! Finds a word's vector, by the same rule as the runtime's models do.

use std::borrow::Cow;

use phrasemark_runtime::internal::{self as runtime, Digits};

use crate::table::{Vectors, shared_embeddings, to_unit_length};

/// Finds the words of task data, however the table spells them.
///
/// Digits are respelled as the table has them. Then the exact word is taken if it is there, and
/// otherwise the first (so the most frequent) word that differs from it only in case. A fastText
/// model gives any other word the mean of its subwords, and does so first if it keeps capitals.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    vectors: &'a Vectors,
    lookup: runtime::Lookup<'a>,
}

impl<'a> Lookup<'a> {
    /// The first call for a table detects how it spells capitals and digits.
    pub fn new(vectors: &'a Vectors) -> Self {
        Self {
            vectors,
            lookup: runtime::Lookup::new(shared_embeddings(vectors)),
        }
    }

    /// The table.
    pub fn vectors(&self) -> &'a Vectors {
        self.vectors
    }

    /// Whether the table keeps capitals, beyond a few markers such as `<UNK>`.
    pub fn is_cased(&self) -> bool {
        self.lookup.is_cased()
    }

    /// How the table spells digits.
    pub fn digits(&self) -> Digits {
        self.lookup.digits()
    }

    /// The row for a word. Subwords give none.
    pub fn row(&self, word: &str) -> Option<usize> {
        self.lookup.row(word)
    }

    /// The first row that spells a word in any case.
    pub fn row_ignoring_case(&self, word: &str) -> Option<usize> {
        self.lookup.row_ignoring_case(word)
    }

    /// The vector for a word.
    pub fn vector(&self, word: &str) -> Option<Cow<'a, [f32]>> {
        self.lookup.vector(word)
    }

    /// The vector for a word at length 1.
    pub fn unit_vector(&self, word: &str) -> Option<Vec<f32>> {
        let vector = self.lookup.vector(word)?;
        Some(to_unit_length(&vector))
    }

    /// The same for the most frequent word that spells it in any case.
    pub fn unit_vector_ignoring_case(&self, word: &str) -> Option<Vec<f32>> {
        let vector = self.lookup.vector_ignoring_case(word)?;
        Some(to_unit_length(&vector))
    }
}

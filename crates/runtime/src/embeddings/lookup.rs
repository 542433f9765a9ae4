//! The one rule by which every model and task finds a word's vector.

use std::borrow::Cow;

use super::spelling::{Digits, Spelling};
use super::table::Embeddings;

/// Finds the words of a text, however the vocabulary spells them.
///
/// Digits are respelled as the vocabulary has them. Then the exact word is taken if it is there,
/// and otherwise the first (so the most frequent) word that differs from it only in case. Subwords
/// give a vector to any other word, and come before other cases if the vocabulary keeps capitals.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    embeddings: &'a Embeddings,
    spelling: &'a Spelling,
}

impl<'a> Lookup<'a> {
    /// The first call for a table detects how it spells capitals and digits.
    pub fn new(embeddings: &'a Embeddings) -> Self {
        Self {
            embeddings,
            spelling: embeddings.spelling(),
        }
    }

    /// The table that is searched.
    pub fn embeddings(&self) -> &'a Embeddings {
        self.embeddings
    }

    /// Whether the vocabulary keeps capitals, beyond a few markers such as `<UNK>`.
    pub fn is_cased(&self) -> bool {
        self.spelling.is_cased
    }

    /// How the vocabulary spells digits.
    pub fn digits(&self) -> Digits {
        self.spelling.digits
    }

    /// The row for a word. Subwords give none.
    pub fn row(&self, word: &str) -> Option<usize> {
        self.row_matching_case(word)
            .or_else(|| self.row_ignoring_case(word))
    }

    /// The first row that spells a word in any case.
    pub fn row_ignoring_case(&self, word: &str) -> Option<usize> {
        let lower = self.respell(word).to_lowercase();
        let lower_row = self.embeddings.vocabulary().row(&lower);
        let capitalised_row = self.spelling.capitalised_row(&lower);
        lower_row.into_iter().chain(capitalised_row).min()
    }

    /// The vector for a word.
    pub fn vector(&self, word: &str) -> Option<Cow<'a, [f32]>> {
        let row = if self.embeddings.subwords().is_some() && self.is_cased() {
            self.row_matching_case(word)
        } else {
            self.row(word)
        };
        self.row_or_subwords(row, word)
    }

    /// The vector for the most frequent word that spells `word` in any case.
    pub fn vector_ignoring_case(&self, word: &str) -> Option<Cow<'a, [f32]>> {
        self.row_or_subwords(self.row_ignoring_case(word), word)
    }

    fn row_matching_case(&self, word: &str) -> Option<usize> {
        self.embeddings.vocabulary().row(&self.respell(word))
    }

    fn row_or_subwords(&self, row: Option<usize>, word: &str) -> Option<Cow<'a, [f32]>> {
        if let Some(row) = row {
            return Some(Cow::Borrowed(self.embeddings.vector(row)));
        }
        let subwords = self.embeddings.subwords()?;
        let mut word = self.respell(word);
        if !self.is_cased() {
            word = word.to_lowercase().into();
        }
        subwords.mean(word.as_bytes(), None).map(Cow::Owned)
    }

    fn respell<'w>(&self, word: &'w str) -> Cow<'w, str> {
        self.spelling
            .respell_digits(word, self.embeddings.vocabulary())
    }
}

//! The one rule by which every task finds a word's vector.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::Vectors;

/// How a table spells digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Digits {
    /// As in the text.
    Kept,
    /// All as `0`.
    Zeros,
}

/// Finds words as they stand in task data, however the table spells them.
///
/// Digits are respelled as the table has them. Then the exact word is taken if it is there, and
/// otherwise the first (so the most frequent) word that differs from it only in case.
pub struct Lookup<'a> {
    vectors: &'a Vectors,
    /// The first row of each lower-case form, among the words that have capitals.
    capitalised: HashMap<String, usize>,
    digits: Digits,
}

impl<'a> Lookup<'a> {
    /// Studies a table's words.
    pub fn new(vectors: &'a Vectors) -> Self {
        let mut capitalised = HashMap::default();
        let (mut zeros, mut others) = (false, false);
        for (row, word) in vectors.words().enumerate() {
            let lower = word.to_lowercase();
            if lower != word {
                capitalised.entry(lower).or_insert(row);
            }
            zeros |= word.contains('0');
            others |= word.contains(|c| matches!(c, '1'..='9'));
        }
        Self { vectors, capitalised, digits: if zeros && !others { Digits::Zeros } else { Digits::Kept } }
    }

    /// The table.
    pub fn vectors(&self) -> &'a Vectors {
        self.vectors
    }

    /// Whether the table keeps capitals, beyond the odd marker such as `<UNK>`.
    pub fn is_cased(&self) -> bool {
        self.capitalised.len() * 100 > self.vectors.len()
    }

    /// How the table spells digits.
    pub fn digits(&self) -> Digits {
        self.digits
    }

    /// The row for a word.
    pub fn row(&self, word: &str) -> Option<usize> {
        self.vectors.row(&self.respell(word)).or_else(|| self.row_ignoring_case(word))
    }

    /// The first row that spells a word in any case.
    pub fn row_ignoring_case(&self, word: &str) -> Option<usize> {
        let lower = self.respell(word).to_lowercase();
        self.vectors.row(&lower).into_iter().chain(self.capitalised.get(&lower).copied()).min()
    }

    /// The vector for a word.
    pub fn vector(&self, word: &str) -> Option<&'a [f32]> {
        self.row(word).map(|row| self.vectors.vector(row))
    }

    fn respell<'w>(&self, word: &'w str) -> Cow<'w, str> {
        match self.digits {
            Digits::Kept => word.into(),
            Digits::Zeros => word.replace(|c: char| c.is_ascii_digit(), "0").into(),
        }
    }
}

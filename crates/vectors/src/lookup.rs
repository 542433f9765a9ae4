//! The one rule by which every task finds a word's vector.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::Vectors;
use crate::table::unit;

/// How a table spells digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Digits {
    /// As in the text.
    Kept,
    /// Each as `0`.
    Zeros,
    /// Each run of them as one `0`, as in Collobert's vectors.
    OneZero,
    /// As `#`, but for any words that keep them, as in the Google News vectors.
    Hashes,
}

impl Digits {
    /// The rule, in words.
    #[doc(hidden)]
    pub fn describe(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Zeros => "each as 0",
            Self::OneZero => "each number as 0",
            Self::Hashes => "as #",
        }
    }
}

/// What a table's words show of its spelling.
#[derive(Clone, Debug)]
pub(crate) struct Habits {
    /// The first row of each lower-case form, among the words that have capitals.
    capitalised: HashMap<Box<str>, usize>,
    digits: Digits,
}

impl Habits {
    fn of(vectors: &Vectors) -> Self {
        let mut capitalised = HashMap::default();
        let (mut zeros, mut runs, mut others) = (0, 0, 0);
        for (row, word) in vectors.words().enumerate() {
            let lower = word.to_lowercase();
            if lower != word {
                capitalised.entry(lower.into()).or_insert(row);
            }
            zeros += usize::from(word.contains('0'));
            runs += usize::from(word.contains("00"));
            others += usize::from(word.contains(|c| matches!(c, '1'..='9')));
        }
        let has = |word: &&str| vectors.row(word).is_some();
        let digits = match () {
            _ if ["##", "####"].iter().all(has) && !["10", "20", "00"].iter().any(has) => {
                Digits::Hashes
            }
            // A marker such as `<extra1>` does not make a habit.
            _ if zeros <= others * 100 => Digits::Kept,
            _ if runs == 0 => Digits::OneZero,
            _ => Digits::Zeros,
        };
        Self {
            capitalised,
            digits,
        }
    }
}

/// Finds words as they stand in task data, however the table spells them.
///
/// Digits are respelled as the table has them. Then the exact word is taken if it is there, and
/// otherwise the first (so the most frequent) word that differs from it only in case. A fastText
/// model gives any other word the mean of its subwords, and does so first if it keeps capitals.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    vectors: &'a Vectors,
    habits: &'a Habits,
}

impl<'a> Lookup<'a> {
    /// Studies a table's words, the first time that it is asked to.
    pub fn new(vectors: &'a Vectors) -> Self {
        Self {
            vectors,
            habits: vectors.habits.get_or_init(|| Habits::of(vectors)),
        }
    }

    /// The table.
    pub fn vectors(&self) -> &'a Vectors {
        self.vectors
    }

    /// Whether the table keeps capitals, beyond the odd marker such as `<UNK>`.
    pub fn is_cased(&self) -> bool {
        self.habits.capitalised.len() * 100 > self.vectors.len()
    }

    /// How the table spells digits.
    pub fn digits(&self) -> Digits {
        self.habits.digits
    }

    /// The row for a word. Subwords give none.
    pub fn row(&self, word: &str) -> Option<usize> {
        self.vectors
            .row(&self.respell(word))
            .or_else(|| self.row_ignoring_case(word))
    }

    /// The first row that spells a word in any case.
    pub fn row_ignoring_case(&self, word: &str) -> Option<usize> {
        let lower = self.respell(word).to_lowercase();
        self.vectors
            .row(&lower)
            .into_iter()
            .chain(self.habits.capitalised.get(&*lower).copied())
            .min()
    }

    /// The vector for a word.
    pub fn vector(&self, word: &str) -> Option<Cow<'a, [f32]>> {
        let exact_only = self.vectors.has_subwords() && self.is_cased();
        self.or_subwords(
            if exact_only {
                self.vectors.row(&self.respell(word))
            } else {
                self.row(word)
            },
            word,
        )
    }

    /// The vector for a word at length 1.
    pub fn unit_vector(&self, word: &str) -> Option<Vec<f32>> {
        self.vector(word).map(|vector| unit(&vector))
    }

    /// The same for the most frequent word that spells it in any case.
    pub fn unit_vector_ignoring_case(&self, word: &str) -> Option<Vec<f32>> {
        self.or_subwords(self.row_ignoring_case(word), word)
            .map(|vector| unit(&vector))
    }

    fn or_subwords(&self, row: Option<usize>, word: &str) -> Option<Cow<'a, [f32]>> {
        row.map(|row| self.vectors.vector(row).into()).or_else(|| {
            let (subwords, word) = (self.vectors.subwords.as_ref()?, self.respell(word));
            let word = if self.is_cased() {
                word
            } else {
                word.to_lowercase().into()
            };
            subwords.mean(word.as_bytes(), None).map(Cow::Owned)
        })
    }

    fn respell<'w>(&self, word: &'w str) -> Cow<'w, str> {
        let is_digit = |c: char| c.is_ascii_digit();
        match self.digits() {
            Digits::Kept => word.into(),
            _ if !word.contains(is_digit) => word.into(),
            Digits::Zeros => word.replace(is_digit, "0").into(),
            Digits::Hashes if self.vectors.row(word).is_some() => word.into(),
            Digits::Hashes => word.replace(is_digit, "#").into(),
            Digits::OneZero => {
                let mut characters: Vec<char> = word.replace(is_digit, "0").chars().collect();
                characters.dedup_by(|a, b| (*a, *b) == ('0', '0'));
                String::from_iter(characters).into()
            }
        }
    }
}

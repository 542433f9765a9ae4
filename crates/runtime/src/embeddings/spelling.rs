//! How a vocabulary spells capitals and digits, as inferred from its words.

use std::borrow::Cow;

use super::vocabulary::Vocabulary;

/// A convention that under one word in this many follows is only a few markers, such as `<UNK>`.
const MARKER_RATIO: usize = 100;

/// How a table of vectors spells digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Digits {
    /// As in the text.
    Kept,
    /// Each as `0`.
    Zeros,
    /// Each run of them as one `0`, as in Collobert's vectors.
    OneZero,
    /// As `#`, except in words that the table has with their digits, as in the Google News vectors.
    Hashes,
}

impl Digits {
    /// The rule in a few words, for a report.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Zeros => "each as 0",
            Self::OneZero => "each number as 0",
            Self::Hashes => "as #",
        }
    }

    fn detect(vocabulary: &Vocabulary) -> Self {
        let has = |word: &str| vocabulary.row(word).is_some();
        if has("##") && has("####") && !has("10") && !has("20") && !has("00") {
            return Self::Hashes;
        }
        let mut with_zero = 0;
        let mut with_other_digit = 0;
        let mut has_run_of_zeros = false;
        for word in vocabulary.words() {
            with_zero += usize::from(word.contains('0'));
            with_other_digit += usize::from(word.contains(|c| matches!(c, '1'..='9')));
            has_run_of_zeros = has_run_of_zeros || word.contains("00");
        }
        if with_zero.div_ceil(MARKER_RATIO) <= with_other_digit {
            Self::Kept
        } else if has_run_of_zeros {
            Self::Zeros
        } else {
            Self::OneZero
        }
    }
}

/// The spelling conventions of one vocabulary.
#[derive(Clone, Debug)]
pub(super) struct Spelling {
    pub digits: Digits,
    /// Whether the vocabulary keeps capitals.
    pub is_cased: bool,
    /// The lower-case forms of the words that have capitals.
    lower_case_forms: Vocabulary,
    /// For each of those forms, the first row that spells it with capitals.
    capitalised_rows: Vec<usize>,
}

impl Spelling {
    pub fn detect(vocabulary: &Vocabulary) -> Self {
        let mut lower_case_forms = Vocabulary::default();
        let mut capitalised_rows = Vec::new();
        for (row, word) in vocabulary.words().enumerate() {
            let is_lower_ascii = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
            if word.bytes().all(is_lower_ascii) {
                continue;
            }
            let lower = word.to_lowercase();
            if lower != word && lower_case_forms.insert(&lower) {
                capitalised_rows.push(row);
            }
        }
        Self {
            digits: Digits::detect(vocabulary),
            is_cased: capitalised_rows.len() > vocabulary.len() / MARKER_RATIO,
            lower_case_forms,
            capitalised_rows,
        }
    }

    /// The first row whose word has capitals, and is `lower` in lower case.
    pub fn capitalised_row(&self, lower: &str) -> Option<usize> {
        let form = self.lower_case_forms.row(lower)?;
        Some(self.capitalised_rows[form])
    }

    /// A word with its digits as `vocabulary` spells them.
    pub fn respell_digits<'w>(&self, word: &'w str, vocabulary: &Vocabulary) -> Cow<'w, str> {
        let is_digit = |c: char| c.is_ascii_digit();
        match self.digits {
            Digits::Kept => word.into(),
            _ if !word.contains(is_digit) => word.into(),
            Digits::Zeros => word.replace(is_digit, "0").into(),
            Digits::Hashes if vocabulary.row(word).is_some() => word.into(),
            Digits::Hashes => word.replace(is_digit, "#").into(),
            Digits::OneZero => numbers_as_one_zero(word).into(),
        }
    }
}

fn numbers_as_one_zero(word: &str) -> String {
    let mut respelled = String::with_capacity(word.len());
    for c in word.chars() {
        if !c.is_ascii_digit() {
            respelled.push(c);
        } else if !respelled.ends_with('0') {
            respelled.push('0');
        }
    }
    respelled
}

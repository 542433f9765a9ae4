//! Terms, which are a classifier's sparse features, and the vocabulary that numbers them.

use crate::compact::key::{Key, KeyKind};
use crate::compact::key_index::KeyIndex;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;

/// What sets a term apart from a plain word. Stored classifiers depend on these numbers.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    /// The place before a text's first token, or after its last.
    Edge = 1,
    /// A word between a negation and the next punctuation.
    Negated = 2,
    /// Two words with one between them.
    Gap = 3,
    /// A token with a digit.
    Number = 4,
    /// A word in title case, after the first.
    Title = 5,
    /// A word in capitals.
    Upper = 6,
    /// A word that only the first of two texts has.
    First = 7,
    /// A word that only the second has.
    Second = 8,
    /// A word that both have.
    Both = 9,
    /// A word of the first text and one of the second that may stand in its place.
    Swap = 10,
    /// One of the first words.
    Lead = 11,
}

impl Marker {
    /// The key of the marker alone.
    pub fn key(self) -> Key {
        Key::of(KeyKind::Shape, [char::from(self as u8)])
    }

    /// The key of a marked word.
    pub fn on(self, word: Key) -> Key {
        self.key().then_word(word)
    }
}

/// The value of one of a vocabulary's terms in a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    /// The term's row.
    pub row: u32,
    /// Its value.
    pub value: f32,
}

/// The terms that a classifier has weights for.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    /// Each term's row.
    pub index: KeyIndex,
    /// Each row's inverse document frequency.
    pub idfs: Vec<f32>,
    /// The inverse document frequency of any other term.
    pub unknown_idf: f32,
}

impl Vocabulary {
    /// Adds each known term at its weight times its IDF. The look-ups do not wait for each other.
    pub(super) fn push_all(&self, terms: &[(Key, f32)], features: &mut Vec<Feature>) {
        let first = features.len();
        features.resize(first + terms.len(), Feature { row: 0, value: 0.0 });
        let mut end = first;
        for &(key, value) in terms {
            let row = self.index.row(key);
            features[end] = Feature {
                row: row.unwrap_or(0) as u32,
                value,
            };
            end += usize::from(row.is_some());
        }
        features.truncate(end);
        for feature in &mut features[first..] {
            feature.value *= self.idfs[feature.row as usize];
        }
    }

    /// Adds a term at `weight` times its IDF, if it is known.
    #[inline]
    pub(super) fn push(&self, key: Key, weight: f32, features: &mut Vec<Feature>) {
        if let Some(row) = self.index.row(key) {
            features.push(Feature {
                row: row as u32,
                value: weight * self.idfs[row],
            });
        }
    }
}

impl Stored for Vocabulary {
    fn write(&self, out: &mut ContainerWriter) {
        self.index.write(out);
        out.part(&self.idfs);
        out.part(&[self.unknown_idf]);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let index = KeyIndex::read(parts)?;
        let idfs = parts.floats()?;
        require(idfs.len() == index.rows())?;
        let [unknown_idf] = parts.floats()?[..] else {
            return Err(Error::Damaged.into());
        };
        Ok(Self {
            index,
            idfs,
            unknown_idf,
        })
    }
}

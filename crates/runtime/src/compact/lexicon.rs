//! What a corpus's capitals and links say about words, and about names of several words.

use super::base::NameClass;
use super::key::Key;
use super::key_index::KeyIndex;
use super::text::Text;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};

/// The most words in a name.
pub const MAX_NAME_WORDS: usize = 7;
/// The inputs that a word's facts give.
pub(super) const FACT_COLUMNS: usize = 9;
/// A word's inputs as bytes, and then the length of the longest name that it starts.
type StoredFacts = [u8; FACT_COLUMNS + 1];
/// A name's byte holds its class in this many values, and its share in the rest.
const CLASS_VALUES: u8 = 8;
const SHARE_STEPS: f32 = 31.0;

/// The statistics of a folded word. Each is from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordFacts {
    /// The logarithm of its count, scaled.
    pub frequency: f32,
    /// How often it is in title case within a sentence.
    pub title_share: f32,
    /// How often it is in upper case.
    pub upper_share: f32,
    /// The logarithm of its count within names of a known class, scaled.
    pub name_frequency: f32,
    /// The share of each class among those, in the order of [`NameClass::NAMES`].
    pub class_shares: [f32; 4],
    /// The share of those in which it is the whole name.
    pub single_share: f32,
    /// The words in the longest name that it starts.
    pub longest_name: usize,
}

/// The statistics of a name of several words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NameFacts {
    /// Its usual class. It is `Outside` if that is not known.
    pub class: NameClass,
    /// How often its words, in any case, are a name of that class.
    pub share: f32,
}

/// A name that was found in a text.
pub(super) struct FoundName {
    pub words: usize,
    pub facts: NameFacts,
}

/// Facts about words and names, at a byte each.
#[derive(Clone, Debug)]
pub struct Lexicon {
    words: KeyIndex,
    word_facts: Vec<StoredFacts>,
    names: KeyIndex,
    name_facts: Vec<u8>,
}

impl WordFacts {
    fn to_bytes(self) -> StoredFacts {
        let mut values = vec![
            self.frequency,
            self.title_share,
            self.upper_share,
            self.name_frequency,
        ];
        values.extend(self.class_shares);
        values.push(self.single_share);
        let mut bytes = StoredFacts::default();
        for (byte, value) in bytes.iter_mut().zip(values) {
            *byte = (value * f32::from(u8::MAX)).round() as u8;
        }
        bytes[FACT_COLUMNS] = self.longest_name as u8;
        bytes
    }
}

impl NameFacts {
    fn to_byte(self) -> u8 {
        (self.share.min(1.0) * SHARE_STEPS).round() as u8 * CLASS_VALUES + self.class as u8
    }

    fn from_byte(byte: u8) -> Self {
        let class = NameClass::ALL.get(usize::from(byte % CLASS_VALUES));
        Self {
            class: class.copied().unwrap_or(NameClass::Outside),
            share: f32::from(byte / CLASS_VALUES) / SHARE_STEPS,
        }
    }
}

impl Lexicon {
    /// A name's key is that of its first word, [followed by](Key::then_word) the others.
    pub fn new(words: &[(Key, WordFacts)], names: &[(Key, NameFacts)]) -> Self {
        let word_keys: Vec<Key> = words.iter().map(|(key, _)| *key).collect();
        let name_keys: Vec<Key> = names.iter().map(|(key, _)| *key).collect();
        let (word_index, word_order) = KeyIndex::build(&word_keys);
        let (name_index, name_order) = KeyIndex::build(&name_keys);
        Self {
            words: word_index,
            word_facts: word_order
                .iter()
                .map(|&at| words[at].1.to_bytes())
                .collect(),
            names: name_index,
            name_facts: name_order.iter().map(|&at| names[at].1.to_byte()).collect(),
        }
    }

    /// Writes a word's inputs, and returns the words in the longest name that it starts.
    pub(super) fn fill(&self, word: Key, columns: &mut [f32]) -> usize {
        let Some(row) = self.words.row(word) else {
            return 0;
        };
        let bytes = &self.word_facts[row];
        for (column, &byte) in columns[..FACT_COLUMNS].iter_mut().zip(bytes) {
            *column = f32::from(byte) / f32::from(u8::MAX);
        }
        usize::from(bytes[FACT_COLUMNS]).min(MAX_NAME_WORDS)
    }

    /// The longest name that starts at the token `first` and ends before the token `limit`.
    pub(super) fn longest_name(
        &self,
        text: &Text,
        first: usize,
        limit: usize,
    ) -> Option<FoundName> {
        let mut key = text.word_of(first).key;
        let mut longest = None;
        for last in first + 1..limit {
            key = key.then_word(text.word_of(last).key);
            if let Some(row) = self.names.row(key) {
                longest = Some(FoundName {
                    words: last + 1 - first,
                    facts: NameFacts::from_byte(self.name_facts[row]),
                });
            }
        }
        longest
    }
}

impl Stored for Lexicon {
    fn write(&self, out: &mut ContainerWriter) {
        self.words.write(out);
        out.part(&self.word_facts);
        self.names.write(out);
        out.part(&self.name_facts);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let lexicon = Self {
            words: KeyIndex::read(parts)?,
            word_facts: parts.part()?,
            names: KeyIndex::read(parts)?,
            name_facts: parts.part()?,
        };
        require(lexicon.words.rows() == lexicon.word_facts.len())?;
        require(lexicon.names.rows() == lexicon.name_facts.len())?;
        Ok(lexicon)
    }
}

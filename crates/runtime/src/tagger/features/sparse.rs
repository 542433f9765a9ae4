//! Sparse features, and the keys by which a stored tagger refers to them.
//!
//! A key is the 64-bit FNV-1a hash of the feature's id byte and then its fields as text, shifted
//! left by two bits. Those two bits hold the feature's group. Stored taggers contain keys, so no
//! id, text or group may ever change.

use std::fmt::{self, Write};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;
/// The low bits of a key that hold its group.
const GROUP_BITS: u32 = 2;

/// The vectors of each group's features are summed into their own columns of a token's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureGroup {
    /// The word itself. Its vector is added to the frozen one, which tunes it.
    Word = 0,
    /// The word's character n-grams.
    Characters = 1,
    /// The word's shape and context, which do not reveal which word it is.
    Context = 2,
}

/// The hash that identifies a [`SparseFeature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FeatureKey(pub u64);

impl FeatureKey {
    /// The group of the feature.
    #[inline]
    pub fn group(self) -> FeatureGroup {
        match self.0 % (1 << GROUP_BITS) {
            0 => FeatureGroup::Word,
            1 => FeatureGroup::Characters,
            _ => FeatureGroup::Context,
        }
    }
}

/// Where a token is in a name of several words.
#[derive(Clone, Copy, Debug)]
pub struct NamePosition {
    pub is_first: bool,
    pub is_last: bool,
    /// Whether the name's last word is capitalised.
    pub ends_capitalised: bool,
}

impl fmt::Display for NamePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            is_first,
            is_last,
            ends_capitalised,
        } = self;
        write!(f, "{is_first} {is_last} {ends_capitalised}")
    }
}

/// A fact about a token. The tagger learns a vector for each that is frequent in training.
#[derive(Clone, Copy, Debug)]
pub enum SparseFeature<'a> {
    /// The word, in lower case and with its digits as 0.
    Word(&'a str),
    /// An n-gram of that word between `<` and `>`.
    CharacterNgram(&'a [char]),
    /// The word's shape, such as `Xx`.
    Shape(&'a str),
    /// The shape, with what may explain its capitals.
    ShapeInSentence {
        /// The word's shape.
        shape: &'a str,
        /// Whether the sentence has no lower-case letter.
        is_headline: bool,
        /// Whether the word starts the sentence.
        is_first: bool,
    },
    /// How rare the word is.
    Rarity {
        /// Whether the word starts with a capital.
        is_capitalised: bool,
        /// The logarithm of its rank in the vocabulary.
        rarity: i32,
    },
    /// Whether the word is more common in lower case or in title case.
    UsualCase {
        /// Whether the word starts with a capital here.
        is_capitalised: bool,
        /// The rarity in lower case minus that in title case.
        preference: i32,
        /// Whether the vocabulary has either form.
        is_known: bool,
    },
    /// The shape, with the word's length.
    ShapeAndLength {
        /// The word's shape.
        shape: &'a str,
        /// In characters, up to a limit.
        length: usize,
    },
    /// The word is part of a name in the vocabulary.
    InName(NamePosition),
    /// The same, with how rare that name is.
    InNameOfRarity {
        /// Where the word is in the name.
        position: NamePosition,
        /// The logarithm of the name's rank in the vocabulary.
        rarity: i32,
    },
    /// How another mention of the word in the passage is written.
    OtherMention {
        /// That mention's shape.
        shape: &'a str,
        /// Whether it starts its sentence.
        is_first: bool,
        /// Whether the word before it is capitalised.
        follows_capital: bool,
        /// Whether the word after it is capitalised.
        precedes_capital: bool,
    },
    /// The word is the initials of a name in the passage.
    Acronym,
    /// The passage's first word, which often shows its genre.
    OpeningWord(&'a str),
    /// The sentence's index in the passage, up to a limit.
    SentenceIndex(usize),
}

impl SparseFeature<'_> {
    /// The feature's key, by the rule at the top of this module.
    pub fn key(self) -> FeatureKey {
        let mut hasher = Fnv(FNV_OFFSET);
        hasher.add_byte(self.id());
        self.write_fields(&mut hasher)
            .expect("the hasher accepts any text");
        FeatureKey((hasher.0 << GROUP_BITS) | self.group() as u64)
    }

    fn group(self) -> FeatureGroup {
        match self {
            Self::Word(_) => FeatureGroup::Word,
            Self::CharacterNgram(_) => FeatureGroup::Characters,
            _ => FeatureGroup::Context,
        }
    }

    /// It is unique within a group.
    fn id(self) -> u8 {
        match self {
            Self::Word(_) | Self::CharacterNgram(_) | Self::Shape(_) => 0,
            Self::ShapeInSentence { .. } => 1,
            Self::Rarity { .. } => 2,
            Self::UsualCase { .. } => 3,
            Self::ShapeAndLength { .. } => 4,
            Self::InName(_) => 5,
            Self::InNameOfRarity { .. } => 6,
            Self::OtherMention { .. } => 7,
            Self::Acronym => 10,
            Self::OpeningWord(_) => 11,
            Self::SentenceIndex(_) => 12,
        }
    }

    fn write_fields(self, out: &mut Fnv) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Shape(text) | Self::OpeningWord(text) => out.write_str(text),
            Self::CharacterNgram(characters) => {
                for &c in characters {
                    out.write_char(c)?;
                }
                Ok(())
            }
            Self::ShapeInSentence {
                shape,
                is_headline,
                is_first,
            } => {
                write!(out, "{shape} {is_headline} {is_first}")
            }
            Self::Rarity {
                is_capitalised,
                rarity,
            } => write!(out, "{is_capitalised} {rarity}"),
            Self::UsualCase {
                is_capitalised,
                preference,
                is_known,
            } => {
                write!(out, "{is_capitalised} {preference} {is_known}")
            }
            Self::ShapeAndLength { shape, length } => write!(out, "{shape} {length}"),
            Self::InName(position) => write!(out, "{position}"),
            Self::InNameOfRarity { position, rarity } => write!(out, "{position} {rarity}"),
            Self::OtherMention {
                shape,
                is_first,
                follows_capital,
                precedes_capital,
            } => {
                write!(
                    out,
                    "{shape} {is_first} [{follows_capital}, {precedes_capital}]"
                )
            }
            Self::Acronym => Ok(()),
            Self::SentenceIndex(index) => write!(out, "{index}"),
        }
    }
}

/// Hashes text as it is formatted, so that no string is built.
struct Fnv(u64);

impl Fnv {
    fn add_byte(&mut self, byte: u8) {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
}

impl Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            self.add_byte(byte);
        }
        Ok(())
    }
}

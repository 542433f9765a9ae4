//! Turns the tokens of a classifier's input into features.

use super::pair_encoder::{PairEncoder, match_sentence, raw_columns};
use super::terms::{Feature, Vocabulary};
use super::{context_encoder, pair_encoder, text_encoder};
use crate::compact::key::Key;
use crate::compact::word_vectors::WordVectors;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;

/// What the linear model is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// The sparse features. The values of a row that is repeated add up.
    pub terms: Vec<Feature>,
    /// The dense ones.
    pub columns: Vec<f32>,
}

/// What a classifier's texts are.
#[derive(Clone)]
pub enum TextsKind {
    /// One text.
    Single,
    /// Two texts to compare.
    Pair(Box<PairEncoder>),
    /// The text before a mention, and the text after it.
    Context,
}

impl TextsKind {
    /// How many texts make one input.
    pub fn count(&self) -> usize {
        match self {
            Self::Single => 1,
            Self::Pair(_) | Self::Context => 2,
        }
    }

    /// Calls `visit` with each term of an input, other than character n-grams. There must be tokens
    /// for each of its texts.
    pub fn for_each_term(&self, texts: &[Vec<&str>], visit: impl FnMut(Key)) {
        match self {
            Self::Single => text_encoder::for_each_term(&texts[0], visit),
            Self::Pair(pair) => {
                let sentences = [&match_sentence(&texts[0]), &match_sentence(&texts[1])];
                pair_encoder::for_each_term(sentences, pair.order, visit);
            }
            Self::Context => context_encoder::terms([&texts[0], &texts[1]])
                .into_iter()
                .for_each(visit),
        }
    }
}

/// All that a classifier needs to make features.
#[derive(Clone)]
pub struct Encoder {
    /// What its texts are.
    pub kind: TextsKind,
    /// The known terms.
    pub vocabulary: Vocabulary,
    /// The tables of word vectors.
    pub vectors: Vec<WordVectors>,
}

impl Encoder {
    /// The number of dense columns.
    pub fn width(&self) -> usize {
        let dims: usize = self.vectors.iter().map(WordVectors::dim).sum();
        match &self.kind {
            TextsKind::Single => text_encoder::POOLS * dims,
            TextsKind::Pair(pair) => pair.width(),
            TextsKind::Context => context_encoder::SEGMENTS * dims,
        }
    }

    /// The features of an input. There must be tokens for each of its texts.
    pub fn encode(&self, texts: &[Vec<&str>]) -> Features {
        match &self.kind {
            TextsKind::Single => text_encoder::encode(self, &texts[0]),
            TextsKind::Pair(pair) => {
                let sentences = [&match_sentence(&texts[0]), &match_sentence(&texts[1])];
                let raw = raw_columns(sentences, pair.order, &pair.term_weights, &self.vectors);
                pair.encode(self, sentences, &raw)
            }
            TextsKind::Context => context_encoder::encode(self, [&texts[0], &texts[1]]),
        }
    }
}

/// The most tables of vectors that a file may ask for.
pub const MAX_TABLES: usize = 64;

impl Stored for Encoder {
    fn write(&self, out: &mut ContainerWriter) {
        match &self.kind {
            TextsKind::Single => out.number(0),
            TextsKind::Pair(pair) => {
                out.number(1);
                pair.write(out);
            }
            TextsKind::Context => out.number(2),
        }
        self.vocabulary.write(out);
        out.number(self.vectors.len());
        for table in &self.vectors {
            table.write(out);
        }
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let kind = match parts.number()? {
            0 => TextsKind::Single,
            1 => TextsKind::Pair(Box::new(PairEncoder::read(parts)?)),
            2 => TextsKind::Context,
            _ => return Err(Error::Damaged.into()),
        };
        let vocabulary = Vocabulary::read(parts)?;
        let tables = parts.number()?;
        require(tables <= MAX_TABLES)?;
        let mut vectors = Vec::new();
        for _ in 0..tables {
            vectors.push(WordVectors::read(parts)?);
        }
        if let TextsKind::Pair(pair) = &kind {
            require(pair.fits(&vectors))?;
        }
        Ok(Self {
            kind,
            vocabulary,
            vectors,
        })
    }
}

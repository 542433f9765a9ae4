//! A tagger of either kind, and its file.

use std::io::Read;
use std::sync::Arc;

use phrasemark_simd::Level;

use crate::compact::base::Base;
use crate::compact::file::read_model as read_compact_model;
use crate::compact::model::CompactModel;
use crate::container::{ContainerKind, ContainerReader, ReadError};
use crate::error::Error;
use crate::span::ScoredSpan;
use crate::tagger::file::read_model as read_full_model;
use crate::tagger::model::Model;
use crate::tagger::passages::Sentence;
use crate::text::{LineBreaks, Located, locate_paragraphs};

/// The kind of container that holds a tagger. A compact tagger has this newest format.
pub const TAGGER_FILE: ContainerKind = ContainerKind {
    letter: b'T',
    version: 2,
    name: "tagger",
};
/// The format of a full tagger.
pub const FULL_TAGGER_FORMAT: u32 = 1;
/// Scores are rounded to four decimals, so that a printed score compares as the threshold does.
const SCORE_STEPS: f64 = 10_000.0;

/// A trained tagger of either kind.
pub enum AnyModel {
    /// Whole word vectors and a network in floating point.
    Full(Box<Model>),
    /// Pruned and quantised.
    Compact(Box<CompactModel>),
}

impl AnyModel {
    /// The entity types.
    pub fn kinds(&self) -> &[String] {
        match self {
            Self::Full(model) => model.kinds(),
            Self::Compact(model) => model.head.decoder.tags().types(),
        }
    }

    pub(crate) fn set_level(&mut self, level: Level) {
        match self {
            Self::Full(model) => model.set_level(level),
            Self::Compact(model) => model.level = level,
        }
    }

    /// Splits a text into sentences. Scripts with no spaces are split into the words that training
    /// saw.
    pub fn split(&self, text: &str, line_breaks: LineBreaks) -> Vec<Located> {
        locate_paragraphs(text, line_breaks, &|word| match self {
            Self::Full(model) => model.encoder().knows_word(word),
            Self::Compact(model) => model.head.network.knows_word(word),
        })
    }

    /// The entities of each sentence that score at least `threshold`. A sentence is tagged whole,
    /// however long it is.
    pub fn tag(&self, sentences: &[Sentence], threshold: f64) -> Vec<Vec<ScoredSpan>> {
        let mut spans = match self {
            Self::Full(model) => model.tag(sentences),
            Self::Compact(model) => model.tag(sentences),
        };
        for sentence in &mut spans {
            for found in sentence.iter_mut() {
                found.score = (found.score * SCORE_STEPS).round() / SCORE_STEPS;
            }
            sentence.retain(|found| found.score >= threshold);
        }
        spans
    }
}

/// The content of a tagger's file.
pub struct TaggerFile {
    /// The tagger.
    pub model: AnyModel,
    /// The first part, a JSON object that records how the tagger was trained.
    pub header: Vec<u8>,
}

impl TaggerFile {
    /// Reads a tagger from a stream, so that a large one is never in memory twice.
    pub fn from_stream(stream: &mut dyn Read, level: Level) -> Result<Self, ReadError> {
        let container = ContainerReader::new(stream, None, TAGGER_FILE)?;
        Self::read(container, None, level)
    }

    /// Reads a tagger from memory. `base` is for one that was written apart from its base.
    pub fn from_bytes(bytes: &[u8], base: Option<Arc<Base>>, level: Level) -> Result<Self, Error> {
        ContainerReader::read_bytes(bytes, TAGGER_FILE, |container| {
            Self::read(container, base, level)
        })
    }

    fn read(
        mut container: ContainerReader,
        base: Option<Arc<Base>>,
        level: Level,
    ) -> Result<Self, ReadError> {
        let header = container.part()?;
        let model = if container.version() <= FULL_TAGGER_FORMAT {
            AnyModel::Full(Box::new(read_full_model(&header, container, level)?))
        } else {
            AnyModel::Compact(Box::new(read_compact_model(container, base, level)?))
        };
        Ok(Self { model, header })
    }
}

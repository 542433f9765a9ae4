//! A labelled text, whichever tool saved it.

use std::ops::Range;
use std::path::PathBuf;

use phrasemark_io::{Error, Result, excerpt};
use phrasemark_runtime::Located;

use super::offsets::{self, Offsets, SavedSpan};
use crate::notes::{Notes, Oddity};
use crate::tags::{self, Tag};

/// An entity as bytes of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextSpan {
    /// Its bytes.
    pub bytes: Range<usize>,
    /// Its type.
    pub kind: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Labels {
    /// A tag for each of the document's own tokens.
    Tags(Vec<Tag>),
    Spans(Vec<TextSpan>),
}

/// A text with any labels: a record of JSON, a row of a table, or one of brat's files.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The file that it is in.
    pub path: PathBuf,
    /// The line that it starts on.
    pub line: u64,
    /// The text. For a record that has only tokens, those with spaces between.
    pub text: String,
    /// Its tokens, if the file gives them. They are then one sentence.
    pub tokens: Option<Located>,
    /// The record's `document` field. Neighbours with one number are sentences of one document.
    pub number: Option<u64>,
    /// The record as a JSON object on one line, if it has fields.
    pub json: Option<String>,
    /// Whether the record's `entities` are its own labels, and not an earlier tagger's.
    pub has_gold_in_entities: bool,
    pub(crate) gold: Option<Labels>,
    pub(crate) predicted: Option<Labels>,
}

impl Document {
    /// A document of tokens alone.
    pub(super) fn of_tokens(tokens: &[String]) -> Self {
        Self {
            text: tokens.join(" "),
            tokens: Some(Located::spaced(tokens)),
            ..Self::default()
        }
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> Error {
        Error::at_line(&self.path, self.line, problem)
    }

    /// Its own entities, if it has labels.
    pub fn gold_spans(&self) -> Option<Vec<TextSpan>> {
        self.gold.as_ref().map(|labels| self.spans_of(labels))
    }

    pub(super) fn spans_of(&self, labels: &Labels) -> Vec<TextSpan> {
        match (labels, &self.tokens) {
            (Labels::Spans(spans), _) => spans.clone(),
            (Labels::Tags(tags), Some(sentence)) => text_spans(sentence, tags::spans(tags)),
            (Labels::Tags(_), None) => Vec::new(),
        }
    }

    /// Finds saved spans in the text.
    pub(super) fn place(
        &self,
        saved: &[SavedSpan],
        usual: Offsets,
        chosen: Option<Offsets>,
        notes: &mut Notes,
    ) -> Result<Labels> {
        let resolved = offsets::resolve(&self.text, saved, usual, chosen)
            .map_err(|problem| self.error(problem))?;
        if resolved.is_recounted {
            notes.add(Oddity::RecountedRecord, &self.path, self.line);
        }
        let mut spans = Vec::new();
        for (span, mut parts) in saved.iter().zip(resolved.parts) {
            // brat cuts a span at each line break.
            parts.dedup_by(|next, last| {
                let touches = self
                    .text
                    .get(last.end..next.start)
                    .is_some_and(|gap| gap.trim().is_empty());
                if touches {
                    last.end = next.end;
                }
                touches
            });
            if parts.len() > 1 {
                notes.add(Oddity::DiscontinuousSpan, &self.path, self.line);
            }
            spans.extend(parts.into_iter().map(|bytes| TextSpan {
                bytes,
                kind: span.kind.clone(),
            }));
        }
        Ok(Labels::Spans(spans))
    }

    /// Takes the labels of another file's copy of this document as its predictions.
    pub(crate) fn take_predictions(&mut self, other: Self) -> Result<()> {
        let words = |document: &Self| {
            document
                .tokens
                .as_ref()
                .map(|sentence| sentence.tokens.clone())
        };
        let has_same_tokens = self.tokens.is_some() && words(self) == words(&other);
        self.predicted = match &other.gold {
            Some(tags @ Labels::Tags(_)) if has_same_tokens => Some(tags.clone()),
            labels if self.text == other.text => Some(Labels::Spans(
                labels
                    .as_ref()
                    .map(|labels| other.spans_of(labels))
                    .unwrap_or_default(),
            )),
            _ => {
                return Err(other.error(format!(
                    "has {} where {}:{} has {}; both files must hold the same texts, in the same order",
                    excerpt(&other.text),
                    self.path.display(),
                    self.line,
                    excerpt(&self.text)
                )));
            }
        };
        Ok(())
    }
}

/// Spans of a sentence's tokens as bytes of its text.
pub fn text_spans(sentence: &Located, spans: Vec<tags::Span>) -> Vec<TextSpan> {
    let places = &sentence.places;
    let in_bytes = |span: tags::Span| TextSpan {
        bytes: places[span.start].start..places[span.end - 1].end,
        kind: span.kind,
    };
    spans.into_iter().map(in_bytes).collect()
}

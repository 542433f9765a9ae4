//! A labelled text, whichever tool saved it.

use std::path::PathBuf;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use phrasemark_runtime::Located;
use phrasemark_runtime::internal::{TextSpan, text_spans};

use super::resolve::{ByteRanges, SavedSpan, Unit, resolve};
use crate::notes::{Notes, Oddity};
use crate::tags::{self, Tag};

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
    pub(super) fn of_text(text: &str, tokens: Option<Located>) -> Self {
        Self {
            text: text.into(),
            tokens,
            ..Self::default()
        }
    }

    /// A document of tokens alone.
    pub(super) fn of_tokens(tokens: &[String]) -> Self {
        Self {
            text: tokens.join(" "),
            tokens: Some(Located::spaced(tokens)),
            ..Self::default()
        }
    }

    /// Counts an oddity of this document.
    pub(super) fn note(&self, oddity: Oddity, notes: &mut Notes) {
        notes.add(oddity, &self.path, self.line);
    }

    fn error(&self, problem: impl Into<String>) -> Error {
        Error::at_line(&self.path, self.line, problem)
    }

    /// Its own entities, if it has labels.
    pub fn gold_spans(&self) -> Option<Vec<TextSpan>> {
        self.gold.as_ref().map(|labels| self.spans_of(labels))
    }

    fn spans_of(&self, labels: &Labels) -> Vec<TextSpan> {
        match (labels, &self.tokens) {
            (Labels::Spans(spans), _) => spans.clone(),
            (Labels::Tags(tags), Some(sentence)) => {
                text_spans(sentence, tags::spans(tags)).collect()
            }
            (Labels::Tags(_), None) => Vec::new(),
        }
    }

    /// Finds saved spans in the text. Each part of a discontinuous span becomes a span of its own.
    pub(super) fn resolve_spans(
        &self,
        saved: &[SavedSpan],
        unit: Unit,
        notes: &mut Notes,
    ) -> Result<Labels> {
        let resolved = resolve(&self.text, saved, unit).map_err(|problem| self.error(problem))?;
        if resolved.is_recounted {
            self.note(Oddity::RecountedRecord, notes);
        }
        let mut spans = Vec::new();
        for (span, parts) in saved.iter().zip(resolved.spans) {
            let parts = self.merge_adjacent(parts);
            if parts.len() > 1 {
                self.note(Oddity::DiscontinuousSpan, notes);
            }
            for bytes in parts {
                let kind = span.kind.clone();
                spans.push(TextSpan { bytes, kind });
            }
        }
        Ok(Labels::Spans(spans))
    }

    /// Merges the parts that have only white space between them. brat cuts a span at each line
    /// break.
    fn merge_adjacent(&self, parts: ByteRanges) -> ByteRanges {
        let mut merged = ByteRanges::new();
        for part in parts {
            if let Some(last) = merged.last_mut()
                && let Some(gap) = self.text.get(last.end..part.start)
                && gap.trim().is_empty()
            {
                last.end = part.end;
            } else {
                merged.push(part);
            }
        }
        merged
    }

    /// Takes the labels of another file's copy of this document as its predictions.
    pub(crate) fn take_predictions(&mut self, other: Self) -> Result<()> {
        let has_same_tokens = match (&self.tokens, &other.tokens) {
            (Some(ours), Some(theirs)) => ours.tokens == theirs.tokens,
            _ => false,
        };
        if has_same_tokens && matches!(other.gold, Some(Labels::Tags(_))) {
            self.predicted = other.gold;
            return Ok(());
        }
        if self.text != other.text {
            return Err(other.error(format!(
                "has {} where {}:{} has {}; both files must hold the same texts, in the same order",
                excerpt(&other.text),
                self.path.display(),
                self.line,
                excerpt(&self.text)
            )));
        }
        self.predicted = Some(Labels::Spans(other.gold_spans().unwrap_or_default()));
        Ok(())
    }
}

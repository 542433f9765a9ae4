//! Finds the entities of texts that are in memory.

use phrasemark_io::{Progress, Result};
use phrasemark_labels::{TextSpan, locate_lines, text_spans};
use phrasemark_runtime::{Located, locate_with};

use crate::{Span, Tagger};

/// An entity, with its offsets in Unicode code points.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Entity {
    /// The entity as it is written.
    pub text: String,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// The code points before it.
    pub start: usize,
    /// The code points before its end.
    pub end: usize,
}

/// What a line break in raw text means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineBreaks {
    /// It ends a paragraph, so no entity crosses one.
    #[default]
    EndParagraph,
    /// The text is wrapped: a line break is a space, and a blank line ends a paragraph.
    Wrap,
}

/// Spans of bytes as entities.
pub(super) fn entities(text: &str, spans: Vec<TextSpan>) -> Vec<Entity> {
    // Spans mostly come in order, so each character is counted only once.
    let mut counted_bytes = 0;
    let mut counted_chars = 0;
    let mut entities = Vec::with_capacity(spans.len());
    for TextSpan { bytes, kind } in spans {
        if bytes.start < counted_bytes {
            counted_bytes = 0;
            counted_chars = 0;
        }
        counted_chars += text[counted_bytes..bytes.start].chars().count();
        counted_bytes = bytes.start;
        let own = &text[bytes];
        entities.push(Entity {
            text: own.into(),
            kind,
            start: counted_chars,
            end: counted_chars + own.chars().count(),
        });
    }
    entities
}

/// The entities of a text, given the spans of each of its sentences.
pub(super) fn entities_in(
    text: &str,
    sentences: &[Located],
    found: impl Iterator<Item = Vec<Span>>,
) -> Vec<Entity> {
    entities(
        text,
        sentences
            .iter()
            .zip(found)
            .flat_map(|(sentence, spans)| text_spans(sentence, spans))
            .collect(),
    )
}

impl Tagger {
    /// Splits a text into sentences. Scripts with no spaces are split into the tokens that training saw.
    pub(super) fn split(&self, text: &str, line_breaks: LineBreaks) -> Vec<Located> {
        let is_known = |word: &str| self.knows_token(word);
        if line_breaks == LineBreaks::EndParagraph {
            return locate_lines(text, &is_known);
        }
        let mut sentences = Vec::new();
        let mut start = 0;
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            end += line.len();
            if line.trim().is_empty() || end == text.len() {
                for mut sentence in locate_with(&text[start..end], &is_known) {
                    for place in &mut sentence.places {
                        *place = start + place.start..start + place.end;
                    }
                    sentences.push(sentence);
                }
                start = end;
            }
        }
        sentences
    }

    /// The entities of each text. Each text is one document. Progress is in sentences.
    pub fn tag_texts(
        &self,
        texts: &[impl AsRef<str>],
        line_breaks: LineBreaks,
        progress: Progress,
    ) -> Result<Vec<Vec<Entity>>> {
        let mut documents = Vec::with_capacity(texts.len());
        for text in texts {
            progress(0, 0)?;
            documents.push(self.split(text.as_ref(), line_breaks));
        }
        let mut sentences = Vec::new();
        for (number, document) in documents.iter().enumerate() {
            sentences.extend(
                document
                    .iter()
                    .map(|sentence| (number, &sentence.tokens[..])),
            );
        }
        let mut found = self.tag_any_length(&sentences, progress)?.into_iter();
        Ok(texts
            .iter()
            .zip(&documents)
            .map(|(text, document)| entities_in(text.as_ref(), document, &mut found))
            .collect())
    }
}

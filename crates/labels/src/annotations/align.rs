//! Turns a document's spans of text into a tag for each token.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use phrasemark_runtime::{Located, locate_with};

use super::document::{Document, Labels, TextSpan};
use crate::notes::{Notes, Oddity};
use crate::tagged::TaggedToken;
use crate::tags::{Span, Tag, iob2};

/// The sentences of a text in which a line break also ends a sentence.
pub fn locate_lines(text: &str, is_known: &dyn Fn(&str) -> bool) -> Vec<Located> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        for mut sentence in locate_with(line, is_known) {
            for place in &mut sentence.places {
                *place = start + place.start..start + place.end;
            }
            sentences.push(sentence);
        }
        start += line.len();
    }
    sentences
}

struct Word {
    text: String,
    bytes: Range<usize>,
    starts_sentence: bool,
}

impl Document {
    /// The document's tokens with their tags. A token is split where a span ends inside it, and no sentence ends
    /// inside a span.
    pub(crate) fn tagged_tokens(&self, number: usize, notes: &mut Notes) -> Vec<TaggedToken> {
        let mut words = self.words();
        let layers = [&self.gold, &self.predicted].map(|labels| match labels {
            Some(Labels::Spans(spans)) => Some(Labels::Spans(self.flatten(spans, &words, notes))),
            other => other.clone(),
        });
        if !layers
            .iter()
            .any(|labels| matches!(labels, Some(Labels::Tags(_))))
        {
            let spans = layers
                .iter()
                .flatten()
                .flat_map(|labels| self.spans_of(labels));
            let edges = spans
                .flat_map(|span| [span.bytes.start, span.bytes.end])
                .collect();
            words = self.split_at(words, &edges);
        }
        let [gold, predicted] = layers.map(|labels| match labels? {
            Labels::Tags(tags) => Some(tags),
            Labels::Spans(spans) => Some(self.tags_of(&spans, &mut words, notes)),
        });
        let tag_at =
            |tags: &Option<Vec<Tag>>, index: usize| tags.as_ref().map(|tags| tags[index].clone());
        let token = |(index, word): (usize, Word)| TaggedToken {
            text: word.text,
            tag: tag_at(&gold, index),
            predicted: tag_at(&predicted, index),
            starts_sentence: word.starts_sentence,
            document: number,
            line: self.line,
        };
        words.into_iter().enumerate().map(token).collect()
    }

    fn words(&self) -> Vec<Word> {
        let sentences = self
            .tokens
            .clone()
            .map_or_else(|| locate_lines(&self.text, &|_| false), |given| vec![given]);
        let mut words = Vec::new();
        for sentence in sentences {
            for (index, (text, bytes)) in
                sentence.tokens.into_iter().zip(sentence.places).enumerate()
            {
                words.push(Word {
                    text,
                    bytes,
                    starts_sentence: index == 0,
                });
            }
        }
        words
    }

    /// The spans in order, without the white space at their edges. Of two that overlap, the longer is kept.
    fn flatten(&self, spans: &[TextSpan], words: &[Word], notes: &mut Notes) -> Vec<TextSpan> {
        let trim = |span: &TextSpan| {
            let text = &self.text[span.bytes.clone()];
            let start = span.bytes.end - text.trim_start().len();
            TextSpan {
                bytes: start..start + text.trim().len(),
                kind: span.kind.clone(),
            }
        };
        let mut spans: Vec<TextSpan> = spans.iter().map(trim).collect();
        spans.sort_by_key(|span| (std::cmp::Reverse(span.bytes.len()), span.bytes.start));
        spans.dedup();
        let mut kept = BTreeMap::<usize, TextSpan>::new();
        for span in spans {
            let covered = &words[words_in(words, &span.bytes)];
            let previous = kept.range(..span.bytes.end).next_back();
            let Some((first, last)) = covered
                .first()
                .zip(covered.last())
                .filter(|_| !span.bytes.is_empty())
            else {
                notes.add(Oddity::EmptySpan, &self.path, self.line);
                continue;
            };
            if previous.is_some_and(|(_, previous)| previous.bytes.end > span.bytes.start) {
                notes.add(Oddity::OverlappingSpan, &self.path, self.line);
                continue;
            }
            if first.bytes.start < span.bytes.start || last.bytes.end > span.bytes.end {
                notes.add(Oddity::CutSpan, &self.path, self.line);
            }
            kept.insert(span.bytes.start, span);
        }
        kept.into_values().collect()
    }

    fn split_at(&self, words: Vec<Word>, edges: &BTreeSet<usize>) -> Vec<Word> {
        let mut pieces = Vec::with_capacity(words.len());
        for mut word in words {
            for &edge in edges.range(word.bytes.clone()) {
                if edge > word.bytes.start {
                    let bytes = word.bytes.start..edge;
                    pieces.push(Word {
                        text: self.text[bytes.clone()].into(),
                        bytes,
                        starts_sentence: word.starts_sentence,
                    });
                    let bytes = edge..word.bytes.end;
                    word = Word {
                        text: self.text[bytes.clone()].into(),
                        bytes,
                        starts_sentence: false,
                    };
                }
            }
            pieces.push(word);
        }
        pieces
    }

    fn tags_of(&self, spans: &[TextSpan], words: &mut [Word], notes: &mut Notes) -> Vec<Tag> {
        let mut token_spans = Vec::<Span>::new();
        for span in spans {
            let Range { start, end } = words_in(words, &span.bytes);
            // Two spans can meet in a token that was not split.
            if token_spans.last().is_some_and(|last| last.end > start) {
                notes.add(Oddity::OverlappingSpan, &self.path, self.line);
                continue;
            }
            for word in words[start..end].iter_mut().skip(1) {
                word.starts_sentence = false;
            }
            token_spans.push(Span {
                start,
                end,
                kind: span.kind.clone(),
            });
        }
        iob2(&token_spans, words.len())
    }
}

/// The words that have any of these bytes.
fn words_in(words: &[Word], bytes: &Range<usize>) -> Range<usize> {
    let start = words.partition_point(|word| word.bytes.end <= bytes.start);
    start
        ..words
            .partition_point(|word| word.bytes.start < bytes.end)
            .max(start)
}

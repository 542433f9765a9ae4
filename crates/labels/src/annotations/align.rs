//! Turns a document's spans of text into a tag for each token.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use phrasemark_runtime::Span;
use phrasemark_runtime::internal::{TextSpan, locate_lines};

use super::document::{Document, Labels};
use crate::notes::{Notes, Oddity};
use crate::tagged::TaggedToken;
use crate::tags::{Tag, iob2};

/// A document's tokens with their tags. `index` is the document's number in its file.
///
/// A token is split where a span starts or ends inside it, and no sentence ends inside a span.
pub(super) fn tag_tokens(document: &Document, index: usize, notes: &mut Notes) -> Vec<TaggedToken> {
    let mut aligner = Aligner {
        document,
        notes,
        words: words_of(document),
    };
    let gold = aligner.flatten_labels(&document.gold);
    let predicted = aligner.flatten_labels(&document.predicted);
    if let Some(edges) = span_edges(gold.iter().chain(&predicted)) {
        aligner.split_words_at(&edges);
    }
    let gold_tags = gold.map(|labels| aligner.tags_of(labels));
    let predicted_tags = predicted.map(|labels| aligner.tags_of(labels));

    let mut tokens = Vec::with_capacity(aligner.words.len());
    for (position, word) in aligner.words.into_iter().enumerate() {
        tokens.push(TaggedToken {
            text: word.text,
            tag: gold_tags.as_ref().map(|tags| tags[position].clone()),
            predicted: predicted_tags.as_ref().map(|tags| tags[position].clone()),
            starts_sentence: word.starts_sentence,
            document: index,
            line: document.line,
        });
    }
    tokens
}

struct Word {
    text: String,
    bytes: Range<usize>,
    starts_sentence: bool,
}

/// The document's own tokens, or else those that the tokeniser finds.
fn words_of(document: &Document) -> Vec<Word> {
    let sentences = match &document.tokens {
        Some(given) => vec![given.clone()],
        None => locate_lines(&document.text, &|_| false),
    };
    let mut words = Vec::new();
    for sentence in sentences {
        let mut starts_sentence = true;
        for (text, bytes) in sentence.tokens.into_iter().zip(sentence.places) {
            words.push(Word {
                text,
                bytes,
                starts_sentence,
            });
            starts_sentence = false;
        }
    }
    words
}

/// The bytes at which spans start or end, or `None` if some labels are tags, which fix the tokens.
fn span_edges<'a>(layers: impl Iterator<Item = &'a Labels>) -> Option<BTreeSet<usize>> {
    let mut edges = BTreeSet::new();
    for labels in layers {
        let Labels::Spans(spans) = labels else {
            return None;
        };
        for span in spans {
            edges.insert(span.bytes.start);
            edges.insert(span.bytes.end);
        }
    }
    Some(edges)
}

struct Aligner<'a> {
    document: &'a Document,
    notes: &'a mut Notes,
    words: Vec<Word>,
}

impl Aligner<'_> {
    fn flatten_labels(&mut self, labels: &Option<Labels>) -> Option<Labels> {
        match labels {
            Some(Labels::Spans(spans)) => Some(Labels::Spans(self.flatten(spans))),
            other => other.clone(),
        }
    }

    /// The spans in order, without the white space at their edges. Of two that overlap, the longer
    /// is kept.
    fn flatten(&mut self, spans: &[TextSpan]) -> Vec<TextSpan> {
        let mut spans: Vec<TextSpan> = spans.iter().map(|span| self.trim(span)).collect();
        spans.sort_by_key(|span| (Reverse(span.bytes.len()), span.bytes.start));
        spans.dedup();

        let mut kept_by_start = BTreeMap::<usize, TextSpan>::new();
        for span in spans {
            let covered = self.words_in(&span.bytes);
            if covered.is_empty() || span.bytes.is_empty() {
                self.document.note(Oddity::EmptySpan, self.notes);
                continue;
            }
            if let Some((_, nearest)) = kept_by_start.range(..span.bytes.end).next_back()
                && nearest.bytes.end > span.bytes.start
            {
                self.document.note(Oddity::OverlappingSpan, self.notes);
                continue;
            }
            let first = &self.words[covered.start];
            let last = &self.words[covered.end - 1];
            if first.bytes.start < span.bytes.start || last.bytes.end > span.bytes.end {
                self.document.note(Oddity::CutSpan, self.notes);
            }
            kept_by_start.insert(span.bytes.start, span);
        }
        kept_by_start.into_values().collect()
    }

    fn trim(&self, span: &TextSpan) -> TextSpan {
        let text = &self.document.text[span.bytes.clone()];
        let start = span.bytes.end - text.trim_start().len();
        TextSpan {
            bytes: start..start + text.trim().len(),
            kind: span.kind.clone(),
        }
    }

    fn split_words_at(&mut self, edges: &BTreeSet<usize>) {
        let text = &self.document.text;
        for mut word in std::mem::take(&mut self.words) {
            for &edge in edges.range(word.bytes.clone()) {
                if edge == word.bytes.start {
                    continue;
                }
                self.words.push(Word {
                    text: text[word.bytes.start..edge].into(),
                    bytes: word.bytes.start..edge,
                    starts_sentence: word.starts_sentence,
                });
                word = Word {
                    text: text[edge..word.bytes.end].into(),
                    bytes: edge..word.bytes.end,
                    starts_sentence: false,
                };
            }
            self.words.push(word);
        }
    }

    /// A tag for each word. It also removes any sentence break within a span.
    fn tags_of(&mut self, labels: Labels) -> Vec<Tag> {
        let text_spans = match labels {
            Labels::Tags(tags) => return tags,
            Labels::Spans(spans) => spans,
        };
        let mut token_spans = Vec::<Span>::new();
        for TextSpan { bytes, kind } in text_spans {
            let Range { start, end } = self.words_in(&bytes);
            // Two spans can meet in a token that was not split.
            if token_spans.last().is_some_and(|last| last.end > start) {
                self.document.note(Oddity::OverlappingSpan, self.notes);
                continue;
            }
            for word in self.words[start..end].iter_mut().skip(1) {
                word.starts_sentence = false;
            }
            token_spans.push(Span { start, end, kind });
        }
        iob2(&token_spans, self.words.len())
    }

    /// The words that have any of these bytes.
    fn words_in(&self, bytes: &Range<usize>) -> Range<usize> {
        let start = self
            .words
            .partition_point(|word| word.bytes.end <= bytes.start);
        let end = self
            .words
            .partition_point(|word| word.bytes.start < bytes.end);
        start..end.max(start)
    }
}

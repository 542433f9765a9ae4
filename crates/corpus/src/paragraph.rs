//! A view of one paragraph's tokens and phrases.

use std::fmt;
use std::ops::Range;

/// The fewest tokens in a phrase.
pub(crate) const MIN_PHRASE: usize = 2;
/// The most tokens in a phrase, as in the SPhrase paper. Longer links become plain words.
pub const MAX_PHRASE: usize = 10;
/// Longer paragraphs are cut, between units, so that one-line corpora such as text8 fit in memory.
pub(crate) const MAX_PARAGRAPH: usize = 10_000;

/// Whether a run of this many tokens can be a phrase.
pub(crate) fn is_phrase_length(tokens: usize) -> bool {
    (MIN_PHRASE..=MAX_PHRASE).contains(&tokens)
}

/// A token's byte offsets in a buffer of text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TokenSpan {
    start: u32,
    end: u32,
    /// Whether it is in one phrase with the token before it.
    pub joined: bool,
}

impl TokenSpan {
    pub fn new(bytes: Range<usize>) -> Self {
        Self {
            start: bytes.start as u32,
            end: bytes.end as u32,
            joined: false,
        }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }
}

/// A run of tokens that no window crosses. It prints with spaces between and `[[phrases]]` marked.
#[derive(Clone, Copy)]
pub struct Paragraph<'a> {
    buffer: &'a str,
    /// There is at least one.
    spans: &'a [TokenSpan],
}

impl<'a> Paragraph<'a> {
    pub(crate) fn new(buffer: &'a str, spans: &'a [TokenSpan]) -> Self {
        Self { buffer, spans }
    }

    /// The tokens, in order.
    pub fn tokens(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.spans
            .iter()
            .map(|span| &self.buffer[span.start()..span.end()])
    }

    /// The units, in order: each is a phrase or a lone word.
    pub fn units(self) -> impl Iterator<Item = Paragraph<'a>> {
        self.spans
            .chunk_by(|_, next| next.joined)
            .map(move |spans| Paragraph { spans, ..self })
    }

    /// Whether this unit is a phrase.
    pub(crate) fn is_phrase(self) -> bool {
        self.spans.len() >= MIN_PHRASE
    }

    /// The text from the first token to the last, as it was spaced.
    pub(crate) fn source(self) -> &'a str {
        let first = self.spans[0];
        let last = self.spans[self.spans.len() - 1];
        &self.buffer[first.start()..last.end()]
    }
}

impl fmt::Display for Paragraph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = String::with_capacity(self.source().len() + self.spans.len());
        // Most tokens already stand one space apart, so a run of them is copied at once.
        let mut run = 0..0;
        let mut previous_is_joined = false;
        for (index, span) in self.spans.iter().enumerate() {
            let next_is_joined = self.spans.get(index + 1).is_some_and(|next| next.joined);
            let opens_phrase = !span.joined && next_is_joined;
            let follows_phrase = !span.joined && previous_is_joined;
            if index == 0 || opens_phrase || follows_phrase || span.start() != run.end + 1 {
                line.push_str(&self.buffer[run.start..run.end]);
                if follows_phrase {
                    line.push_str("]]");
                }
                if index > 0 {
                    line.push(' ');
                }
                if opens_phrase {
                    line.push_str("[[");
                }
                run.start = span.start();
            }
            run.end = span.end();
            previous_is_joined = span.joined;
        }
        line.push_str(&self.buffer[run]);
        if previous_is_joined {
            line.push_str("]]");
        }
        f.write_str(&line)
    }
}

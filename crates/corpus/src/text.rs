//! Builds tokenised paragraphs from text whose markup is gone.

use std::ops::Range;

use phrasemark_runtime::internal::{push_plain, split};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::paragraph::{MAX_PARAGRAPH, MAX_PHRASE, Paragraph, TokenSpan};

/// Marks the start of a phrase in text whose markup is gone. Readers blank any in the user's text.
pub(crate) const OPEN: char = '\u{1}';
/// Marks the end of a phrase.
pub(crate) const CLOSE: char = '\u{2}';

/// Longer tokens are data and not words; they are dropped and counted.
const MAX_TOKEN_BYTES: usize = 200;

/// Splits a sentence just as corpus text is split. It reads no markup.
pub fn tokenise(sentence: &str) -> Vec<String> {
    let mut text = Text::default();
    text.push(sentence);
    text.all_tokens().map(str::to_owned).collect()
}

/// The paragraphs of one piece of a corpus.
#[derive(Default)]
pub(crate) struct Text {
    buffer: String,
    tokens: Vec<TokenSpan>,
    /// Each paragraph as a range of `tokens`.
    paragraphs: Vec<Range<usize>>,
    pub long_phrases: u64,
    pub long_tokens: u64,
    pub dropped_templates: u64,
    /// How many documents it holds, in a format that has one on each line.
    pub records: Option<u64>,
    /// The bytes of text that a reader of the page would see, but that were left out as not prose.
    pub dropped_bytes: usize,
    /// The article's title, in a format that states it.
    pub title: String,
}

impl Text {
    /// Tokenises one paragraph, in which phrases stand between [`OPEN`] and [`CLOSE`].
    ///
    /// The marks never move a token's edges, so every model sees the same tokens: a token that a
    /// phrase only touches, as in `[[New York]]-based`, belongs to it whole.
    pub fn push(&mut self, marked: &str) {
        let first_byte = self.buffer.len();
        let first_token = self.tokens.len();
        let is_normalised = marked.is_ascii() || is_nfc_quick(marked.chars()) == IsNormalized::Yes;
        let phrases = if is_normalised {
            self.append(marked)
        } else {
            self.append(&marked.nfc().collect::<String>())
        };
        split(&self.buffer[first_byte..], |token| {
            if token.len() > MAX_TOKEN_BYTES {
                self.long_tokens += 1;
            } else {
                let bytes = first_byte + token.start..first_byte + token.end;
                self.tokens.push(TokenSpan::new(bytes));
            }
        });

        let mut next_token = first_token;
        for bytes in phrases {
            let phrase = self.tokens_touching(bytes, next_token);
            next_token = phrase.end;
            self.join(phrase);
        }
        self.end_paragraph(first_token);
    }

    /// Adds one paragraph of tokens as they are. `phrases` are ranges of them that do not overlap.
    pub fn push_tokens(&mut self, tokens: &[&str], phrases: &[Range<usize>]) {
        let first_token = self.tokens.len();
        // Long tokens are dropped, so this maps positions in `tokens` to those in `self.tokens`.
        let mut positions = Vec::with_capacity(tokens.len() + 1);
        for token in tokens {
            positions.push(self.tokens.len());
            if token.len() > MAX_TOKEN_BYTES {
                self.long_tokens += 1;
                continue;
            }
            let start = self.buffer.len();
            self.tokens.push(TokenSpan::new(start..start + token.len()));
            self.buffer.push_str(token);
            self.buffer.push(' ');
        }
        positions.push(self.tokens.len());
        for phrase in phrases {
            self.join(positions[phrase.start]..positions[phrase.end]);
        }
        self.end_paragraph(first_token);
    }

    /// Makes a phrase of some tokens of one paragraph, counted from the paragraph's start.
    pub fn mark_phrase(&mut self, paragraph: usize, phrase: Range<usize>) {
        let first_token = self.paragraphs[paragraph].start;
        self.join(first_token + phrase.start..first_token + phrase.end);
    }

    pub fn kept_bytes(&self) -> usize {
        self.buffer.len()
    }

    pub fn paragraph_count(&self) -> usize {
        self.paragraphs.len()
    }

    pub fn paragraph(&self, index: usize) -> Paragraph<'_> {
        let tokens = self.paragraphs[index].clone();
        Paragraph::new(&self.buffer, &self.tokens[tokens])
    }

    pub fn paragraphs(&self) -> impl Iterator<Item = Paragraph<'_>> {
        (0..self.paragraph_count()).map(|index| self.paragraph(index))
    }

    pub fn all_tokens(&self) -> impl Iterator<Item = &str> {
        self.paragraphs().flat_map(Paragraph::tokens)
    }

    /// Copies text to the buffer in plain typography, and returns its phrases' byte ranges there.
    fn append(&mut self, marked: &str) -> Vec<Range<usize>> {
        let mut phrases = Vec::new();
        let mut phrase_start = None;
        let mut rest = marked;
        loop {
            // Printable ASCII needs no change, so a run of it is copied at once.
            let ascii_length = rest
                .bytes()
                .position(|byte| !(b' '..=b'~').contains(&byte))
                .unwrap_or(rest.len());
            self.buffer.push_str(&rest[..ascii_length]);

            let mut chars = rest[ascii_length..].chars();
            match chars.next() {
                None => return phrases,
                Some(OPEN) => phrase_start = Some(self.buffer.len()),
                Some(CLOSE) => {
                    if let Some(start) = phrase_start.take()
                        && start < self.buffer.len()
                    {
                        phrases.push(start..self.buffer.len());
                    }
                }
                Some(other) => push_plain(other, &mut self.buffer),
            }
            rest = chars.as_str();
        }
    }

    /// The tokens, from the one at `from` on, that overlap a range of the buffer.
    fn tokens_touching(&self, bytes: Range<usize>, from: usize) -> Range<usize> {
        let mut start = from;
        while start < self.tokens.len() && self.tokens[start].end() <= bytes.start {
            start += 1;
        }
        let mut end = start;
        while end < self.tokens.len() && self.tokens[end].start() < bytes.end {
            end += 1;
        }
        start..end
    }

    /// Makes a range of tokens a phrase, unless it is too long.
    fn join(&mut self, phrase: Range<usize>) {
        if phrase.len() > MAX_PHRASE {
            self.long_phrases += 1;
            return;
        }
        for token in self.tokens[phrase].iter_mut().skip(1) {
            token.joined = true;
        }
    }

    /// Makes the tokens from `first_token` on a paragraph, or several if they are too many.
    fn end_paragraph(&mut self, first_token: usize) {
        let mut start = first_token;
        while start < self.tokens.len() {
            let mut end = self.tokens.len().min(start + MAX_PARAGRAPH);
            while self.tokens.get(end).is_some_and(|token| token.joined) {
                end -= 1;
            }
            self.paragraphs.push(start..end);
            start = end;
        }
    }
}

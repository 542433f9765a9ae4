//! Tokenised paragraphs with their phrases.

use std::fmt;
use std::ops::Range;

use phrasemark_runtime::{push_plain, split};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::PhraseList;

/// Stands before a phrase in text whose markup is gone. Readers blank any in the user's own text.
pub(crate) const OPEN: char = '\u{1}';
/// Stands after a phrase.
pub(crate) const CLOSE: char = '\u{2}';

/// The most tokens in a phrase, as in the SPhrase paper. Longer links become plain words.
pub const MAX_PHRASE: usize = 10;
/// Longer paragraphs are cut, between units, so that one-line corpora such as text8 fit in memory.
pub(crate) const MAX_PARAGRAPH: usize = 10_000;
/// Longer tokens are data and not words; they are dropped and counted.
const MAX_TOKEN_BYTES: usize = 200;

/// Splits a sentence just as corpus text is split. It reads no markup.
pub fn tokenise(sentence: &str) -> Vec<String> {
    let mut text = Text::default();
    text.push(sentence);
    text.paragraphs()
        .flat_map(|paragraph| paragraph.tokens())
        .map(str::to_owned)
        .collect()
}

/// Where a token lies in [`Text::buffer`].
#[derive(Clone, Copy, Debug)]
struct Place {
    start: u32,
    end: u32,
    /// Whether it is in one phrase with the token before it.
    joined: bool,
}

/// The paragraphs of one piece of a corpus.
#[derive(Default)]
pub(crate) struct Text {
    buffer: String,
    places: Vec<Place>,
    paragraphs: Vec<Range<usize>>,
    pub long_phrases: u64,
    pub long_tokens: u64,
    pub dropped_templates: u64,
    /// Phrases that a user's list marked.
    pub listed_phrases: u64,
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
        let (start, first) = (self.buffer.len(), self.places.len());
        let spans = if marked.is_ascii() || is_nfc_quick(marked.chars()) == IsNormalized::Yes {
            self.append(marked)
        } else {
            self.append(&marked.nfc().collect::<String>())
        };
        split(&self.buffer[start..], |token| {
            if token.len() > MAX_TOKEN_BYTES {
                self.long_tokens += 1;
            } else {
                self.places.push(Place {
                    start: (start + token.start) as u32,
                    end: (start + token.end) as u32,
                    joined: false,
                });
            }
        });
        let mut next = first;
        for span in spans.into_iter().filter(|span| !span.is_empty()) {
            let start = next
                + self.places[next..]
                    .iter()
                    .take_while(|place| place.end as usize <= span.start)
                    .count();
            next = start
                + self.places[start..]
                    .iter()
                    .take_while(|place| (place.start as usize) < span.end)
                    .count();
            self.join(start..next);
        }
        self.end_paragraph(first);
    }

    /// Adds one paragraph of tokens as they are. `spans` are ranges of them, in order and apart.
    pub fn push_tokens(&mut self, tokens: &[&str], spans: &[[usize; 2]]) {
        let (first, mut edges) = (self.places.len(), Vec::with_capacity(tokens.len() + 1));
        for token in tokens {
            edges.push(self.places.len());
            if token.len() > MAX_TOKEN_BYTES {
                self.long_tokens += 1;
            } else {
                let start = self.buffer.len() as u32;
                self.places.push(Place {
                    start,
                    end: start + token.len() as u32,
                    joined: false,
                });
                self.buffer.extend([token, " "]);
            }
        }
        edges.push(self.places.len());
        spans
            .iter()
            .for_each(|[start, end]| self.join(edges[*start]..edges[*end]));
        self.end_paragraph(first);
    }

    /// Makes some places a phrase, unless they are too many.
    fn join(&mut self, phrase: Range<usize>) {
        if phrase.len() > MAX_PHRASE {
            self.long_phrases += 1;
        } else {
            self.places[phrase]
                .iter_mut()
                .skip(1)
                .for_each(|place| place.joined = true);
        }
    }

    /// Copies text in plain typography, and returns its phrases' byte ranges.
    fn append(&mut self, mut marked: &str) -> Vec<Range<usize>> {
        let (mut spans, mut open) = (Vec::new(), None);
        loop {
            let plain = marked
                .bytes()
                .position(|byte| !(b' '..=b'~').contains(&byte))
                .unwrap_or(marked.len());
            self.buffer.push_str(&marked[..plain]);
            let mut chars = marked[plain..].chars();
            let Some(c) = chars.next() else { return spans };
            marked = chars.as_str();
            match c {
                OPEN => open = Some(self.buffer.len()),
                CLOSE => spans.extend(open.take().map(|start| start..self.buffer.len())),
                _ => push_plain(c, &mut self.buffer),
            }
        }
    }

    /// Marks a list's phrases among the tokens that are in none yet.
    pub fn mark(&mut self, list: &PhraseList) {
        for range in self.paragraphs.clone() {
            self.listed_phrases += self.mark_within(range, list);
        }
    }

    /// Marks `title` throughout, and each phrase from its own paragraph on.
    pub fn carry(&mut self, title: &str) {
        let mut seen = PhraseList::default();
        seen.add_phrase(&crate::tokenise(title));
        for range in self.paragraphs.clone() {
            let units = Paragraph {
                buffer: &self.buffer,
                places: &self.places[range.clone()],
            }
            .units();
            units
                .filter(|unit| unit.places.len() > 1)
                .for_each(|unit| seen.add_phrase(&Vec::from_iter(unit.tokens().map(String::from))));
            self.mark_within(range, &seen);
        }
    }

    /// Returns how many it marked.
    fn mark_within(&mut self, range: Range<usize>, list: &PhraseList) -> u64 {
        let units = Paragraph {
            buffer: &self.buffer,
            places: &self.places[range.clone()],
        }
        .units();
        let free: Vec<Option<&str>> = units
            .flat_map(|unit| {
                unit.tokens()
                    .map(move |token| (unit.places.len() == 1).then_some(token))
            })
            .collect();
        let mut found = Vec::new();
        list.find(&free, |start, length| {
            found.push(range.start + start + 1..range.start + start + length)
        });
        found
            .iter()
            .cloned()
            .flatten()
            .for_each(|at| self.places[at].joined = true);
        found.len() as u64
    }

    fn end_paragraph(&mut self, mut first: usize) {
        while first < self.places.len() {
            let mut end = self.places.len().min(first + MAX_PARAGRAPH);
            while self.places.get(end).is_some_and(|place| place.joined) {
                end -= 1;
            }
            self.paragraphs.push(first..end);
            first = end;
        }
    }

    pub fn kept_bytes(&self) -> usize {
        self.buffer.len()
    }

    pub fn paragraphs(&self) -> impl Iterator<Item = Paragraph<'_>> {
        self.paragraphs.iter().map(|range| Paragraph {
            buffer: &self.buffer,
            places: &self.places[range.clone()],
        })
    }
}

/// A run of tokens that no window crosses. It prints with spaces between and `[[phrases]]` marked.
#[derive(Clone, Copy)]
pub struct Paragraph<'a> {
    buffer: &'a str,
    places: &'a [Place],
}

impl<'a> Paragraph<'a> {
    /// The tokens, in order.
    pub fn tokens(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.places
            .iter()
            .map(|place| &self.buffer[place.start as usize..place.end as usize])
    }

    /// The units, in order: each is a phrase or a lone word.
    pub fn units(self) -> impl Iterator<Item = Paragraph<'a>> {
        self.places
            .chunk_by(|_, next| next.joined)
            .map(move |places| Paragraph { places, ..self })
    }

    /// The text from the first token to the last, as it was spaced.
    pub(crate) fn source(self) -> &'a str {
        &self.buffer[self.places[0].start as usize..self.places[self.places.len() - 1].end as usize]
    }
}

impl fmt::Display for Paragraph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Most tokens already stand one space apart, so text is copied a stretch at a time.
        let (mut line, mut from, mut to) = (
            String::with_capacity(self.source().len() + self.places.len()),
            0,
            0,
        );
        for (at, place) in self.places.iter().enumerate() {
            let opens = !place.joined && self.places.get(at + 1).is_some_and(|next| next.joined);
            let closes = !place.joined && at > 0 && self.places[at - 1].joined;
            let start = place.start as usize;
            if at == 0 || opens || closes || start != to + 1 {
                line.extend([
                    &self.buffer[from..to],
                    if closes { "]]" } else { "" },
                    if at > 0 { " " } else { "" },
                    if opens { "[[" } else { "" },
                ]);
                from = start;
            }
            to = place.end as usize;
        }
        line.extend([
            &self.buffer[from..to],
            if self.places[self.places.len() - 1].joined {
                "]]"
            } else {
                ""
            },
        ]);
        f.write_str(&line)
    }
}

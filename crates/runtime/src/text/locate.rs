//! Sentences and tokens of raw text, with the position of each in it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use super::sentences::Tokens;
use super::tokenise::{is_among, is_word_char, split};
use super::typography::push_plain;
use super::unspaced::{first_word, is_unspaced};
use super::web::web_token;

/// Words that keep their full stop before a number, as in `Fig. 2`.
const NUMBERED: &[&str] = &[
    "apr", "art", "ca", "ch", "chap", "eq", "eqs", "ext", "fig", "figs", "jul", "jun", "mar", "no",
    "nos", "nr", "op", "p", "para", "pt", "ref", "refs", "sec", "sep", "tab", "tel", "vols",
];
/// Other abbreviations that keep their full stop. The corpus's own list is fixed, since results
/// depend on it.
const ABBREVIATIONS: &[&str] = &[
    "assn", "blvd", "cmdr", "dept", "fr", "ft", "hon", "messrs", "mme", "pres", "supt", "univ",
    "viz",
];

/// A sentence of raw text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Located {
    /// Its tokens, in plain typography; there is at least one.
    pub tokens: Vec<String>,
    /// The bytes of the original text that each token came from.
    pub places: Vec<Range<usize>>,
}

impl Located {
    /// A sentence of these tokens, which come from these bytes of a text.
    pub fn new(tokens: Vec<String>, places: Vec<Range<usize>>) -> Self {
        Self { tokens, places }
    }

    /// A sentence of tokens that are already split, located in the text that joins them with
    /// spaces.
    pub fn spaced(tokens: &[String]) -> Self {
        let mut places = Vec::with_capacity(tokens.len());
        let mut start = 0;
        for token in tokens {
            places.push(start..start + token.len());
            start += token.len() + 1;
        }
        Self {
            tokens: tokens.to_vec(),
            places,
        }
    }
}

/// Splits a paragraph into sentences, and those into tokens. It reads no markup.
///
/// Tokens are those of a corpus, except that URLs, addresses, @names, #tags and graphemes stay
/// whole, and that scripts with no spaces are split into graphemes.
pub fn locate(paragraph: &str) -> Vec<Located> {
    locate_with(paragraph, &|_| false)
}

/// As [`locate`], but splits scripts with no spaces into the longest words that `is_known` accepts.
pub fn locate_with(paragraph: &str, is_known: &dyn Fn(&str) -> bool) -> Vec<Located> {
    let plain = PlainText::of(paragraph);
    let ranges = plain.tokens(is_known);
    let tokens = Tokens {
        text: &plain.text,
        ranges: &ranges,
    };
    tokens
        .sentences()
        .into_iter()
        .map(|sentence| plain.sentence(&ranges[sentence]))
        .collect()
}

/// A text in plain typography.
struct PlainText {
    text: String,
    /// For each byte, the grapheme of the original that gave it. It is empty if the original was
    /// ASCII.
    origins: Vec<Range<usize>>,
}

impl PlainText {
    fn of(original: &str) -> Self {
        let mut text = String::with_capacity(original.len());
        let mut origins = Vec::new();
        if original.is_ascii() {
            for c in original.chars() {
                text.push(if c.is_control() { ' ' } else { c });
            }
            return Self { text, origins };
        }
        for (start, grapheme) in original.grapheme_indices(true) {
            if is_blank(grapheme) {
                text.push(' ');
            } else {
                for c in grapheme.nfc() {
                    push_plain(c, &mut text);
                }
            }
            origins.resize(text.len(), start..start + grapheme.len());
        }
        Self { text, origins }
    }

    /// The sentence that these tokens make.
    fn sentence(&self, tokens: &[Range<usize>]) -> Located {
        let texts = tokens
            .iter()
            .map(|token| self.text[token.clone()].to_owned());
        let places = tokens.iter().map(|token| self.origin(token));
        Located::new(texts.collect(), places.collect())
    }

    /// The bytes of the original that gave a token.
    fn origin(&self, token: &Range<usize>) -> Range<usize> {
        if self.origins.is_empty() {
            return token.clone();
        }
        self.origins[token.start].start..self.origins[token.end - 1].end
    }

    /// The bytes of each token in the plain text.
    fn tokens(&self, is_known: &dyn Fn(&str) -> bool) -> Vec<Range<usize>> {
        let mut tokens = Vec::new();
        // Text from here to the next special token goes to the corpus's tokeniser.
        let mut ordinary_start = 0;
        let mut at = 0;
        let mut previous = ' ';
        while let Some(c) = self.text[at..].chars().next() {
            let rest = &self.text[at..];
            let special_length = if is_unspaced(c) {
                Some(first_word(rest, is_known))
            } else if !is_word_char(previous) || is_unspaced(previous) {
                web_token(rest)
            } else {
                None
            };
            previous = c;
            let Some(length) = special_length else {
                at += c.len_utf8();
                continue;
            };
            self.push_ordinary(ordinary_start..at, &mut tokens);
            self.push(at..at + length, &mut tokens);
            at += length;
            ordinary_start = at;
        }
        self.push_ordinary(ordinary_start..at, &mut tokens);
        tokens
    }

    fn push_ordinary(&self, stretch: Range<usize>, tokens: &mut Vec<Range<usize>>) {
        let start = stretch.start;
        split(&self.text[stretch], |token| {
            self.push(start + token.start..start + token.end, tokens)
        });
    }

    /// Adds a token, or joins it to the last one if they share a grapheme or make an abbreviation.
    fn push(&self, token: Range<usize>, tokens: &mut Vec<Range<usize>>) {
        match tokens.last_mut() {
            Some(last)
                if self.shares_grapheme(last, &token) || self.is_abbreviation(last, &token) =>
            {
                last.end = token.end;
            }
            _ => tokens.push(token),
        }
    }

    fn shares_grapheme(&self, first: &Range<usize>, second: &Range<usize>) -> bool {
        self.origin(first).end > self.origin(second).start
    }

    fn is_abbreviation(&self, word: &Range<usize>, stop: &Range<usize>) -> bool {
        if word.end != stop.start || &self.text[stop.clone()] != "." {
            return false;
        }
        let word = &self.text[word.clone()];
        let precedes_number = self.text[stop.end..]
            .trim_start()
            .starts_with(|c: char| c.is_ascii_digit());
        is_among(ABBREVIATIONS, word) || (precedes_number && is_among(NUMBERED, word))
    }
}

/// Whether a grapheme is white space, or only combining marks and joiners with no base letter.
fn is_blank(grapheme: &str) -> bool {
    let is_attachment = |c: char| is_combining_mark(c) || matches!(c, '\u{200c}' | '\u{200d}');
    grapheme.contains(char::is_whitespace) || grapheme.chars().all(is_attachment)
}

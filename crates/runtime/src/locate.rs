//! Sentences and tokens of raw text, with where each stands in it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::tokenise::split;
use crate::typography::push_plain;

/// Text with no full stop is cut into sentences of this many tokens.
const MAX_SENTENCE: usize = 500;

/// A sentence, in the tokens that a corpus would have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Located {
    /// Its tokens, in plain typography; there is at least one.
    pub tokens: Vec<String>,
    /// The bytes of the original text that each token came from.
    pub places: Vec<Range<usize>>,
}

impl Located {
    /// Tokens that are already split, as they stand with a space between each two.
    #[doc(hidden)]
    pub fn spaced(tokens: &[String]) -> Self {
        let places =
            tokens.iter().scan(0, |next, token| Some(std::mem::replace(next, *next + token.len() + 1)..*next - 1));
        Self { tokens: tokens.to_vec(), places: places.collect() }
    }
}

/// Splits a paragraph into sentences, and those into tokens. It reads no markup.
pub fn locate(paragraph: &str) -> Vec<Located> {
    // For each byte of `plain`, the letter with its accents that gave it.
    let (mut plain, mut origins, mut start) = (String::new(), Vec::new(), 0);
    let breaks = paragraph.char_indices().skip(1).filter(|(_, c)| !is_combining_mark(*c)).map(|(at, _)| at);
    for end in breaks.chain([paragraph.len()]) {
        paragraph[start..end].nfc().for_each(|c| push_plain(c, &mut plain));
        origins.resize(plain.len(), start..end);
        start = end;
    }
    let (mut sentences, mut ended) = (Vec::<Located>::new(), true);
    split(&plain, |token| {
        let text = &plain[token.clone()];
        // A quote or a bracket that touches the full stop is still in its sentence.
        let touches = !plain[..token.start].ends_with(' ');
        let trails = matches!(text, "." | "!" | "?") || (touches && matches!(text, "\"" | "'" | ")" | "]"));
        let goes_on = trails || text == "," || text.starts_with(char::is_lowercase);
        if sentences.last().is_none_or(|last| (ended && !goes_on) || last.tokens.len() == MAX_SENTENCE) {
            sentences.push(Located::default());
        }
        if let Some(sentence) = sentences.last_mut() {
            sentence.tokens.push(text.into());
            sentence.places.push(origins[token.start].start..origins[token.end - 1].end);
        }
        ended = matches!(text, "." | "!" | "?" | "。" | "।") || (ended && trails);
    });
    sentences
}

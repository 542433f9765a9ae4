//! Where sentences end, in a paragraph that is already split into tokens.

use std::ops::Range;

/// Verbs that show a quoted question to be part of a longer sentence, as in `"Who?" Ada asked.`
const SPEECH_VERBS: &[&str] = &[
    "added",
    "answered",
    "asked",
    "asks",
    "called",
    "cried",
    "demanded",
    "exclaimed",
    "muttered",
    "replied",
    "said",
    "says",
    "screamed",
    "shouted",
    "whispered",
    "wondered",
    "wrote",
    "yelled",
];
/// The most tokens in the name of the speaker, before such a verb.
const LONGEST_SPEAKER: usize = 3;

/// Whether an odd number of double quotes has been seen.
#[derive(Clone, Copy, PartialEq)]
enum Quote {
    Open,
    Closed,
}

/// A paragraph in plain typography, and the bytes of its tokens.
pub(super) struct Tokens<'a> {
    pub text: &'a str,
    pub ranges: &'a [Range<usize>],
}

impl Tokens<'_> {
    /// The tokens of each sentence.
    pub fn sentences(&self) -> Vec<Range<usize>> {
        let mut sentences = Vec::new();
        let mut start = 0;
        let mut quote = Quote::Closed;
        let mut is_after_stop = false;
        for index in 0..self.ranges.len() {
            let token = self.token(index);
            // Further stops, and closing quotes and brackets, stay with the sentence that has
            // ended.
            let is_trailing = is_stop(token) || self.closes(index, quote);
            if is_after_stop && !is_trailing && !self.continues_sentence(index) {
                sentences.push(start..index);
                start = index;
            }
            is_after_stop = is_stop(token) || (is_after_stop && is_trailing);
            if token == "\"" {
                quote = match quote {
                    Quote::Open => Quote::Closed,
                    Quote::Closed => Quote::Open,
                };
            }
        }
        if start < self.ranges.len() {
            sentences.push(start..self.ranges.len());
        }
        sentences
    }

    /// The text of a token. Past the last token it is empty.
    fn token(&self, index: usize) -> &str {
        self.ranges
            .get(index)
            .map_or("", |range| &self.text[range.clone()])
    }

    fn touches_previous(&self, index: usize) -> bool {
        index > 0
            && self
                .ranges
                .get(index)
                .is_some_and(|range| range.start == self.ranges[index - 1].end)
    }

    /// Whether a token is a closing quote or bracket.
    fn closes(&self, index: usize, quote: Quote) -> bool {
        match self.token(index) {
            ")" | "]" | "）" | "」" | "』" => true,
            "'" | "»" | "«" => self.touches_previous(index),
            "\"" if self.touches_previous(index) != self.touches_previous(index + 1) => {
                self.touches_previous(index)
            }
            "\"" => quote == Quote::Open,
            _ => false,
        }
    }

    /// Whether a token that follows a stop is nevertheless in the same sentence.
    fn continues_sentence(&self, index: usize) -> bool {
        let token = self.token(index);
        if matches!(token, "," | ";" | ":") || token.starts_with(char::is_lowercase) {
            return true;
        }
        let follows_quoted_question = index > 1
            && matches!(self.token(index - 1), "\"" | "'")
            && matches!(self.token(index - 2), "?" | "!");
        let mut next_words = (index..=index + LONGEST_SPEAKER)
            .map(|at| self.token(at))
            .take_while(|word| word.starts_with(char::is_alphabetic));
        follows_quoted_question && next_words.any(|word| SPEECH_VERBS.contains(&word))
    }
}

fn is_stop(token: &str) -> bool {
    matches!(token, "." | "!" | "?" | "。" | "！" | "？" | "।" | "؟")
}

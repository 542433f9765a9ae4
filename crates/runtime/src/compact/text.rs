//! Some passages, indexed by their distinct words, so that work on a word is done once.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::key::{Key, KeyKind};
use crate::tagger::passages::Sentence;

/// A word's characters in lower case, with each digit as `0`.
pub fn fold(word: &str) -> impl Iterator<Item = char> {
    let lower = word.chars().flat_map(char::to_lowercase);
    lower.map(|c| match c {
        '0'..='9' => '0',
        // Which of the two sigmas a capital stands for depends on its place.
        'ς' => 'σ',
        _ => c,
    })
}

/// How a word uses capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// It has no letter with a case.
    None,
    /// It has a small letter, and does not start with a capital.
    Lower,
    /// It starts with a capital, and has a small letter or no other capital.
    Title,
    /// It has several capitals, and no small letter.
    Upper,
}

impl Case {
    /// The case of a word.
    pub fn of(word: &str) -> Self {
        let has_lower = word.contains(char::is_lowercase);
        if !has_lower && word.matches(char::is_uppercase).nth(1).is_some() {
            Self::Upper
        } else if word.starts_with(char::is_uppercase) {
            Self::Title
        } else if has_lower {
            Self::Lower
        } else {
            Self::None
        }
    }

    /// Whether it is title case or upper case.
    pub fn is_capitalised(self) -> bool {
        matches!(self, Self::Title | Self::Upper)
    }
}

/// A distinct word.
#[derive(Clone, Debug)]
pub struct Word {
    /// The bytes of the text's buffer that spell it as it is written.
    written: Range<usize>,
    /// The bytes that spell it folded.
    folded: Range<usize>,
    /// The key of its folded spelling.
    pub key: Key,
    /// Its capitals.
    pub case: Case,
    /// A number that the words with the same folded spelling share. It is that of one of them.
    pub form: usize,
}

/// The tokens of whole passages.
#[derive(Clone, Debug, Default)]
pub struct Text {
    buffer: String,
    /// The distinct words.
    pub words: Vec<Word>,
    /// Each token's word.
    pub tokens: Vec<usize>,
    /// Each sentence's tokens.
    pub sentences: Vec<Range<usize>>,
    /// Each passage's sentences.
    pub passages: Vec<Range<usize>>,
}

impl Text {
    /// Indexes some passages. With `ignores_case`, every word is put in lower case.
    pub fn new<'a>(
        passages: impl IntoIterator<Item = &'a [Sentence<'a>]>,
        ignores_case: bool,
    ) -> Self {
        let mut text = Self::default();
        let mut words: HashMap<&str, usize, RandomState> = HashMap::default();
        let mut forms: HashMap<Key, usize, RandomState> = HashMap::default();
        for passage in passages {
            let first_sentence = text.sentences.len();
            for sentence in passage {
                let first_token = text.tokens.len();
                for token in sentence.tokens {
                    let word = words.entry(token).or_insert_with(|| {
                        if ignores_case {
                            text.add_word(&token.to_lowercase(), &mut forms)
                        } else {
                            text.add_word(token, &mut forms)
                        }
                    });
                    text.tokens.push(*word);
                }
                text.sentences.push(first_token..text.tokens.len());
            }
            text.passages.push(first_sentence..text.sentences.len());
        }
        text
    }

    fn add_word(&mut self, word: &str, forms: &mut HashMap<Key, usize, RandomState>) -> usize {
        let number = self.words.len();
        let start = self.buffer.len();
        self.buffer.push_str(word);
        let middle = self.buffer.len();
        self.buffer.extend(fold(word));
        let key = Key::of(KeyKind::Word, self.buffer[middle..].chars());
        self.words.push(Word {
            written: start..middle,
            folded: middle..self.buffer.len(),
            key,
            case: Case::of(word),
            form: *forms.entry(key).or_insert(number),
        });
        number
    }

    /// A token's word.
    #[inline]
    pub fn word_of(&self, token: usize) -> &Word {
        &self.words[self.tokens[token]]
    }

    /// A word as it is written.
    pub fn written(&self, word: &Word) -> &str {
        &self.buffer[word.written.clone()]
    }

    /// A word as [`fold`] spells it.
    pub fn folded(&self, word: &Word) -> &str {
        &self.buffer[word.folded.clone()]
    }

    /// The tokens of a passage's sentences, of which there is at least one.
    pub fn tokens_of(&self, passage: &Range<usize>) -> Range<usize> {
        self.sentences[passage.start].start..self.sentences[passage.end - 1].end
    }
}

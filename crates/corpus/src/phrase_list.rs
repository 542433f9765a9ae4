//! A user's list of phrases, which marks them in text that has no links.

use std::borrow::Cow;

use foldhash::HashMap;
use phrasemark_io::{Lines, Result};
use phrasemark_table::Selection;

use crate::{MAX_PHRASE, read_phrases};

/// Phrases as paths of words, from node 0.
#[derive(Clone, Debug, Default)]
struct Trie {
    words: HashMap<Box<str>, u32>,
    /// From a node and a word: the next node, and whether a phrase ends there.
    edges: HashMap<(u32, u32), (u32, bool)>,
}

impl Trie {
    fn add(&mut self, phrase: &[String]) {
        let mut node = 0;
        for (at, word) in phrase.iter().enumerate() {
            let (new_word, new_node) = (self.words.len() as u32, self.edges.len() as u32 + 1);
            let word = *self.words.entry(word.as_str().into()).or_insert(new_word);
            let edge = self.edges.entry((node, word)).or_insert((new_node, false));
            edge.1 |= at + 1 == phrase.len();
            node = edge.0;
        }
    }

    /// The length of the longest phrase that `words` start with, or 0.
    fn longest(&self, words: &[Option<u32>]) -> usize {
        let path = words.iter().scan(0, |node, word| {
            self.edges
                .get(&(*node, (*word)?))
                .inspect(|edge| *node = edge.0)
        });
        path.zip(1..)
            .filter(|(edge, _)| edge.1)
            .last()
            .map_or(0, |(_, length)| length)
    }
}

/// Phrases to mark. One in lower case throughout matches any case, and any other only as it is written.
#[derive(Clone, Debug, Default)]
pub struct PhraseList {
    exact: Trie,
    any_case: Trie,
}

impl PhraseList {
    /// Adds a list's phrases of 2 to 10 tokens.
    pub fn add(&mut self, lines: Lines) -> Result<()> {
        self.add_selected(lines, &Selection::default())
    }

    /// As [`add`](Self::add), with the layout and column that the user chose.
    pub fn add_selected(&mut self, lines: Lines, selection: &Selection) -> Result<()> {
        for phrase in read_phrases(lines, selection)? {
            self.add_phrase(&phrase);
        }
        Ok(())
    }

    pub(crate) fn add_phrase(&mut self, phrase: &[String]) {
        if (2..=MAX_PHRASE).contains(&phrase.len()) {
            let has_capitals = phrase.iter().any(|word| word.contains(char::is_uppercase));
            if has_capitals {
                &mut self.exact
            } else {
                &mut self.any_case
            }
            .add(phrase);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.exact.edges.is_empty() && self.any_case.edges.is_empty()
    }

    /// Gives `each` the start and length of the longest phrase at each place, from left to right.
    /// A token that is `None` is in no phrase.
    pub(crate) fn find(&self, tokens: &[Option<&str>], mut each: impl FnMut(usize, usize)) {
        let numbers = |trie: &Trie, fold: bool| -> Vec<Option<u32>> {
            let number = |token: &str| {
                let token = if fold && token.contains(char::is_uppercase) {
                    Cow::Owned(token.to_lowercase())
                } else {
                    token.into()
                };
                trie.words.get(&*token).copied()
            };
            tokens
                .iter()
                .map(|token| token.filter(|_| !trie.words.is_empty()).and_then(number))
                .collect()
        };
        let (exact, folded, mut at) = (
            numbers(&self.exact, false),
            numbers(&self.any_case, true),
            0,
        );
        while at < tokens.len() {
            let length = self
                .exact
                .longest(&exact[at..])
                .max(self.any_case.longest(&folded[at..]));
            if length > 0 {
                each(at, length);
            }
            at += length.max(1);
        }
    }
}

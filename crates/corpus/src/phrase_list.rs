//! A user's list of phrases, which marks them in text that has no links.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use phrasemark_io::{Lines, Result};
use phrasemark_table::Selection;

use crate::paragraph::{Paragraph, is_phrase_length};
use crate::phrase_table::read_phrases;
use crate::text::Text;

/// Phrases to mark. One in lower case throughout matches any case, and any other only as it is
/// written.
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

    pub(crate) fn add_phrase(&mut self, phrase: &[impl AsRef<str>]) {
        if !is_phrase_length(phrase.len()) {
            return;
        }
        if phrase.iter().any(|word| has_capitals(word.as_ref())) {
            self.exact.insert(phrase);
        } else {
            self.any_case.insert(phrase);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.exact.is_empty() && self.any_case.is_empty()
    }

    /// Marks the listed phrases among the tokens that are in none yet. Returns how many it marked.
    pub(crate) fn mark(&self, text: &mut Text) -> u64 {
        let mut marked = 0;
        for index in 0..text.paragraph_count() {
            marked += self.mark_paragraph(text, index);
        }
        marked
    }

    /// As [`mark`](Self::mark), in one paragraph.
    pub(crate) fn mark_paragraph(&self, text: &mut Text, index: usize) -> u64 {
        if self.is_empty() {
            return 0;
        }
        let phrases = self.find(text.paragraph(index));
        for phrase in &phrases {
            text.mark_phrase(index, phrase.clone());
        }
        phrases.len() as u64
    }

    /// The longest phrase at each position, from left to right.
    fn find(&self, paragraph: Paragraph) -> Vec<Range<usize>> {
        let exact_ids = self.exact.word_ids(paragraph, Cow::Borrowed);
        let lowercase_ids = self.any_case.word_ids(paragraph, lowercase);
        let mut phrases = Vec::new();
        let mut start = 0;
        while start < exact_ids.len() {
            let exact_length = self.exact.longest_prefix(&exact_ids[start..]);
            let any_case_length = self.any_case.longest_prefix(&lowercase_ids[start..]);
            let length = exact_length.max(any_case_length);
            if length > 0 {
                phrases.push(start..start + length);
            }
            start += length.max(1);
        }
        phrases
    }
}

fn has_capitals(word: &str) -> bool {
    word.contains(char::is_uppercase)
}

fn lowercase(word: &str) -> Cow<'_, str> {
    if has_capitals(word) {
        Cow::Owned(word.to_lowercase())
    } else {
        Cow::Borrowed(word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Edge {
    parent: u32,
    word: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    id: u32,
    ends_phrase: bool,
}

/// Phrases as paths of word ids.
#[derive(Clone, Debug, Default)]
struct Trie {
    words: HashMap<Box<str>, u32>,
    children: HashMap<Edge, Node>,
}

impl Trie {
    const ROOT: u32 = 0;

    fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    fn insert(&mut self, phrase: &[impl AsRef<str>]) {
        let mut parent = Self::ROOT;
        for (position, word) in phrase.iter().enumerate() {
            let new_word = self.words.len() as u32;
            let word = *self.words.entry(word.as_ref().into()).or_insert(new_word);
            let new_node = Node {
                id: self.children.len() as u32 + 1,
                ends_phrase: false,
            };
            let node = self
                .children
                .entry(Edge { parent, word })
                .or_insert(new_node);
            node.ends_phrase |= position + 1 == phrase.len();
            parent = node.id;
        }
    }

    /// The id of each token. A token has none if the trie lacks it, or if it is already in a
    /// phrase.
    fn word_ids<'a>(
        &self,
        paragraph: Paragraph<'a>,
        normalise: impl Fn(&'a str) -> Cow<'a, str>,
    ) -> Vec<Option<u32>> {
        let mut ids = Vec::with_capacity(paragraph.tokens().len());
        for unit in paragraph.units() {
            for token in unit.tokens() {
                if self.is_empty() || unit.is_phrase() {
                    ids.push(None);
                } else {
                    ids.push(self.words.get(&*normalise(token)).copied());
                }
            }
        }
        ids
    }

    /// The length of the longest phrase that `words` start with, or 0.
    fn longest_prefix(&self, words: &[Option<u32>]) -> usize {
        let mut longest = 0;
        let mut parent = Self::ROOT;
        for (position, word) in words.iter().enumerate() {
            let Some(word) = *word else { break };
            let Some(node) = self.children.get(&Edge { parent, word }) else {
                break;
            };
            if node.ends_phrase {
                longest = position + 1;
            }
            parent = node.id;
        }
        longest
    }
}

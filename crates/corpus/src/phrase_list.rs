//! A user's list of phrases, which marks them in text that has no links.

use std::borrow::Cow;

use foldhash::HashMap;
use phrasemark_io::{Error, Lines, Result};

use crate::{MAX_PHRASE, tokenise};

/// The tokens of each entry of a list, or of a WordNet index. Words are parted by spaces or `_`.
pub fn read_phrases(mut lines: Lines) -> Result<Vec<Vec<String>>> {
    let (mut phrases, mut is_wordnet) = (Vec::new(), false);
    while let Some(line) = lines.read()? {
        // WordNet's indexes open with the licence, in indented and numbered lines.
        is_wordnet |= line.number == 1 && line.text.starts_with("  1 ");
        let mut entry = line.text.split(if is_wordnet { ' ' } else { '\t' }).next().unwrap_or_default().trim();
        // A spreadsheet may add columns of counts, or empty ones.
        while let Some((first, last)) = entry.rsplit_once([',', ';']).filter(|_| !is_wordnet)
            && (last.is_empty()
                || !last.starts_with(' ') && last.parse::<f64>().is_ok() && !first.ends_with(char::is_numeric))
        {
            entry = first;
        }
        phrases.push(tokenise(&entry.trim_matches('"').replace('_', " ")));
    }
    if !phrases.iter().any(|words| (2..=MAX_PHRASE).contains(&words.len())) {
        return Err(Error::in_file(lines.path(), "holds no phrase of 2 to 10 words; list one on each line"));
    }
    Ok(phrases)
}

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
        let path = words.iter().scan(0, |node, word| self.edges.get(&(*node, (*word)?)).inspect(|edge| *node = edge.0));
        path.zip(1..).filter(|(edge, _)| edge.1).last().map_or(0, |(_, length)| length)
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
        read_phrases(lines).map(|phrases| phrases.iter().for_each(|phrase| self.add_phrase(phrase)))
    }

    pub(crate) fn add_phrase(&mut self, phrase: &[String]) {
        if (2..=MAX_PHRASE).contains(&phrase.len()) {
            let has_capitals = phrase.iter().any(|word| word.contains(char::is_uppercase));
            if has_capitals { &mut self.exact } else { &mut self.any_case }.add(phrase);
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
            tokens.iter().map(|token| token.filter(|_| !trie.words.is_empty()).and_then(number)).collect()
        };
        let (exact, folded, mut at) = (numbers(&self.exact, false), numbers(&self.any_case, true), 0);
        while at < tokens.len() {
            let length = self.exact.longest(&exact[at..]).max(self.any_case.longest(&folded[at..]));
            if length > 0 {
                each(at, length);
            }
            at += length.max(1);
        }
    }
}

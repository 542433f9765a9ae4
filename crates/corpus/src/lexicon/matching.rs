//! Finds listed phrases among tokens.

use std::borrow::Cow;

use foldhash::HashMap;

use super::phrase::{Kind, MAX_DISTANCE, Phrase};

/// A token of a rewritten sentence. The numbers are positions in the original one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A word that is in no phrase.
    Word(usize),
    /// A phrase, at the position of its first word. The numbers are its first word and its second.
    Phrase(usize, usize),
    /// A discontinuous phrase again, at the position of its second word.
    Echo(usize, usize),
}

impl Item {
    /// The token's text, given the original token at each position.
    ///
    /// The tokeniser leaves `_` in no longer token, so no word reads like a phrase.
    pub fn text<'a>(self, token_at: impl Fn(usize) -> &'a String) -> Cow<'a, str> {
        match self {
            Self::Word(position) => token_at(position).into(),
            Self::Phrase(first, second) | Self::Echo(first, second) => {
                format!("{}_{}", token_at(first), token_at(second)).into()
            }
        }
    }
}

/// All that the matcher needs to know about a word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WordInfo {
    /// Its number among the lexicon's words, from 1, or [`Self::UNLISTED`].
    id: u32,
    starts_phrase: bool,
    /// The paper counts within sentences, and our paragraphs hold several.
    ends_sentence: bool,
}

impl WordInfo {
    const UNLISTED: u32 = 0;
}

/// An occurrence of a phrase's two words.
#[derive(Clone, Copy)]
pub(super) struct Match {
    /// The phrase's index, in the order in which the matcher was given them.
    pub phrase: usize,
    /// The position of its first word.
    pub start: usize,
    /// How many positions later its second word is.
    pub distance: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Matcher {
    words: HashMap<String, WordInfo>,
    /// The index of the phrase that each pair of word ids makes.
    phrases: HashMap<(u32, u32), usize>,
    kinds: Vec<Kind>,
}

impl Matcher {
    pub fn add(&mut self, phrase: &Phrase, kind: Kind) {
        let first = self.intern(&phrase.first);
        first.starts_phrase = true;
        let first_id = first.id;
        let second_id = self.intern(&phrase.second).id;
        self.phrases.insert((first_id, second_id), self.kinds.len());
        self.kinds.push(kind);
    }

    fn intern(&mut self, word: &str) -> &mut WordInfo {
        let new_word = WordInfo {
            id: self.words.len() as u32 + 1,
            ..WordInfo::default()
        };
        self.words.entry(word.into()).or_insert(new_word)
    }

    /// Looks up each of `words`, ignoring case.
    pub fn look_up(&self, words: &[String]) -> Vec<WordInfo> {
        let look_up_word = |word: &String| {
            let listed = self.words.get(&word.to_lowercase());
            WordInfo {
                ends_sentence: matches!(word.as_str(), "." | "!" | "?"),
                ..listed.copied().unwrap_or_default()
            }
        };
        words.iter().map(look_up_word).collect()
    }

    /// Gives `each` every occurrence of a phrase's words within reach of each other, whatever its
    /// kind.
    pub fn for_each_match(&self, words: &[WordInfo], mut each: impl FnMut(Match)) {
        for (start, first) in words.iter().enumerate() {
            if !first.starts_phrase {
                continue;
            }
            for (distance, second) in (1..=MAX_DISTANCE).zip(&words[start + 1..]) {
                if second.ends_sentence {
                    break;
                }
                if second.id != WordInfo::UNLISTED
                    && let Some(&phrase) = self.phrases.get(&(first.id, second.id))
                {
                    each(Match {
                        phrase,
                        start,
                        distance,
                    });
                }
            }
        }
    }

    /// Rewrites a sentence. Where matches overlap, the nearer pair wins, and then the leftmost. A
    /// token is used once.
    pub fn rewrite(&self, words: &[WordInfo]) -> Vec<Item> {
        let mut matches = Vec::new();
        self.for_each_match(words, |found| matches.push(found));
        matches.sort_unstable_by_key(|found| (found.distance, found.start));

        // A slot is empty where a continuous phrase has absorbed its second word.
        let mut slots: Vec<Option<Item>> = (0..words.len()).map(Item::Word).map(Some).collect();
        for found in matches {
            let kind = self.kinds[found.phrase];
            let first = found.start;
            let second = found.start + found.distance;
            let is_free = |position: usize| matches!(slots[position], Some(Item::Word(_)));
            if kind.allows(found.distance) && is_free(first) && is_free(second) {
                slots[first] = Some(Item::Phrase(first, second));
                slots[second] = match kind {
                    Kind::Continuous => None,
                    Kind::Discontinuous | Kind::Gapped => Some(Item::Echo(first, second)),
                };
            }
        }
        slots.into_iter().flatten().collect()
    }
}

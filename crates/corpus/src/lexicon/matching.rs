//! Finds listed phrases among tokens.

use std::borrow::Cow;

use foldhash::HashMap;

use super::kinds::Kind;

/// The farthest apart that a phrase's words can be: four words between them.
pub(super) const REACH: usize = 5;

/// A token as the matcher sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    /// Its number among the lexicon's words, from 1; 0 for any other word.
    id: u32,
    starts_phrase: bool,
    /// The paper counts within sentences, and our paragraphs hold several.
    ends_sentence: bool,
}

/// A token of a rewritten sentence. The numbers are places in the original one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A word that is in no phrase.
    Word(usize),
    /// A phrase, at the place of its first word.
    Phrase(usize, usize),
    /// A discontinuous phrase again, at the place of its second word.
    Echo(usize, usize),
}

impl Item {
    /// The token. The tokeniser leaves `_` in no longer token, so no word reads like a phrase.
    pub fn text<'a>(self, token: impl Fn(usize) -> &'a String) -> Cow<'a, str> {
        match self {
            Self::Word(at) => token(at).into(),
            Self::Phrase(first, second) | Self::Echo(first, second) => {
                format!("{}_{}", token(first), token(second)).into()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Matcher {
    words: HashMap<String, Part>,
    /// Each pair of ids that is a phrase, and its place in `kinds`.
    pairs: HashMap<(u32, u32), usize>,
    kinds: Vec<Kind>,
}

impl Matcher {
    pub fn new<'a>(phrases: impl Iterator<Item = (&'a (String, String), Kind)>) -> Self {
        let mut matcher = Self {
            words: HashMap::default(),
            pairs: HashMap::default(),
            kinds: Vec::new(),
        };
        for ((first, second), kind) in phrases {
            let mut id = |word: &String, starts_phrase: bool| {
                let id = matcher.words.len() as u32 + 1;
                let part = matcher.words.entry(word.clone()).or_insert(Part {
                    id,
                    ..Part::default()
                });
                part.starts_phrase |= starts_phrase;
                part.id
            };
            matcher
                .pairs
                .insert((id(first, true), id(second, false)), matcher.kinds.len());
            matcher.kinds.push(kind);
        }
        matcher
    }

    pub fn parts(&self, tokens: &[String]) -> Vec<Part> {
        let part = |token: &String| Part {
            ends_sentence: matches!(token.as_str(), "." | "!" | "?"),
            ..self
                .words
                .get(&token.to_lowercase())
                .copied()
                .unwrap_or_default()
        };
        tokens.iter().map(part).collect()
    }

    /// Gives `each` every listed phrase whose words lie within reach, and their two places.
    pub fn candidates(&self, parts: &[Part], mut each: impl FnMut(usize, usize, usize)) {
        for (first, part) in parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.starts_phrase)
        {
            let near = (first + 1..)
                .zip(&parts[first + 1..])
                .take(REACH)
                .take_while(|(_, other)| !other.ends_sentence);
            for (second, other) in near.filter(|(_, other)| other.id > 0) {
                if let Some(phrase) = self.pairs.get(&(part.id, other.id)) {
                    each(*phrase, first, second);
                }
            }
        }
    }

    /// Where matches overlap, the nearer pair wins, then the leftmost; a token is used once.
    pub fn items(&self, parts: &[Part]) -> Vec<Item> {
        let mut matches = Vec::new();
        self.candidates(parts, |phrase, first, second| {
            matches.push((second - first, first, phrase))
        });
        matches.sort_unstable();
        let mut items: Vec<Option<Item>> =
            (0..parts.len()).map(|at| Some(Item::Word(at))).collect();
        for (distance, first, phrase) in matches {
            let continuous = self.kinds[phrase] == Kind::Continuous;
            let fits = if distance == 1 {
                self.kinds[phrase] != Kind::Gapped
            } else {
                !continuous
            };
            let second = first + distance;
            if fits
                && [first, second]
                    .iter()
                    .all(|at| items[*at] == Some(Item::Word(*at)))
            {
                (items[first], items[second]) = (
                    Some(Item::Phrase(first, second)),
                    (!continuous).then_some(Item::Echo(first, second)),
                );
            }
        }
        items.into_iter().flatten().collect()
    }
}

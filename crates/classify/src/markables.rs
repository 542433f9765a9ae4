//! Mentions labelled by their chain's pronouns (Yin and Schütze 2014, section 4.1).

use std::collections::BTreeSet;
use std::ops::Range;

use phrasemark_corpus::tokenise;

use crate::coreference::{Coreference, Document};

const ANIMATE: [&str; 5] = ["she", "her", "he", "him", "his"];
const INANIMATE: [&str; 2] = ["it", "its"];
const OTHER_PRONOUNS: [&str; 22] = [
    "hers", "herself", "himself", "itself", "i", "me", "my", "mine", "myself", "you", "your",
    "yours", "yourself", "we", "us", "our", "they", "them", "their", "thou", "thee", "thy",
];

/// The form of a mention. Pronouns occur in distinctive contexts, so they are also scored
/// separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A personal or possessive pronoun, or one that the text drops.
    Pronoun,
    /// Any other single word.
    Word,
    /// Several words.
    Longer,
}

/// A mention in a chain whose pronouns show its animacy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Markable {
    /// Its document, from 0. The parts of one document share a number.
    pub document: usize,
    /// The tokens to its left and right, as the corpus's tokeniser has them; `None` at a document's
    /// edge.
    pub context: Option<[String; 2]>,
    /// The two tokens beyond each of those, the nearer first; empty at a document's edge.
    pub beyond: [String; 4],
    /// The label.
    pub animate: bool,
    /// Whether it is a pronoun, another word, or several words.
    pub form: Form,
}

/// A mention of a chain, labelled or not.
struct Mention<'a> {
    /// Empty for a zero mention.
    tokens: Range<usize>,
    /// Its word, if it is no more than one.
    word: Option<&'a str>,
}

impl Mention<'_> {
    fn is_any(&self, words: &[&str]) -> bool {
        self.word
            .is_some_and(|own| words.iter().any(|word| word.eq_ignore_ascii_case(own)))
    }

    fn form(&self) -> Form {
        let is_pronoun = [&ANIMATE[..], &INANIMATE, &OTHER_PRONOUNS]
            .iter()
            .any(|words| self.is_any(words));
        match self.tokens.len() {
            0 => Form::Pronoun,
            1 if is_pronoun => Form::Pronoun,
            1 => Form::Word,
            _ => Form::Longer,
        }
    }

    fn context(&self, tokens: &[String]) -> Option<[String; 2]> {
        let before = &tokens[self.tokens.start.checked_sub(1)?];
        let after = tokens.get(self.tokens.end)?;
        // Our tokeniser may split one of the corpus's tokens, and then the nearest piece is taken.
        let left = tokenise(before).pop()?;
        let right = tokenise(after).into_iter().next()?;
        Some([left, right])
    }

    fn beyond(&self, tokens: &[String]) -> [String; 4] {
        let Range { start, end } = self.tokens;
        let token_at = |index: usize| tokens.get(index).cloned().unwrap_or_default();
        let before = |distance: usize| {
            start
                .checked_sub(distance)
                .map(token_at)
                .unwrap_or_default()
        };
        [before(2), before(3), token_at(end + 1), token_at(end + 2)]
    }
}

fn mentions_of<'a>(chain: &str, document: &'a Document) -> Vec<Mention<'a>> {
    let mut mentions = Vec::new();
    for &(first, last) in document.chains.get(chain).into_iter().flatten() {
        let word = (first == last).then(|| document.tokens[first].as_str());
        mentions.push(Mention {
            tokens: first..last + 1,
            word,
        });
    }
    for zero in document.zeros.get(chain).into_iter().flatten() {
        mentions.push(Mention {
            tokens: zero.before..zero.before,
            word: Some(&zero.word),
        });
    }
    mentions
}

impl Coreference {
    /// The mentions of each chain that has pronouns of one kind only.
    pub fn markables(&self) -> Vec<Markable> {
        let mut markables = Vec::new();
        let documents = self.documents.chunk_by(|a, b| a.name == b.name);
        for (number, parts) in documents.enumerate() {
            for part in parts {
                add_markables(part, number, &mut markables);
            }
        }
        markables
    }
}

/// Adds the markables of one part of the document with this `number`.
fn add_markables(part: &Document, number: usize, markables: &mut Vec<Markable>) {
    let chains: BTreeSet<&String> = part.chains.keys().chain(part.zeros.keys()).collect();
    for chain in chains {
        let mentions = mentions_of(chain, part);
        let has_animate = mentions.iter().any(|mention| mention.is_any(&ANIMATE));
        let has_inanimate = mentions.iter().any(|mention| mention.is_any(&INANIMATE));
        if has_animate == has_inanimate {
            continue;
        }
        for mention in mentions {
            markables.push(Markable {
                document: number,
                context: mention.context(&part.tokens),
                beyond: mention.beyond(&part.tokens),
                animate: has_animate,
                form: mention.form(),
            });
        }
    }
}

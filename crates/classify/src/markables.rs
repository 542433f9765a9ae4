//! Mentions labelled by their chain's pronouns (Yin and Schütze 2014, section 4.1).

use std::collections::BTreeSet;
use std::ops::Range;

use phrasemark_corpus::tokenise;

use crate::Coreference;
use crate::coreference::Document;

const ANIMATE: [&str; 5] = ["she", "her", "he", "him", "his"];
const INANIMATE: [&str; 2] = ["it", "its"];
const OTHER_PRONOUNS: [&str; 22] = [
    "hers", "herself", "himself", "itself", "i", "me", "my", "mine", "myself", "you", "your",
    "yours", "yourself", "we", "us", "our", "they", "them", "their", "thou", "thee", "thy",
];

/// What a mention is made of. Pronouns stand in places of their own, so they are scored apart too.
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

/// A mention in a chain whose pronouns tell its animacy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Markable {
    /// Its document, from 0. The parts of one document share a number.
    pub document: usize,
    /// The tokens to its left and right, as the corpus's tokeniser has them; `None` at a document's edge.
    pub context: Option<[String; 2]>,
    /// The two tokens beyond each of those, the nearer first; empty at a document's edge.
    pub beyond: [String; 4],
    /// The label.
    pub animate: bool,
    /// What it is made of.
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
        let left = tokenise(&tokens[self.tokens.start.checked_sub(1)?]).pop()?;
        let right = tokenise(tokens.get(self.tokens.end)?).into_iter().next()?;
        Some([left, right])
    }

    fn beyond(&self, tokens: &[String]) -> [String; 4] {
        let Range { start, end } = self.tokens;
        let places = [
            start.wrapping_sub(2),
            start.wrapping_sub(3),
            end + 1,
            end + 2,
        ];
        places.map(|place| tokens.get(place).cloned().unwrap_or_default())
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
        for (document, parts) in self.documents.chunk_by(|a, b| a.name == b.name).enumerate() {
            for part in parts {
                let chains: BTreeSet<&String> =
                    part.chains.keys().chain(part.zeros.keys()).collect();
                for chain in chains {
                    let mentions = mentions_of(chain, part);
                    let has = |words: &[&str]| mentions.iter().any(|mention| mention.is_any(words));
                    let animate = has(&ANIMATE);
                    if animate == has(&INANIMATE) {
                        continue;
                    }
                    markables.extend(mentions.iter().map(|mention| Markable {
                        document,
                        context: mention.context(&part.tokens),
                        beyond: mention.beyond(&part.tokens),
                        animate,
                        form: mention.form(),
                    }));
                }
            }
        }
        markables
    }
}

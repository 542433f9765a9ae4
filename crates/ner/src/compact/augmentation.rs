//! Varies the training text, so that a tagger copes with any case, with a sentence that comes alone,
//! and with names that it has not seen.

use std::collections::{BTreeMap, HashMap};

use phrasemark_labels::{Dataset, Sentence, Span};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

/// A set is varied in at least this many blocks, so that each epoch sees every kind of change.
const MIN_BLOCKS: usize = 50;
/// The share of blocks whose sentences each become a document.
const ALONE: f64 = 0.15;
/// The share of a block's distinct entities that are swapped for others of their type.
const SWAPPED: f64 = 0.2;
/// The shares of blocks that are put in each case.
const RECASED: RecasedShares = RecasedShares {
    lower: 0.12,
    upper: 0.03,
    title: 0.01,
};

/// The shares of text that are put in each case.
#[derive(Clone, Copy, Debug)]
pub struct RecasedShares {
    /// In lower case.
    pub lower: f64,
    /// In upper case.
    pub upper: f64,
    /// With a capital on every word.
    pub title: f64,
}

/// A change of case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recasing {
    /// None.
    AsWritten,
    /// To lower case.
    Lower,
    /// To upper case.
    Upper,
    /// A capital on every word, as in a headline.
    Title,
}

impl Recasing {
    /// Draws one.
    pub fn draw(shares: RecasedShares, rng: &mut impl Rng) -> Self {
        match rng.random::<f64>() {
            draw if draw < shares.lower => Self::Lower,
            draw if draw < shares.lower + shares.upper => Self::Upper,
            draw if draw < shares.lower + shares.upper + shares.title => Self::Title,
            _ => Self::AsWritten,
        }
    }

    /// A word after the change.
    pub fn apply(self, word: &str) -> String {
        match self {
            Self::AsWritten => word.into(),
            Self::Lower => word.to_lowercase(),
            Self::Upper => word.to_uppercase(),
            Self::Title => {
                let mut characters = word.chars();
                let first = characters.next().into_iter().flat_map(char::to_uppercase);
                first.chain(characters).collect()
            }
        }
    }
}

pub(super) struct Augmenter<'a> {
    /// The distinct entities of each type.
    entities: BTreeMap<&'a str, Vec<&'a [String]>>,
    block_sentences: usize,
}

impl<'a> Augmenter<'a> {
    pub fn new(train: &'a Dataset) -> Self {
        let mut entities: BTreeMap<&str, Vec<&[String]>> = BTreeMap::new();
        for (tokens, kind) in train.entities() {
            entities.entry(kind).or_default().push(tokens);
        }
        for of_kind in entities.values_mut() {
            of_kind.sort_unstable();
            of_kind.dedup();
        }
        Self {
            entities,
            block_sentences: (train.sentences.len() / MIN_BLOCKS).max(1),
        }
    }

    /// The passages that stand for this one in an epoch.
    pub fn vary(&self, passage: &[Sentence], rng: &mut impl Rng) -> Vec<Vec<Sentence>> {
        let mut passages = Vec::new();
        let mut rest = Vec::new();
        for block in passage.chunks(self.block_sentences) {
            let mut block = self.swap_entities(block, rng);
            let recasing = Recasing::draw(RECASED, rng);
            for token in block.iter_mut().flat_map(|sentence| &mut sentence.tokens) {
                *token = recasing.apply(token);
            }
            if rng.random_bool(ALONE) {
                passages.extend(block.into_iter().map(|sentence| vec![sentence]));
            } else if recasing == Recasing::AsWritten {
                rest.extend(block);
            } else {
                passages.push(block);
            }
        }
        if !rest.is_empty() {
            passages.push(rest);
        }
        passages
    }

    /// All mentions of an entity are swapped alike.
    fn swap_entities(&self, block: &[Sentence], rng: &mut impl Rng) -> Vec<Sentence> {
        let mut swaps: HashMap<(&str, &[String]), Option<&[String]>> = HashMap::new();
        let mut varied = block.to_vec();
        for (sentence, new) in block.iter().zip(&mut varied) {
            new.tokens.clear();
            new.spans.clear();
            let mut copied = 0;
            for Span { start, end, kind } in &sentence.spans {
                let written = &sentence.tokens[*start..*end];
                let swap = swaps.entry((kind, written)).or_insert_with(|| {
                    let other = self.entities[kind.as_str()].choose(rng).copied();
                    other.filter(|_| rng.random_bool(SWAPPED))
                });
                new.tokens
                    .extend_from_slice(&sentence.tokens[copied..*start]);
                let start = new.tokens.len();
                new.tokens.extend_from_slice(swap.unwrap_or(written));
                new.spans.push(Span {
                    start,
                    end: new.tokens.len(),
                    kind: kind.clone(),
                });
                copied = *end;
            }
            new.tokens.extend_from_slice(&sentence.tokens[copied..]);
        }
        varied
    }
}

//! The features of a pair of texts: how well they match, and which words they differ in.

use super::encoder::{Encoder, Features};
use super::terms::Marker;
use super::text_encoder::word_key;
use crate::compact::key::Key;
use crate::compact::word_vectors::WordVectors;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;
use crate::matching::{MatchSentence, TermWeights, UnitVectors, match_features};

/// Words are paired as possible swaps only if neither text has more unmatched words than this.
const MAX_SWAPPED: usize = 4;
/// A column is cut off at this many standard deviations, so that no one feature decides alone.
const MAX_DEVIATIONS: f32 = 5.0;
/// The value of a term per unit of IDF, and the typical length of the standardised columns. They were
/// chosen by cross-validation on MSRP and SICK.
const TERM_WEIGHT: f32 = 0.05;
const COLUMNS_LENGTH: f32 = 1.2;
/// The mean size of a standard normal variable.
const MEAN_SIZE: f32 = 0.8;

/// Whether a pair's label may depend on which text comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// It does not, as with paraphrases.
    Ignored = 0,
    /// It may, as with entailment.
    Matters = 1,
}

/// What is learnt of pairs before their weights are.
#[derive(Clone)]
pub struct PairEncoder {
    /// Whether the features depend on the order.
    pub order: Order,
    /// How much each word says of whether a pair has the commonest label.
    pub term_weights: TermWeights,
    /// The mean of each of the [`raw_columns`] in training.
    pub means: Vec<f32>,
    /// One over the standard deviation of each, or 0 for a constant.
    pub scales: Vec<f32>,
}

/// The words among some tokens.
pub fn match_sentence(tokens: &[&str]) -> MatchSentence {
    MatchSentence::new(tokens.iter().map(|&token| token.to_owned()).collect())
}

/// The matching features of a pair, before they are standardised.
pub fn raw_columns(
    sentences: [&MatchSentence; 2],
    order: Order,
    term_weights: &TermWeights,
    vectors: &[WordVectors],
) -> Vec<f32> {
    let tables: Vec<&dyn UnitVectors> = vectors.iter().map(|table| table as _).collect();
    let mut row = match_features(sentences, term_weights, &tables);
    if order == Order::Matters {
        row.symmetric.append(&mut row.differences);
    }
    row.symmetric
}

/// Calls `visit` with each distinct term of a pair.
pub(super) fn for_each_term(sentences: [&MatchSentence; 2], order: Order, visit: impl FnMut(Key)) {
    let mut keys = Vec::new();
    let [first, second] = sentences;
    let mut unmatched = |own: &MatchSentence, other: &MatchSentence, marker: Marker| {
        let mut words = Vec::new();
        for (word, is_unmatched) in own.words.iter().zip(own.unmatched_in(other)) {
            let key = word_key(word);
            if is_unmatched {
                words.push(key);
                keys.push(marker.on(key));
            } else {
                keys.push(Marker::Both.on(key));
            }
        }
        words
    };
    let second_marker = match order {
        Order::Ignored => Marker::First,
        Order::Matters => Marker::Second,
    };
    let only_first = unmatched(first, second, Marker::First);
    let only_second = unmatched(second, first, second_marker);
    if only_first.len().max(only_second.len()) <= MAX_SWAPPED {
        for &a in &only_first {
            for &b in &only_second {
                keys.push(match order {
                    Order::Ignored => Marker::Swap.on(a.min(b)).then_word(a.max(b)),
                    Order::Matters => Marker::Swap.on(a).then_word(b),
                });
            }
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys.into_iter().for_each(visit);
}

impl PairEncoder {
    /// The number of dense columns.
    pub(super) fn width(&self) -> usize {
        3 * self.means.len() + 1
    }

    /// The features of a pair whose [`raw_columns`] are known.
    pub fn encode(
        &self,
        encoder: &Encoder,
        sentences: [&MatchSentence; 2],
        raw: &[f32],
    ) -> Features {
        let mut terms = Vec::new();
        for_each_term(sentences, self.order, |key| {
            encoder.vocabulary.push(key, TERM_WEIGHT, &mut terms);
        });

        // Each column comes with its size, so that a weight can bend at the mean. Overlap means the
        // opposite where just one text is negated, so such pairs get a second copy of it too.
        let is_opposed = sentences[0].is_negated() != sentences[1].is_negated();
        let opposed = f32::from(is_opposed);
        let weight = COLUMNS_LENGTH / (raw.len() as f32).sqrt();
        let mut columns = Vec::with_capacity(self.width());
        for ((value, mean), scale) in raw.iter().zip(&self.means).zip(&self.scales) {
            let standard = ((value - mean) * scale).clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS);
            let column = weight * standard;
            columns.extend([column, column.abs() - MEAN_SIZE * weight, opposed * column]);
        }
        columns.push(opposed);
        Features { terms, columns }
    }

    /// Whether it has a mean for each column that these tables give.
    pub(super) fn fits(&self, vectors: &[WordVectors]) -> bool {
        let empty = match_sentence(&[]);
        let raw = raw_columns([&empty, &empty], self.order, &self.term_weights, vectors);
        raw.len() == self.means.len()
    }
}

impl Stored for PairEncoder {
    fn write(&self, out: &mut ContainerWriter) {
        out.number(self.order as usize);
        self.term_weights.write(out);
        out.part(&self.means);
        out.part(&self.scales);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let order = match parts.number()? {
            0 => Order::Ignored,
            1 => Order::Matters,
            _ => return Err(Error::Damaged.into()),
        };
        let term_weights = TermWeights::read(parts)?;
        let means = parts.floats()?;
        let scales = parts.floats()?;
        require(means.len() == scales.len())?;
        Ok(Self {
            order,
            term_weights,
            means,
            scales,
        })
    }
}

//! Some text with its inputs and labels, cut into batches.
//!
//! The inputs take a kilobyte a token, and change with each epoch's augmentation. So a set is
//! encoded a chunk at a time.

use std::cmp::Reverse;
use std::ops::Range;

use phrasemark_runtime::internal::compact::Inputs;
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::spelling::{SpellingRow, SpellingTable};

/// Some passages that were encoded together.
pub struct Labelled<L> {
    /// Their inputs.
    pub inputs: Inputs,
    /// Each token's label.
    pub labels: Vec<L>,
}

/// Where a sentence is in a chunk.
#[derive(Clone)]
pub(super) struct Place {
    group: usize,
    passage: usize,
    pub tokens: Range<usize>,
}

/// All that training knows of one token.
pub(super) struct Token<'a, L> {
    pub own_columns: &'a [f32],
    pub word_columns: &'a [f32],
    pub passage_columns: &'a [f32],
    pub spelling: &'a [SpellingRow],
    pub label: L,
}

pub(super) struct Chunk<L> {
    groups: Vec<Labelled<L>>,
    /// For each group, the spelling features of each word.
    spellings: Vec<Vec<Vec<SpellingRow>>>,
}

impl<L: Copy + Sync> Chunk<L> {
    pub fn new(groups: Vec<Labelled<L>>, table: &SpellingTable) -> Self {
        let spellings = groups
            .par_iter()
            .map(|group| table.rows_of(&group.inputs.text));
        Self {
            spellings: spellings.collect(),
            groups,
        }
    }

    /// Batches in random order. Each holds sentences of about the same length, longest first.
    pub fn batches(&self, size: usize, rng: &mut impl Rng) -> Vec<Vec<Place>> {
        let mut places = Vec::new();
        for (group, Labelled { inputs, .. }) in self.groups.iter().enumerate() {
            for (passage, sentences) in inputs.text.passages.iter().enumerate() {
                for tokens in inputs.text.sentences[sentences.clone()].iter().cloned() {
                    places.push(Place {
                        group,
                        passage,
                        tokens,
                    });
                }
            }
        }
        places.shuffle(rng);
        places.sort_by_key(|place| Reverse(place.tokens.len()));
        let mut batches: Vec<Vec<Place>> = places.chunks(size).map(<[Place]>::to_vec).collect();
        batches.shuffle(rng);
        batches
    }

    pub fn token(&self, place: &Place, position: usize) -> Token<'_, L> {
        let Labelled { inputs, labels } = &self.groups[place.group];
        let token = place.tokens.start + position;
        let word = inputs.text.tokens[token];
        Token {
            own_columns: inputs.tokens.row(token),
            word_columns: inputs.words.row(word),
            passage_columns: inputs.passages.row(place.passage),
            spelling: &self.spellings[place.group][word],
            label: labels[token],
        }
    }
}

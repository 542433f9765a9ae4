//! Phrase similarity (the SPhrase paper's Figure 3): are a phrase's neighbouring words closer to
//! each other than the first of them is to a word from another phrase?

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use phrasemark_vectors::Lookup;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::arithmetic::dot;

/// Distinct phrases of 2 to 7 words, each with how often it was mentioned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrases {
    mentions: BTreeMap<Vec<String>, u64>,
}

/// One phrase's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct PhraseScore {
    /// Its number of words.
    pub length: usize,
    /// How often it was mentioned.
    pub mentions: u64,
    /// Comparisons made for one mention.
    pub trials: u64,
    /// Those in which the neighbour was the closer.
    pub wins: u64,
}

impl<P: Into<Vec<String>>> FromIterator<P> for Phrases {
    fn from_iter<I: IntoIterator<Item = P>>(phrases: I) -> Self {
        let mut mentions = BTreeMap::new();
        for phrase in phrases {
            let words: Vec<String> = phrase.into();
            if Self::LENGTHS.contains(&words.len()) {
                *mentions.entry(words).or_default() += 1;
            }
        }
        Self { mentions }
    }
}

impl Phrases {
    /// The lengths in the paper's figure. Other phrases are left out.
    pub const LENGTHS: RangeInclusive<usize> = 2..=7;

    /// Scores each distinct phrase, with `draws` distractors for each pair of neighbouring words.
    ///
    /// A pair is skipped if a word has no vector or both are the same word. A distractor is a known
    /// word of another phrase's mention; a draw that gives one of the pair's own words is skipped.
    pub fn score(&self, lookup: &Lookup, draws: usize, seed: u64) -> Vec<PhraseScore> {
        let mut vectors = DistinctVectors::default();
        let mut phrases = Vec::new();
        for (words, &mentions) in &self.mentions {
            let words = words
                .iter()
                .map(|word| vectors.id_of(word, lookup))
                .collect();
            phrases.push(EncodedPhrase { words, mentions });
        }
        let distractors = list_distractors(&phrases);

        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut scores = Vec::new();
        for (index, phrase) in phrases.iter().enumerate() {
            let mut score = PhraseScore {
                length: phrase.words.len(),
                mentions: phrase.mentions,
                trials: 0,
                wins: 0,
            };
            for (first, second) in phrase.neighbours() {
                let similarity = vectors.cosine(first, second);
                for _ in 0..draws {
                    let distractor = distractors[rng.random_range(0..distractors.len())];
                    if distractor.phrase == index || [first, second].contains(&distractor.word) {
                        continue;
                    }
                    score.trials += 1;
                    if similarity > vectors.cosine(first, distractor.word) {
                        score.wins += 1;
                    }
                }
            }
            scores.push(score);
        }
        scores
    }
}

/// Numbers the distinct unit vectors of some words. Spellings that share a vector share its id.
#[derive(Default)]
struct DistinctVectors {
    id_by_bits: HashMap<Vec<u32>, usize>,
    units: Vec<Vec<f32>>,
}

impl DistinctVectors {
    fn id_of(&mut self, word: &str, lookup: &Lookup) -> Option<usize> {
        let unit = lookup.unit_vector(word)?;
        let bits = unit.iter().map(|value| value.to_bits()).collect();
        let next_id = self.units.len();
        let id = *self.id_by_bits.entry(bits).or_insert(next_id);
        if id == next_id {
            self.units.push(unit);
        }
        Some(id)
    }

    fn cosine(&self, a: usize, b: usize) -> f32 {
        dot(&self.units[a], &self.units[b])
    }
}

struct EncodedPhrase {
    /// The id of each word's vector, if it has one.
    words: Vec<Option<usize>>,
    mentions: u64,
}

impl EncodedPhrase {
    /// The pairs of adjacent words that have two different vectors.
    fn neighbours(&self) -> impl Iterator<Item = (usize, usize)> {
        self.words
            .windows(2)
            .filter_map(|pair| pair[0].zip(pair[1]))
            .filter(|(first, second)| first != second)
    }
}

/// A word that can be drawn, with the index of the phrase that it comes from.
#[derive(Clone, Copy)]
struct Distractor {
    phrase: usize,
    word: usize,
}

/// Lists each known word of each phrase, once for each mention.
fn list_distractors(phrases: &[EncodedPhrase]) -> Vec<Distractor> {
    let mut distractors = Vec::new();
    for (index, phrase) in phrases.iter().enumerate() {
        for &word in phrase.words.iter().flatten() {
            for _ in 0..phrase.mentions {
                distractors.push(Distractor {
                    phrase: index,
                    word,
                });
            }
        }
    }
    distractors
}

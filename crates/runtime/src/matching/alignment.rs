//! Features of how well each sentence's unmatched words align with the other's words and phrases,
//! by the cosines of their vectors.

use std::ops::Range;

use super::row::MatchRow;
use super::sentence::{MAX_WORDS, MatchSentence};
use super::weights::TermWeights;
use crate::dot::dot;

const LONGEST_PHRASE: usize = 3;
/// A word has a likely synonym if its best cosine with the other side's unmatched words is above
/// this.
const SYNONYM_COSINE: f32 = 0.7;
/// It has no likely synonym if that cosine is below this.
const UNRELATED_COSINE: f32 = 0.5;
/// A word is new information if its best cosine with any of the other side's words is below this.
const NOVEL_COSINE: f32 = 0.55;

/// A table of vectors, as the alignment sees it.
pub trait UnitVectors {
    /// The length of a vector.
    fn dim(&self) -> usize;

    /// The vector of a word or a phrase, scaled to length 1.
    fn unit_vector(&self, tokens: &[String]) -> Option<Vec<f32>>;
}

pub(super) fn add_features(
    row: &mut MatchRow,
    a: &MatchSentence,
    b: &MatchSentence,
    weights: &TermWeights,
    table: &dyn UnitVectors,
) {
    let first = Side::new(a, b, table);
    let second = Side::new(b, a, table);
    let forward = first.align_with(&second, weights).features();
    let backward = second.align_with(&first, weights).features();
    for (forward, backward) in forward.zip(backward) {
        row.push_directed(forward, backward);
    }

    let dim = table.dim();
    for scope in [Scope::All, Scope::Unmatched] {
        let first_sum = first.weighted_sum(scope, weights, dim);
        let second_sum = second.weighted_sum(scope, weights, dim);
        row.symmetric.push(cosine(&first_sum, &second_sum));
    }
}

/// A word, or a phrase that has a vector.
struct Unit {
    words: Range<usize>,
    /// Its vector, scaled to length 1.
    vector: Vec<f32>,
    /// Whether any of its words is unmatched in the other sentence.
    has_unmatched: bool,
}

/// Which of a sentence's units take part.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    All,
    Unmatched,
}

/// One sentence of a pair.
struct Side<'a> {
    sentence: &'a MatchSentence,
    is_unmatched: Vec<bool>,
    units: Vec<Unit>,
}

impl<'a> Side<'a> {
    fn new(sentence: &'a MatchSentence, other: &MatchSentence, table: &dyn UnitVectors) -> Self {
        let is_unmatched = sentence.unmatched_in(other);
        let length = sentence.tokens.len();
        let mut units = Vec::new();
        for start in 0..length.min(MAX_WORDS) {
            for end in start + 1..=length.min(start + LONGEST_PHRASE) {
                if let Some(vector) = table.unit_vector(&sentence.tokens[start..end]) {
                    let has_unmatched = is_unmatched[start..end].contains(&true);
                    units.push(Unit {
                        words: start..end,
                        vector,
                        has_unmatched,
                    });
                }
            }
        }
        Self {
            sentence,
            is_unmatched,
            units,
        }
    }

    fn units_in(&self, scope: Scope) -> impl Iterator<Item = &Unit> {
        self.units
            .iter()
            .filter(move |unit| scope == Scope::All || unit.has_unmatched)
    }

    fn align_with(&self, other: &Side, weights: &TermWeights) -> Alignment {
        let mut alignment = Alignment::default();
        for (index, word) in self.sentence.words.iter().enumerate() {
            if !self.is_unmatched[index] {
                continue;
            }
            let with_any = self.best_cosine(index, other, Scope::All);
            let with_unmatched = self.best_cosine(index, other, Scope::Unmatched);
            let idf = weights.idf(word);
            alignment.distance_to_any += idf * (1.0 - with_any);
            alignment.distance_to_unmatched += idf * (1.0 - with_unmatched);
            alignment.synonyms += f32::from(with_unmatched > SYNONYM_COSINE);
            alignment.unrelated += f32::from(with_unmatched < UNRELATED_COSINE);
            alignment.novel_idf += idf * f32::from(with_any < NOVEL_COSINE);
        }
        alignment
    }

    /// The best cosine, from 0 to 1, between a unit that holds a word and any unit of `other`.
    fn best_cosine(&self, word: usize, other: &Side, scope: Scope) -> f32 {
        let mut best: f32 = 0.0;
        for own in self.units.iter().filter(|unit| unit.words.contains(&word)) {
            for candidate in other.units_in(scope) {
                best = best.max(dot(&own.vector, &candidate.vector));
            }
        }
        best.min(1.0)
    }

    /// The sum of the single words' unit vectors, each weighted by its IDF.
    fn weighted_sum(&self, scope: Scope, weights: &TermWeights, dim: usize) -> Vec<f32> {
        let mut sum = vec![0.0; dim];
        for unit in self.units_in(scope).filter(|unit| unit.words.len() == 1) {
            let idf = weights.idf(&self.sentence.words[unit.words.start]);
            for (sum, value) in sum.iter_mut().zip(&unit.vector) {
                *sum += idf * value;
            }
        }
        sum
    }
}

/// Totals over one sentence's unmatched words. A distance is 1 − cosine, weighted by IDF.
#[derive(Default)]
struct Alignment {
    distance_to_any: f32,
    distance_to_unmatched: f32,
    synonyms: f32,
    unrelated: f32,
    novel_idf: f32,
}

impl Alignment {
    fn features(self) -> impl Iterator<Item = f32> {
        let totals = [
            self.distance_to_any,
            self.distance_to_unmatched,
            self.synonyms,
            self.unrelated,
            self.novel_idf,
        ];
        totals.into_iter().map(f32::sqrt)
    }
}

/// The cosine, or 0 if either vector is zero.
fn cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1e-6)
}

//! How much each term says about a pair, as learnt from labelled pairs.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Sentence, both_ways};

/// Pairs' worth of belief that a term is like the average one.
const PRIOR: f32 = 10.0;

/// Pairs that have a term in one sentence and in both; for other pairs, and then for paraphrases.
type Counts = [[f32; 2]; 2];

#[derive(Default)]
pub(super) struct Weights {
    terms: HashMap<String, Counts>,
    all: Counts,
    pairs: f32,
}

/// Each term of a pair, and whether both sentences have it.
fn terms<'s>(a: &'s Sentence, b: &'s Sentence) -> impl Iterator<Item = (&'s str, usize)> {
    let mut sides = BTreeMap::<&str, u8>::new();
    for (sentence, side) in [(a, 1), (b, 2)] {
        sentence
            .words
            .iter()
            .for_each(|word| *sides.entry(word).or_default() |= side);
    }
    sides
        .into_iter()
        .map(|(term, sides)| (term, usize::from(sides == 3)))
}

impl Weights {
    pub fn learn<'s>(pairs: impl Iterator<Item = (&'s [Sentence; 2], bool)>) -> Self {
        let mut weights = Self {
            all: [[1.0; 2]; 2],
            ..Self::default()
        };
        for ([a, b], same) in pairs {
            weights.pairs += 1.0;
            for (term, shared) in terms(a, b) {
                weights.terms.entry(term.into()).or_default()[usize::from(same)][shared] += 1.0;
                weights.all[usize::from(same)][shared] += 1.0;
            }
        }
        weights
    }

    fn counts(&self, term: &str) -> Counts {
        self.terms.get(term).copied().unwrap_or_default()
    }

    /// The inverse document frequency.
    pub fn rarity(&self, term: &str) -> f32 {
        ((self.pairs + 2.0) / (self.counts(term).as_flattened().iter().sum::<f32>() + 1.0)).ln()
    }

    pub fn features(&self, a: &Sentence, b: &Sentence) -> Vec<f32> {
        let smoothed = |[no, yes]: [f32; 2], [all_no, all_yes]: [f32; 2]| {
            (yes + PRIOR * all_yes / (all_no + all_yes)) / (no + yes + PRIOR)
        };
        let (mut odds, mut divergences, mut rarities) = ([0.0; 2], [0.0; 2], [0.0; 2]);
        for (term, shared) in terms(a, b) {
            let (counts, column) = (self.counts(term), |counts: Counts| {
                counts.map(|class| class[shared])
            });
            let [own, usual] =
                [column(counts), [0.0; 2]].map(|counts| smoothed(counts, column(self.all)));
            odds[shared] += (own / (1.0 - own) * (1.0 - usual) / usual).ln();
            // Ji and Eisenstein's (2013) weight: how differently the two classes share this term.
            let [q, p] = [0, 1].map(|class| smoothed(counts[class], self.all[class]));
            divergences[shared] += p * (p / q).ln() + (1.0 - p) * ((1.0 - p) / (1.0 - q)).ln();
            rarities[shared] += self.rarity(term);
        }
        let lacking = |a: &Sentence, b: &Sentence| {
            let own = a.words.iter().zip(super::overlap::unmatched(a, b));
            own.filter(|(_, lone)| *lone)
                .map(|(word, _)| self.rarity(word))
                .sum::<f32>()
                .sqrt()
        };
        let shares = [divergences, rarities].map(|[one, both]| both / (one + both).max(1e-6));
        [odds, divergences, shares, both_ways(a, b, lacking)].concat()
    }
}

//! Phrase similarity (the SPhrase paper's Figure 3): are a phrase's neighbouring words closer to
//! each other than the first of them is to a word from another phrase?

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use phrasemark_vectors::Lookup;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::similarity::dot;

/// Distinct phrases of 2 to 7 words, each with how often it was mentioned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrases {
    mentions: BTreeMap<Vec<String>, u64>,
}

/// How one phrase did.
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
        phrases
            .into_iter()
            .map(P::into)
            .filter(|words| Self::LENGTHS.contains(&words.len()))
            .for_each(|words| *mentions.entry(words).or_default() += 1);
        Self { mentions }
    }
}

impl Phrases {
    /// The lengths in the paper's figure. Other phrases are left out.
    pub const LENGTHS: RangeInclusive<usize> = 2..=7;

    /// Scores each distinct phrase, with `draws` rivals for each pair of neighbours.
    ///
    /// A pair is skipped if a word has no vector or both are the same word. A rival is a known
    /// word of another phrase's mention; a draw that gives one of the pair's own words is skipped.
    pub fn score(&self, lookup: &Lookup, draws: usize, seed: u64) -> Vec<PhraseScore> {
        // Spellings that the table does not tell apart share a vector, and so a number here.
        let (mut numbers, mut units) = (HashMap::new(), Vec::new());
        let mut number = |word: &String| {
            let unit = lookup.unit_vector(word)?;
            Some(
                *numbers
                    .entry(Vec::from_iter(unit.iter().map(|value| value.to_bits())))
                    .or_insert_with(|| {
                        units.push(unit);
                        units.len() - 1
                    }),
            )
        };
        let rows: Vec<Vec<Option<usize>>> = self
            .mentions
            .keys()
            .map(|words| words.iter().map(&mut number).collect())
            .collect();
        let mut rivals = Vec::new();
        for (phrase, (rows, mentions)) in rows.iter().zip(self.mentions.values()).enumerate() {
            for &row in rows.iter().flatten() {
                rivals.extend((0..*mentions).map(|_| (phrase, row)));
            }
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut scores = Vec::new();
        for (phrase, (rows, &mentions)) in rows.iter().zip(self.mentions.values()).enumerate() {
            let mut score = PhraseScore {
                length: rows.len(),
                mentions,
                trials: 0,
                wins: 0,
            };
            for (first, second) in rows
                .windows(2)
                .filter_map(|pair| pair[0].zip(pair[1]))
                .filter(|(first, second)| first != second)
            {
                let own = dot(&units[first], &units[second]);
                for (source, rival) in (0..draws).map(|_| rivals[rng.random_range(0..rivals.len())])
                {
                    let counts = source != phrase && rival != first && rival != second;
                    score.trials += u64::from(counts);
                    score.wins += u64::from(counts && own > dot(&units[first], &units[rival]));
                }
            }
            scores.push(score);
        }
        scores
    }
}

//! The features of every row, as the solver takes them.

use phrasemark_runtime::internal::classifier::{
    Encoder, Feature, Features, Order, PairEncoder, TextsKind, match_sentence, raw_columns,
    spelling,
};
use phrasemark_runtime::internal::compact::WordVectors;
use phrasemark_runtime::internal::{MatchSentence, TermWeights};
use rayon::prelude::*;

use super::targets::Targets;
use super::vocabulary::{Term, TermKind, count};

/// A training pair's term weights come from the other folds, or they would leak its label.
const TERM_WEIGHT_FOLDS: usize = 10;
/// A column whose standard deviation is no more than this is treated as a constant.
const MIN_DEVIATION: f64 = 1e-5;

/// The tokens of each text of each row. The training rows come first.
#[derive(Clone, Copy)]
pub(super) struct Tokenised<'a> {
    pub rows: &'a [Vec<Vec<&'a str>>],
    /// The number of training rows.
    pub training: usize,
}

/// An encoder, with the features that it gives each row.
pub(super) struct Design {
    pub encoder: Encoder,
    /// The term in each row of the encoder's vocabulary.
    pub terms: Vec<Term>,
    /// For each term that is a word, its character n-grams per unit of its own value.
    pub spellings: Vec<Vec<Feature>>,
    /// Each row's features, with every word spelt out, and each term once.
    pub rows: Vec<Features>,
}

impl Design {
    /// The design of a kind of texts that has nothing to learn but its vocabulary.
    pub fn new(kind: TextsKind, vectors: &[WordVectors], tokens: Tokenised) -> Self {
        let mut design = Self::without_rows(kind, vectors, tokens);
        let encode = |texts: &Vec<Vec<&str>>| design.spell_out(design.encoder.encode(texts));
        design.rows = tokens.rows.par_iter().map(encode).collect();
        design
    }

    /// The design of pairs.
    pub fn of_pairs(
        order: Order,
        vectors: &[WordVectors],
        tokens: Tokenised,
        targets: &Targets,
    ) -> Self {
        let to_sentences =
            |texts: &Vec<Vec<&str>>| [match_sentence(&texts[0]), match_sentence(&texts[1])];
        let pairs: Vec<[MatchSentence; 2]> = tokens.rows.par_iter().map(to_sentences).collect();
        let learn = |fold| learn_term_weights(&pairs[..tokens.training], targets, fold);
        let term_weights = learn(None);
        let by_fold: Vec<TermWeights> = (0..TERM_WEIGHT_FOLDS)
            .into_par_iter()
            .map(Some)
            .map(learn)
            .collect();
        let raw_row = |(row, pair): (usize, &[MatchSentence; 2])| {
            let weights = if row < tokens.training {
                &by_fold[row % TERM_WEIGHT_FOLDS]
            } else {
                &term_weights
            };
            raw_columns(pair.each_ref(), order, weights, vectors)
        };
        let raw: Vec<Vec<f32>> = pairs.par_iter().enumerate().map(raw_row).collect();

        let (means, scales) = (0..raw[0].len())
            .map(|column| mean_and_scale(&raw[..tokens.training], column))
            .unzip();
        let pair_encoder = PairEncoder {
            order,
            term_weights,
            means,
            scales,
        };
        let mut design = Self::without_rows(
            TextsKind::Pair(pair_encoder.clone().into()),
            vectors,
            tokens,
        );
        let encode = |(pair, raw): (&[MatchSentence; 2], Vec<f32>)| {
            design.spell_out(pair_encoder.encode(&design.encoder, pair.each_ref(), &raw))
        };
        design.rows = pairs.par_iter().zip(raw).map(encode).collect();
        design
    }

    fn without_rows(kind: TextsKind, vectors: &[WordVectors], tokens: Tokenised) -> Self {
        let (vocabulary, terms) = count(&kind, &tokens.rows[..tokens.training]);
        let spell = |term: &Term| {
            let mut features = Vec::new();
            if let TermKind::Word(word) = &term.kind {
                spelling(&vocabulary, word, 1.0, &mut features);
            }
            features
        };
        Self {
            spellings: terms.par_iter().map(spell).collect(),
            terms,
            encoder: Encoder {
                kind,
                vocabulary,
                vectors: vectors.to_vec(),
            },
            rows: Vec::new(),
        }
    }

    /// Adds the character n-grams of the known words, and merges repeated terms.
    fn spell_out(&self, mut features: Features) -> Features {
        let terms = &mut features.terms;
        for index in 0..terms.len() {
            let word = terms[index];
            let ngrams = self.spellings[word.row as usize].iter();
            terms.extend(ngrams.map(|ngram| Feature {
                row: ngram.row,
                value: ngram.value * word.value,
            }));
        }
        terms.sort_by_key(|term| term.row);
        terms.dedup_by(|later, kept| {
            let is_repeat = later.row == kept.row;
            if is_repeat {
                kept.value += later.value;
            }
            is_repeat
        });
        terms.shrink_to_fit();
        features
    }
}

/// Learns which words set the commonest label apart from the rest.
fn learn_term_weights(
    pairs: &[[MatchSentence; 2]],
    targets: &Targets,
    held_out_fold: Option<usize>,
) -> TermWeights {
    let mut counts = vec![0_usize; targets.labels.len()];
    for &label in targets.rows[..pairs.len()].iter().flatten() {
        counts[label] += 1;
    }
    let commonest = (0..counts.len())
        .max_by_key(|&label| counts[label])
        .unwrap_or_default();
    let mut weights = TermWeights::default();
    for (row, [first, second]) in pairs.iter().enumerate() {
        if held_out_fold != Some(row % TERM_WEIGHT_FOLDS) {
            weights.learn(first, second, targets.rows[row].contains(&commonest));
        }
    }
    weights
}

/// A column's mean, and one over its standard deviation.
fn mean_and_scale(rows: &[Vec<f32>], column: usize) -> (f32, f32) {
    let values = || rows.iter().map(|row| f64::from(row[column]));
    let mean = values().sum::<f64>() / rows.len() as f64;
    let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / rows.len() as f64;
    let scale = if variance.sqrt() > MIN_DEVIATION {
        variance.sqrt().recip()
    } else {
        0.0
    };
    (mean as f32, scale as f32)
}

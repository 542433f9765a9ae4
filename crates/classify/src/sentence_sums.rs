//! Paraphrase identification from sums of vectors (Yin and Schütze 2014, section 4.2).

use std::path::Path;

use phrasemark_corpus::internal::{Item, find_phrases};
use phrasemark_corpus::{Lexicon, tokenise};
use phrasemark_io::{Error, Result};
use phrasemark_vectors::Lookup;

use crate::logistic::Outcome;
use crate::pair_classifier::{PairFeatures, classify_pairs};
use crate::pairs::Pairs;

/// Predicts each pair of `test` from the concatenation of its two sentences' sums of vectors.
///
/// With `export`, the rows are also written for LIBLINEAR, to files with that stem.
pub fn classify_paraphrases(
    [train, test]: [&Pairs; 2],
    lookup: &Lookup,
    lexicon: Option<&Lexicon>,
    export: Option<&Path>,
) -> Result<Outcome> {
    let train = features(train, lookup, lexicon)?;
    let test = features(test, lookup, lexicon)?;
    classify_pairs(train, test, export)
}

fn features<'a>(
    pairs: &'a Pairs,
    lookup: &Lookup,
    lexicon: Option<&Lexicon>,
) -> Result<PairFeatures<'a>> {
    let mut rows = Vec::with_capacity(pairs.pairs.len());
    for pair in &pairs.pairs {
        let [first, second] = &pair.sentences;
        let mut row = sentence_vector(first, lookup, lexicon);
        row.extend(sentence_vector(second, lookup, lexicon));
        rows.push(row);
    }
    if rows.iter().flatten().all(|value| *value == 0.0) {
        let problem =
            "none of its words has a vector; check that the vectors are for this language";
        return Err(Error::unsuited(&pairs.path, problem));
    }
    Ok(PairFeatures { pairs, rows })
}

/// The sum of a sentence's vectors. A phrase counts once, or as its two words if it has no vector.
pub(crate) fn sentence_vector(
    sentence: &str,
    lookup: &Lookup,
    lexicon: Option<&Lexicon>,
) -> Vec<f32> {
    let tokens = tokenise(sentence);
    let items = match lexicon {
        Some(lexicon) => find_phrases(lexicon, &tokens),
        None => (0..tokens.len()).map(Item::Word).collect(),
    };
    let mut sum = vec![0.0; lookup.vectors().dim()];
    for item in items {
        // An echo repeats a discontinuous phrase at its second word.
        if matches!(item, Item::Echo(..)) {
            continue;
        }
        if let Some(vector) = lookup.vector(&item.text(|at| &tokens[at])) {
            add(&mut sum, &vector);
        } else if let Item::Phrase(first, second) = item {
            for at in [first, second] {
                if let Some(vector) = lookup.vector(&tokens[at]) {
                    add(&mut sum, &vector);
                }
            }
        }
    }
    sum
}

fn add(sum: &mut [f32], vector: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(vector) {
        *sum += value;
    }
}

//! Paraphrase identification from sums of vectors (Yin and Schütze 2014, section 4.2).

use std::path::{Path, PathBuf};

use phrasemark_corpus::{Item, Lexicon, tokenise};
use phrasemark_io::{Error, Result};
use phrasemark_vectors::Lookup;

use crate::logistic::{Features, Outcome, Problem, Split};

/// Folds of the training set that choose the regularisation.
const FOLDS: usize = 5;

/// Two sentences, and whether they mean the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair {
    /// The sentences' two ids, or else the pair's number in its file.
    pub id: String,
    /// As written.
    pub sentences: [String; 2],
    /// The label.
    pub same: bool,
}

impl Pair {
    /// Whether either sentence holds one of a lexicon's phrases.
    pub(crate) fn holds_phrase(&self, lexicon: &Lexicon) -> bool {
        self.sentences.iter().any(|sentence| {
            lexicon
                .find(&tokenise(sentence))
                .iter()
                .any(|item| matches!(item, Item::Phrase(..)))
        })
    }
}

/// A file of pairs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairs {
    /// The name that messages use.
    pub path: PathBuf,
    /// The pairs.
    pub pairs: Vec<Pair>,
}

impl Pairs {
    /// Only the pairs that hold a phrase, as the paper has them.
    pub fn with_phrases(&self, lexicon: &Lexicon) -> Self {
        Self {
            path: self.path.clone(),
            pairs: self
                .pairs
                .iter()
                .filter(|pair| pair.holds_phrase(lexicon))
                .cloned()
                .collect(),
        }
    }
}

/// The sum of a sentence's vectors. A phrase counts once, or as its two words if it has no vector.
pub(crate) fn sentence_vector(
    sentence: &str,
    lookup: &Lookup,
    lexicon: Option<&Lexicon>,
) -> Vec<f32> {
    let tokens = tokenise(sentence);
    let items = lexicon.map_or_else(
        || (0..tokens.len()).map(Item::Word).collect(),
        |lexicon| lexicon.find(&tokens),
    );
    let mut sum = vec![0.0; lookup.vectors().dim()];
    for item in items {
        let vectors = match (item, lookup.vector(&item.text(|at| &tokens[at]))) {
            (Item::Echo(..), _) => [None, None],
            (Item::Phrase(first, second), None) => {
                [first, second].map(|at| lookup.vector(&tokens[at]))
            }
            (_, vector) => [vector, None],
        };
        vectors.into_iter().flatten().for_each(|vector| {
            sum.iter_mut()
                .zip(&*vector)
                .for_each(|(sum, value)| *sum += value)
        });
    }
    sum
}

/// Predicts each pair of `test` from its two sentences' sums, joined.
///
/// With `export`, the rows are also written there for LIBLINEAR, under that stem.
pub fn classify_paraphrases(
    [train, test]: [&Pairs; 2],
    lookup: &Lookup,
    lexicon: Option<&Lexicon>,
    export: Option<&Path>,
) -> Result<Outcome> {
    let pairs = || train.pairs.iter().chain(&test.pairs);
    let row = |pair: &Pair| {
        pair.sentences
            .iter()
            .flat_map(|sentence| sentence_vector(sentence, lookup, lexicon))
            .collect()
    };
    let (rows, known): (Vec<Vec<f32>>, _) = (pairs().map(row).collect(), train.pairs.len());
    for (set, rows) in [(train, &rows[..known]), (test, &rows[known..])] {
        if rows.iter().flatten().all(|value| *value == 0.0) {
            return Err(Error::unsuited(
                &set.path,
                "none of its words has a vector; check that the vectors are for this language",
            ));
        }
    }
    solve([train, test], rows, export)
}

/// `rows` has the features of each training pair, and then of each test pair.
pub(crate) fn solve(
    [train, test]: [&Pairs; 2],
    rows: Vec<Vec<f32>>,
    export: Option<&Path>,
) -> Result<Outcome> {
    let (pairs, known) = (|| train.pairs.iter().chain(&test.pairs), train.pairs.len());
    let problem = Problem {
        features: Features::Dense(rows),
        labels: pairs().map(|pair| pair.same).collect(),
        balanced: false,
        source: &train.path,
    };
    // Each class is dealt round the folds, so that every fold has its share of both.
    let mut dealt: Vec<usize> = (0..known).collect();
    dealt.sort_by_key(|row| problem.labels[*row]);
    let part = |fold: usize, held: bool| {
        dealt
            .iter()
            .enumerate()
            .filter(|(at, _)| (at % FOLDS == fold) == held)
            .map(|(_, row)| *row)
            .collect()
    };
    let tuning: Vec<Split> = (0..FOLDS)
        .map(|fold| Split {
            train: part(fold, false),
            test: part(fold, true),
        })
        .collect();
    problem.solve(
        &tuning,
        &Split {
            train: (0..known).collect(),
            test: (known..problem.labels.len()).collect(),
        },
        export,
    )
}

//! Classifies markables by their contexts, over folds by document.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashMap;
use phrasemark_io::{Error, Result};
use phrasemark_vectors::Lookup;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::Markable;
use crate::logistic::{Features, Outcome, Problem, Split};

/// How a context becomes features: the systems of the paper's Table 2.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Representation<'a> {
    /// The vector of the skip-bigram `left*right`.
    SkipBigram(&'a Lookup<'a>),
    /// The two words' vectors, joined. An unknown word gives zeros.
    Words(&'a Lookup<'a>),
    /// A column for each left word and for each right word.
    OneHot,
    /// The skip-bigram's vector, or the same table's two words if it has none.
    BackOff(&'a Lookup<'a>),
    /// The first table's skip-bigram, and the second's two words.
    Combined([&'a Lookup<'a>; 2]),
    /// Those, and the next two words on each side.
    Wide([&'a Lookup<'a>; 2]),
}

impl<'a> Representation<'a> {
    /// Skip-bigrams if the table has them, else words.
    pub fn of(lookup: &'a Lookup<'a>) -> Self {
        if lookup.vectors().has_skip_bigrams() {
            Self::SkipBigram(lookup)
        } else {
            Self::Words(lookup)
        }
    }

    /// Whether there are vectors for all of a markable's context.
    pub fn covers(self, markable: &Markable) -> bool {
        markable.context.is_some()
            && self
                .vectors(markable)
                .iter()
                .all(|(vector, _)| vector.is_some())
    }

    /// Each vector of a row, if there is one, with its length.
    fn vectors(self, markable: &Markable) -> Vec<(Option<Cow<'a, [f32]>>, usize)> {
        let context = markable.context.as_ref();
        let find = |lookup: &Lookup<'a>, word: Option<&String>| {
            (
                word.and_then(|word| lookup.vector(word)),
                lookup.vectors().dim(),
            )
        };
        match self {
            Self::SkipBigram(lookup) => {
                // Subwords would make up a vector for any two words.
                let name = context
                    .map(|[left, right]| format!("{left}*{right}"))
                    .filter(|name| lookup.row(name).is_some());
                vec![find(lookup, name.as_ref())]
            }
            Self::Words(lookup) => [0, 1]
                .map(|side| find(lookup, context.map(|words| &words[side])))
                .into(),
            Self::OneHot => Vec::new(),
            Self::BackOff(lookup) => {
                let mut all = Self::Combined([lookup; 2]).vectors(markable);
                let known = all[0].0.is_some();
                all[1..]
                    .iter_mut()
                    .for_each(|(word, _)| _ = word.take_if(|_| known));
                all
            }
            Self::Combined([pairs, words]) => [
                Self::SkipBigram(pairs).vectors(markable),
                Self::Words(words).vectors(markable),
            ]
            .concat(),
            Self::Wide(both) => {
                let beyond = markable.beyond.iter().map(|word| find(both[1], Some(word)));
                Self::Combined(both)
                    .vectors(markable)
                    .into_iter()
                    .chain(beyond)
                    .collect()
            }
        }
    }

    fn features(self, markables: &[Markable]) -> Features {
        let row = |markable| {
            self.vectors(markable)
                .into_iter()
                .flat_map(|(vector, dim)| vector.map_or_else(|| vec![0.0; dim], Cow::into_owned))
                .collect()
        };
        if matches!(self, Self::OneHot) {
            one_hot(markables)
        } else {
            Features::Dense(markables.iter().map(row).collect())
        }
    }
}

fn one_hot(markables: &[Markable]) -> Features {
    let mut columns = HashMap::default();
    let mut column = |side: usize, markable: &Markable| {
        let next = columns.len();
        *columns
            .entry((
                side,
                markable
                    .context
                    .as_ref()
                    .map(|words| words[side].to_lowercase()),
            ))
            .or_insert(next)
    };
    let rows = markables
        .iter()
        .map(|markable| [column(0, markable), column(1, markable)])
        .collect();
    Features::OneHot {
        rows,
        width: columns.len(),
    }
}

/// Predicts whether each markable is animate, by a model that never saw its document.
///
/// Each fold's regularisation is chosen on the next fold, and its model is then fitted to all but
/// itself. The classes weigh equally. `corpus` names the data in errors. With `export`, each
/// fold's rows are also written there for LIBLINEAR, under that stem.
pub fn classify_animacy(
    markables: &[Markable],
    representation: Representation,
    folds: usize,
    corpus: &Path,
    export: Option<&Path>,
) -> Result<Outcome> {
    Error::unless_within("folds", folds, 3..=100)?;
    let mut documents: Vec<usize> = markables
        .iter()
        .map(|markable| markable.document)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    if documents.len() < folds {
        let problem = format!(
            "only {} documents have usable markables, and {folds} folds need as many; give more, or vectors that cover more",
            documents.len()
        );
        return Err(Error::unsuited(corpus, problem));
    }
    // The folds are part of the test, so they are the same for every system and seed.
    documents.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    let fold_of: HashMap<usize, usize> = documents.into_iter().zip((0..folds).cycle()).collect();
    let rows = |wanted: &dyn Fn(usize) -> bool| {
        (0..markables.len())
            .filter(|row| wanted(fold_of[&markables[*row].document]))
            .collect::<Vec<_>>()
    };
    let labels = markables.iter().map(|markable| markable.animate).collect();
    let problem = Problem {
        features: representation.features(markables),
        labels,
        balanced: true,
        source: corpus,
    };
    let mut outcome = Outcome {
        predictions: vec![false; markables.len()],
        ..Outcome::default()
    };
    for fold in 0..folds {
        let next = (fold + 1) % folds;
        let tuning = Split {
            train: rows(&|other| other != fold && other != next),
            test: rows(&|other| other == next),
        };
        let split = Split {
            train: rows(&|other| other != fold),
            test: rows(&|other| other == fold),
        };
        let export = export.map(|stem| stem.with_added_extension(format!("fold{}", fold + 1)));
        let part = problem.solve(&[tuning], &split, export.as_deref())?;
        split
            .test
            .iter()
            .zip(part.predictions)
            .for_each(|(row, prediction)| outcome.predictions[*row] = prediction);
        outcome.costs.extend(part.costs);
        outcome.unconverged += part.unconverged;
    }
    Ok(outcome)
}

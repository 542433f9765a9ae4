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
}

impl<'a> Representation<'a> {
    /// Skip-bigrams if the table has them, else words.
    pub fn of(lookup: &'a Lookup<'a>) -> Self {
        if lookup.vectors().has_skip_bigrams() { Self::SkipBigram(lookup) } else { Self::Words(lookup) }
    }

    /// Whether there are vectors for all of a markable's context.
    pub fn covers(self, markable: &Markable) -> bool {
        markable.context.is_some() && self.vectors(markable).iter().all(Option::is_some)
    }

    fn vectors(self, markable: &Markable) -> Vec<Option<Cow<'a, [f32]>>> {
        let context = markable.context.as_ref();
        match self {
            Self::SkipBigram(lookup) => {
                vec![context.and_then(|[left, right]| lookup.vector(&format!("{left}*{right}")))]
            }
            Self::Words(lookup) => [0, 1].map(|side| context.and_then(|words| lookup.vector(&words[side]))).into(),
            Self::OneHot => Vec::new(),
        }
    }

    fn features(self, markables: &[Markable]) -> Features {
        let (Self::SkipBigram(lookup) | Self::Words(lookup)) = self else { return one_hot(markables) };
        let zeros = vec![0.0; lookup.vectors().dim()];
        Features::Dense(
            markables
                .iter()
                .map(|markable| {
                    self.vectors(markable)
                        .iter()
                        .flat_map(|vector| vector.as_deref().unwrap_or(&zeros))
                        .copied()
                        .collect()
                })
                .collect(),
        )
    }
}

fn one_hot(markables: &[Markable]) -> Features {
    let mut columns = HashMap::default();
    let mut column = |side: usize, markable: &Markable| {
        let next = columns.len();
        *columns.entry((side, markable.context.as_ref().map(|words| words[side].to_lowercase()))).or_insert(next)
    };
    let rows = markables.iter().map(|markable| [column(0, markable), column(1, markable)]).collect();
    Features::OneHot { rows, width: columns.len() }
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
    let mut documents: Vec<usize> =
        markables.iter().map(|markable| markable.document).collect::<BTreeSet<_>>().into_iter().collect();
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
        (0..markables.len()).filter(|row| wanted(fold_of[&markables[*row].document])).collect::<Vec<_>>()
    };
    let labels = markables.iter().map(|markable| markable.animate).collect();
    let problem = Problem { features: representation.features(markables), labels, balanced: true, source: corpus };
    let mut outcome = Outcome { predictions: vec![false; markables.len()], ..Outcome::default() };
    for fold in 0..folds {
        let next = (fold + 1) % folds;
        let tuning = Split { train: rows(&|other| other != fold && other != next), test: rows(&|other| other == next) };
        let split = Split { train: rows(&|other| other != fold), test: rows(&|other| other == fold) };
        let export = export.map(|stem| stem.with_added_extension(format!("fold{}", fold + 1)));
        let part = problem.solve(&[tuning], &split, export.as_deref())?;
        split.test.iter().zip(part.predictions).for_each(|(row, prediction)| outcome.predictions[*row] = prediction);
        outcome.costs.extend(part.costs);
        outcome.unconverged += part.unconverged;
    }
    Ok(outcome)
}

//! Trains a classifier of texts, pairs or contexts.
//!
//! The runtime's encoder gives each row its features ([`design`]). A linear SVM for each class
//! ([`svm`]) is tried with each [`emphasis`] and several values of C on held-out rows
//! ([`selection`]), which also calibrate the scores. The best is then fitted to all the rows, and its
//! weights are cut to size ([`pruning`]).

mod calibration;
mod design;
mod emphasis;
mod fitting;
mod pruning;
mod record;
mod selection;
mod settings;
mod svm;
mod targets;
mod task_examples;
mod vocabulary;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use phrasemark_io::{Error, Progress, Result};
use phrasemark_runtime::Classifier;
use phrasemark_runtime::internal::classifier::{
    Choice, MAX_TABLES, Model, Order, TextsKind, Tokens,
};
use phrasemark_runtime::internal::compact::WordVectors;
use phrasemark_runtime::internal::english_base;
use phrasemark_simd::Level;
use phrasemark_texts::{Example, LabelledTexts};
use rayon::prelude::*;

use self::design::{Design, Tokenised};
use self::emphasis::Emphasis;
use self::fitting::{Fitter, Lane};
use self::pruning::Fitted;
pub use self::record::{HeldOut, Record};
use self::selection::{FURTHER_COSTS, Split, Trial, choose, folds};
pub use self::settings::{ClassWeights, ClassifierSettings};
use self::svm::LANES;
use self::targets::{Targets, usable};
pub use self::task_examples::{context_examples, pair_examples};

/// LIBLINEAR's default for this solver.
const TOLERANCE: f32 = 0.1;
/// The terms always get this many bytes, whatever the vectors and the dense weights take.
const MIN_TERM_BYTES: usize = 5_000;

/// What a row's texts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextsUse {
    /// One text, or two that make a pair.
    Content,
    /// The text before a mention, and the text after it.
    Context,
}

/// All that a classifier is made from.
pub struct Training<'a> {
    /// The examples to learn.
    pub train: &'a LabelledTexts,
    /// The examples that choose C and calibrate the scores. The default is folds of `train`.
    pub dev: Option<&'a LabelledTexts>,
    /// What their texts are.
    pub texts: TextsUse,
    /// Tables of vectors to use beside the base's.
    pub vectors: Vec<WordVectors>,
    /// The settings.
    pub settings: &'a ClassifierSettings,
    /// The seed of the folds, and of the order in which the solver visits rows.
    pub seed: u64,
    /// The instruction set, which does not change the result.
    pub level: Level,
}

/// The rows that are learnt from, and after them any development rows.
struct Rows<'a> {
    examples: Vec<&'a Example>,
    training: usize,
    targets: Targets,
    splits: Vec<Split>,
}

impl<'a> Training<'a> {
    /// Trains on the current rayon pool, and returns the classifier as it is read back from its bytes.
    pub fn run(&self, progress: Progress) -> Result<Classifier> {
        self.settings.check()?;
        let rows = self.rows()?;
        let designs = self.designs(&rows)?;
        let choices: usize = designs
            .iter()
            .map(|design| Emphasis::choices(design).len())
            .sum();
        let fits = (choices + FURTHER_COSTS) * rows.splits.len() + 1;
        let total = fits * rows.targets.outputs().div_ceil(LANES);
        let done = AtomicU64::new(0);
        let tick = || progress(done.fetch_add(1, Ordering::Relaxed), total as u64);

        let mut candidates = Vec::new();
        for design in &designs {
            for &emphasis in Emphasis::choices(design) {
                candidates.push(Fitter {
                    design,
                    emphasis,
                    targets: &rows.targets,
                    seed: self.seed,
                    level: self.level,
                    tick: &tick,
                });
            }
        }
        let trial = choose(
            &candidates,
            &rows.splits,
            self.settings.cost.map(|cost| cost as f32),
        )?;

        let all: Vec<usize> = (0..rows.training).collect();
        let keep = |lanes: &[Lane], solution| Fitted::new(trial.fitter.design, lanes, &solution);
        let parts = trial.fitter.fit(&all, &[trial.cost], TOLERANCE, keep)?;
        let model = self.model(Fitted::join(parts), &trial, &rows)?;
        Classifier::from_bytes(&model.to_bytes())
            .map_err(|error| Error::Internal(format!("a new classifier: {error}")))
    }

    fn rows(&self) -> Result<Rows<'a>> {
        let is_multi_label = self.settings.multi_label || self.train.is_multi_label();
        let choice = if is_multi_label {
            Choice::Any
        } else {
            Choice::One
        };
        let mut examples = usable(self.train, choice, self.texts);
        let mut targets = Targets::new(self.train, &examples, choice, self.settings)?;
        let training = examples.len();
        let text_count = examples[0].texts.len();
        check_text_count(self.train, text_count)?;
        let Some(dev) = self.dev else {
            let splits = folds(&examples, &targets, self.seed);
            return Ok(Rows {
                examples,
                training,
                targets,
                splits,
            });
        };
        check_text_count(dev, text_count)?;
        for example in usable(dev, choice, self.texts) {
            let labels = targets.indexes(example);
            if choice == Choice::Any || labels.len() == 1 {
                examples.push(example);
                targets.rows.push(labels);
            }
        }
        if examples.len() == training {
            let problem = "has no row with one of the training file's labels; spell them alike";
            return Err(Error::in_file(&dev.path, problem));
        }
        let splits = vec![Split {
            train: (0..training).collect(),
            held_out: (training..examples.len()).collect(),
        }];
        Ok(Rows {
            examples,
            training,
            targets,
            splits,
        })
    }

    /// The designs to choose among. Pairs have one that ignores their order, and one that does not.
    fn designs(&self, rows: &Rows) -> Result<Vec<Design>> {
        let mut vectors = Vec::new();
        if self.settings.base {
            let base = english_base()
                .map_err(|error| Error::Internal(format!("the built-in base: {error}")))?;
            vectors.push(base.knowledge.vectors.clone());
        }
        vectors.extend_from_slice(&self.vectors);
        if vectors.len() > MAX_TABLES {
            return Err(Error::Settings(format!(
                "give fewer than {MAX_TABLES} tables of --vectors"
            )));
        }
        let plain: Vec<Vec<Tokens>> = rows
            .examples
            .par_iter()
            .map(|example| example.texts.iter().map(|text| Tokens::new(text)).collect())
            .collect();
        let split: Vec<Vec<Vec<&str>>> = plain
            .par_iter()
            .map(|texts| texts.iter().map(Tokens::to_vec).collect())
            .collect();
        let tokens = Tokenised {
            rows: &split,
            training: rows.training,
        };
        Ok(match (self.texts, split[0].len()) {
            (_, 1) => vec![Design::new(TextsKind::Single, &vectors, tokens)],
            (TextsUse::Context, _) => vec![Design::new(TextsKind::Context, &vectors, tokens)],
            (TextsUse::Content, _) => {
                let of_order = |order| Design::of_pairs(order, &vectors, tokens, &rows.targets);
                [Order::Ignored, Order::Matters].map(of_order).into()
            }
        })
    }

    fn model(&self, fitted: Fitted, trial: &Trial, rows: &Rows) -> Result<Model> {
        let design = trial.fitter.design;
        if fitted.is_unconverged {
            log::warn!(
                "the solver stopped short of its optimum; a lower --cost or milder --class-weights may do better"
            );
        }
        let record = Record {
            settings: self.settings.clone(),
            seed: self.seed,
            rows: rows.training,
            cost: (f64::from(trial.cost) * 1e4).round() / 1e4,
            has_dev: self.dev.is_some(),
            held_out: rows.held_out(trial),
            hints: self.train.wanted_of_others().hints,
        };
        let (vocabulary, weights) = fitted.without_terms(rows.training);
        let mut model = Model {
            header: serde_json::to_vec(&record)
                .map_err(|error| Error::Internal(error.to_string()))?,
            labels: rows.targets.labels.clone(),
            encoder: design.encoder.clone(),
            weights,
            calibration: trial.calibration,
        };
        model.encoder.vocabulary = vocabulary;

        let limit = (self.settings.max_megabytes * 1e6) as usize;
        let fixed = model.to_bytes().len();
        let mut budget = limit.saturating_sub(fixed);
        if budget < MIN_TERM_BYTES.max(limit / 10) {
            budget = MIN_TERM_BYTES.max(limit / 2);
            log::warn!(
                "the word vectors and their weights alone take {:.1} MB, so the file exceeds --max-megabytes; \
                 --no-base or fewer --vectors make it smaller",
                fixed as f64 / 1e6
            );
        }
        (model.encoder.vocabulary, model.weights) =
            fitted.prune(&design.terms, rows.training, budget);
        Ok(model)
    }
}

impl Rows<'_> {
    fn held_out(&self, trial: &Trial) -> Option<HeldOut> {
        let mut answers: BTreeMap<&[usize], usize> = BTreeMap::new();
        for &row in self.splits.iter().flat_map(|split| &split.held_out) {
            *answers.entry(&self.targets.rows[row]).or_default() += 1;
        }
        let rows = answers.values().sum();
        let percent = |count: usize| (1e4 * count as f64 / rows as f64).round() / 100.0;
        Some(HeldOut {
            rows,
            majority_accuracy: percent(*answers.values().max()?),
            accuracy: percent(trial.right_rows),
        })
    }
}

/// Refuses a set unless each row has `count` texts, and that is one or two.
fn check_text_count(set: &LabelledTexts, count: usize) -> Result<()> {
    match set
        .examples
        .iter()
        .find(|example| example.texts.len() != count || !(1..=2).contains(&count))
    {
        None => Ok(()),
        Some(example) => {
            let problem = format!(
                "has {} texts; give every row one text, or every row two",
                example.texts.len()
            );
            Err(Error::at_line(&set.path, example.line, problem))
        }
    }
}

#[cfg(test)]
mod tests;

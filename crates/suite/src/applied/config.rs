//! A profile's `[applied]`.

use std::collections::HashSet;

use phrasemark_io::internal::{check_range, excerpt, suggestion};
use phrasemark_io::{Error, Result};
use phrasemark_ner::{CompactSettings, Feature};
use phrasemark_report::Task;
use phrasemark_report::internal::{Ablation, FeatureChange};
use serde::{Deserialize, Serialize};

use super::classifiers::AppliedClassify;
use super::sets::{TrainingFiles, View};
use crate::data::DataRef;
use crate::runner::Runner;

pub(super) const MAX_SEEDS: u64 = 1000;

/// A section for each kind of model.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Applied {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ner: Option<AppliedNer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classify: Option<AppliedClassify>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AppliedNer {
    /// Taggers of each kind, unless a training gives its own number.
    pub seeds: u64,
    #[serde(default)]
    pub tagger: CompactSettings,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub trainings: Vec<Training>,
    pub built_in: Option<BuiltIn>,
}

/// The targets that are not scores.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Limits {
    /// The size of a default or built-in tagger's file.
    pub megabytes: Option<f64>,
    /// The F1 that further training may cost on the first set's main test.
    pub forgetting: Option<f64>,
    /// The F1 that full precision may add on the main test.
    pub compression: Option<f64>,
}

/// One set of labels, and all that is done with the taggers that learn from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Training {
    pub name: String,
    pub train: DataRef,
    /// By default it is split off from `train`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dev: Option<DataRef>,
    /// Only the sentences within this many tokens of the start of `train` are used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds: Option<u64>,
    /// The first is its main test.
    pub tests: Vec<Test>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ablations: Vec<Variant>,
    /// The names of other trainings, on whose labels its taggers are trained further.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub continue_on: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BuiltIn {
    /// The labels that its baseline, the name list, is drawn from.
    pub names_from: Vec<DataRef>,
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Test {
    pub name: String,
    pub file: DataRef,
    #[serde(default)]
    pub view: View,
    /// The only types that are scored, if there are any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
    /// The F1 to reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    /// The other tool whose F1 `target` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<String>,
}

impl Test {
    /// Its file, view and types, in words.
    pub fn about(&self) -> String {
        let mut about = format!("{}, {}", self.file.name(), self.view.about());
        if !self.types.is_empty() {
            about += &format!("; only {}", self.types.join(", "));
        }
        about
    }
}

/// The default tagger with one setting changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Variant {
    NoBase,
    NoAugmentation,
    NoNames,
    NoDocument,
    FullPrecision,
}

impl Variant {
    pub fn name(self) -> &'static str {
        match self {
            Self::NoBase => "no-base",
            Self::NoAugmentation => "no-augmentation",
            Self::NoNames => "no-names",
            Self::NoDocument => "no-document",
            Self::FullPrecision => "full-precision",
        }
    }

    pub fn apply(self, mut settings: CompactSettings) -> CompactSettings {
        match self {
            Self::NoBase => settings.base = false,
            Self::NoAugmentation => settings.augmentation = false,
            Self::NoNames => settings = settings.with_features(&[], &[Feature::Names]),
            Self::NoDocument => settings = settings.with_features(&[], &[Feature::Document]),
            Self::FullPrecision => settings.full_precision = true,
        }
        settings
    }

    pub fn ablation(self) -> Ablation {
        let (change, part) = match self {
            Self::NoBase => (FeatureChange::Removed, "the English base"),
            Self::NoAugmentation => (FeatureChange::Removed, "augmentation"),
            Self::NoNames => (FeatureChange::Removed, "names"),
            Self::NoDocument => (FeatureChange::Removed, "the document"),
            Self::FullPrecision => (FeatureChange::Added, "full precision"),
        };
        Ablation {
            change,
            features: vec![part.into()],
        }
    }
}

impl Applied {
    /// Whether it has a section for a task.
    pub fn has(&self, task: Task) -> bool {
        task == Task::Ner && self.ner.is_some() || task == Task::Classify && self.classify.is_some()
    }

    /// All that a run reads.
    pub fn data(&self) -> Vec<&DataRef> {
        let of_taggers = self.ner.iter().flat_map(AppliedNer::data);
        of_taggers
            .chain(self.classify.iter().flat_map(AppliedClassify::data))
            .collect()
    }

    /// Refuses settings that make no sense.
    pub fn check(&self) -> Result<()> {
        if self.ner.is_none() && self.classify.is_none() {
            return Err(Error::Settings(
                "[applied] is empty; give it [applied.ner] or [applied.classify]".into(),
            ));
        }
        self.ner.iter().try_for_each(AppliedNer::check)?;
        self.classify.iter().try_for_each(AppliedClassify::check)
    }
}

impl AppliedNer {
    fn data(&self) -> Vec<&DataRef> {
        let mut data = Vec::new();
        for training in &self.trainings {
            data.push(&training.train);
            data.extend(&training.dev);
        }
        if let Some(built_in) = &self.built_in {
            data.extend(&built_in.names_from);
        }
        data.extend(self.tests().map(|test| &test.file));
        data
    }

    fn check(&self) -> Result<()> {
        check_range("applied.ner.seeds", self.seeds, 1..=MAX_SEEDS)?;
        self.tagger.check()?;
        for training in &self.trainings {
            training.check(self)?;
        }
        if let Some(built_in) = &self.built_in {
            check_not_empty("applied.ner.built_in.names_from", &built_in.names_from)?;
            check_not_empty("applied.ner.built_in.tests", &built_in.tests)?;
        } else {
            check_not_empty("applied.ner.trainings", &self.trainings)?;
        }
        if let Some(test) = self
            .tests()
            .find(|test| test.peer.is_some() && test.target.is_none())
        {
            return Err(Error::Settings(format!(
                "the test {} has a `peer` but no `target`; give that tool's F1",
                excerpt(&test.name)
            )));
        }
        check_no_repeats("applied.ner.trainings", &self.training_names())?;
        let tests: Vec<&str> = self.tests().map(|test| test.name.as_str()).collect();
        check_no_repeats("applied.ner, among its tests,", &tests)
    }

    pub fn training(&self, name: &str) -> Option<&Training> {
        self.trainings.iter().find(|training| training.name == name)
    }

    fn training_names(&self) -> Vec<&str> {
        self.trainings
            .iter()
            .map(|training| training.name.as_str())
            .collect()
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        let of_trainings = self.trainings.iter().flat_map(|training| &training.tests);
        of_trainings.chain(self.built_in.iter().flat_map(|built_in| &built_in.tests))
    }
}

impl Training {
    pub fn files(&self, runner: &Runner) -> Result<TrainingFiles> {
        let resolve = |data| runner.resolve(data);
        Ok(TrainingFiles {
            train: resolve(&self.train)?,
            dev: self.dev.as_ref().map(resolve).transpose()?,
            max_tokens: self.max_tokens,
        })
    }

    fn check(&self, ner: &AppliedNer) -> Result<()> {
        let key = |field: &str| format!("`{field}` of the training {}", excerpt(&self.name));
        // Each ablated or continued tagger is paired with a default one of the same seed.
        if let Some(seeds) = self.seeds {
            check_range(&key("seeds"), seeds, ner.seeds..=MAX_SEEDS)?;
        }
        check_not_empty(&key("tests"), &self.tests)?;
        let ablations: Vec<&str> = self
            .ablations
            .iter()
            .map(|variant| variant.name())
            .collect();
        check_no_repeats(&key("ablations"), &ablations)?;

        let others: Vec<&str> = self.continue_on.iter().map(String::as_str).collect();
        check_no_repeats(&key("continue_on"), &others)?;
        for other in others {
            if other == self.name || ner.training(other).is_none() {
                return Err(Error::Settings(format!(
                    "{} names {}, which is not another training{}",
                    key("continue_on"),
                    excerpt(other),
                    suggestion(
                        other,
                        ner.training_names()
                            .into_iter()
                            .filter(|name| *name != self.name)
                    )
                )));
            }
        }
        Ok(())
    }
}

pub(super) fn check_not_empty<T>(key: &str, items: &[T]) -> Result<()> {
    if items.is_empty() {
        return Err(Error::Settings(format!(
            "{key} is empty; list at least one"
        )));
    }
    Ok(())
}

pub(super) fn check_no_repeats(key: &str, names: &[&str]) -> Result<()> {
    let mut seen = HashSet::new();
    match names.iter().find(|name| !seen.insert(**name)) {
        Some(name) => Err(Error::Settings(format!(
            "{key} has {} twice; give each name once",
            excerpt(name)
        ))),
        None => Ok(()),
    }
}

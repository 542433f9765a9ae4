//! The taggers that a profile's `[applied.ner]` asks for, and the steps behind each.

use phrasemark_io::Result;
use phrasemark_ner::internal::english_digest;
use phrasemark_report::internal::{SystemInfo, SystemRole};

use super::config::{Applied, AppliedNer, Test, Training, Variant};
use super::step::{MakeTagger, TagTests, TestFile, TrainingInputs};
use crate::data::{Artifact, Store};
use crate::runner::Runner;

/// The name in results of the tagger with the profile's own settings.
const DEFAULT: &str = "default";

/// Seconds of one core for each token of a training set, over all epochs.
const TOKEN_SECONDS: f64 = 300e-6;
/// About what a line of a file of labels takes.
const BYTES_PER_TOKEN: u64 = 12;

/// One tagger to make and to test.
#[derive(Clone, Copy)]
pub(crate) struct PlannedTagger<'a> {
    ner: &'a AppliedNer,
    pub(super) origin: Origin<'a>,
    /// `None` for the built-in tagger.
    pub(super) seed: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    BuiltIn,
    Default(&'a Training),
    Ablated(&'a Training, Variant),
    /// The default tagger of `first`, trained further on the labels of `second`.
    Continued {
        first: &'a Training,
        second: &'a Training,
    },
}

impl Applied {
    /// Every tagger. Each comes after the default tagger that it is held against or starts from.
    pub fn taggers(&self) -> Vec<PlannedTagger<'_>> {
        let Some(ner) = &self.ner else {
            return Vec::new();
        };
        let mut taggers = Vec::new();
        let mut add = |origin, seeds| {
            for seed in 1..=seeds {
                taggers.push(PlannedTagger {
                    ner,
                    origin,
                    seed: Some(seed),
                });
            }
        };
        for training in &ner.trainings {
            add(
                Origin::Default(training),
                training.seeds.unwrap_or(ner.seeds),
            );
            for variant in &training.ablations {
                add(Origin::Ablated(training, *variant), ner.seeds);
            }
        }
        for first in &ner.trainings {
            for second in first
                .continue_on
                .iter()
                .filter_map(|name| ner.training(name))
            {
                add(Origin::Continued { first, second }, ner.seeds);
            }
        }
        if ner.built_in.is_some() {
            let position = taggers.partition_point(|tagger| tagger.start().is_none());
            taggers.insert(
                position,
                PlannedTagger {
                    ner,
                    origin: Origin::BuiltIn,
                    seed: None,
                },
            );
        }
        taggers
    }
}

impl<'a> PlannedTagger<'a> {
    /// A name that no other tagger of its run has.
    pub fn name(&self) -> String {
        let mut name = self.system().name;
        if let Origin::Default(training) | Origin::Ablated(training, _) = self.origin {
            name = format!("{}-{name}", training.name);
        }
        match self.seed {
            Some(seed) => format!("{name}-{seed}"),
            None => name,
        }
    }

    /// The tagger that it continues from.
    pub fn start(&self) -> Option<Self> {
        let Origin::Continued { first, .. } = self.origin else {
            return None;
        };
        Some(Self {
            origin: Origin::Default(first),
            ..*self
        })
    }

    /// A rough estimate, for one core.
    pub fn seconds(&self, store: &Store) -> f64 {
        let Some(training) = self.training() else {
            return 0.0;
        };
        let tokens = store.size(&training.train).unwrap_or(0) / BYTES_PER_TOKEN;
        let limit = training.max_tokens.map_or(u64::MAX, |limit| limit as u64);
        tokens.min(limit) as f64 * TOKEN_SECONDS
    }

    /// Leaves its file and its predictions in the cache, where the whole run will find them.
    pub fn run(&self, runner: &Runner) -> Result<()> {
        let made = runner.cache.run(self.making(runner)?)?;
        runner.cache.run(self.tagging(made.file, runner)?)?;
        Ok(())
    }

    pub(super) fn system(&self) -> SystemInfo {
        let held_against_default = |name: &str, role| SystemInfo {
            against: Some(DEFAULT.into()),
            ..SystemInfo::new(name, role)
        };
        match self.origin {
            Origin::BuiltIn => SystemInfo::new("built-in", SystemRole::BuiltIn),
            Origin::Default(_) => SystemInfo::new(DEFAULT, SystemRole::Default),
            Origin::Ablated(_, variant) => SystemInfo {
                ablation: Some(variant.ablation()),
                ..held_against_default(variant.name(), SystemRole::TaskModel)
            },
            Origin::Continued { first, second } => {
                let name = format!("{}-then-{}", first.name, second.name);
                held_against_default(&name, SystemRole::Continued)
            }
        }
    }

    /// The tests that it is scored on. The first is its main one.
    pub(super) fn tests(&self) -> Vec<&'a Test> {
        match self.origin {
            Origin::BuiltIn => self
                .ner
                .built_in
                .iter()
                .flat_map(|built_in| &built_in.tests)
                .collect(),
            Origin::Default(training) | Origin::Ablated(training, _) => {
                training.tests.iter().collect()
            }
            Origin::Continued { first, second } => vec![&first.tests[0], &second.tests[0]],
        }
    }

    /// The labels that it learns from last.
    fn training(&self) -> Option<&'a Training> {
        match self.origin {
            Origin::BuiltIn => None,
            Origin::Default(training) | Origin::Ablated(training, _) => Some(training),
            Origin::Continued { second, .. } => Some(second),
        }
    }

    /// The step that makes its file. The tagger that it starts from must be in the cache.
    pub(super) fn making(&self, runner: &Runner) -> Result<MakeTagger> {
        let training = match self.training().zip(self.seed) {
            Some((training, seed)) => Some(self.training_inputs(training, seed, runner)?),
            None => None,
        };
        Ok(MakeTagger {
            label: self.name(),
            training,
            english: english_digest(),
            level: runner.level,
        })
    }

    fn training_inputs(
        &self,
        training: &Training,
        seed: u64,
        runner: &Runner,
    ) -> Result<TrainingInputs> {
        let mut settings = self.ner.tagger.clone();
        if let Origin::Ablated(_, variant) = self.origin {
            settings = variant.apply(settings);
        }
        let start = match self.start() {
            Some(start) => Some(runner.read_only().cache.run(start.making(runner)?)?.file),
            None => None,
        };
        Ok(TrainingInputs {
            files: training.files(runner)?,
            settings,
            seed,
            start,
        })
    }

    /// The step that tags its tests with its file, `tagger`.
    pub(super) fn tagging(&self, tagger: Artifact, runner: &Runner) -> Result<TagTests> {
        let mut tests = Vec::new();
        for test in self.tests() {
            tests.push(TestFile {
                file: runner.resolve(&test.file)?,
                view: test.view,
            });
        }
        Ok(TagTests {
            label: self.name(),
            tagger,
            tests,
            level: runner.level,
        })
    }
}

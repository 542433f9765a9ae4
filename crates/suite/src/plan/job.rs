//! The work of one step of a plan.
//!
//! Steps hand on nothing but the cache. The last is the whole run, which then finds all its work
//! done, so its results are those of one process.

use std::slice;

use phrasemark_io::Result;
use phrasemark_report::internal::{Recorder, RunInfo};
use phrasemark_report::{Results, Task};

use crate::applied::{AppliedClassify, PlannedTagger};
use crate::profile::Profile;
use crate::run::Suite;
use crate::tasks::{Part, Section};
use crate::training::{Recipe, Text};

pub(super) enum PlannedWork<'p> {
    /// Fetches and checks all the data.
    Data,
    Corpus(Text),
    /// Learns a recipe's lexicon, and joins its phrases in the text.
    Lexicon(Recipe),
    Vectors(Recipe),
    /// A part of a task, on one table.
    Part {
        part: Part<'p>,
        recipe: Recipe,
    },
    /// A whole task, on all its tables.
    Task {
        section: &'p Section,
        recipes: Vec<Recipe>,
    },
    /// One tagger of an applied run, with its tests.
    Tagger(PlannedTagger<'p>),
    /// All the classifiers of an applied run.
    Classifiers(&'p AppliedClassify),
    Report,
}

impl PlannedWork<'_> {
    /// Only the last step has results.
    pub fn run(self, suite: &Suite, profile: &Profile, only: &[Task]) -> Result<Option<Results>> {
        // A step takes its inputs from here, so that it fails if one is missing and does not make it.
        let inputs = Suite {
            runner: suite.runner.read_only(),
        };
        // What a step records along the way is recorded again by the last.
        let mut discarded = Recorder::new(RunInfo {
            kind: profile.kind(),
            profile: profile.name().into(),
            evidence: profile.is_evidence(),
            settings: Default::default(),
        });
        match self {
            Self::Data => suite.prepare(profile)?,
            Self::Corpus(text) => {
                suite.trainer(profile)?.encode(&text)?;
            }
            Self::Lexicon(recipe) => {
                inputs.trainer(profile)?.encode(&recipe.text)?;
                suite.trainer(profile)?.prepare(&[recipe])?;
            }
            Self::Vectors(recipe) => {
                let text = inputs.trainer(profile)?.prepare(slice::from_ref(&recipe))?;
                suite.runner.cache.run(text.step(&recipe, &suite.runner))?;
            }
            Self::Part { part, recipe } => {
                let tables = inputs.trainer(profile)?.train(&[recipe], &mut discarded)?;
                (part.run)(&suite.runner, &tables[0])?;
            }
            Self::Task { section, recipes } => {
                let tables = inputs.trainer(profile)?.train(&recipes, &mut discarded)?;
                suite.run_task(section, profile, &tables, &mut discarded)?;
            }
            Self::Tagger(tagger) => tagger.run(&suite.runner)?,
            Self::Classifiers(classify) => classify.run(&suite.runner, &mut discarded)?,
            Self::Report => return Ok(Some(inputs.reproduce(profile, only, None)?)),
        }
        Ok(None)
    }
}

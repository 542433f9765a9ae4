//! An experiment, as data.

mod beyond;
mod file;
mod layers;
mod papers;
mod removal;
mod sensitivity;
mod task_sections;

use std::path::PathBuf;

use phrasemark_io::internal::{check_range, excerpt, suggestion};
use phrasemark_io::{Error, Result};
use phrasemark_labels::internal::brat_partner;
use phrasemark_report::Task;
use phrasemark_report::internal::{Group, Recorder, RunKind};
use phrasemark_trainer::Settings;
use serde::{Deserialize, Serialize};
use toml::Table;

use self::beyond::Beyond;
use self::layers::Merged;
use self::papers::{Generalized, Grid, Sphrase};
use self::removal::remove_false;
use self::sensitivity::Sensitivity;
use self::task_sections::TaskSections;
use crate::applied::Applied;
use crate::assets::Assets;
use crate::data::DataRef;
use crate::tasks::Section;
use crate::training::{CorpusSection, Recipe, Text};

/// What to train, on which text, and how to test it. `docs/profiles.md` lists every key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    name: String,
    #[serde(default)]
    corpus: CorpusSection,
    #[serde(default)]
    vectors: Settings,
    sphrase: Option<Sphrase>,
    grid: Option<Grid>,
    generalized: Option<Generalized>,
    beyond: Option<Beyond>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sensitivity: Option<Sensitivity>,
    /// Whether it is a small version of the published run, whose verdicts its report then shows too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) preview: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    applied: Option<Applied>,
    #[serde(flatten)]
    tasks: TaskSections,
    /// What it was read from, with its paths whole.
    #[serde(skip)]
    pub(crate) source: Table,
    /// Its own TOML file, and those that it extends.
    #[serde(skip)]
    files: Vec<PathBuf>,
}

/// Some of a profile's tasks, and the vectors that they need.
pub(crate) struct Work<'p> {
    pub tasks: Vec<&'p Section>,
    pub recipes: Vec<Recipe>,
}

impl Profile {
    /// Reads a built-in profile by its name, or a TOML file, and then applies `changes`.
    ///
    /// Each change is a line of TOML, such as `ner.tagger.epochs = 5`. It replaces the key's value.
    pub fn load(name: &str, changes: &[String], assets: &Assets) -> Result<Self> {
        let merged = Merged::read(name, changes, assets)?;
        let mut profile = Self::from_table(name, remove_false::<Self>(merged.table))?;
        profile.files = merged.files;
        Ok(profile)
    }

    /// `name` stands for it in errors.
    pub(crate) fn from_table(name: &str, table: Table) -> Result<Self> {
        let mut profile: Self = table
            .clone()
            .try_into()
            .map_err(|error| Error::in_file(name, explain(&error)))?;
        profile.source = table;
        profile
            .check()
            .map_err(|error| Error::in_file(name, error.to_string()))?;
        Ok(profile)
    }

    /// The name that results and ranges use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the data is real, and not the built-in sample.
    pub fn is_evidence(&self) -> bool {
        !self.data().iter().any(|data| data.is_sample())
    }

    /// The TOML files that it was read from, and all the data that it names, as paths or as `data:NAME`.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = self.files.clone();
        for DataRef(path) in self.data() {
            inputs.push(path.clone());
            inputs.extend(brat_partner(path));
        }
        inputs
    }

    /// Everything that a run reads, with the corpus last since it is the largest.
    pub(crate) fn data(&self) -> Vec<&DataRef> {
        let mut data = Vec::new();
        for section in self.tasks() {
            data.extend(section.config.data());
        }
        if let Some(generalized) = &self.generalized {
            data.extend(generalized.data());
        }
        if let Some(beyond) = &self.beyond {
            data.extend(&beyond.lexicon);
        }
        if let Some(applied) = &self.applied {
            data.extend(applied.data());
        }
        data.extend(&self.corpus.phrase_lists);
        data.extend(&self.corpus.text);
        data
    }

    /// The question that training its systems asks.
    pub(crate) fn kind(&self) -> RunKind {
        if self.applied.is_some() {
            RunKind::Applied
        } else if self.sensitivity.is_some() {
            RunKind::Sensitivity
        } else if self.beyond.is_some() {
            RunKind::Beyond
        } else {
            RunKind::Papers
        }
    }

    /// Its `[applied]`, if it has one. It is an error if `only` names a task that this lacks.
    pub(crate) fn applied(&self, only: &[Task]) -> Result<Option<&Applied>> {
        if let Some(applied) = &self.applied
            && let Some(task) = only.iter().find(|task| !applied.has(**task))
        {
            return Err(Error::Settings(format!(
                "the profile {} does not have the task {}; leave out --only",
                self.name,
                task.name()
            )));
        }
        Ok(self.applied.as_ref())
    }

    /// All of `[corpus]`, with the phrases that it marks.
    pub(crate) fn main_text(&self) -> Text {
        Text::new(Group::Sphrase, self.corpus.clone())
    }

    /// Every task that it has a section for.
    pub(crate) fn tasks(&self) -> &[Section] {
        &self.tasks.0
    }

    /// The tasks in `only`, or all if that is empty. There is at least one.
    pub(crate) fn chosen_tasks(&self, only: &[Task]) -> Result<Vec<&Section>> {
        let missing = |task: Task| {
            Error::Settings(format!(
                "the profile {} has no [{}] section; add one, or choose another task",
                self.name,
                task.name()
            ))
        };
        for &task in only {
            if self.tasks().iter().all(|section| section.task != task) {
                return Err(missing(task));
            }
        }
        if self.tasks().is_empty() {
            return Err(missing(Task::Ner));
        }
        let sections = self.tasks().iter();
        Ok(sections
            .filter(|section| only.is_empty() || only.contains(&section.task))
            .collect())
    }

    /// Every table of vectors that it can train.
    pub(crate) fn recipes(&self) -> Vec<Recipe> {
        match &self.sensitivity {
            Some(sensitivity) => sensitivity.recipes(&self.plain_recipes(), self.tasks()),
            None => self.plain_recipes(),
        }
    }

    /// Gives the results its systems, with any conditions and controls.
    pub(crate) fn describe(&self, recorder: &mut Recorder) {
        for recipe in self.recipes() {
            recorder.describe_system(recipe.system.info);
        }
        if let Some(sensitivity) = &self.sensitivity {
            recorder.describe_conditions(sensitivity.conditions(), sensitivity.controls.clone());
        }
    }

    /// The tables that its sections list, under no condition.
    fn plain_recipes(&self) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        if let Some(sphrase) = &self.sphrase {
            recipes.extend(sphrase.recipes(&self.main_text(), &self.vectors));
        }
        if let Some(grid) = &self.grid {
            recipes.extend(grid.recipes(&self.corpus, &self.vectors));
        }
        if let Some(generalized) = &self.generalized {
            recipes.extend(generalized.recipes(&self.corpus));
        }
        if let Some(beyond) = &self.beyond {
            recipes.extend(beyond.recipes(&self.corpus, &self.vectors));
        }
        recipes
    }

    /// The tasks in `only`, or all, and the vectors that they need.
    pub(crate) fn work(&self, only: &[Task]) -> Result<Work<'_>> {
        let tasks = self.chosen_tasks(only)?;
        let mut recipes = self.recipes();
        recipes.retain(|recipe| tasks.iter().any(|task| recipe.offers(task.config.need())));
        for section in &tasks {
            if !recipes
                .iter()
                .any(|recipe| recipe.offers(section.config.need()))
            {
                return Err(Error::Settings(format!(
                    "the profile trains no system for the task {}; add one under [generalized]",
                    section.task.name()
                )));
            }
        }
        Ok(Work { tasks, recipes })
    }

    fn check(&self) -> Result<()> {
        if !self.name.starts_with(char::is_alphanumeric) || self.name.contains(['/', '\\']) {
            return Err(Error::Settings(format!(
                "the name {} must start with a letter or digit, and hold no slash",
                excerpt(&self.name)
            )));
        }
        if let Some(applied) = &self.applied {
            self.check_applied_is_alone()?;
            return applied.check();
        }
        if !self.source.contains_key("corpus") {
            return Err(Error::Settings("missing field `corpus`".into()));
        }
        self.vectors.check()?;
        let files = self.corpus.text.len();
        check_range("the number of files in corpus.text", files, 1..=1_000_000)?;
        self.check_systems()?;
        for section in self.tasks() {
            section.config.check()?;
        }
        Ok(())
    }

    fn check_applied_is_alone(&self) -> Result<()> {
        let mut keys = self.source.keys();
        match keys.find(|key| !matches!(key.as_str(), "name" | "applied")) {
            Some(key) => Err(Error::Settings(format!(
                "[applied] trains no vectors, so `{key}` has no use beside it; remove one of them"
            ))),
            None => Ok(()),
        }
    }

    fn check_systems(&self) -> Result<()> {
        if let Some(sphrase) = &self.sphrase {
            sphrase.check()?;
        }
        if let Some(beyond) = &self.beyond {
            beyond.check()?;
            if self.sphrase.is_some() || self.generalized.is_some() {
                return Err(Error::Settings(
                    "[beyond] has a report of its own; \
                     set `sphrase` and `generalized` to false beside it"
                        .into(),
                ));
            }
        }
        if let Some(grid) = &self.grid {
            grid.check()?;
        }
        if let Some(generalized) = &self.generalized {
            generalized.check()?;
        }
        if let Some(sensitivity) = &self.sensitivity {
            if self.grid.is_some() || self.beyond.is_some() {
                return Err(Error::Settings(
                    "[sensitivity] varies the papers' own systems; set `grid` and `beyond` to false beside it".into(),
                ));
            }
            sensitivity.check(&self.plain_recipes(), self.tasks())?;
        }
        Ok(())
    }
}

/// Serde's message on one line, with a suggestion for a mistyped key or value.
fn explain(error: &toml::de::Error) -> String {
    let mut message = error.to_string().trim().replace('\n', " ");
    // Serde quotes the unknown word first, and then those that it knows.
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    if error.message().starts_with("unknown")
        && let Some(typed) = quoted.next()
    {
        message += &suggestion(typed, quoted);
    }
    message
}

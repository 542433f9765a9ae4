//! An experiment, as data.

mod layers;
mod sections;

use std::path::PathBuf;

use phrasemark_io::{Error, Result, excerpt, suggestion};
use phrasemark_report::Task;
use serde::{Deserialize, Serialize};
use toml::Table;

use self::sections::Sections;
pub(crate) use self::sections::{Section, section};
use crate::beyond::Beyond;
use crate::systems::{CorpusConfig, Generalized, Grid, Sphrase};
use crate::tasks::Config;
use crate::{Assets, DataRef};

/// What to train, on which text, and how to test it. `docs/profiles.md` lists every key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    name: String,
    pub(crate) corpus: CorpusConfig,
    #[serde(default)]
    pub(crate) vectors: phrasemark_trainer::Settings,
    pub(crate) sphrase: Option<Sphrase>,
    pub(crate) grid: Option<Grid>,
    pub(crate) generalized: Option<Generalized>,
    pub(crate) beyond: Option<Beyond>,
    #[serde(flatten)]
    tasks: Sections,
    /// What it was read from, with its paths whole.
    #[serde(skip)]
    pub(crate) source: Table,
    /// Its own TOML file, and those that it extends.
    #[serde(skip)]
    files: Vec<PathBuf>,
}

impl Profile {
    /// Reads a built-in profile by its name, or a TOML file, and then applies `changes`.
    ///
    /// Each change is a line of TOML, such as `ner.tagger.epochs = 5`. It replaces the key's value.
    pub fn load(name: &str, changes: &[String], assets: &Assets) -> Result<Self> {
        let mut files = Vec::new();
        let table = layers::read(name, changes, assets, &mut files)?;
        Ok(Self {
            files,
            ..Self::from_table(name, table)?
        })
    }

    /// The TOML files that it was read from, and all the data that it names, as paths or as `data:NAME`.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let data = self.data().into_iter().map(|data| &data.0);
        let partners = data
            .clone()
            .filter_map(|file| phrasemark_labels::brat_partner(file));
        self.files
            .iter()
            .chain(data)
            .cloned()
            .chain(partners)
            .collect()
    }

    /// `name` stands for it in errors.
    pub(crate) fn from_table(name: &str, table: Table) -> Result<Self> {
        let profile: Self = table
            .clone()
            .try_into()
            .map_err(|error: toml::de::Error| Error::in_file(name, explain(&error)))?;
        profile
            .check()
            .map_err(|error| Error::in_file(name, error.to_string()))?;
        Ok(Self {
            source: table,
            ..profile
        })
    }

    /// The name that results and ranges go by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the data is real, and not the built-in sample.
    pub fn is_evidence(&self) -> bool {
        !self.data().iter().any(|data| data.is_sample())
    }

    /// The tasks that this profile has settings for.
    pub(crate) fn tasks(&self) -> Vec<(Task, &dyn Config)> {
        self.tasks
            .0
            .iter()
            .map(|(task, section)| (*task, &*section.config))
            .collect()
    }

    /// Everything that a run reads, with the corpus last since it is the largest.
    pub(crate) fn data(&self) -> Vec<&DataRef> {
        let second_paper = self
            .generalized
            .iter()
            .flat_map(|section| section.lexicon.iter().chain(&section.text));
        self.tasks()
            .into_iter()
            .flat_map(|(_, config)| config.data())
            .chain(second_paper)
            .chain(self.beyond.iter().flat_map(|section| &section.lexicon))
            .chain(&self.corpus.phrase_lists)
            .chain(&self.corpus.text)
            .collect()
    }

    fn check(&self) -> Result<()> {
        if !self.name.starts_with(char::is_alphanumeric) || self.name.contains(['/', '\\']) {
            return Err(Error::Settings(format!(
                "the name {} must start with a letter or digit, and hold no slash",
                excerpt(&self.name)
            )));
        }
        self.vectors.check()?;
        self.corpus.check()?;
        self.sphrase.iter().try_for_each(Sphrase::check)?;
        self.beyond.iter().try_for_each(Beyond::check)?;
        if self.beyond.is_some() && (self.sphrase.is_some() || self.generalized.is_some()) {
            return Err(Error::Settings(
                "[beyond] has a report of its own; set `sphrase` and `generalized` to false beside it".into(),
            ));
        }
        self.grid.iter().try_for_each(Grid::check)?;
        self.generalized.iter().try_for_each(Generalized::check)?;
        self.tasks()
            .into_iter()
            .try_for_each(|(_, config)| config.check())
    }
}

/// Serde quotes an unknown key or value first, and then those that it knows.
fn explain(error: &toml::de::Error) -> String {
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    let near = quoted
        .next()
        .filter(|_| error.message().starts_with("unknown"))
        .map(|typed| suggestion(typed, quoted));
    error.to_string().trim().replace('\n', " ") + &near.unwrap_or_default()
}

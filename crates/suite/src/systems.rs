//! The systems that a profile names, and the recipe of each of their tables.

use phrasemark_corpus::{Boundaries, Format};
use phrasemark_io::{Error, Result};
use phrasemark_report::Group;
use phrasemark_table::Selection;
use phrasemark_trainer::{Model, Settings};
use serde::{Deserialize, Serialize};

use crate::{DataRef, Profile};

/// A profile's `[corpus]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CorpusConfig {
    pub text: Vec<DataRef>,
    #[serde(default)]
    pub format: Format,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text_field: Option<String>,
    /// Lists of phrases to mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub phrase_lists: Vec<DataRef>,
    /// How to read those lists.
    #[serde(default, skip_serializing_if = "Selection::is_empty")]
    pub phrase_columns: Selection,
    pub max_tokens: Option<u64>,
    #[serde(default)]
    pub drop_repeats: bool,
    #[serde(default)]
    pub lowercase: bool,
    #[serde(default)]
    pub zero_digits: bool,
}

impl CorpusConfig {
    pub fn check(&self) -> Result<()> {
        Error::unless_within(
            "the number of files in corpus.text",
            self.text.len(),
            1..=1_000_000,
        )
    }
}

/// A profile's `[sphrase]`: the first paper's systems, with the settings in `[vectors]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sphrase {
    models: Vec<Model>,
    seeds: u64,
}

pub(crate) fn check_distinct<T: PartialEq>(key: &str, items: &[T]) -> Result<()> {
    if items.is_empty() || (1..items.len()).any(|at| items[..at].contains(&items[at])) {
        return Err(Error::Settings(format!(
            "{key} must list at least one, and each only once"
        )));
    }
    Ok(())
}

fn check_window_models(key: &str, models: &[Model]) -> Result<()> {
    if let Some(model) = models
        .iter()
        .find(|model| matches!(model, Model::Skipb | Model::Lexicon))
    {
        return Err(Error::Settings(format!(
            "{key} lists {model}, which belongs in generalized.systems"
        )));
    }
    check_distinct(key, models)
}

impl Sphrase {
    pub fn check(&self) -> Result<()> {
        check_window_models("sphrase.models", &self.models)?;
        Error::unless_within("sphrase.seeds", self.seeds, 1..=1000)
    }
}

/// A profile's `[grid]`: models by windows, with one seed each, on the start of the corpus.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grid {
    models: Vec<Model>,
    windows: Vec<usize>,
    max_tokens: Option<u64>,
}

impl Grid {
    pub fn check(&self) -> Result<()> {
        check_window_models("grid.models", &self.models)?;
        check_distinct("grid.windows", &self.windows)?;
        self.windows.iter().try_for_each(|window| {
            Error::unless_within("a window in grid.windows", *window, 1..=100)
        })
    }
}

/// The second paper's systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SecondPaper {
    Word2vec,
    /// k = 2.
    Skipb,
    /// 2 ≤ k ≤ 3.
    SkipbK3,
    Lexicon,
}

/// A profile's `[generalized]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Generalized {
    systems: Vec<SecondPaper>,
    seeds: u64,
    /// A corpus of its own, in place of the first paper's.
    #[serde(default)]
    pub text: Vec<DataRef>,
    #[serde(default)]
    lowercase: bool,
    #[serde(default)]
    pub lexicon: Vec<DataRef>,
    #[serde(default)]
    vectors: Settings,
}

impl Generalized {
    pub fn check(&self) -> Result<()> {
        check_distinct("generalized.systems", &self.systems)?;
        if self.systems.contains(&SecondPaper::Lexicon) && self.lexicon.is_empty() {
            return Err(Error::Settings(
                "the lexicon system needs its sources in generalized.lexicon".into(),
            ));
        }
        Error::unless_within("generalized.seeds", self.seeds, 1..=1000)?;
        self.vectors.check()
    }
}

/// One table of vectors to train.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub group: Group,
    pub system: String,
    pub model: Model,
    pub settings: Settings,
    pub seed: u64,
    pub boundaries: Boundaries,
    /// Whether its lexicon is filtered.
    pub filter: bool,
}

impl Profile {
    /// Every table that this profile can train.
    pub(crate) fn recipes(&self) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        let mut add = |group, system: &str, model, settings: &Settings, seeds| {
            recipes.extend((1..=seeds).map(|seed| Recipe {
                group,
                system: system.into(),
                model,
                settings: settings.clone(),
                seed,
                boundaries: Boundaries::Marked,
                filter: false,
            }));
        };
        for section in self.sphrase.iter() {
            section.models.iter().for_each(|&model| {
                add(
                    Group::Sphrase,
                    model.name(),
                    model,
                    &self.vectors,
                    section.seeds,
                )
            });
        }
        for (grid, &window) in self
            .grid
            .iter()
            .flat_map(|grid| grid.windows.iter().map(move |window| (grid, window)))
        {
            let mut settings = self.vectors.clone();
            settings.window = window;
            grid.models
                .iter()
                .for_each(|&model| add(Group::Grid, model.name(), model, &settings, 1));
        }
        for (section, system) in self
            .generalized
            .iter()
            .flat_map(|section| section.systems.iter().map(move |system| (section, system)))
        {
            let (name, model, mut settings);
            settings = section.vectors.clone();
            (name, model, settings.skip) = match system {
                SecondPaper::Word2vec => ("word2vec", Model::Word2vec, 2),
                SecondPaper::Skipb => ("skipb", Model::Skipb, 2),
                SecondPaper::SkipbK3 => ("skipb-k3", Model::Skipb, 3),
                SecondPaper::Lexicon => ("lexicon", Model::Lexicon, 2),
            };
            add(Group::Generalized, name, model, &settings, section.seeds);
        }
        recipes.extend(
            self.beyond
                .iter()
                .flat_map(|section| section.recipes(&self.vectors)),
        );
        recipes
    }

    /// The text that a group trains on.
    pub(crate) fn corpus_of(&self, group: Group) -> CorpusConfig {
        let mut corpus = self.corpus.clone();
        let most = match group {
            Group::Grid => self.grid.as_ref().and_then(|grid| grid.max_tokens),
            Group::Beyond => self.beyond.as_ref().and_then(|beyond| beyond.max_tokens),
            _ => None,
        };
        corpus.max_tokens = most.into_iter().chain(corpus.max_tokens).min();
        if let (Group::Generalized, Some(section)) = (group, &self.generalized) {
            corpus.lowercase = section.lowercase;
            if !section.text.is_empty() {
                (corpus.text, corpus.format) = (section.text.clone(), Format::Auto);
            }
        }
        corpus
    }
}

//! The sections of a profile that list the two papers' systems.

use phrasemark_corpus::Format;
use phrasemark_io::internal::check_range;
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::{Group, Method, SystemInfo, SystemRole};
use phrasemark_trainer::{Model, Settings};
use serde::{Deserialize, Serialize};

use crate::data::DataRef;
use crate::distinct::check_distinct;
use crate::systems::{Need, SystemSpec};
use crate::training::{CorpusSection, LexiconRecipe, Recipe, Text};

pub(super) const MAX_SEEDS: u64 = 1000;

/// The published system that a model is, if it is trained with nothing added.
pub(super) fn method_of(model: Model, settings: &Settings) -> Option<Method> {
    match model {
        Model::Word2vec => Some(Method::Word2vec),
        Model::Sphrase => Some(Method::Sphrase),
        Model::SphraseR => Some(Method::SphraseR),
        Model::SphraseNu => Some(Method::SphraseNu),
        Model::Placebo => Some(Method::Placebo),
        Model::Skipb if settings.skip == 2 => Some(Method::Skipb),
        Model::Skipb => Some(Method::SkipbK3),
        Model::Lexicon => Some(Method::Lexicon),
        _ => None,
    }
}

/// The recipe of a model under its usual name, entered for the uses in `offers`.
fn recipe(model: Model, settings: Settings, text: &Text, offers: &[Need]) -> Recipe {
    let info = match method_of(model, &settings) {
        Some(method) => SystemInfo::of(method),
        None => SystemInfo::new(model.name(), SystemRole::Vectors),
    };
    Recipe {
        system: SystemSpec {
            info,
            offers: offers.into(),
            window: None,
        },
        text: text.clone(),
        model,
        settings,
        lexicon: LexiconRecipe::default(),
        seed: Some(1),
        seed_offset: 0,
    }
}

fn check_window_models(key: &str, models: &[Model]) -> Result<()> {
    for model in models {
        if matches!(model, Model::Skipb | Model::Lexicon) {
            return Err(Error::Settings(format!(
                "{key} lists {model}, which belongs in generalized.systems"
            )));
        }
    }
    check_distinct(key, models)
}

/// A profile's `[sphrase]`: the first paper's systems, with the settings in `[vectors]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sphrase {
    models: Vec<Model>,
    seeds: u64,
}

impl Sphrase {
    pub fn check(&self) -> Result<()> {
        check_window_models("sphrase.models", &self.models)?;
        check_range("sphrase.seeds", self.seeds, 1..=MAX_SEEDS)
    }

    pub fn recipes(&self, text: &Text, settings: &Settings) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        for &model in &self.models {
            let recipe = recipe(model, settings.clone(), text, &[Need::Words, Need::Tokens]);
            recipes.extend(recipe.seeds(self.seeds));
        }
        recipes
    }
}

/// A profile's `[grid]`: models by windows, with one seed each, on the start of the corpus.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grid {
    models: Vec<Model>,
    windows: Vec<usize>,
    max_tokens: Option<u64>,
}

impl Grid {
    pub fn check(&self) -> Result<()> {
        check_window_models("grid.models", &self.models)?;
        check_distinct("grid.windows", &self.windows)?;
        for &window in &self.windows {
            check_range("a window in grid.windows", window, 1..=100)?;
        }
        Ok(())
    }

    pub fn recipes(&self, corpus: &CorpusSection, settings: &Settings) -> Vec<Recipe> {
        let text = Text::new(Group::Grid, corpus.clone()).limited_to(self.max_tokens);
        let mut recipes = Vec::new();
        for &window in &self.windows {
            for &model in &self.models {
                let mut recipe = recipe(model, settings.clone(), &text, &[Need::Words]);
                recipe.settings.window = window;
                recipe.system.window = Some(window);
                recipes.push(recipe);
            }
        }
        recipes
    }
}

/// The second paper's systems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GeneralizedSystem {
    Word2vec,
    /// k = 2.
    Skipb,
    /// 2 ≤ k ≤ 3.
    SkipbK3,
    Lexicon,
}

impl GeneralizedSystem {
    fn model(self) -> Model {
        match self {
            Self::Word2vec => Model::Word2vec,
            Self::Skipb | Self::SkipbK3 => Model::Skipb,
            Self::Lexicon => Model::Lexicon,
        }
    }

    /// The farthest apart that a skip-bigram's words may be.
    fn skip(self) -> usize {
        if self == Self::SkipbK3 { 3 } else { 2 }
    }

    /// The uses that the paper tests it on.
    fn offers(self) -> &'static [Need] {
        match self {
            Self::Word2vec => &[Need::Contexts, Need::Sentences],
            Self::Skipb | Self::SkipbK3 => &[Need::Contexts],
            Self::Lexicon => &[Need::Sentences],
        }
    }
}

/// A profile's `[generalized]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Generalized {
    systems: Vec<GeneralizedSystem>,
    seeds: u64,
    /// A corpus of its own, in place of the first paper's.
    #[serde(default)]
    text: Vec<DataRef>,
    #[serde(default)]
    lowercase: bool,
    #[serde(default)]
    lexicon: Vec<DataRef>,
    #[serde(default)]
    vectors: Settings,
}

impl Generalized {
    pub fn check(&self) -> Result<()> {
        check_distinct("generalized.systems", &self.systems)?;
        if self.systems.contains(&GeneralizedSystem::Lexicon) && self.lexicon.is_empty() {
            return Err(Error::Settings(
                "the lexicon system needs its sources in generalized.lexicon".into(),
            ));
        }
        check_range("generalized.seeds", self.seeds, 1..=MAX_SEEDS)?;
        self.vectors.check()
    }

    pub fn data(&self) -> impl Iterator<Item = &DataRef> {
        self.lexicon.iter().chain(&self.text)
    }

    pub fn recipes(&self, corpus: &CorpusSection) -> Vec<Recipe> {
        let mut text = Text::new(Group::Generalized, corpus.clone());
        text.corpus.lowercase = self.lowercase;
        if !self.text.is_empty() {
            text.corpus.text = self.text.clone();
            text.corpus.format = Format::Auto;
        }
        let mut recipes = Vec::new();
        for system in &self.systems {
            let mut settings = self.vectors.clone();
            settings.skip = system.skip();
            let mut recipe = recipe(system.model(), settings, &text, system.offers());
            recipe.lexicon.sources = self.lexicon.clone();
            recipes.extend(recipe.seeds(self.seeds));
        }
        recipes
    }
}

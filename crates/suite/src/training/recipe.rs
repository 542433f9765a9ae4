//! All that settles one table of vectors.

use phrasemark_corpus::{Boundaries, Format};
use phrasemark_report::internal::{Group, TrainingInfo};
use phrasemark_table::Selection;
use phrasemark_trainer::{Model, Settings};
use serde::{Deserialize, Serialize};

use crate::data::DataRef;
use crate::systems::{Need, SystemSpec};

/// A profile's `[corpus]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CorpusSection {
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

/// The text that some systems train on.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    /// The systems that share it. Within a profile, the group and the condition settle `corpus`.
    pub group: Group,
    /// The name of a condition of `[sensitivity]`.
    pub condition: Option<String>,
    pub corpus: CorpusSection,
    pub boundaries: Boundaries,
}

impl Text {
    /// A corpus with the phrases that it marks itself.
    pub fn new(group: Group, corpus: CorpusSection) -> Self {
        Self {
            group,
            condition: None,
            corpus,
            boundaries: Boundaries::Marked,
        }
    }

    /// Only the start of the text, if there is a limit.
    pub fn limited_to(mut self, max_tokens: Option<u64>) -> Self {
        self.corpus.max_tokens = max_tokens.into_iter().chain(self.corpus.max_tokens).min();
        self
    }

    pub fn with_boundaries(self, boundaries: Boundaries) -> Self {
        Self { boundaries, ..self }
    }
}

/// How the lexicon model gets its phrases.
#[derive(Clone, Debug, Default)]
pub(crate) struct LexiconRecipe {
    pub sources: Vec<DataRef>,
    /// Whether pairs that occur together only by chance are dropped.
    pub filter: bool,
}

/// One seed of one system, before it is trained.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub system: SystemSpec,
    pub text: Text,
    pub model: Model,
    pub settings: Settings,
    /// Used by the lexicon model alone.
    pub lexicon: LexiconRecipe,
    /// `None` for a system that has one table, which is trained with seed 1.
    pub seed: Option<u64>,
    /// Training adds this to the seed, by which runs are still paired.
    pub seed_offset: u64,
}

impl Recipe {
    /// The recipe with each seed from 1 to `count`.
    pub fn seeds(self, count: u64) -> impl Iterator<Item = Self> {
        (1..=count).map(move |seed| Self {
            seed: Some(seed),
            ..self.clone()
        })
    }

    pub fn training_seed(&self) -> u64 {
        self.seed.unwrap_or(1) + self.seed_offset
    }

    pub fn offers(&self, need: Need) -> bool {
        self.system.offers.contains(&need)
    }

    /// Whether two recipes of a profile can share their encoded corpus and their lexicon.
    pub fn shares_text_with(&self, other: &Self) -> bool {
        self.text.group == other.text.group
            && self.text.condition == other.text.condition
            && self.text.boundaries == other.text.boundaries
            && self.lexicon.filter == other.lexicon.filter
    }

    /// The settings that a report quotes.
    pub fn info(&self) -> TrainingInfo {
        let settings = &self.settings;
        let objective = serde_json::json!(settings.objective);
        TrainingInfo {
            group: self.text.group,
            text: self.text.corpus.text.iter().map(DataRef::name).collect(),
            dim: settings.dim as u64,
            window: settings.window as u64,
            epochs: settings.epochs.into(),
            objective: objective.as_str().unwrap_or_default().into(),
            max_skip_bigrams: settings.max_skip_bigrams as u64,
        }
    }
}

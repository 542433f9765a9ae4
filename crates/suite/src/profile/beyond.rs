//! A profile's `[beyond]`: named systems that combine a model with a source of phrases, subwords or a filter.

use phrasemark_corpus::Boundaries;
use phrasemark_io::internal::{check_range, excerpt};
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::{Group, SystemInfo, SystemRole, Units};
use phrasemark_trainer::{Model, Settings};
use serde::{Deserialize, Serialize};

use super::papers::{MAX_SEEDS, method_of};
use crate::data::DataRef;
use crate::distinct::check_distinct;
use crate::systems::{Need, SystemSpec};
use crate::tasks::reserved_system_names;
use crate::training::{CorpusSection, LexiconRecipe, Recipe, Text};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Idea {
    name: String,
    model: Model,
    #[serde(default)]
    boundaries: Boundaries,
    #[serde(default)]
    subwords: bool,
    #[serde(default)]
    filter: bool,
    /// The system that it is tested against.
    against: Option<String>,
}

impl Idea {
    /// The flags that it adds to its model.
    fn flags(&self) -> String {
        let mut flags = String::new();
        if self.boundaries != Boundaries::Marked {
            flags += &format!(" --boundaries {}", self.boundaries);
        }
        if self.subwords {
            flags += " --subwords";
        }
        if self.filter {
            flags += " --filter";
        }
        flags
    }

    fn info(&self, role: SystemRole, settings: &Settings) -> SystemInfo {
        let flags = self.flags();
        let mut info = SystemInfo::new(&self.name, role);
        if flags.is_empty() {
            info.method = method_of(self.model, settings);
        }
        info.units = Some(match self.model {
            Model::Word2vec => Units::Words,
            Model::Skipb => Units::SkipBigrams,
            _ => Units::Phrases,
        });
        info.against = self.against.clone();
        info.made_by = Some(format!("train --model {}{flags}", self.model));
        info
    }
}

/// How some of the ideas are trained and tested.
struct Conditions<'a> {
    role: SystemRole,
    text: Text,
    settings: &'a Settings,
    /// The uses that they are entered for, as far as their models allow.
    offers: &'a [Need],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Beyond {
    systems: Vec<Idea>,
    seeds: u64,
    /// `systems` train on the start of the corpus, which leaves time for their seeds.
    max_tokens: Option<u64>,
    /// A system for taggers alone. By default it has one table, from all the text.
    whole: Option<Idea>,
    #[serde(skip_serializing_if = "Option::is_none")]
    whole_seeds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    whole_max_tokens: Option<u64>,
    #[serde(default)]
    pub lexicon: Vec<DataRef>,
}

impl Beyond {
    pub fn check(&self) -> Result<()> {
        let ideas = || self.systems.iter().chain(&self.whole);
        let names: Vec<&str> = ideas().map(|idea| idea.name.as_str()).collect();
        let all_names = [names.clone(), reserved_system_names()].concat();
        check_distinct("beyond.systems, with the baselines' names,", &all_names)?;
        for idea in ideas() {
            if let Some(fault) = self.fault(idea, &names) {
                let name = excerpt(&idea.name);
                return Err(Error::Settings(format!("the system {name} {fault}")));
            }
        }
        check_range(
            "beyond.whole_seeds",
            self.whole_seeds.unwrap_or(1),
            1..=MAX_SEEDS,
        )?;
        check_range("beyond.seeds", self.seeds, 1..=MAX_SEEDS)
    }

    /// What is wrong with one idea, given the names of all.
    fn fault(&self, idea: &Idea, names: &[&str]) -> Option<&'static str> {
        if let Some(rival) = idea.against.as_deref()
            && (rival == idea.name || !names.contains(&rival))
        {
            Some("is held against no other system of the list")
        } else if idea.model == Model::Lexicon && self.lexicon.is_empty() {
            Some("needs its sources in beyond.lexicon")
        } else if idea.filter && idea.model != Model::Lexicon {
            Some("has a filter, which only the lexicon model takes")
        } else {
            None
        }
    }

    pub fn recipes(&self, corpus: &CorpusSection, settings: &Settings) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        let compared = Conditions {
            role: SystemRole::VectorIdea,
            text: Text::new(Group::Beyond, corpus.clone()).limited_to(self.max_tokens),
            settings,
            offers: &Need::ALL,
        };
        for idea in &self.systems {
            recipes.extend(self.recipe(idea, &compared).seeds(self.seeds));
        }
        if let Some(idea) = &self.whole {
            let whole = Conditions {
                role: SystemRole::BaseVectors,
                text: Text::new(Group::Whole, corpus.clone()).limited_to(self.whole_max_tokens),
                settings,
                offers: &[Need::Tokens],
            };
            let recipe = self.recipe(idea, &whole);
            match self.whole_seeds {
                Some(seeds) => recipes.extend(recipe.seeds(seeds)),
                None => recipes.push(recipe),
            }
        }
        recipes
    }

    fn recipe(&self, idea: &Idea, conditions: &Conditions) -> Recipe {
        let mut settings = conditions.settings.clone();
        settings.subwords = idea.subwords.then(|| settings.subwords.unwrap_or_default());
        let mut offers = conditions.offers.to_vec();
        if idea.model == Model::Skipb {
            // Its words are trained only as parts of skip-bigrams.
            offers.retain(|need| *need == Need::Contexts);
        }
        Recipe {
            system: SystemSpec {
                info: idea.info(conditions.role, &settings),
                offers,
                window: None,
            },
            text: conditions.text.clone().with_boundaries(idea.boundaries),
            model: idea.model,
            settings,
            lexicon: LexiconRecipe {
                sources: self.lexicon.clone(),
                filter: idea.filter,
            },
            seed: None,
            seed_offset: 0,
        }
    }
}

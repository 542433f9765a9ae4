//! A profile's `[beyond]`: named systems that combine a model with a source of phrases, subwords or a filter.

use phrasemark_corpus::Boundaries;
use phrasemark_io::{Error, Result, excerpt};
use phrasemark_report::{Group, Idea};
use phrasemark_trainer::{Model, Settings};
use serde::{Deserialize, Serialize};

use crate::DataRef;
use crate::systems::{Recipe, check_distinct};
use crate::tasks::baselines;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct System {
    name: String,
    model: Model,
    #[serde(default)]
    boundaries: Boundaries,
    #[serde(default)]
    subwords: bool,
    #[serde(default)]
    filter: bool,
    against: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Beyond {
    systems: Vec<System>,
    seeds: u64,
    /// `systems` train on the start of the corpus, which pays for their seeds.
    pub max_tokens: Option<u64>,
    /// One table from all the text, for taggers alone.
    whole: Option<System>,
    #[serde(default)]
    pub lexicon: Vec<DataRef>,
}

impl Beyond {
    fn all(&self) -> impl Iterator<Item = &System> {
        self.systems.iter().chain(&self.whole)
    }

    pub fn check(&self) -> Result<()> {
        let names: Vec<&str> = self.all().map(|system| &*system.name).collect();
        check_distinct(
            "beyond.systems, with the baselines' names,",
            &Vec::from_iter(names.iter().copied().chain(baselines())),
        )?;
        for System {
            name,
            model,
            filter,
            against,
            ..
        } in self.all()
        {
            let fault = match model {
                _ if against
                    .as_deref()
                    .is_some_and(|rival| rival == name || !names.contains(&rival)) =>
                {
                    "is held against no other system of the list"
                }
                Model::Lexicon if self.lexicon.is_empty() => "needs its sources in beyond.lexicon",
                _ if *filter && *model != Model::Lexicon => {
                    "has a filter, which only the lexicon model takes"
                }
                _ => continue,
            };
            return Err(Error::Settings(format!(
                "the system {} {fault}",
                excerpt(name)
            )));
        }
        Error::unless_within("beyond.seeds", self.seeds, 1..=1000)
    }

    pub fn recipes(&self, shared: &Settings) -> impl Iterator<Item = Recipe> {
        let parts = self
            .systems
            .iter()
            .map(|system| (system, Group::Beyond, self.seeds));
        let all = parts.chain(self.whole.iter().map(|system| (system, Group::Whole, 1)));
        all.flat_map(
            move |(
                &System {
                    ref name,
                    model,
                    boundaries,
                    subwords,
                    filter,
                    ..
                },
                group,
                seeds,
            )| {
                let mut settings = shared.clone();
                settings.subwords = subwords.then(|| shared.subwords.unwrap_or_default());
                (1..=seeds).map(move |seed| Recipe {
                    group,
                    system: name.clone(),
                    model,
                    settings: settings.clone(),
                    seed,
                    boundaries,
                    filter,
                })
            },
        )
    }

    pub fn ideas(&self) -> impl Iterator<Item = Idea> {
        self.all().map(
            |System {
                 name,
                 model,
                 boundaries,
                 subwords,
                 filter,
                 against,
             }| {
                let flags = [
                    (
                        *boundaries != Boundaries::Marked,
                        format!(" --boundaries {boundaries}"),
                    ),
                    (*subwords, " --subwords".into()),
                    (*filter, " --filter".into()),
                ];
                let flags: String = flags
                    .into_iter()
                    .filter_map(|(given, flag)| given.then_some(flag))
                    .collect();
                Idea {
                    system: name.clone(),
                    against: against.clone(),
                    how: format!("train --model {model}{flags}"),
                }
            },
        )
    }
}

//! Named entities.

mod breakdown;
mod step;

use std::collections::BTreeMap;

use phrasemark_io::{Error, Result};
use phrasemark_ner::{Columns, Feature, NameList, Settings};
use phrasemark_report::{Curve, Group, Key, Results, Run, Task, rounded};
use phrasemark_trainer::Model;
use serde::{Deserialize, Serialize};

use self::breakdown::Scorer;
use self::step::{Sets, Tag};
use super::{Config, HeldOut, Job, Part, percent, places_of};
use crate::systems::check_distinct;
use crate::table::Table;
use crate::{DataRef, Store, Suite};

/// Seconds for a training token in an epoch, on the machine that `docs/benchmarks.md` describes:
/// for the paper's tagger, and for one with features.
const COST: [f64; 2] = [16e-6, 65e-6];
/// The name of the development set in results.
const DEV: &str = "dev";

/// A profile's `[ner]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ner {
    train: DataRef,
    /// By default it is split off from `train`.
    dev: Option<DataRef>,
    test: BTreeMap<String, DataRef>,
    /// Taggers for each system, spread evenly over its tables of vectors.
    seeds: u64,
    #[serde(default)]
    tagger: Settings,
    /// Those of the user's own files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns: Option<Columns>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    strong: Vec<Strong>,
}

/// A row for the tagger of `ner train`, whole or with some features left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Strong {
    name: String,
    /// The system whose vectors it takes.
    vectors: String,
    seeds: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    with: Vec<Feature>,
    #[serde(default)]
    without: Vec<Feature>,
    epochs: Option<u32>,
    against: Option<String>,
}

impl Strong {
    fn settings(&self) -> Settings {
        let mut settings = Settings::strong().with_features(&self.with, &self.without);
        settings.epochs = self.epochs.unwrap_or(settings.epochs);
        settings
    }

    fn how(&self) -> String {
        let named = self
            .with
            .iter()
            .map(|added| ("with", added))
            .chain(self.without.iter().map(|left| ("without", left)));
        let flags = named.map(|(flag, feature)| format!(" --{flag} {feature:?}").to_lowercase());
        let flags = self
            .epochs
            .map(|epochs| format!(" --epochs {epochs}"))
            .into_iter()
            .chain(flags);
        format!(
            "ner train{}, on the vectors of {}",
            String::from_iter(flags),
            self.vectors
        )
    }
}

/// One tagger to train.
struct Planned {
    row: String,
    /// Its table's place among the task's.
    table: usize,
    settings: Settings,
    seed: u64,
}

impl Planned {
    fn step(&self, table: &Table, sets: Sets, suite: &Suite) -> Tag {
        let table = Table {
            system: self.row.clone(),
            ..table.clone()
        };
        Tag {
            table,
            sets,
            settings: self.settings.clone(),
            seed: self.seed,
            level: suite.level,
        }
    }
}

impl Ner {
    /// Every tagger, given each table's system.
    fn taggers(&self, systems: &[&str]) -> Result<Vec<Planned>> {
        let plain = systems
            .chunk_by(|a, b| a == b)
            .map(|own| (own[0], own[0], self.tagger.clone(), self.seeds));
        let strong = self
            .strong
            .iter()
            .map(|row| (&*row.name, &*row.vectors, row.settings(), row.seeds));
        let (rows, mut taggers) = (Vec::from_iter(plain.chain(strong)), Vec::new());
        check_distinct(
            "ner.strong, with the systems' names,",
            &Vec::from_iter(rows.iter().map(|row| row.0)),
        )?;
        for (row, vectors, settings, seeds) in rows {
            let own = places_of(systems, vectors, "ner.strong")?;
            taggers.extend((0..seeds).map(|at| Planned {
                row: row.into(),
                table: own[at as usize * own.len() / seeds as usize],
                settings: settings.clone(),
                seed: at + 1,
            }));
        }
        Ok(taggers)
    }

    /// The names of the sets that are scored.
    fn scored(&self) -> impl Iterator<Item = &str> {
        [DEV]
            .into_iter()
            .chain(self.test.keys().map(String::as_str))
    }

    fn sets(&self, suite: &Suite) -> Result<Sets> {
        let file = |data: &DataRef| {
            Ok((
                suite.resolve(data)?,
                self.columns
                    .clone()
                    .filter(|_| !data.is_listed())
                    .unwrap_or_default(),
            ))
        };
        Ok(Sets {
            files: self.data().into_iter().map(file).collect::<Result<_>>()?,
            splits_dev: self.dev.is_none(),
        })
    }
}

impl Config for Ner {
    fn check(&self) -> Result<()> {
        if self.test.contains_key(DEV) {
            return Err(Error::Settings(format!(
                "`{DEV}` names the development set; give the set in ner.test another name"
            )));
        }
        Error::unless_within("ner.seeds", self.seeds, 1..=1000)?;
        for row in &self.strong {
            Error::unless_within("the seeds of a row of ner.strong", row.seeds, 1..=1000)?;
            row.settings().check()?;
        }
        self.tagger.check()
    }

    fn wants(&self, group: Group, model: Model) -> bool {
        matches!(group, Group::Sphrase | Group::Beyond | Group::Whole) && model != Model::Skipb
    }

    fn data(&self) -> Vec<&DataRef> {
        [&self.train]
            .into_iter()
            .chain(&self.dev)
            .chain(self.test.values())
            .collect()
    }

    fn held_out(&self, suite: &Suite) -> Result<Vec<HeldOut>> {
        Ok(self
            .sets(suite)?
            .files
            .into_iter()
            .map(|(file, columns)| HeldOut::Entities(file, columns))
            .collect())
    }

    fn parts(&self, systems: &[&str], store: &Store) -> Result<Vec<Part<'_>>> {
        // A line of a CoNLL file takes about 16 bytes.
        let tokens = store.size(&self.train).unwrap_or(0) as f64 / 16.0;
        let part = |tagger: Planned| Part {
            name: format!("{}-{}", tagger.row, tagger.seed),
            table: tagger.table,
            seconds: tokens
                * f64::from(tagger.settings.epochs)
                * COST[usize::from(!tagger.settings.features.is_empty())],
            run: Box::new(move |suite, table| {
                suite
                    .cache
                    .run(tagger.step(table, self.sets(suite)?, suite))
                    .map(drop)
            }),
        };
        Ok(self.taggers(systems)?.into_iter().map(part).collect())
    }

    fn run(&self, job @ Job { suite, tables, .. }: &Job, results: &mut Results) -> Result<()> {
        let files = self.sets(suite)?;
        let (training, sets) = files.read()?;
        if files.splits_dev {
            log::info!(
                "{} sentences of {} are split off to pick each tagger's epoch",
                sets[0].sentences.len(),
                self.train.name()
            );
        }
        sets.iter().for_each(|set| set.warn_of_new_kinds(&training));

        for row in &self.strong {
            job.note_idea(
                results,
                &row.name,
                row.against.as_ref().unwrap_or(&row.vectors),
                row.how(),
            );
        }
        let (scorer, taggers) = (Scorer::new(&training), self.taggers(&job.systems())?);
        let steps = Vec::from_iter(
            taggers
                .iter()
                .map(|tagger| tagger.step(&tables[tagger.table], files.clone(), suite)),
        );
        for (Tag { table, seed, .. }, done) in steps.iter().zip(suite.cache.run_all(&steps)?) {
            let run = table.run(Some(*seed));
            let dev_f1 = done
                .output
                .epochs
                .iter()
                .map(|epoch| rounded(epoch.dev_f1))
                .collect();
            results.details.curves.push(Curve {
                system: table.system.clone(),
                run,
                dev_f1,
            });
            for ((name, set), tagged) in self.scored().zip(&sets).zip(&done.output.sets) {
                scorer.record(
                    results,
                    table.key(Task::Ner, name, "f1"),
                    run,
                    set,
                    &tagged.spans,
                );
                let entity_tokens = set.entities().map(|(tokens, _)| tokens.len()).sum();
                for (metric, share) in [
                    (
                        "token_coverage",
                        percent(tagged.known_tokens, set.tokens().count()),
                    ),
                    (
                        "entity_token_coverage",
                        percent(tagged.known_entity_tokens, entity_tokens),
                    ),
                ] {
                    results.push(table.key(Task::Ner, name, metric), run, share);
                }
            }
        }
        let names = NameList::new(&training);
        for (name, set) in self.scored().zip(&sets) {
            let spans: Vec<_> = set
                .sentences
                .iter()
                .map(|sentence| names.tag(&sentence.tokens))
                .collect();
            scorer.record(
                results,
                Key::new(Task::Ner, name, "name-list", "f1"),
                Run::default(),
                set,
                &spans,
            );
        }
        Ok(())
    }
}

//! Named entities.

mod breakdown;
mod step;
mod strong;

use std::collections::{BTreeMap, HashSet};

use phrasemark_io::internal::check_range;
use phrasemark_io::{Error, Result};
use phrasemark_labels::internal::warn_of_new_kinds;
use phrasemark_labels::{Columns, NameList};
use phrasemark_ner::Settings;
use phrasemark_report::internal::{
    Curve, DatasetInfo, DatasetRole, Method, Recorder, SystemInfo, TaskInfo, metric, rounded,
};
use phrasemark_report::{Key, Run, Task};
use serde::{Deserialize, Serialize};

pub(crate) use self::breakdown::Predictions;
use self::step::{SplitFiles, Splits, Tagged, TrainAndTag};
use self::strong::StrongTagger;
use super::config::{Part, TaskConfig};
use super::job::{Job, indexes_of};
use super::record::{listed_dataset, percent};
use crate::data::{DataRef, Store};
use crate::distinct::check_distinct;
use crate::runner::Runner;
use crate::systems::{Need, SystemVectors};
use crate::task_data::{HeldOut, LabelFile};

/// The name of the development set in results.
pub(super) const DEV: &str = "dev";
const MAX_SEEDS: u64 = 1000;

/// Seconds for a training token in an epoch, on the machine that `docs/benchmarks.md` describes:
/// for the paper's tagger, and for one with features.
const PLAIN_TOKEN_SECONDS: f64 = 16e-6;
const FEATURES_TOKEN_SECONDS: f64 = 65e-6;
/// About what a line of a CoNLL file takes.
const BYTES_PER_TOKEN: f64 = 16.0;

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
    /// How to read the user's own files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns: Option<Columns>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    strong: Vec<StrongTagger>,
}

/// A row of the results: taggers of one kind on one system's vectors.
struct Row<'a> {
    name: &'a str,
    vectors: &'a str,
    settings: Settings,
    seeds: u64,
}

/// One tagger to train.
struct PlannedTagger {
    row: String,
    /// The index of its table among the task's.
    table: usize,
    settings: Settings,
    seed: u64,
}

impl PlannedTagger {
    fn step(&self, table: &SystemVectors, files: SplitFiles, runner: &Runner) -> TrainAndTag {
        let mut table = table.clone();
        table.system.info.name = self.row.clone();
        TrainAndTag {
            table,
            files,
            settings: self.settings.clone(),
            seed: self.seed,
            level: runner.level,
        }
    }

    fn seconds(&self, training_tokens: f64) -> f64 {
        let token_seconds = if self.settings.features.is_empty() {
            PLAIN_TOKEN_SECONDS
        } else {
            FEATURES_TOKEN_SECONDS
        };
        training_tokens * f64::from(self.settings.epochs) * token_seconds
    }
}

impl Ner {
    /// The paper's tagger on each system, and then the stronger ones.
    fn rows<'a>(&'a self, systems: &[&'a str]) -> Result<Vec<Row<'a>>> {
        let mut rows = Vec::new();
        for seeds in systems.chunk_by(|a, b| a == b) {
            rows.push(Row {
                name: seeds[0],
                vectors: seeds[0],
                settings: self.tagger.clone(),
                seeds: self.seeds,
            });
        }
        for strong in &self.strong {
            rows.push(Row {
                name: &strong.name,
                vectors: &strong.vectors,
                settings: strong.settings(),
                seeds: strong.seeds,
            });
        }
        let names: Vec<&str> = rows.iter().map(|row| row.name).collect();
        check_distinct("ner.strong, with the systems' names,", &names)?;
        Ok(rows)
    }

    /// Every tagger, given the name of each table's system.
    fn taggers(&self, systems: &[&str]) -> Result<Vec<PlannedTagger>> {
        let mut taggers = Vec::new();
        for row in self.rows(systems)? {
            let tables = indexes_of(systems, row.vectors, "ner.strong")?;
            for index in 0..row.seeds {
                taggers.push(PlannedTagger {
                    row: row.name.into(),
                    table: tables[index as usize * tables.len() / row.seeds as usize],
                    settings: row.settings.clone(),
                    seed: index + 1,
                });
            }
        }
        Ok(taggers)
    }

    /// The names of the sets in [`Splits::scored`].
    fn scored_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(DEV).chain(self.test.keys().map(String::as_str))
    }

    fn resolve(&self, data: &DataRef, runner: &Runner) -> Result<LabelFile> {
        let columns = match &self.columns {
            Some(columns) if !data.is_listed() => columns.clone(),
            _ => Columns::default(),
        };
        Ok(LabelFile {
            file: runner.resolve(data)?,
            columns,
        })
    }

    fn files(&self, runner: &Runner) -> Result<SplitFiles> {
        let resolve = |data| self.resolve(data, runner);
        Ok(SplitFiles {
            train: resolve(&self.train)?,
            dev: self.dev.as_ref().map(resolve).transpose()?,
            test: self.test.values().map(resolve).collect::<Result<_>>()?,
        })
    }

    fn describe(&self, recorder: &mut Recorder) {
        recorder.describe_dataset(DatasetInfo::new(Task::Ner, DEV, DatasetRole::Development));
        for name in self.test.keys() {
            recorder.describe_dataset(listed_dataset(Task::Ner, name, DatasetRole::Test));
        }
        for strong in &self.strong {
            recorder.describe_system(strong.info());
        }
        recorder.describe_system(SystemInfo::of(Method::NameList));
    }
}

impl TaskConfig for Ner {
    fn info(&self) -> TaskInfo {
        TaskInfo::new(Task::Ner, "NER", metric::F1)
    }

    fn need(&self) -> Need {
        Need::Tokens
    }

    fn check(&self) -> Result<()> {
        if self.test.contains_key(DEV) {
            return Err(Error::Settings(format!(
                "`{DEV}` names the development set; give the set in ner.test another name"
            )));
        }
        check_range("ner.seeds", self.seeds, 1..=MAX_SEEDS)?;
        for row in &self.strong {
            check_range("the seeds of a row of ner.strong", row.seeds, 1..=MAX_SEEDS)?;
            row.settings().check()?;
        }
        self.tagger.check()
    }

    fn data(&self) -> Vec<&DataRef> {
        let mut data = vec![&self.train];
        data.extend(&self.dev);
        data.extend(self.test.values());
        data
    }

    fn held_out(&self, runner: &Runner) -> Result<Vec<HeldOut>> {
        let held_out = |data| Ok(HeldOut::Entities(self.resolve(data, runner)?));
        self.data().into_iter().map(held_out).collect()
    }

    fn parts(&self, systems: &[&str], store: &Store) -> Result<Vec<Part<'_>>> {
        let tokens = store.size(&self.train).unwrap_or(0) as f64 / BYTES_PER_TOKEN;
        let mut parts = Vec::new();
        for tagger in self.taggers(systems)? {
            parts.push(Part {
                name: format!("{}-{}", tagger.row, tagger.seed),
                table: tagger.table,
                seconds: tagger.seconds(tokens),
                run: Box::new(move |runner, table| {
                    runner
                        .cache
                        .run(tagger.step(table, self.files(runner)?, runner))?;
                    Ok(())
                }),
            });
        }
        Ok(parts)
    }

    fn run(&self, job: &Job, recorder: &mut Recorder) -> Result<()> {
        let files = self.files(job.runner)?;
        let splits = files.read()?;
        if self.dev.is_none() {
            log::info!(
                "{} sentences of {} are split off to pick each tagger's epoch",
                splits.dev.sentences.len(),
                self.train.name()
            );
        }
        for set in splits.scored() {
            warn_of_new_kinds(set, &splits.train);
        }
        self.describe(recorder);

        let mut steps = Vec::new();
        for tagger in self.taggers(&job.system_names())? {
            steps.push(tagger.step(&job.tables[tagger.table], files.clone(), job.runner));
        }
        let scorer = Scorer {
            names: self.scored_names().collect(),
            splits: &splits,
            seen: splits.train.tokens().collect(),
        };
        for (step, done) in steps.iter().zip(job.runner.cache.run_all(&steps)?) {
            scorer.record_tagger(step, &done.output, recorder);
        }
        scorer.record_name_list(recorder);
        Ok(())
    }
}

/// Records scores on the development set and on each test set.
struct Scorer<'a> {
    /// The name of each set in [`Splits::scored`].
    names: Vec<&'a str>,
    splits: &'a Splits,
    /// The training set's tokens.
    seen: HashSet<&'a str>,
}

impl Scorer<'_> {
    fn record_tagger(&self, step: &TrainAndTag, tagged: &Tagged, recorder: &mut Recorder) {
        let table = &step.table;
        let run = Run {
            vector_seed: table.seed,
            task_seed: Some(step.seed),
        };
        recorder.details.curves.push(Curve {
            system: table.name().into(),
            run,
            dev_f1: tagged
                .epochs
                .iter()
                .map(|epoch| rounded(epoch.dev_f1))
                .collect(),
        });
        for ((name, gold), set) in self
            .names
            .iter()
            .zip(self.splits.scored())
            .zip(&tagged.sets)
        {
            let key = table.key(Task::Ner, name, metric::F1);
            let predictions = Predictions {
                key: key.clone(),
                run,
                gold,
                found: &set.spans,
            };
            predictions.record(&self.seen, recorder);

            let coverage = percent(set.known_tokens, gold.tokens().count());
            recorder.push(key.with_metric(metric::TOKEN_COVERAGE), run, coverage);
            let entity_tokens = gold.entities().map(|(tokens, _)| tokens.len()).sum();
            let coverage = percent(set.known_entity_tokens, entity_tokens);
            recorder.push(
                key.with_metric(metric::ENTITY_TOKEN_COVERAGE),
                run,
                coverage,
            );
        }
    }

    fn record_name_list(&self, recorder: &mut Recorder) {
        let list = NameList::new(&self.splits.train);
        for (name, gold) in self.names.iter().zip(self.splits.scored()) {
            let sentences = gold.sentences.iter();
            let found: Vec<_> = sentences
                .map(|sentence| list.tag(&sentence.tokens))
                .collect();
            let predictions = Predictions {
                key: Key::new(Task::Ner, name, Method::NameList.name(), metric::F1),
                run: Run::default(),
                gold,
                found: &found,
            };
            predictions.record(&self.seen, recorder);
        }
    }
}

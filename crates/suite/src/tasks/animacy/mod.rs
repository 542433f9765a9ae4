//! Animacy of markables.

mod step;

use std::collections::BTreeMap;

use phrasemark_classify::{Coreference, Form, Markable};
use phrasemark_io::{Error, Result};
use phrasemark_report::{Group, Key, Results, Run, Task};
use phrasemark_trainer::Model;
use serde::{Deserialize, Serialize};

pub(super) use self::step::COMBINATIONS;
use self::step::{Classify, Combine, Cover, kept_markables, only_kept};
use super::{Config, HeldOut, Job, neighbours, percent, record_fit};
use crate::table::Table;
use crate::{DataRef, Suite};

/// The dataset under which the mean over corpora is recorded.
const MEAN: &str = "mean";

/// A profile's `[animacy]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Animacy {
    sets: BTreeMap<String, DataRef>,
    folds: usize,
    /// Someone else's word vectors: the paper's Collobert row.
    outside: Option<DataRef>,
    /// Skip-bigrams whose neighbours are listed.
    #[serde(default)]
    neighbours: Vec<String>,
    /// A system of skip-bigrams and one of words, to use together.
    #[serde(skip_serializing_if = "Option::is_none")]
    combine: Option<[String; 2]>,
}

impl Config for Animacy {
    fn check(&self) -> Result<()> {
        if self.sets.is_empty() || self.sets.contains_key(MEAN) {
            return Err(Error::Settings(format!(
                "animacy.sets needs at least one corpus, and none named `{MEAN}`"
            )));
        }
        Error::unless_within("animacy.folds", self.folds, 3..=100)
    }

    fn data(&self) -> Vec<&DataRef> {
        self.sets.values().chain(&self.outside).collect()
    }

    fn held_out(&self, suite: &Suite) -> Result<Vec<HeldOut>> {
        Ok(suite
            .resolve_all(self.sets.values())?
            .into_iter()
            .map(HeldOut::Coreference)
            .collect())
    }

    fn wants(&self, group: Group, model: Model) -> bool {
        group == Group::Beyond || (group == Group::Generalized && model != Model::Lexicon)
    }

    fn run(&self, job: &Job, results: &mut Results) -> Result<()> {
        let outside = job
            .suite
            .resolve_all(&self.outside)?
            .into_iter()
            .map(|file| Table::new("outside", None, file));
        let tables: Vec<Table> = job.tables.iter().cloned().chain(outside).collect();
        let corpora = job.suite.resolve_all(self.sets.values())?;
        // A system's seeds share their vocabulary, so its first table speaks for all.
        let systems = tables.chunk_by(|a, b| a.system == b.system);
        let covers: Vec<Cover> = systems
            .map(|system| Cover {
                table: system[0].clone(),
                corpora: corpora.clone(),
            })
            .collect();
        let covered = job.suite.cache.run_all(&covers)?;

        let mut steps = Vec::new();
        for (at, (name, corpus)) in self.sets.keys().zip(&corpora).enumerate() {
            let markables = Coreference::read(&corpus.path)?.markables();
            let mut kept = vec![true; markables.len()];
            for (Cover { table, .. }, covered) in covers
                .iter()
                .zip(covered.iter().map(|done| &done.output[at]))
            {
                let count = covered.iter().filter(|covered| **covered).count();
                results.push(
                    table.key(Task::Animacy, name, "coverage"),
                    Run::default(),
                    percent(count, markables.len()),
                );
                results.note_size(
                    Task::Animacy,
                    name,
                    &format!("covered by {}", table.system),
                    count as u64,
                );
                // Outside vectors take the rows as they are, or adding them would change every score.
                // So do all but the two systems that are combined, since one that joins words covers few.
                let decides = table.system != "outside"
                    && self
                        .combine
                        .as_ref()
                        .is_none_or(|both| both.contains(&table.system));
                kept.iter_mut()
                    .zip(covered)
                    .for_each(|(kept, covered)| *kept &= *covered || !decides);
                if count == 0 && (decides || self.combine.is_none()) {
                    let problem = format!(
                        "{} covers none of its {} markables; check that it has pronouns, and that the vectors are for its language",
                        table.system,
                        markables.len()
                    );
                    return Err(Error::unsuited(&corpus.path, problem));
                }
            }
            for (size, animate) in [("animate", true), ("inanimate", false)] {
                results.note_size(
                    Task::Animacy,
                    name,
                    size,
                    markables
                        .iter()
                        .filter(|markable| markable.animate == animate)
                        .count() as u64,
                );
            }
            steps.extend(tables.iter().cloned().map(Some).chain([None]).map(|table| {
                let export =
                    job.export([name, &table.as_ref().map_or("one-hot".into(), Table::label)]);
                Classify {
                    table,
                    corpus: corpus.clone(),
                    kept: kept.clone(),
                    folds: self.folds,
                    name: name.clone(),
                    export,
                }
            }));
        }
        let outcomes = job.suite.cache.run_all(&steps)?;

        let mut means = vec![0.0; tables.len() + 1];
        for (steps, outcomes) in steps.chunks(means.len()).zip(outcomes.chunks(means.len())) {
            let (name, test) = (
                &steps[0].name,
                Test::new(kept_markables(&steps[0].corpus, &steps[0].kept)?),
            );
            results.note_size(Task::Animacy, name, "rows", test.markables.len() as u64);
            results.note_size(
                Task::Animacy,
                name,
                "balanced test rows",
                test.balanced.len() as u64,
            );
            for ((step, done), mean) in steps.iter().zip(outcomes).zip(&mut means) {
                let (key, run) = identity(step.table.as_ref(), name);
                record_fit(results, &key, run, &done.output);
                *mean += test.record(results, &key, run, &done.output.predictions)
                    / self.sets.len() as f64;
            }
            test.record(
                results,
                &Key::new(Task::Animacy, name, "majority", "accuracy"),
                Run::default(),
                &vec![true; test.markables.len()],
            );
        }
        for (step, mean) in steps.iter().zip(means).filter(|_| self.sets.len() > 1) {
            let (key, run) = identity(step.table.as_ref(), MEAN);
            results.push(key, run, Some(mean));
        }
        if let Some(systems) = &self.combine {
            self.combine(
                job,
                systems,
                steps.iter().filter(|step| step.table.is_none()),
                results,
            )?;
        }
        neighbours::record(job, Task::Animacy, "skipb", &self.neighbours, results)
    }
}

impl Animacy {
    /// These cover every markable, so they train on all. They are scored on each test's rows, and on all.
    fn combine<'s>(
        &self,
        job: &Job,
        [pairs, words]: &[String; 2],
        tests: impl Iterator<Item = &'s Classify>,
        results: &mut Results,
    ) -> Result<()> {
        let seeds = job
            .seeds_of(pairs, "animacy.combine")?
            .into_iter()
            .zip(job.seeds_of(words, "animacy.combine")?);
        for Classify {
            corpus, kept, name, ..
        } in tests
        {
            let step = |way, (pairs, words): (&Table, &Table)| Combine {
                tables: [pairs.clone(), words.clone()],
                way,
                corpus: corpus.clone(),
                folds: self.folds,
            };
            let steps: Vec<Combine> = (0..COMBINATIONS.len())
                .flat_map(|way| seeds.clone().map(move |tables| step(way, tables)))
                .collect();
            let all = Test::new(Coreference::read(&corpus.path)?.markables());
            let same = Test::new(only_kept(all.markables.iter().cloned(), kept));
            for (step, done) in steps.iter().zip(job.suite.cache.run_all(&steps)?) {
                let (key, run) = (
                    Key::new(Task::Animacy, name, COMBINATIONS[step.way], "accuracy"),
                    step.tables[0].run(None),
                );
                let predictions = &done.output.predictions;
                record_fit(results, &key, run, &done.output);
                same.record(
                    results,
                    &key,
                    run,
                    &only_kept(predictions.iter().copied(), kept),
                );
                results.push(
                    key.with_metric("accuracy_all"),
                    run,
                    all.accuracy(predictions),
                );
            }
        }
        for (system, against) in
            COMBINATIONS
                .into_iter()
                .zip([&**pairs, COMBINATIONS[0], COMBINATIONS[1]])
        {
            job.note_idea(
                results,
                system,
                against,
                format!("eval animacy --combine, on the vectors of {pairs} and {words}"),
            );
        }
        Ok(())
    }
}

fn identity(table: Option<&Table>, dataset: &str) -> (Key, Run) {
    (
        Key::new(
            Task::Animacy,
            dataset,
            table.map_or("one-hot", |table| &table.system),
            "accuracy",
        ),
        table.map(|table| table.run(None)).unwrap_or_default(),
    )
}

/// A corpus's rows, and the balanced part of them that is scored.
struct Test {
    markables: Vec<Markable>,
    balanced: Vec<usize>,
}

impl Test {
    /// Takes all of the smaller class, and as many of the larger at even steps through the corpus.
    fn new(markables: Vec<Markable>) -> Self {
        let (animate, inanimate): (Vec<usize>, Vec<usize>) =
            (0..markables.len()).partition(|row| markables[*row].animate);
        let each = animate.len().min(inanimate.len());
        let balanced = [animate, inanimate]
            .iter()
            .flat_map(|class| (0..each).map(|at| class[at * class.len() / each]))
            .collect();
        Self {
            markables,
            balanced,
        }
    }

    fn accuracy(&self, predictions: &[bool]) -> Option<f64> {
        percent(
            self.balanced
                .iter()
                .filter(|row| predictions[**row] == self.markables[**row].animate)
                .count(),
            self.balanced.len(),
        )
    }

    /// Returns the accuracy.
    fn record(&self, results: &mut Results, key: &Key, run: Run, predictions: &[bool]) -> f64 {
        let is_right = |row: &usize| predictions[*row] == self.markables[*row].animate;
        let mut documents = BTreeMap::<usize, [u64; 3]>::new();
        for row in &self.balanced {
            let [gold, found, correct] =
                documents.entry(self.markables[*row].document).or_default();
            (*gold, *found, *correct) =
                (*gold + 1, *found + 1, *correct + u64::from(is_right(row)));
        }
        results.push_counts(
            key.clone(),
            run,
            &documents.into_values().collect::<Vec<_>>(),
        );
        for (name, form) in [
            ("pronouns", Form::Pronoun),
            ("other words", Form::Word),
            ("longer", Form::Longer),
        ] {
            // Each form has a mix of classes of its own, so its score is the mean of their two.
            let recall = |animate: bool| {
                let rows = || {
                    (0..self.markables.len()).filter(|row| {
                        (self.markables[*row].form, self.markables[*row].animate) == (form, animate)
                    })
                };
                percent(rows().filter(is_right).count(), rows().count())
            };
            results.push(
                key.with_metric("accuracy_by_form").within(name),
                run,
                recall(true).zip(recall(false)).map(|(a, b)| a.midpoint(b)),
            );
        }
        self.accuracy(predictions).unwrap_or_default()
    }
}

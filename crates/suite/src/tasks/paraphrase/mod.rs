//! Paraphrase identification.

mod step;

use phrasemark_classify::{Pair, Pairs};
use phrasemark_corpus::{Item, Lexicon, tokenise};
use phrasemark_io::Result;
use phrasemark_report::{Disagreement, Group, Key, Results, Run, Task};
use phrasemark_table::Selection;
use phrasemark_trainer::Model;
use serde::{Deserialize, Serialize};

use self::step::{Classify, Match, Set};
use super::{Config, HeldOut, Job, neighbours, percent, record_fit};
use crate::{DataRef, Suite};

/// A profile's `[paraphrase]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paraphrase {
    /// The name in results. The pairs that hold a phrase go by this with `-phrases` added.
    name: String,
    train: DataRef,
    test: DataRef,
    /// Phrases whose neighbours are listed.
    #[serde(default)]
    neighbours: Vec<String>,
    /// Adds the classifier that matches the sentences' parts: with no vectors, and with this system's.
    #[serde(skip_serializing_if = "Option::is_none")]
    align: Option<String>,
    /// Those of the user's own files.
    #[serde(default, skip_serializing_if = "Selection::is_empty")]
    columns: Selection,
}

impl Config for Paraphrase {
    fn data(&self) -> Vec<&DataRef> {
        vec![&self.train, &self.test]
    }

    fn held_out(&self, suite: &Suite) -> Result<Vec<HeldOut>> {
        self.data()
            .into_iter()
            .map(|data| suite.select(data, &self.columns).map(HeldOut::Pairs))
            .collect()
    }

    fn wants(&self, group: Group, model: Model) -> bool {
        matches!(group, Group::Generalized | Group::Beyond) && model != Model::Skipb
    }

    fn run(&self, job: &Job, results: &mut Results) -> Result<()> {
        let all = Set {
            name: self.name.clone(),
            files: [
                job.suite.select(&self.train, &self.columns)?,
                job.suite.select(&self.test, &self.columns)?,
            ],
            only_with: None,
        };
        let lexicon = job.tables.iter().find_map(|table| table.lexicon.clone());
        let phrasal = lexicon.map(|lexicon| Set {
            name: format!("{}-phrases", self.name),
            only_with: Some(lexicon),
            ..all.clone()
        });
        if let Some(system) = &self.align {
            align(job, system, &all, results)?;
        }
        for set in [all].into_iter().chain(phrasal) {
            let [train, test] = set.read()?;
            if set.only_with.is_some() && (test.pairs.is_empty() || train.pairs.is_empty()) {
                log::warn!(
                    "{}: it or its training set has no pair that holds a phrase, so only the whole set is scored",
                    test.path.display()
                );
                continue;
            }
            let step = |table: &crate::table::Table| Classify {
                table: table.clone(),
                set: set.clone(),
                export: job.export([&set.name, &table.label()]),
            };
            let outcomes = job
                .suite
                .cache
                .run_all(&job.tables.iter().map(step).collect::<Vec<_>>())?;
            if test
                .pairs
                .iter()
                .all(|pair| pair.same == test.pairs[0].same)
            {
                log::warn!(
                    "{}: its pairs in {} are all of one class, so its scores say little",
                    test.path.display(),
                    set.name
                );
            }
            for (table, done) in job.tables.iter().zip(&outcomes) {
                let (key, run, predictions) = (
                    table.key(Task::Paraphrase, &set.name, "accuracy"),
                    table.run(None),
                    &done.output.predictions,
                );
                if predictions
                    .iter()
                    .all(|prediction| *prediction == predictions[0])
                {
                    log::warn!("{key}: the classifier predicts only one class");
                }
                record_fit(results, &key, run, &done.output);
                record(results, &key, run, &test, predictions);
            }
            record(
                results,
                &Key::new(Task::Paraphrase, &set.name, "always-yes", "accuracy"),
                Run::default(),
                &test,
                &vec![true; test.pairs.len()],
            );
            results.note_size(
                Task::Paraphrase,
                &set.name,
                "training pairs",
                train.pairs.len() as u64,
            );
            results.note_size(
                Task::Paraphrase,
                &set.name,
                "test pairs",
                test.pairs.len() as u64,
            );

            let first = |phrases: bool| {
                job.tables
                    .iter()
                    .position(|table| table.lexicon.is_some() == phrases)
                    .map(|at| &outcomes[at].output.predictions)
            };
            if let (Some(file), Some(words), Some(phrases), None) = (
                &set.only_with,
                first(false),
                first(true),
                &job.profile.beyond,
            ) {
                let lexicon = Lexicon::read(file.lines()?)?;
                let differing = test
                    .pairs
                    .iter()
                    .zip(words.iter().zip(phrases))
                    .filter(|(_, (words, phrases))| words != phrases);
                results.details.disagreements.extend(
                    differing.map(|(pair, (words, _))| disagreement(pair, *words, &lexicon)),
                );
            }
        }
        neighbours::record(job, Task::Paraphrase, "lexicon", &self.neighbours, results)
    }
}

fn align(job: &Job, system: &str, set: &Set, results: &mut Results) -> Result<()> {
    let tables = [None].into_iter().chain(
        job.seeds_of(system, "paraphrase.align")?
            .into_iter()
            .cloned()
            .map(Some),
    );
    let name = |table: &Option<_>| {
        if table.is_some() {
            "aligned"
        } else {
            "overlap"
        }
    };
    let step = |table: Option<crate::table::Table>| {
        let export = job.export([
            &set.name,
            &format!(
                "{}{}",
                name(&table),
                table.as_ref().and_then(|table| table.seed).unwrap_or(1)
            ),
        ]);
        Match {
            table,
            set: set.clone(),
            export,
        }
    };
    let (steps, [_, test]): (Vec<Match>, _) = (tables.map(step).collect(), set.read()?);
    for (Match { table, .. }, done) in steps.iter().zip(job.suite.cache.run_all(&steps)?) {
        let (key, run) = (
            Key::new(Task::Paraphrase, &set.name, name(table), "accuracy"),
            table
                .as_ref()
                .map(|table| table.run(None))
                .unwrap_or_default(),
        );
        record_fit(results, &key, run, &done.output);
        record(results, &key, run, &test, &done.output.predictions);
    }
    job.note_idea(
        results,
        "overlap",
        system,
        "eval paraphrase --align, with no vectors".into(),
    );
    job.note_idea(
        results,
        "aligned",
        "overlap",
        format!("eval paraphrase --align, on the vectors of {system}"),
    );
    Ok(())
}

fn record(results: &mut Results, key: &Key, run: Run, test: &Pairs, predictions: &[bool]) {
    let pairs = || {
        test.pairs
            .iter()
            .map(|pair| pair.same)
            .zip(predictions.iter().copied())
    };
    results.push_counts(
        key.clone(),
        run,
        &pairs()
            .map(|(gold, found)| [1, 1, u64::from(gold == found)])
            .collect::<Vec<_>>(),
    );
    let (both, either) = (
        pairs().filter(|(gold, found)| gold & found).count(),
        pairs().filter(|(gold, found)| gold | found).count(),
    );
    results.push(key.with_metric("f1"), run, percent(2 * both, both + either));
}

/// Shows the sentences as the phrase system sums them.
fn disagreement(pair: &Pair, words: bool, lexicon: &Lexicon) -> Disagreement {
    let joined = |sentence: &String| {
        let tokens = tokenise(sentence);
        let items = lexicon
            .find(&tokens)
            .into_iter()
            .filter(|item| !matches!(item, Item::Echo(..)));
        items
            .map(|item| item.text(|at| &tokens[at]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    Disagreement {
        id: pair.id.clone(),
        gold: pair.same,
        words,
        phrases: !words,
        text: Some(pair.sentences.each_ref().map(joined)),
    }
}

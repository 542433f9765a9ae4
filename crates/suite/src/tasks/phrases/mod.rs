//! Phrase similarity.

mod step;

use std::collections::BTreeMap;

use phrasemark_intrinsic::Phrases;
use phrasemark_io::{Error, Result};
use phrasemark_report::{Group, Results, Task};
use phrasemark_table::Selection;
use serde::{Deserialize, Serialize};

use self::step::{Compare, Source};
use super::{Config, Job, percent};
use crate::{DataRef, Suite};

/// A profile's `[phrases]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PhraseSets {
    /// Sets of CoNLL files, whose entities are the phrases.
    entities: BTreeMap<String, Vec<DataRef>>,
    /// The phrases in this many tokens at the corpus's start make the set `links`.
    links: usize,
    lists: BTreeMap<String, DataRef>,
    draws: usize,
    /// Those of the user's own files.
    #[serde(default, skip_serializing_if = "Selection::is_empty")]
    columns: Selection,
}

impl Default for PhraseSets {
    fn default() -> Self {
        Self {
            entities: BTreeMap::new(),
            links: 0,
            lists: BTreeMap::new(),
            draws: 100,
            columns: Selection::default(),
        }
    }
}

impl PhraseSets {
    fn of_files(&self, suite: &Suite) -> Result<Vec<(&str, Source)>> {
        let entities = self
            .entities
            .iter()
            .map(|(name, files)| Ok((name.as_str(), Source::Entities(suite.resolve_all(files)?))));
        entities
            .chain(self.lists.iter().map(|(name, file)| {
                Ok((
                    name.as_str(),
                    Source::List(suite.select(file, &self.columns)?),
                ))
            }))
            .collect()
    }
}

impl Config for PhraseSets {
    fn check(&self) -> Result<()> {
        let mut names: Vec<&str> = self
            .entities
            .keys()
            .chain(self.lists.keys())
            .map(String::as_str)
            .chain((self.links > 0).then_some("links"))
            .collect();
        names.sort_unstable();
        if names.is_empty() || names.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Settings(
                "[phrases] needs at least one set, and a different name for each".into(),
            ));
        }
        Error::unless_within("phrases.draws", self.draws, 1..=100_000)
    }

    fn data(&self) -> Vec<&DataRef> {
        self.entities
            .values()
            .flatten()
            .chain(self.lists.values())
            .collect()
    }

    fn try_reading(&self, suite: &Suite) -> Result<()> {
        self.of_files(suite)?
            .iter()
            .try_for_each(|(_, source)| source.read().map(drop))
    }

    fn reads_corpus(&self) -> bool {
        self.links > 0
    }

    fn run(&self, job: &Job, results: &mut Results) -> Result<()> {
        let mut sets = self.of_files(job.suite)?;
        // A comparison reads no corpus.
        if self.reads_corpus() && !job.compares {
            sets.push((
                "links",
                Source::Links(
                    job.suite
                        .encode(job.profile, Group::Sphrase, Default::default())?
                        .file,
                    self.links,
                ),
            ));
        }
        let (names, sets): (Vec<&str>, Vec<Source>) = sets.into_iter().unzip();
        let steps: Vec<_> = job
            .with_random_baseline()
            .into_iter()
            .map(|table| Compare {
                table,
                sets: sets.clone(),
                draws: self.draws,
            })
            .collect();
        for (Compare { table, .. }, done) in steps.iter().zip(job.suite.cache.run_all(&steps)?) {
            for (name, scored) in names.iter().zip(done.output) {
                let (run, key) = (table.run(None), |metric: &str| {
                    table.key(Task::Phrases, name, metric)
                });
                if scored.by_group.iter().all(|totals| totals.trials == 0) && table.change.is_none()
                {
                    log::warn!(
                        "{} covers too few of the phrases in `{name}` to compare any",
                        table.system
                    );
                }
                results.push_counts(
                    key("accuracy"),
                    run,
                    &scored
                        .by_group
                        .iter()
                        .map(|totals| [totals.trials, totals.trials, totals.wins])
                        .collect::<Vec<_>>(),
                );
                for (length, totals) in Phrases::LENGTHS.zip(scored.by_length) {
                    results.push(
                        key("accuracy_by_length").within(&length.to_string()),
                        run,
                        percent(totals.wins as usize, totals.trials as usize),
                    );
                    results.note_size(
                        Task::Phrases,
                        name,
                        &format!("mentions of {length}"),
                        totals.mentions,
                    );
                    results.note_size(
                        Task::Phrases,
                        name,
                        &format!("distinct of {length}"),
                        totals.distinct,
                    );
                }
            }
        }
        Ok(())
    }
}

//! Phrase similarity.

mod step;

use std::collections::BTreeMap;

use phrasemark_intrinsic::Phrases;
use phrasemark_io::internal::check_range;
use phrasemark_io::{Error, Result};
use phrasemark_report::Task;
use phrasemark_report::internal::{
    Counts, DatasetInfo, DatasetRole, Recorder, Size, TaskInfo, metric,
};
use phrasemark_table::Selection;
use serde::{Deserialize, Serialize};

use self::step::{ScorePhrases, Scored, Source};
use super::config::TaskConfig;
use super::job::Job;
use super::record::{listed_dataset, percent};
use crate::data::DataRef;
use crate::runner::Runner;
use crate::systems::{Need, SystemVectors};
use crate::task_data::TextTable;

/// The name in results of the set of the corpus's own phrases.
const LINKS: &str = "links";

/// A profile's `[phrases]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PhraseSets {
    /// Sets of CoNLL files, whose entities are the phrases.
    entities: BTreeMap<String, Vec<DataRef>>,
    /// The phrases in this many tokens at the corpus's start make the set `links`.
    links: usize,
    lists: BTreeMap<String, DataRef>,
    /// The random phrases that each real one is compared with.
    draws: usize,
    /// How to read the user's own files.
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

struct PhraseSet {
    info: DatasetInfo,
    source: Source,
}

impl PhraseSets {
    /// The sets that come from files, which is all but the corpus's own.
    fn resolve(&self, runner: &Runner) -> Result<Vec<PhraseSet>> {
        let mut sets = Vec::new();
        for (name, files) in &self.entities {
            sets.push(PhraseSet {
                info: listed_dataset(Task::Phrases, name, DatasetRole::Test),
                source: Source::Entities(runner.resolve_all(files)?),
            });
        }
        for (name, list) in &self.lists {
            sets.push(PhraseSet {
                info: listed_dataset(Task::Phrases, name, DatasetRole::Test),
                source: Source::List(TextTable::resolve(list, &self.columns, runner)?),
            });
        }
        Ok(sets)
    }
}

impl TaskConfig for PhraseSets {
    fn info(&self) -> TaskInfo {
        TaskInfo::new(Task::Phrases, "phrase similarity", metric::ACCURACY)
    }

    fn need(&self) -> Need {
        Need::Words
    }

    fn check(&self) -> Result<()> {
        let listed = self.entities.keys().chain(self.lists.keys());
        let mut names: Vec<&str> = listed.map(String::as_str).collect();
        if self.reads_corpus() {
            names.push(LINKS);
        }
        names.sort_unstable();
        if names.is_empty() || names.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Settings(
                "[phrases] needs at least one set, and a different name for each".into(),
            ));
        }
        check_range("phrases.draws", self.draws, 1..=100_000)
    }

    fn data(&self) -> Vec<&DataRef> {
        let entities = self.entities.values().flatten();
        entities.chain(self.lists.values()).collect()
    }

    fn try_reading(&self, runner: &Runner) -> Result<()> {
        for set in self.resolve(runner)? {
            set.source.read()?;
        }
        Ok(())
    }

    fn reads_corpus(&self) -> bool {
        self.links > 0
    }

    fn run(&self, job: &Job, recorder: &mut Recorder) -> Result<()> {
        let mut sets = self.resolve(job.runner)?;
        if let Some(corpus) = &job.corpus {
            sets.push(PhraseSet {
                info: DatasetInfo::new(Task::Phrases, LINKS, DatasetRole::TrainingText),
                source: Source::Links {
                    corpus: corpus.clone(),
                    tokens: self.links,
                },
            });
        }
        for set in &sets {
            recorder.describe_dataset(set.info.clone());
        }
        let mut steps = Vec::new();
        for table in job.with_random_baseline(recorder) {
            steps.push(ScorePhrases {
                table,
                sets: sets.iter().map(|set| set.source.clone()).collect(),
                draws: self.draws,
            });
        }
        for (step, done) in steps.iter().zip(job.runner.cache.run_all(&steps)?) {
            for (set, scored) in sets.iter().zip(&done.output) {
                record(&step.table, &set.info.name, scored, recorder);
            }
        }
        Ok(())
    }
}

fn record(table: &SystemVectors, set: &str, scored: &Scored, recorder: &mut Recorder) {
    if scored.by_group.iter().all(|totals| totals.trials == 0) && table.control.is_none() {
        log::warn!(
            "{} covers too few of the phrases in `{set}` to compare any",
            table.name()
        );
    }
    let key = table.key(Task::Phrases, set, metric::ACCURACY);
    let groups: Vec<Counts> = scored
        .by_group
        .iter()
        .map(|totals| Counts::of_answers(totals.trials, totals.wins))
        .collect();
    recorder.push_counts(key.clone(), table.run(), &groups);

    for (length, totals) in Phrases::LENGTHS.zip(&scored.by_length) {
        let key = key.with_metric(metric::ACCURACY_BY_LENGTH);
        let accuracy = percent(totals.wins as usize, totals.trials as usize);
        recorder.push(key.within(&length.to_string()), table.run(), accuracy);
        let details = &mut recorder.details;
        details.note_size(
            Task::Phrases,
            set,
            &Size::of_length(Size::MENTIONS, length),
            totals.mentions,
        );
        details.note_size(
            Task::Phrases,
            set,
            &Size::of_length(Size::DISTINCT, length),
            totals.distinct,
        );
    }
}

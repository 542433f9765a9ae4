//! Animacy of markables.

mod combined;
mod step;
mod test_set;

use std::collections::BTreeMap;

use phrasemark_classify::internal::{TextsUse, context_examples};
use phrasemark_classify::{ClassWeights, Coreference};
use phrasemark_io::internal::check_range;
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::{
    DatasetInfo, DatasetRole, Method, Recorder, Size, SystemInfo, TaskInfo, metric,
};
use phrasemark_report::{Key, Run, Task};
use serde::{Deserialize, Serialize};

use self::combined::Combined;
pub(super) use self::step::Combination;
use self::step::{Classify, Cover, Rows, features_label, read_markables};
use self::test_set::TestSet;
use super::config::TaskConfig;
use super::job::Job;
use super::neighbours::record_neighbours;
use super::record::{listed_dataset, percent, record_fit};
use crate::data::{Artifact, DataRef};
use crate::runner::Runner;
use crate::systems::{Loadable, Need, SystemSpec, SystemVectors};
use crate::task_data::HeldOut;
use crate::workflows::{Environment, TrainClassifier};

/// The dataset under which the mean over corpora is recorded.
pub(super) const MEAN: &str = "mean";

/// A profile's `[animacy]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Animacy {
    sets: BTreeMap<String, DataRef>,
    /// Corpora that are only kept out of the training text, so that it is that of a run which scores them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unscored: Vec<DataRef>,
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

impl TaskConfig for Animacy {
    fn info(&self) -> TaskInfo {
        TaskInfo::new(Task::Animacy, "animacy", metric::ACCURACY)
    }

    fn need(&self) -> Need {
        Need::Contexts
    }

    fn check(&self) -> Result<()> {
        if self.sets.is_empty() || self.sets.contains_key(MEAN) {
            return Err(Error::Settings(format!(
                "animacy.sets needs at least one corpus, and none named `{MEAN}`"
            )));
        }
        check_range("animacy.folds", self.folds, 3..=100)
    }

    fn data(&self) -> Vec<&DataRef> {
        self.corpora().chain(&self.outside).collect()
    }

    fn held_out(&self, runner: &Runner) -> Result<Vec<HeldOut>> {
        let corpora = runner.resolve_all(self.corpora())?;
        Ok(corpora.into_iter().map(HeldOut::Coreference).collect())
    }

    fn classifier(&self, environment: &Environment) -> Result<Option<TrainClassifier>> {
        let mut markables = Vec::new();
        for corpus in self.sets.values() {
            markables.extend(Coreference::read(&environment.path(&corpus.0)?)?.markables());
        }
        let mut request = TrainClassifier::new(context_examples(&markables));
        request.texts = TextsUse::Context;
        request.settings.class_weights = ClassWeights::Balanced;
        Ok(Some(request))
    }

    fn run(&self, job: &Job, recorder: &mut Recorder) -> Result<()> {
        let mut tables = job.tables.clone();
        if let Some(outside) = &self.outside {
            let system = SystemSpec::for_every_task(SystemInfo::of(Method::Outside));
            recorder.describe_system(system.info.clone());
            let vectors = Loadable::file(job.runner.resolve(outside)?);
            tables.push(SystemVectors::new(system, None, vectors));
        }
        self.describe(recorder);

        let corpora = self.choose_rows(&tables, job.runner, recorder)?;
        self.classify(&tables, &corpora, job, recorder)?;
        if let Some(combined) = self.combined() {
            combined.describe(recorder);
            for rows in &corpora {
                combined.score(rows, self.folds, job, recorder)?;
            }
        }
        record_neighbours(
            job,
            Task::Animacy,
            Method::Skipb,
            &self.neighbours,
            recorder,
        )
    }
}

/// Which of one corpus's markables one system covers.
struct Coverage<'a> {
    table: &'a SystemVectors,
    covered: &'a [bool],
}

impl Animacy {
    fn corpora(&self) -> impl Iterator<Item = &DataRef> {
        self.sets.values().chain(&self.unscored)
    }

    fn combined(&self) -> Option<Combined<'_>> {
        let [skip_bigrams, words] = self.combine.as_ref()?;
        Some(Combined {
            skip_bigrams,
            words,
        })
    }

    fn describe(&self, recorder: &mut Recorder) {
        for name in self.sets.keys() {
            recorder.describe_dataset(listed_dataset(Task::Animacy, name, DatasetRole::Test));
        }
        if self.sets.len() > 1 {
            recorder.describe_dataset(DatasetInfo::new(Task::Animacy, MEAN, DatasetRole::Mean));
        }
        recorder.describe_system(SystemInfo::of(Method::OneHot));
        recorder.describe_system(SystemInfo::of(Method::Majority));
    }

    /// Whether the markables that a system does not cover are dropped for every system.
    fn restricts_rows(&self, table: &SystemVectors) -> bool {
        // Outside vectors take the rows as they are, or adding them would change every score.
        // So do all but the two systems that are combined, since one that joins words covers few.
        !table.implements(Method::Outside)
            && self
                .combined()
                .is_none_or(|combined| combined.includes(table.name()))
    }

    /// The rows of each corpus that the systems cover.
    fn choose_rows(
        &self,
        tables: &[SystemVectors],
        runner: &Runner,
        recorder: &mut Recorder,
    ) -> Result<Vec<Rows>> {
        let corpora = runner.resolve_all(self.sets.values())?;
        // A system's seeds share their vocabulary, so its first table speaks for all.
        let mut steps = Vec::new();
        for seeds in tables.chunk_by(|a, b| a.name() == b.name()) {
            steps.push(Cover {
                table: seeds[0].clone(),
                corpora: corpora.clone(),
            });
        }
        let finished = runner.cache.run_all(&steps)?;

        let mut rows = Vec::new();
        for (index, (name, corpus)) in self.sets.keys().zip(corpora).enumerate() {
            let mut coverages = Vec::new();
            for (step, done) in steps.iter().zip(&finished) {
                coverages.push(Coverage {
                    table: &step.table,
                    covered: &done.output[index],
                });
            }
            rows.push(self.rows_of_corpus(name, corpus, &coverages, recorder)?);
        }
        Ok(rows)
    }

    fn rows_of_corpus(
        &self,
        name: &str,
        corpus: Artifact,
        coverages: &[Coverage],
        recorder: &mut Recorder,
    ) -> Result<Rows> {
        let markables = read_markables(&corpus)?;
        let mut kept = vec![true; markables.len()];
        for &Coverage { table, covered } in coverages {
            let count = covered.iter().filter(|covered| **covered).count();
            let key = table.key(Task::Animacy, name, metric::COVERAGE);
            recorder.push(key, Run::default(), percent(count, markables.len()));
            note_size(
                recorder,
                name,
                &format!("covered by {}", table.name()),
                count,
            );

            let restricts_rows = self.restricts_rows(table);
            if count == 0 && (restricts_rows || self.combine.is_none()) {
                let problem = format!(
                    "{} covers none of its {} markables; check that it has pronouns, \
                     and that the vectors are for its language",
                    table.name(),
                    markables.len()
                );
                return Err(Error::unsuited(&corpus.path, problem));
            }
            if restricts_rows {
                for (kept, covered) in kept.iter_mut().zip(covered) {
                    *kept &= *covered;
                }
            }
        }
        let animate = markables.iter().filter(|markable| markable.animate).count();
        note_size(recorder, name, Size::ANIMATE, animate);
        note_size(recorder, name, Size::INANIMATE, markables.len() - animate);
        Ok(Rows {
            name: name.into(),
            corpus,
            kept,
        })
    }

    /// Scores each table, one-hot features and the majority class on each corpus, and records the means.
    fn classify(
        &self,
        tables: &[SystemVectors],
        corpora: &[Rows],
        job: &Job,
        recorder: &mut Recorder,
    ) -> Result<()> {
        // `None` stands for one-hot features.
        let features: Vec<Option<&SystemVectors>> = tables.iter().map(Some).chain([None]).collect();
        let mut steps = Vec::new();
        for rows in corpora {
            for &table in &features {
                steps.push(Classify {
                    table: table.cloned(),
                    rows: rows.clone(),
                    folds: self.folds,
                    export: job.export_path(&rows.name, &features_label(table)),
                });
            }
        }
        let outcomes = job.runner.cache.run_all(&steps)?;

        let mut means = vec![0.0; features.len()];
        for (rows, outcomes) in corpora.iter().zip(outcomes.chunks(features.len())) {
            let test = TestSet::new(rows.read()?);
            note_size(recorder, &rows.name, "rows", test.markables.len());
            note_size(
                recorder,
                &rows.name,
                Size::BALANCED_TEST_ROWS,
                test.balanced.len(),
            );
            for ((&table, done), mean) in features.iter().zip(outcomes).zip(&mut means) {
                let key = accuracy_key(table, &rows.name);
                let run = table.map(SystemVectors::run).unwrap_or_default();
                let predictions = &done.output.predictions;
                record_fit(recorder, &key, run, &done.output);
                test.record(&key, run, predictions, recorder);
                *mean += test.accuracy(predictions).unwrap_or_default() / corpora.len() as f64;
            }
            let key = Key::new(
                Task::Animacy,
                &rows.name,
                Method::Majority.name(),
                metric::ACCURACY,
            );
            test.record(
                &key,
                Run::default(),
                &vec![true; test.markables.len()],
                recorder,
            );
        }
        if corpora.len() > 1 {
            for (table, mean) in features.into_iter().zip(means) {
                let run = table.map(SystemVectors::run).unwrap_or_default();
                recorder.push(accuracy_key(table, MEAN), run, Some(mean));
            }
        }
        Ok(())
    }
}

/// The key of a table's accuracy, or of that of one-hot features.
fn accuracy_key(table: Option<&SystemVectors>, dataset: &str) -> Key {
    let system = table.map_or(Method::OneHot.name(), SystemVectors::name);
    Key::new(Task::Animacy, dataset, system, metric::ACCURACY)
}

fn note_size(recorder: &mut Recorder, corpus: &str, name: &str, count: usize) {
    recorder
        .details
        .note_size(Task::Animacy, corpus, name, count as u64);
}

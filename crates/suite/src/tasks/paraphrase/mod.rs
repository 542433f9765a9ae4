//! Paraphrase identification.

mod alignment;
mod disagreements;
mod scores;
mod step;

use phrasemark_classify::Pairs;
use phrasemark_classify::internal::pair_examples;
use phrasemark_io::Result;
use phrasemark_report::internal::{
    DatasetInfo, DatasetRole, Method, Recorder, RunKind, Size, SystemInfo, TaskInfo, metric,
};
use phrasemark_report::{Key, Run, Task};
use phrasemark_table::Selection;
use serde::{Deserialize, Serialize};

use self::alignment::score_alignment;
pub(super) use self::alignment::{ALIGNED, OVERLAP};
use self::disagreements::record_disagreements;
use self::scores::record_scores;
use self::step::{Classify, PairFiles, Splits};
use super::config::TaskConfig;
use super::job::Job;
use super::neighbours::record_neighbours;
use super::record::{listed_dataset, record_fit};
use crate::data::DataRef;
use crate::runner::Runner;
use crate::systems::Need;
use crate::task_data::{HeldOut, TextTable};
use crate::workflows::{Environment, TrainClassifier};

/// A profile's `[paraphrase]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paraphrase {
    /// The name in results. The pairs that hold a phrase have this name with `-phrases` added.
    name: String,
    train: DataRef,
    test: DataRef,
    /// Phrases whose neighbours are listed.
    #[serde(default)]
    neighbours: Vec<String>,
    /// Adds the classifier that aligns the sentences' parts: with no vectors, and with this system's.
    #[serde(skip_serializing_if = "Option::is_none")]
    align: Option<String>,
    /// How to read the user's own files.
    #[serde(default, skip_serializing_if = "Selection::is_empty")]
    columns: Selection,
}

impl TaskConfig for Paraphrase {
    fn info(&self) -> TaskInfo {
        TaskInfo::new(Task::Paraphrase, "paraphrase", metric::ACCURACY)
    }

    fn need(&self) -> Need {
        Need::Sentences
    }

    fn data(&self) -> Vec<&DataRef> {
        vec![&self.train, &self.test]
    }

    fn held_out(&self, runner: &Runner) -> Result<Vec<HeldOut>> {
        let files = self.files(runner)?;
        Ok(vec![
            HeldOut::Pairs(files.train),
            HeldOut::Pairs(files.test),
        ])
    }

    fn classifier(&self, environment: &Environment) -> Result<Option<TrainClassifier>> {
        let read = |data: &DataRef| {
            let selection = TextTable::selection_for(data, &self.columns);
            Pairs::read_selected(environment.lines(&data.0)?, &selection).map(pair_examples)
        };
        let mut request = TrainClassifier::new(read(&self.train)?);
        request.test = Some(read(&self.test)?.into());
        Ok(Some(request))
    }

    fn run(&self, job: &Job, recorder: &mut Recorder) -> Result<()> {
        let all_pairs = self.files(job.runner)?;
        let dataset = listed_dataset(Task::Paraphrase, &self.name, DatasetRole::Test);
        recorder.describe_dataset(dataset.clone());
        recorder.describe_system(SystemInfo::of(Method::AlwaysYes));
        if let Some(system) = &self.align {
            score_alignment(system, &all_pairs, job, recorder)?;
        }
        score_sums(&all_pairs, &all_pairs.read()?, job, recorder)?;
        score_phrase_pairs(all_pairs, dataset, job, recorder)?;
        record_neighbours(
            job,
            Task::Paraphrase,
            Method::Lexicon,
            &self.neighbours,
            recorder,
        )
    }
}

impl Paraphrase {
    fn files(&self, runner: &Runner) -> Result<PairFiles> {
        Ok(PairFiles {
            name: self.name.clone(),
            train: TextTable::resolve(&self.train, &self.columns, runner)?,
            test: TextTable::resolve(&self.test, &self.columns, runner)?,
            only_with_phrases_of: None,
        })
    }
}

/// Scores every system again on just the pairs that hold one of the first lexicon's phrases, if a
/// system has a lexicon.
fn score_phrase_pairs(
    mut files: PairFiles,
    mut dataset: DatasetInfo,
    job: &Job,
    recorder: &mut Recorder,
) -> Result<()> {
    let Some(lexicon) = job.tables.iter().find_map(|table| table.lexicon.as_ref()) else {
        return Ok(());
    };
    files.name += "-phrases";
    files.only_with_phrases_of = Some(lexicon.clone());
    let splits = files.read()?;
    if splits.train.pairs.is_empty() || splits.test.pairs.is_empty() {
        log::warn!(
            "{}: it or its training set has no pair that holds a phrase, so only the whole set is scored",
            splits.test.path.display()
        );
        return Ok(());
    }
    dataset.name = files.name.clone();
    dataset.role = DatasetRole::PhrasePairs;
    recorder.describe_dataset(dataset);
    let predictions = score_sums(&files, &splits, job, recorder)?;

    // The paper lists the pairs on which words and phrases disagree. Runs of many systems have no such table.
    let with_words = job.tables.iter().position(|table| table.lexicon.is_none());
    let with_phrases = job.tables.iter().position(|table| table.lexicon.is_some());
    if !matches!(recorder.kind(), RunKind::Beyond | RunKind::Sensitivity)
        && let Some(words) = with_words
        && let Some(phrases) = with_phrases
    {
        let lexicon = lexicon.load()?;
        record_disagreements(
            &splits.test,
            &predictions[words],
            &predictions[phrases],
            &lexicon,
            recorder,
        );
    }
    Ok(())
}

/// Scores the paper's classifier, which sums each sentence's vectors. Returns each table's predictions.
fn score_sums(
    files: &PairFiles,
    splits: &Splits,
    job: &Job,
    recorder: &mut Recorder,
) -> Result<Vec<Vec<bool>>> {
    let name = &files.name;
    let test = &splits.test;
    let mut steps = Vec::new();
    for table in &job.tables {
        steps.push(Classify {
            table: table.clone(),
            files: files.clone(),
            export: job.export_path(name, &table.label()),
        });
    }
    let outcomes = job.runner.cache.run_all(&steps)?;
    if test
        .pairs
        .iter()
        .all(|pair| pair.same == test.pairs[0].same)
    {
        log::warn!(
            "{}: its pairs in {name} are all of one class, so its scores say little",
            test.path.display()
        );
    }
    for (table, done) in job.tables.iter().zip(&outcomes) {
        let key = table.key(Task::Paraphrase, name, metric::ACCURACY);
        let predictions = &done.output.predictions;
        if predictions
            .iter()
            .all(|prediction| *prediction == predictions[0])
        {
            log::warn!("{key}: the classifier predicts only one class");
        }
        record_fit(recorder, &key, table.run(), &done.output);
        record_scores(&key, table.run(), test, predictions, recorder);
    }

    let baseline = Key::new(
        Task::Paraphrase,
        name,
        Method::AlwaysYes.name(),
        metric::ACCURACY,
    );
    record_scores(
        &baseline,
        Run::default(),
        test,
        &vec![true; test.pairs.len()],
        recorder,
    );
    let details = &mut recorder.details;
    details.note_size(
        Task::Paraphrase,
        name,
        "training pairs",
        splits.train.pairs.len() as u64,
    );
    details.note_size(
        Task::Paraphrase,
        name,
        Size::TEST_PAIRS,
        test.pairs.len() as u64,
    );
    Ok(outcomes
        .into_iter()
        .map(|done| done.output.predictions)
        .collect())
}

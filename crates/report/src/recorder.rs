//! Collects a run's scores, and what they stand for, into [`Results`].

use phrasemark_io::{Error, Result};
use serde_json::Value;

use crate::claims::{claims, control_claims};
use crate::description::{
    AnalogyInfo, Claim, ConditionInfo, ControlInfo, DatasetInfo, DatasetRole, Description,
    PublishedVerdict, RunKind, SystemInfo, Target, TaskInfo, TrainingInfo,
};
use crate::details::{Details, Idea};
use crate::reliability::Reliability;
use crate::results::{DataFile, FORMAT, Results};
use crate::row::{Key, Row, Run, find_row, push_value};
use crate::tally::{Counts, f1};

/// What is known of a run before it starts.
#[derive(Clone, Debug)]
pub struct RunInfo {
    /// The question that it asks.
    pub kind: RunKind,
    /// The profile's name.
    pub profile: String,
    /// False if the data is made up.
    pub evidence: bool,
    /// The profile in full. Reports list these settings, and never interpret them.
    pub settings: Value,
}

/// Results that are still being written.
///
/// Every task and every system that has a row must be described. Only the first description of
/// each counts, so it is harmless to repeat one.
///
/// ```
/// use phrasemark_report::internal::{Counts, Method, Recorder, RunInfo, RunKind};
/// use phrasemark_report::internal::{SystemInfo, SystemRole, TaskInfo};
/// use phrasemark_report::{Key, Run, Task};
///
/// let mut recorder = Recorder::new(RunInfo {
///     kind: RunKind::Comparison,
///     profile: "mine".into(),
///     evidence: true,
///     settings: Default::default(),
/// });
/// recorder.describe_task(TaskInfo::new(Task::Analogy, "analogies", "accuracy"));
/// recorder.describe_system(SystemInfo::new("glove", SystemRole::Candidate));
/// recorder.describe_system(SystemInfo::of(Method::Random));
/// for (system, correct) in [("glove", [7, 8, 9]), ("random", [0, 0, 0])] {
///     let key = Key::new(Task::Analogy, "cities", system, "accuracy");
///     let documents = correct.map(|correct| Counts::of_answers(10, correct));
///     recorder.push_counts(key, Run::default(), &documents);
/// }
/// let verdicts = recorder.finish()?.verdicts();
/// assert_eq!(verdicts[0].claim, "glove beats random at analogies on cities");
/// # Ok::<(), phrasemark_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recorder {
    /// The profile in full.
    pub settings: Value,
    /// The files that were read.
    pub data: Vec<DataFile>,
    /// What plots and significance tests need beyond the scores.
    pub details: Details,
    profile: String,
    evidence: bool,
    description: Description,
    rows: Vec<Row>,
    controls: Vec<ControlInfo>,
    /// The published run's `verdicts.csv`, if this run is a preview of it.
    published: Option<&'static str>,
}

impl Recorder {
    /// Starts results with no rows.
    pub fn new(run: RunInfo) -> Self {
        Self {
            settings: run.settings,
            data: Vec::new(),
            details: Details::default(),
            profile: run.profile,
            evidence: run.evidence,
            description: Description::new(run.kind),
            rows: Vec::new(),
            controls: Vec::new(),
            published: None,
        }
    }

    /// The kind of run.
    pub fn kind(&self) -> RunKind {
        self.description.kind
    }

    /// Whether no score has been recorded.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Gives a task's title and main metric.
    pub fn describe_task(&mut self, task: TaskInfo) {
        self.description.add_task(task);
    }

    /// Gives a dataset's role. One that is never described is a test set.
    pub fn describe_dataset(&mut self, dataset: DatasetInfo) {
        self.description.add_dataset(dataset);
    }

    /// Gives a system's role. Lists of systems and of rivals follow the order of these calls.
    pub fn describe_system(&mut self, system: SystemInfo) {
        self.description.add_system(system);
    }

    /// Gives the training settings of a group of systems.
    pub fn describe_training(&mut self, training: TrainingInfo) {
        self.description.add_training(training);
    }

    /// Gives the rules by which analogies are answered.
    pub fn describe_analogy_rules(&mut self, rules: AnalogyInfo) {
        self.description.analogy.get_or_insert(rules);
    }

    /// Gives the conditions that the claims are tested under, and the controls.
    pub fn describe_conditions(
        &mut self,
        conditions: Vec<ConditionInfo>,
        controls: Vec<ControlInfo>,
    ) {
        self.description.conditions = conditions;
        self.controls = controls;
    }

    /// Gives the size of a condition's text.
    pub fn note_tokens(&mut self, condition: &str, tokens: u64) {
        let mut conditions = self.description.conditions.iter_mut();
        if let Some(info) = conditions.find(|info| info.name == condition) {
            info.tokens.get_or_insert(tokens);
        }
    }

    /// Makes the run a preview of the one whose table of verdicts is this CSV.
    pub fn preview(&mut self, published_verdicts: &'static str) {
        self.published = Some(published_verdicts);
    }

    /// Gives the bound that a row's mean is meant to keep.
    pub fn describe_target(&mut self, target: Target) {
        if self.description.target(&target.key).is_none() {
            self.description.targets.push(target);
        }
    }

    /// Adds one run's value to the row for `key`, rounded to four decimals.
    ///
    /// A score that does not exist, such as a share of nothing, is `None` and adds nothing.
    pub fn push(&mut self, key: Key, run: Run, value: Option<f64>) {
        if let Some(value) = value {
            push_value(&mut self.rows, key, run, value);
        }
    }

    /// Adds one run's F1 or accuracy, and keeps each document's counts for significance tests.
    pub fn push_counts(&mut self, key: Key, run: Run, documents: &[Counts]) {
        push_counts(&mut self.rows, &mut self.details, key, run, documents);
    }

    /// Adds one run's calibration error, and pools its bins with those of the earlier runs.
    pub fn push_reliability(&mut self, run: Run, reliability: Reliability) {
        self.push(
            reliability.key.clone(),
            run,
            reliability.calibration_error(),
        );
        let known = &mut self.details.reliability;
        match known.iter_mut().find(|other| other.key == reliability.key) {
            Some(pooled) => pooled.pool(&reliability),
            None => known.push(reliability),
        }
    }

    /// Chooses the claims, and returns the results.
    pub fn finish(mut self) -> Result<Results> {
        for Row { key, .. } in &self.rows {
            let test_set = DatasetInfo::new(key.task, &key.dataset, DatasetRole::Test);
            self.description.add_dataset(test_set);
            if !self.description.covers(key) {
                return Err(Error::Internal(format!(
                    "the task or the system of the row `{key}` was not described"
                )));
            }
        }
        let mut claims = claims(&self.description, &self.rows, &self.details);
        claims.extend(control_claims(
            &self.description,
            &self.rows,
            &self.controls,
        ));
        if let Some(table) = self.published {
            add_published(&mut claims, table)
                .map_err(|error| Error::Internal(format!("the published verdicts: {error}")))?;
        }
        self.description.claims = claims;
        if self.kind() == RunKind::Beyond {
            self.details.ideas = self.description.systems.iter().filter_map(idea).collect();
        }
        Ok(Results {
            format: FORMAT,
            profile: self.profile,
            evidence: self.evidence,
            settings: self.settings,
            data: self.data,
            description: Some(self.description),
            rows: self.rows,
            details: self.details,
        })
    }
}

/// Gives each claim the verdict of the row that has its text.
fn add_published(claims: &mut [Claim], table: &str) -> csv::Result<()> {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let header = reader.headers()?.clone();
    for record in reader.records() {
        let record = record?;
        if let Some(claim) = claims.iter_mut().find(|claim| claim.text == record[0]) {
            claim.published = Some(record.deserialize::<PublishedVerdict>(Some(&header))?);
        }
    }
    Ok(())
}

/// Adds the score of `documents` to `rows`, and their counts to `details`.
pub(crate) fn push_counts(
    rows: &mut Vec<Row>,
    details: &mut Details,
    key: Key,
    run: Run,
    documents: &[Counts],
) {
    let Some(score) = f1(documents) else {
        return;
    };
    // The grid has one seed a cell, and so no intervals.
    if key.window.is_none() {
        let earlier_runs = find_row(rows, &key).map_or(0, |row| row.runs.len());
        details.note_counts(&key, earlier_runs, documents);
    }
    push_value(rows, key, run, score);
}

fn idea(system: &SystemInfo) -> Option<Idea> {
    Some(Idea {
        system: system.name.clone(),
        against: system.against.clone(),
        how: system.made_by.clone()?,
    })
}

//! What the names in a run's rows stand for. Reports read this, and never interpret a name.

mod claim;
mod condition;
mod dataset;
mod system;
mod target;

use serde::{Deserialize, Serialize};

pub use self::claim::Control;
pub(crate) use self::claim::{Claim, Contrast, Paper, PublishedVerdict};
pub use self::condition::{ConditionInfo, ControlInfo};
pub use self::dataset::{Benchmark, DatasetInfo, DatasetRole};
pub use self::system::{Ablation, FeatureChange, Method, SystemInfo, SystemRole, Units};
pub use self::target::{Bound, Target};
use crate::details::Group;
use crate::row::Key;
use crate::task::Task;

/// The question that a run asks, which decides its claims and the layout of its report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RunKind {
    /// Trains the papers' systems, and tests the papers' claims.
    Papers,
    /// Tests ideas that the papers left open, each against the system that it builds on.
    Beyond,
    /// Compares the user's files of vectors.
    Comparison,
    /// Scores one file of vectors, and makes no claim.
    Evaluation,
    /// Scores the models that users get, with their default settings, and tests what each part adds.
    Applied,
    /// Tests the papers' claims under several conditions, and tests the tests on known answers.
    Sensitivity,
}

impl RunKind {
    /// Whether the report cites the papers' tables, and quotes their figures.
    pub(crate) fn quotes_papers(self) -> bool {
        matches!(self, Self::Papers | Self::Evaluation)
    }
}

/// What a report needs to know of a task to give it a table, a plot and verdicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskInfo {
    /// The task.
    pub task: Task,
    /// Its name within a sentence, as in "A beats B at phrase similarity".
    pub title: String,
    /// The metric that systems are compared by. Higher is better.
    pub main_metric: String,
}

impl TaskInfo {
    /// Describes a task.
    pub fn new(task: Task, title: &str, main_metric: &str) -> Self {
        Self {
            task,
            title: title.into(),
            main_metric: main_metric.into(),
        }
    }
}

/// The rules by which analogies were answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnalogyInfo {
    /// Answers were chosen among this many of the most frequent words.
    pub cap: u64,
    /// Whether an answer had to match in case.
    pub exact_case: bool,
}

/// The training settings of one group of systems, as far as a report quotes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingInfo {
    /// The group.
    pub group: Group,
    /// The names of the corpus's datasets or files.
    pub text: Vec<String>,
    /// The dimension of the vectors.
    pub dim: u64,
    /// The context window, except in the grid, where each training has its own.
    pub window: u64,
    /// The number of passes over the text.
    pub epochs: u64,
    /// The training objective, as a profile spells it.
    pub objective: String,
    /// The largest number of skip-bigrams that get a vector.
    pub max_skip_bigrams: u64,
}

/// The `description` field of `results.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Description {
    pub kind: RunKind,
    pub tasks: Vec<TaskInfo>,
    pub datasets: Vec<DatasetInfo>,
    pub systems: Vec<SystemInfo>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub training: Vec<TrainingInfo>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub analogy: Option<AnalogyInfo>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<ConditionInfo>,
    /// Every claim, including those that the run cannot test. A family's claims are adjacent.
    pub claims: Vec<Claim>,
}

impl Description {
    pub fn new(kind: RunKind) -> Self {
        Self {
            kind,
            tasks: Vec::new(),
            datasets: Vec::new(),
            systems: Vec::new(),
            training: Vec::new(),
            analogy: None,
            targets: Vec::new(),
            conditions: Vec::new(),
            claims: Vec::new(),
        }
    }

    pub fn add_task(&mut self, info: TaskInfo) {
        if self.task(info.task).is_none() {
            self.tasks.push(info);
        }
    }

    pub fn add_dataset(&mut self, info: DatasetInfo) {
        if self.dataset(info.task, &info.name).is_none() {
            self.datasets.push(info);
        }
    }

    pub fn add_system(&mut self, info: SystemInfo) {
        if self.system(&info.name).is_none() {
            self.systems.push(info);
        }
    }

    pub fn add_training(&mut self, info: TrainingInfo) {
        if self.training(info.group).is_none() {
            self.training.push(info);
        }
    }

    pub fn task(&self, task: Task) -> Option<&TaskInfo> {
        self.tasks.iter().find(|info| info.task == task)
    }

    pub fn dataset(&self, task: Task, name: &str) -> Option<&DatasetInfo> {
        let mut datasets = self.datasets.iter();
        datasets.find(|info| info.task == task && info.name == name)
    }

    pub fn system(&self, name: &str) -> Option<&SystemInfo> {
        self.systems.iter().find(|info| info.name == name)
    }

    pub fn training(&self, group: Group) -> Option<&TrainingInfo> {
        self.training.iter().find(|info| info.group == group)
    }

    pub fn target(&self, key: &Key) -> Option<&Target> {
        self.targets.iter().find(|target| target.key == *key)
    }

    /// Whether the task, the dataset and the system of a row are all described.
    pub fn covers(&self, key: &Key) -> bool {
        self.task(key.task).is_some()
            && self.dataset(key.task, &key.dataset).is_some()
            && self.system(&key.system).is_some()
    }

    pub fn task_title(&self, task: Task) -> &str {
        self.task(task).map_or(task.name(), |info| &info.title)
    }

    pub fn dataset_role(&self, task: Task, name: &str) -> DatasetRole {
        self.dataset(task, name)
            .map_or(DatasetRole::Test, |info| info.role)
    }

    pub fn benchmark(&self, key: &Key) -> Option<Benchmark> {
        self.dataset(key.task, &key.dataset)?.benchmark
    }

    pub fn system_role(&self, system: &str) -> SystemRole {
        self.system(system)
            .map_or(SystemRole::Vectors, |info| info.role)
    }

    pub fn method(&self, system: &str) -> Option<Method> {
        self.system(system)?.method
    }

    /// The name of the first system that implements `method`.
    pub fn system_of(&self, method: Method) -> Option<&str> {
        self.system_under(method, None)
    }

    /// The same among the systems of one condition, or among those that belong to none.
    pub fn system_under(&self, method: Method, condition: Option<&str>) -> Option<&str> {
        let is_wanted = |info: &&SystemInfo| {
            info.method == Some(method) && info.condition.as_deref() == condition
        };
        Some(&self.systems.iter().find(is_wanted)?.name)
    }

    /// The name of the system that `system` is meant to beat.
    pub fn rival(&self, system: &str) -> Option<&str> {
        self.system(system)?.against.as_deref()
    }

    pub fn ablation(&self, system: &str) -> Option<&Ablation> {
        self.system(system)?.ablation.as_ref()
    }

    pub fn has_main_metric(&self, key: &Key) -> bool {
        self.task(key.task)
            .is_some_and(|info| info.main_metric == key.metric)
    }

    /// Whether a row is its task's main metric on a whole test set.
    pub fn is_main_score(&self, key: &Key) -> bool {
        let role = self.dataset_role(key.task, &key.dataset);
        key.is_overall() && self.has_main_metric(key) && role.is_test()
    }
}

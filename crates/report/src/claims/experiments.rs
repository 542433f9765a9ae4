//! The papers' experiments, and which of a run's datasets decides each.

use crate::description::{Benchmark, DatasetInfo, DatasetRole, Description, Paper};
use crate::metric;
use crate::row::Row;
use crate::task::Task;

/// One of a paper's experiments.
pub(super) struct Test {
    pub paper: Paper,
    pub task: Task,
    pub metric: &'static str,
    /// The first of these that the run has decides the claim.
    benchmarks: &'static [Benchmark],
    /// The benchmark's name, if the claim's text ends with it.
    label: Option<&'static str>,
    data: Data,
}

/// The datasets that can decide a claim.
enum Data {
    BenchmarkOnly,
    /// The links of the training text itself.
    TrainingText,
    /// The user's own test set may stand in for the benchmark.
    AnyTestSet,
    /// The same, but only on the pairs that hold a phrase.
    AnyPhrasePairs,
}

pub(super) const CONLL: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Ner,
    metric: metric::F1,
    benchmarks: &[Benchmark::Conll2003, Benchmark::Sample],
    label: Some("CoNLL-2003"),
    data: Data::AnyTestSet,
};
pub(super) const WIKIGOLD: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Ner,
    metric: metric::F1,
    benchmarks: &[Benchmark::Wikigold],
    label: Some("Wikigold"),
    data: Data::BenchmarkOnly,
};
pub(super) const PHRASES: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Phrases,
    metric: metric::ACCURACY,
    benchmarks: &[Benchmark::Conll2003, Benchmark::Sample],
    label: None,
    data: Data::AnyTestSet,
};
pub(super) const LINKS: Test = Test {
    benchmarks: &[],
    data: Data::TrainingText,
    ..PHRASES
};
pub(super) const BRISTOL: Test = Test {
    benchmarks: &[Benchmark::Bristol],
    data: Data::BenchmarkOnly,
    ..PHRASES
};
pub(super) const ANALOGY: Test = Test {
    paper: Paper::Sphrase,
    task: Task::Analogy,
    metric: metric::ACCURACY_PHRASAL,
    benchmarks: &[Benchmark::Google, Benchmark::Sample],
    label: None,
    data: Data::AnyTestSet,
};
pub(super) const ANIMACY: Test = Test {
    paper: Paper::Generalized,
    task: Task::Animacy,
    metric: metric::ACCURACY,
    benchmarks: &[Benchmark::OntoNotes, Benchmark::OntoGum, Benchmark::Sample],
    label: None,
    data: Data::AnyTestSet,
};
pub(super) const PARAPHRASE: Test = Test {
    paper: Paper::Generalized,
    task: Task::Paraphrase,
    metric: metric::ACCURACY,
    benchmarks: &[Benchmark::Msrp, Benchmark::Sample],
    label: None,
    data: Data::AnyPhrasePairs,
};

/// One for each task and test set that is not the training text, where controls are tried.
pub(super) const CONTROLLED: [&Test; 6] =
    [&CONLL, &WIKIGOLD, &PHRASES, &ANALOGY, &ANIMACY, &PARAPHRASE];

impl Test {
    /// The most preferred benchmark that `system` was scored on, or else the first stand-in.
    pub fn dataset<'a>(
        &self,
        description: &'a Description,
        rows: &[Row],
        system: &str,
    ) -> Option<&'a DatasetInfo> {
        rows.iter()
            .map(|row| &row.key)
            .filter(|key| key.task == self.task && key.system == system)
            .filter(|key| key.metric == self.metric && key.is_overall())
            .filter_map(|key| description.dataset(key.task, &key.dataset))
            .filter(|dataset| self.accepts(dataset))
            .min_by_key(|dataset| self.preference(dataset).unwrap_or(usize::MAX))
    }

    /// A claim's text, which ends in the benchmark's name or in that of the set that stands in for it.
    pub fn claim_text(&self, start: &str, dataset: Option<&DatasetInfo>) -> String {
        let stand_in = dataset
            .filter(|dataset| self.preference(dataset).is_none() && !self.benchmarks.is_empty());
        match stand_in.map(|dataset| dataset.name.as_str()).or(self.label) {
            Some(label) => format!("{start} on {label}"),
            None => start.into(),
        }
    }

    /// A dataset's index in `benchmarks`, or `None` for a stand-in.
    fn preference(&self, dataset: &DatasetInfo) -> Option<usize> {
        let benchmark = dataset.benchmark?;
        self.benchmarks.iter().position(|known| *known == benchmark)
    }

    fn accepts(&self, dataset: &DatasetInfo) -> bool {
        match self.data {
            Data::BenchmarkOnly => self.preference(dataset).is_some(),
            Data::TrainingText => dataset.role == DatasetRole::TrainingText,
            // These have claims of their own, so they stand in for nothing.
            Data::AnyTestSet => {
                dataset.role.is_test()
                    && dataset.role != DatasetRole::TrainingText
                    && !matches!(
                        dataset.benchmark,
                        Some(Benchmark::Wikigold | Benchmark::Bristol)
                    )
            }
            Data::AnyPhrasePairs => dataset.role == DatasetRole::PhrasePairs,
        }
    }
}

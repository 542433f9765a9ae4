//! Scores the classifiers of an applied run, and the majority baseline beside them.

use phrasemark_report::internal::{
    Ablation, Bound, Counts, DatasetInfo, DatasetRole, FeatureChange, Method, Prediction, Recorder,
    Reliability, SystemInfo, SystemRole, Target, TaskInfo, metric,
};
use phrasemark_report::{Key, Run, Task};
use phrasemark_texts::{Evaluation, LabelledTexts};

use super::config::Training;
use super::step::{Answer, SCORE_STEPS, Sets, Tested};

const DEFAULT: &str = "classifier";

/// The default classifier, or the one with no base.
pub(super) fn system(is_ablated: bool) -> SystemInfo {
    if !is_ablated {
        return SystemInfo {
            made_by: Some("classify train".into()),
            ..SystemInfo::new(DEFAULT, SystemRole::Default)
        };
    }
    SystemInfo {
        against: Some(DEFAULT.into()),
        made_by: Some("classify train --no-base".into()),
        ablation: Some(Ablation {
            change: FeatureChange::Removed,
            features: vec!["the English base".into()],
        }),
        ..SystemInfo::new("classifier-no-base", SystemRole::TaskModel)
    }
}

pub(super) struct Scorer<'a> {
    pub training: &'a Training,
    pub sets: Sets,
}

/// Each answer's score, and whether it is right.
fn judge(set: &LabelledTexts, answers: &[Answer]) -> Vec<Prediction> {
    let pairs = set.examples.iter().zip(answers);
    pairs
        .map(|(example, answer)| Prediction {
            score: f64::from(answer.score) / SCORE_STEPS,
            is_correct: example.labels == answer.labels,
        })
        .collect()
}

/// Answers that are right only if a threshold turns them down.
fn scores(answers: &[Answer]) -> Vec<f64> {
    answers
        .iter()
        .map(|answer| f64::from(answer.score) / SCORE_STEPS)
        .collect()
}

fn right_in_scope(predictions: &[Prediction], threshold: f64) -> usize {
    predictions
        .iter()
        .filter(|found| found.is_correct && found.score >= threshold)
        .count()
}

fn right_out_of_scope(scores: &[f64], threshold: f64) -> usize {
    scores.iter().filter(|score| **score < threshold).count()
}

fn percent(part: usize, whole: usize) -> Option<f64> {
    Some(100.0 * part as f64 / whole as f64)
}

impl Scorer<'_> {
    fn key(&self, system: &str, metric: &str) -> Key {
        Key::new(Task::Classify, &self.training.name, system, metric)
    }

    /// Describes the task, the set and its targets, and records what no classifier is needed for.
    pub fn record_set(&self, max_megabytes: f64, recorder: &mut Recorder) {
        recorder.describe_task(TaskInfo::new(
            Task::Classify,
            "classification",
            metric::ACCURACY,
        ));
        recorder.describe_system(SystemInfo::of(Method::Majority));
        recorder.describe_dataset(DatasetInfo {
            trained_on: Some(self.training.name.clone()),
            about: Some(self.training.test.name().to_string()),
            ..DatasetInfo::new(Task::Classify, &self.training.name, DatasetRole::Test)
        });
        let mut describe_target = |metric, bound, value| {
            recorder.describe_target(Target {
                key: self.key(DEFAULT, metric),
                bound,
                value,
                peer: None,
            });
        };
        if let Some(accuracy) = self.training.target {
            describe_target(metric::ACCURACY, Bound::AtLeast, accuracy);
        }
        describe_target(metric::MEGABYTES, Bound::AtMost, max_megabytes);

        let test = &self.sets.test;
        let labels = test.examples.iter().map(|example| &example.labels[..]);
        let majority = Evaluation::of(labels.clone().zip(labels), None).majority_accuracy;
        recorder.push(
            self.key(Method::Majority.name(), metric::ACCURACY),
            Run::default(),
            Some(majority),
        );
        let seen = percent(test.count_also_in(&self.sets.train), test.examples.len());
        recorder.push(
            self.key(DEFAULT, metric::SEEN_IN_TRAINING),
            Run::default(),
            seen,
        );
    }

    pub fn record(&self, system: &str, seed: u64, tested: &Tested, recorder: &mut Recorder) {
        let run = Run {
            vector_seed: None,
            task_seed: Some(seed),
        };
        let test = &self.sets.test;
        let predictions = judge(test, &tested.test);
        let counts: Vec<Counts> = predictions
            .iter()
            .map(|found| Counts::of_answers(1, found.is_correct.into()))
            .collect();
        recorder.push_counts(self.key(system, metric::ACCURACY), run, &counts);

        let rows = test.examples.iter().zip(&tested.test);
        let scores = Evaluation::of(
            rows.map(|(gold, answer)| (&gold.labels[..], &answer.labels[..])),
            None,
        );
        recorder.push(
            self.key(system, metric::MACRO_F1),
            run,
            Some(scores.macro_f1),
        );
        recorder.push(
            self.key(system, metric::MEGABYTES),
            run,
            Some(tested.bytes as f64 / 1e6),
        );
        if system != DEFAULT {
            return;
        }
        let key = self.key(system, metric::CALIBRATION_ERROR);
        recorder.push_reliability(run, Reliability::of(key, &predictions));
        if let Some(threshold) = self.threshold(tested) {
            let outside = self::scores(&tested.test_out_of_scope);
            let mut push = |metric, value| recorder.push(self.key(system, metric), run, value);
            push(metric::THRESHOLD, Some(100.0 * threshold));
            push(
                metric::OUT_OF_SCOPE_RECALL,
                percent(right_out_of_scope(&outside, threshold), outside.len()),
            );
            push(
                metric::ACCURACY_AT_THRESHOLD,
                percent(right_in_scope(&predictions, threshold), predictions.len()),
            );
        }
    }

    /// The threshold, in hundredths, with the most right answers on the development set and its texts out
    /// of scope. This is the rule of Larson et al. (2019). The lowest wins a tie.
    fn threshold(&self, tested: &Tested) -> Option<f64> {
        self.training.out_of_scope.as_ref()?;
        let inside = judge(self.sets.dev.as_ref()?, &tested.dev);
        let outside = scores(&tested.dev_out_of_scope);
        let thresholds = (0..=100)
            .rev()
            .map(|hundredths| f64::from(hundredths) / 100.0);
        thresholds.max_by_key(|&threshold| {
            right_in_scope(&inside, threshold) + right_out_of_scope(&outside, threshold)
        })
    }
}

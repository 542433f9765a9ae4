mod description;
mod output;
mod ranges;
mod sensitivity;
mod stored;

use std::collections::BTreeMap;

use crate::files::report_files;
use crate::internal::{Counts, Recorder, RunInfo, RunKind, SystemInfo, SystemRole, TaskInfo};
use crate::{Key, Results, Run, Task};

/// A recorder for the profile `p`, which knows NER and some systems of vectors.
pub(crate) fn recorder(kind: RunKind, systems: &[&str]) -> Recorder {
    let mut recorder = Recorder::new(RunInfo {
        kind,
        profile: "p".into(),
        evidence: true,
        settings: serde_json::json!({"a": {"b": [1]}}),
    });
    recorder.describe_task(TaskInfo::new(Task::Ner, "NER", "f1"));
    for system in systems {
        recorder.describe_system(SystemInfo::new(system, SystemRole::Vectors));
    }
    recorder
}

pub(crate) fn vector_seed(seed: u64) -> Run {
    Run {
        vector_seed: Some(seed),
        task_seed: None,
    }
}

/// Records five seeds of noisy counts that score about `score`.
fn record(recorder: &mut Recorder, key: Key, score: u64) {
    let stride = 3 + key.system.len() as u64;
    for seed in 1..=5 {
        let counts: Vec<Counts> = (0..30)
            .map(|document| Counts::of_answers(100, score + (document * 7 + seed * stride) % 11))
            .collect();
        recorder.push_counts(key.clone(), vector_seed(seed), &counts);
    }
}

fn ner(dataset: &str, system: &str) -> Key {
    Key::new(Task::Ner, dataset, system, "f1")
}

/// Results with one row of NER scores.
fn results(system: &str, values: &[f64]) -> Results {
    let mut recorder = recorder(RunKind::Evaluation, &[system]);
    for (seed, value) in (1..).zip(values) {
        let key = Key::new(Task::Ner, "d", system, "f1");
        recorder.push(key, vector_seed(seed), Some(*value));
    }
    recorder.finish().unwrap()
}

/// The text of each file of a report, by name.
fn report_texts(results: &Results) -> BTreeMap<String, String> {
    let files = report_files(results).unwrap().into_iter();
    files
        .map(|file| (file.name, String::from_utf8(file.bytes).unwrap()))
        .collect()
}

//! Claims and tables follow from what a run says of itself.

use super::{ner, record, recorder, report_texts, results};
use crate::experiment::Experiment;
use crate::internal::{
    Ablation, Benchmark, DatasetInfo, DatasetRole, Method, Recorder, RunKind, SystemInfo,
    SystemRole, TaskInfo,
};
use crate::{Key, Ranges, Results, Task};

fn verdicts(recorder: Recorder) -> Vec<String> {
    let verdicts = recorder.finish().unwrap().verdicts().into_iter();
    verdicts
        .map(|found| format!("{}: {}", found.claim, found.verdict))
        .collect()
}

/// A run of SPhrase (R), which scores about `score`, and word2vec, which scores about 50.
fn papers_run(datasets: &[&str], score: u64) -> Recorder {
    let mut recorder = recorder(RunKind::Papers, &[]);
    recorder.describe_system(SystemInfo::of(Method::Word2vec));
    recorder.describe_system(SystemInfo::of(Method::SphraseR));
    for dataset in datasets {
        record(&mut recorder, ner(dataset, "word2vec"), 50);
        record(&mut recorder, ner(dataset, "sphrase-r"), score);
    }
    recorder
}

#[test]
fn verdicts_follow_the_counts() {
    for (score, outcome) in [(55, "holds"), (50, "no clear difference"), (45, "reversed")] {
        assert_eq!(
            verdicts(papers_run(&["news"], score)),
            [format!(
                "SPhrase (R) beats word2vec at NER on news: {outcome}"
            )]
        );
    }
}

#[test]
fn a_papers_claim_is_tested_on_its_benchmark_whatever_the_names() {
    let mut recorder = papers_run(&["conll2003", "dev"], 55);
    recorder.describe_dataset(DatasetInfo {
        benchmark: Some(Benchmark::Conll2003),
        ..DatasetInfo::new(Task::Ner, "dev", DatasetRole::Test)
    });
    let verdicts = recorder.finish().unwrap().verdicts();
    assert_eq!(verdicts.len(), 1);
    assert_eq!(verdicts[0].key, ner("dev", "sphrase-r"));
    assert!(verdicts[0].claim.ends_with("on CoNLL-2003"));
}

#[test]
fn an_ablation_claims_that_its_features_help() {
    let mut recorder = recorder(RunKind::Beyond, &["full"]);
    recorder.describe_dataset(DatasetInfo::new(
        Task::Ner,
        "held-out",
        DatasetRole::Development,
    ));
    recorder.describe_system(SystemInfo {
        against: Some("full".into()),
        made_by: Some("ner train --without case".into()),
        ablation: Ablation::of(Vec::new(), vec!["case".into()]),
        ..SystemInfo::new("blind", SystemRole::TaskModel)
    });
    for dataset in ["held-out", "news"] {
        record(&mut recorder, ner(dataset, "full"), 60);
        record(&mut recorder, ner(dataset, "blind"), 50);
    }
    let ideas = recorder.clone().finish().unwrap().details.ideas;
    assert_eq!(ideas.len(), 1);
    assert_eq!(ideas[0].how, "ner train --without case");
    assert_eq!(
        verdicts(recorder),
        ["The tagger gains from case at NER on news: holds"]
    );
}

#[test]
fn a_tasks_title_and_main_metric_give_it_verdicts_a_plot_and_ranges() {
    let mut recorder = recorder(RunKind::Beyond, &["old"]);
    recorder.describe_task(TaskInfo::new(Task::Similarity, "synonyms", "top_1"));
    recorder.describe_system(SystemInfo {
        against: Some("old".into()),
        ..SystemInfo::new("new", SystemRole::VectorIdea)
    });
    for metric in ["top_5", "top_1"] {
        let key = |system| Key::new(Task::Similarity, "toefl", system, metric);
        record(&mut recorder, key("old"), 50);
        record(&mut recorder, key("new"), 60);
    }
    let results = recorder.clone().finish().unwrap();
    assert_eq!(
        verdicts(recorder),
        ["new beats old at synonyms on toefl: holds"]
    );

    let files = report_texts(&results);
    assert!(files["tables/similarity.csv"].starts_with("Data,System,top_5,top_1,"));
    assert!(files["plots/similarity-1.svg"].contains("top_1: toefl"));
    let ranges = String::from_utf8(Ranges::derive(&[results]).to_csv().unwrap()).unwrap();
    assert!(ranges.contains("top_1") && !ranges.contains("top_5"));
}

#[test]
fn a_row_of_a_system_that_was_not_described_is_refused() {
    let mut recorder = recorder(RunKind::Comparison, &[]);
    record(&mut recorder, ner("news", "stranger"), 50);
    let message = recorder.finish().unwrap_err().to_string();
    assert!(message.contains("ner news stranger f1"), "{message}");
}

#[test]
fn rows_that_a_program_adds_are_understood_by_their_names() {
    let mut merged: Results = results("s", &[90.0]);
    merged.rows.extend(results("name-list", &[40.0]).rows);
    let description = Experiment::new(&merged).description;
    assert_eq!(description.system_role("s"), SystemRole::Vectors);
    assert_eq!(description.system_role("name-list"), SystemRole::Baseline);
}

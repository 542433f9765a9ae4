//! Stored results of every format, and the upgrade from format 1.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{report_texts, results};
use crate::Conclusion;
use crate::claims::first_claims;
use crate::internal::{Benchmark, DatasetRole, FeatureChange, Method, RunKind, SystemRole, Units};
use crate::results::FORMAT;
use crate::upgrade::upgrade;
use crate::{Results, Task};

const PAPERS: &str = "tests/fixtures/results-1.json";
const COMPARISON: &str = "tests/fixtures/comparison-1.json";
const BEYOND: &str = "tests/fixtures/release-1/beyond.json";
const PUBLISHED_PAPERS: &str = "tests/fixtures/release-1/published-standard.json.xz";
const PUBLISHED_BEYOND: &str = "tests/fixtures/release-1/published-beyond.json.xz";
const CURRENT: &str = "reports/results.json";
/// Files of format 2 must open in every later release. Add fixtures; never change one.
const PAPERS_2: &str = "crates/report/fixtures/papers-2.json";
const BEYOND_2: &str = "crates/report/fixtures/beyond-2.json";

fn in_workspace(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(name)
}

fn read(name: &str) -> Results {
    Results::read(&in_workspace(name)).unwrap()
}

#[test]
fn results_are_written_again_as_they_were_read() {
    for name in [CURRENT, COMPARISON, BEYOND, PAPERS_2, BEYOND_2] {
        let stored = std::fs::read_to_string(in_workspace(name)).unwrap();
        assert!(read(name).to_json().unwrap() == stored, "{name}");
    }
}

#[test]
fn format_2_gives_the_verdicts_that_format_1_gave_on_the_same_scores() {
    for (stored, original) in [(PAPERS_2, PAPERS), (BEYOND_2, BEYOND)] {
        let stored = read(stored);
        let mut expected = read(original).verdicts();
        expected.retain(|verdict| stored.row(&verdict.key).is_some());
        assert!(!expected.is_empty());
        let released_fields = |verdicts: Vec<Conclusion>| {
            let fields = |own: Conclusion| {
                (
                    own.claim,
                    own.key,
                    own.rival,
                    own.verdict,
                    [own.difference, own.low, own.high, own.p],
                )
            };
            Vec::from_iter(verdicts.into_iter().map(fields))
        };
        assert_eq!(
            released_fields(stored.verdicts()),
            released_fields(expected)
        );
    }
}

#[test]
fn results_read_back_and_damage_is_refused() {
    let results = results("s", &[90.0, 1.0 / 3.0]);
    let json = results.to_json().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let parse = |text: &str| {
        std::fs::write(folder.path().join("results.json"), text).unwrap();
        Results::read(folder.path())
    };
    assert_eq!(parse(&json).unwrap(), results);
    for (text, expected) in [
        (
            json.replace("\"format\": 2", "\"format\": 3"),
            "has format 3",
        ),
        (json.replace("description", "other"), "no `description`"),
        (
            json.replace("\"test\"", "\"exam\""),
            "unknown variant `exam`",
        ),
        (json[..json.len() - 9].into(), "is not whole results"),
        (json.replace("90.0,", ""), "1 values for 2 runs"),
        (json.replace("90.0", "null"), "is not whole results"),
    ] {
        let message = parse(&text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_upgrade_describes_a_run_of_the_papers() {
    let description = upgrade(&read(PUBLISHED_PAPERS));
    assert_eq!(description.kind, RunKind::Papers);
    assert_eq!(
        description.task(Task::Similarity).unwrap().main_metric,
        "spearman"
    );
    assert_eq!(description.method("skipb-k3"), Some(Method::SkipbK3));
    assert_eq!(description.system_role("always-yes"), SystemRole::Baseline);
    for (task, name, role) in [
        (Task::Ner, "dev", DatasetRole::Development),
        (Task::Ner, "wikigold", DatasetRole::Test),
        (Task::Phrases, "links", DatasetRole::TrainingText),
        (Task::Animacy, "mean", DatasetRole::Mean),
        (Task::Paraphrase, "msrp-phrases", DatasetRole::PhrasePairs),
    ] {
        assert_eq!(description.dataset_role(task, name), role, "{name}");
    }
    let pairs = description.dataset(Task::Paraphrase, "msrp-phrases");
    assert_eq!(pairs.unwrap().benchmark, Some(Benchmark::Msrp));
    assert_eq!(description.claims.len(), 12);
    assert!(
        description
            .claims
            .iter()
            .all(|claim| claim.contrast.is_some())
    );
}

#[test]
fn the_upgrade_describes_a_run_beyond_the_papers() {
    let description = upgrade(&read(PUBLISHED_BEYOND));
    assert_eq!(description.kind, RunKind::Beyond);
    for (name, role, units) in [
        ("subwords", SystemRole::VectorIdea, Some(Units::Words)),
        ("skipb-k3", SystemRole::VectorIdea, Some(Units::SkipBigrams)),
        (
            "joint-subwords",
            SystemRole::BaseVectors,
            Some(Units::Phrases),
        ),
        ("aligned", SystemRole::TaskModel, None),
        ("one-hot", SystemRole::Reference, None),
    ] {
        let system = description.system(name).unwrap();
        assert_eq!((system.role, system.units), (role, units), "{name}");
    }
    assert_eq!(description.rival("no-case"), Some("short"));
    assert_eq!(
        description.ablation("no-case").unwrap().change,
        FeatureChange::Removed
    );
    assert_eq!(description.ablation("strong"), None);
    assert_eq!(
        description.dataset_role(Task::Analogy, "google-phrases"),
        DatasetRole::Extra
    );
}

#[test]
fn the_upgrade_describes_a_comparison_and_an_evaluation() {
    let mut results = read(COMPARISON);
    let description = upgrade(&results);
    assert_eq!(description.kind, RunKind::Comparison);
    let roles: Vec<SystemRole> = description
        .systems
        .iter()
        .map(|system| system.role)
        .collect();
    assert_eq!(
        roles,
        [
            SystemRole::Candidate,
            SystemRole::Vectors,
            SystemRole::Baseline
        ]
    );
    assert_eq!(
        description.claims[0].text,
        "a.vec beats b.vec at analogies on sample"
    );

    results.details.comparison = None;
    results.rows.retain(|row| row.key.system != "b.vec");
    let description = upgrade(&results);
    assert_eq!(description.kind, RunKind::Evaluation);
    assert_eq!(description.system_role("a.vec"), SystemRole::Candidate);
    assert_eq!(description.claims, []);
}

const PREFIX: &str = "renamed";

/// Puts [`PREFIX`] before every name of a system or a dataset.
fn rename(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                rename(item);
            }
        }
        Value::Object(fields) => {
            let is_description = fields.contains_key("role");
            for (field, value) in fields {
                let is_name = ["system", "dataset", "against"].contains(&field.as_str())
                    || (is_description && field == "name");
                match value {
                    Value::String(name) if is_name => name.insert_str(0, PREFIX),
                    _ => rename(value),
                }
            }
        }
        _ => {}
    }
}

/// A report's CSV tables without [`PREFIX`], apart from the list of settings.
fn tables(results: &Results) -> BTreeMap<String, String> {
    let mut files = report_texts(results);
    files.retain(|name, _| name.ends_with(".csv") && name != "tables/settings.csv");
    for text in files.values_mut() {
        *text = text.replace(PREFIX, "");
    }
    files
}

#[test]
fn a_described_report_depends_on_no_name_and_no_setting() {
    for name in [PUBLISHED_PAPERS, COMPARISON, BEYOND] {
        let original = read(name);
        let mut json = serde_json::to_value(&original).unwrap();
        json["format"] = FORMAT.into();
        json["description"] = serde_json::to_value(upgrade(&original)).unwrap();
        json["settings"] = Value::Null;
        rename(&mut json);

        let mut renamed: Results = serde_json::from_value(json).unwrap();
        let description = renamed.description.as_mut().unwrap();
        description.claims = first_claims(description, &renamed.rows, &renamed.details);
        assert_eq!(tables(&renamed), tables(&original), "{name}");
    }
}

#[test]
fn a_gain_is_ruled_out_only_if_the_interval_lies_below_it() {
    let verdicts = read(PUBLISHED_PAPERS).verdicts();
    for own in &verdicts {
        let expected = match own.verdict {
            "no clear difference" if own.high < own.gain_at_stake => "ruled out",
            "no clear difference" => "open",
            verdict => verdict,
        };
        assert_eq!(own.finding, expected, "{}", own.claim);
        assert_eq!(own.is_control, own.rival == "placebo");
    }
    let of = |rival: &str| verdicts.iter().find(|own| own.rival == rival).unwrap();
    // Table 2 of Yin and Schütze has 70.3 against 63.8, and their Table 4 has 71.3 against 68.4.
    assert_eq!(
        (of("one-hot").gain_at_stake, of("one-hot").finding),
        (6.5, "ruled out")
    );
    assert_eq!(of("always-yes").paper_difference, Some(2.9));
    assert_eq!(
        (of("placebo").gain_at_stake, of("placebo").paper_difference),
        (0.5, None)
    );
}

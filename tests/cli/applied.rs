//! The applied run, from its profile to its report.

use serde_json::Value;

use crate::sandbox::{Sandbox, values};

/// Every kind of tagger and of test, on the sample.
pub const SMALL: &str = "[applied.ner]
    seeds = 2
    tagger = { epochs = 4, hidden = 16 }
    limits = { megabytes = 0.001, forgetting = 100, compression = 100 }

    [[applied.ner.trainings]]
    name = 'whole'
    train = 'data:sample/ner-train.conll'
    dev = 'data:sample/ner-dev.conll'
    seeds = 3
    ablations = ['no-base', 'full-precision']
    continue_on = ['part']
    tests = [
        { name = 'written', file = 'data:sample/ner-test.conll', target = 1 },
        { name = 'people', file = 'data:sample/ner-test.conll', types = ['PER'], target = 100, peer = 'an oracle' },
    ]

    [[applied.ner.trainings]]
    name = 'part'
    train = 'data:sample/ner-train.conll'
    max_tokens = 1500
    tests = [{ name = 'lower', file = 'data:sample/ner-test.conll', view = 'lower-case' }]

    [applied.ner.built_in]
    names_from = ['data:sample/ner-train.conll']
    tests = [{ name = 'three', file = 'data:sample/ner-test.conll', types = ['PER', 'LOC', 'ORG'] }]";

/// One tagger, on files beside the profile.
const ONE_TAGGER: &str = "[applied.ner]
    seeds = 1
    [[applied.ner.trainings]]
    name = 'own'
    train = 'train.conll'
    dev = 'data:sample/ner-dev.conll'
    tests = [{ name = 'own', file = 'test.conll' }]";

fn with_own_files(profile: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("own/own.toml", profile);
    for part in ["train", "test"] {
        sandbox.ok(&format!(
            "ner convert data:sample/ner-{part}.conll --to conll -o own/{part}.conll"
        ));
    }
    sandbox
}

/// The cells of the row of a report's table that starts with `first`.
fn table_row(sandbox: &Sandbox, table: &str, first: &[&str]) -> Vec<String> {
    let text = sandbox.text(&format!("run/tables/{table}.md"));
    let cells_of = |line: &str| -> Vec<String> {
        let cells = line.trim_matches('|').split('|');
        cells.map(|cell| cell.trim().into()).collect()
    };
    let mut rows = text.lines().map(cells_of);
    rows.find(|cells| cells.iter().take(first.len()).eq(first))
        .unwrap_or_else(|| panic!("no row {first:?} in\n{text}"))
}

fn ner(results: &Value, test: &str, system: &str, metric: &str) -> Vec<f64> {
    values(results, ["ner", test, system, metric])
}

#[test]
fn an_applied_run_reports_targets_ablations_forgetting_and_reliability() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", SMALL);
    let results = sandbox.json("reproduce --profile small.toml --out run");

    let default = ner(&results, "written", "default", "f1");
    assert_eq!(default.len(), 3);
    assert_eq!(ner(&results, "three", "built-in", "f1").len(), 1);
    for test in ["written", "people", "lower", "three"] {
        assert!(ner(&results, test, "name-list", "f1")[0] > 0.0, "{test}");
    }
    for system in ["no-base", "full-precision", "whole-then-part"] {
        let own = ner(&results, "written", system, "f1");
        let changes = ner(&results, "written", system, "f1_change");
        assert_eq!(changes.len(), 2);
        for (seed, change) in changes.iter().enumerate() {
            assert!((own[seed] - default[seed] - change).abs() < 1e-3);
        }
    }
    let megabytes = |system| ner(&results, "written", system, "megabytes")[0];
    assert!(megabytes("no-base") < megabytes("default"));
    assert!(megabytes("default") < megabytes("full-precision"));

    assert_eq!(
        table_row(&sandbox, "trained", &["written"])[2..4],
        ["at least 1", "yes"]
    );
    assert_eq!(
        table_row(&sandbox, "trained", &["people"])[2..4],
        ["above 100 (an oracle)", "no"]
    );
    assert_eq!(
        table_row(&sandbox, "sizes", &["default", "whole"])[3..],
        ["at most 0.001", "no"]
    );
    assert_eq!(
        table_row(&sandbox, "tests", &["people"])[1],
        "sample/ner-test.conll, as written; only PER"
    );
    let forgetting = table_row(&sandbox, "forgetting", &["written", "whole-then-part"]);
    assert_eq!(forgetting[5..7], ["at least -100", "yes"]);
    table_row(
        &sandbox,
        "verdicts",
        &["The tagger gains from the English base at NER on written"],
    );
    assert!(
        sandbox
            .text("run/plots/reliability-1.svg")
            .contains("Calibration error")
    );

    assert_eq!(sandbox.json("report run"), results);
    sandbox.ok("ranges run -o ranges.csv");
    sandbox.ok("check run --ranges ranges.csv");
    // The built-in tagger has no seed, but its range must allow for another CPU's rounding.
    let ranges = sandbox.text("ranges.csv");
    let built_in = ranges.lines().find(|line| line.contains(",built-in,"));
    let cells: Vec<&str> = built_in.unwrap().split(',').collect();
    let [low, high] = [cells[6], cells[7]].map(|cell| cell.parse::<f64>().unwrap());
    assert!(high - low >= 1.0, "{ranges}");
}

#[test]
fn a_score_is_that_of_the_tagger_that_ner_train_saves() {
    let sandbox = with_own_files(ONE_TAGGER);
    let results = sandbox.json("reproduce --profile own/own.toml");
    sandbox.ok("ner train own/train.conll --dev data:sample/ner-dev.conll --seed 1 -o tagger");
    sandbox.write("tagged", sandbox.ok("ner tag tagger own/test.conll"));
    let f1 = sandbox.json("ner score tagged")["f1"].as_f64().unwrap();
    assert!((ner(&results, "own", "default", "f1")[0] - f1).abs() < 1e-3);
}

#[test]
fn a_faulty_applied_profile_is_refused_before_any_training() {
    let tests = "tests = [{ name = 'own', file = 'test.conll' }]";
    for (ending, message) in [
        (
            format!("{tests}\nablations = ['no-base', 'no-base']"),
            "has `no-base` twice",
        ),
        ("tests = []".into(), "is empty; list at least one"),
        (
            format!("{tests}\ncontinue_on = ['own']"),
            "which is not another training",
        ),
        (format!("{tests}\nablations = ['no-bass']"), "no-base"),
        (
            format!("{tests}\nseeds = 0"),
            "`seeds` of the training `own`",
        ),
        (format!("{tests}\nmax_tokens = 1"), "raise max_tokens"),
        (
            format!("{tests}\n[vectors]\ndim = 8"),
            "`vectors` has no use beside it",
        ),
        (
            tests.replace(" }", ", types = ['GENE'] }"),
            "has no entity of the type `GENE`",
        ),
        (
            tests.replace(" }", ", peer = 'spaCy' }"),
            "has a `peer` but no `target`",
        ),
    ] {
        let sandbox = with_own_files(&ONE_TAGGER.replace(tests, &ending));
        sandbox.fails(1, "reproduce --profile own/own.toml", message);
        assert!(sandbox.list("../cache/steps/tagger").is_empty());
    }
}

#[test]
fn options_for_vectors_are_refused_with_an_applied_profile() {
    let sandbox = with_own_files(ONE_TAGGER);
    let reproduce = "reproduce --profile own/own.toml";
    sandbox.fails(
        2,
        &format!("{reproduce} --only analogy"),
        "does not have the task",
    );
    sandbox.fails(
        2,
        &format!("{reproduce} --shuffle-vectors"),
        "no vectors to shuffle",
    );
}

#[test]
fn the_built_in_applied_profiles_can_be_planned_with_no_data() {
    for profile in ["applied", "applied-quick"] {
        let steps = Sandbox::new().ok(&format!("plan --profile {profile}"));
        assert!(
            steps.contains("ner-built-in") && steps.contains("-no-base-2"),
            "{steps}"
        );
    }
}

#[test]
fn classifiers_are_scored_as_their_saved_files_beside_the_majority() {
    let list = |rows: &[(&str, &str)]| serde_json::json!(rows);
    let intents = serde_json::json!({
        "train": list(&[("will it rain", "weather"), ("is snow due", "weather"), ("play jazz", "music"), ("more songs", "music")]),
        "val": list(&[("rain or snow", "weather"), ("jazz songs", "music")]),
        "test": list(&[("snow and rain", "weather"), ("play jazz", "music"), ("jazz", "weather")]),
        "other": list(&[("zzz", "none of them")]),
    });
    let profile = "[applied.classify]
        seeds = 2
        ablate_base = true
        [[applied.classify.trainings]]
        name = 'intents'
        train = 'intents.json'
        dev = 'intents.json'
        test = 'intents.json'
        out_of_scope = { dev_split = 'other', test_split = 'other' }
        target = 90";
    let sandbox = Sandbox::new();
    sandbox
        .write("intents.json", intents.to_string())
        .write("own.toml", profile);
    let results = sandbox.json("reproduce --profile own.toml --out run");
    let score = |system, metric| values(&results, ["classify", "intents", system, metric]);
    assert_eq!(score("classifier", "accuracy"), [66.6667; 2]);
    assert_eq!(score("classifier", "seen_in_training"), [33.3333]);
    assert_eq!(score("classifier", "out_of_scope_recall"), [100.0; 2]);
    let row = table_row(&sandbox, "classifiers", &["intents"]);
    assert_eq!([&row[1], &row[3], &row[4]], ["66.67", "no", "66.67"]);
    assert!(
        sandbox
            .text("run/tables/verdicts.md")
            .contains("The classifier gains from the English base")
    );

    let trained = sandbox.json("classify train intents.json --dev intents.json -o m");
    let megabytes = trained["bytes"].as_f64().unwrap() / 1e6;
    assert!((score("classifier", "megabytes")[0] - megabytes).abs() < 1e-4);
    sandbox.fails(
        2,
        "reproduce --profile own.toml --only ner",
        "does not have the task ner",
    );
}

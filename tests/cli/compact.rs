//! The tagger that users ship: the built-in one, and `ner train` with nothing but labels.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SENTENCE: &str = "Ada Lovelace lived in London.";
const TRAIN: &str =
    "ner train data:sample/ner-train.conll --dev data:sample/ner-dev.conll --hidden 8";

fn entities(output: &str) -> Vec<Value> {
    let records = output
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    records
        .flat_map(|record| record["entities"].as_array().unwrap().clone())
        .collect()
}

fn names(output: &str) -> Vec<String> {
    let name = |entity: &Value| {
        format!(
            "{} {}",
            entity["text"].as_str().unwrap(),
            entity["type"].as_str().unwrap()
        )
    };
    entities(output).iter().map(name).collect()
}

#[test]
fn the_built_in_tagger_answers_in_any_case_with_no_set_up() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", SENTENCE);
    for line in [
        "",
        "-",
        "model:english",
        "notes.txt",
        "model:english notes.txt",
    ] {
        let output = sandbox.piped(&format!("ner tag {line} --json"), SENTENCE);
        assert_eq!(names(&output), ["Ada Lovelace PER", "London LOC"], "{line}");
    }
    assert_eq!(
        names(&sandbox.piped("ner tag --json", SENTENCE.to_lowercase())),
        ["ada lovelace PER", "london LOC"]
    );
    assert_eq!(
        names(&sandbox.piped("ner tag --json", SENTENCE.to_uppercase())),
        ["ADA LOVELACE PER", "LONDON LOC"]
    );
}

#[test]
fn what_was_meant_as_a_model_is_never_tagged_as_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write("my.tagger", "some text")
        .write("cut", &include_bytes!("../fixtures/tagger-2.bin")[..500]);
    sandbox.fails(1, "ner tag my.tagger", "is not a tagger");
    sandbox.fails(1, "ner tag cut", "truncated or damaged");
    sandbox.write("empty", "").write("empty.txt", "");
    sandbox.fails(1, "ner tag empty", "is not a tagger");
    assert_eq!(sandbox.ok("ner tag empty.txt"), "");
    sandbox.fails(1, "ner tag model:french", "the only one is model:english");
}

#[test]
fn a_threshold_keeps_just_the_entities_that_reach_it() {
    let sandbox = Sandbox::new();
    let line = "ner tag model:english data:sample/ner-test.conll --json";
    let all = entities(&sandbox.ok(line));
    let score = |entity: &Value| entity["score"].as_f64().unwrap();
    let mut scores: Vec<f64> = all.iter().map(score).collect();
    scores.sort_by(f64::total_cmp);
    let median = scores[scores.len() / 2];
    assert!(0.0 < scores[0] && scores[0] < median && scores[scores.len() - 1] <= 1.0);
    let kept: Vec<Value> = all
        .into_iter()
        .filter(|entity| score(entity) >= median)
        .collect();
    assert_eq!(
        entities(&sandbox.ok(&format!("{line} --threshold {median}"))),
        kept
    );
    sandbox.fails(2, "ner tag --threshold 50", "threshold");
}

#[test]
fn labels_alone_make_a_small_file_whose_score_is_the_printed_one() {
    let sandbox = Sandbox::new();
    let trained = sandbox.json(&format!(
        "{TRAIN} --epochs 8 --test data:sample/ner-test.conll -o T"
    ));
    sandbox.write("P", sandbox.ok("ner tag T data:sample/ner-test.conll"));
    let f1 = sandbox.json("ner score P")["f1"].as_f64().unwrap();
    assert!(
        f1 > 80.0 && (trained["test_f1"].as_f64().unwrap() - f1).abs() < 0.006,
        "{f1} {trained}"
    );
    assert_eq!(
        sandbox.json("ner errors T data:sample/ner-test.conll")["f1"],
        f1
    );

    let info = sandbox.json("model info T");
    assert_eq!(
        (&info["kind"], &info["labels"]),
        (&json!("tagger"), &trained["types"])
    );
    assert_eq!(
        (&info["bytes"], &info["scores"][0]["f1"]),
        (&json!(sandbox.read("T").len()), &trained["dev_f1"])
    );
    assert!(sandbox.read("T").len() < 12_000_000);
}

#[test]
fn text_that_the_base_does_not_cover_is_learnt_from_its_characters() {
    let sandbox = Sandbox::new();
    let rows = |name: &str| format!("вчера O\n{name} B-PER\nуехал O\nдомой O\n\n");
    sandbox.write(
        "train",
        ["Иванов", "Петров", "Сидоров"]
            .map(rows)
            .concat()
            .repeat(20),
    );
    let (_, log) = sandbox.exits(0, "ner train train --epochs 10 -o T");
    assert!(log.contains("the English base knows only"), "{log}");
    assert_eq!(
        names(&sandbox.piped("ner tag T --json", "вчера Козлов уехал домой")),
        ["Козлов PER"]
    );
    assert!(sandbox.read("T").len() < 1_000_000);
}

#[test]
fn several_tables_of_vectors_are_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a", "the 1 0\nto 0 1\n")
        .write("b", "in 1 0 1\nof 0 1 1\n")
        .write("c", "这 1 0\n那 0 1\n");
    sandbox.ok(&format!(
        "{TRAIN} --epochs 1 --no-base --vectors a --vectors b -o T"
    ));
    let data = sandbox.json("model info T")["data"].clone();
    assert_eq!(
        json!([data[0], data[1]]),
        json!(["2 vectors of 2 values", "2 vectors of 3 values"])
    );
    sandbox.fails(
        1,
        &format!("{TRAIN} --vectors c -o U"),
        "none of its tokens has a vector",
    );
    sandbox.fails(
        2,
        &format!("{TRAIN} --from T --vectors a -o U"),
        "leave out --vectors",
    );
    sandbox.fails(
        2,
        &format!("{TRAIN} --whole-vectors -o U"),
        "exactly one --vectors",
    );
}

#[test]
fn mistakes_are_shown_in_their_sentences_as_plain_text() {
    let sandbox = Sandbox::new();
    let record = json!({"tokens": ["Ada", "Lovelace", "lived", "in", "London", "."], "tags": ["B-PER", "I-PER", "O", "O", "B-ORG", "O"]});
    sandbox.write("gold", record.to_string());
    let text = sandbox.ok("ner errors model:english gold");
    assert!(text.starts_with("gold:1: wrong type\n  gold   Ada Lovelace lived in [London](ORG) .\n  found  Ada Lovelace lived in [London](LOC "), "{text}");
    let confusions = &sandbox.json("ner errors model:english gold")["confusions"];
    assert_eq!(
        *confusions,
        json!([{"kind": "wrong_type", "gold": "ORG", "found": "LOC", "count": 1}])
    );
    sandbox.write("gold", "\u{1b}[2J B-X\nhere O\n");
    assert!(
        !sandbox
            .ok("ner errors model:english gold")
            .contains('\u{1b}')
    );
}

#[test]
fn the_built_in_taggers_page_says_what_its_file_does() {
    let info = Sandbox::new().json("model info model:english");
    let page = include_str!("../../crates/english/MODEL_CARD.md");
    assert_eq!(info["labels"], json!(["LOC", "ORG", "PER"]));
    for score in info["scores"].as_array().unwrap() {
        let row = format!(
            "| {} | {:.2} |",
            score["set"].as_str().unwrap(),
            score["f1"].as_f64().unwrap()
        );
        assert!(page.contains(&row), "{row}");
    }
    assert!(page.contains(info["licence"].as_str().unwrap()) && info["scores"][0].is_object());
}

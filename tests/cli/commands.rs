//! The small commands.

use std::io::Read;
use std::process::Stdio;

use crate::sandbox::{Sandbox, bzip, values};

#[test]
fn pairs_come_from_standard_input() {
    let command = Sandbox::new();
    assert_cmd::Command::from_std(command.command("corpus pairs - --model sphrase --window 1"))
        .write_stdin("to [[New York]] has")
        .assert()
        .success()
        .stdout("to\tNew\nto\tYork\nNew\tto\nNew\thas\nYork\tto\nYork\thas\nhas\tNew\nhas\tYork\n");
}

#[test]
fn corpus_text_and_stats_read_wikitext() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a",
        "'''Owls''' don't like [[New York City|New York]].{{fact}}",
    );
    assert_eq!(
        sandbox.ok("corpus text a --lowercase"),
        "owls do n't like [[new york]] .\n"
    );
    let stats = sandbox.json("corpus stats a a");
    assert_eq!(
        [&stats["documents"], &stats["tokens"], &stats["phrases"]],
        [2, 14, 2]
    );
}

#[test]
fn plain_compressed_and_encoded_text_give_the_same_vectors() {
    let sandbox = Sandbox::new();

    sandbox
        .write("plain", "x y x y\n")
        .write("packed", bzip("x y x y\n"));
    sandbox.ok("corpus encode plain -o encoded");
    for name in ["plain", "packed", "encoded"] {
        assert_eq!(
            sandbox.json(&format!("train {name} -o {name}.vec --min-count 1"))["tokens"],
            4
        );
        assert_eq!(
            sandbox.read(&format!("{name}.vec")),
            sandbox.read("plain.vec")
        );
    }
    sandbox.fails(1, "train encoded -o v --lowercase", "is an encoded corpus");
}

#[test]
fn trained_vectors_convert_and_evaluate() {
    let sandbox = Sandbox::new();
    for file in ["v.bin", "v.txt"] {
        sandbox.ok(&format!(
            "train data:sample/corpus.txt --model sphrase-r --dim 20 --sample 0.003 --epochs 20 -o {file}"
        ));
    }
    sandbox.ok("vectors convert v.txt again.bin");
    assert_eq!(sandbox.read("again.bin"), sandbox.read("v.bin"));
    assert_eq!(sandbox.json("vectors info v.txt")["dim"], 20);
    let results = sandbox.json("eval ner v.bin --profile sample --seeds 2");
    let (ours, baseline) = (
        values(&results, ["ner", "sample", "v.bin", "f1"]),
        values(&results, ["ner", "sample", "name-list", "f1"]),
    );
    assert!(
        ours.len() == 2 && ours[0] > baseline[0],
        "{ours:?} {baseline:?}"
    );
}

#[test]
fn analogies_are_scored_on_all_and_on_covered_questions() {
    let sandbox = Sandbox::new();
    sandbox
        .write("v", "a 1 0 0\nb 0 1 0\nc 0 0 1\nd -1 1 1\n")
        .write("q", "a b c d\na b c zz\n")
        .write("none", "a b c zz\n");
    let results = sandbox.json("eval analogy v --questions q");
    let scores = ["accuracy", "accuracy_covered", "coverage"]
        .map(|metric| values(&results, ["analogy", "q", "v", metric])[0]);
    assert_eq!(scores, [50.0, 100.0, 50.0]);
    let (out, err) = sandbox.exits(0, "eval analogy v --questions none --cap 4");
    assert!(
        out.contains("n/a") && !out.contains("NaN") && err.contains("none of these questions"),
        "{out}"
    );
}

#[test]
fn conll_files_are_counted_and_scored() {
    let sandbox = Sandbox::new();
    sandbox
        .write("gold", "-DOCSTART- O\n\nx B-X\n\ny B-Y\n")
        .write("pred", "x B-X\n\ny O\n")
        .write("both", "x B-X B-X\n\ny B-Y O\n");
    let stats = sandbox.json("ner stats gold");
    assert_eq!(
        [&stats["sentences"], &stats["tokens"], &stats["entities"]],
        [2, 2, 2]
    );
    assert!(
        sandbox
            .ok("ner score both")
            .contains("recall:  50.00%; FB1:  66.67")
    );
    assert_eq!(
        sandbox.json("ner score --gold gold --pred pred")["recall"],
        50.0
    );
}

#[test]
fn a_type_missing_from_training_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox
        .write("v", "x 1 0\ny 0 1\n")
        .write("train", "x B-X\n\ny O\n".repeat(200))
        .write("test", "x B-X\n\ny B-Y\n");
    let (out, err) = sandbox.exits(
        0,
        "eval ner v --train train --dev train --test test --seeds 1 --json",
    );
    assert!(err.contains("the type `Y` is not in train"), "{err}");
    assert_eq!(
        values(
            &serde_json::from_str(&out).unwrap(),
            ["ner", "test", "v", "f1"]
        ),
        [66.6667]
    );
}

#[test]
fn datasets_are_listed_and_an_altered_mirror_is_refused() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("data list").contains("conll2003"));
    sandbox.write("mirror/wikigold/wikigold.conll.txt", "altered");
    sandbox.fails(
        1,
        "data fetch wikigold --mirror mirror",
        "cut short or altered",
    );
    assert!(sandbox.list("../cache/data/wikigold").is_empty());
    sandbox.fails(1, "data verify wikigold", "damaged or absent");
    sandbox.fails(2, "data fetch wikigolf", "the datasets are");
}

#[test]
fn a_closed_pipe_is_success() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("corpus pairs data:sample/corpus.txt")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    assert!(child.wait().unwrap().success());
}

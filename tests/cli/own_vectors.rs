//! Anyone's vectors: every format, and `compare`.

use serde_json::json;

use crate::sandbox::{Sandbox, bzip, values, zip};

const ROWS: &str = "2 2\nsun 1.0 2.5\nsea -3.0 4e-7\n";

#[test]
fn every_format_and_packing_reads_back_whatever_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("v", ROWS);
    for format in ["text", "binary", "glove", "fasttext", "npy", "safetensors"] {
        for name in ["a.bin", "a.gz", "a.bz2", "a.zst"] {
            sandbox.ok(&format!("vectors convert v {name} --to {format}"));
            assert_eq!(
                sandbox.json(&format!("vectors info {name}"))["format"],
                format
            );
            sandbox.ok(&format!("vectors convert {name} back"));
            assert_eq!(sandbox.text("back"), ROWS, "{format} {name}");
        }
    }
}

#[test]
fn a_zip_gives_its_one_file_or_the_one_that_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "one",
        zip(&[("README.txt", b"about"), ("v.bz2", &bzip(ROWS))]),
    );
    sandbox.write("two", zip(&[("a", ROWS.as_bytes()), ("b", b"x 1 2 3")]));
    assert_eq!(sandbox.json("vectors info one")["words"], 2);
    assert_eq!(sandbox.json("vectors info two/b")["dim"], 3);
    sandbox.fails(1, "vectors info two", "name one as two/NAME");
    let mut altered = sandbox.read("two");
    let at = altered
        .windows(3)
        .position(|bytes| bytes == b"2.5")
        .unwrap();
    altered[at] = b'7';
    sandbox
        .write("two", altered)
        .fails(1, "vectors info two/a", "checksum");
}

#[test]
fn repeats_short_files_and_ambiguous_files_are_reported_or_settled() {
    let sandbox = Sandbox::new();
    sandbox
        .write("twice", "3 1\nx 1\ny 2\nx 3\n")
        .write("short", "3 1\nx 1\ny 2\n")
        .write("either", "1 1\n2 3\n");
    let (out, err) = sandbox.exits(0, "vectors get twice x");
    assert!(
        out == "x 1\n" && err.contains("1 repeated words") && err.contains("line 4"),
        "{err}"
    );
    sandbox.fails(
        1,
        "vectors info short",
        "promises 3 words but the file holds 2",
    );
    assert_eq!(sandbox.json("vectors info short --lenient")["words"], 2);
    assert_eq!(sandbox.json("vectors info either")["words"], 1);
    assert_eq!(
        sandbox.json("vectors info either --format glove")["words"],
        2
    );
    assert_eq!(
        sandbox
            .write("v.bin", "2 2\nx 0.1 0.2\ny 0.3 0.4\n")
            .ok("vectors get v.bin x"),
        "x 0.1 0.2\n"
    );
}

#[test]
fn case_and_digits_are_detected_and_words_looked_up_to_suit() {
    let sandbox = Sandbox::new();
    for (rows, cased, digits, found) in [
        ("Paris 1 1\n1996 2 2\n", true, "kept", "1996"),
        ("paris 1 1\n0000 2 2\n", false, "zeros", "0000"),
        ("paris 1 1\n0 2 2\n", false, "one-zero", "0"),
        ("Paris 1 1\n## 3 3\n#### 2 2\n", true, "hashes", "####"),
    ] {
        let info = sandbox.write("v", rows).json("vectors info v");
        assert_eq!(
            (&info["cased"], &info["digits"]),
            (&json!(cased), &json!(digits))
        );
        let got = sandbox.json("vectors get v PARIS 1996");
        assert_eq!(
            (&got[0]["vector"], &got[1]["found_as"]),
            (&json!([1.0, 1.0]), &json!(found))
        );
    }
}

/// fastText 0.9.2 trained the model on the sample, and printed the vectors.
#[test]
fn a_fasttext_model_gives_what_fasttext_prints_for_known_and_unknown_words() {
    let sandbox = Sandbox::new();
    sandbox.write("model", include_bytes!("../fixtures/fasttext.bin"));
    for line in include_str!("../fixtures/fasttext-printed.txt").lines() {
        let (word, printed) = line.split_once(' ').unwrap();
        let ours: Vec<f64> = serde_json::from_value(
            sandbox.json(&format!("vectors get model {word}"))[0]["vector"].take(),
        )
        .unwrap();
        let theirs: Vec<f64> = printed
            .split_whitespace()
            .map(|value| value.parse().unwrap())
            .collect();
        assert!(
            ours.len() == theirs.len()
                && ours
                    .iter()
                    .zip(theirs)
                    .all(|(a, b)| (a - b).abs() <= 1e-4 * b.abs()),
            "{word}"
        );
    }
    sandbox
        .write("cut", &sandbox.read("model")[..3000])
        .fails(1, "vectors info cut", "truncated");
}

fn trained(sandbox: &Sandbox, name: &str, flags: &str) {
    sandbox.ok(&format!(
        "train data:sample/corpus.txt --dim 16 --sample 0.003 {flags} -o {name}"
    ));
}

#[test]
fn two_files_get_verdicts_about_the_files_and_a_random_baseline() {
    let sandbox = Sandbox::new();
    trained(&sandbox, "good", "--epochs 20");
    trained(&sandbox, "poor", "--epochs 1 --min-count 90 --lowercase");
    let line = "compare good poor --profile sample --seeds 2";
    let results = sandbox.json(line);
    for (task, metric) in [
        ("ner", "f1"),
        ("analogy", "accuracy"),
        ("animacy", "accuracy"),
        ("paraphrase", "f1"),
    ] {
        assert!(
            ["good", "poor", "random"].iter().all(|system| !values(
                &results,
                [task, "sample", system, metric]
            )
            .is_empty())
        );
    }
    let page = sandbox.text("runs/compare/README.md");
    assert!(page.contains("about those files and not their methods"));
    assert!(
        page.lines()
            .any(|line| line.contains("good beats poor at analogies") && line.contains("holds")),
        "{page}"
    );
    let coverage = |results| {
        ["good", "poor", "random"]
            .map(|system| values(results, ["ner", "sample", system, "token_coverage"])[0])
    };
    assert!(coverage(&results)[0] > coverage(&results)[1]);
    let shared = sandbox.json(&format!("{line} --shared-vocab --only ner"));
    assert_eq!(coverage(&shared), [coverage(&results)[1]; 3]);
}

#[test]
fn several_files_stand_for_a_systems_seeds() {
    let sandbox = Sandbox::new();
    for (name, seed) in [("a/1", 1), ("a/2", 2), ("b1", 3), ("b2", 4)] {
        trained(&sandbox, name, &format!("--seed {seed}"));
    }
    let results = sandbox.json("compare a <i>=b1,b2 --profile sample --only phrases");
    assert_eq!(
        values(&results, ["phrases", "sample", "<i>", "accuracy"]).len(),
        2
    );
    let page = sandbox.text("runs/compare/index.html");
    assert!(page.contains("about the methods that made them") && !page.contains("<i>"));
    sandbox.fails(1, "compare b1,b1 --profile sample", "is no new seed");
    sandbox.fails(
        2,
        "compare a b1,b2,a/1 --profile sample",
        "same number of files",
    );
}

#[test]
fn a_users_sets_replace_ours_and_a_task_that_does_not_apply_is_left_out() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a", "x 1 0\ny 0 1\n")
        .write("b", "x 1 1\ny 1 1\n")
        .write("train", "x B-GENE\n\ny O\n\ny O\n\n".repeat(100));
    sandbox
        .write("test", "x B-GENE\n\ny O\n")
        .write("pairs", "1\tx\tx\n0\tx\ty\n".repeat(10));
    let sets = "--ner-train train --ner-test test --pairs-train pairs --pairs-test pairs";
    let results = sandbox.json(&format!("compare a b --profile sample --seeds 2 {sets}"));
    assert_eq!(values(&results, ["ner", "test", "a", "f1"]), [100.0; 2]);
    assert_eq!(
        values(&results, ["paraphrase", "pairs", "a", "accuracy"]),
        [100.0]
    );
    assert_eq!(results["details"]["skipped"][0][0], "animacy");
    sandbox.fails(
        1,
        "compare a b --profile sample --only animacy",
        "covers none",
    );
    assert_eq!(sandbox.json("report runs/compare"), results);
}

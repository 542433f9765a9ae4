//! What the first release stored and printed. `tests/fixtures/release-1` says how each file was made.

use std::path::Path;

use phrasemark::Vectors;
use serde_json::Value;

use crate::sandbox::Sandbox;

/// Another system's mathematics library may round differently from the one that made the fixtures.
const ROUNDS_AS_RELEASED: bool = cfg!(all(target_arch = "x86_64", target_env = "gnu"));

fn sandbox_with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-1");
    for entry in std::fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        sandbox.write(
            entry.file_name().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    sandbox
}

#[test]
fn a_tagger_with_every_feature_gives_the_same_tags() {
    let sandbox = sandbox_with_fixtures();
    for simd in ["plain", "auto"] {
        assert_eq!(
            sandbox.ok(&format!("ner tag tagger.bin text.txt --simd {simd}")),
            sandbox.text("text-tags.conll")
        );
        assert_eq!(
            sandbox.ok(&format!("ner tag tagger.bin dev.conll --simd {simd}")),
            sandbox.text("dev-tags.conll")
        );
    }
}

/// Goes on from a released checkpoint, into the file `out`.
fn resume(name: &str, command: &str) -> Sandbox {
    let sandbox = sandbox_with_fixtures();
    sandbox.write(
        "out.checkpoint",
        sandbox.read(&format!("{name}.checkpoint")),
    );
    sandbox.fails(
        0,
        &format!("{command} --simd plain -o out"),
        "out.checkpoint",
    );
    // A checkpoint that is really read is refused by a run with another seed.
    sandbox.write(
        "out.checkpoint",
        sandbox.read(&format!("{name}.checkpoint")),
    );
    sandbox.fails(
        1,
        &format!("{command} --simd plain --seed 2 -o out"),
        "seed was 1 and is now 2",
    );
    sandbox
}

/// Each word's vector in `out` points much as it does in the file `expected`.
fn assert_vectors_near(sandbox: &Sandbox, expected: &str, least_cosine: f32) {
    let load = |name| Vectors::read(&sandbox.path(name)).unwrap();
    let (expected, now) = (load(expected), load("out"));
    assert!(expected.words().eq(now.words()));
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for (row, word) in expected.words().enumerate() {
        let (a, b) = (expected.vector(row), now.vector(row));
        let cosine = dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
        assert!(cosine > least_cosine, "{word}: {cosine}");
    }
}

#[test]
fn a_checkpoint_with_subwords_resumes_to_nearly_the_same_vectors() {
    let sandbox = resume(
        "subwords",
        "train corpus.txt --model joint --subwords --buckets 300 --dim 6 --min-count 2 --epochs 300 --to fasttext",
    );
    assert_vectors_near(&sandbox, "subwords-result.bin", 0.9);
}

#[test]
fn a_checkpoint_of_sampled_softmax_resumes_to_nearly_the_same_vectors() {
    let sandbox = resume(
        "softmax",
        "train corpus.txt --model sphrase-r --objective sampled-softmax --batch 500 --candidates 20 --dim 6 \
         --min-count 2 --epochs 200 --to binary",
    );
    assert_vectors_near(&sandbox, "softmax-result.bin", 0.999);
}

#[test]
fn a_checkpoint_of_a_tagger_with_every_feature_resumes_to_the_same_bytes() {
    let sandbox = resume(
        "tagger",
        "ner train train.conll --dev dev.conll --vectors vectors.bin --with tuning --hidden 2 --epochs 12 --batch 8",
    );
    if ROUNDS_AS_RELEASED {
        assert!(sandbox.read("out") == sandbox.read("tagger-result.bin"));
    }
}

#[test]
fn stored_results_open_whole_and_give_the_same_verdicts() {
    let sandbox = sandbox_with_fixtures();
    let stored = [
        ("beyond", include_str!("../fixtures/release-1/beyond.json")),
        ("papers", include_str!("../fixtures/results-1.json")),
        ("comparison", include_str!("../fixtures/comparison-1.json")),
    ];
    for (name, results) in stored {
        sandbox.write(&format!("{name}/results.json"), results);
        let redrawn = sandbox.json(&format!("report {name}"));
        assert_keeps(
            &serde_json::from_str(results).unwrap(),
            &redrawn,
            Compare::Values,
            name,
        );
        // Each row keeps its cells up to the p-value. Further columns come before the source.
        let released = sandbox.text(&format!("{name}-verdicts.csv"));
        let table = sandbox.text(&format!("{name}/tables/verdicts.csv"));
        assert_eq!(table.lines().count(), released.lines().count());
        for row in released.lines() {
            let source = row.find(",Source").or(row.find(",\"Profile:"));
            let cells = &row[..=source.unwrap()];
            assert!(table.lines().any(|line| line.starts_with(cells)), "{cells}");
        }
    }
}

#[test]
fn every_command_still_prints_its_json_fields() {
    let sandbox = sandbox_with_fixtures();
    sandbox.write(
        "run/results.json",
        include_str!("../fixtures/results-1.json"),
    );
    for line in sandbox.text("commands.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let command = case["command"].as_str().unwrap();
        let compare = if case["compare"] == "values" {
            Compare::Values
        } else {
            Compare::Fields
        };
        let output = sandbox.ok(&format!("{command} --json --simd plain"));
        let printed = serde_json::Deserializer::from_str(&output).into_iter::<Value>();
        assert_keeps(
            &case["printed"],
            &printed.map(Result::unwrap).collect(),
            compare,
            command,
        );
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Compare {
    /// Each field is there, with the same type.
    Fields,
    /// Each also has the same value.
    Values,
}

/// A later release may add fields, and may change nothing else.
fn assert_keeps(released: &Value, now: &Value, compare: Compare, place: &str) {
    match (released, now) {
        (Value::Object(fields), Value::Object(fields_now)) => {
            for (name, value) in fields {
                let value_now = fields_now
                    .get(name)
                    .unwrap_or_else(|| panic!("{place} has lost `{name}`"));
                if let Some(version) = value.as_u64().filter(|_| name == "format") {
                    // A file's version rises when fields are added to it.
                    assert!(value_now.as_u64() >= Some(version), "{place}: {name}");
                } else {
                    assert_keeps(value, value_now, compare, &format!("{place}: {name}"));
                }
            }
        }
        (Value::Array(items), Value::Array(items_now)) => {
            match compare {
                Compare::Fields => {
                    assert!(items_now.len() >= items.len(), "{place} has lost its items")
                }
                Compare::Values => assert_eq!(items_now.len(), items.len(), "{place}"),
            }
            for (item, item_now) in items.iter().zip(items_now) {
                assert_keeps(item, item_now, compare, place);
            }
        }
        _ if compare == Compare::Values => assert_eq!(now, released, "{place}"),
        _ => assert_eq!(
            std::mem::discriminant(now),
            std::mem::discriminant(released),
            "{place}"
        ),
    }
}

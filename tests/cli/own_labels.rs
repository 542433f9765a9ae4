//! Anyone's labels: `ner train`, `ner tag` and `ner score`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const TRAIN: &str =
    "ner train train --vectors v -o model --hidden 8 --batch 4 --lr 0.03 --epochs 8";

/// Trains on a sentence whose two names have these tags, and then removes all but the tagger.
fn with_tagger(
    row: impl Fn(usize, &str, &str) -> String,
    [first, last, only]: [&str; 3],
    flags: &str,
) -> Sandbox {
    let sandbox = Sandbox::new();
    let rows = [
        ("Zoë", first),
        ("Ann", last),
        ("likes", "O"),
        ("tea", only),
        (".", "O"),
    ];
    let sentence: String = rows
        .iter()
        .zip(1..)
        .map(|((word, tag), at)| row(at, word, tag) + "\n")
        .collect();
    sandbox.write("train", (sentence + "\n").repeat(60)).write(
        "v",
        "zoë 1 0 0 0\nann 0 1 0 0\nlikes 0 0 1 0\ntea 0 0 0 1\n",
    );
    assert_eq!(sandbox.json(&format!("{TRAIN} {flags}"))["dev_f1"], 100.0);
    std::fs::remove_file(sandbox.path("v")).unwrap();
    assert_eq!(sandbox.list(""), ["model", "train"]);
    sandbox
}

fn plain(_: usize, word: &str, tag: &str) -> String {
    format!("{word} {tag}")
}

#[test]
fn a_tagger_writes_the_scheme_that_it_was_trained_on() {
    for tags @ [first, last, only] in [
        ["I-who", "I-who", "I-Drink"],
        ["B-who", "I-who", "B-Drink"],
        ["B-who", "E-who", "S-Drink"],
        ["B-who", "L-who", "U-Drink"],
    ] {
        let sandbox = with_tagger(plain, tags, "");
        let expected = format!("Zoë\t{first}\nAnn\t{last}\nlikes\tO\ntea\t{only}\n.\tO\n\n");
        assert_eq!(
            sandbox.piped("ner tag model", "Zoë Ann likes tea."),
            expected
        );
        assert!(
            sandbox
                .piped("ner score --strict", sandbox.ok("ner tag model train"))
                .contains("FB1: 100.00")
        );
    }
}

#[test]
fn columns_are_detected_or_named() {
    let tags = ["B-P", "I-P", "B-D"];
    with_tagger(|at, word, tag| format!("{at}\t{word}\t{tag}\tNN"), tags, "");
    with_tagger(
        |_, word, tag| format!("{tag};x;{word};O"),
        tags,
        "-d ; --token-column 3 --tag-column 1",
    );
}

#[test]
fn offsets_point_into_the_original_text() {
    let sandbox = with_tagger(plain, ["B-P", "I-P", "B-D"], "");
    let text = "“Zoe\u{308}  Ann likes tea.”\r\n\r\n😀. Zoë Ann likes tea. Zoë Ann likes tea.";
    let (characters, mut found): (Vec<char>, _) = (text.chars().collect(), Vec::new());
    for line in sandbox.piped("ner tag model --json", text).lines() {
        let passage: Value = serde_json::from_str(line).unwrap();
        for entity in passage["entities"].as_array().unwrap().iter() {
            let [start, end] = ["start", "end"].map(|edge| {
                (passage["offset"].as_u64().unwrap() + entity[edge].as_u64().unwrap()) as usize
            });
            assert_eq!(entity["text"], String::from_iter(&characters[start..end]));
            found.extend(
                entity["text"]
                    .as_str()
                    .filter(|name| name.starts_with('Z'))
                    .map(String::from),
            );
        }
    }
    assert_eq!(found, ["Zoe\u{308}  Ann", "Zoë Ann", "Zoë Ann"]);
}

#[test]
fn a_damaged_or_newer_tagger_is_refused() {
    let sandbox = with_tagger(plain, ["B-P", "I-P", "B-D"], "");
    let whole = sandbox.read("model");
    let changed = |at: usize| [&whole[..at], &[whole[at] ^ 64], &whole[at + 1..]].concat();
    for (bytes, message) in [
        (changed(whole.len() / 2), "damaged tagger"),
        (whole[..99].into(), "truncated"),
        (changed(12), "upgrade"),
        (changed(0), "is not a tagger"),
    ] {
        sandbox
            .write("model", bytes)
            .fails(1, "ner tag model train", message);
    }
}

#[test]
fn the_mode_is_named_and_illegal_moves_are_counted() {
    let sandbox = Sandbox::new();
    sandbox
        .write("rows", "x O O\ny B-X I-X\nz I-X I-X\n")
        .write("iob1", "x I-X I-X\ny O O\nz I-Y O\n");
    for (flag, mode, f1) in [("", "conlleval", 100.0), ("--strict", "strict", 0.0)] {
        let score = sandbox.json(&format!("ner score rows {flag}"));
        assert_eq!(
            json!([
                score["mode"],
                score["scheme"],
                score["f1"],
                score["illegal_transitions"]
            ]),
            json!([mode, "IOB2", f1, 1])
        );
    }
    let (out, err) = sandbox.exits(0, "ner score iob1");
    assert!(
        out.contains("with 2 phrases; found: 1 phrases; correct: 1.")
            && out.contains("FB1:  66.67")
            && err.contains("IOB1")
    );
}

#[test]
fn conllevals_flags_work() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .piped("ner score -d ,", "New York,B-X,B-X\n")
            .contains("FB1: 100.00")
    );
    assert!(
        sandbox
            .piped("ner score -r -o none", "a N N\nb N V\nc none none\n")
            .contains("2 phrases; found: 2 phrases; correct: 1.")
    );
    assert!(
        sandbox
            .piped("ner score -l", "a B-A_B B-A_B\n")
            .contains("A\\_B    &  100.00\\% & 100.00\\% & 100.00 \\\\")
    );
}

#[test]
fn a_byte_order_mark_inside_a_file_is_reported_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("rows", "\u{feff}x O\n\n\u{feff}y O\n").fails(
        0,
        "ner stats rows",
        "rows:3: dropped a byte-order mark",
    );
}

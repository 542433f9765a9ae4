//! `classify train`, `predict` and `score`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SUBJECTS: [(&str, [&str; 4]); 3] = [
    ("food", ["pizza", "noodles", "soup", "salad"]),
    ("music", ["jazz", "guitars", "songs", "drums"]),
    ("weather", ["rain", "snow", "wind", "fog"]),
];

/// A CSV file with each subject in each of some frames.
fn requests(frames: &[&str]) -> String {
    let mut file = String::from("id,text,label\n");
    for frame in frames {
        for (label, words) in SUBJECTS {
            for word in words {
                file += &format!(
                    "{},\"{}\",{label}\n",
                    file.lines().count(),
                    frame.replace("{}", word)
                );
            }
        }
    }
    file
}

fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "train.csv",
            requests(&["I like {}", "No {}, thanks", "Tell me about the {}"]),
        )
        .write("test.csv", requests(&["More {} today?"]))
        .ok("classify train train.csv -o m");
    sandbox
}

fn records(output: &str) -> Vec<Value> {
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_classifier_learns_from_labels_alone_and_knows_words_that_it_never_saw() {
    let sandbox = trained();
    let summary =
        sandbox.json("classify train train.csv --test test.csv -o again --threads 1 --simd plain");
    assert_eq!(summary["test_accuracy"], 100.0);
    assert_eq!(summary["test_macro_f1"], 100.0);
    assert_eq!(summary["test_majority"], 33.33);
    assert!(sandbox.read("m") == sandbox.read("again"));

    let rows = records(&sandbox.piped(
        "classify predict m --json",
        "thunderstorms\nsaxophone\nspaghetti\n",
    ));
    assert!(
        rows.iter()
            .map(|row| &row["label"])
            .eq(["weather", "music", "food"])
    );
    let info = sandbox.json("model info m");
    assert_eq!(info["kind"], "classifier");
    assert_eq!(info["labels"], json!(["food", "music", "weather"]));
    assert_eq!(info["bytes"], sandbox.read("m").len());
}

#[test]
fn predictions_keep_each_rows_other_fields_and_can_be_scored() {
    let sandbox = trained();
    let row = "{\"id\": 12345678901234567890123, \"text\": \"some jazz\", \"label\": \"food\", \"score\": [1]}\n";
    let output = sandbox.piped("classify predict m --top 2 --explain=1", row);
    assert!(output.starts_with("{\"id\":12345678901234567890123,\"text\":\"some jazz\",\"gold_label\":\"food\",\"input_score\":[1],\"label\":\"music\""), "{output}");
    let record = &records(&output)[0];
    assert_eq!(record["top"].as_array().unwrap().len(), 2);
    assert_eq!(record["top"][0]["score"], record["score"]);
    assert_eq!(record["words"][0]["word"], "jazz");

    let direct = sandbox.json("classify score m test.csv");
    assert_eq!(direct["classes"]["music"]["correct"], 4);
    for format in ["csv", "tsv", "jsonl"] {
        sandbox.write(
            "out",
            sandbox.ok(&format!("classify predict m test.csv --to {format}")),
        );
        assert_eq!(sandbox.json("classify score out"), direct);
        assert_eq!(
            sandbox.json("classify score --gold test.csv --pred out"),
            direct
        );
    }
}

#[test]
fn a_threshold_or_an_empty_text_gives_none_and_no_row_is_lost() {
    let sandbox = trained();
    sandbox.write("new.txt", "I like rain\n\nquarterly tax return\n");
    let (output, warnings) = sandbox.exits(0, "classify predict m new.txt --threshold 0.9 --json");
    let labels: Vec<Value> = records(&output)
        .iter()
        .map(|row| row["label"].clone())
        .collect();
    assert_eq!(labels, [json!("weather"), Value::Null, Value::Null]);
    assert!(
        warnings.contains("new.txt:2: rows with an empty text, which get no label: 1"),
        "{warnings}"
    );

    sandbox.write(
        "mixed.tsv",
        "weather\tI like rain\nother\tquarterly tax return\n",
    );
    assert_eq!(
        sandbox.json("classify score m mixed.tsv --threshold 0.9 --none-label other")["accuracy"],
        100.0
    );
    sandbox.fails(
        2,
        "classify predict m new.txt --threshold 90",
        "from 0 to 1",
    );
}

#[test]
fn text_in_a_table_stays_text_in_a_spreadsheet() {
    let output = trained().piped(
        "classify predict m --to csv",
        "=cmd|jazz\n-3.5\n@rain;=1+1\n",
    );
    let starts = [
        "text,label,score",
        "'=cmd|jazz,",
        "-3.5,",
        "\"'@rain;=1+1\",",
    ];
    assert!(
        output.lines().count() == 4
            && output
                .lines()
                .zip(starts)
                .all(|(line, start)| line.starts_with(start)),
        "{output}"
    );
}

#[test]
fn a_line_through_an_open_pipe_is_answered_at_once() {
    let sandbox = trained();
    let mut child = sandbox
        .command("classify predict m --json -q")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (text, label) in [("loud drums", "music"), ("thick fog", "weather")] {
        writeln!(input, "{text}").unwrap();
        assert_eq!(
            records(&answers.next().unwrap().unwrap())[0]["label"],
            label
        );
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_text_can_have_several_labels() {
    let mut file = String::new();
    for (first, first_words) in SUBJECTS {
        for (second, second_words) in SUBJECTS {
            for (a, b) in first_words.iter().zip(second_words.iter().rev()) {
                file += &format!("__label__{first} __label__{second} {a} and {b}\n");
            }
        }
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("train.txt", file)
        .ok("classify train train.txt --no-base -o m");
    let rows = records(&sandbox.piped(
        "classify predict m --json",
        "jazz and rain\nsoup and soup\n",
    ));
    let mut labels: Vec<String> = serde_json::from_value(rows[0]["labels"].clone()).unwrap();
    labels.sort();
    assert_eq!(labels, ["music", "weather"]);
    assert_eq!(rows[1]["labels"], json!(["food"]));
    for format in ["csv", "jsonl"] {
        sandbox.write(
            "out",
            sandbox.ok(&format!("classify predict m train.txt --to {format}")),
        );
        assert_eq!(
            sandbox.json("classify score out"),
            sandbox.json("classify score m train.txt")
        );
    }
}

#[test]
fn class_weights_move_the_doubtful_texts_to_the_heavier_class() {
    let row = |number: usize| {
        format!(
            "{}\tan offer {}\n",
            if number.is_multiple_of(5) {
                "spam"
            } else {
                "ham"
            },
            ["now", "here"][number % 2]
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("train.tsv", (0..40).map(row).collect::<String>());
    let label = |weights: &str| {
        sandbox.ok(&format!(
            "classify train train.tsv --no-base -o m --class-weights {weights}"
        ));
        records(&sandbox.piped("classify predict m --json", "an offer now"))[0]["label"].clone()
    };
    assert_eq!([label("none"), label("spam=20")], ["ham", "spam"]);
    sandbox.fails(
        2,
        "classify train train.tsv -o m --class-weights spma=2",
        "did you mean `spam`?",
    );
}

#[test]
fn a_pair_classifier_learns_which_way_round_its_texts_are() {
    let pairs = |adjectives: &[&str]| {
        let mut file = String::from("premise\thypothesis\tlabel\n");
        for word in SUBJECTS.iter().flat_map(|(_, words)| words) {
            for adjective in adjectives {
                let [long, short] = [
                    format!("We had {adjective} {word}"),
                    format!("We had {word}"),
                ];
                file += &format!(
                    "{long}\t{short}\tentails\n{short}\t{long}\tneutral\n{long}\tWe never had {word}\tcontradicts\n"
                );
            }
        }
        file
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("train.tsv", pairs(&["good", "cold"]))
        .write("test.tsv", pairs(&["strange"]));
    assert_eq!(
        sandbox.json("classify train train.tsv --test test.tsv -o m")["test_accuracy"],
        100.0
    );
    assert_eq!(
        sandbox.json("model info m")["input"],
        "a pair of texts, whose order matters"
    );
    let row =
        &records(&sandbox.piped("classify predict m --json", "We had tea\tWe had hot tea\n"))[0];
    assert_eq!(row["label"], "neutral");
    sandbox
        .write("one.txt", "We had tea\n")
        .fails(1, "classify predict m one.txt", "takes pairs");
}

#[test]
fn the_classifiers_of_eval_can_be_saved_and_used() {
    let sandbox = Sandbox::new();
    sandbox.ok("train data:sample/corpus.txt --dim 12 --epochs 1 -o v.bin");
    sandbox.ok("eval paraphrase v.bin --profile sample --save pairs");
    let scores = sandbox.json("classify score pairs data:sample/paraphrase-test.tsv");
    assert!(
        scores["accuracy"].as_f64() > scores["majority_accuracy"].as_f64(),
        "{scores}"
    );

    sandbox.ok("eval animacy v.bin --profile sample --save mentions");
    assert_eq!(
        sandbox.json("model info mentions")["labels"],
        json!(["animate", "inanimate"])
    );
    let rows = records(&sandbox.piped(
        "classify predict mentions --json",
        "after,before\nsaid hello,Then\n",
    ));
    let in_order =
        records(&sandbox.piped("classify predict mentions --json", "Then\tsaid hello\n"));
    assert_eq!(rows[0]["score"], in_order[0]["score"]);
    sandbox.fails(
        2,
        "eval animacy v.bin --profile sample --save v.bin",
        "v.bin",
    );
}

#[test]
fn bad_input_gets_an_error_or_a_counted_warning() {
    let sandbox = trained();
    sandbox
        .write("one.csv", "text,label\na b,x\nc d,x\n")
        .fails(
            1,
            "classify train one.csv -o new",
            "has only one class, `x`",
        );
    sandbox.fails(
        1,
        "classify train train.csv --text-column body -o new",
        "names no column `body`",
    );
    assert!(!sandbox.path("new").exists());
    sandbox.fails(2, "classify train train.csv -o train.csv", "train.csv");
    assert!(sandbox.text("train.csv").starts_with("id,"));

    let mut damaged = sandbox.read("m");
    damaged[100_000] ^= 1;
    sandbox.write("damaged", damaged);
    for command in [
        "classify predict damaged test.csv",
        "classify score damaged test.csv",
        "model info damaged",
    ] {
        sandbox.fails(1, command, "is a truncated or damaged classifier");
    }
    sandbox.fails(1, "classify predict test.csv", "is not a classifier");

    sandbox.write(
        "odd.csv",
        sandbox.text("train.csv") + "37,,food\n38,no label,\n",
    );
    sandbox.write(
        "odd-test.csv",
        "text,label\ni LIKE  jazz,music\nfootball,sport\n",
    );
    let (summary, warnings) = sandbox.exits(
        0,
        "classify train odd.csv --test odd-test.csv -o new --json",
    );
    for warning in [
        "odd.csv:38: rows with an empty text, which are not learnt from: 1",
        "odd.csv:39: rows with no label, which are not learnt from: 1",
        "odd-test.csv:3: rows with a label that training did not have, such as `sport`",
        "also in the training set, which may flatter the score: 1 of 2",
    ] {
        assert!(warnings.contains(warning), "{warnings}");
    }
    let summary: Value = serde_json::from_str(&summary).unwrap();
    assert_eq!(summary["test_seen_in_training"], 1);
    assert_eq!(summary["test_accuracy"], 50.0);
}

#[test]
fn stored_classifiers_give_the_answers_that_they_gave() {
    for name in [
        "classifier-1",
        "classifier-1-pairs",
        "classifier-1-contexts",
    ] {
        let fixture = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        let expected = std::fs::read_to_string(format!("{fixture}.jsonl")).unwrap();
        let sandbox = Sandbox::new();
        sandbox.write("m", std::fs::read(format!("{fixture}.bin")).unwrap());
        let found = records(&sandbox.piped("classify predict m", &expected));
        assert_eq!(found.len(), expected.lines().count());
        for (found, expected) in found.iter().zip(records(&expected)) {
            let score = |row: &Value| row["score"].as_f64().unwrap();
            assert_eq!(found["label"], expected["label"], "{name}");
            assert!(
                (score(found) - score(&expected)).abs() < 2e-4,
                "{name}: {found}"
            );
        }
    }
}

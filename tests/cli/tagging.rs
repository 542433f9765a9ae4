//! What `ner tag` reads and writes.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn with_tagger() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("T", include_bytes!("../fixtures/release-1/tagger.bin"));
    sandbox
}

fn records(output: &str) -> Vec<Value> {
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn names(record: &Value) -> Vec<&str> {
    record["entities"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entity| entity["text"].as_str().unwrap())
        .collect()
}

#[test]
fn prose_is_never_taken_for_columns() {
    let sandbox = with_tagger();
    for text in [
        "Jane Eyre sent Oliver Twist an e-mail.",
        "She made a U-turn.\nHe made a U-turn.",
        "Take I-95\nAvoid I-80",
        "I have type O\nHe has type O",
        "Send e-mail\nMake U-turn",
        "Hello, world\nGoodbye, Ada",
        "1\tJane Eyre left.\n2\tOliver Twist came.",
        "我住在北京。\n他在上海。",
        "Paris",
        "[1] Ada, 1843\n{see} also",
    ] {
        let found = records(&sandbox.piped("ner tag T --json", text));
        assert_eq!(
            found
                .iter()
                .map(|record| record["text"].as_str().unwrap())
                .collect::<Vec<_>>()
                .join("\n"),
            text
        );
    }
}

#[test]
fn untagged_columns_give_their_words() {
    let sandbox = with_tagger();
    for rows in [
        "1\tJane\n2\tEyre\n",
        "Jane\nEyre\n",
        "id,word\n1,Jane\n2,Eyre\n",
        "Jane\tNNP\nEyre\tNNP\n",
    ] {
        assert_eq!(
            records(&sandbox.piped("ner tag T --json", rows))[0]["text"],
            "Jane Eyre",
            "{rows}"
        );
    }
}

#[test]
fn json_lines_keep_their_other_fields() {
    let sandbox = with_tagger();
    let output = sandbox.piped(
        "ner tag T",
        "{\"id\":123456789012345678901234,\"text\":\"Jane Eyre sailed to Oslo.\"}\n{\"id\":8,\"text\":null}",
    );
    assert!(
        output.starts_with("{\"id\":123456789012345678901234,"),
        "{output}"
    );
    let found = records(&output);
    assert_eq!(names(&found[0]), ["Jane Eyre", "Oslo"]);
    assert_eq!(found[1], json!({ "id": 8, "text": null, "entities": [] }));
    let nested = sandbox.piped(
        "ner tag T --text-field post.title",
        r#"{"post":{"title":"Jane Eyre sailed."},"entities":{"urls":1}}"#,
    );
    assert_eq!(
        (
            names(&records(&nested)[0]),
            &records(&nested)[0]["previous_entities"]
        ),
        (vec!["Jane Eyre"], &json!({ "urls": 1 }))
    );
}

#[test]
fn whatever_is_tagged_can_be_scored() {
    let sandbox = with_tagger();
    // The gold labels miss Oslo, so a score of 100 would be of gold against gold.
    for (gold, flags) in [
        ("Jane B-PER\nEyre I-PER\nsailed O\nto O\nOslo O\n. O\n", ""),
        (
            "word,tag,note\nJane,B-PER,\"a,b\"\nEyre,I-PER,\nsailed,O\nto,O,\nOslo,O,\n.,O,\n",
            "",
        ),
        (
            "# id a1\nJane _ _ B-PER\nEyre _ _ I-PER\nsailed _ _ O\nto _ _ O\nOslo _ _ O\n. _ _ O\n",
            "--comments",
        ),
        (
            "B-PER\tJane\nI-PER\tEyre\nO\tsailed\nO\tto\nO\tOslo\nO\t.\n",
            "",
        ),
        (
            "1\tJane\tB-PER\t-\tx\n2\tEyre\tI-PER\t-\tx\n3\tsailed\tO\n4\tto\tO\n5\tOslo\tO\n6\t.\tO\n",
            "",
        ),
        (
            "Jane\tPER\nEyre\tPER\nsailed\tO\nto\tO\nOslo\tO\n.\tO\n",
            "",
        ),
        ("Jane|B-PER Eyre|I-PER sailed|O to|O Oslo|O .|O\n", ""),
        (
            "text,tags\nJane Eyre sailed to Oslo .,B-PER I-PER O O O O\n",
            "",
        ),
        (
            r#"{"tokens":["Jane","Eyre","sailed","to","Oslo","."],"ner_tags":[1,2,0,0,0,0]}"#,
            "--tag-names O,B-PER,I-PER",
        ),
        (
            r#"{"text":"Jane Eyre sailed to Oslo.","label":[[0,9,"PER"]]}"#,
            "",
        ),
        (
            r#"{"text":"Jane Eyre sailed to Oslo.","entities":[[0,9,"PER"]]}"#,
            "",
        ),
    ] {
        for format in ["conll", "jsonl"] {
            sandbox.write("G", gold).write(
                "P",
                sandbox.ok(&format!("ner tag T G --to {format} {flags}")),
            );
            for files in ["P", "--gold G --pred P"] {
                let score = sandbox.json(&format!("ner score {files} {flags}"));
                assert_eq!(
                    json!([score["gold"], score["found"], score["correct"]]),
                    json!([1, 2, 1]),
                    "{gold} {format} {files}"
                );
            }
        }
    }
}

#[test]
fn wrapped_lines_are_joined_with_a_flag() {
    let sandbox = with_tagger();
    for end in ["\n", "\r\n"] {
        let text =
            format!("{end}We thanked Oliver{end}Twist in New{end}York.{end}{end}Alice left.");
        let found = records(&sandbox.piped("ner tag T --json --wrapped", &text));
        assert_eq!(
            names(&found[0]),
            [format!("Oliver{end}Twist"), format!("New{end}York")]
        );
        assert_eq!(found[1]["offset"], text.find("Alice").unwrap());
    }
}

#[test]
fn no_name_is_cut_in_a_long_sentence() {
    let sandbox = with_tagger();
    for before in [499, 1899, 1999] {
        let text = format!(
            "{}Oliver Twist {}",
            "clock ".repeat(before - 2) + "we thanked ",
            "and clock ".repeat(100)
        );
        assert_eq!(
            names(&records(&sandbox.piped("ner tag T --json", &text))[0]),
            ["Oliver Twist"]
        );
        let rows = sandbox.piped("ner tag T", text.replace(' ', "\n"));
        assert_eq!(rows.lines().count(), before + 202);
        assert!(rows.contains("Oliver B-PER\nTwist I-PER\n"));
    }
}

#[test]
fn chinese_is_split_as_the_training_file_was() {
    for (rows, tokens) in [
        ("我 O\n住 O\n在 O\n北 B-LOC\n京 I-LOC\n。 O\n\n", 6),
        ("我 O\n住在 O\n北京 B-LOC\n。 O\n\n", 4),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("train", rows.repeat(60))
            .write("v", "我 1 0\n。 0 1\n");
        sandbox.ok("ner train train --vectors v -o T --hidden 8 --batch 4 --lr 0.03 --epochs 8");
        assert_eq!(
            sandbox
                .piped("ner tag T", "我住在北京。")
                .trim()
                .lines()
                .count(),
            tokens
        );
        let found = records(&sandbox.piped("ner tag T --json", "我住在北京。"));
        let entity = &found[0]["entities"][0];
        assert_eq!(names(&found[0]), ["北京"]);
        assert_eq!(
            json!([entity["type"], entity["start"], entity["end"]]),
            json!(["LOC", 3, 5])
        );
    }
}

#[test]
fn a_pipe_that_stays_open_gets_each_answer() {
    let sandbox = with_tagger();
    for request in [
        "Jane Eyre sailed.\r\n",
        "{\"text\":\"Jane Eyre sailed.\"}\n",
        "Jane B-PER\nEyre I-PER\nsailed O\n\n",
    ] {
        let mut child = sandbox
            .command("ner tag T --json")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, answers) = std::sync::mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        for _ in 0..2 {
            child
                .stdin
                .as_mut()
                .unwrap()
                .write_all(request.as_bytes())
                .unwrap();
            assert!(
                answers
                    .recv_timeout(Duration::from_secs(60))
                    .unwrap()
                    .contains("\"Jane Eyre\"")
            );
        }
        assert!(child.wait().unwrap().success());
    }
}

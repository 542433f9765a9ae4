//! Labels as annotation tools save them.

use serde_json::json;

use crate::columns::{read, read_with};
use crate::sandbox::Sandbox;

fn label_studio(text: &str, start: usize, end: usize, quoted: &str) -> serde_json::Value {
    let value = json!({ "start": start, "end": end, "text": quoted, "labels": ["PER"] });
    let results = json!([{ "type": "choices", "value": { "choices": ["ok"] } }, { "type": "labels", "value": value }]);
    json!([{ "id": 1, "data": { "story": text }, "annotations": [{ "was_cancelled": true, "result": [] }, { "result": results }] }])
}

#[test]
fn every_tools_json_gives_the_same_sentence() {
    for content in [
        r#"{"tokens":["Ada","left"],"ner_tags":["B-PER","O"]}"#,
        r#"{"text":"Ada left","tags":["B-PER","O"]}"#,
        r#"{"id":1,"text":"Ada left","label":[[0,3,"PER"]],"Comments":[]}"#,
        r#"{"text":"Ada left","entities":[{"id":1,"label":"PER","start_offset":0,"end_offset":3}],"relations":[]}"#,
        r#"{"text":"Ada left","spans":[{"start":0,"end":4,"label":"PER"}],"answer":"accept"}"#,
        r#"{"text":"Ada \nleft","tokens":[{"text":"Ada"},{"text":"\n"},{"text":"left"}],"spans":[{"start":0,"end":3,"label":"PER"}]}"#,
        r#"[{"text":"Ada left","names":[{"start":0,"end":3,"text":"Ada","labels":["PER"]}]}]"#,
        r#"[["Ada left", {"entities": [[0, 3, "PER"]]}]]"#,
        r#"{"classes":["PER"],"annotations":[["Ada left",{"entities":[[0,3,"PER"]]}]]}"#,
        r#"{"classes":[{"name":"PER"}],"annotations":[null,["Ada left",{"entities":[[0,3,"PER"]]}]]}"#,
        "text,label\nAda left,\"[{\"\"start\"\":0,\"\"end\"\":3,\"\"text\"\":\"\"Ada\"\",\"\"labels\"\":[\"\"PER\"\"]}]\"\n",
        &label_studio("Ada left", 0, 3, "Ada").to_string(),
        &format!("\u{feff}{:#}\n", label_studio("Ada left", 0, 3, "Ada")).replace('\n', "\r\n"),
    ] {
        assert_eq!(read(content), ["Ada/B-PER left/O"], "{content}");
    }
}

#[test]
fn a_task_with_no_annotation_has_tokens_and_no_entity() {
    let stats = Sandbox::new()
        .write("f", r#"[{"data": {"text": "a b"}, "annotations": []}]"#)
        .json("ner stats f");
    assert_eq!(
        json!([stats["sentences"], stats["tokens"], stats["entities"]]),
        json!([1, 2, 0])
    );
}

#[test]
fn integer_tags_take_their_names_from_a_list_or_a_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("f", r#"{"tokens":["Ada","left"],"ner_tags":[1,0]}"#)
        .fails(1, "ner stats f", "f:1: `1` is not a tag");
    sandbox.write("names.txt", "O\r\nB-PER\r\n");
    sandbox.write(
        "info.json",
        r#"{"features":{"ner_tags":{"feature":{"names":["O","B-PER"]}}}}"#,
    );
    for names in ["O,B-PER", "names.txt", "info.json"] {
        assert_eq!(
            read_with(&sandbox, &format!("f --tag-names {names}")).0,
            ["Ada/B-PER left/O"]
        );
    }
}

#[test]
fn offsets_after_an_emoji_count_as_each_tool_counts() {
    let text = "😀😀 Ada left";
    for content in [
        json!({ "text": text, "label": [[5, 8, "PER"]] }),
        json!({ "text": text, "spans": [{ "start": 3, "end": 6, "label": "PER" }] }),
        label_studio(text, 3, 6, "Ada"),
        // Label Studio before 1.4, and doccano's layout written from Python.
        label_studio(text, 5, 8, "Ada"),
        json!({ "text": text, "label": [[3, 6, "PER"]] }),
    ] {
        assert_eq!(
            read(&content.to_string()),
            ["😀/O 😀/O Ada/B-PER left/O"],
            "{content}"
        );
    }
    // Both units fit the edges of words here, so the tool decides, or else the flag.
    let sandbox = Sandbox::new();
    sandbox.write(
        "f",
        json!({ "text": "😀😀 A B", "label": [[5, 6, "PER"]] }).to_string(),
    );
    assert_eq!(read_with(&sandbox, "f").0, ["😀/O 😀/O A/B-PER B/O"]);
    assert_eq!(
        read_with(&sandbox, "f --offsets chars").0,
        ["😀/O 😀/O A/O B/B-PER"]
    );
    assert_eq!(
        read(&label_studio("Hi\r\nAda", 3, 6, "Ada").to_string()),
        ["Hi/O", "Ada/B-PER"]
    );
}

#[test]
fn spans_that_cut_a_token_or_overlap_are_counted() {
    let sandbox = Sandbox::new();
    let spans = json!([[0, 8, "LOC"], [4, 8, "LOC"], [15, 25, "ORG"]]);
    let rejected = json!({ "text": "x", "spans": [], "answer": "reject" });
    sandbox.write(
        "f",
        format!(
            "{}\n{rejected}\n",
            json!({ "text": "New York-based Yahoo! Inc won", "label": spans })
        ),
    );
    assert_eq!(
        read_with(&sandbox, "f").0,
        ["New/B-LOC York/I-LOC -based/O Yahoo/B-ORG !/I-ORG Inc/I-ORG won/O"]
    );
    let stats = sandbox.json("ner stats f");
    assert_eq!(
        json!([
            stats["cut_spans"],
            stats["overlapping_spans"],
            stats["rejected_records"]
        ]),
        json!([1, 1, 1])
    );
    sandbox.fails(0, "ner stats f", "f:1: spans that cut a token");
}

#[test]
fn brat_is_read_from_either_file_or_their_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("d/a.txt", "😀 Ada\r\nKing left");
    sandbox.write(
        "d/a.ann",
        "T1\tPER 2 5;7 11\tAda King\r\nA1\tNegated T1\r\n#1\tAnnotatorNotes T1\tok\r\n",
    );
    for path in ["d", "d/a.txt", "d/a.ann"] {
        assert_eq!(
            read_with(&sandbox, path).0,
            ["😀/O Ada/B-PER King/I-PER left/O"]
        );
    }
    assert_eq!(
        sandbox.json("ner score --gold d --pred d/a.ann")["correct"],
        1
    );
    assert_eq!(sandbox.ok("corpus text d"), "😀 [[Ada King]] left\n");
    sandbox.fails(
        2,
        "ner convert d/a.ann --to conll -o d/a.txt",
        "also an input",
    );
    sandbox.write("d/a.txt", "An edited text").fails(
        1,
        "ner stats d",
        "`Ada King` has offsets that point at",
    );
}

#[test]
fn faulty_records_are_named_by_their_line() {
    let good = r#"{"tokens":["a"],"ner_tags":["O"]}"#;
    for (record, message) in [
        (
            r#"{"tokens":["a","b"],"ner_tags":["O"]}"#,
            "f:2: has 2 tokens and 1 tags",
        ),
        (
            r#"{"text":"a","label":[[0,9,"X"]]}"#,
            "f:2: the span 0 to 9 does not fit",
        ),
        (r#"{"text":"a","label":[[0,"X"]]}"#, "is not a span"),
        (
            r#"{"tokens":["a"],"entities":[{"start":0,"end":1,"type":"X"}]}"#,
            "could count characters or tokens",
        ),
        (r#"{"tokens":["a"],"#, "f:2: is not one whole JSON record"),
        (r#"{"id":1}"#, "--text-field"),
        ("total: 1", "f:2: `total: 1` is not a JSON record"),
    ] {
        Sandbox::new()
            .write("f", format!("{good}\n{record}\n{good}\n"))
            .fails(1, "ner stats f", message);
    }
    Sandbox::new()
        .write("f", r#"{"text":"a","label":"sport"}"#)
        .fails(1, "ner stats f", "has no labels");
}

#[test]
fn converting_there_and_back_changes_nothing() {
    let sandbox = Sandbox::new();
    let original = sandbox.json("ner stats data:sample/ner-train.conll");
    sandbox.ok("ner convert data:sample/ner-train.conll --to jsonl -o a.jsonl.xz");
    sandbox.ok("ner convert a.jsonl.xz --to conll -o b.conll");
    assert_eq!(
        sandbox.text("b.conll"),
        sandbox.ok("ner convert data:sample/ner-train.conll --to conll")
    );
    for field in ["documents", "sentences", "tokens", "types"] {
        assert_eq!(sandbox.json("ner stats b.conll")[field], original[field]);
    }
    sandbox.write("v", "the 1 0\nof 0 1\n");
    for (file, model) in [("a.jsonl.xz", "a"), ("b.conll", "b")] {
        sandbox.ok(&format!(
            "ner train {file} --vectors v --hidden 2 --epochs 1 -o {model}"
        ));
    }
    assert!(sandbox.read("a") == sandbox.read("b"));
}

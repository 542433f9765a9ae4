//! `classify compare` and `ner compare`, and the answer that every comparison leads with.

use serde_json::json;

use crate::sandbox::Sandbox;

const ROWS: usize = 200;

fn label(row: usize, is_right: bool) -> &'static str {
    ["no", "yes"][(row + usize::from(!is_right)) % 2]
}

/// Bare labels that are wrong on these rows.
fn labels(wrong: std::ops::Range<usize>) -> String {
    (0..ROWS)
        .map(|row| format!("{}\n", label(row, !wrong.contains(&row))))
        .collect()
}

fn with_labels() -> Sandbox {
    let gold = (0..ROWS).map(|row| format!("text \u{1b}[2J number {row},{}\n", label(row, true)));
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "gold.csv",
            format!("text,label\n{}", gold.collect::<String>()),
        )
        .write("good", labels(0..10))
        .write("close", labels(5..17))
        .write("bad", labels(8..40));
    sandbox
}

#[test]
fn labels_get_a_difference_an_interval_a_corrected_p_and_examples() {
    let sandbox = with_labels();
    let comparison = sandbox.json("classify compare --gold gold.csv good close bad --examples 1");
    assert_eq!(comparison["majority"], 50.0);
    assert_eq!(comparison["systems"][2]["score"], 84.0);
    let [tie, win] = [0, 1].map(|index| &comparison["verdicts"][index]);
    assert_eq!(
        [&tie["winner"], &win["winner"]],
        [&json!(null), &json!("good")]
    );
    let number = |field: &str| win[field].as_f64().unwrap();
    assert_eq!(number("difference"), 11.0);
    assert!(0.0 < number("low") && number("low") < 11.0 && 11.0 < number("high"));
    assert_eq!(number("p"), 2.0 * number("uncorrected_p"));
    assert_eq!([&win["system_better_on"], &win["rival_better_on"]], [30, 8]);
    assert_eq!(win["examples"][0]["line"], 12);
    assert_eq!(
        [
            &win["examples"][1]["better"],
            &win["examples"][1]["system_answer"]
        ],
        ["bad", "yes"]
    );

    let text = sandbox.ok("classify compare --gold gold.csv bad good close");
    assert!(
        text.starts_with("good beats bad by 11.00 points of accuracy (95% interval "),
        "{text}"
    );
    assert!(
        text.contains("number 10") && !text.contains('\u{1b}'),
        "{text}"
    );
    assert!(
        sandbox
            .ok("classify compare --gold gold.csv good close")
            .starts_with("A tie: good and close")
    );
    assert_eq!(
        sandbox.json("classify compare --gold gold.csv good good")["verdicts"][0]["p"],
        1.0
    );
}

#[test]
fn a_gain_that_one_seed_has_and_another_lacks_is_a_tie() {
    let sandbox = with_labels();
    sandbox
        .write("seeds/1", labels(0..2))
        .write("seeds/2", labels(0..45));
    assert_eq!(
        sandbox.json("classify compare --gold gold.csv seeds/1 bad")["verdicts"][0]["verdict"],
        "better"
    );
    for system in ["new=seeds", "new=seeds/1,seeds/2"] {
        let comparison = sandbox.json(&format!("classify compare --gold gold.csv {system} bad"));
        assert_eq!(
            comparison["systems"][0],
            json!({"name": "new", "score": 88.25, "runs": [99.0, 77.5]})
        );
        assert_eq!(comparison["verdicts"][0]["verdict"], "no clear difference");
    }
}

#[test]
fn labels_that_do_not_line_up_are_refused() {
    let sandbox = with_labels();
    sandbox.write("short", "no\nyes\n").fails(
        1,
        "classify compare --gold gold.csv good short",
        "short:3: has no prediction for gold.csv:4",
    );
    sandbox.write(
        "moved.csv",
        sandbox.text("gold.csv").replace("number 7,", "number 8,"),
    );
    sandbox.fails(
        1,
        "classify compare --gold gold.csv good moved.csv",
        "moved.csv:9: has `text",
    );
    sandbox.fails(
        2,
        "classify compare --gold gold.csv good",
        "two systems or more",
    );
}

/// Sixty sentences in thirty documents, whose first `missed` lack their person.
fn tags(missed: usize) -> String {
    let sentence = |number: usize| {
        let start = if number.is_multiple_of(2) {
            "-DOCSTART- O\n\n"
        } else {
            ""
        };
        let tag = if number < missed { "O" } else { "B-PER" };
        format!("{start}Ada {tag}\nleft O\nRome B-LOC\n\n")
    };
    (0..60).map(sentence).collect()
}

#[test]
fn entities_are_compared_by_the_f1_of_ner_score() {
    let sandbox = Sandbox::new();
    sandbox
        .write("gold", tags(0))
        .write("a", tags(2))
        .write("b", tags(30));
    let comparison = sandbox.json("ner compare --gold gold a b");
    assert_eq!(
        [&comparison["unit"], &comparison["units"]],
        [&json!("documents"), &json!(30)]
    );
    let f1 = |file: &str| {
        sandbox.json(&format!("ner score --gold gold --pred {file}"))["f1"]
            .as_f64()
            .unwrap()
    };
    let verdict = &comparison["verdicts"][0];
    assert!((verdict["difference"].as_f64().unwrap() - (f1("a") - f1("b"))).abs() < 1e-3);
    assert_eq!(verdict["winner"], "a");
    assert_eq!(
        verdict["examples"][0]["system_answer"],
        "Ada [PER], Rome [LOC]"
    );
    assert_eq!(verdict["examples"][0]["rival_answer"], "Rome [LOC]");
    assert_eq!(
        sandbox.json("ner compare --gold gold a b --by-sentence")["units"],
        60
    );

    sandbox.write("other", tags(0).replacen("Rome", "Oslo", 1));
    sandbox.fails(
        1,
        "ner compare --gold gold a other",
        "other:5: has `Oslo` where gold:5 has `Rome`",
    );
}

#[test]
fn a_comparison_of_vectors_leads_with_its_answer() {
    let sandbox = Sandbox::new();
    sandbox.ok("train data:sample/corpus.txt --dim 16 --epochs 20 -o good.bin");
    sandbox.ok("train data:sample/corpus.txt --dim 2 --epochs 1 -o bad.bin");
    let text = sandbox
        .ok("compare bad.bin good.bin same=bad.bin --profile sample --only analogy,similarity");
    let paragraphs: Vec<&str> = text.split("\n\n").collect();
    assert!(
        paragraphs[0].starts_with("good.bin beats bad.bin at analogies on sample, by "),
        "{text}"
    );
    assert!(
        paragraphs[1].starts_with("bad.bin and same tie, with no clear difference, at analogies"),
        "{text}"
    );
    assert!(
        paragraphs[1].contains("With no test of noise, bad.bin less same is +0.00 at "),
        "{text}"
    );
    let page = sandbox.text("runs/compare/index.html");
    let first_section = page.split("<section").nth(1).unwrap();
    assert!(
        first_section.contains("The answer") && first_section.contains(paragraphs[0]),
        "{first_section}"
    );
}

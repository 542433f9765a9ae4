//! Skip-bigrams and lexicon phrases, from training to their tasks.

use crate::sandbox::{Sandbox, values};

const TRAIN: &str = "train data:sample/corpus.txt --dim 16 --lowercase --sample 0.003";

#[test]
fn skip_bigrams_have_neighbours_and_tell_animacy() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} --model skipb --skip 3 -o v.bin"));
    let found = sandbox.json("vectors neighbours v.bin That*had --top 3");
    let neighbours = found[0]["neighbours"].as_array().unwrap();
    assert!(
        neighbours.len() == 3
            && neighbours
                .iter()
                .all(|near| near["word"].as_str().unwrap().contains('*'))
    );
    sandbox.fails(
        1,
        "vectors neighbours v.bin no*such",
        "has no vector for `no*such`",
    );

    let results = sandbox.json("eval animacy v.bin --profile sample --export rows");
    assert!(values(&results, ["animacy", "sample", "v.bin", "accuracy"])[0] > 90.0);
    assert_eq!(
        values(&results, ["animacy", "sample", "majority", "accuracy"]),
        [50.0]
    );
    assert!(
        sandbox
            .text("rows/sample.one-hot.fold1.train")
            .lines()
            .all(|line| line.split(' ').count() == 3)
    );
}

#[test]
fn a_lexicon_is_shown_saved_and_used_for_paraphrase() {
    let sandbox = Sandbox::new();
    sandbox
        .write("list", "turn off\ncold cuts\n")
        .write("text", "Turn it off . Cold cuts keep .");
    assert_eq!(
        sandbox.ok("corpus text text --model lexicon --lexicon list"),
        "Turn_off it Turn_off . Cold_cuts keep .\n"
    );

    sandbox.ok(&format!(
        "{TRAIN} --model lexicon --lexicon data:sample/phrases.txt -o v.bin"
    ));
    sandbox.ok("vectors convert v.bin -o v.txt");
    assert!(
        sandbox.text("v.txt.phrases").contains("steam\tengine")
            && sandbox.text("v.txt").contains("\nturned_off ")
    );
    let results = sandbox.json("eval paraphrase v.txt --profile sample");
    let accuracy = |system| {
        values(
            &results,
            ["paraphrase", "sample-phrases", system, "accuracy"],
        )[0]
    };
    assert!(accuracy("v.txt") > accuracy("always-yes"));
}

#[test]
fn the_published_files_name_pairs_and_only_the_local_one_quotes_them() {
    let sandbox = Sandbox::new();
    let results = sandbox.json(
        "reproduce --profile sample --only paraphrase --set generalized.vectors.dim=2 --out run",
    );
    let id = results["details"]["disagreements"][0]["id"]
        .as_str()
        .unwrap();
    assert!(sandbox.text("run/README.md").contains(id));
    let local = sandbox.text("run/local/disagreements.md");
    let sentence = local
        .lines()
        .find(|line| line.contains(id))
        .unwrap()
        .split('|')
        .nth(5)
        .unwrap()
        .trim();
    assert!(
        ["run/README.md", "run/index.html", "run/results.json"]
            .iter()
            .all(|name| !sandbox.text(name).contains(sentence))
    );
}

#[test]
fn always_yes_is_scored_beside_a_classifier_that_gives_one_class() {
    let sandbox = Sandbox::new();
    sandbox
        .write("v", "a 1 2")
        .write("train", "1\ta\ta\n1\ta\ta\n0\ta\ta\n".repeat(5))
        .write("test", "1\ta\ta\n1\ta\ta\n0\ta\ta\n");
    let (out, err) = sandbox.exits(0, "eval paraphrase v --train train --test test");
    assert_eq!(
        out.lines()
            .filter(|line| line.contains("66.67 | 80.00"))
            .count(),
        2,
        "{out}"
    );
    assert!(out.contains("always-yes") && err.contains("only one class"));
}

#[test]
fn bad_task_files_get_their_file_and_line() {
    let sandbox = Sandbox::new();
    sandbox
        .write("v", "a 1 2")
        .write("short", "1\ta\ta\n0\ta\n")
        .write("same", "1\ta\ta\n".repeat(9));
    sandbox.write(
        "coref",
        "#begin document a\na 0 0 He (1\na 0 1 it 2)\n#end document\n",
    );
    for (code, line, message) in [
        (
            1,
            "eval paraphrase v --train short --test same",
            "short:2: has 2 columns",
        ),
        (
            1,
            "eval paraphrase v --train same --test same",
            "same: a split of its training rows has only one class",
        ),
        (1, "eval animacy v --profile sample", "v covers none of its"),
        (
            1,
            "eval animacy v --coref coref",
            "coref:2: a mention of chain 1 opens but never closes",
        ),
        (
            1,
            "eval animacy v --coref coref",
            "coref:3: a mention of chain 2 closes but never opened",
        ),
        (
            2,
            "train same -o w --skip 3",
            "--skip applies only with --model skipb",
        ),
    ] {
        sandbox.fails(code, line, message);
    }
}

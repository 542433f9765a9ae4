//! What goes beyond the papers, from its flags to its report.

use crate::sandbox::{Sandbox, values};

/// The `beyond` profile on the sample.
pub const SMALL: &str = "extends = 'beyond'
    corpus = { text = ['data:sample/corpus.txt'], format = 'text', drop_repeats = false }
    vectors = { dim = 8, min_count = 2, sample = 0.003, subwords.buckets = 999 }
    beyond = { seeds = 2, whole_seeds = false, lexicon = ['data:sample/phrases.txt'] }
    analogy = { name = 'sample', questions = 'data:sample/analogies.txt', sets = {} }
    phrases = false
    similarity = false
    animacy.sets = { sample = 'data:sample/coreference.conll' }
    paraphrase = { name = 'sample', train = 'data:sample/paraphrase-train.tsv', test = 'data:sample/paraphrase-test.tsv' }
    [ner]
    train = 'data:sample/ner-train.conll'
    test = { sample = 'data:sample/ner-test.conll' }
    seeds = 3
    tagger = { hidden = 4, epochs = 1 }
    strong = [
        { name = 'strong', vectors = 'joint-subwords', seeds = 3, epochs = 8 },
        { name = 'blind', vectors = 'joint-subwords', seeds = 2, epochs = 1, without = ['case'], against = 'strong' },
        { name = 'tuned', vectors = 'joint-subwords', seeds = 2, epochs = 1, with = ['tuning'], against = 'strong' },
    ]";

#[test]
fn subwords_are_saved_as_a_fasttext_model_that_knows_unknown_words() {
    let sandbox = Sandbox::new();
    for name in ["v.bin", "v.txt"] {
        sandbox.ok(&format!(
            "train data:sample/corpus.txt --model joint --subwords --buckets 999 --dim 8 -o {name}"
        ));
    }
    assert_eq!(sandbox.json("vectors info v.bin")["format"], "fasttext");
    let [stored, printed] = ["v.bin", "v.txt"]
        .map(|name| sandbox.json(&format!("vectors get {name} New_York"))[0]["vector"].take());
    assert!(
        (0..8)
            .all(|at| (stored[at].as_f64().unwrap() - printed[at].as_f64().unwrap()).abs() < 1e-5)
    );
    sandbox.ok("vectors get v.bin unheardof");
    sandbox.fails(
        2,
        "train data:sample/corpus.txt --subwords --objective sampled-softmax -o w",
        "only by negative sampling",
    );
}

#[test]
fn phrases_found_in_plain_text_are_shown_stored_and_trained_on() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "text",
        (0..50)
            .map(|n| format!("a{n} New York b{n}\n"))
            .collect::<String>(),
    );
    assert!(
        sandbox
            .ok("corpus text text --boundaries npmi")
            .starts_with("a0 [[New York]] b0\n")
    );
    assert_eq!(
        sandbox.json("corpus encode text --boundaries npmi -o found")["phrases"],
        50
    );
    sandbox.ok("train found --model joined --min-count 1 -o v");
    assert!(sandbox.text("v").contains("\nNew_York ") && !sandbox.text("v").contains("\nYork "));
    sandbox.fails(
        2,
        "corpus stats text --threshold 0.3",
        "applies only with --boundaries",
    );
}

#[test]
fn the_beyond_profile_holds_each_idea_against_its_rival_and_ends_in_advice() {
    let sandbox = Sandbox::new();
    let results = sandbox
        .write("small.toml", SMALL)
        .json("reproduce --profile small.toml --out run");
    for row in [
        ["paraphrase", "sample", "aligned", "f1"],
        ["animacy", "sample", "combined", "accuracy_all"],
        ["analogy", "sample", "sphrase-r-npmi", "accuracy"],
    ] {
        assert_eq!(values(&results, row).len(), 2);
    }
    let page = sandbox.text("run/README.md");
    assert!(
        page.contains("The tagger gains from case at NER on sample")
            && !page.contains("blind beats")
    );
    // Both rows train for one epoch against eight, so the one that lacks a feature shows a gain, and the other a loss.
    let ablations = sandbox.text("run/tables/ablations.md");
    let signs = ["| case ", "| tuning "].map(|start| {
        let row = ablations
            .lines()
            .find(|line| line.starts_with(start))
            .unwrap();
        row.chars().find(|sign| "+-".contains(*sign)).unwrap()
    });
    assert_eq!(signs, ['+', '-'], "{ablations}");
    assert!(
        page.contains("The tagger gains from tuning at")
            && page.contains("--epochs 1 --with tuning")
    );
    // The advice below rests on a clear gain at NER, so the findings must open with that gain.
    let (findings, _) = page.split_once("## Verdicts").unwrap();
    assert!(
        findings.contains("At NER on sample: strong beats "),
        "{findings}"
    );
    assert!(page.contains("lexicon-filtered beats lexicon at paraphrase on sample"));
    assert!(
        page.split_once("## Advice")
            .unwrap()
            .1
            .lines()
            .any(|line| line.contains("NER on sample") && line.contains("| strong")),
        "{page}"
    );
    assert_eq!(sandbox.json("report run"), results);
    sandbox.fails(
        2,
        "reproduce --profile small.toml --only paraphrase --set paraphrase.align=nobody",
        "`nobody`",
    );
}

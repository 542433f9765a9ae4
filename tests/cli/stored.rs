//! Files in our own formats must open in every later release. Add fixtures; never change one.

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn an_encoded_corpus_of_format_1_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("c", include_bytes!("../fixtures/corpus-1.bin"));
    assert_eq!(
        sandbox.ok("corpus pairs c --model sphrase-nu --window 1"),
        "to\tNew\nNew\tto\nYork\tto\nso\tto\nto\tso\n"
    );
    assert_eq!(sandbox.json("corpus stats c")["phrases"], 1);
}

#[test]
fn an_encoded_corpus_of_format_2_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("c", include_bytes!("../fixtures/corpus-2.bin"));
    assert_eq!(
        sandbox.ok("corpus pairs c --model sphrase-nu --window 1"),
        "to\tNew\nNew\tto\nYork\tto\n"
    );
}

#[test]
fn a_lexicon_of_format_1_opens() {
    let sandbox = Sandbox::new();
    sandbox
        .write("saved", include_str!("../fixtures/lexicon-1.phrases"))
        .write("text", "turn the cold cuts off");
    assert_eq!(
        sandbox.ok("corpus text text --model lexicon --lexicon saved"),
        "turn_off the cold_cuts turn_off\n"
    );
}

#[test]
fn results_of_format_1_open_whole() {
    let (sandbox, stored) = (Sandbox::new(), include_str!("../fixtures/results-1.json"));
    let redrawn = sandbox.write("run/results.json", stored).json("report run");
    assert_eq!(redrawn, serde_json::from_str::<Value>(stored).unwrap());
}

#[test]
fn a_profile_of_format_1_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", include_str!("../fixtures/profile-1.toml"));
    assert_eq!(
        sandbox.json("reproduce --profile p.toml")["profile"],
        "fixture"
    );
    sandbox
        .write("p.toml", "format = 2")
        .fails(1, "reproduce --profile p.toml", "upgrade");
}

#[test]
fn a_tagger_of_format_1_tags() {
    let sandbox = Sandbox::new();
    sandbox.write("model", include_bytes!("../fixtures/tagger-1.bin"));
    let tagged = sandbox.piped("ner tag model", "Jane Eyre sailed to Oslo.");
    assert_eq!(
        tagged,
        "Jane\tB-PER\nEyre\tI-PER\nsailed\tO\nto\tO\nOslo\tB-LOC\n.\tO\n\n"
    );
}

#[test]
fn a_comparison_of_format_1_opens_whole() {
    let (sandbox, stored) = (
        Sandbox::new(),
        include_str!("../fixtures/comparison-1.json"),
    );
    let redrawn = sandbox.write("run/results.json", stored).json("report run");
    assert_eq!(redrawn, serde_json::from_str::<Value>(stored).unwrap());
}

#[test]
fn a_lexicon_of_format_2_opens() {
    let sandbox = Sandbox::new();
    sandbox
        .write("saved", include_str!("../fixtures/lexicon-2.phrases"))
        .write("text", "tell apart\ntell cold cuts apart");
    assert_eq!(
        sandbox.ok("corpus text text --model lexicon --lexicon saved"),
        "tell apart\ntell_apart cold_cuts tell_apart\n"
    );
}

/// Goes on from a checkpoint that was saved part of the way through `line`, into the file `out`.
/// Then runs all of `line`, into `unbroken`. Returns what each printed.
fn resume_and_rerun(sandbox: &Sandbox, checkpoint: &[u8], line: &str) -> [Value; 2] {
    sandbox.write("out.checkpoint", checkpoint);
    let (resumed, log) = sandbox.exits(0, &format!("{line} --simd plain -o out --json"));
    assert!(log.contains("going on from"), "{log}");
    let unbroken = sandbox.json(&format!("{line} --simd plain -o unbroken"));
    [serde_json::from_str(&resumed).unwrap(), unbroken]
}

#[test]
fn a_trainers_checkpoint_of_format_1_is_gone_on_from() {
    let sandbox = Sandbox::new();
    sandbox.write("text", "a b [[c d]] e\n".repeat(40));
    let checkpoint = include_bytes!("../fixtures/trainer-1.checkpoint");
    let line = "train text --model sphrase --dim 4 --epochs 2000";
    let [resumed, unbroken] = resume_and_rerun(&sandbox, checkpoint, line).map(|printed| {
        let losses: Vec<f64> = serde_json::from_value(printed["losses"].clone()).unwrap();
        losses[1800..].iter().sum::<f64>() / 200.0
    });
    assert!(
        (resumed / unbroken - 1.0).abs() < 0.02,
        "{resumed} and {unbroken}"
    );
}

#[test]
fn a_taggers_checkpoint_of_format_1_is_gone_on_from() {
    let sandbox = Sandbox::new();
    sandbox
        .write("rows", "a B-X\nb O\n\n".repeat(20))
        .write("v", "a 1 0\nb 0 1\n");
    let line = "ner train rows --vectors v --hidden 2 --epochs 2000 --batch 32 --dropout 0.35 --lr 0.004 --without case,characters,names,document";
    // The line is the one that made the checkpoint, when that was the only kind of tagger.
    sandbox
        .write(
            "out.checkpoint",
            include_bytes!("../fixtures/tagger-1.checkpoint"),
        )
        .ok(&format!("{line} --simd plain -o out"));
    sandbox.ok(&format!("{line} --simd plain --whole-vectors -o unbroken"));
    assert_eq!(sandbox.json("model info out")["format"], 1);
    // The first part was computed there, and another system's mathematics may round differently.
    if cfg!(all(target_arch = "x86_64", target_env = "gnu")) {
        assert!(sandbox.read("out") == sandbox.read("unbroken"));
    }
}

#[test]
fn a_taggers_checkpoint_of_format_2_is_gone_on_from() {
    let sandbox = Sandbox::new();
    sandbox.write("rows", "a B-X\nb O\n\n".repeat(20));
    let checkpoint = include_bytes!("../fixtures/tagger-2.checkpoint");
    let line = "ner train rows --no-base --hidden 2 --epochs 1000 --dropout 0.35 --lr 0.004";
    let [resumed, unbroken] = resume_and_rerun(&sandbox, checkpoint, line);
    assert_eq!(
        [resumed["dev_f1"].as_f64(), unbroken["dev_f1"].as_f64()],
        [Some(100.0); 2]
    );
}

#[test]
fn a_plan_of_format_1_runs() {
    let (sandbox, stored) = (Sandbox::new(), include_str!("../fixtures/plan-1.json"));
    sandbox.write("plan.json", stored);
    for step in serde_json::from_str::<Value>(stored).unwrap()["steps"]
        .as_array()
        .unwrap()
    {
        sandbox.ok(&format!("step {}", step["id"].as_str().unwrap()));
    }
    assert_eq!(
        sandbox.json("report runs/sample")["settings"]["simd"],
        "plain"
    );
}

#[test]
fn the_first_form_of_ranges_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "run/results.json",
        include_str!("../fixtures/results-1.json"),
    );
    sandbox
        .write("ranges.csv", include_str!("../fixtures/ranges-1.csv"))
        .ok("check run --ranges ranges.csv");
}

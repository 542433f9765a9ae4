//! Whole runs, on the sample.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{Sandbox, values};

const SAMPLE: &str = "reproduce --profile sample";

fn steps_run(sandbox: &Sandbox) -> Vec<String> {
    let timings: Value = serde_json::from_slice(&sandbox.read("runs/sample/timings.json")).unwrap();
    let steps = timings["steps"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|step| step["cached"] == false);
    steps
        .map(|step| step["step"].as_str().unwrap().to_owned())
        .collect()
}

/// Every file of the report but the timings.
fn report(sandbox: &Sandbox) -> Vec<(String, Vec<u8>)> {
    let within = |folder: &str| {
        sandbox
            .list(folder)
            .into_iter()
            .map(|name| format!("{folder}/{name}"))
            .collect::<Vec<_>>()
    };
    let names = within("runs/sample").into_iter().flat_map(|name| {
        if sandbox.path(&name).is_dir() {
            within(&name)
        } else {
            vec![name]
        }
    });
    names
        .filter(|name| !name.ends_with("timings.json"))
        .map(|name| (name.clone(), sandbox.read(&name)))
        .collect()
}

#[test]
fn two_uncached_runs_give_the_same_files_on_any_threads() {
    let (first, second) = (Sandbox::new(), Sandbox::new());
    let results = first.json(&format!("{SAMPLE} --threads 1"));
    second.ok(&format!("{SAMPLE} --threads 8"));
    assert!(report(&first) == report(&second));
    assert_eq!(
        values(&results, ["ner", "sample", "sphrase-r", "f1"]).len(),
        10
    );
    for (name, bytes) in report(&first)
        .iter()
        .filter(|(name, _)| !name.ends_with(".json"))
    {
        assert!(
            String::from_utf8_lossy(bytes).contains("not evidence"),
            "{name}"
        );
    }
    first.ok("check runs/sample");
    std::fs::remove_dir_all(first.path("runs/sample/tables")).unwrap();
    first.ok("report runs/sample");
    assert!(report(&first) == report(&second));
}

#[test]
fn only_changed_or_damaged_steps_run_again() {
    let sandbox = Sandbox::new();
    let line = format!("{SAMPLE} --only ner");
    sandbox.ok(&line);
    let before = report(&sandbox);
    sandbox.ok(&line);
    assert!(steps_run(&sandbox).is_empty());

    let file = sandbox
        .list("../cache/steps/vectors")
        .into_iter()
        .find(|name| name.ends_with(".bin"))
        .unwrap();
    sandbox.write(&format!("../cache/steps/vectors/{file}"), "1 1\nx 1\n");
    assert!(sandbox.exits(0, &line).1.contains("is damaged"));
    assert_eq!(steps_run(&sandbox).len(), 1);
    assert!(report(&sandbox) == before);

    sandbox.ok(&format!("{line} --set ner.tagger.epochs=1"));
    let steps = steps_run(&sandbox);
    assert!(
        steps.len() == 40 && steps.iter().all(|step| step.starts_with("tagger")),
        "{steps:?}"
    );
}

#[cfg(unix)]
#[test]
fn a_stopped_run_goes_on_from_its_last_step() {
    let line = format!("{SAMPLE} --only ner --threads 1 --set ner.tagger.hidden=48");
    let unbroken = Sandbox::new();
    unbroken.ok(&line);
    for (signal, code) in [("-INT", Some(130)), ("-KILL", None)] {
        let sandbox = Sandbox::new();
        let mut child = sandbox
            .command(&line)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("] tagger")));
        sandbox
            .program("sh")
            .args(["-c", &format!("kill {signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().code(), code);
        assert!(sandbox.list("runs/sample").is_empty());
        sandbox.ok(&line);
        let steps = steps_run(&sandbox);
        assert!(
            steps.len() < 40 && steps.iter().all(|step| step.starts_with("tagger")),
            "{steps:?}"
        );
        assert!(report(&sandbox) == report(&unbroken));
    }
}

#[test]
fn the_check_catches_damage_and_missing_rows() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SAMPLE} --set ner.tagger.bidirectional=false"));
    assert!(
        sandbox
            .exits(1, "check runs/sample")
            .0
            .contains("ner sample word2vec f1: out of range")
    );
    sandbox.ok(&format!("{SAMPLE} --shuffle-vectors"));
    assert!(
        sandbox
            .exits(1, "check runs/sample")
            .0
            .contains("out of range")
    );
    sandbox.ok(&format!("{SAMPLE} --only analogy"));
    assert!(
        sandbox
            .exits(1, "check runs/sample")
            .0
            .contains("ner sample word2vec f1: the row is missing")
    );
    sandbox.ok("ranges runs/sample -o own.csv");
    sandbox.ok("check runs/sample --ranges own.csv");
}

#[test]
fn with_no_data_quick_says_so_and_runs_the_sample_unless_strict() {
    let sandbox = Sandbox::new();
    sandbox.fails(
        1,
        "reproduce --profile quick --strict",
        "phrasemark data fetch",
    );
    sandbox.fails(1, "reproduce --profile standard", "could not be fetched");
    assert!(sandbox.list("").is_empty());
    for line in [
        "reproduce --profile quick --only analogy",
        "reproduce --only analogy",
    ] {
        let (out, err) = sandbox.exits(0, line);
        assert!(err.contains("NOT EVIDENCE") && out.contains("not evidence"));
        assert_eq!(
            (sandbox.list(""), sandbox.list("runs")),
            (vec!["runs".into()], vec!["sample".into()])
        );
    }
}

#[test]
fn a_profile_file_finds_its_data_beside_itself_and_holds_out_the_test_text() {
    let sandbox = Sandbox::new();
    let leaked = "one two three four five six seven eight nine ten eleven twelve thirteen";
    sandbox.write(
        "mine/text",
        format!(
            "{leaked}\n{}",
            "Paris is the capital of France\n".repeat(50)
        ),
    );
    sandbox.write("mine/test", leaked.replace(' ', " O\n") + " B-LOC");
    let profile = "extends = 'sample'\n[corpus]\ntext = ['text']\n[sphrase]\nseeds = 1\n[ner]\nseeds = 1\ntest = { own = 'test' }";
    let results = sandbox
        .write("mine/trial.toml", profile)
        .json("reproduce --profile mine/trial.toml --only ner");
    assert_eq!(
        [
            &results["details"]["corpora"][0]["overlapping"],
            &results["details"]["corpora"][0]["tokens"]
        ],
        [1, 300]
    );
    assert!(!sandbox.text("runs/trial/results.json").contains("mine"));
}

#[test]
fn the_manuals_profile_is_read_and_removing_what_is_not_there_changes_nothing() {
    let (sandbox, manual) = (Sandbox::new(), include_str!("../../docs/profiles.md"));
    let profile = manual
        .split("```toml")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let plan = sandbox
        .write("p.toml", profile)
        .ok("plan --profile p.toml --set animacy=false");
    let absent = "--set animacy=false --set beyond=false --set vectors.subwords=false --set corpus.phrase_lists=false";
    assert_eq!(
        sandbox.ok(&format!(
            "plan --profile p.toml --set animacy=false {absent}"
        )),
        plan
    );
    assert!(
        plan.contains("ner-word2vec-1") && !plan.contains("animacy"),
        "{plan}"
    );
    sandbox.fails(1, "plan --profile p.toml --set gird=false", "gird");
}

#[test]
fn the_paper_profile_says_what_is_missing_and_runs_on_stand_ins() {
    let sandbox = Sandbox::new();
    let (out, err) = sandbox.exits(1, "reproduce --profile paper --dry-run");
    assert!(
        out.contains("tables of vectors and 50 taggers: about")
            && err.contains("gigaword")
            && err.contains("conll-2012"),
        "{out}{err}"
    );

    let text = include_str!("../../datasets/sample/corpus.txt").replace('\n', "\n\n");
    let page = |title: &str, text: &str| {
        format!(
            "<mediawiki><page><title>{title}</title><ns>0</ns><text>{text}</text></page></mediawiki>"
        )
    };
    let story = format!(
        "<DOC id=\"1\"><TEXT><P>{}</P></TEXT></DOC>",
        text.replace("[[", "")
            .replace("]]", "")
            .replace("\n\n", "</P><P>")
    );
    sandbox.write(
        "paper-data/enwiki-20180920-pages-articles.xml.bz2",
        text.split("\n\n")
            .take(1200)
            .map(|text| page("T", text))
            .collect::<String>(),
    );
    sandbox.write(
        "paper-data/enwiktionary-pages-articles.xml.bz2",
        page("turned off", "==English=="),
    );
    sandbox.write("paper-data/gigaword/nyt/1", story).write(
        "paper-data/bristol-entities.txt",
        "New York\nJane Eyre\nCape Town",
    );
    sandbox.write(
        "paper-data/conll-2012/a/b.v4_gold_conll",
        include_str!("../../datasets/sample/coreference.conll"),
    );
    sandbox.write("paper-data/collobert.txt", "that 1 0\nhad 0 1\n");
    // The public sets give way to the sample's, and the sizes shrink; the objective stays the paper's.
    let profile = "extends = 'paper'
        sphrase.seeds = 2
        vectors = { dim = 8, epochs = 1, min_count = 5, sample = 0.01 }
        grid.windows = [3]
        ner = { train = 'data:sample/ner-train.conll', dev = 'data:sample/ner-dev.conll', test = {}, seeds = 2, tagger.epochs = 1 }
        analogy.questions = 'data:sample/analogies.txt'
        phrases.entities = {}
        similarity = false
        generalized = { seeds = 2, lexicon = ['paper-data/enwiktionary-pages-articles.xml.bz2'], vectors.dim = 8 }
        paraphrase = { train = 'data:sample/paraphrase-train.tsv', test = 'data:sample/paraphrase-test.tsv' }";
    let results = sandbox
        .write("small.toml", profile)
        .json("reproduce --profile small.toml");
    assert_eq!(
        results["settings"]["vectors"]["objective"],
        "sampled-softmax"
    );
    for row in [
        ["animacy", "ontonotes", "outside", "accuracy"],
        ["phrases", "bristol", "sphrase-r", "accuracy"],
        ["paraphrase", "msrp-phrases", "lexicon", "f1"],
    ] {
        assert!(!values(&results, row).is_empty());
    }
}

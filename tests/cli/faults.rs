//! Kills, Ctrl-C, shared caches, full disks and runs too large for memory.
#![cfg(unix)]

use std::process::Stdio;
use std::time::Duration;

use crate::sandbox::{BINARY, Sandbox};

const TRAIN: &str = "train data:sample/corpus.txt --model sphrase-r --dim 16 --sample 0.003 --epochs 150 --checkpoint-every 0.01 -o";
const TAGGER: &str = "ner train data:sample/ner-train.conll --vectors v --hidden 16 --epochs 60 --checkpoint-every 0.01 -o";

/// Starts a command, and sends it a signal once it has saved a new checkpoint. Returns its exit code.
fn stop(sandbox: &Sandbox, line: &str, signal: &str) -> Option<i32> {
    let saved = || std::fs::read(sandbox.path("out.checkpoint")).ok();
    let (before, mut child) = (
        saved(),
        sandbox
            .command(line)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    while saved() == before {
        assert!(child.try_wait().unwrap().is_none(), "{line}");
        std::thread::sleep(Duration::from_millis(1));
    }
    sandbox
        .program("sh")
        .args(["-c", &format!("kill {signal} {}", child.id())])
        .status()
        .unwrap();
    child.wait().unwrap().code()
}

#[test]
fn a_stopped_training_keeps_its_checkpoint_and_ends_with_the_same_bytes() {
    let sandbox = Sandbox::new();
    for (command, unbroken) in [(TRAIN, "v"), (TAGGER, "t")] {
        sandbox.ok(&format!("{command} {unbroken}"));
        let line = &format!("{command} out");
        assert_eq!(
            [stop(&sandbox, line, "-KILL"), stop(&sandbox, line, "-INT")],
            [None, Some(130)]
        );
        sandbox.fails(1, &format!("{line} --seed 2"), "seed was 1 and is now 2");
        // A disk that fills leaves the last checkpoint whole.
        let (saved, script) = (
            sandbox.read("out.checkpoint"),
            format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {line}"),
        );
        assert_eq!(
            sandbox
                .program("sh")
                .args(["-c", &script, BINARY])
                .output()
                .unwrap()
                .status
                .code(),
            Some(1)
        );
        assert!(sandbox.read("out.checkpoint") == saved);
        sandbox.fails(
            0,
            &format!("{line} --threads 3"),
            "going on from out.checkpoint",
        );
        assert!(
            sandbox.read("out") == sandbox.read(unbroken)
                && !sandbox.path("out.checkpoint").exists()
        );

        sandbox
            .write("out.checkpoint", &saved[..saved.len() - 1])
            .fails(0, line, "this checkpoint is damaged");
        assert!(sandbox.read("out") == sandbox.read(unbroken));
        sandbox
            .write("out.checkpoint", saved)
            .ok(&format!("{line} --seed 2 --restart"));
        assert!(sandbox.read("out") != sandbox.read(unbroken));
    }
}

#[test]
fn runs_that_share_a_cache_give_a_lone_runs_results() {
    let (lone, shared, line) = (
        Sandbox::new(),
        Sandbox::new(),
        "reproduce --profile sample --only ner,paraphrase --json --out",
    );
    let expected = lone.ok(&format!("{line} a"));
    std::thread::scope(|scope| {
        for run in ["a", "b", "c"]
            .map(|out| (out, &shared))
            .map(|(out, shared)| scope.spawn(move || shared.exits(0, &format!("{line} {out}"))))
        {
            let (out, err) = run.join().unwrap();
            assert!(out == expected && !err.contains("damaged"), "{err}");
        }
    });
}

#[test]
fn a_run_too_large_for_memory_is_refused_before_any_training() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "text",
        (0..2_000_000)
            .map(|word| format!("w{word} "))
            .collect::<String>(),
    );
    sandbox.fails(
        2,
        "train text --min-count 1 --dim 10000 --objective sampled-softmax -o v",
        "lower --dim, or raise --min-count",
    );
    let profile = "extends = 'sample'\n[generalized]\ntext = ['text']\nsystems = ['word2vec']\nvectors = { dim = 10000, min_count = 1, objective = 'sampled-softmax' }";
    sandbox
        .write("p.toml", profile)
        .fails(2, "reproduce --profile p.toml", "MiB of memory");
    assert!(sandbox.list("../cache/steps/vectors").is_empty());
}

//! Memory, and what a long job says about itself.

use crate::sandbox::Sandbox;

const TRAIN: &str = "train data:sample/corpus.txt --epochs 2 -o v";
const TRAIN_TAGGER: &str = "ner train data:sample/ner-train.conll --vectors words --epochs 2 -o t";

#[cfg(target_os = "linux")]
#[test]
fn a_setting_that_cannot_fit_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("words", "the 1 0\n");
    for (command, setting) in [
        (format!("{TRAIN} --subwords --dim 1000"), "--dim"),
        (
            format!("{TRAIN} --subwords --buckets 1000000000"),
            "buckets",
        ),
        (format!("{TRAIN_TAGGER} --hidden 4096"), "--hidden"),
    ] {
        let script = format!("ulimit -v 1048576; exec \"$0\" {command} --threads 2");
        let output = sandbox
            .program("sh")
            .args(["-c", &script, crate::sandbox::BINARY])
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(setting),
            "{command}: {message}"
        );
    }
}

#[test]
fn a_log_gets_a_line_for_each_epoch() {
    let sandbox = Sandbox::new();
    sandbox.write("words", "the 1 0\n");
    for command in [
        TRAIN,
        &format!("{TRAIN} --objective sampled-softmax --candidates 20"),
        &format!("{TRAIN_TAGGER} --hidden 2"),
    ] {
        let (_, log) = sandbox.exits(0, command);
        assert!(
            log.contains("epoch 1 of 2") && log.contains("epoch 2 of 2"),
            "{log}"
        );
    }
}

#[test]
fn what_a_crash_left_of_a_checkpoint_restarts_the_run() {
    for remnant in [&b""[..], b"PHRASE", &[0; 4096]] {
        Sandbox::new()
            .write("v.checkpoint", remnant)
            .fails(0, TRAIN, "the run starts again");
    }
}

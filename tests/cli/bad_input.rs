//! Bad input gets a message and an exit code, and leaves no file behind.

use crate::sandbox::{BINARY, Sandbox};

#[test]
fn a_corpus_that_cannot_be_trained_on_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("empty", "")
        .write("tiny", "x y\n")
        .write("text", "x y z\n".repeat(1000))
        .write("image", b"\x89PNG\0\0\0");
    for (code, line, message) in [
        (1, "train absent -o v", "absent: cannot open it"),
        (1, "train empty -o v", "empty: 0 tokens read"),
        (1, "corpus stats empty", "empty: 0 tokens read"),
        (
            1,
            "train tiny -o v",
            "tiny: 2 tokens read, but the highest count, 1, is under the minimum count of 5",
        ),
        (1, "train image -o v", "image: holds zero bytes"),
        (
            1,
            "train text -o v --learning-rate 1e30",
            "diverged in epoch 1 at a learning rate of 1e30",
        ),
        (2, "train text -o v --window 0", "window is 0"),
        (2, "train text -o v --model glove", "the models are"),
        (2, "train text -o text", "is also an input"),
    ] {
        sandbox.fails(code, line, message);
        assert_eq!(
            sandbox.list(""),
            ["empty", "image", "text", "tiny"],
            "{line}"
        );
    }
}

#[test]
fn a_malformed_conll_line_is_named_before_any_training() {
    let sandbox = Sandbox::new();
    sandbox.write("bad", "x O\ny\n");
    sandbox.fails(1, "ner stats bad", "bad:2: `y` is not a token and a tag");
    sandbox.fails(1, "reproduce --profile sample --set ner.dev=bad", "bad:2:");
    assert!(
        sandbox.list("../cache/steps/vectors").is_empty() && sandbox.list("runs/sample").is_empty()
    );
}

#[test]
fn a_faulty_profile_is_named() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        (
            "extends = 'sample'\n[vectors]\nepoch = 1",
            "unknown field `epoch`",
        ),
        ("extends = 'sample'\n[ner]\nseeds = 0", "ner.seeds is 0"),
        ("extends = 'sample'\n[vectors\n", "p.toml:2:"),
        ("extends = 'p.toml'", "does not lead back"),
    ] {
        sandbox
            .write("p.toml", text)
            .fails(1, "reproduce --profile p.toml", message);
    }
    sandbox.fails(1, "reproduce --profile quik", "those are sample, quick");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_keeps_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("text", "a b c d e f\n".repeat(50))
        .write("v", "old");
    sandbox.fails(1, "train text --sample 0 -o /dev/full", "free some space");
    // A limit on file size fails a write part of the way through, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 20; exec \"$0\" train text --sample 0 --dim 2000 -o v";
    let output = sandbox
        .program("sh")
        .args(["-c", script, BINARY])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("v: cannot write it"));
    assert_eq!(
        (sandbox.text("v"), sandbox.list("")),
        ("old".into(), vec!["text".into(), "v".into()])
    );
}

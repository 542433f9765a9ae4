//! Past a stated limit, a file is refused within a gibibyte of memory.
#![cfg(target_os = "linux")]

use crate::sandbox::{BINARY, Sandbox, bzip, zip};

#[test]
fn files_past_the_limits_are_refused_under_a_memory_cap() {
    let sandbox = Sandbox::new();
    // Four gibibytes with no line end, as a few kilobytes.
    let endless = |start: &str| [bzip(start), bzip(vec![b'x'; 4 << 20]).repeat(1024)].concat();
    let nested = (0..40).fold(b"x".to_vec(), |inner, _| zip(&[("a", &inner)]));
    let mut model = include_bytes!("../fixtures/fasttext.bin").to_vec();
    model[64..68].fill(0x7f);
    for (command, bytes, message) in [
        ("vectors info", endless("x "), "limit of 16 MiB"),
        (
            "vectors info",
            b"99999999999999 100000\nx \x00\x01".into(),
            "promises 99999999999999",
        ),
        (
            "vectors info",
            "1 99999999999\nx 1\n".into(),
            "outside the limits of 1 to 100000",
        ),
        (
            "vectors info",
            format!("{} 1 2", "x".repeat(10_001)).into(),
            "limit of 10,000 bytes",
        ),
        (
            "vectors info",
            b"\xff\xff\xff\x7f\0\0\0\0{".into(),
            "does not hold just one matrix",
        ),
        (
            "vectors info",
            b"\x93NUMPY\x02\0\xff\xff\xff\xff{".into(),
            "does not hold just one matrix",
        ),
        ("vectors info", model, "fastText model"),
        ("ner stats", endless("x O\n"), "limit of 16 MiB"),
        (
            "ner stats",
            format!("{} O", "x".repeat(10_001)).into(),
            "limit of 10,000 bytes",
        ),
        (
            "ner tag",
            b"PHRASEMARK\0T\x01\0\0\0\0\0\0\0\0\x01\0\0".into(),
            "damaged tagger",
        ),
        (
            "corpus stats",
            endless("<mediawiki><page><text>"),
            "limit of 64 MiB",
        ),
        ("corpus stats", endless("{\"text\": \""), "limit of 64 MiB"),
        (
            "corpus stats",
            format!("{{\"text\": {}", "[".repeat(100_000)).into(),
            "recursion limit",
        ),
        ("corpus stats", nested, "32 folders or archives deep"),
        ("reproduce --profile", endless("#"), "limit of 1 MiB"),
    ] {
        let script = format!("ulimit -v 1048576; exec \"$0\" {command} file --threads 2");
        let output = sandbox
            .write("file", bytes)
            .program("sh")
            .args(["-c", &script, BINARY])
            .output()
            .unwrap();
        let err = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && err.contains(message),
            "{command}, {message}: {err}"
        );
    }
}

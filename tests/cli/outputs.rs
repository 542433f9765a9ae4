//! No command loses a user's file.

use crate::sandbox::Sandbox;

const TRAIN: &str = "train data:sample/corpus.txt --dim 4 --epochs 1";

/// Checks that a command is refused, and that `file` is as it was.
fn refused(sandbox: &Sandbox, command: &str, file: &str) {
    let before = sandbox.read(file);
    assert!(
        !sandbox.command(command).output().unwrap().status.success(),
        "{command}"
    );
    assert!(sandbox.read(file) == before, "{command}");
}

#[test]
fn a_report_replaces_only_a_report() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} -o a.bin"));
    sandbox.ok(&format!("{TRAIN} --seed 2 -o b.bin"));
    let commands = [
        "compare a.bin b.bin --only similarity",
        "eval similarity a.bin",
        "reproduce --only similarity",
    ];
    for (index, own) in [
        "results.json",
        "results.csv",
        "tables/similarity.tex",
        "README.md",
        "index.html",
    ]
    .iter()
    .enumerate()
    {
        sandbox.write(&format!("{index}/{own}"), "mine");
        for command in commands {
            refused(
                &sandbox,
                &format!("{command} --profile sample --out {index}"),
                &format!("{index}/{own}"),
            );
            assert_eq!(sandbox.list(&index.to_string()).len(), 1);
        }
    }
    for command in commands {
        sandbox.ok(&format!("{command} --profile sample --out ours"));
    }
    refused(
        &sandbox,
        "ranges ours -o ours/results.json",
        "ours/results.json",
    );
}

#[test]
fn an_input_is_never_an_output() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p.toml", "extends = 'sample'")
        .write("lex.txt", "oil lamp\n")
        .write("words.phrases", "oil lamp\n");
    sandbox
        .write("pages/b.txt", "Owls fly by night.\n".repeat(20))
        .write("v.vec", "a 1 2\n")
        .write("rows", "a B-X\n");
    std::fs::hard_link(sandbox.path("v.vec"), sandbox.path("link.vec")).unwrap();
    refused(&sandbox, "plan --profile p.toml -o p.toml", "p.toml");
    refused(
        &sandbox,
        &format!("{TRAIN} --model lexicon --lexicon lex.txt -o lex.txt"),
        "lex.txt",
    );
    refused(
        &sandbox,
        &format!("{TRAIN} --model lexicon --lexicon words.phrases -o words"),
        "words.phrases",
    );
    refused(&sandbox, "train pages -o pages/b.txt", "pages/b.txt");
    refused(
        &sandbox,
        "corpus encode pages -o pages/../pages/b.txt",
        "pages/b.txt",
    );
    refused(&sandbox, "vectors convert v.vec link.vec", "v.vec");
    refused(&sandbox, "ner convert rows --to jsonl -o ./rows", "rows");
    sandbox.write("out.checkpoint", "my notes");
    refused(
        &sandbox,
        &format!("{TRAIN} --restart -o out"),
        "out.checkpoint",
    );
}

#[test]
fn a_dash_is_standard_output_and_a_folder_is_refused() {
    let sandbox = Sandbox::new();
    let (vectors, _) = sandbox.exits(0, &format!("{TRAIN} -o -"));
    assert_eq!(sandbox.piped("vectors convert - -", &vectors), vectors);
    let (_, message) = sandbox.exits(1, &format!("{TRAIN} -o newdir/"));
    assert!(
        message.contains("names a folder") && !message.contains("epoch"),
        "{message}"
    );
    assert!(sandbox.list("").is_empty());
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("v.vec", "a 1 2\n").write("out.vec", "old");
    std::fs::set_permissions(sandbox.path("out.vec"), PermissionsExt::from_mode(0o600)).unwrap();
    sandbox.ok("vectors convert v.vec out.vec");
    assert_eq!(
        sandbox
            .path("out.vec")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[cfg(unix)]
#[test]
fn a_matrix_and_its_words_change_together_on_a_full_disk() {
    let sandbox = Sandbox::new();
    let row = " 0.5".repeat(2000);
    sandbox
        .write("a.vec", format!("a{row}\n"))
        .write("b.vec", format!("b{row}\n"))
        .ok("vectors convert a.vec old.safetensors");
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" vectors convert b.vec old.safetensors";
    assert!(
        !sandbox
            .program("sh")
            .args(["-c", script, crate::sandbox::BINARY])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(sandbox.text("old.safetensors.words"), "a\n");
}

use std::fs;
use std::io::Write;

use tempfile::TempDir;

use super::*;

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        crate::internal::write_atomically(&folder.path().join(name), text).unwrap();
    }
    folder
}

/// The refusal of a job with one input and one output, or nothing.
fn refusal(folder: &TempDir, input: &str, output: &str) -> String {
    let outcome = Gate::new()
        .reads(folder.path().join(input))
        .writes(folder.path().join(output))
        .check();
    outcome
        .err()
        .map(|error| error.to_string())
        .unwrap_or_default()
}

#[test]
fn an_input_is_known_by_any_path() {
    let folder = folder_with(&[("text", "Ada left."), ("sub/other", "x")]);
    fs::hard_link(folder.path().join("text"), folder.path().join("hard")).unwrap();
    for output in ["text", "./text", "sub/../text", "missing/../text", "hard"] {
        assert!(
            refusal(&folder, "text", output).contains("is also an input"),
            "{output}"
        );
    }
    assert!(refusal(&folder, "text/member.txt", "text").contains("is also an input"));
    assert_eq!(refusal(&folder, "text", "sub/other"), "");
    assert!(!folder.path().join("missing").exists());
}

#[cfg(unix)]
#[test]
fn links_are_followed_into_and_out_of_an_input_folder() {
    use std::os::unix::fs::symlink;
    let folder = folder_with(&[
        ("pages/deep/a", "Ada left."),
        ("outside", "Rome fell."),
        ("other", "Oslo rose."),
    ]);
    symlink("../outside", folder.path().join("pages/link")).unwrap();
    symlink("pages/deep/a", folder.path().join("alias")).unwrap();
    symlink(".", folder.path().join("pages/loop")).unwrap();
    symlink("nowhere", folder.path().join("dangling")).unwrap();
    for output in ["pages/deep/a", "outside", "alias"] {
        assert!(
            refusal(&folder, "pages", output).contains("member of the folder"),
            "{output}"
        );
    }
    assert_eq!(refusal(&folder, "pages", "other"), "");
    assert!(refusal(&folder, "pages", "dangling").contains("follow the link"));
}

#[test]
fn only_our_own_kinds_of_file_are_replaced_in_an_input_folder() {
    let ours = [
        "2 2\nthe 0.5 -1.0\nof 1e-7 2.0\n",
        "the 0.5 -1.0\nof 0.25 2.0\n",
        "1 1\nthe \0\0\0?\n",
        "PHRASEMARK\0T",
    ];
    for text in ours {
        assert_eq!(
            refusal(&folder_with(&[("pages/w", text)]), "pages", "pages/w"),
            "",
            "{text}"
        );
    }
    let theirs = [
        "2 2\nwas the score.\n",
        "3 1\nWe lost\n",
        "apples 1.5\npears 2.5\n",
        "Rome 1 2\n",
        "PHRASEMARK is a tool",
    ];
    for text in theirs {
        assert_ne!(
            refusal(&folder_with(&[("pages/w", text)]), "pages", "pages/w"),
            "",
            "{text}"
        );
    }
}

#[test]
fn a_target_that_cannot_be_written_is_refused() {
    let folder = folder_with(&[("sub/file", "x"), ("locked", "x")]);
    let locked = folder.path().join("locked");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for output in ["new/", "new/.", "sub", "missing/../sub"] {
        assert!(
            refusal(&folder, "text", output).contains("names a folder"),
            "{output}"
        );
    }
    assert!(refusal(&folder, "text", "locked").contains("read-only"));
    assert!(refusal(&folder, "text", "sub/file/deep/out").contains("is not a folder"));
    assert!(refusal(&folder, "text", &"n".repeat(300)).contains("cannot write it"));
}

#[test]
fn two_outputs_must_be_two_files() {
    let folder = folder_with(&[("a", "x")]);
    fs::hard_link(folder.path().join("a"), folder.path().join("b")).unwrap();
    for (first, second) in [("a", "b"), ("new", "missing/../new")] {
        let outcome = Gate::new()
            .writes(folder.path().join(first))
            .writes(folder.path().join(second))
            .check();
        assert!(
            outcome
                .unwrap_err()
                .to_string()
                .contains("same file as another")
        );
    }
}

#[test]
fn a_new_folder_appears_only_with_its_file() {
    let folder = folder_with(&[]);
    let output = folder.path().join("new/deep/out");
    drop(Gate::new().create(&output).unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    Gate::new().create(&output).unwrap().commit().unwrap();
    assert!(output.is_file());
}

#[cfg(target_os = "linux")]
#[test]
fn attached_files_stay_old_if_any_of_them_cannot_be_finished() {
    let folder = folder_with(&[("matrix", "old"), ("words", "old")]);
    let started = |path: &Path| {
        let mut file = AtomicFile::create(path).unwrap();
        file.write_all(b"new").unwrap();
        file
    };
    let pair = || {
        let mut matrix = started(&folder.path().join("matrix"));
        matrix
            .attach(started(&folder.path().join("words")))
            .unwrap();
        matrix
    };
    let contents =
        || ["matrix", "words"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());

    let mut failing = pair();
    failing.attach(started(Path::new("/dev/full"))).unwrap();
    assert!(failing.commit().is_err());
    assert_eq!(contents(), ["old", "old"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

    pair().commit().unwrap();
    assert_eq!(contents(), ["new", "new"]);
}

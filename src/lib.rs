//! Do phrase-aware word vectors help on your task, or is the gain noise?
//!
//! This package is the `phrasemark` command. It holds the files that are built into the program,
//! and hands them to the `phrasemark-*` crates, which do the work.

use std::ffi::OsString;
use std::process::ExitCode;

use phrasemark_suite::Assets;

macro_rules! embed {
    ($folder:literal, $suffix:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name, $suffix)))),*]
    };
}

/// The manifest of datasets, the sample, the profiles and their expected ranges.
pub const ASSETS: Assets = Assets {
    manifest: include_str!("../datasets/manifest.toml"),
    sample: embed!("datasets/sample", "":
        "corpus.txt", "ner-train.conll", "ner-dev.conll", "ner-test.conll", "analogies.txt", "similarity.tsv",
        "paraphrase-train.tsv", "paraphrase-test.tsv", "coreference.conll", "phrases.txt"),
    profiles: embed!("profiles", ".toml": "sample", "quick", "standard", "beyond", "paper"),
    ranges: include_str!("../reports/ranges.csv"),
};

/// Runs a command line, whose first item is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    phrasemark_cli::run(&ASSETS, arguments)
}

//! Do phrase-aware word vectors help on your task, or is the gain noise?
//!
//! This package is the `phrasemark` command. It holds the files that are built into the program,
//! and hands them to the `phrasemark-*` crates, which do the work.
//!
//! ```
//! let profile = phrasemark_suite::Profile::load("quick", &[], &phrasemark::ASSETS)?;
//! assert!(profile.is_evidence());
//! assert_eq!(phrasemark::run(["phrasemark", "plan", "--profile", "sample"].map(Into::into)), 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ffi::OsString;

use phrasemark_suite::Assets;

macro_rules! embed {
    ($folder:literal, $suffix:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name, $suffix)))),*]
    };
}

/// The manifest of datasets, the sample, the profiles, their expected ranges and the workflow.
pub const ASSETS: Assets = Assets {
    manifest: include_str!("../datasets/manifest.toml"),
    sample: embed!("datasets/sample", "":
        "corpus.txt", "ner-train.conll", "ner-dev.conll", "ner-test.conll", "analogies.txt", "similarity.tsv",
        "paraphrase-train.tsv", "paraphrase-test.tsv", "coreference.conll", "phrases.txt"),
    profiles: embed!("profiles", ".toml": "sample", "quick", "standard", "beyond", "paper"),
    ranges: include_str!("../reports/ranges.csv"),
    workflow: include_str!("../workflow/Snakefile"),
};

/// Runs a command line, whose first item is the program's name, and returns its exit code. See [`phrasemark_cli::run`].
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    phrasemark_cli::run(&ASSETS, arguments)
}

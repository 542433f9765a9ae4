//! The files that are built into the program. A packaged crate could not reach them from below.

use phrasemark_suite::Assets;
use phrasemark_suite::internal::{AssetFiles, NamedText, assets};

/// Embeds `FOLDER/NAME` plus a suffix, for each name.
macro_rules! embed {
    ($folder:literal, $suffix:literal: $($name:literal),*) => {
        &[$(NamedText {
            name: $name,
            text: include_str!(concat!("../", $folder, "/", $name, $suffix)),
        }),*]
    };
}

/// The manifest of datasets, the sample, the profiles, their expected ranges, the published verdicts and the workflow.
pub const ASSETS: Assets = assets(AssetFiles {
    manifest: include_str!("../datasets/manifest.toml"),
    sample: embed!("datasets/sample", "":
        "corpus.txt", "ner-train.conll", "ner-dev.conll", "ner-test.conll", "analogies.txt",
        "similarity.tsv", "paraphrase-train.tsv", "paraphrase-test.tsv", "coreference.conll",
        "phrases.txt"),
    profiles: embed!("profiles", ".toml": "sample", "quick", "standard", "sensitivity", "beyond", "paper",
        "applied", "applied-quick"),
    ranges: include_str!("../reports/ranges.csv"),
    verdicts: include_str!("../reports/tables/verdicts.csv"),
    workflow: include_str!("../workflow/Snakefile"),
});

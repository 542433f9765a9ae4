//! The labelled sets: those whose text is kept out of the corpus, and those that a model may learn.

use std::path::Path;

use phrasemark::corpus::Overlap;
use phrasemark::io::internal::Context;
use phrasemark::labels::{Columns, Dataset};
use phrasemark::{Environment, Result};

/// Every English development and test set of entities.
const HELD_OUT: [&str; 12] = [
    "conll2003/eng.testa",
    "conll2003/eng.testb",
    "wikigold/wikigold.conll.txt",
    "wnut17/emerging.dev.conll",
    "wnut17/emerging.test.annotated",
    "btc/btc.dev",
    "btc/btc.test",
    "uner-en-ewt/en_ewt-ud-dev.iob2",
    "uner-en-ewt/en_ewt-ud-test.iob2",
    "ncbi-disease/devel.tsv",
    "ncbi-disease/test.tsv",
    "mit-restaurant/test.bio",
];
/// The test sets of classifiers, whose whole files are taken as text.
const HELD_OUT_TABLES: [&str; 1] = ["msrp/msr_paraphrase_test.txt"];

/// Reads a file that the manifest lists.
pub fn open(name: &str, environment: &Environment) -> Result<Dataset> {
    let path = environment.path(Path::new(&format!("data:{name}")))?;
    Dataset::open(&path, &Columns::default())
}

pub fn held_out_text(environment: &Environment) -> Result<Overlap> {
    let mut overlap = Overlap::default();
    for name in HELD_OUT {
        overlap.add(open(name, environment)?.tokens());
    }
    for name in HELD_OUT_TABLES {
        let path = environment.path(Path::new(&format!("data:{name}")))?;
        let bytes = std::fs::read(&path).context("read it", &path)?;
        overlap.add(String::from_utf8_lossy(&bytes).split_whitespace());
    }
    Ok(overlap)
}

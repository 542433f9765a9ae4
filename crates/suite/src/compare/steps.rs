//! The cached steps that look at users' vectors before any task does.

use std::collections::HashSet;
use std::io::Write;

use phrasemark_io::internal::Context;
use phrasemark_io::{AtomicFile, Error, Progress, Result};
use phrasemark_report::internal::Compared;
use phrasemark_vectors::{Lookup, ReadOptions, Vectors};
use serde::Serialize;

use crate::cache::{Step, Threads};
use crate::data::file_name;
use crate::systems::Loadable;

const CODE: &[&str] = &[
    phrasemark_vectors::internal::SOURCE_DIGEST,
    include_str!("steps.rs"),
];

/// Reads a table, so that a fault in it shows before any task is run, and describes it.
#[derive(Serialize)]
pub(super) struct Describe(pub Loadable<Vectors>);

impl Step for Describe {
    const KIND: &str = "survey";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::All;
    /// Its `system` and `file` are left empty, since a step's result depends on content alone.
    type Output = Compared;

    fn label(&self) -> String {
        format!("read {}", file_name(self.0.path()))
    }

    fn run(&self, _: &mut AtomicFile, _: Progress) -> Result<Compared> {
        if let Some(vectors) = self.0.in_memory() {
            return Ok(describe(vectors, "in memory".into()));
        }
        let (vectors, format) = Vectors::read_with(self.0.path(), ReadOptions::default())?;
        Ok(describe(&vectors, format.to_string()))
    }
}

fn describe(vectors: &Vectors, format: String) -> Compared {
    let lookup = Lookup::new(vectors);
    Compared {
        system: String::new(),
        file: String::new(),
        format,
        words: vectors.len() as u64,
        dim: vectors.dim() as u64,
        cased: lookup.is_cased(),
        digits: lookup.digits().describe().into(),
        subwords: vectors.has_subwords(),
    }
}

/// Lists, as JSON, the words of any of the tables that all of them have a row for, however they spell it.
///
/// Every table then gets just that list, so all cover the same tokens and choose among the same answers.
#[derive(Serialize)]
pub(super) struct FindSharedWords(pub Vec<Loadable<Vectors>>);

impl Step for FindSharedWords {
    const KIND: &str = "shared-words";
    const CODE: &[&str] = CODE;
    const THREADS: Threads = Threads::All;
    /// The number of shared words.
    type Output = u64;

    fn label(&self) -> String {
        "find the shared words".into()
    }

    fn run(&self, file: &mut AtomicFile, _: Progress) -> Result<u64> {
        // Only the words are kept, so that one file's numbers are held at a time.
        let mut tables = Vec::new();
        for source in &self.0 {
            let vectors = source.load()?;
            tables.push(Vectors::new(vectors.words(), 1, vec![0.0; vectors.len()])?);
        }
        let lookups: Vec<Lookup> = tables.iter().map(Lookup::new).collect();

        let mut seen = HashSet::new();
        let mut shared = Vec::new();
        for word in tables.iter().flat_map(Vectors::words) {
            if lookups.iter().all(|lookup| lookup.row(word).is_some()) && seen.insert(word) {
                shared.push(word);
            }
        }
        if shared.is_empty() {
            let problem =
                "shares no word with all the other files; check that they are for one language";
            return Err(Error::in_file(self.0[0].path(), problem));
        }
        write!(file, "{}", serde_json::json!(shared)).context("write it", file.path())?;

        // The list has each file's spellings, so one word may stand in it several times.
        let distinct_rows = |lookup: &Lookup| {
            let rows: HashSet<usize> = shared.iter().filter_map(|word| lookup.row(word)).collect();
            rows.len() as u64
        };
        Ok(lookups.iter().map(distinct_rows).min().unwrap_or(0))
    }
}

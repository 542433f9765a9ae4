//! A set of labelled texts, in memory.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::thousands;
use phrasemark_io::{Error, Lines, Result};

use crate::cells::distinct;
use crate::options::ReadOptions;
use crate::reader::Reader;
use crate::wanted::{Hints, Wanted};

/// A text or a pair, with its labels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// Its text, or the two of a pair. A file of bare labels has none.
    pub texts: Vec<String>,
    /// Its labels, sorted.
    pub labels: Vec<String>,
    /// Its id, if its file has a column of them.
    pub id: Option<String>,
    /// Its line, or its place in memory, from 1.
    pub line: u64,
}

impl Example {
    /// An example that is in no file.
    pub fn new(
        texts: impl IntoIterator<Item = impl Into<String>>,
        labels: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let labels: Vec<String> = labels.into_iter().map(Into::into).collect();
        Self {
            texts: texts.into_iter().map(Into::into).collect(),
            labels: distinct(labels.iter().map(String::as_str)),
            ..Self::default()
        }
    }

    /// Its texts in lower case and with single spaces, by which repeats are found.
    pub fn folded(&self) -> String {
        let fold = |text: &String| {
            text.split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .to_lowercase()
        };
        self.texts.iter().map(fold).collect::<Vec<_>>().join("\n")
    }
}

/// Texts with their labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LabelledTexts {
    /// The name that messages use.
    pub path: PathBuf,
    /// The examples.
    pub examples: Vec<Example>,
    pub(crate) hints: Hints,
}

impl LabelledTexts {
    /// A set from memory, which messages call `name`. Each example gets its place as its line.
    pub fn new(name: impl Into<PathBuf>, mut examples: Vec<Example>) -> Self {
        for (example, line) in examples.iter_mut().zip(1..) {
            example.line = line;
        }
        Self {
            path: name.into(),
            examples,
            hints: Hints::default(),
        }
    }

    /// Names the columns in which a classifier that learns from it first looks for its texts.
    pub fn name_text_columns(&mut self, names: impl IntoIterator<Item = impl Into<String>>) {
        self.hints.text_columns = names.into_iter().map(Into::into).collect();
    }

    /// Reads a file of texts and labels.
    pub fn read(lines: Lines, options: &ReadOptions) -> Result<Self> {
        read_wanted(lines, options, &Wanted::default())
    }

    /// The labels that it uses, sorted.
    pub fn labels(&self) -> Vec<String> {
        let labels: BTreeSet<&String> = self
            .examples
            .iter()
            .flat_map(|example| &example.labels)
            .collect();
        labels.into_iter().cloned().collect()
    }

    /// Whether any text has several labels.
    pub fn is_multi_label(&self) -> bool {
        self.examples.iter().any(|example| example.labels.len() > 1)
    }

    /// How many of its examples have a text that `other` has too, ignoring case and spacing.
    pub fn count_also_in(&self, other: &Self) -> usize {
        let seen: HashSet<String> = other.examples.iter().map(Example::folded).collect();
        self.examples
            .iter()
            .filter(|example| seen.contains(&example.folded()))
            .count()
    }

    /// What is expected of another file that goes with this one.
    pub fn wanted_of_others(&self) -> Wanted {
        Wanted {
            text_count: self
                .examples
                .first()
                .map(|example| example.texts.len())
                .filter(|count| *count > 0),
            known_labels: self.labels(),
            hints: self.hints.clone(),
            ..Wanted::default()
        }
    }
}

/// Reads a whole file. Where predictions are wanted, they become the labels.
pub fn read_wanted(lines: Lines, options: &ReadOptions, wanted: &Wanted) -> Result<LabelledTexts> {
    let mut reader = Reader::new(lines, options, wanted)?;
    let mut examples = Vec::new();
    while let Some(mut record) = reader.read()? {
        record.labels.append(&mut record.predicted);
        examples.push(Example {
            texts: record.texts,
            labels: record.labels,
            id: record.id,
            line: record.line,
        });
    }
    if examples.is_empty() {
        return Err(Error::in_file(
            reader.path(),
            "has no rows below its header; give a text and its label on each",
        ));
    }
    Ok(LabelledTexts {
        path: reader.path().into(),
        examples,
        hints: reader.hints(),
    })
}

/// Counts the rows that have some oddity, for one warning about them all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counted {
    /// How many there are.
    pub count: u64,
    first_line: u64,
}

impl Counted {
    /// Counts the row on this line.
    pub fn add(&mut self, line: u64) {
        if self.count == 0 {
            self.first_line = line;
        }
        self.count += 1;
    }

    /// Warns of the rows, if there are any. `what` names them, and says what was done.
    pub fn warn(self, path: &Path, what: &str) {
        if self.count > 0 {
            log::warn!(
                "{}:{}: {what}: {}, the first here",
                path.display(),
                self.first_line,
                thousands(self.count)
            );
        }
    }
}

//! Streams the records of a file in any layout.

use std::path::{Path, PathBuf};
use std::time::Duration;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Sample, Separator};

use crate::detect::detect;
use crate::json::JsonRecords;
use crate::lines::LineRecords;
use crate::options::{Layout, ReadOptions};
use crate::record::Record;
use crate::table::TableRecords;
use crate::wanted::{Hints, Need, Wanted};

/// A JSON document may be one line.
const MAX_LINE_BYTES: usize = 1 << 30;

enum Source<'a> {
    Table(Box<TableRecords<'a>>),
    Json(Box<JsonRecords<'a>>),
    Lines(Box<LineRecords<'a>>),
}

/// The records of a file. Only a JSON document that is not JSON Lines is held in memory.
pub struct Reader<'a> {
    path: PathBuf,
    source: Source<'a>,
    label_separator: Option<String>,
}

impl<'a> Reader<'a> {
    /// Settles the layout from the first lines, and logs it.
    pub fn new(mut lines: Lines<'a>, options: &ReadOptions, wanted: &Wanted) -> Result<Self> {
        if options.label_separator.as_deref() == Some("") {
            return Err(Error::Settings(
                "--label-separator is empty; give the text between labels".into(),
            ));
        }
        lines.set_max_line(MAX_LINE_BYTES);
        let path = lines.path().to_owned();
        let sample = Sample::read(&mut lines)?;
        if wanted.need != Need::Inputs && sample.lines().all(|line| line.text.trim().is_empty()) {
            return Err(Error::in_file(
                path,
                "is empty; give a text and its label on each row",
            ));
        }
        let source = match options
            .layout
            .unwrap_or_else(|| detect(&sample, options, wanted))
        {
            Layout::Table => {
                Source::Table(TableRecords::new(sample, lines, options, wanted)?.into())
            }
            Layout::Json => Source::Json(JsonRecords::new(sample, lines, options, wanted)?.into()),
            layout => {
                Source::Lines(LineRecords::new(layout, sample, lines, options, wanted)?.into())
            }
        };
        let label_separator = options
            .label_separator
            .as_ref()
            .or(wanted.hints.label_separator.as_ref());
        Ok(Self {
            path,
            source,
            label_separator: label_separator.cloned(),
        })
    }

    /// The next record, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Record>> {
        let separator = self.label_separator.as_deref();
        match &mut self.source {
            Source::Table(records) => records.read(separator),
            Source::Json(records) => records.read(separator),
            Source::Lines(records) => records.read(separator),
        }
    }

    /// Whether the next record would have to be waited for, on an interactive pipe.
    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        match &mut self.source {
            Source::Table(records) => records.is_idle(limit),
            Source::Json(records) => records.is_idle(limit),
            Source::Lines(records) => records.is_idle(limit),
        }
    }

    /// The file's name in messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file is JSON.
    pub fn is_json(&self) -> bool {
        matches!(self.source, Source::Json(_))
    }

    /// The column separator, if the file is a table.
    pub fn separator(&self) -> Option<&Separator> {
        match &self.source {
            Source::Table(records) => Some(records.separator()),
            _ => None,
        }
    }

    /// How the file is read, for other files like it.
    pub fn hints(&self) -> Hints {
        let hints = match &self.source {
            Source::Table(records) => records.hints.clone(),
            Source::Json(records) => records.hints.clone(),
            Source::Lines(_) => Hints::default(),
        };
        Hints {
            label_separator: self.label_separator.clone(),
            ..hints
        }
    }
}

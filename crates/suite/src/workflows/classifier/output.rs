//! Writes rows with their predictions, as JSON Lines or as a table.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use phrasemark_io::internal::{excerpt, printable};
use phrasemark_io::{Error, Result};
use phrasemark_runtime::{Classifier, DecidingWord, Prediction};
use phrasemark_texts::internal::{Field, FieldValue, NONE, Record, as_spreadsheet_text};
use serde::Serializer;
use serde::ser::SerializeMap;

use super::predict::ClassifyFile;

/// How predictions are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PredictionFormat {
    /// A JSON object on each line.
    JsonLines,
    /// Comma-separated values, with a header.
    Csv,
    /// The same, with tabs.
    Tsv,
}

impl FromStr for PredictionFormat {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "jsonl" | "json" => Ok(Self::JsonLines),
            "csv" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            _ => Err("give jsonl, csv or tsv"),
        }
    }
}

/// What a classifier made of one row.
pub(super) struct Answer<'a> {
    pub prediction: Prediction<'a>,
    pub words: Vec<DecidingWord>,
}

pub(super) struct Output<'a> {
    request: &'a ClassifyFile,
    format: PredictionFormat,
    is_multi_label: bool,
    /// What a table says for no label. It is empty if a class has the usual word as its name.
    none: &'static str,
    /// The names of the fields that are added to each row.
    added: Vec<&'static str>,
    /// A table's columns from the input, once its first row has shown them.
    columns: Option<Vec<Arc<str>>>,
    input: PathBuf,
}

impl<'a> Output<'a> {
    pub fn new(
        request: &'a ClassifyFile,
        format: PredictionFormat,
        classifier: &Classifier,
        input: &Path,
    ) -> Self {
        let is_multi_label = classifier.is_multi_label();
        let mut added = vec!["label", "score"];
        if is_multi_label {
            added.push("labels");
        }
        if request.top.is_some() {
            added.push("top");
        }
        if request.explain.is_some() {
            added.push("words");
        }
        let none = if classifier.labels().iter().any(|label| label == NONE) {
            ""
        } else {
            NONE
        };
        Self {
            request,
            format,
            is_multi_label,
            none,
            added,
            columns: None,
            input: input.into(),
        }
    }

    /// A table's header, the first time that it is called.
    pub fn start(&mut self, first: &Record) -> Option<Vec<u8>> {
        if self.format == PredictionFormat::JsonLines || self.columns.is_some() {
            return None;
        }
        self.columns = Some(
            first
                .fields
                .iter()
                .map(|field| Arc::clone(&field.name))
                .collect(),
        );
        let mut names: Vec<Cow<str>> = first
            .fields
            .iter()
            .map(|field| self.name_of(field, first))
            .collect();
        names.extend(self.added.iter().map(|&name| name.into()));
        let mut header = Vec::new();
        self.write_cells(&names, &mut header);
        Some(header)
    }

    /// A field keeps its name unless one of ours would hide it, or be mistaken for it.
    fn name_of<'f>(&self, field: &'f Field, record: &Record) -> Cow<'f, str> {
        if !self.added.contains(&&*field.name)
            && &*field.name != "labels"
            && !field.name.eq_ignore_ascii_case("label")
        {
            return (*field.name).into();
        }
        let prefix = if field.is_gold { "gold" } else { "input" };
        let mut name = format!("{prefix}_{}", field.name);
        while record.fields.iter().any(|other| *other.name == name) {
            name.insert_str(0, "input_");
        }
        name.into()
    }

    pub fn write(&self, record: &Record, answer: &Answer, out: &mut Vec<u8>) -> Result<()> {
        match &self.columns {
            Some(columns) => self.write_row(columns, record, answer, out),
            None => self
                .write_json(record, answer, out)
                .map_err(|error| Error::Internal(error.to_string())),
        }
    }

    fn write_json(
        &self,
        record: &Record,
        answer: &Answer,
        out: &mut Vec<u8>,
    ) -> serde_json::Result<()> {
        let prediction = &answer.prediction;
        let mut serializer = serde_json::Serializer::new(&mut *out);
        let mut object = serializer.serialize_map(None)?;
        for field in &record.fields {
            object.serialize_key(&self.name_of(field, record))?;
            match &field.value {
                FieldValue::Text(text) => object.serialize_value(text)?,
                // A value from an indented document must not break its line.
                FieldValue::Json(value) if value.get().contains('\n') => object
                    .serialize_value(&serde_json::from_str::<serde_json::Value>(value.get())?)?,
                FieldValue::Json(value) => object.serialize_value(value)?,
            }
        }
        object.serialize_entry("label", &prediction.label())?;
        object.serialize_entry("score", &prediction.best().score)?;
        if self.is_multi_label {
            object.serialize_entry("labels", &given_labels(prediction))?;
        }
        if let Some(count) = self.request.top {
            object.serialize_entry("top", &prediction.top(count))?;
        }
        if self.request.explain.is_some() {
            object.serialize_entry("words", &answer.words)?;
        }
        object.end()?;
        out.push(b'\n');
        Ok(())
    }

    fn write_row(
        &self,
        columns: &[Arc<str>],
        record: &Record,
        answer: &Answer,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        if let Some(field) = record
            .fields
            .iter()
            .find(|field| !columns.contains(&field.name))
        {
            let problem = format!(
                "has the field {}, which the first record lacks, so no table can hold it; pass --json",
                excerpt(&field.name)
            );
            return Err(Error::at_line(&self.input, record.line, problem));
        }
        let cell = |name: &Arc<str>| {
            let field = record.fields.iter().find(|field| field.name == *name);
            field.map_or("".into(), |field| field.value.as_cell())
        };
        let prediction = &answer.prediction;
        let mut cells: Vec<Cow<str>> = columns.iter().map(cell).collect();
        cells.push(prediction.label().unwrap_or(self.none).into());
        cells.push(format!("{:.4}", prediction.best().score).into());
        if self.is_multi_label {
            cells.push(
                serde_json::Value::from(given_labels(prediction))
                    .to_string()
                    .into(),
            );
        }
        if let Some(count) = self.request.top {
            let top = prediction
                .top(count)
                .into_iter()
                .map(|found| format!("{} {:.4}", found.label, found.score));
            cells.push(top.collect::<Vec<_>>().join(", ").into());
        }
        if self.request.explain.is_some() {
            let words = answer
                .words
                .iter()
                .map(|word| format!("{} {:.2}", word.word, word.weight));
            cells.push(words.collect::<Vec<_>>().join(", ").into());
        }
        self.write_cells(&cells, out);
        Ok(())
    }

    /// A spreadsheet may split at any usual separator, so a cell that holds one is quoted.
    fn write_cells(&self, cells: &[Cow<str>], out: &mut Vec<u8>) {
        let is_csv = self.format == PredictionFormat::Csv;
        for (index, cell) in cells.iter().enumerate() {
            if index > 0 {
                out.push(if is_csv { b',' } else { b'\t' });
            }
            let mut cell = as_spreadsheet_text(cell);
            if self.request.escape_controls {
                cell = printable(&cell).into();
            }
            if cell.contains(['"', '\t', '\n', '\r']) || is_csv && cell.contains([',', ';']) {
                cell = format!("\"{}\"", cell.replace('"', "\"\"")).into();
            }
            out.extend_from_slice(cell.as_bytes());
        }
        out.push(b'\n');
    }
}

fn given_labels<'a>(prediction: &Prediction<'a>) -> Vec<&'a str> {
    prediction
        .labels()
        .iter()
        .map(|found| found.label)
        .collect()
}

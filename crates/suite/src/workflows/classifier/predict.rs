//! Runs a classifier on a file, with all of an environment's threads.

use std::io::Write;
use std::path::PathBuf;

use phrasemark_io::internal::{Context, PAUSE, check_range};
use phrasemark_io::{Error, Input, Lines, Result};
use phrasemark_runtime::Classifier;
use phrasemark_table::Separator;
use phrasemark_texts::ReadOptions;
use phrasemark_texts::internal::{Counted, Need, Reader, Record};
use rayon::prelude::*;

use super::inputs::wanted_by;
use super::output::{Answer, Output, PredictionFormat};
use crate::workflows::environment::Environment;

/// A batch ends at this many rows, or at [`BATCH_BYTES`] of text.
const BATCH_ROWS: usize = 2048;
const BATCH_BYTES: usize = 2 << 20;
/// The rows that a thread takes at once.
const CHUNK_ROWS: usize = 32;

/// A request to label each row of a file of any size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClassifyFile {
    /// The file, a dataset, or `-` for standard input.
    pub file: PathBuf,
    /// How to read it.
    pub reading: ReadOptions,
    /// What to write. The default is JSON Lines for JSON, CSV for CSV, and otherwise TSV.
    pub format: Option<PredictionFormat>,
    /// Also list this many of the likeliest labels.
    pub top: Option<usize>,
    /// Also list up to this many of the words that speak for the likeliest label.
    pub explain: Option<usize>,
    /// Spell out the control characters in a table's cells, which would steer a terminal.
    pub escape_controls: bool,
}

/// A classifier that gives no label whose score is under `threshold`, if there is one.
pub fn with_threshold(classifier: Classifier, threshold: Option<f64>) -> Result<Classifier> {
    let Some(threshold) = threshold else {
        return Ok(classifier);
    };
    check_range("--threshold", threshold, 0.0..=1.0)?;
    Ok(classifier.with_threshold(threshold))
}

impl ClassifyFile {
    /// A request that detects the file's layout.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            reading: ReadOptions::default(),
            format: None,
            top: None,
            explain: None,
            escape_controls: false,
        }
    }

    /// Writes each row with its label and score to `out`, as they are ready.
    pub fn run(
        &self,
        classifier: &Classifier,
        out: &mut (dyn Write + Send),
        environment: &Environment,
    ) -> Result<()> {
        if self.top == Some(0) || self.explain == Some(0) {
            return Err(Error::Settings(
                "--top and --explain take a number from 1".into(),
            ));
        }
        environment.install(|| {
            let lines = Lines::new(Input::open_interactive(&environment.path(&self.file)?)?)?;
            let reader = Reader::new(lines, &self.reading, &wanted_by(classifier, Need::Inputs))?;
            self.stream(classifier, reader, out)
        })
    }

    fn stream(
        &self,
        classifier: &Classifier,
        mut reader: Reader,
        out: &mut dyn Write,
    ) -> Result<()> {
        let format = self.format.unwrap_or(match reader.separator() {
            _ if reader.is_json() => PredictionFormat::JsonLines,
            Some(Separator::Comma | Separator::Semicolon) => PredictionFormat::Csv,
            _ => PredictionFormat::Tsv,
        });
        let mut output = Output::new(self, format, classifier, reader.path());
        let mut blank = Counted::default();
        let mut batch = Vec::new();
        loop {
            // The rows before a faulty one are still answered.
            let outcome = fill_batch(&mut reader, &mut batch);
            let mut parts =
                Vec::from_iter(batch.first().and_then(|first| output.start(first)).map(Ok));
            parts.par_extend(
                batch
                    .par_chunks(CHUNK_ROWS)
                    .map(|records| self.answer(classifier, &output, records)),
            );
            for part in parts {
                out.write_all(&part?).context("write to it", "the output")?;
            }
            out.flush().context("write to it", "the output")?;
            for record in batch.drain(..) {
                if record.texts.iter().all(|text| text.trim().is_empty()) {
                    blank.add(record.line);
                }
            }
            if !outcome? {
                blank.warn(reader.path(), "rows with an empty text, which get no label");
                return Ok(());
            }
        }
    }

    fn answer(
        &self,
        classifier: &Classifier,
        output: &Output,
        records: &[Record],
    ) -> Result<Vec<u8>> {
        let internal =
            |error: phrasemark_runtime::WrongTextCount| Error::Internal(error.to_string());
        let mut bytes = Vec::with_capacity(256 * records.len());
        for record in records {
            let prediction = classifier.predict_texts(&record.texts).map_err(internal)?;
            let mut words = Vec::new();
            if let Some(count) = self.explain {
                words = classifier.explain(&record.texts).map_err(internal)?;
                words.truncate(count);
            }
            output.write(record, &Answer { prediction, words }, &mut bytes)?;
        }
        Ok(bytes)
    }
}

/// Reads until the batch is full or a pipe pauses, and returns whether more may follow.
fn fill_batch(reader: &mut Reader, batch: &mut Vec<Record>) -> Result<bool> {
    let mut bytes = 0;
    while batch.len() < BATCH_ROWS && bytes < BATCH_BYTES {
        if !batch.is_empty() && reader.is_idle(PAUSE)? {
            break;
        }
        let Some(record) = reader.read()? else {
            return Ok(false);
        };
        bytes += record
            .fields
            .iter()
            .map(|field| field.value.as_str().len())
            .sum::<usize>();
        batch.push(record);
    }
    Ok(true)
}

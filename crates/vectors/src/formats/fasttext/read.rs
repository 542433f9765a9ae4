//! Reads a fastText model.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use phrasemark_io::internal::{Context, decode};
use phrasemark_io::{Error, Input, Result};
use phrasemark_runtime::internal::{NgramLengths, Subwords, all_finite};

use super::layout::{
    DictionaryHeader, END_OF_LINE, EntryDetails, MAGIC, MatrixShape, SUPERVISED, Settings,
    Signature,
};
use crate::formats::block_buffer::BlockBuffer;
use crate::formats::collector::{MAX_WORD, RowCollector, read_row};
use crate::table::Vectors;

pub(super) fn read(input: Input, mut rows: RowCollector) -> Result<Vectors> {
    let mut file = ModelFile {
        path: input.path().to_owned(),
        reader: input.into_reader(),
    };
    let signature: Signature = file.record()?;
    let settings: Settings = file.record()?;
    if signature.magic != MAGIC || !(11..=12).contains(&signature.version) {
        let problem = "is not a fastText model of version 11 or 12; give its .vec file";
        return Err(Error::in_file(&file.path, problem));
    }
    rows.set_dim(settings.dim.into())?;
    let dim = rows.dim();
    let words = file.dictionary(&settings)?;
    let own_rows = file.matrix(words.len(), dim)?;
    let bucket_rows = file.matrix(settings.buckets as usize, dim)?;

    let mut subwords = None;
    if let Some(lengths) = ngram_lengths(signature, &settings) {
        let checked = Subwords::new(lengths, dim, bucket_rows);
        subwords = Some(checked.ok_or_else(|| file.damaged("with invalid subwords"))?);
    }
    if !all_finite(&own_rows) {
        return Err(file.damaged("with values that are not finite"));
    }
    for (word, own_row) in words.iter().zip(own_rows.chunks(dim)) {
        let mean = match &subwords {
            Some(subwords) if word != END_OF_LINE.as_bytes() => subwords.mean(word, Some(own_row)),
            _ => None,
        };
        rows.add(&decode(word), mean.as_deref().unwrap_or(own_row), None)?;
    }
    // Finishing makes a copy of the table, so this one is freed first.
    drop(own_rows);

    if !file.has_whole_output_matrix()? {
        rows.reject(file.damaged("that is truncated"))?;
    }
    let mut vectors = rows.finish()?;
    vectors.set_subwords(subwords);
    Ok(vectors)
}

/// The lengths of the model's n-grams, if it uses any.
fn ngram_lengths(signature: Signature, settings: &Settings) -> Option<NgramLengths> {
    // Version 11 stored lengths that its classifiers did not use.
    let is_old_classifier = signature.version == 11 && settings.model == SUPERVISED;
    if settings.buckets == 0 || settings.longest_ngram == 0 || is_old_classifier {
        return None;
    }
    Some(NgramLengths {
        shortest: settings.shortest_ngram,
        longest: settings.longest_ngram,
    })
}

struct ModelFile<R> {
    path: PathBuf,
    reader: R,
}

impl<R: BufRead> ModelFile<R> {
    fn damaged(&self, fault: &str) -> Error {
        let problem = format!("is a fastText model {fault}; copy or download it again");
        Error::in_file(&self.path, problem)
    }

    fn record<T: bytemuck::Pod>(&mut self) -> Result<T> {
        let mut record = T::zeroed();
        let bytes = bytemuck::bytes_of_mut(&mut record);
        self.reader
            .read_exact(bytes)
            .context("read it", &self.path)?;
        Ok(record)
    }

    /// Reads the dictionary and the shape of the input matrix. Returns the words, without the
    /// labels.
    fn dictionary(&mut self, settings: &Settings) -> Result<Vec<Vec<u8>>> {
        let header: DictionaryHeader = self.record()?;
        let mut entries = Vec::new();
        for _ in 0..header.entries {
            entries.push(self.entry()?);
        }
        let is_quantised = header.pruned_ngrams >= 0 || self.record::<u8>()? != 0;
        if is_quantised {
            let problem = "is a quantised fastText model (.ftz), which is not read; \
                give the .bin or the .vec";
            return Err(Error::in_file(&self.path, problem));
        }
        let shape: MatrixShape = self.record()?;
        let fits = header.words <= header.entries
            && shape.rows == u64::from(header.words) + u64::from(settings.buckets)
            && shape.columns == u64::from(settings.dim);
        if !fits {
            return Err(self.damaged("whose matrix does not fit its dictionary"));
        }
        entries.truncate(header.words as usize);
        Ok(entries)
    }

    fn entry(&mut self) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        let mut limited = self.reader.by_ref().take(MAX_WORD as u64 + 1);
        limited
            .read_until(0, &mut text)
            .context("read it", &self.path)?;
        if text.pop() != Some(0) {
            return Err(self.damaged("that is truncated, or has a word of over 10,000 bytes"));
        }
        self.record::<EntryDetails>()?;
        Ok(text)
    }

    fn matrix(&mut self, rows: usize, dim: usize) -> Result<Vec<f32>> {
        let mut values = BlockBuffer::default();
        let mut row = vec![0.0; dim];
        for _ in 0..rows {
            read_row(&mut self.reader, &mut row).context("read it", &self.path)?;
            values
                .extend(&row)
                .context("hold it in memory", &self.path)?;
        }
        values.into_vec().context("hold it in memory", &self.path)
    }

    /// Reads to the end. The output matrix is not needed, but a file that lacks it has been cut
    /// short.
    fn has_whole_output_matrix(&mut self) -> Result<bool> {
        let _is_quantised: u8 = self.record()?;
        let shape: MatrixShape = self.record()?;
        let found = io::copy(&mut self.reader, &mut io::sink()).context("read it", &self.path)?;
        let row_bytes = shape.columns.saturating_mul(size_of::<f32>() as u64);
        Ok(found >= shape.rows.saturating_mul(row_bytes))
    }
}

//! Writes a fastText model that gives a table's vectors.
//!
//! It has no context vectors and no true counts, so it cannot be trained further.

use std::io::{self, Read, Write};

use bytemuck::{bytes_of, cast_slice};
use phrasemark_runtime::internal::{Subwords, for_each_ngram_hash};

use super::layout::{
    DictionaryHeader, END_OF_LINE, EntryDetails, MAGIC, MatrixShape, NEGATIVE_SAMPLING, SKIP_GRAM,
    Settings, Signature,
};
use crate::table::Vectors;

pub(super) fn write(vectors: &Vectors, out: &mut dyn Write) -> io::Result<()> {
    let words = vectors.len() as u64;
    let dim = vectors.dim() as u64;
    let bucket_rows = vectors.subwords().map(Subwords::values).unwrap_or_default();
    let buckets = bucket_rows.len() as u64 / dim;
    write_settings(vectors, buckets, out)?;
    write_dictionary(vectors, out)?;

    write_matrix_header(words + buckets, dim, out)?;
    for (row, word) in vectors.words().enumerate() {
        let vector = vectors.vector(row);
        match vectors.subwords() {
            Some(subwords) if word != END_OF_LINE => {
                out.write_all(cast_slice(&own_row(word, vector, subwords)))?;
            }
            _ => out.write_all(cast_slice(vector))?,
        }
    }
    out.write_all(cast_slice(bucket_rows))?;

    write_matrix_header(words, dim, out)?;
    let mut zeros = io::repeat(0).take(words * dim * size_of::<f32>() as u64);
    io::copy(&mut zeros, out)?;
    Ok(())
}

/// The settings that the table does not determine are fastText's defaults.
fn write_settings(vectors: &Vectors, buckets: u64, out: &mut dyn Write) -> io::Result<()> {
    let signature = Signature {
        magic: MAGIC,
        version: 12,
    };
    let lengths = vectors
        .subwords()
        .map(Subwords::lengths)
        .unwrap_or_default();
    let settings = Settings {
        dim: vectors.dim() as u32,
        window: 5,
        epochs: 5,
        min_count: 5,
        negatives: 5,
        word_ngrams: 1,
        loss: NEGATIVE_SAMPLING,
        model: SKIP_GRAM,
        buckets: buckets as u32,
        shortest_ngram: lengths.shortest,
        longest_ngram: lengths.longest,
        rate_update_interval: 100,
        sampling_threshold: 1e-4,
    };
    out.write_all(bytes_of(&signature))?;
    out.write_all(bytes_of(&settings))
}

/// The counts fall by one from word to word, which keeps the words' order.
fn write_dictionary(vectors: &Vectors, out: &mut dyn Write) -> io::Result<()> {
    let words = vectors.len() as u64;
    let header = DictionaryHeader {
        entries: words as u32,
        words: words as u32,
        labels: 0,
        tokens: words * (words + 1) / 2,
        pruned_ngrams: -1,
    };
    out.write_all(bytes_of(&header))?;
    for (word, count) in vectors.words().zip((1..=words).rev()) {
        let details = EntryDetails { count, is_label: 0 };
        out.write_all(&[word.as_bytes(), &[0], bytes_of(&details)].concat())?;
    }
    Ok(())
}

fn write_matrix_header(rows: u64, columns: u64, out: &mut dyn Write) -> io::Result<()> {
    let is_quantised = 0;
    out.write_all(&[is_quantised])?;
    out.write_all(bytes_of(&MatrixShape { rows, columns }))
}

/// The row that a word needs for the mean of that row and its n-grams' rows to be `vector`.
fn own_row(word: &str, vector: &[f32], subwords: &Subwords) -> Vec<f32> {
    let mut row = vector.to_vec();
    for_each_ngram_hash(word.as_bytes(), subwords.lengths(), |hash| {
        for ((own, mean), ngram) in row.iter_mut().zip(vector).zip(subwords.row(hash)) {
            *own += mean - ngram;
        }
    });
    row
}

//! Writes word2vec's text and binary formats, which have a word, its numbers and a newline in each
//! row.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::table::Vectors;

/// The rows that one task formats.
const ROWS_PER_TASK: usize = 256;
/// The rows that are held in memory at once.
const ROWS_PER_BATCH: usize = 64 * ROWS_PER_TASK;

/// Writes the line with the number of words and their dimension.
pub(super) fn write_header(vectors: &Vectors, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} {}", vectors.len(), vectors.dim())
}

/// Formats rows on the current rayon pool. `append_values` adds what comes between word and
/// newline.
pub(super) fn write_rows(
    vectors: &Vectors,
    out: &mut dyn Write,
    append_values: impl Fn(&[f32], &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    let append_row = |mut bytes: Vec<u8>, row: usize| {
        bytes.extend_from_slice(vectors.word(row).as_bytes());
        append_values(vectors.vector(row), &mut bytes);
        bytes.push(b'\n');
        bytes
    };
    for start in (0..vectors.len()).step_by(ROWS_PER_BATCH) {
        let end = vectors.len().min(start + ROWS_PER_BATCH);
        let pieces: Vec<Vec<u8>> = (start..end)
            .into_par_iter()
            .fold_chunks(ROWS_PER_TASK, Vec::new, append_row)
            .collect();
        for piece in pieces {
            out.write_all(&piece)?;
        }
    }
    Ok(())
}

//! word2vec binary: a header line, then each word, a space and its numbers, with or without a
//! newline.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::Path;

use phrasemark_io::internal::{Context, decode};
use phrasemark_io::{Error, Input, Result};

use super::collector::{MAX_WORD, RowCollector, read_row};
use super::row_writer::{write_header, write_rows};
use super::spec::{Spec, WordStorage};
use super::text_line::{is_row_of_numbers, parse_header};
use crate::table::Vectors;

/// The longest header line, in bytes.
const MAX_HEADER: u64 = 100;

pub(super) const SPEC: Spec = Spec {
    name: "binary",
    extension: Some("bin"),
    has_signature: None,
    words: WordStorage::Inline,
    keeps_subwords: false,
    read,
    write,
};

/// Whether a file with a word2vec header is binary, from its first bytes and the line after the
/// header.
pub(super) fn looks_binary(head: &[u8], first_row: &[u8], dim: u64) -> bool {
    if is_row_of_numbers(&decode(first_row), dim) {
        return false;
    }
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    head.iter().any(is_control) || str::from_utf8(first_row).is_err()
}

fn damaged(path: &Path, fault: &str) -> Error {
    Error::in_file(
        path,
        format!("{fault}; the file is damaged, or is not word2vec binary"),
    )
}

fn read(input: Input, mut rows: RowCollector) -> Result<Vectors> {
    let path = rows.path().to_owned();
    let mut reader = input.into_reader();
    let mut line = Vec::new();
    let mut limited = reader.by_ref().take(MAX_HEADER);
    limited
        .read_until(b'\n', &mut line)
        .context("read it", &path)?;
    let Some(header) = parse_header(decode(&line).trim()) else {
        return Err(damaged(&path, "it has no header"));
    };
    rows.set_header(header)?;

    let mut word = Vec::new();
    let mut row = vec![0.0; rows.dim()];
    loop {
        word.clear();
        // The previous row's newline and this word's space are read with it.
        let mut limited = reader.by_ref().take(MAX_WORD as u64 + 2);
        limited
            .read_until(b' ', &mut word)
            .context("read it", &path)?;
        if !word.ends_with(b" ") {
            if word.trim_ascii().is_empty() && word.len() < MAX_WORD {
                break;
            }
            if word.len() > MAX_WORD {
                let fault = format!("row {} has a word of over 10,000 bytes", rows.found() + 1);
                return Err(damaged(&path, &fault));
            }
        }
        match read_row(&mut reader, &mut row) {
            // The collector reports a short file, with the number of rows that it has.
            Err(error)
                if error.kind() == ErrorKind::UnexpectedEof && rows.found() < header.words =>
            {
                break;
            }
            result => result.context("read it", &path)?,
        }
        rows.add(&decode(word.trim_ascii()), &row, None)?;
    }
    rows.finish()
}

fn write(vectors: &Vectors, out: &mut dyn Write) -> io::Result<()> {
    write_header(vectors, out)?;
    write_rows(vectors, out, |values, bytes| {
        bytes.push(b' ');
        bytes.extend_from_slice(bytemuck::cast_slice(values));
    })
}

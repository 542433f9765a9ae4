//! word2vec binary: a header line, then each word, a space and its numbers, with or without a newline.

use std::io::{BufRead, ErrorKind, Read};

use phrasemark_io::{Context, Error, Reader, Result, decode};

use super::rows::{MAX_WORD, Rows, read_row};
use super::text::header;

pub(super) fn read(mut reader: Reader, rows: &mut Rows) -> Result<()> {
    let (path, mut word) = (rows.path.clone(), Vec::new());
    let broken = |what: String| {
        Error::in_file(
            &path,
            format!("{what}; the file is damaged, or is not word2vec binary"),
        )
    };
    reader
        .by_ref()
        .take(100)
        .read_until(b'\n', &mut word)
        .context("read it", &path)?;
    let [words, dim] =
        header(decode(&word).trim()).ok_or_else(|| broken("it has no header".into()))?;
    rows.start(Some(words), dim)?;
    let mut row = vec![0.0; rows.dim];
    loop {
        word.clear();
        // The last row's newline and this word's space come with it.
        reader
            .by_ref()
            .take(MAX_WORD as u64 + 2)
            .read_until(b' ', &mut word)
            .context("read it", &path)?;
        if word.trim_ascii().is_empty() && !word.ends_with(b" ") && word.len() < MAX_WORD {
            return Ok(());
        } else if word.len() > MAX_WORD && !word.ends_with(b" ") {
            return Err(broken(format!(
                "row {} has a word of over 10,000 bytes",
                rows.found + 1
            )));
        }
        match read_row(&mut reader, &mut row) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof && rows.found < words => {
                return Ok(());
            }
            result => result.context("read it", &path)?,
        }
        rows.add(&decode(word.trim_ascii()), &row, None)?;
    }
}

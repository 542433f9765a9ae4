//! Writes a table in other tools' formats.

use std::io::{self, Write};

use npyz::WriterBuilder;
use phrasemark_io::{AtomicFile, Context, Error, Result, excerpt, write_packed};
use rayon::prelude::*;

use crate::format::FASTTEXT;
use crate::{Format, Vectors};

/// Rows formatted by one task, and tasks held in memory at once.
const ROWS: usize = 256;
const TASKS: usize = 64;

impl Vectors {
    /// Writes the table into `file`, which the caller then commits. A name that ends in `.gz`, `.bz2`, `.xz`
    /// or `.zst` is compressed. Text has the fewest digits that read back to the same values.
    pub fn write(&self, file: &mut AtomicFile, format: Format) -> Result<()> {
        let (path, is_bare) = (
            file.path().to_owned(),
            matches!(format, Format::Npy | Format::Safetensors),
        );
        Format::check_output(&path)?;
        let breaks =
            |c: char| matches!(c, '\n' | '\r' | '\0') || (c.is_ascii_whitespace() && !is_bare);
        if let Some(word) = self
            .words()
            .find(|word| word.is_empty() || word.starts_with('\u{feff}') || word.contains(breaks))
        {
            let problem = format!(
                "the word {} would not read back; join its parts with `_`, or write npy",
                excerpt(word)
            );
            return Err(Error::in_file(path, problem));
        } else if self.has_subwords() && format != Format::FastText {
            log::warn!(
                "{}: the format {format} has no subwords, so unknown words get no vector",
                path.display()
            );
        }
        write_packed(file, |out| match format {
            Format::Npy => self.write_npy(out),
            Format::FastText => self.write_fasttext(out),
            Format::Safetensors => self.write_safetensors(out),
            _ => self.write_rows(out, format),
        })?;
        if is_bare {
            let mut list = AtomicFile::create(&Format::words_beside(&path))?;
            for word in self.words() {
                writeln!(list, "{word}").context("write it", list.path())?;
            }
            file.attach(list)?;
        }
        Ok(())
    }

    /// A model that gives these vectors. It has no contexts or true counts, so it cannot be trained further.
    fn write_fasttext(&self, out: &mut dyn Write) -> io::Result<()> {
        let (words, dim) = (self.len() as u64, self.dim as u64);
        let ([shortest, longest], shared) = self
            .subwords
            .as_ref()
            .map_or(([0, 0], &[][..]), |subwords| {
                (subwords.lengths, &subwords.values)
            });
        let buckets = (shared.len() / self.dim) as u32;
        // After the version and the dimension come fastText's defaults for skip-gram with negative sampling.
        out.write_all(bytemuck::cast_slice(&[
            FASTTEXT, 12, dim as u32, 5, 5, 5, 5, 1, 2, 2, buckets, shortest, longest, 100,
        ]))?;
        out.write_all(&1e-4_f64.to_le_bytes())?;
        out.write_all(bytemuck::cast_slice(&[words as u32, words as u32, 0]))?;
        out.write_all(bytemuck::cast_slice(&[words * (words + 1) / 2, u64::MAX]))?;
        for (word, count) in self.words().zip((1..=words).rev()) {
            out.write_all(&[word.as_bytes(), &[0], &count.to_le_bytes(), &[0]].concat())?;
        }
        let shape = |rows: u64| [&[0][..], &rows.to_le_bytes(), &dim.to_le_bytes()].concat();
        out.write_all(&shape(words + u64::from(buckets)))?;
        for (word, whole) in self.words().zip(self.values.chunks(self.dim)) {
            let own = self
                .subwords
                .as_ref()
                .filter(|_| word != "</s>")
                .map(|subwords| subwords.own_row(word.as_bytes(), whole));
            out.write_all(bytemuck::cast_slice(own.as_deref().unwrap_or(whole)))?;
        }
        out.write_all(bytemuck::cast_slice(shared))?;
        out.write_all(&shape(words))?;
        io::copy(&mut io::Read::take(io::repeat(0), 4 * words * dim), out).map(drop)
    }

    fn write_npy(&self, out: &mut dyn Write) -> io::Result<()> {
        let shape = [self.len() as u64, self.dim as u64];
        let mut writer = npyz::WriteOptions::new()
            .default_dtype()
            .shape(&shape)
            .writer(io::BufWriter::new(out))
            .begin_nd()?;
        writer.extend(self.values.iter().copied())?;
        writer.finish()
    }

    /// The safetensors crate would first copy the whole file into memory.
    fn write_safetensors(&self, out: &mut dyn Write) -> io::Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.values);
        let matrix = serde_json::json!({ "dtype": "F32", "shape": [self.len(), self.dim], "data_offsets": [0, bytes.len()] });
        let header = serde_json::json!({ "vectors": matrix }).to_string();
        let length = header.len().next_multiple_of(8);
        out.write_all(&(length as u64).to_le_bytes())?;
        write!(out, "{header:length$}")?;
        out.write_all(bytes)
    }

    fn write_rows(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        if format != Format::Glove {
            writeln!(out, "{} {}", self.len(), self.dim)?;
        }
        for start in (0..self.len()).step_by(ROWS * TASKS) {
            let rows = (start..self.len().min(start + ROWS * TASKS)).into_par_iter();
            let parts: Vec<Vec<u8>> = rows
                .fold_chunks(ROWS, Vec::new, |out, row| self.append_row(out, row, format))
                .collect();
            parts.iter().try_for_each(|part| out.write_all(part))?;
        }
        Ok(())
    }

    fn append_row(&self, mut out: Vec<u8>, row: usize, format: Format) -> Vec<u8> {
        out.extend_from_slice(self.word(row).as_bytes());
        if format == Format::Binary {
            out.push(b' ');
            out.extend_from_slice(bytemuck::cast_slice(self.vector(row)));
        } else {
            for value in self.vector(row) {
                out.push(b' ');
                out.extend_from_slice(ryu::Buffer::new().format_finite(*value).as_bytes());
            }
        }
        out.push(b'\n');
        out
    }
}

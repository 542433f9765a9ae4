//! Writes word2vec text and binary.

use std::io::Write;
use std::path::Path;
use std::str::FromStr;

use phrasemark_io::{AtomicFile, Context, Error, Result, excerpt};
use rayon::prelude::*;

use crate::Vectors;

/// Rows formatted by one task, and tasks held in memory at once.
const ROWS: usize = 256;
const TASKS: usize = 64;

/// A file format for vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// word2vec text, with the fewest digits that read back to the same values.
    Text,
    /// word2vec binary.
    Binary,
}

impl Format {
    /// Binary for a name that ends in `.bin`, else text.
    pub fn for_path(path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
            Self::Binary
        } else {
            Self::Text
        }
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "text" => Ok(Self::Text),
            "binary" => Ok(Self::Binary),
            _ => Err("the formats are text and binary".into()),
        }
    }
}

impl Vectors {
    /// Writes the table into `file`, which the caller then commits.
    pub fn write(&self, file: &mut AtomicFile, format: Format) -> Result<()> {
        let path = file.path().to_owned();
        if let Some(word) = self.words().find(|word| word.is_empty() || word.contains([' ', '\t', '\n', '\r', '\0'])) {
            let problem = format!("the word {} would not read back; join its parts with `_`", excerpt(word));
            return Err(Error::in_file(path, problem));
        }
        writeln!(file, "{} {}", self.len(), self.dim).context("write it", &path)?;
        for start in (0..self.len()).step_by(ROWS * TASKS) {
            let rows = (start..self.len().min(start + ROWS * TASKS)).into_par_iter();
            let parts: Vec<Vec<u8>> =
                rows.fold_chunks(ROWS, Vec::new, |out, row| self.append_row(out, row, format)).collect();
            parts.iter().try_for_each(|part| file.write_all(part)).context("write it", &path)?;
        }
        Ok(())
    }

    fn append_row(&self, mut out: Vec<u8>, row: usize, format: Format) -> Vec<u8> {
        out.extend_from_slice(self.word(row).as_bytes());
        match format {
            Format::Text => {
                for value in self.vector(row) {
                    out.push(b' ');
                    out.extend_from_slice(ryu::Buffer::new().format_finite(*value).as_bytes());
                }
            }
            Format::Binary => {
                out.push(b' ');
                out.extend(self.vector(row).iter().flat_map(|value| value.to_le_bytes()));
            }
        }
        out.push(b'\n');
        out
    }
}

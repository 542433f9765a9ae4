//! Writes a table in other tools' formats.

use std::io::Write;
use std::path::Path;

use phrasemark_io::internal::{Context, excerpt, write_packed};
use phrasemark_io::{AtomicFile, Error, Result};

use crate::formats::{Format, WordStorage};
use crate::table::Vectors;

/// The extensions of archives, which are never written.
const ARCHIVES: [&str; 3] = ["zip", "7z", "tar"];

impl Vectors {
    /// Writes the table into `file`, which the caller then commits. A name that ends in `.gz`,
    /// `.bz2`, `.xz` or `.zst` is compressed. Text has the fewest digits that read back to the same
    /// values.
    pub fn write(&self, file: &mut AtomicFile, format: Format) -> Result<()> {
        let path = file.path().to_owned();
        let spec = format.spec()?;
        check_output_path(&path)?;
        if let Some(word) = self.words().find(|word| !spec.words.can_store(word)) {
            let problem = format!(
                "the word {} would not read back; join its parts with `_`, or write npy",
                excerpt(word)
            );
            return Err(Error::in_file(path, problem));
        }
        if self.has_subwords() && !spec.keeps_subwords {
            log::warn!(
                "{}: the format {format} has no subwords, so unknown words get no vector",
                path.display()
            );
        }
        write_packed(file, |out| (spec.write)(self, out))?;
        if spec.words == WordStorage::SeparateList {
            let mut list = AtomicFile::create(&Format::words_beside(&path))?;
            for word in self.words() {
                writeln!(list, "{word}").context("write it", list.path())?;
            }
            file.attach(list)?;
        }
        Ok(())
    }
}

/// Refuses a path that vectors cannot be written to, so that this is known before any long work.
pub fn check_output_path(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default();
    if ARCHIVES
        .iter()
        .any(|archive| extension.eq_ignore_ascii_case(archive))
    {
        return Err(Error::Settings(format!(
            "{}: vectors are packed only as .gz, .bz2, .xz or .zst",
            path.display()
        )));
    }
    Ok(())
}

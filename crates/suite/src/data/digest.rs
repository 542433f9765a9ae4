//! SHA-256 of files, and of sets of files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use phrasemark_io::{Context, Input, Result};
use sha2::{Digest, Sha256};

/// Copies a stream, and returns its digest in hex and its length.
pub(crate) fn copy(
    from: &mut dyn Read,
    source: &Path,
    to: &mut dyn Write,
    target: &Path,
) -> Result<(String, u64)> {
    let (mut hasher, mut buffer, mut length) = (Sha256::new(), vec![0; 1 << 16], 0);
    loop {
        match from.read(&mut buffer) {
            Ok(0) => return Ok((hex(hasher), length)),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => {
                let bytes = &buffer[..read.context("read it", source)?];
                hasher.update(bytes);
                to.write_all(bytes).context("write it", target)?;
                length += bytes.len() as u64;
            }
        }
    }
}

pub(crate) fn of_stream(stream: &mut dyn Read, path: &Path) -> Result<String> {
    Ok(copy(stream, path, &mut io::sink(), path)?.0)
}

/// The digest of a list of lines.
pub(crate) fn of_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    hex(lines.into_iter().fold(Sha256::new(), |hasher, line| {
        hasher.chain_update(line).chain_update("\n")
    }))
}

/// The digest of a file; for a folder, that of its entries' digests in order of name.
pub(crate) fn of_path(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return of_stream(&mut File::open(path).context("open it", path)?, path);
    }
    let digests = phrasemark_io::list_folder(path)?
        .iter()
        .map(|entry| of_path(entry))
        .collect::<Result<Vec<_>>>()?;
    Ok(of_lines(digests.iter().map(String::as_str)))
}

/// The digest of a user's data, which may be a member of an archive, or a matrix with its words beside it.
pub(crate) fn of_input(path: &Path) -> Result<String> {
    let own = if path.exists() {
        of_path(path)?
    } else {
        of_stream(&mut Input::open(path)?.into_reader(), path)?
    };
    let mut digests = vec![own];
    for side_file in side_files(path) {
        digests.push(of_path(&side_file)?);
    }
    Ok(if digests.len() == 1 {
        digests.remove(0)
    } else {
        of_lines(digests.iter().map(String::as_str))
    })
}

/// The other files that are read with this one: a matrix's words, or the other of brat's two files.
pub(super) fn side_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let words = phrasemark_vectors::Format::words_beside(path);
    [words]
        .into_iter()
        .chain(phrasemark_labels::brat_partner(path))
        .filter(|file| file.is_file())
}

fn hex(hasher: Sha256) -> String {
    hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

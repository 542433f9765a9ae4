//! SHA-256 of files, and of sets of files, in hexadecimal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, list_folder};
use phrasemark_io::{Input, Result};
use phrasemark_labels::internal::brat_partner;
use phrasemark_vectors::Format;
use sha2::{Digest, Sha256};

/// The digest and length of what [`copy`] copied.
pub(super) struct Copied {
    pub digest: String,
    pub length: u64,
}

/// Copies a stream. `source` and `target` name its two ends in errors.
pub(super) fn copy(
    from: &mut dyn Read,
    source: &Path,
    to: &mut dyn Write,
    target: &Path,
) -> Result<Copied> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    let mut length = 0;
    loop {
        let count = match from.read(&mut buffer) {
            Ok(0) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            outcome => outcome.context("read it", source)?,
        };
        hasher.update(&buffer[..count]);
        to.write_all(&buffer[..count]).context("write it", target)?;
        length += count as u64;
    }
    Ok(Copied {
        digest: hex(hasher),
        length,
    })
}

pub(super) fn of_stream(stream: &mut dyn Read, path: &Path) -> Result<String> {
    Ok(copy(stream, path, &mut io::sink(), path)?.digest)
}

/// The digest of a list of lines.
pub(crate) fn of_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hasher = Sha256::new();
    for line in lines {
        hasher.update(line.as_ref());
        hasher.update("\n");
    }
    hex(hasher)
}

/// The digest of a file; for a folder, that of its entries' digests in order of name.
pub(super) fn of_path(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return of_stream(&mut File::open(path).context("open it", path)?, path);
    }
    let mut digests = Vec::new();
    for entry in list_folder(path)? {
        digests.push(of_path(&entry)?);
    }
    Ok(of_lines(digests))
}

/// The digest of a user's data, which may be a member of an archive, or a matrix with its words beside it.
pub(super) fn of_input(path: &Path) -> Result<String> {
    let own = if path.exists() {
        of_path(path)?
    } else {
        of_stream(&mut Input::open(path)?.into_reader(), path)?
    };
    let side_files = side_files(path);
    if side_files.is_empty() {
        return Ok(own);
    }
    let mut digests = vec![own];
    for side_file in side_files {
        digests.push(of_path(&side_file)?);
    }
    Ok(of_lines(digests))
}

/// The other files that are read with this one: a matrix's words, or the other of brat's two files.
pub(super) fn side_files(path: &Path) -> Vec<PathBuf> {
    let mut files = vec![Format::words_beside(path)];
    files.extend(brat_partner(path));
    files.retain(|file| file.is_file());
    files
}

fn hex(hasher: Sha256) -> String {
    let bytes = hasher.finalize();
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

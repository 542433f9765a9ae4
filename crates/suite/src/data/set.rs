//! Sets of files, stored in one order whichever archive they came in.
//!
//! The cache holds a set as a zstd tar with its members in order of their digests. Results then
//! cannot depend on the source, and the order is as good as a shuffle, which training likes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use phrasemark_io::internal::{Context, for_each_member};
use phrasemark_io::{AtomicFile, Input, Progress, Result};

use super::digest::{self, Copied};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    digest: String,
    name: String,
    offset: u64,
    length: u64,
}

/// Collects members in an anonymous file. No member is ever unpacked under its own name.
pub(super) struct SetBuilder<'a> {
    folder: &'a Path,
    spool: File,
    members: Vec<Member>,
    length: u64,
    /// A source that gives more than this is not the set, and must not fill the disk.
    max_bytes: u64,
}

impl<'a> SetBuilder<'a> {
    pub fn new(folder: &'a Path, max_bytes: u64) -> Result<Self> {
        Ok(Self {
            folder,
            spool: tempfile::tempfile_in(folder).context("write in it", folder)?,
            members: Vec::new(),
            length: 0,
            max_bytes,
        })
    }

    pub fn add(&mut self, name: &str, content: &mut dyn Read, source: &Path) -> Result<()> {
        let Copied { digest, length } = digest::copy(
            &mut content.take(self.max_bytes - self.length),
            source,
            &mut self.spool,
            self.folder,
        )?;
        self.members.push(Member {
            digest,
            name: name.into(),
            offset: self.length,
            length,
        });
        self.length += length;
        Ok(())
    }

    /// Adds the files of a tar archive that lie in a folder whose path ends with `within`.
    pub fn add_archive(&mut self, archive: Input, within: &str, progress: Progress) -> Result<()> {
        let source = archive.path().to_owned();
        for_each_member(archive, |path, content| {
            if within.is_empty() || path.parent().is_some_and(|folder| folder.ends_with(within)) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                self.add(&name, content, &source)?;
            }
            progress(self.length, 0)?;
            Ok(true)
        })?;
        Ok(())
    }

    pub fn digest(&mut self) -> String {
        self.members.sort();
        digest::of_lines(self.members.iter().map(|member| member.digest.as_str()))
    }

    pub fn write(mut self, out: &mut AtomicFile) -> std::io::Result<()> {
        self.members.sort();
        let mut archive = tar::Builder::new(zstd::Encoder::new(out, 1)?);
        for member in &self.members {
            let mut header = tar::Header::new_ustar();
            header.set_size(member.length);
            header.set_mode(0o644);
            self.spool.seek(SeekFrom::Start(member.offset))?;
            archive.append_data(&mut header, &member.name, (&self.spool).take(member.length))?;
        }
        archive.into_inner()?.finish()?;
        Ok(())
    }
}

/// The digest of a stored set. It matches the manifest's only if the members are in order.
pub(super) fn digest_as_stored(path: &Path) -> Result<String> {
    let mut digests = Vec::new();
    for_each_member(Input::open(path)?, |_, content| {
        digests.push(digest::of_stream(content, path)?);
        Ok(true)
    })?;
    Ok(digest::of_lines(digests))
}

//! Opens an input by its content, whatever its extension.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::archive::{self, ArchiveKind};
use crate::error::{Context, Result};
use crate::stream::{BulkRead, Reader, Stream};

/// What messages call the input `-`.
const STANDARD_INPUT: &str = "standard input";

/// A stream with any gzip, bzip2, xz or zstd compression undone, whose start can be inspected.
pub struct Input<'a>(pub(crate) Stream<'a>);

impl<'a> Input<'a> {
    /// Opens a file, standard input for `-`, or one member of a zip archive as
    /// `archive.zip/member`.
    pub fn open(path: &Path) -> Result<Self> {
        open(path, None)
    }

    /// As [`open`](Self::open), but never waits for more of a pipe than its writer has sent. The
    /// format is then detected from what has arrived when the pipe first pauses.
    pub fn open_interactive(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Stream::interactive(Path::new(STANDARD_INPUT), io::stdin()).map(Self);
        }
        let is_pipe = path
            .metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir());
        if is_pipe {
            let pipe = File::open(path).context("open it", path)?;
            return Stream::interactive(path, pipe).map(Self);
        }
        Self::open(path)
    }

    /// Wraps any stream; `path` names it in errors.
    pub fn new(path: impl AsRef<Path>, stream: impl Read + 'a) -> Result<Self> {
        Stream::new(path.as_ref(), stream).map(Self)
    }

    /// The name that errors use.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The start of the stream, for detecting its format: up to 64 KiB. Nothing is consumed.
    pub fn head(&self) -> &[u8] {
        &self.0.head
    }

    /// Transcodes UTF-16 to UTF-8 and drops a leading byte-order mark. Other bytes pass unchanged.
    ///
    /// A zip archive of one file gives that file.
    pub fn into_text(self) -> Result<Self> {
        archive::into_single_file(self.0)?.into_utf8().map(Self)
    }

    /// All the bytes, from the start.
    pub fn into_reader(self) -> Reader<'a> {
        self.0.into_reader()
    }
}

/// As [`Input::open`], for a file of a corpus.
pub fn open_bulk<'a>(path: &Path, bulk: BulkRead<'a>) -> Result<Input<'a>> {
    open(path, Some(bulk))
}

fn open<'a>(path: &Path, bulk: Option<BulkRead<'a>>) -> Result<Input<'a>> {
    if path == Path::new("-") {
        return Input::new(STANDARD_INPUT, io::stdin());
    }
    if let Some(member) = archive::open_member(path)? {
        return Ok(Input(member));
    }
    Stream::open(path, bulk).map(Input)
}

/// Whether the input is a tar or a zip archive.
pub fn is_archive(input: &Input) -> bool {
    ArchiveKind::detect(input.head()).is_some()
}

/// Calls `visit` with the name and content of each file in an archive, except hidden files, until
/// it returns false. Returns whether every file was visited.
pub fn for_each_member(
    input: Input,
    mut visit: impl FnMut(&Path, &mut dyn Read) -> Result<bool>,
) -> Result<bool> {
    archive::for_each_member(input.0, &mut visit)
}

/// The one file of a zip archive, not counting a README or a licence. An input that is not an
/// archive is returned as it is.
pub fn into_single_file(input: Input) -> Result<Input> {
    archive::into_single_file(input.0).map(Input)
}

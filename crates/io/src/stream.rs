//! Opens files by content, not by extension.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::pipe::{Pipe, Timeout};
use crate::{Context, Error, Result};

/// A buffered stream of bytes.
pub type Reader<'a> = Box<dyn BufRead + 'a>;

const BUFFER: usize = 1 << 18;
/// How much of a stream's start is kept for recognising its format.
const HEAD: u64 = 1 << 16;
/// Compression inside compression is followed this far, which also stops self-containing files.
const MAX_LAYERS: usize = 3;

/// A pipe that is silent for this long, after a whole line, is taken to wait for an answer.
pub const PAUSE: Duration = Duration::from_millis(40);

/// A stream with any gzip, bzip2, xz or zstd compression undone, whose start can be looked at.
pub struct Input<'a> {
    path: PathBuf,
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    /// The file itself, if the stream is just its bytes. A zip archive is read from its end.
    pub(crate) file: Option<File>,
    /// Counts the bytes taken from that file.
    pub(crate) counter: Option<&'a AtomicU64>,
    /// For a pipe that was opened with [`open_interactive`](Self::open_interactive).
    pub(crate) timeout: Option<Timeout>,
}

impl<'a> Input<'a> {
    /// Opens a file, standard input for `-`, or one member of a zip archive as `archive.zip/member`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_counting(path, None)
    }

    /// As [`open`](Self::open), but never waits for more of a pipe than its writer has sent. The format is then
    /// detected from what has come when the pipe first pauses.
    pub fn open_interactive(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            Self::from_pipe(Path::new("standard input"), io::stdin())
        } else if path
            .metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir())
        {
            Self::from_pipe(path, File::open(path).context("open it", path)?)
        } else {
            Self::open(path)
        }
    }

    fn from_pipe(path: &Path, stream: impl Read + Send + 'static) -> Result<Self> {
        let timeout = Timeout::default();
        let mut pipe = Pipe::new(stream, timeout.clone()).context("read it", path)?;
        let mut head = Vec::new();
        loop {
            let mut limited = pipe.by_ref().take(HEAD - head.len() as u64);
            match timeout.during(PAUSE, || limited.read_to_end(&mut head)) {
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => {
                    return Err(error).context("read it", path);
                }
                Err(_) if !head.ends_with(b"\n") || head.trim_ascii().is_empty() => {}
                _ => break,
            }
        }
        let rest = Box::new(pipe);
        Self {
            path: path.into(),
            head,
            rest,
            file: None,
            counter: None,
            timeout: Some(timeout),
        }
        .unpacked()
    }

    /// As [`open`](Self::open), and adds the bytes taken from the disk to `counter`.
    #[doc(hidden)]
    pub fn open_counting(path: &Path, counter: Option<&'a AtomicU64>) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin());
        }
        if let Some(member) = Self::open_member(path)? {
            return Ok(member);
        }
        let file = File::open(path).context("open it", path)?;
        let copy = file.try_clone().ok().filter(|_| path.is_file());
        let count = move |read| {
            counter
                .iter()
                .for_each(|counter| _ = counter.fetch_add(read, Ordering::Relaxed))
        };
        Self {
            file: copy,
            counter,
            ..Self::unchanged(path, Box::new(Metered(file, count)))?
        }
        .unpacked()
    }

    /// Wraps any stream; `path` names it in errors.
    pub fn new(path: impl AsRef<Path>, stream: impl Read + 'a) -> Result<Self> {
        Self::unchanged(path.as_ref(), Box::new(stream))?.unpacked()
    }

    fn unpacked(self) -> Result<Self> {
        let (path, mut input) = (&self.path.clone(), self);
        for _ in 0..=MAX_LAYERS {
            // The multi-stream decoders matter: the plain ones end silently after one stream.
            let decoder: Box<dyn Read> = match input.head[..] {
                [0x1f, 0x8b, 8, ..] => {
                    Box::new(flate2::bufread::MultiGzDecoder::new(input.into_reader()))
                }
                [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, 0x26, ..]
                | [b'B', b'Z', b'h', _, 0x17, 0x72, ..] => {
                    Box::new(bzip2::bufread::MultiBzDecoder::new(input.into_reader()))
                }
                [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Box::new(
                    zstd::Decoder::with_buffer(input.into_reader()).context("read it", path)?,
                ),
                [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
                    Box::new(lzma_rust2::XzReader::new(input.into_reader(), true))
                }
                [b'7', b'z', 0xbc, 0xaf, ..] => return Err(unsupported(path, "a 7z archive")),
                [b'%', b'P', b'D', b'F', b'-', ..] => {
                    return Err(unsupported(path, "a PDF document"));
                }
                [0x80, 2..=5, 0x95 | b'c' | b'}' | b']', ..] => {
                    return Err(unsupported(
                        path,
                        "a Python pickle, such as gensim's `save` makes",
                    ));
                }
                _ => return Ok(input),
            };
            input = Self::unchanged(path, decoder)?;
        }
        Err(Error::in_file(
            path,
            format!("is compressed more than {MAX_LAYERS} times over; unpack it first"),
        ))
    }

    fn unchanged(path: &Path, mut rest: Box<dyn Read + 'a>) -> Result<Self> {
        let mut head = Vec::new();
        match rest.by_ref().take(HEAD).read_to_end(&mut head) {
            // The reader meets the fault in its place, and can then say how far it got.
            Err(error) if !head.is_empty() => rest = Box::new(Broken(error)),
            outcome => drop(outcome.context("read it", path)?),
        }
        Ok(Self {
            path: path.into(),
            head,
            rest,
            file: None,
            counter: None,
            timeout: None,
        })
    }

    /// The name that errors use.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The first 64 KiB, or all of a shorter stream.
    #[doc(hidden)]
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Turns UTF-16 into UTF-8 and drops a leading byte-order mark. Other bytes pass unchanged.
    ///
    /// A zip archive of one file gives that file.
    #[doc(hidden)]
    pub fn into_text(mut self) -> Result<Self> {
        self = self.into_single()?;
        if self.head.starts_with(b"\xef\xbb\xbf") {
            self.head.drain(..3);
        }
        let Some(encoding) = utf16(&self.head) else {
            return Ok(self);
        };
        let path = self.path.clone();
        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let decoder = builder
            .encoding(Some(encoding))
            .strip_bom(true)
            .build(self.into_reader());
        Self::unchanged(&path, Box::new(decoder))
    }

    /// All the bytes, from the start.
    #[doc(hidden)]
    pub fn into_reader(self) -> Reader<'a> {
        let has_ended = self.head.len() < HEAD as usize - 3 && self.timeout.is_none();
        let capacity = if has_ended { 1 } else { BUFFER };
        Box::new(Cursor::new(self.head).chain(BufReader::with_capacity(capacity, self.rest)))
    }
}

/// A stream that has failed.
struct Broken(io::Error);

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.kind(), self.0.to_string()))
    }
}

/// UTF-16 shows by its mark, or else by the zero byte that pads each ASCII character.
fn utf16(head: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match head {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    }
}

pub(crate) fn unsupported(path: &Path, kind: &str) -> Error {
    Error::in_file(
        path,
        format!("is {kind}, which is not read; unpack or export it first"),
    )
}

/// `.git`, `.DS_Store` and the like are no part of anyone's data.
pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX")
}

/// A folder's entries in order of name, without the hidden ones.
pub fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.context("list it", folder)?;
    entries.retain(|entry| !is_hidden(entry));
    entries.sort();
    Ok(entries)
}

/// A stream, and a function that is told the size of each read from it.
struct Metered<R, F>(R, F);

impl<R: Read, F: FnMut(u64)> Read for Metered<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|read| self.1(*read as u64))
    }
}

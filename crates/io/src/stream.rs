//! A stream of bytes whose start can be inspected, and whose compression is detected from that
//! start.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::compress::Compression;
use crate::error::{Context, Error, Result, unsupported};
use crate::failed_reader::FailedReader;
use crate::pipe::{PAUSE, Pipe, Timeout};

/// A buffered stream of bytes.
pub type Reader<'a> = Box<dyn BufRead + 'a>;

const BUFFER_BYTES: usize = 1 << 18;
/// This much of a stream's start is kept for detecting its format.
const HEAD_BYTES: usize = 1 << 16;
/// Nested compression is followed this far, which also stops files that decompress to themselves.
const MAX_LAYERS: usize = 3;
const UTF8_BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// How a file that may be very large is read.
#[derive(Clone, Copy)]
pub struct BulkRead<'a> {
    /// The bytes that are read from the disk are added to this.
    pub counter: &'a AtomicU64,
    /// The threads that may decompress it.
    pub threads: usize,
}

pub(crate) struct Stream<'a> {
    /// The name that errors use.
    pub path: PathBuf,
    /// The first bytes, which have already been taken from `rest`.
    pub head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    /// The file itself, if the stream is exactly its bytes. A zip archive needs it in order to
    /// seek.
    pub file: Option<File>,
    /// Counts the bytes that are read from the disk.
    pub counter: Option<&'a AtomicU64>,
    /// Present for an interactive pipe.
    pub timeout: Option<Timeout>,
}

impl<'a> Stream<'a> {
    /// Wraps a reader, and undoes any compression.
    pub fn new(path: &Path, reader: impl Read + 'a) -> Result<Self> {
        Self::raw(path, Box::new(reader))?.decompressed(1)
    }

    /// Opens a file, and undoes any compression.
    pub fn open(path: &Path, bulk: Option<BulkRead<'a>>) -> Result<Self> {
        let counter = bulk.map(|bulk| bulk.counter);
        let file = File::open(path).context("open it", path)?;
        let seekable = if path.is_file() {
            file.try_clone().ok()
        } else {
            None
        };
        let mut stream = Self::raw(path, Box::new(CountingReader { file, counter }))?;
        stream.file = seekable;
        stream.counter = counter;
        stream.decompressed(bulk.map_or(1, |bulk| bulk.threads))
    }

    /// Wraps a pipe. Its head is what has arrived when it first pauses after a whole line.
    pub fn interactive(path: &Path, reader: impl Read + Send + 'static) -> Result<Self> {
        let timeout = Timeout::default();
        let mut pipe = Pipe::new(reader, timeout.clone()).context("read it", path)?;
        let mut head = Vec::new();
        loop {
            let mut limited = pipe.by_ref().take((HEAD_BYTES - head.len()) as u64);
            match timeout.during(PAUSE, || limited.read_to_end(&mut head)) {
                Ok(_) => break,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let has_whole_line = head.ends_with(b"\n") && !head.trim_ascii().is_empty();
                    if has_whole_line {
                        break;
                    }
                }
                Err(error) => return Err(error).context("read it", path),
            }
        }
        let stream = Self {
            path: path.into(),
            head,
            rest: Box::new(pipe),
            file: None,
            counter: None,
            timeout: Some(timeout),
        };
        stream.decompressed(1)
    }

    /// Wraps a reader, and leaves its bytes as they are.
    fn raw(path: &Path, mut rest: Box<dyn Read + 'a>) -> Result<Self> {
        let mut head = Vec::new();
        if let Err(error) = rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head) {
            if head.is_empty() {
                return Err(error).context("read it", path);
            }
            // The error is deferred until the head has been read, so that a parser can say how far
            // it got.
            rest = Box::new(FailedReader(error));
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

    fn decompressed(self, threads: usize) -> Result<Self> {
        let path = self.path.clone();
        let mut stream = self;
        for _ in 0..=MAX_LAYERS {
            if let Some(kind) = unsupported_format(&stream.head) {
                return Err(unsupported(&path, kind));
            }
            let Some(compression) = Compression::from_content(&stream.head) else {
                return Ok(stream);
            };
            let decoder = compression.decoder(stream.into_reader(), threads);
            stream = Self::raw(&path, decoder.context("read it", &path)?)?;
        }
        let problem = format!("is compressed more than {MAX_LAYERS} times over; unpack it first");
        Err(Error::in_file(path, problem))
    }

    /// Transcodes UTF-16 to UTF-8, and drops a leading byte-order mark.
    pub fn into_utf8(mut self) -> Result<Self> {
        if self.head.starts_with(UTF8_BYTE_ORDER_MARK) {
            self.head.drain(..UTF8_BYTE_ORDER_MARK.len());
        }
        let Some(encoding) = crate::encoding::detect_utf16(&self.head) else {
            return Ok(self);
        };
        let path = self.path.clone();
        let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .strip_bom(true)
            .build(self.into_reader());
        Self::raw(&path, Box::new(decoder))
    }

    /// All the bytes, from the start.
    pub fn into_reader(self) -> Reader<'a> {
        // A folder may hold many short files, and one that fits in its head needs no buffer.
        let is_head_short = self.head.len() < HEAD_BYTES - UTF8_BYTE_ORDER_MARK.len();
        let has_ended = is_head_short && self.timeout.is_none();
        let capacity = if has_ended { 1 } else { BUFFER_BYTES };
        let rest = BufReader::with_capacity(capacity, self.rest);
        Box::new(Cursor::new(self.head).chain(rest))
    }
}

/// Names a binary format that people often pass by mistake.
fn unsupported_format(head: &[u8]) -> Option<&'static str> {
    match head {
        [b'7', b'z', 0xbc, 0xaf, ..] => Some("a 7z archive"),
        [b'%', b'P', b'D', b'F', b'-', ..] => Some("a PDF document"),
        [0x80, 2..=5, 0x95 | b'c' | b'}' | b']', ..] => {
            Some("a Python pickle, such as gensim's `save` makes")
        }
        _ => None,
    }
}

/// A file that adds the size of each read to a counter.
struct CountingReader<'a> {
    file: File,
    counter: Option<&'a AtomicU64>,
}

impl Read for CountingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        if let Some(counter) = self.counter {
            counter.fetch_add(length as u64, Ordering::Relaxed);
        }
        Ok(length)
    }
}

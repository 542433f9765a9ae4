//! Reads text a line at a time, whatever its encoding and line ends.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::encoding::decode;
use crate::error::{Context, Error, Result};
use crate::input::Input;
use crate::pipe::Timeout;
use crate::stream::Reader;

/// The longest line of a table, in bytes. A vector of 100,000 dimensions fits several times.
const MAX_LINE: usize = 1 << 24;

/// One line, without its line end.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Line<'a> {
    /// What the line holds.
    pub text: &'a str,
    /// Its number, from 1.
    pub number: u64,
    /// The file that it is in.
    pub path: &'a Path,
    /// The characters between the last line's text and this one's.
    pub gap: usize,
}

/// Rebuilds a line whose text was buffered. Its `gap` is 0.
pub fn new_line<'a>(text: &'a str, number: u64, path: &'a Path) -> Line<'a> {
    Line {
        text,
        number,
        path,
        gap: 0,
    }
}

impl<'a> Line<'a> {
    /// An error that names this line.
    pub fn error(&self, problem: impl Into<String>) -> Error {
        Error::at_line(self.path, self.number, problem)
    }

    /// Logs a warning that names this line.
    pub fn warn(&self, problem: impl std::fmt::Display) {
        log::warn!("{}:{}: {problem}", self.path.display(), self.number);
    }
}

/// The lines of a text file. LF, CRLF and a lone CR each end a line.
pub struct Lines<'a> {
    path: PathBuf,
    reader: Reader<'a>,
    /// The current line, as it is in the file.
    bytes: Vec<u8>,
    /// The latest line that was not UTF-8. It is empty until there has been one.
    decoded: String,
    number: u64,
    /// Whether the last line ended at a CR, which an LF may still follow.
    after_cr: bool,
    gap: usize,
    /// Whether the LF of a CRLF has been taken since the last line.
    took_lf: bool,
    max_line: usize,
    timeout: Option<Timeout>,
}

impl<'a> Lines<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Input::open(path)?)
    }

    /// Reads text held in memory; `name` stands for it in errors.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl AsRef<[u8]> + 'a) -> Result<Self> {
        Self::new(Input::new(name, Cursor::new(bytes))?)
    }

    /// Reads an opened stream.
    pub fn new(input: Input<'a>) -> Result<Self> {
        let path = input.path().to_owned();
        let input = input.into_text()?;
        Ok(Self {
            path,
            timeout: input.0.timeout.clone(),
            reader: input.into_reader(),
            bytes: Vec::new(),
            decoded: String::new(),
            number: 0,
            after_cr: false,
            gap: 0,
            took_lf: false,
            max_line: MAX_LINE,
        })
    }

    /// The name that errors use.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sets the longest line that is read, in bytes. It is 16 MiB by default.
    pub fn set_max_line(&mut self, bytes: usize) {
        self.max_line = bytes;
    }

    /// Some of the bytes that come next. Before the first line, that is up to 64 KiB.
    pub fn peek(&mut self) -> Result<&[u8]> {
        self.reader.fill_buf().context("read it", &self.path)
    }

    /// Whether this is a pipe from [`Input::open_interactive`] that stays open and sends nothing
    /// within `limit`.
    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        let Some(timeout) = self.timeout.clone() else {
            return Ok(false);
        };
        match timeout.during(limit, || self.wait_for_input()) {
            Ok(()) => Ok(false),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(true),
            Err(error) => Err(error).context("read it", &self.path),
        }
    }

    /// Blocks until the next line has started or the input has ended.
    fn wait_for_input(&mut self) -> std::io::Result<()> {
        self.take_lf()?;
        self.reader.fill_buf()?;
        Ok(())
    }

    /// Takes the LF that completes the last line's CRLF, if there is one.
    fn take_lf(&mut self) -> std::io::Result<()> {
        if self.after_cr && self.reader.fill_buf()?.first() == Some(&b'\n') {
            self.reader.consume(1);
            self.took_lf = true;
        }
        self.after_cr = false;
        Ok(())
    }

    /// The next line, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Line<'_>>> {
        if !self.fill()? {
            return Ok(None);
        }
        self.number += 1;
        let mut line = Line {
            text: "",
            number: self.number,
            path: &self.path,
            gap: self.gap,
        };
        if memchr::memchr(0, &self.bytes).is_some() {
            let problem = "holds a zero byte, so it is not text; check that this is the right file";
            return Err(line.error(problem));
        }
        line.text = match decode(&self.bytes) {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => {
                if self.decoded.is_empty() {
                    line.warn("not UTF-8; such bytes are read as Latin-1 (Windows-1252)");
                }
                self.decoded = text;
                &self.decoded
            }
        };
        if let Some(rest) = line.text.strip_prefix('\u{feff}') {
            line.warn("dropped a byte-order mark inside the file, as left by joining files");
            line.text = rest;
            line.gap += 1;
        }
        Ok(Some(line))
    }

    /// Puts the next line's bytes in `self.bytes`. Returns false at the end of the input.
    fn fill(&mut self) -> Result<bool> {
        self.bytes.clear();
        self.take_lf().context("read it", &self.path)?;
        self.gap = usize::from(self.number > 0) + usize::from(self.took_lf);
        self.took_lf = false;
        loop {
            let buffer = self.reader.fill_buf().context("read it", &self.path)?;
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }

            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let taken = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..taken]);
            self.after_cr = end.is_some_and(|at| buffer[at] == b'\r');
            self.reader.consume(taken + usize::from(end.is_some()));
            if self.bytes.len() > self.max_line {
                let limit = self.max_line >> 20;
                let problem = format!(
                    "the line is over the limit of {limit} MiB; check that this is the right file"
                );
                return Err(Error::at_line(&self.path, self.number + 1, problem));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

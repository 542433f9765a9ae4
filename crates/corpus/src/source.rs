//! Cuts files, folders and archives into pieces that can be parsed side by side.

use std::fs;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use phrasemark_io::{Context, Error, Input, Result, decode, is_own_output, list_folder};

use crate::ReadOptions;
use crate::dump::{Article, OnTruncation, is_dump, read_articles};
use crate::labelled::read_sentences;
use crate::markup::{Format, articles, has_article_records, recode};
use crate::text::{CLOSE, OPEN};

/// Folders and archives are followed this deep, which also ends loops of links.
const MAX_DEPTH: usize = 32;
/// The longest record of JSON Lines, in bytes. Other formats can be cut within a line.
const MAX_RECORD: u64 = 64 << 20;

/// Where a corpus, or a part of one, is read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A file, a folder, or a tar or zip archive; `-` is standard input.
    Path(PathBuf),
    /// Bytes in memory, under a name for messages.
    Bytes(String, Arc<[u8]>),
    /// A path whose documents have a known format, which holds unless [`ReadOptions::format`] names another.
    Formatted(PathBuf, Format),
}

impl Source {
    /// Text or an archive held in memory.
    pub fn bytes(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self::Bytes(name.into(), bytes.as_ref().into())
    }

    /// The name that messages use.
    pub fn name(&self) -> &Path {
        match self {
            Self::Path(path) | Self::Formatted(path, _) => path,
            Self::Bytes(name, _) => Path::new(name),
        }
    }

    /// The size on disk, or 0 if that is not known.
    pub(crate) fn size(&self) -> u64 {
        fn on_disk(path: &Path, depth: usize) -> Option<u64> {
            match fs::metadata(path).ok()? {
                found if found.is_dir() && depth < MAX_DEPTH => list_folder(path)
                    .ok()?
                    .iter()
                    .map(|entry| on_disk(entry, depth + 1))
                    .sum(),
                found => found.is_file().then_some(found.len()),
            }
        }
        match self {
            Self::Path(path) | Self::Formatted(path, _) => on_disk(path, 0).unwrap_or(0),
            Self::Bytes(_, bytes) => bytes.len() as u64,
        }
    }
}

/// A document, or a stretch of a long one.
pub(crate) struct Piece {
    pub text: String,
    pub format: Format,
    pub path: Arc<Path>,
    /// The line that it starts on.
    pub line: u64,
    pub starts_document: bool,
    /// A dump's name for it.
    pub name: String,
    /// A dump's own names for the namespaces of files and categories.
    pub hidden: Arc<[String]>,
    /// Whether some bytes were not UTF-8, and were read as Latin-1.
    pub recoded: bool,
}

impl Piece {
    /// A whole document.
    pub fn new(text: String, format: Format, path: &Arc<Path>) -> Self {
        Self {
            text,
            format,
            path: path.clone(),
            line: 1,
            starts_document: true,
            name: String::new(),
            hidden: Arc::default(),
            recoded: false,
        }
    }

    /// The article's title without any `(qualifier)`: the one that its markup `stated`, or the dump's name
    /// for it, or else its first bold words, where wikitext has its title.
    pub fn title<'a>(&'a self, stated: &'a str) -> &'a str {
        let name = if stated.is_empty() {
            &self.name
        } else {
            stated
        };
        let bold = || {
            self.text
                .split("'''")
                .nth(1)
                .filter(|_| self.format == Format::Wikitext)
                .map(|bold| bold.trim_matches(['\'', '[', ']']))
        };
        name.split(" (")
            .next()
            .filter(|name| !name.is_empty())
            .or_else(bold)
            .filter(|title| title.len() < 200)
            .unwrap_or_default()
    }

    /// Each line with its number, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (self.line..).zip(
            self.text
                .lines()
                .map(|line| line.trim_start_matches('\u{feff}').trim()),
        )
    }
}

/// Walks sources in order. `emit` returns false when it wants no more.
pub(crate) struct Walker<'a> {
    pub options: &'a ReadOptions,
    /// The format of the current source.
    pub format: Format,
    pub bytes_read: &'a AtomicU64,
    pub emit: &'a mut dyn FnMut(Piece) -> bool,
}

impl Walker<'_> {
    /// Returns whether to go on.
    pub fn source(&mut self, source: &Source) -> Result<bool> {
        self.format = match source {
            Source::Formatted(_, format) if self.options.format == Format::Auto => *format,
            _ => self.options.format,
        };
        match source {
            Source::Path(path) | Source::Formatted(path, _) => self.path(path, 0),
            Source::Bytes(name, bytes) => {
                let outcome = self.stream(Input::new(name, &bytes[..])?, 0);
                self.bytes_read
                    .fetch_add(bytes.len() as u64, Ordering::Relaxed);
                outcome
            }
        }
    }

    fn path(&mut self, path: &Path, depth: usize) -> Result<bool> {
        if !path.is_dir() {
            if depth > 0 && is_own_output(path) {
                log::warn!(
                    "{}: left out of the corpus, since it holds vectors or another of phrasemark's outputs",
                    path.display()
                );
                return Ok(true);
            }
            return self.stream(Input::open_counting(path, Some(self.bytes_read))?, depth);
        }
        check_depth(path, depth)?;
        for entry in &list_folder(path)? {
            if !self.path(entry, depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn stream(&mut self, input: Input, depth: usize) -> Result<bool> {
        let path = input.path().to_owned();
        if input.is_archive() {
            check_depth(&path, depth)?;
            return input.for_each_member(|name, content| {
                self.stream(
                    Input::new(format!("{}/{}", path.display(), name.display()), content)?,
                    depth + 1,
                )
            });
        }
        // A saved web site has its pictures and scripts beside its pages.
        let extension = path.extension().unwrap_or_default();
        let is_asset = [
            "png", "jpg", "jpeg", "gif", "webp", "svg", "ico", "css", "js", "woff", "woff2", "ttf",
        ]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known));
        if depth > 0 && is_asset {
            log::warn!(
                "pictures, fonts, styles and scripts in the corpus's folders and archives are left out"
            );
            return Ok(true);
        }
        // brat's annotations are read with their text.
        if depth > 0 && extension == "ann" {
            if !path.exists() {
                log::warn!(
                    "brat's .ann files in an archive are left out; unpack it to have their entities as phrases"
                );
            }
            return Ok(true);
        }
        self.document(input.into_text()?)
    }

    fn labelled(&mut self, input: Input) -> Result<bool> {
        let path = Arc::<Path>::from(input.path());
        let (size, _) = Format::Conll.cutting();
        let mut piece = Piece::new(String::new(), Format::Conll, &path);
        let goes_on = read_sentences(input, self.options.text_field.as_deref(), &mut |sentence| {
            piece.text.extend([sentence, "\n"]);
            let next = || Piece {
                starts_document: false,
                ..Piece::new(String::new(), Format::Conll, &path)
            };
            piece.text.len() < size || (self.emit)(std::mem::replace(&mut piece, next()))
        })?;
        Ok(goes_on && (self.emit)(piece))
    }

    fn document(&mut self, input: Input) -> Result<bool> {
        let path = Arc::<Path>::from(input.path());
        let piece = |text: String, format: Format| Piece::new(tidied(text, format), format, &path);
        if is_dump(input.head()) && self.format != Format::Text {
            let on_truncation = if self.options.allow_truncated {
                OnTruncation::KeepWholePages
            } else {
                OnTruncation::SuggestFlag
            };
            return read_articles(
                input,
                on_truncation,
                |Article {
                     title,
                     text,
                     hidden,
                 }| {
                    (self.emit)(Piece {
                        name: title,
                        hidden,
                        ..piece(text, Format::Wikitext)
                    })
                },
            );
        }
        let format = if self.format == Format::Auto {
            Format::of(&path, input.head())?
        } else {
            self.format
        };
        if format == Format::Conll {
            return self.labelled(input);
        }
        let reads_text_field = self
            .options
            .text_field
            .as_ref()
            .is_none_or(|field| field == "text");
        let has_records = match format {
            Format::Jsonl => reads_text_field && has_article_records(input.head()),
            Format::Wikiextractor => input.head().trim_ascii_start().starts_with(b"{"),
            _ => false,
        };
        // WikiExtractor's records are cut as any JSON Lines are, and then read as articles.
        let cut_as = if has_records { Format::Jsonl } else { format };
        let format = if has_records {
            Format::Wikiextractor
        } else {
            format
        };
        let page_head = (format == Format::Html).then(|| input.head().to_vec());
        let mut reader = input.into_reader();
        let (mut bytes, mut line, mut starts_document) = (Vec::new(), 1, true);
        loop {
            let rest = next_piece(&mut reader, &mut bytes, cut_as).context("read it", &path)?;
            if bytes.is_empty() {
                return Ok(true);
            } else if memchr::memchr(0, &bytes).is_some() {
                return Err(Error::in_file(
                    &path,
                    "holds zero bytes, so it is not text; leave it out of the corpus",
                ));
            } else if bytes.len() as u64 > MAX_RECORD {
                return Err(Error::in_file(
                    &path,
                    "has a line over the limit of 64 MiB; write an object on each line",
                ));
            }
            let lines = memchr::memchr_iter(b'\n', &bytes).count() as u64;
            let (text, recoded) = match String::from_utf8(std::mem::replace(&mut bytes, rest)) {
                Ok(text) => (text, false),
                Err(error) => match page_head
                    .as_ref()
                    .and_then(|head| recode(head, error.as_bytes()))
                {
                    Some(text) => (text, false),
                    None => (decode(error.as_bytes()).into_owned(), true),
                },
            };
            let piece = Piece {
                line,
                starts_document,
                recoded,
                ..piece(text, format)
            };
            let goes_on = match format {
                Format::Wikiextractor => articles(&piece, has_records)
                    .into_iter()
                    .all(&mut *self.emit),
                _ => (self.emit)(piece),
            };
            if !goes_on {
                return Ok(false);
            }
            (line, starts_document) = (line + lines, false);
        }
    }
}

/// Blanks the characters that stand for phrase marks, and gives markup one kind of line end.
fn tidied(mut text: String, format: Format) -> String {
    if memchr::memchr2(OPEN as u8, CLOSE as u8, text.as_bytes()).is_some() {
        text = text.replace([OPEN, CLOSE], " ");
    }
    if format != Format::Text && text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

/// Fills `bytes` with the next piece, and returns what was read beyond it.
fn next_piece(
    reader: &mut impl BufRead,
    bytes: &mut Vec<u8>,
    format: Format,
) -> std::io::Result<Vec<u8>> {
    let (size, marks) = format.cutting();
    if reader.take(size as u64).read_to_end(bytes)? < size {
        return Ok(Vec::new());
    } else if format == Format::Jsonl {
        return reader
            .take(MAX_RECORD)
            .read_until(b'\n', bytes)
            .map(|_| Vec::new());
    }
    let after = |pattern: &str| {
        memchr::memmem::rfind(bytes, pattern.as_bytes()).map(|at| at + pattern.len())
    };
    let space = || {
        let unclosed =
            after("[[").filter(|open| Some(*open) > after("]]") && *open > bytes.len() - 4096);
        bytes[..unclosed.unwrap_or(bytes.len())]
            .iter()
            .rposition(|byte| *byte == b' ')
            .map(|at| at + 1)
    };
    let character = || {
        bytes
            .iter()
            .rposition(|byte| byte & 0xc0 != 0x80)
            .filter(|at| *at > 0)
    };
    // A CR at the very end may be half of a CRLF.
    let is_whole = |cut: &usize| *cut < bytes.len() || !bytes.ends_with(b"\r");
    let marked = marks.iter().find_map(|equals| {
        equals
            .iter()
            .filter_map(|mark| after(mark))
            .filter(is_whole)
            .max()
    });
    let cut = marked.or_else(space).or_else(character);
    Ok(bytes.split_off(cut.unwrap_or(bytes.len())))
}

fn check_depth(path: &Path, depth: usize) -> Result<()> {
    if depth < MAX_DEPTH {
        return Ok(());
    }
    Err(Error::in_file(
        path,
        format!("lies more than {MAX_DEPTH} folders or archives deep; look for a link that loops"),
    ))
}

//! Cuts files, folders and archives into pieces that can be parsed side by side.

use std::fs;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use phrasemark_io::{Context, Error, Input, Metered, Result, decode, list_folder};

use crate::dump::{Page, for_each_article, is_dump};
use crate::newswire::is_newswire;
use crate::text::{CLOSE, OPEN};
use crate::wikitext::is_wikitext;

/// Folders and archives are followed this deep, which also ends loops of links.
const MAX_DEPTH: usize = 32;

/// Where a corpus, or a part of one, is read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// A file, a folder or a tar archive; `-` is standard input.
    Path(PathBuf),
    /// Bytes in memory, under a name for messages.
    Bytes(String, Arc<[u8]>),
}

impl Source {
    /// Text or an archive held in memory.
    pub fn bytes(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self::Bytes(name.into(), bytes.as_ref().into())
    }

    /// The name that messages use.
    pub fn name(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Bytes(name, _) => Path::new(name),
        }
    }

    /// The size on disk, or 0 if that is not known.
    pub(crate) fn size(&self) -> u64 {
        match self {
            Self::Path(path) => fs::metadata(path).ok().filter(fs::Metadata::is_file).map_or(0, |file| file.len()),
            Self::Bytes(_, bytes) => bytes.len() as u64,
        }
    }
}

/// The markup of a corpus's documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Told from the first 64 KiB of each document.
    #[default]
    Auto,
    /// A paragraph a line, with phrases written `[[like this]]`.
    Text,
    /// MediaWiki markup, loose or in an XML dump, whose links are the phrases.
    Wikitext,
    /// The SGML of the Gigaword corpus.
    Gigaword,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "auto" => Ok(Self::Auto),
            "text" => Ok(Self::Text),
            "wikitext" => Ok(Self::Wikitext),
            "gigaword" => Ok(Self::Gigaword),
            _ => Err("the formats are auto, text, wikitext and gigaword".into()),
        }
    }
}

/// A document, or a stretch of a long one.
pub(crate) struct Piece {
    pub text: String,
    pub format: Format,
    pub starts_document: bool,
    /// A dump's own names for the namespaces of files and categories.
    pub hidden: Arc<[String]>,
    /// Whether some bytes were not UTF-8, and were read as Latin-1.
    pub recoded: bool,
}

/// Walks sources in order. `emit` returns false when it wants no more.
pub(crate) struct Walker<'a> {
    pub format: Format,
    pub bytes_read: &'a AtomicU64,
    pub emit: &'a mut dyn FnMut(Piece) -> bool,
}

impl Walker<'_> {
    /// Returns whether to go on.
    pub fn source(&mut self, source: &Source) -> Result<bool> {
        match source {
            Source::Path(path) if path == Path::new("-") => self.stream(Input::open(path)?, 0),
            Source::Path(path) => self.path(path, 0),
            Source::Bytes(name, bytes) => self.metered(Path::new(name), &bytes[..], 0),
        }
    }

    fn path(&mut self, path: &Path, depth: usize) -> Result<bool> {
        if !path.is_dir() {
            let file = fs::File::open(path).context("open it", path)?;
            return self.metered(path, file, depth);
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
        if !input.is_tar() {
            return self.document(input.into_text()?);
        }
        let path = input.path().to_owned();
        check_depth(&path, depth)?;
        input.for_each_member(|name, content| {
            self.stream(Input::new(format!("{}/{}", path.display(), name.display()), content)?, depth + 1)
        })
    }

    fn metered(&mut self, path: &Path, stream: impl Read, depth: usize) -> Result<bool> {
        let bytes_read = self.bytes_read;
        self.stream(Input::new(path, Metered(stream, |read| _ = bytes_read.fetch_add(read, Ordering::Relaxed)))?, depth)
    }

    fn document(&mut self, input: Input) -> Result<bool> {
        let path = input.path().to_owned();
        if is_dump(input.head()) && self.format != Format::Text {
            return for_each_article(input, |Page { text, hidden, .. }| {
                (self.emit)(Piece {
                    text: tidied(text, Format::Wikitext),
                    format: Format::Wikitext,
                    starts_document: true,
                    hidden,
                    recoded: false,
                })
            });
        }
        let format = match self.format {
            Format::Auto if is_newswire(&decode(input.head())) => Format::Gigaword,
            Format::Auto if is_wikitext(&decode(input.head())) => Format::Wikitext,
            Format::Auto => Format::Text,
            given => given,
        };
        let mut reader = input.into_reader();
        let (mut bytes, mut starts_document) = (Vec::new(), true);
        loop {
            let rest = next_piece(&mut reader, &mut bytes, format).context("read it", &path)?;
            if bytes.is_empty() {
                return Ok(true);
            }
            if memchr::memchr(0, &bytes).is_some() {
                return Err(Error::in_file(path, "holds zero bytes, so it is not text; leave it out of the corpus"));
            }
            let (text, recoded) = match String::from_utf8(std::mem::replace(&mut bytes, rest)) {
                Ok(text) => (text, false),
                Err(error) => (decode(error.as_bytes()).into_owned(), true),
            };
            if !(self.emit)(Piece {
                text: tidied(text, format),
                format,
                starts_document,
                hidden: Arc::default(),
                recoded,
            }) {
                return Ok(false);
            }
            starts_document = false;
        }
    }
}

/// Blanks the characters that stand for phrase marks, and gives wikitext one kind of line end.
fn tidied(mut text: String, format: Format) -> String {
    if memchr::memchr2(OPEN as u8, CLOSE as u8, text.as_bytes()).is_some() {
        text = text.replace([OPEN, CLOSE], " ");
    }
    if format == Format::Wikitext && text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

/// Fills `bytes` with the next piece, and returns what was read beyond it.
fn next_piece(reader: &mut impl BufRead, bytes: &mut Vec<u8>, format: Format) -> std::io::Result<Vec<u8>> {
    // MediaWiki's own limit on a page is 2 MiB, so no real page is cut.
    let size = if format == Format::Text { 1 << 19 } else { 4 << 20 };
    if reader.take(size as u64).read_to_end(bytes)? < size {
        return Ok(Vec::new());
    }
    let after = |pattern: &[u8]| memchr::memmem::rfind(bytes, pattern).map(|at| at + pattern.len());
    let block_end = match format {
        Format::Wikitext => after(b"\n\n").max(after(b"\n\r\n")),
        Format::Gigaword => after(b"</DOC>"),
        _ => None,
    };
    let space = || {
        let unclosed = after(b"[[").filter(|open| Some(*open) > after(b"]]") && *open > bytes.len() - 4096);
        bytes[..unclosed.unwrap_or(bytes.len())].iter().rposition(|byte| *byte == b' ').map(|at| at + 1)
    };
    let character = || bytes.iter().rposition(|byte| byte & 0xc0 != 0x80).filter(|at| *at > 0);
    let cut = block_end.or_else(|| after(b"\n").max(after(b"\r"))).or_else(space).or_else(character);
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

//! Streams the articles of a MediaWiki XML dump, in any version of the export schema.

mod pages;

use std::io::{self, BufRead, Take};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{excerpt, thousands};
use phrasemark_io::{Error, Input, Result};
use quick_xml::errors::IllFormedError;
use quick_xml::events::{BytesRef, BytesStart, Event};

use self::pages::{Article, PageBuilder};

/// The most that one revision of a page may take in a dump. MediaWiki allows 2 MiB.
const MAX_PAGE_BYTES: u64 = 64 << 20;
/// A dump's first tags lie within this many bytes of its start.
const SIGNATURE_BYTES: usize = 1024;

/// What to do with a dump that stops early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnTruncation {
    Fail,
    /// Fails, and names the flag that keeps the whole pages.
    SuggestFlag,
    KeepWholePages,
}

/// Whether a file is a dump, or a run of pages cut out of one.
pub(crate) fn is_dump(head: &[u8]) -> bool {
    let start = head[..head.len().min(SIGNATURE_BYTES)].trim_ascii_start();
    let has = |tag: &str| memchr::memmem::find(start, tag.as_bytes()).is_some();
    (start.starts_with(b"<") && has("<mediawiki"))
        || (start.starts_with(b"<page>") && has("<revision>"))
}

/// Gives `each` every article, until it breaks.
///
/// Redirects, pages of other namespaces and pages that are not wikitext are left out.
pub(crate) fn read_articles(
    input: Input,
    on_truncation: OnTruncation,
    mut each: impl FnMut(Article) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let path = input.path().to_owned();
    let mut reader = DumpReader::new(input.into_reader(), &path);
    loop {
        match reader.next_article() {
            Ok(Some(article)) => {
                if each(article).is_break() {
                    return Ok(Break(()));
                }
            }
            Ok(None) => return Ok(Continue(())),
            Err(Fault::Truncated) if on_truncation == OnTruncation::KeepWholePages => {
                log::warn!(
                    "{}: the dump is truncated after {} pages, which are kept",
                    path.display(),
                    thousands(reader.pages.finished_pages)
                );
                return Ok(Continue(()));
            }
            Err(fault) => {
                let problem = fault.describe(&reader.pages, on_truncation);
                return Err(Error::in_file(path, problem));
            }
        }
    }
}

struct DumpReader<R> {
    path: PathBuf,
    /// The limit on its input is renewed after each revision, which bounds the memory used.
    xml: quick_xml::Reader<Take<R>>,
    buffer: Vec<u8>,
    pages: PageBuilder,
}

impl<R: BufRead> DumpReader<R> {
    fn new(input: R, path: &Path) -> Self {
        let mut xml = quick_xml::Reader::from_reader(input.take(MAX_PAGE_BYTES));
        // A run of pages cut from a dump's end has `</mediawiki>` alone.
        xml.config_mut().allow_unmatched_ends = true;
        Self {
            path: path.into(),
            xml,
            buffer: Vec::new(),
            pages: PageBuilder::default(),
        }
    }

    fn next_article(&mut self) -> Result<Option<Article>, Fault> {
        loop {
            self.buffer.clear();
            match self.xml.read_event_into(&mut self.buffer) {
                Ok(Event::Start(tag)) => self.pages.start_element(&tag),
                Ok(Event::Empty(tag)) => {
                    warn_of_stub_text(&tag, &self.path);
                    self.pages.start_element(&tag);
                    self.pages.end_element(tag.name().0);
                }
                Ok(Event::Text(text)) => self.pages.push_text(&text),
                Ok(Event::CData(text)) => self.pages.push_text(&text),
                Ok(Event::GeneralRef(reference)) => push_reference(&reference, &mut self.pages),
                Ok(Event::End(tag)) => {
                    let name = tag.name().0;
                    if matches!(name, "text" | "page") {
                        self.xml.get_mut().set_limit(MAX_PAGE_BYTES);
                    }
                    if let Some(article) = self.pages.end_element(name) {
                        return Ok(Some(article));
                    }
                }
                Ok(Event::Eof) | Err(_) if self.xml.get_ref().limit() == 0 => {
                    return Err(Fault::PageTooLong);
                }
                Ok(Event::Eof) if self.pages.is_closed => return Ok(None),
                Ok(Event::Eof) => return Err(Fault::Truncated),
                Ok(_) => {}
                Err(error) => return Err(Fault::from_xml_error(error, self.xml.get_mut())),
            }
        }
    }
}

/// Adds the text of a reference such as `&amp;` or `&#252;`. An unknown one gives none.
fn push_reference(reference: &BytesRef, pages: &mut PageBuilder) {
    if let Some(text) = quick_xml::escape::resolve_xml_entity(reference) {
        pages.push_text(text);
    } else if let Ok(Some(character)) = reference.resolve_char_ref() {
        pages.push_text(character.encode_utf8(&mut [0; 4]));
    }
}

/// Warns if an empty element stands for text that the dump leaves out, and that was not deleted.
fn warn_of_stub_text(tag: &BytesStart, path: &Path) {
    let attribute = |name| tag.try_get_attribute(name).ok().flatten();
    let is_stub = tag.name().0 == "text"
        && attribute("bytes").is_some_and(|bytes| &*bytes.value != "0")
        && attribute("deleted").is_none();
    if is_stub {
        log::warn!(
            "{}: some revisions have a size but no text, as in a stub dump; the text is in the \
             pages-articles dump",
            path.display()
        );
    }
}

/// Why a dump could not be read to its end.
enum Fault {
    /// It stops early, as after `head` or a broken download.
    Truncated,
    PageTooLong,
    Damaged(String),
}

impl Fault {
    /// `rest` is what follows the place of the error.
    fn from_xml_error(error: quick_xml::Error, rest: &mut impl BufRead) -> Self {
        match error {
            quick_xml::Error::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                Self::Truncated
            }
            quick_xml::Error::Io(cause) => Self::Damaged(cause.to_string()),
            // People add the last tag to a dump that they have cut within a page.
            quick_xml::Error::IllFormed(IllFormedError::MismatchedEndTag { found, .. })
                if found == "mediawiki" =>
            {
                Self::Truncated
            }
            // A cut can fall within a tag, a reference or a character.
            _ if rest.fill_buf().is_ok_and(<[u8]>::is_empty) => Self::Truncated,
            quick_xml::Error::Encoding(_) => {
                Self::Damaged("it is not UTF-8, as every dump is".into())
            }
            other => Self::Damaged(other.to_string()),
        }
    }

    fn describe(self, pages: &PageBuilder, on_truncation: OnTruncation) -> String {
        let finished = thousands(pages.finished_pages);
        let flag = match on_truncation {
            OnTruncation::SuggestFlag => {
                ", or if it was cut on purpose, pass --allow-truncated to keep the whole pages"
            }
            OnTruncation::Fail | OnTruncation::KeepWholePages => "",
        };
        match self {
            Self::Truncated => format!(
                "the dump is truncated or damaged after {finished} pages, as it ends before its \
                 closing tags; download it again{flag}"
            ),
            Self::PageTooLong => format!(
                "the page {} is over the limit of 64 MiB, where MediaWiki allows 2 MiB; remove it \
                 from the dump",
                excerpt(pages.current_title())
            ),
            Self::Damaged(cause) => {
                format!("the dump is damaged after {finished} pages ({cause}); download it again")
            }
        }
    }
}

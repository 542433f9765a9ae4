//! Streams the articles of a MediaWiki XML dump, in any version of the export schema.

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::Arc;

use phrasemark_io::{Error, Input, Result, excerpt, thousands};
use quick_xml::Reader;
use quick_xml::errors::IllFormedError;
use quick_xml::events::{BytesStart, Event};

/// The most that one revision of a page may take in a dump. MediaWiki allows 2 MiB.
const MAX_PAGE: u64 = 64 << 20;
/// The keys of the namespaces of files and of categories, whose links show nothing in the text.
const HIDDEN_NAMESPACES: [&str; 2] = ["6", "14"];
/// The names that every wiki accepts for its namespaces. Each has a twin that ends in ` talk`.
const CANONICAL_NAMESPACES: [&str; 9] = [
    "talk",
    "user",
    "project",
    "file",
    "image",
    "mediawiki",
    "template",
    "help",
    "category",
];

/// An article, as its newest revision has it.
pub(crate) struct Article {
    pub title: String,
    pub text: String,
    /// This wiki's names for the hidden namespaces, in lower case.
    pub hidden_namespaces: Arc<[String]>,
}

/// Whether a file is a dump, or a run of pages cut out of one.
pub(crate) fn is_dump(head: &[u8]) -> bool {
    let start = head[..head.len().min(1024)].trim_ascii_start();
    let has = |tag: &str| memchr::memmem::find(start, tag.as_bytes()).is_some();
    (start.starts_with(b"<") && has("<mediawiki"))
        || (start.starts_with(b"<page>") && has("<revision>"))
}

#[derive(Default)]
struct Revision {
    /// In ISO 8601 and UTC, so that later times sort later.
    timestamp: String,
    /// The content model. Dumps before schema 0.8 have none, and hold only wikitext.
    model: Option<String>,
    text: String,
}

#[derive(Default)]
struct Page {
    title: String,
    /// The key of its namespace. Dumps before schema 0.6 have none.
    namespace: Option<String>,
    is_redirect: bool,
    newest: Revision,
}

/// What has been read of a dump so far.
#[derive(Default)]
struct Dump {
    /// This wiki's names for its namespaces, in lower case.
    namespaces: Vec<String>,
    hidden: Arc<[String]>,
    /// How many pages have ended.
    pages: u64,
    page: Page,
    revision: Revision,
    /// The text of the innermost element.
    content: String,
    in_hidden_namespace: bool,
    in_revision: bool,
    /// Whether a `<content>` is open. It holds a slot other than the main one, such as a file's metadata.
    in_extra_slot: bool,
    is_closed: bool,
}

impl Dump {
    fn start(&mut self, tag: &BytesStart) {
        self.content.clear();
        self.is_closed = false;
        match tag.name().0 {
            "namespace" => {
                let key = tag.try_get_attribute("key").ok().flatten();
                self.in_hidden_namespace =
                    key.is_some_and(|key| HIDDEN_NAMESPACES.contains(&&*key.value));
            }
            "redirect" => self.page.is_redirect = true,
            "revision" => {
                self.revision = Revision::default();
                self.in_revision = true;
            }
            "content" => self.in_extra_slot = true,
            _ => {}
        }
    }

    /// Returns the article that this tag ends, if it ends one.
    fn end(&mut self, name: &str) -> Option<Article> {
        match name {
            "content" => self.in_extra_slot = false,
            _ if self.in_extra_slot => {}
            "namespace" => {
                let namespace = self.content.to_lowercase();
                if self.in_hidden_namespace {
                    self.hidden = self.hidden.iter().chain([&namespace]).cloned().collect();
                }
                self.namespaces.push(namespace);
            }
            "title" => self.page.title.clone_from(&self.content),
            "ns" => self.page.namespace = Some(self.content.trim().into()),
            "timestamp" => self.revision.timestamp = self.content.trim().into(),
            "model" => self.revision.model = Some(self.content.trim().into()),
            "text" if self.in_revision => self.revision.text = std::mem::take(&mut self.content),
            // Extracts of dumps often leave out the `<revision>` round a page's text.
            "text" => self.page.newest.text = std::mem::take(&mut self.content),
            // Special:Export can list the newest revision first.
            "revision" => {
                self.in_revision = false;
                if self.revision.timestamp >= self.page.newest.timestamp {
                    self.page.newest = std::mem::take(&mut self.revision);
                }
            }
            "page" => {
                self.pages += 1;
                let page = std::mem::take(&mut self.page);
                if self.is_article(&page) {
                    return Some(Article {
                        title: page.title,
                        text: page.newest.text,
                        hidden_namespaces: self.hidden.clone(),
                    });
                }
            }
            "mediawiki" => self.is_closed = true,
            _ => {}
        }
        None
    }

    fn is_article(&self, page: &Page) -> bool {
        if page.is_redirect
            || page
                .newest
                .model
                .as_ref()
                .is_some_and(|model| model != "wikitext")
        {
            return false;
        }
        match &page.namespace {
            Some(key) => key == "0",
            None => {
                !self.has_namespace_prefix(&page.title)
                    && !is_redirect_in_any_language(&page.newest.text)
            }
        }
    }

    fn has_namespace_prefix(&self, title: &str) -> bool {
        let Some((prefix, _)) = title.split_once(':') else {
            return false;
        };
        let prefix = prefix.to_lowercase();
        self.namespaces.contains(&prefix)
            || CANONICAL_NAMESPACES.contains(&prefix.trim_end_matches(" talk"))
    }

    fn whole_pages(&self) -> String {
        format!("{} pages", thousands(self.pages))
    }
}

/// Whether wikitext starts as `#WEITERLEITUNG [[Eule]]` does. The oldest dumps have no `<redirect>`.
fn is_redirect_in_any_language(text: &str) -> bool {
    let Some(rest) = text.trim_start().strip_prefix('#') else {
        return false;
    };
    let after_keyword = rest.trim_start_matches(char::is_alphabetic);
    after_keyword.len() < rest.len()
        && after_keyword
            .trim_start_matches([' ', ':'])
            .starts_with("[[")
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
    fn of(error: quick_xml::Error, rest: &mut impl BufRead) -> Self {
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

    fn into_error(self, path: &Path, dump: &Dump, on_truncation: OnTruncation) -> Error {
        let pages = dump.whole_pages();
        let flag = match on_truncation {
            OnTruncation::SuggestFlag => {
                ", or if it was cut on purpose, pass --allow-truncated to keep the whole pages"
            }
            OnTruncation::Fail | OnTruncation::KeepWholePages => "",
        };
        let problem = match self {
            Self::Truncated => format!(
                "the dump is truncated or damaged after {pages}, as it ends before its closing tags; download it again{flag}"
            ),
            Self::PageTooLong => format!(
                "the page {} is over the limit of 64 MiB, where MediaWiki allows 2 MiB; remove it from the dump",
                excerpt(&dump.page.title)
            ),
            Self::Damaged(cause) => {
                format!("the dump is damaged after {pages} ({cause}); download it again")
            }
        };
        Error::in_file(path, problem)
    }
}

/// What to do with a dump that stops early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnTruncation {
    Fail,
    /// Fails, and names the flag that keeps the whole pages.
    SuggestFlag,
    KeepWholePages,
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
    let mut reader = Reader::from_reader(input.into_reader().take(MAX_PAGE));
    // A run of pages cut from a dump's end has `</mediawiki>` alone.
    reader.config_mut().allow_unmatched_ends = true;
    let mut buffer = Vec::new();
    let mut dump = Dump::default();
    let fault = loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => dump.start(&tag),
            Ok(Event::Empty(tag)) => {
                if is_stub_text(&tag) {
                    log::warn!(
                        "{}: some revisions have a size but no text, as in a stub dump; the text is in the \
                         pages-articles dump",
                        path.display()
                    );
                }
                dump.start(&tag);
                dump.end(tag.name().0);
            }
            Ok(Event::Text(text)) => dump.content.push_str(&text),
            Ok(Event::CData(text)) => dump.content.push_str(&text),
            // References come as events of their own.
            Ok(Event::GeneralRef(name)) => match quick_xml::escape::resolve_xml_entity(&name) {
                Some(text) => dump.content.push_str(text),
                None => dump.content.extend(name.resolve_char_ref().ok().flatten()),
            },
            Ok(Event::End(tag)) => {
                if matches!(tag.name().0, "text" | "page") {
                    reader.get_mut().set_limit(MAX_PAGE);
                }
                if let Some(article) = dump.end(tag.name().0)
                    && each(article).is_break()
                {
                    return Ok(Break(()));
                }
            }
            Ok(Event::Eof) | Err(_) if reader.get_ref().limit() == 0 => break Fault::PageTooLong,
            Ok(Event::Eof) if dump.is_closed => return Ok(Continue(())),
            Ok(Event::Eof) => break Fault::Truncated,
            Ok(_) => {}
            Err(error) => break Fault::of(error, reader.get_mut()),
        }
    };
    if on_truncation == OnTruncation::KeepWholePages && matches!(fault, Fault::Truncated) {
        log::warn!(
            "{}: the dump is truncated after {}, which are kept",
            path.display(),
            dump.whole_pages()
        );
        return Ok(Continue(()));
    }
    Err(fault.into_error(&path, &dump, on_truncation))
}

/// Whether an empty element stands for text that the dump leaves out, and that was not deleted.
fn is_stub_text(tag: &BytesStart) -> bool {
    let attribute = |name| tag.try_get_attribute(name).ok().flatten();
    tag.name().0 == "text"
        && attribute("bytes").is_some_and(|bytes| &*bytes.value != "0")
        && attribute("deleted").is_none()
}

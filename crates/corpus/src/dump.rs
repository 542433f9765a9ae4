//! Streams the articles of a MediaWiki XML dump.

use std::io::Read;
use std::sync::Arc;

use phrasemark_io::{Error, Input, Result, thousands};
use quick_xml::Reader;
use quick_xml::events::Event;

/// The most that one page may take in a dump, all its revisions aside. MediaWiki allows 2 MiB.
const MAX_PAGE: u64 = 64 << 20;
/// The namespaces of files and of categories, whose links show nothing in the text.
const HIDDEN_NAMESPACES: [&str; 2] = ["6", "14"];

#[derive(Default)]
pub(crate) struct Page {
    pub title: String,
    /// The last revision's.
    pub text: String,
    /// This wiki's names for the hidden namespaces, in lower case.
    pub hidden: Arc<[String]>,
}

pub(crate) fn is_dump(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"<")
        && memchr::memmem::find(&head[..head.len().min(1024)], b"<mediawiki").is_some()
}

/// Gives `each` every article, but no redirect or page of another namespace, for as long as it
/// returns true. Returns whether it reached the end.
pub(crate) fn for_each_article(input: Input, mut each: impl FnMut(Page) -> bool) -> Result<bool> {
    let path = input.path().to_owned();
    let mut reader = Reader::from_reader(input.into_reader().take(MAX_PAGE));
    let (mut buffer, mut content, mut page, mut hidden) =
        (Vec::new(), String::new(), Page::default(), Arc::<[String]>::default());
    let (mut pages, mut is_article, mut in_hidden, mut closed) = (0, true, false, false);
    let cause = loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => {
                content.clear();
                closed = false;
                in_hidden = tag.name().0 == "namespace"
                    && matches!(tag.try_get_attribute("key"), Ok(Some(key)) if HIDDEN_NAMESPACES.contains(&&*key.value));
            }
            Ok(Event::Empty(tag)) => is_article &= tag.name().0 != "redirect",
            Ok(Event::Text(text)) => content.push_str(&text),
            Ok(Event::CData(text)) => content.push_str(&text),
            // References come as events of their own.
            Ok(Event::GeneralRef(name)) => match quick_xml::escape::resolve_xml_entity(&name) {
                Some(text) => content.push_str(text),
                None => content.extend(name.resolve_char_ref().ok().flatten()),
            },
            Ok(Event::End(tag)) => match tag.name().0 {
                "namespace" if in_hidden => hidden = hidden.iter().cloned().chain([content.to_lowercase()]).collect(),
                "title" => page.title.clone_from(&content),
                "ns" => is_article &= content.trim() == "0",
                "text" => {
                    page.text = std::mem::take(&mut content);
                    reader.get_mut().set_limit(MAX_PAGE);
                }
                "page" => {
                    pages += 1;
                    reader.get_mut().set_limit(MAX_PAGE);
                    let page = Page { hidden: hidden.clone(), ..std::mem::take(&mut page) };
                    if std::mem::replace(&mut is_article, true) && !each(page) {
                        return Ok(false);
                    }
                }
                name => closed = name == "mediawiki",
            },
            Ok(Event::Eof) if closed => return Ok(true),
            Ok(Event::Eof) => break "it ends before `</mediawiki>`".to_owned(),
            Ok(_) => {}
            Err(quick_xml::Error::Encoding(_)) => break "it is not UTF-8, as every dump is".to_owned(),
            Err(error) => break error.to_string(),
        }
    };
    let cause = if reader.get_ref().limit() == 0 { "a page is over the limit of 64 MiB" } else { &cause };
    Err(Error::in_file(
        path,
        format!("the dump is truncated or damaged after {} pages ({cause}); download it again", thousands(pages)),
    ))
}

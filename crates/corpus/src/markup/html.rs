//! HTML to running prose, with each link's text as a phrase. It builds no tree, so depth costs
//! nothing.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use phrasemark_io::internal::decode;

use crate::text::{CLOSE, OPEN, Text};

/// Elements that hold nothing that a reader sees as text.
const UNSEEN: [&str; 10] = [
    "script", "style", "title", "template", "noscript", "iframe", "noembed", "noframes", "svg",
    "math",
];
/// Elements whose text is seen, but is code, navigation or a footnote's mark.
const NOT_PROSE: [&str; 9] = [
    "pre", "xmp", "textarea", "nav", "footer", "aside", "select", "button", "sup",
];
/// Elements that separate paragraphs.
const BLOCKS: [&str; 33] = [
    "p",
    "div",
    "li",
    "ul",
    "ol",
    "dl",
    "dt",
    "dd",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "table",
    "tr",
    "td",
    "th",
    "caption",
    "blockquote",
    "section",
    "article",
    "header",
    "main",
    "figure",
    "figcaption",
    "hr",
    "body",
    "form",
    "address",
    "details",
    "summary",
    "center",
];

pub(super) fn is_page(head: &str) -> bool {
    let start: String = head.trim_start().chars().take(1000).collect();
    let start = start.to_lowercase();
    start.starts_with('<') && (start.contains("<!doctype html") || start.contains("<html"))
}

/// Counts the paragraphs and links that show text to be HTML.
pub(super) fn count_marks(head: &str) -> usize {
    const MARKS: [&str; 4] = ["</p>", "</P>", "<a href", "<A HREF"];
    MARKS.iter().map(|mark| head.matches(mark).count()).sum()
}

/// The encoding that a page names, unless that is one of Unicode's.
pub(crate) fn declared_charset(head: &[u8]) -> Option<String> {
    let head = decode(head).to_lowercase();
    let (_, value) = head.split_once("charset=")?;
    let value = value.trim_start_matches(['"', '\'']);
    let label = value.split(['"', '\'', '>', ' ', ';']).next()?;
    (!label.starts_with("utf")).then(|| label.to_owned())
}

pub(super) fn parse(source: &str) -> Text {
    let mut extractor = Extractor::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        extractor.handle(event);
        None::<()>
    });
    // Without this, a `<` within a script would start a tag.
    emitter.naively_switch_states(true);
    // The callback yields no token, so this loop only drives the tokeniser.
    for _ in Tokenizer::new_with_emitter(source, emitter) {}
    extractor.finish()
}

/// A start tag whose attributes are still being read.
#[derive(Default)]
struct StartTag {
    name: String,
    has_href: bool,
}

/// The outermost open element whose text is left out.
struct SkippedElement {
    name: &'static str,
    /// How many elements of this name are open.
    depth: usize,
    text_bytes: usize,
}

impl SkippedElement {
    /// Starts to skip an element, if its name is that of one to leave out.
    fn start(name: &str) -> Option<Self> {
        let mut known = UNSEEN.into_iter().chain(NOT_PROSE);
        Some(Self {
            name: known.find(|known| *known == name)?,
            depth: 1,
            text_bytes: 0,
        })
    }

    /// Whether a tag shows that this element was never closed. It must not hide all that follows.
    fn is_ended_by(&self, name: &str) -> bool {
        name == "body" || (self.name == "sup" && BLOCKS.contains(&name))
    }
}

/// Gathers paragraphs from the tokeniser's events.
#[derive(Default)]
struct Extractor {
    text: Text,
    paragraph: String,
    start_tag: StartTag,
    skipped: Option<SkippedElement>,
    /// Where in `paragraph` the open link starts.
    link_start: Option<usize>,
}

impl Extractor {
    fn handle(&mut self, event: CallbackEvent) {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.start_tag = StartTag {
                    name: decode(name).into(),
                    has_href: false,
                };
            }
            CallbackEvent::AttributeName { name } => self.start_tag.has_href |= name == b"href",
            CallbackEvent::CloseStartTag { self_closing } => {
                let tag = std::mem::take(&mut self.start_tag);
                self.open_element(&tag);
                if self_closing {
                    self.close_element(&tag.name);
                }
            }
            CallbackEvent::EndTag { name } => self.close_element(&decode(name)),
            CallbackEvent::String { value } => match &mut self.skipped {
                Some(skipped) => skipped.text_bytes += value.trim_ascii().len(),
                None => self.paragraph.extend(decode(value).split([OPEN, CLOSE])),
            },
            _ => {}
        }
    }

    fn open_element(&mut self, tag: &StartTag) {
        match &mut self.skipped {
            Some(skipped) if skipped.name == tag.name => skipped.depth += 1,
            Some(skipped) if skipped.is_ended_by(&tag.name) => self.stop_skipping(),
            Some(_) => {}
            None => self.skipped = SkippedElement::start(&tag.name),
        }
        if self.skipped.is_some() {
            return;
        }
        self.break_text_at(&tag.name);
        if tag.name == "a" && tag.has_href {
            self.link_start = Some(self.paragraph.len());
        }
    }

    fn close_element(&mut self, name: &str) {
        if let Some(skipped) = &mut self.skipped {
            if skipped.name == name {
                skipped.depth -= 1;
            }
            if skipped.depth > 0 && !skipped.is_ended_by(name) {
                return;
            }
            self.stop_skipping();
        }
        self.break_text_at(name);
    }

    fn stop_skipping(&mut self) {
        if let Some(skipped) = self.skipped.take()
            && NOT_PROSE.contains(&skipped.name)
        {
            self.text.dropped_bytes += skipped.text_bytes;
        }
    }

    /// Ends the link, the paragraph or the word, as the start or end of an element requires.
    fn break_text_at(&mut self, name: &str) {
        if name == "a" {
            self.end_link();
        } else if BLOCKS.contains(&name) || matches!(name, "pre" | "nav" | "footer" | "aside") {
            self.end_paragraph();
        } else if matches!(name, "br" | "img") {
            self.paragraph.push(' ');
        }
    }

    fn end_link(&mut self) {
        let Some(start) = self.link_start.take() else {
            return;
        };
        let label = &self.paragraph[start..];
        // A link that shows its own address is no phrase, and no prose either.
        if label.contains("://") && !label.trim().contains(' ') {
            self.paragraph.truncate(start);
        } else {
            self.paragraph.insert(start, OPEN);
            self.paragraph.push(CLOSE);
        }
    }

    fn end_paragraph(&mut self) {
        self.end_link();
        if self.paragraph.contains(char::is_alphanumeric) {
            self.text.push(&self.paragraph);
        }
        self.paragraph.clear();
    }

    fn finish(mut self) -> Text {
        self.end_paragraph();
        // An element that is never closed hides the rest of the page.
        if let Some(skipped) = self.skipped {
            self.text.dropped_bytes += skipped.text_bytes;
        }
        self.text
    }
}

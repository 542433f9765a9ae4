//! HTML to running prose, with each link's text as a phrase. It builds no tree, so depth costs nothing.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use phrasemark_io::{decode, decode_as};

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
/// Elements that part paragraphs.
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
    let start = head
        .trim_start()
        .chars()
        .take(1000)
        .collect::<String>()
        .to_lowercase();
    start.starts_with('<') && (start.contains("<!doctype html") || start.contains("<html"))
}

/// Reads a page that is not UTF-8 in the encoding that it names, if it names one.
pub(crate) fn recode(head: &[u8], bytes: &[u8]) -> Option<String> {
    let head = decode(head).to_lowercase();
    let label = head
        .split_once("charset=")?
        .1
        .trim_start_matches(['"', '\''])
        .split(['"', '\'', '>', ' ', ';'])
        .next()?;
    decode_as(label.as_bytes(), bytes).filter(|_| !label.starts_with("utf"))
}

#[derive(Default)]
struct Reader {
    text: Text,
    paragraph: String,
    /// The name of the tag being read, and whether it has an `href`.
    tag: (String, bool),
    /// The outermost hidden element that is open, and how many of its name are.
    hidden: Option<(&'static str, usize)>,
    /// The bytes of text within that element so far.
    hidden_bytes: usize,
    /// Where in `paragraph` the open link starts.
    link: Option<usize>,
}

impl Reader {
    fn edge(&mut self, name: &str, opens: bool, is_link: bool) {
        match &mut self.hidden {
            Some((outer, depth)) if *outer == name => {
                *depth = if opens { *depth + 1 } else { *depth - 1 }
            }
            // An unclosed one must not hide all the pages after it.
            Some((outer, depth))
                if name == "body" || (*outer == "sup" && BLOCKS.contains(&name)) =>
            {
                *depth = 0
            }
            Some(_) => {}
            None if opens => {
                self.hidden = UNSEEN
                    .iter()
                    .chain(&NOT_PROSE)
                    .find(|known| **known == name)
                    .map(|name| (*name, 1));
            }
            None => {}
        }
        if let Some((outer, _)) = self.hidden.take_if(|(_, depth)| *depth == 0) {
            let bytes = std::mem::take(&mut self.hidden_bytes);
            if NOT_PROSE.contains(&outer) {
                self.text.dropped_bytes += bytes;
            }
        }
        if self.hidden.is_some() {
            return;
        }
        if name == "a" {
            self.end_link();
            self.link = is_link.then_some(self.paragraph.len());
        } else if BLOCKS.contains(&name) || matches!(name, "pre" | "nav" | "footer" | "aside") {
            self.end_paragraph();
        } else if matches!(name, "br" | "img") {
            self.paragraph.push(' ');
        }
    }

    fn end_link(&mut self) {
        let Some(start) = self.link.take() else {
            return;
        };
        let shown = self.paragraph.split_off(start);
        // A link that shows its own address is no phrase, and no prose either.
        if !shown.contains("://") || shown.trim().contains(' ') {
            self.paragraph
                .extend([OPEN].into_iter().chain(shown.chars()).chain([CLOSE]));
        }
    }

    fn end_paragraph(&mut self) {
        self.end_link();
        if self.paragraph.contains(char::is_alphanumeric) {
            self.text.push(&self.paragraph);
        }
        self.paragraph.clear();
    }

    fn event(&mut self, event: CallbackEvent) {
        match event {
            CallbackEvent::OpenStartTag { name } => self.tag = (decode(name).into(), false),
            CallbackEvent::AttributeName { name } => self.tag.1 |= name == b"href",
            CallbackEvent::CloseStartTag { self_closing } => {
                let (name, is_link) = std::mem::take(&mut self.tag);
                self.edge(&name, true, is_link);
                if self_closing {
                    self.edge(&name, false, false);
                }
            }
            CallbackEvent::EndTag { name } => self.edge(&decode(name), false, false),
            CallbackEvent::String { value } if self.hidden.is_none() => {
                self.paragraph.extend(decode(value).split([OPEN, CLOSE]));
            }
            CallbackEvent::String { value } => self.hidden_bytes += value.trim_ascii().len(),
            _ => {}
        }
    }
}

pub(super) fn parse(source: &str) -> Text {
    let mut reader = Reader::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        reader.event(event);
        None::<()>
    });
    // Without this, a `<` within a script would start a tag.
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(source, emitter).for_each(drop);
    reader.end_paragraph();
    // An element that is never closed hides the rest of the page.
    reader.text.dropped_bytes += reader.hidden_bytes;
    reader.text
}

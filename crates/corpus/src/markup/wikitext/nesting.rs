//! Resolves everything in wikitext that nests or spans lines: templates, links, tags, comments.
//!
//! One pass copies text out and notes where each construct opened. When one closes, what it holds
//! is already flat, and is replaced by what a reader would see. An opening that never closes costs
//! nothing, so time is linear.

use std::collections::VecDeque;
use std::fmt::Write;

use memchr::memmem;

use super::Detail;
use super::article::target_mark;
use super::links::Link;
use super::tags::{NOWIKI, Tag, find_end_tag};
use super::templates;
use crate::text::{CLOSE, OPEN};

/// Deeper than this, the outermost opening is forgotten. MediaWiki itself expands 100 levels.
const MAX_DEPTH: usize = 100;
/// How far back a web link's opening bracket is looked for.
const MAX_WEB_LINK_BYTES: usize = 1000;
/// The length of `{{`, `}}`, `[[` and `]]`.
const DELIMITER_BYTES: usize = 2;

/// Wikitext in which nothing nests, with its links between [`OPEN`] and [`CLOSE`].
pub(super) struct Flattened {
    pub text: String,
    pub dropped_templates: u64,
    /// The links' targets, at [`Detail::Article`].
    pub targets: Vec<String>,
}

pub(super) fn flatten(source: &str, hidden_namespaces: &[String], detail: Detail) -> Flattened {
    let mut flattener = Flattener {
        detail,
        targets: Vec::new(),
        hidden_namespaces,
        out: String::with_capacity(source.len()),
        open: VecDeque::new(),
        never_closed: Vec::new(),
        dropped_templates: 0,
    };
    let mut rest = source;
    while let Some(plain_length) = rest.bytes().position(may_start_markup) {
        flattener.out.push_str(&rest[..plain_length]);
        rest = &rest[plain_length..];
        rest = &rest[flattener.markup(rest)..];
    }
    Flattened {
        text: flattener.out + rest,
        dropped_templates: flattener.dropped_templates,
        targets: flattener.targets,
    }
}

fn may_start_markup(byte: u8) -> bool {
    matches!(byte, b'{' | b'}' | b'[' | b']' | b'<')
}

#[derive(Clone, Copy, PartialEq)]
enum Construct {
    Template,
    Link,
}

/// A construct that has not been closed.
struct Opening {
    construct: Construct,
    /// Where its content starts in the output.
    start: usize,
}

struct Flattener<'a> {
    hidden_namespaces: &'a [String],
    detail: Detail,
    targets: Vec<String>,
    out: String,
    open: VecDeque<Opening>,
    /// Tags found to have no end tag in the rest of the page, so that none is sought twice.
    never_closed: Vec<&'static str>,
    dropped_templates: u64,
}

impl Flattener<'_> {
    /// Handles the markup that starts `rest`, and returns its length.
    fn markup(&mut self, rest: &str) -> usize {
        match rest.as_bytes() {
            [b'[', b'[', b'[', ..] => self.literal(rest),
            [b']', b']', b']', ..] if self.is_within_web_link() => self.literal(rest),
            [b'{', b'{', ..] => {
                self.begin(Construct::Template);
                DELIMITER_BYTES
            }
            [b'}', b'}', ..] => {
                self.end_template();
                DELIMITER_BYTES
            }
            [b'[', b'[', ..] => {
                self.begin(Construct::Link);
                DELIMITER_BYTES
            }
            [b']', b']', ..] => {
                self.end_link();
                DELIMITER_BYTES
            }
            [b'<', b'!', b'-', b'-', ..] => comment_length(rest),
            [b'<', ..] => self.tag(rest),
            _ => self.literal(rest),
        }
    }

    fn literal(&mut self, rest: &str) -> usize {
        self.out.push_str(&rest[..1]);
        1
    }

    fn begin(&mut self, construct: Construct) {
        if self.open.len() == MAX_DEPTH {
            self.open.pop_front();
        }
        let start = self.out.len();
        self.open.push_back(Opening { construct, start });
    }

    /// Closes the innermost template, with any link that is still open inside it.
    fn end_template(&mut self) {
        let is_template = |opening: &Opening| opening.construct == Construct::Template;
        let Some(depth) = self.open.iter().rposition(is_template) else {
            return;
        };
        let start = self.open[depth].start;
        self.open.truncate(depth);
        let expansion = templates::expand(&self.out[start..]);
        self.out.truncate(start);
        match expansion {
            Some(text) => self.out.push_str(&text),
            None => self.dropped_templates += 1,
        }
    }

    /// Whether a caption ends in `[http://... label]`, whose bracket comes before the link's two.
    fn is_within_web_link(&self) -> bool {
        let Some(innermost) = self.open.back() else {
            return false;
        };
        let content = &self.out.as_bytes()[innermost.start..];
        let mut backwards = content.iter().rev().take(MAX_WEB_LINK_BYTES);
        backwards.find(|byte| matches!(byte, b'[' | b']')) == Some(&b'[')
    }

    fn end_link(&mut self) {
        let is_link = |opening: &mut Opening| opening.construct == Construct::Link;
        let Some(opening) = self.open.pop_back_if(is_link) else {
            return;
        };
        let body = self.out.split_off(opening.start);
        match Link::parse(&body) {
            None => self.out.push_str(&body),
            Some(link) if link.is_hidden(self.hidden_namespaces) => {}
            Some(link) => {
                self.out.push(OPEN);
                if self.detail == Detail::Article {
                    self.out.extend(target_mark(self.targets.len()));
                    self.targets.push(link.title());
                }
                self.out.extend(link.shown_text().split([OPEN, CLOSE]));
                self.out.push(CLOSE);
            }
        }
    }

    /// Handles the `<` that starts `rest`, and returns the length of the tag or element there.
    fn tag(&mut self, rest: &str) -> usize {
        let Some(tag) = Tag::parse(rest) else {
            return self.literal(rest);
        };
        if let Some(name) = tag.opaque_element
            && !self.never_closed.contains(&name)
        {
            let after_tag = &rest[tag.length..];
            if let Some(end_tag) = find_end_tag(after_tag, name) {
                if name == NOWIKI {
                    self.push_escaped(&after_tag[..end_tag.start]);
                }
                return tag.length + end_tag.end;
            }
            self.never_closed.push(name);
        }
        if tag.separates_words() {
            self.out.push(' ');
        }
        tag.length
    }

    /// Writes markup characters as references, which the last pass turns back into text.
    fn push_escaped(&mut self, text: &str) {
        for c in text.chars() {
            if "[]{}|'=*#:!_".contains(c) {
                // Writing to a string cannot fail.
                let _ = write!(self.out, "&#{};", u32::from(c));
            } else {
                self.out.push(c);
            }
        }
    }
}

/// A comment that is never closed runs to the end of the page.
fn comment_length(text: &str) -> usize {
    const END: &[u8] = b"-->";
    match memmem::find(text.as_bytes(), END) {
        Some(start) => start + END.len(),
        None => text.len(),
    }
}

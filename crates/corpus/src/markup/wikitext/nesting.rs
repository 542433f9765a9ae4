//! Resolves everything in wikitext that nests or spans lines: templates, links, tags, comments.
//!
//! One pass copies text out and notes where each construct opened. When one closes, what it holds
//! is already flat, and is replaced by what a reader would see. An opening that never closes costs
//! nothing, so time is linear.

use std::collections::VecDeque;
use std::fmt::Write;

use memchr::{memchr2, memmem};

use super::templates;
use crate::text::{CLOSE, OPEN};

/// Deeper than this, the outermost opening is forgotten. MediaWiki itself expands 100 levels.
const MAX_DEPTH: usize = 100;
/// Tags whose content is not prose.
const HIDDEN: [&str; 20] = [
    "ref",
    "references",
    "math",
    "chem",
    "gallery",
    "timeline",
    "source",
    "syntaxhighlight",
    "pre",
    "score",
    "imagemap",
    "table",
    "style",
    "script",
    "hiero",
    "graph",
    "includeonly",
    "templatedata",
    "mapframe",
    "inputbox",
];
/// Tags that part the words on either side.
const BREAKING: [&str; 9] = [
    "br",
    "p",
    "div",
    "li",
    "blockquote",
    "center",
    "hr",
    "td",
    "dd",
];
const MEDIA: [&str; 10] = [
    "jpg", "jpeg", "png", "svg", "gif", "tif", "tiff", "ogg", "ogv", "webm",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Template,
    Link,
}

struct Flattener<'a> {
    source: &'a str,
    namespaces: &'a [String],
    out: String,
    /// Each unclosed construct, and where in `out` its content starts.
    open: VecDeque<(Kind, usize)>,
    /// Tags found to have no closing tag in the rest of the page, so none is sought twice.
    never_closed: Vec<&'static str>,
    dropped_templates: &'a mut u64,
}

pub(super) fn flatten(source: &str, namespaces: &[String], dropped_templates: &mut u64) -> String {
    let out = String::with_capacity(source.len());
    let mut state = Flattener {
        source,
        namespaces,
        out,
        open: VecDeque::new(),
        never_closed: Vec::new(),
        dropped_templates,
    };
    let mut at = 0;
    while let Some(plain) = source.as_bytes()[at..]
        .iter()
        .position(|byte| matches!(byte, b'{' | b'}' | b'[' | b']' | b'<'))
    {
        state.out.push_str(&source[at..at + plain]);
        at += plain;
        at += state.markup(at);
    }
    state.out + &source[at..]
}

impl Flattener<'_> {
    /// Handles the markup at `at`, and returns its length.
    fn markup(&mut self, at: usize) -> usize {
        let rest = &self.source[at..];
        match rest.as_bytes() {
            [b'{', b'{', ..] => self.begin(Kind::Template),
            [b'}', b'}', ..] => self.end_template(),
            [b'[', b'[', b'[', ..] => self.literal(rest),
            [b'[', b'[', ..] => self.begin(Kind::Link),
            [b']', b']', b']', ..] if self.within_external_link() => self.literal(rest),
            [b']', b']', ..] => self.end_link(),
            [b'<', b'!', b'-', b'-', ..] => {
                memmem::find(rest.as_bytes(), b"-->").map_or(rest.len(), |end| end + 3)
            }
            [b'<', ..] => self.tag(rest).unwrap_or_else(|| self.literal(rest)),
            _ => self.literal(rest),
        }
    }

    fn literal(&mut self, rest: &str) -> usize {
        self.out.push_str(&rest[..1]);
        1
    }

    fn begin(&mut self, kind: Kind) -> usize {
        if self.open.len() == MAX_DEPTH {
            self.open.pop_front();
        }
        self.open.push_back((kind, self.out.len()));
        2
    }

    fn end_template(&mut self) -> usize {
        if let Some(depth) = self
            .open
            .iter()
            .rposition(|(kind, _)| *kind == Kind::Template)
        {
            let start = self.open[depth].1;
            self.open.truncate(depth);
            let shown = templates::expand(&self.out[start..]);
            *self.dropped_templates += u64::from(shown.is_none());
            self.out.truncate(start);
            self.out.push_str(&shown.unwrap_or_default());
        }
        2
    }

    /// Whether a caption ends in `[http://... label]`, whose bracket comes before the link's two.
    fn within_external_link(&self) -> bool {
        let start = self.open.back().map_or(self.out.len(), |(_, start)| *start);
        self.out.as_bytes()[start..]
            .iter()
            .rev()
            .take(1000)
            .find(|byte| matches!(byte, b'[' | b']'))
            == Some(&b'[')
    }

    fn end_link(&mut self) -> usize {
        let Some((_, start)) = self.open.pop_back_if(|(kind, _)| *kind == Kind::Link) else {
            return 2;
        };
        let body = self.out.split_off(start);
        let (target, label) = body
            .split_once('|')
            .map_or((&*body, None), |(target, label)| (target, Some(label)));
        if target.contains('\n') {
            self.out.push_str(&body);
        } else if !is_hidden_link(target.trim(), label.is_some(), self.namespaces) {
            let shown = label
                .filter(|label| !label.is_empty())
                .unwrap_or(target.trim_start_matches(':'));
            self.out.push(OPEN);
            self.out.extend(shown.split([OPEN, CLOSE]));
            self.out.push(CLOSE);
        }
        2
    }

    /// Handles the tag that starts `rest` and returns its length, or `None` if it is no tag.
    fn tag(&mut self, rest: &str) -> Option<usize> {
        let end = 1 + memchr2(b'<', b'>', &rest.as_bytes()[1..])?;
        let inside = rest[1..=end].strip_suffix('>')?;
        let body = inside.trim_start_matches('/');
        let (name, attributes) = body.split_at(
            body.find(|c: char| !c.is_ascii_alphanumeric())
                .unwrap_or(body.len()),
        );
        let hidden = HIDDEN
            .iter()
            .chain(&["nowiki"])
            .copied()
            .find(|known| known.eq_ignore_ascii_case(name));
        let tag_like = hidden.is_some()
            || attributes.trim_matches([' ', '/', '\\']).is_empty()
            || attributes.contains('=');
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !tag_like {
            return None;
        }
        let after = &rest[end + 1..];
        let opens = body.len() == inside.len() && !inside.trim_end().ends_with('/');
        if let Some((content, whole)) = hidden
            .filter(|_| opens)
            .and_then(|name| self.find_closing(after, name))
        {
            if hidden == Some("nowiki") {
                self.push_escaped(&after[..content]);
            }
            return Some(end + 1 + whole);
        }
        if BREAKING
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
        {
            self.out.push(' ');
        }
        Some(end + 1)
    }

    /// The offsets in `text` of the start and the end of `</name>`.
    fn find_closing(&mut self, text: &str, name: &'static str) -> Option<(usize, usize)> {
        if self.never_closed.contains(&name) {
            return None;
        }
        let found = memchr::memchr_iter(b'<', text.as_bytes()).find_map(|start| {
            let (candidate, after) = text[start..]
                .strip_prefix("</")?
                .split_at_checked(name.len())?;
            let after = after
                .trim_start()
                .strip_prefix('>')
                .filter(|_| candidate.eq_ignore_ascii_case(name))?;
            Some((start, text.len() - after.len()))
        });
        if found.is_none() {
            self.never_closed.push(name);
        }
        found
    }

    /// Writes markup characters as references, which the last pass turns back into text.
    fn push_escaped(&mut self, text: &str) {
        for c in text.chars() {
            if "[]{}|'=*#:!_".contains(c) {
                let _ = write!(self.out, "&#{};", c as u32);
            } else {
                self.out.push(c);
            }
        }
    }
}

/// Pictures, categories and links to other languages show nothing in the running text.
fn is_hidden_link(target: &str, labelled: bool, namespaces: &[String]) -> bool {
    let Some((prefix, name)) = target
        .split_once(':')
        .filter(|(prefix, _)| !prefix.is_empty())
    else {
        return false;
    };
    let is_any = |text: &str, known: &[&str]| {
        known
            .iter()
            .any(|known| known.eq_ignore_ascii_case(text.trim()))
    };
    let code = prefix.split('-').next().unwrap_or_default();
    let language = prefix == "simple"
        || (matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_lowercase()));
    is_any(prefix, &["file", "image", "category"])
        || name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| is_any(extension, &MEDIA))
        || (language && !labelled)
        || namespaces.contains(&prefix.trim().to_lowercase())
}

//! The HTML and extension tags in wikitext.

use std::ops::Range;

/// The tag whose content is shown as it is, with no markup read in it.
pub(super) const NOWIKI: &str = "nowiki";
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
/// Tags that separate the words on either side.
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

/// A start tag, an end tag or a self-closing one.
pub(super) struct Tag<'a> {
    name: &'a str,
    /// Its length in bytes, with its angle brackets.
    pub length: usize,
    /// If it starts an element whose content is not wikitext, the element's name in lower case.
    pub opaque_element: Option<&'static str>,
}

impl<'a> Tag<'a> {
    /// Reads the tag that starts `text`. Returns `None` if its `<` is prose, as in `a<b and c>d`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let length = 2 + memchr::memchr2(b'<', b'>', &text.as_bytes()[1..])?;
        let inside = text[1..length].strip_suffix('>')?;
        let body = inside.trim_start_matches('/');
        let name_length = body.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (name, attributes) = body.split_at(name_length);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }

        let mut opaque_names = HIDDEN.into_iter().chain([NOWIKI]);
        let opaque_name = opaque_names.find(|known| known.eq_ignore_ascii_case(name));
        let is_bare = attributes.trim_matches([' ', '/', '\\']).is_empty();
        if opaque_name.is_none() && !is_bare && !attributes.contains('=') {
            return None;
        }
        let is_start_tag = !inside.starts_with('/') && !inside.trim_end().ends_with('/');
        Some(Self {
            name,
            length,
            opaque_element: if is_start_tag { opaque_name } else { None },
        })
    }

    pub fn separates_words(&self) -> bool {
        BREAKING
            .iter()
            .any(|known| known.eq_ignore_ascii_case(self.name))
    }
}

/// The byte range of the first `</name>` in `text`.
pub(super) fn find_end_tag(text: &str, name: &str) -> Option<Range<usize>> {
    for start in memchr::memchr_iter(b'<', text.as_bytes()) {
        if let Some(from_name) = text[start..].strip_prefix("</")
            && let Some((found, after_name)) = from_name.split_at_checked(name.len())
            && found.eq_ignore_ascii_case(name)
            && let Some(after_tag) = after_name.trim_start().strip_prefix('>')
        {
            return Some(start..text.len() - after_tag.len());
        }
    }
    None
}

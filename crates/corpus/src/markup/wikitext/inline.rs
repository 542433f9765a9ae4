//! Removes the markup within a paragraph: emphasis, web links, switches and character references.

use super::Detail;
use super::article::{BOLD, ITALICS};
use crate::text::{CLOSE, OPEN};

const URL_SCHEMES: [&str; 5] = ["http://", "https://", "ftp://", "mailto:", "//"];
/// The longest name of a character reference, in bytes.
const MAX_REFERENCE_NAME: usize = 32;

pub(super) fn clean(paragraph: &str, detail: Detail) -> String {
    let mut cleaner = Cleaner {
        detail,
        out: String::with_capacity(paragraph.len()),
        in_italics: false,
        in_web_link: false,
    };
    let mut rest = paragraph;
    while let Some(plain_length) = rest.bytes().position(may_start_markup) {
        cleaner.out.push_str(&rest[..plain_length]);
        rest = &rest[plain_length..];
        rest = &rest[cleaner.markup(rest)..];
    }
    cleaner.out + rest
}

fn may_start_markup(byte: u8) -> bool {
    matches!(byte, b'\'' | b'[' | b']' | b':' | b'&' | b'_' | b'(' | b')')
}

/// Each method handles the markup that starts `rest`, and returns its length in bytes.
struct Cleaner {
    detail: Detail,
    out: String,
    in_italics: bool,
    in_web_link: bool,
}

impl Cleaner {
    fn markup(&mut self, rest: &str) -> usize {
        match rest.as_bytes() {
            [b'\'', b'\'', ..] => self.emphasis(rest),
            [b'[', ..] if starts_with_url(&rest[1..]) => {
                self.in_web_link = true;
                url_length(rest)
            }
            [b']', ..] if self.in_web_link => {
                self.in_web_link = false;
                1
            }
            [b':', b'/', b'/', ..] => self.bare_url(rest),
            [b'(', ..] => self.open_parenthesis(rest),
            [b')', ..] => self.close_parenthesis(),
            [b'_', ..] => switch_length(rest).unwrap_or_else(|| self.literal(rest)),
            [b'&', ..] => self.reference(rest).unwrap_or_else(|| self.literal(rest)),
            _ => self.literal(rest),
        }
    }

    fn literal(&mut self, rest: &str) -> usize {
        self.out.push_str(&rest[..1]);
        1
    }

    /// Two quotes mark italics, three mark bold, and five mark both.
    fn emphasis(&mut self, rest: &str) -> usize {
        let quotes = rest.bytes().take_while(|byte| *byte == b'\'').count();
        // Three may close italics and then start a possessive, as in ''Titanic'''s.
        let is_possessive = quotes == 3 && self.in_italics && rest[3..].starts_with("s ");
        if matches!(quotes, 2 | 5) || is_possessive {
            self.in_italics = !self.in_italics;
            self.mark(ITALICS);
        }
        if matches!(quotes, 3..=5) && !is_possessive {
            self.mark(BOLD);
        }
        if quotes == 4 || is_possessive {
            self.out.push('\'');
        }
        quotes
    }

    fn mark(&mut self, mark: char) {
        if self.detail == Detail::Article {
            self.out.push(mark);
        }
    }

    /// Drops a URL from its `://` on, and takes back its scheme, which has been copied already.
    fn bare_url(&mut self, rest: &str) -> usize {
        let before_scheme = self.out.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        self.out.truncate(before_scheme.len());
        url_length(rest)
    }

    /// Dropped templates leave "( ; born 1950)" and "( )" behind, so their punctuation goes too.
    fn open_parenthesis(&mut self, rest: &str) -> usize {
        let content = rest[1..].trim_start_matches([' ', ',', ';', ':']);
        let length = rest.len() - content.len();
        if content.starts_with(')') {
            self.out.push(' ');
            return length + 1;
        }
        self.out.push('(');
        length
    }

    fn close_parenthesis(&mut self) -> usize {
        let content = self.out.trim_end_matches([' ', ',', ';']);
        self.out.truncate(content.len());
        self.out.push(')');
        1
    }

    /// Decodes a reference such as `&ndash;`, if this is one.
    fn reference(&mut self, rest: &str) -> Option<usize> {
        let name_length = rest[1..]
            .bytes()
            .take(MAX_REFERENCE_NAME)
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#')
            .count();
        let reference = rest.get(..name_length + "&;".len())?;
        if !reference.ends_with(';') {
            return None;
        }
        let decoded = html_escape::decode_html_entities(reference);
        self.out.extend(decoded.split([OPEN, CLOSE]));
        Some(reference.len())
    }
}

fn starts_with_url(text: &str) -> bool {
    URL_SCHEMES.iter().any(|scheme| text.starts_with(scheme))
}

/// The length of the URL that starts `text`.
fn url_length(text: &str) -> usize {
    let end = text.find([' ', ']', '"', OPEN, CLOSE]);
    end.unwrap_or(text.len())
}

/// The length of the behaviour switch, such as `__NOTOC__`, that starts `text`.
fn switch_length(text: &str) -> Option<usize> {
    let from_name = text.strip_prefix("__")?;
    let after_name = from_name.trim_start_matches(|c: char| c.is_ascii_uppercase());
    if after_name.len() == from_name.len() {
        return None;
    }
    let after_switch = after_name.strip_prefix("__")?;
    Some(text.len() - after_switch.len())
}

//! Tokens of the web that stay whole: URLs, e-mail addresses, @names and #tags.

use super::tokenise::is_word_char;
use super::unspaced::is_unspaced;

/// RFC 5321's limit on the part of an address before the `@`.
const MAX_LOCAL_PART: usize = 64;
/// The longest URL scheme that is looked for.
const MAX_SCHEME: usize = 12;

/// The length in bytes of the web token that starts `text`, if one does.
pub(super) fn web_token(text: &str) -> Option<usize> {
    url(text).or_else(|| address(text)).or_else(|| handle(text))
}

fn url(text: &str) -> Option<usize> {
    let scheme = text
        .bytes()
        .take(MAX_SCHEME)
        .take_while(u8::is_ascii_alphabetic)
        .count();
    let prefix = match &text.as_bytes()[scheme..] {
        [b':', b'/', b'/', ..] if scheme > 1 => scheme + 3,
        [b'.', ..] if text[..scheme].eq_ignore_ascii_case("www") => scheme + 1,
        _ => return None,
    };
    let ends_url =
        |c: char| matches!(c, ' ' | '"' | '<' | '>') || !(c.is_ascii() || is_spaced_letter(c));
    // A closing bracket is in the URL only if the URL opened it.
    let mut open_brackets = 0;
    let mut end = 0;
    for (at, c) in text.char_indices().take_while(|(_, c)| !ends_url(*c)) {
        match c {
            '(' | '[' => open_brackets += 1,
            ')' | ']' if open_brackets == 0 => break,
            ')' | ']' => open_brackets -= 1,
            _ => {}
        }
        if !matches!(c, '.' | ',' | ';' | ':' | '!' | '?' | '\'' | '(' | '[') {
            end = at + c.len_utf8();
        }
    }
    (end > prefix).then_some(end)
}

fn address(text: &str) -> Option<usize> {
    let is_local = |byte: &u8| byte.is_ascii_alphanumeric() || b"._%+-".contains(byte);
    let local = text
        .bytes()
        .take(MAX_LOCAL_PART)
        .take_while(is_local)
        .count();
    let rest = text[local..].strip_prefix('@')?;
    if !text.starts_with(char::is_alphanumeric) {
        return None;
    }
    let domain = leading(rest, |c| is_spaced_letter(c) || matches!(c, '.' | '-'))
        .trim_end_matches(['.', '-']);
    domain.contains('.').then_some(local + 1 + domain.len())
}

fn handle(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['@', '#'])?;
    let name = leading(rest, |c| is_spaced_letter(c) || c == '_');
    // `#1` is a number sign and a number.
    name.contains(char::is_alphabetic).then_some(1 + name.len())
}

fn is_spaced_letter(c: char) -> bool {
    is_word_char(c) && !is_unspaced(c)
}

/// The longest prefix of `text` whose characters all satisfy `belongs`.
fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

//! Removes the markup within a paragraph: emphasis, web links, switches and character references.

use crate::text::{CLOSE, OPEN};

const SCHEMES: [&str; 5] = ["http://", "https://", "ftp://", "mailto:", "//"];

pub(super) fn clean(mut rest: &str) -> String {
    let mut out = String::with_capacity(rest.len());
    let (mut italic, mut in_web_link) = (false, false);
    while let Some(at) = rest.bytes().position(|byte| b"'[]:&_()".contains(&byte)) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let taken = match rest.as_bytes() {
            [b'\'', b'\'', ..] => {
                let quotes = rest.bytes().take_while(|byte| *byte == b'\'').count();
                // Three that close italics, as in ''Titanic'''s, hold an apostrophe; so do four.
                let apostrophe =
                    quotes == 4 || (quotes == 3 && italic && rest[3..].starts_with("s "));
                out.push_str(if apostrophe { "'" } else { "" });
                italic ^= matches!(quotes, 2 | 5) || (apostrophe && quotes == 3);
                quotes
            }
            [b'[', ..] if SCHEMES.iter().any(|scheme| rest[1..].starts_with(scheme)) => {
                in_web_link = true;
                address(rest)
            }
            [b']', ..] if std::mem::take(&mut in_web_link) => 1,
            [b':', b'/', b'/', ..] => {
                out.truncate(
                    out.trim_end_matches(|c: char| c.is_ascii_alphabetic())
                        .len(),
                );
                address(rest)
            }
            // Dropped templates leave "( ; born 1950)" and "( )" behind.
            [b'(', ..] => {
                let inside = rest[1..].trim_start_matches([' ', ',', ';', ':']);
                let empty = inside.starts_with(')');
                out.push_str(if empty { " " } else { "(" });
                rest.len() - inside.len() + usize::from(empty)
            }
            [b')', ..] => {
                out.truncate(out.trim_end_matches([' ', ',', ';']).len());
                out.push(')');
                1
            }
            _ => switch(rest)
                .or_else(|| reference(rest, &mut out))
                .unwrap_or_else(|| {
                    out.push_str(&rest[..1]);
                    1
                }),
        };
        rest = &rest[taken..];
    }
    out + rest
}

/// The length of the web address that starts `text`.
fn address(text: &str) -> usize {
    text.find([' ', ']', '"', OPEN, CLOSE])
        .unwrap_or(text.len())
}

/// The length of a switch such as `__NOTOC__`.
fn switch(text: &str) -> Option<usize> {
    let name = text.strip_prefix("__")?;
    let after = name.trim_start_matches(|c: char| c.is_ascii_uppercase());
    (after.len() < name.len() && after.starts_with("__")).then(|| text.len() - after.len() + 2)
}

/// Decodes a reference such as `&ndash;` into `out`, and returns its length.
fn reference(text: &str, out: &mut String) -> Option<usize> {
    let name = text
        .strip_prefix('&')?
        .bytes()
        .take(32)
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#');
    let whole = text
        .get(..name.count() + 2)
        .filter(|whole| whole.ends_with(';'))?;
    out.extend(
        html_escape::decode_html_entities(whole)
            .chars()
            .filter(|c| !matches!(*c, OPEN | CLOSE)),
    );
    Some(whole.len())
}

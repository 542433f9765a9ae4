//! The few templates that put words into a sentence. Dropping these would leave holes in it.

use crate::text::{CLOSE, OPEN};

/// What a template shows, given its text between the braces; `None` for one that is dropped.
pub(super) fn expand(body: &str) -> Option<String> {
    let mut fields = body.split('|').map(str::trim);
    let name = fields.next()?;
    if let Some((_, number)) = name
        .split_once(':')
        .filter(|(function, _)| function.eq_ignore_ascii_case("formatnum"))
    {
        return Some(number.to_owned());
    }
    let name = name.get(..name.len().min(16))?.to_ascii_lowercase();
    // Unnamed fields, and those named as the main text. Lazy, since most templates are dropped unread.
    let mut values = fields.filter_map(|field| match field.split_once('=') {
        Some((key, value)) => {
            matches!(key.trim(), "1" | "2" | "text" | "quote").then(|| value.trim())
        }
        None => Some(field),
    });
    Some(match name.as_str() {
        "'" | "`" => "&#39;".into(),
        "'s" => "&#39;s".into(),
        "nbsp" | "spaces" => " ".into(),
        "ndash" | "en dash" => "–".into(),
        "mdash" | "em dash" => "—".into(),
        "snd" | "spnd" | "spaced ndash" => " – ".into(),
        "convert" | "cvt" => measure(values)?,
        "frac" | "fraction" | "sfrac" => match values.collect::<Vec<_>>()[..] {
            [below] => format!(" 1/{below}"),
            [above, below] => format!(" {above}/{below}"),
            [whole, above, below, ..] => format!("{whole} {above}/{below}"),
            [] => return None,
        },
        "as of" => format!("As of {}", values.next()?),
        "lang" | "transl" | "rtl-lang" => values.next_back()?.into(),
        "nowrap" | "nobr" | "small" | "big" | "smallcaps" | "sc" | "unicode" | "em" | "abbr"
        | "nihongo" | "by" | "val" => values.next()?.into(),
        "quote" | "cquote" | "bquote" | "blockquote" | "quotation" => {
            format!("\n\n{}\n\n", values.next()?)
        }
        // Ship templates show a link.
        "uss" | "hms" | "hmas" | "sms" | "ss" | "rms" => {
            format!("{OPEN}{} {}{CLOSE}", name.to_uppercase(), values.next()?)
        }
        "ship" => format!("{OPEN}{} {}{CLOSE}", values.next()?, values.next()?),
        _ if name.starts_with("lang-") => values.next()?.into(),
        _ => return None,
    })
}

/// A quantity or a range with its unit, without the conversion: `7|km|mi` is `7 km`.
fn measure<'a>(mut values: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut shown = values.next()?.to_owned();
    loop {
        let word = values.next()?.trim_end_matches("(-)");
        if !matches!(word, "to" | "and" | "or" | "by" | "x" | "-" | "–") {
            return Some(format!("{shown} {word}"));
        }
        shown.extend([" ", word, " ", values.next()?]);
    }
}

//! The few templates that put words into a sentence. Dropping these would leave holes in it.

use crate::text::{CLOSE, OPEN};

/// No template that is expanded has a longer name, so no more of a name is lower-cased.
const MAX_NAME_BYTES: usize = 16;

/// What a template shows, given its text between the braces; `None` for one that is dropped.
pub(super) fn expand(body: &str) -> Option<String> {
    let mut fields = body.split('|').map(str::trim);
    let name = fields.next()?;
    if let Some((function, number)) = name.split_once(':')
        && function.eq_ignore_ascii_case("formatnum")
    {
        return Some(number.to_owned());
    }
    let name = name
        .get(..name.len().min(MAX_NAME_BYTES))?
        .to_ascii_lowercase();
    // The values are found lazily, since most templates are dropped unread.
    let mut values = fields.filter_map(text_value);
    Some(match name.as_str() {
        "'" | "`" => "&#39;".into(),
        "'s" => "&#39;s".into(),
        "nbsp" | "spaces" => " ".into(),
        "ndash" | "en dash" => "–".into(),
        "mdash" | "em dash" => "—".into(),
        "snd" | "spnd" | "spaced ndash" => " – ".into(),
        "convert" | "cvt" => measure(values)?,
        "frac" | "fraction" | "sfrac" => fraction(values)?,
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

/// A field's value, if it is unnamed or is named as the main text.
fn text_value(field: &str) -> Option<&str> {
    let Some((key, value)) = field.split_once('=') else {
        return Some(field);
    };
    matches!(key.trim(), "1" | "2" | "text" | "quote").then_some(value.trim())
}

fn fraction<'a>(values: impl Iterator<Item = &'a str>) -> Option<String> {
    let values: Vec<&str> = values.collect();
    match values[..] {
        [] => None,
        [denominator] => Some(format!(" 1/{denominator}")),
        [numerator, denominator] => Some(format!(" {numerator}/{denominator}")),
        [whole, numerator, denominator, ..] => Some(format!("{whole} {numerator}/{denominator}")),
    }
}

/// A quantity or a range with its unit, without the conversion: `7|km|mi` is `7 km`.
fn measure<'a>(mut values: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut shown = values.next()?.to_owned();
    loop {
        let word = values.next()?.trim_end_matches("(-)");
        shown.push(' ');
        shown.push_str(word);
        let joins_range = matches!(word, "to" | "and" | "or" | "by" | "x" | "-" | "–");
        if !joins_range {
            return Some(shown);
        }
        shown.push(' ');
        shown.push_str(values.next()?);
    }
}

//! The one tokeniser. It follows CoNLL-2003: `did n't`, `John 's`, `well-known`, `1,250.5`, `U.S.`.
//!
//! Its output is a fixed point: tokens joined by spaces split into the same tokens again.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// Words that keep their full stop, in any case. None is an ordinary English word.
const ABBREVIATIONS: &[&str] = &[
    "adm", "approx", "aug", "ave", "bros", "calif", "capt", "cf", "co", "col", "corp", "dec", "dr",
    "etc", "feb", "fla", "gen", "gov", "inc", "jan", "jr", "lt", "ltd", "maj", "mr", "mrs", "ms",
    "mt", "nov", "oct", "pp", "prof", "rep", "rev", "sen", "sept", "sgt", "sr", "st", "vol", "vs",
];
/// What may follow an apostrophe as a token of its own.
const CLITICS: [&str; 6] = ["s", "d", "m", "re", "ve", "ll"];

/// Gives the byte range of each token of `text`, whose only white space is the space.
pub fn split(text: &str, mut emit: impl FnMut(Range<usize>)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        // Most tokens are a run of ASCII letters before a space.
        let letters = at
            + bytes[at..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphabetic())
                .count();
        if bytes.get(letters).is_none_or(|byte| *byte == b' ') {
            if letters > at {
                emit(at..letters);
            }
            at = letters + 1;
            continue;
        }
        let rest = &text[at..];
        let after_space = at == 0 || bytes[at - 1] == b' ';
        let length = match rest.as_bytes() {
            [b'.' | b'+', b'0'..=b'9', ..] if after_space => 1 + word(&rest[1..]),
            [b'.', b'.', b'.', ..] | [b'-', b'-', ..] => {
                rest.bytes().take_while(|byte| *byte == bytes[at]).count()
            }
            [b'\'', ..] => 1 + leading_clitic(&rest[1..]),
            _ if rest.starts_with(char::is_alphanumeric) => word(rest),
            _ => rest.chars().next().map_or(1, char::len_utf8),
        };
        emit_with_clitics(text, at..at + length, &mut emit);
        at += length;
    }
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric()
        || (!c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{200c}' | '\u{200d}')))
}

fn run(text: &str) -> usize {
    text.find(|c| !is_word_char(c)).unwrap_or(text.len())
}

/// The length of the word that starts `text`: runs of letters and digits, and what joins them.
fn word(text: &str) -> usize {
    let (mut part_start, mut end) = (0, run(text));
    // Whether the last run follows a full stop, as the S of U.S. does.
    let mut dotted = false;
    loop {
        let (part, rest) = (&text[part_start..end], &text[end..]);
        let mut ahead = rest.chars();
        let (mark, next) = (ahead.next(), ahead.next().filter(|c| c.is_alphanumeric()));
        let between_digits = part.ends_with(char::is_numeric) && next.is_some_and(char::is_numeric);
        let joins = match (mark, next) {
            (Some('-' | '\''), Some(_)) => true,
            (Some(',' | ':' | '/'), _) => between_digits,
            (Some('&'), Some(next)) => part.ends_with(char::is_uppercase) && next.is_uppercase(),
            // Initials and domain names hold together; a sentence run into the next does not.
            (Some('.'), Some(next)) => {
                between_digits || next.is_lowercase() || run(&rest[1..]) == next.len_utf8()
            }
            _ => false,
        };
        if joins {
            dotted = mark == Some('.');
            part_start = end + 1;
            end = part_start + run(&text[part_start..]);
        } else if mark == Some('.')
            && keeps_stop(part, dotted, part_start == 0)
            && !rest.starts_with("...")
        {
            if !rest
                .strip_prefix(".-")
                .is_some_and(|after| after.starts_with(char::is_alphanumeric))
            {
                return end + 1;
            }
            (dotted, part_start) = (false, end + 2);
            end = part_start + run(&text[part_start..]);
        } else {
            let currency =
                mark == Some('$') && end <= 2 && part.bytes().all(|byte| byte.is_ascii_uppercase());
            return end + usize::from(currency);
        }
    }
}

fn keeps_stop(part: &str, dotted: bool, alone: bool) -> bool {
    let mut chars = part.chars();
    match (chars.next(), chars.next()) {
        (Some(letter), None) if dotted => letter.is_alphabetic(),
        // A lone I before a full stop ends "World War I" far more often than it is an initial.
        (Some(letter), None) => {
            alone && (letter.is_uppercase() && letter != 'I' || matches!(letter, 'c' | 'v'))
        }
        _ => {
            part.len() <= 6
                && ABBREVIATIONS
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(part))
        }
    }
}

/// The length of a clitic at the start of `text`, which follows an apostrophe; else 0.
fn leading_clitic(text: &str) -> usize {
    let letters = &text[..run(text)];
    if CLITICS
        .iter()
        .any(|clitic| clitic.eq_ignore_ascii_case(letters))
    {
        letters.len()
    } else {
        0
    }
}

fn emit_with_clitics(text: &str, token: Range<usize>, emit: &mut impl FnMut(Range<usize>)) {
    let (mut stem_end, mut clitics) = (token.end, Vec::new());
    while let Some((stem, ending)) = text[token.start..stem_end].rsplit_once('\'') {
        let negation = ending.eq_ignore_ascii_case("t") && stem.ends_with(['n', 'N']);
        let stem = &stem[..stem.len() - usize::from(negation)];
        let is_clitic = negation || (!ending.is_empty() && leading_clitic(ending) == ending.len());
        if !is_clitic || !stem.ends_with(is_word_char) {
            break;
        }
        clitics.push(token.start + stem.len()..stem_end);
        stem_end = token.start + stem.len();
    }
    emit(token.start..stem_end);
    clitics.into_iter().rev().for_each(emit);
}

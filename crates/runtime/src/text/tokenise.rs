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
const CLITICS: &[&str] = &["s", "d", "m", "re", "ve", "ll"];
/// The length in bytes of the longest of [`ABBREVIATIONS`].
const LONGEST_ABBREVIATION: usize = 6;

/// Calls `emit` with the byte range of each token of `text`, whose only white space is the space.
pub fn split(text: &str, mut emit: impl FnMut(Range<usize>)) {
    let bytes = text.as_bytes();
    let mut start = 0;
    while start < bytes.len() {
        // Most tokens are a run of ASCII letters before a space.
        let letters = bytes[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphabetic());
        let letters_end = start + letters.count();
        if bytes.get(letters_end).is_none_or(|byte| *byte == b' ') {
            if letters_end > start {
                emit(start..letters_end);
            }
            start = letters_end + 1;
            continue;
        }
        let end = start + token_length(text, start);
        emit_with_clitics(text, start..end, &mut emit);
        start = end;
    }
}

/// The length in bytes of the token at `start`, with any clitics that end it.
#[inline]
fn token_length(text: &str, start: usize) -> usize {
    let rest = &text[start..];
    let follows_space = start == 0 || text.as_bytes()[start - 1] == b' ';
    match rest.as_bytes() {
        [b'.' | b'+', b'0'..=b'9', ..] if follows_space => 1 + word_length(&rest[1..]),
        [mark @ b'.', b'.', b'.', ..] | [mark @ b'-', b'-', ..] => {
            rest.bytes().take_while(|byte| byte == mark).count()
        }
        [b'\'', ..] => 1 + clitic_length(&rest[1..]),
        _ if rest.starts_with(char::is_alphanumeric) => word_length(rest),
        _ => rest.chars().next().map_or(1, char::len_utf8),
    }
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric()
        || (!c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{200c}' | '\u{200d}')))
}

/// The length in bytes of the run of letters and digits that starts `text`.
fn run_length(text: &str) -> usize {
    text.find(|c| !is_word_char(c)).unwrap_or(text.len())
}

/// What comes before a run of letters and digits within a word.
#[derive(Clone, Copy)]
enum Before {
    /// The run starts the word.
    Nothing,
    /// A full stop, as before the S of `U.S.`
    FullStop,
    /// Any other mark, such as a hyphen.
    OtherMark,
}

/// The length in bytes of the word that starts `text`: runs of letters and digits, and the marks
/// that join them.
fn word_length(text: &str) -> usize {
    let mut start = 0;
    let mut before = Before::Nothing;
    loop {
        let end = start + run_length(&text[start..]);
        let run = &text[start..end];
        let rest = &text[end..];
        if joins_next_run(run, rest) {
            start = end + 1;
            before = if rest.starts_with('.') {
                Before::FullStop
            } else {
                Before::OtherMark
            };
        } else if rest.starts_with('.') && !rest.starts_with("...") && keeps_stop(run, before) {
            // A hyphen may carry the word on, as in `U.S.-led`.
            let is_hyphenated = rest
                .strip_prefix(".-")
                .is_some_and(|after| after.starts_with(char::is_alphanumeric));
            if !is_hyphenated {
                return end + 1;
            }
            start = end + 2;
            before = Before::OtherMark;
        } else {
            // A currency keeps its sign, as in `US$`.
            let is_currency = rest.starts_with('$')
                && end <= 2
                && run.bytes().all(|byte| byte.is_ascii_uppercase());
            return end + usize::from(is_currency);
        }
    }
}

/// Whether `rest` starts with a mark that joins `run` to another run of letters and digits.
fn joins_next_run(run: &str, rest: &str) -> bool {
    let mut ahead = rest.chars();
    let mark = ahead.next();
    let Some(next) = ahead.next().filter(|c| c.is_alphanumeric()) else {
        return false;
    };
    let is_between_digits = run.ends_with(char::is_numeric) && next.is_numeric();
    match mark {
        Some('-' | '\'') => true,
        Some(',' | ':' | '/') => is_between_digits,
        Some('&') => run.ends_with(char::is_uppercase) && next.is_uppercase(),
        // Initials and domain names hold together. A sentence that runs into the next does not.
        Some('.') => {
            is_between_digits || next.is_lowercase() || run_length(&rest[1..]) == next.len_utf8()
        }
        _ => false,
    }
}

/// Whether the full stop after `run` belongs to the word.
fn keeps_stop(run: &str, before: Before) -> bool {
    let mut chars = run.chars();
    let Some(letter) = chars.next() else {
        return false;
    };
    if chars.next().is_some() {
        return run.len() <= LONGEST_ABBREVIATION && is_among(ABBREVIATIONS, run);
    }
    match before {
        // A lone I before a full stop ends "World War I" far more often than it is an initial.
        Before::Nothing => (letter.is_uppercase() && letter != 'I') || matches!(letter, 'c' | 'v'),
        Before::FullStop => letter.is_alphabetic(),
        Before::OtherMark => false,
    }
}

/// Whether `list` has `word`, in any case.
pub(super) fn is_among(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The length of the clitic that starts `text`, which follows an apostrophe, or 0 if there is none.
fn clitic_length(text: &str) -> usize {
    let letters = &text[..run_length(text)];
    if is_among(CLITICS, letters) {
        letters.len()
    } else {
        0
    }
}

/// Emits a token's stem and then each of its clitics: `should`, `n't`, `'ve`.
fn emit_with_clitics(text: &str, token: Range<usize>, emit: &mut impl FnMut(Range<usize>)) {
    let mut stem_end = token.end;
    let mut clitics = Vec::new();
    while let Some((stem, ending)) = text[token.start..stem_end].rsplit_once('\'') {
        let is_negation = ending.eq_ignore_ascii_case("t") && stem.ends_with(['n', 'N']);
        let stem = &stem[..stem.len() - usize::from(is_negation)];
        let is_clitic = is_negation || is_among(CLITICS, ending);
        if !is_clitic || !stem.ends_with(is_word_char) {
            break;
        }
        clitics.push(token.start + stem.len()..stem_end);
        stem_end = token.start + stem.len();
    }
    emit(token.start..stem_end);
    for clitic in clitics.into_iter().rev() {
        emit(clitic);
    }
}

//! CoNLL columns as a corpus: each sentence is a paragraph, and each entity a phrase.

use phrasemark_io::{Error, Result, excerpt};

use crate::source::Piece;
use crate::text::{CLOSE, OPEN, Text};

enum Row<'a> {
    Break,
    /// A comment, or CoNLL-U's line for a contraction whose words follow.
    Aside,
    /// The token, its tag's letter in upper case, and its tag's type.
    Token(&'a str, u8, &'a str),
}

fn tag(field: &str) -> Option<(u8, &str)> {
    let (letter, kind) = field.split_once(['-', '_']).unwrap_or((field, ""));
    match (letter.as_bytes(), kind) {
        ([b'O' | b'o'], "") => Some((b'O', kind)),
        ([letter], _) if b"BIESLU".contains(&letter.to_ascii_uppercase()) => Some((letter.to_ascii_uppercase(), kind)),
        _ => None,
    }
}

fn row(line: &str) -> Option<Row<'_>> {
    let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
    let fields: Vec<&str> = line
        .split(if line.contains('\t') { '\t' } else { ' ' })
        .map(str::trim)
        .filter(|field| !field.is_empty())
        .collect();
    let tagged = fields.iter().skip(1).rev().take(1).find_map(|field| tag(field));
    Some(match (&fields[..], tagged) {
        ([] | ["-DOCSTART-" | "-docstart-", ..], _) => Row::Break,
        ([id, word, _, _, _, _, _, _, _, _], None) if line.contains('\t') && id.starts_with(char::is_numeric) => {
            if is_number(id) {
                Row::Token(word, b'O', "")
            } else {
                Row::Aside
            }
        }
        // With tabs, a first column of numbers counts the tokens. A number that is a token has its part of speech next.
        ([id, word, _, ..], Some((letter, kind)))
            if line.contains('\t') && is_number(id) && !matches!(*word, "CD" | "NUM" | "LS") =>
        {
            Row::Token(word, letter, kind)
        }
        ([word, ..], Some((letter, kind))) => Row::Token(word, letter, kind),
        _ if line.starts_with('#') => Row::Aside,
        _ => return None,
    })
}

/// Nine rows in ten must fit, so that a faulty line is reported and does not make the file plain text.
pub(super) fn is_conll(head: &str) -> bool {
    let (mut tokens, mut others, mut marked) = (0, 0, false);
    for line in head.split(['\n', '\r']).take(500).map(str::trim) {
        match row(line) {
            Some(Row::Token(_, letter, kind)) => {
                tokens += 1;
                marked |= (letter != b'O' && !kind.is_empty())
                    || (tokens > 20 && letter == b'O')
                    || line.matches('\t').count() == 9;
            }
            None => others += 1,
            Some(_) => {}
        }
    }
    marked && tokens > 1 && others <= 1 + tokens / 10 && others < tokens
}

pub(super) fn parse(piece: &Piece) -> Result<Text> {
    let (mut text, mut sentence, mut open) = (Text::default(), String::new(), None);
    for (number, line) in piece.lines().chain([(0, "")]) {
        match row(line) {
            Some(Row::Token(word, letter, kind)) => {
                if !(b"IEL".contains(&letter) && open.is_some_and(|open: &str| open.eq_ignore_ascii_case(kind))) {
                    sentence.extend([CLOSE].into_iter().chain((letter != b'O').then_some(OPEN)));
                }
                sentence.extend([word, " "]);
                open = b"BI".contains(&letter).then_some(kind);
            }
            Some(Row::Break) => {
                sentence.push(CLOSE);
                text.push(&std::mem::take(&mut sentence));
                open = None;
            }
            Some(Row::Aside) => {}
            None if number == 1 => {
                log::warn!("{}:1: skipped as a title or a row of column names", piece.path.display())
            }
            None => {
                let problem = format!(
                    "{} does not end in a tag such as O or B-PER; mend it, or pass --format text",
                    excerpt(line)
                );
                return Err(Error::at_line(&piece.path, number, problem));
            }
        }
    }
    Ok(text)
}

//! Finds the word and the mention marks in one row of CoNLL-2012 or CoNLL-U.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Line, Result};

const CONLL_2012_WORD: usize = 3;
const CONLL_U_ID: usize = 0;
const CONLL_U_WORD: usize = 1;
const CONLL_U_MISC: usize = 9;

pub(super) struct TokenRow<'a> {
    pub word: &'a str,
    /// The text of its mention marks, such as `(1|2)`.
    pub marks: &'a str,
    /// Whether it is an empty node, which stands for a word that the text omits.
    pub is_empty_node: bool,
}

pub(super) fn parse_conll_2012(line: Line<'_>) -> Result<TokenRow<'_>> {
    let fields = split_fields(line.text);
    let annotations = fields.get(CONLL_2012_WORD + 1..).unwrap_or_default();
    let Some(last) = annotations.last() else {
        return Err(missing_columns(
            line,
            "the five or more columns of CoNLL-2012",
        ));
    };
    // The marks are in the last column, but a stray tab after them must not hide them.
    let marks = match annotations.iter().rfind(|field| !field.trim().is_empty()) {
        Some(field) if looks_like_marks(field) => field,
        _ => last,
    };
    Ok(TokenRow {
        word: unescape(fields[CONLL_2012_WORD].trim()),
        marks: marks.trim(),
        is_empty_node: false,
    })
}

/// Returns `None` for a multiword token, whose words have rows of their own.
pub(super) fn parse_conll_u(line: Line<'_>) -> Result<Option<TokenRow<'_>>> {
    let fields = split_fields(line.text);
    if fields.len() <= CONLL_U_MISC || !is_conll_u_id(fields[CONLL_U_ID]) {
        let wanted = "the ten columns of CoNLL-U, and no `#begin document` came before it";
        return Err(missing_columns(line, wanted));
    }
    let id = fields[CONLL_U_ID];
    if id.contains('-') {
        return Ok(None);
    }
    let mut attributes = fields[CONLL_U_MISC].split('|');
    let marks = attributes.find_map(|attribute| attribute.strip_prefix("Entity="));
    Ok(Some(TokenRow {
        word: unescape(fields[CONLL_U_WORD].trim()),
        marks: marks.unwrap_or_default().trim(),
        is_empty_node: id.contains('.'),
    }))
}

fn split_fields(text: &str) -> Vec<&str> {
    // LitBank's last column is often empty, so a line with tabs is not trimmed.
    if text.contains('\t') {
        text.split('\t').collect()
    } else {
        text.split_whitespace().collect()
    }
}

fn looks_like_marks(field: &str) -> bool {
    let is_mark_character = |c: char| c.is_ascii_digit() || "()|".contains(c);
    field.contains(['(', ')']) && field.chars().all(is_mark_character)
}

/// An id is a number, a range such as `1-2`, or a decimal such as `1.1`.
fn is_conll_u_id(field: &str) -> bool {
    let mut numbers = field.trim().split(['-', '.']);
    numbers.all(|number| number.parse::<u32>().is_ok())
}

fn missing_columns(line: Line, wanted: &str) -> Error {
    line.error(format!(
        "{} lacks {wanted}; fix or remove the line",
        excerpt(line.text)
    ))
}

/// Undoes the Penn Treebank's spellings, which OntoNotes keeps.
fn unescape(word: &str) -> &str {
    match word {
        "-LRB-" => "(",
        "-RRB-" => ")",
        "-LSB-" => "[",
        "-RSB-" => "]",
        "-LCB-" => "{",
        "-RCB-" => "}",
        "``" | "''" => "\"",
        "/." | "/?" | "/-" => &word[1..],
        _ => word,
    }
}

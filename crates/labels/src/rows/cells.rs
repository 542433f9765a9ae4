//! The cells of a row of tokens, and the rows that hold none.

use std::borrow::Cow;

use phrasemark_table::{Row, Separator};

use crate::notation::{is_clear_tag, is_outside};

pub(super) type Cells<'a> = Vec<Cow<'a, str>>;

/// A row's cells. Tab-separated files often have some rows with spaces, such as `-DOCSTART- O`.
pub(super) fn split<'a>(row: &'a Row, separator: &Separator) -> Cells<'a> {
    let is_spaced = *separator == Separator::Tab || is_document_marker(row.cell(0));
    if row.len() == 1 && is_spaced {
        row.cell(0)
            .split_ascii_whitespace()
            .map(Cow::Borrowed)
            .collect()
    } else {
        row.cells().map(Cow::Borrowed).collect()
    }
}

pub(super) fn is_document_marker(cell: &str) -> bool {
    let first_word = cell.split(' ').next().unwrap_or_default();
    first_word.eq_ignore_ascii_case("-DOCSTART-")
}

/// Whether a token's number is a range such as `2-3`. CoNLL-U gives a contraction one, above the
/// rows of its words.
pub(super) fn is_word_range(number: &str) -> bool {
    let is_integer = |text: &str| text.parse::<u32>().is_ok();
    number
        .split_once('-')
        .is_some_and(|(first, last)| is_integer(first) && is_integer(last))
}

/// The index of the first tag after the first cell, or the row's length if there is none.
fn first_tag(cells: &Cells) -> usize {
    let found = (1..cells.len()).find(|index| is_clear_tag(&cells[*index]));
    found.unwrap_or(cells.len())
}

/// Whether, in a file with spaces between its columns, the words after a tag are the rest of its
/// type, as in `B-Job Title`. They are if no `O` has such words after it.
pub(super) fn has_types_with_spaces(rows: &[Cells]) -> bool {
    let mut has_outside = false;
    let mut has_words = false;
    let mut has_lower_case = false;
    for cells in rows {
        let mut is_after_outside = false;
        for cell in &cells[first_tag(cells)..] {
            if is_clear_tag(cell) {
                is_after_outside = is_outside(cell);
                has_outside |= is_after_outside;
                continue;
            }
            let is_word = cell.starts_with(|c: char| c.is_alphanumeric() || c == '&');
            if is_after_outside || !is_word {
                return false;
            }
            has_words = true;
            has_lower_case |= cell.contains(char::is_lowercase);
        }
    }
    // With no `O` to go by, a word in capitals is more likely a part of speech.
    has_words && (has_outside || has_lower_case)
}

/// Joins the words after each tag to it.
pub(super) fn join_types(mut cells: Cells) -> Cells {
    let from_first_tag = cells.split_off(first_tag(&cells));
    for cell in from_first_tag {
        match cells.last_mut() {
            Some(tag) if !is_clear_tag(&cell) => *tag = format!("{tag} {cell}").into(),
            _ => cells.push(cell),
        }
    }
    cells
}

//! Reads lists of phrases: one on each line, or in one column of a table.

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Candidate, Choices, Fit, Reader, Row, RowKind, Selection, Separator};

use crate::{MAX_PHRASE, tokenise};

const PHRASE_NAMES: &[&str] = &[
    "phrase",
    "phrases",
    "name",
    "term",
    "entity",
    "title",
    "ngram",
    "expression",
    "text",
];

fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.replace([',', '%'], "").parse::<f64>().is_ok()
}

/// Whether the commas or semicolons of a sample part columns, and do not belong to names such as `Paris, Texas`.
fn has_columns(candidate: &Candidate, phrases: usize) -> bool {
    let others = |row: &Row| {
        (0..row.len())
            .filter(|column| *column != phrases)
            .collect::<Vec<_>>()
    };
    let has_counts = |row: &Row| {
        others(row)
            .iter()
            .all(|column| row.cell(*column).is_empty() || is_number(row.cell(*column)))
    };
    let is_unspaced = |row: &Row| {
        others(row)
            .iter()
            .all(|column| !row.raw_cell(*column).starts_with(' '))
    };
    let rows = candidate.data().count();
    let is_regular = rows > 1 && candidate.data().all(|row| row.len() == candidate.width());
    let split_rows = candidate.data().filter(|row| row.len() > 1).count();
    // In `Top 1,000` the comma is inside a number, but in `Times,12` it can only come before a count.
    let has_clear_count = candidate.data().any(|row| {
        row.len() > 1
            && has_counts(row)
            && !row.cell(phrases).ends_with(|c: char| c.is_ascii_digit())
    });
    (2 * split_rows >= rows.max(1) || has_clear_count)
        && (candidate.layout.header().is_some()
            || candidate
                .data()
                .all(|row| is_unspaced(row) && (is_regular || has_counts(row))))
}

/// Finds the column of phrases.
fn judge(candidate: &Candidate, selection: &Selection) -> Result<Fit<usize>> {
    let layout = candidate.layout;
    let named = layout.find_any(PHRASE_NAMES);
    let holds_numbers = |column: usize| candidate.mostly(column, is_number);
    let is_text = |column: &usize| {
        !holds_numbers(*column) && candidate.mostly(*column, |cell| !cell.is_empty())
    };
    let chosen = selection.texts(candidate)?.map(|[column]| column);
    let phrases = chosen
        .or(named)
        .or((0..candidate.width()).find(is_text))
        .unwrap_or(0);
    if let Some(header) = layout
        .header()
        .filter(|_| !selection.expects_header() && named.is_none())
    {
        let heads_numbers = |column: usize| {
            holds_numbers(column) && header.cell(column).starts_with(char::is_alphabetic)
        };
        if !(0..header.len()).any(|column| column != phrases && heads_numbers(column)) {
            return Err(Error::in_file(layout.path(), "has no header row"));
        }
    }
    let has_title = candidate
        .rows()
        .iter()
        .any(|row| row.kind == RowKind::Title && !row.text.contains("sep="));
    if has_title && layout.header().is_none() {
        return Err(Error::in_file(
            layout.path(),
            "starts with a phrase, which is no title",
        ));
    }
    // `Top 1,000` is one phrase, or a phrase and a count.
    let has_thousands = |row: &Row| {
        row.len() == 2
            && row.cell(0).ends_with(|c: char| c.is_ascii_digit())
            && row.cell(1).len() == 3
    };
    let is_doubtful = *layout.separator() == Separator::Comma
        && layout.header().is_none()
        && candidate.data().all(has_thousands);
    let rank = match layout.separator() {
        Separator::None => 1,
        Separator::Tab => 3,
        _ if selection.separator.is_some() => 3,
        _ if !has_columns(candidate, phrases) => 0,
        _ if is_doubtful => 1,
        _ => 2,
    };
    let titles =
        candidate.rows().len() - candidate.data().count() - usize::from(layout.header().is_some());
    Ok(Fit {
        score: (10_000 * rank + 2000 + u32::from(layout.header().is_some())) - titles as u32,
        columns: phrases,
    })
}

/// The tokens of each entry of a list, or of a WordNet index. Words are parted by spaces or `_`.
pub fn read_phrases(mut lines: Lines, selection: &Selection) -> Result<Vec<Vec<String>>> {
    let path = lines.path().to_owned();
    let mut phrases = Vec::new();
    let mut add = |entry: &str| phrases.push(tokenise(&entry.trim_matches('"').replace('_', " ")));
    // WordNet's indexes open with the licence, in indented and numbered lines.
    if lines.peek()?.starts_with(b"  1 ") {
        while let Some(line) = lines.read()? {
            add(line.text.split(' ').next().unwrap_or_default());
        }
    } else {
        let (mut reader, column) = open_list(lines, selection)?;
        while let Some(row) = reader.read_data()? {
            add(row.cell(column));
        }
    }
    if !phrases
        .iter()
        .any(|words| (2..=MAX_PHRASE).contains(&words.len()))
    {
        return Err(Error::in_file(
            path,
            "holds no phrase of 2 to 10 words; list one on each line",
        ));
    }
    Ok(phrases)
}

/// A reader of a list's rows, and the column of its phrases.
pub(crate) fn open_list<'a>(
    lines: Lines<'a>,
    selection: &Selection,
) -> Result<(Reader<'a>, usize)> {
    let separators = vec![
        Separator::None,
        Separator::Tab,
        Separator::Comma,
        Separator::Semicolon,
    ];
    let choices = Choices {
        separators,
        separator_flag: "--phrase-separator",
        ..Choices::default()
    };
    let (reader, column) =
        selection.open(lines, choices, |candidate| judge(candidate, selection))?;
    reader.layout().announce(&format!(
        "phrases in {}",
        reader.layout().column_name(column)
    ));
    Ok((reader, column))
}

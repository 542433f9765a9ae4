//! Reads lists of phrases: one on each line, or in one column of a table.

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Candidate, Choices, Fit, Reader, Row, RowKind, Selection, Separator};

use crate::paragraph::is_phrase_length;
use crate::text::tokenise;

/// The names that a header may give the column of phrases.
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

/// WordNet's indexes open with the licence, in indented and numbered lines.
const WORDNET_INDEX_START: &[u8] = b"  1 ";

/// The tokens of each entry of a list, or of a WordNet index. Words are separated by spaces or `_`.
pub fn read_phrases(mut lines: Lines, selection: &Selection) -> Result<Vec<Vec<String>>> {
    let path = lines.path().to_owned();
    let mut phrases = Vec::new();
    if lines.peek()?.starts_with(WORDNET_INDEX_START) {
        while let Some(line) = lines.read()? {
            let lemma = line.text.split(' ').next().unwrap_or_default();
            phrases.push(tokenise_entry(lemma));
        }
    } else {
        let mut list = PhraseTable::open(lines, selection)?;
        while let Some(row) = list.reader.read_data()? {
            phrases.push(tokenise_entry(row.cell(list.column)));
        }
    }
    if !phrases.iter().any(|words| is_phrase_length(words.len())) {
        return Err(Error::in_file(
            path,
            "holds no phrase of 2 to 10 words; list one on each line",
        ));
    }
    Ok(phrases)
}

fn tokenise_entry(entry: &str) -> Vec<String> {
    tokenise(&entry.trim_matches('"').replace('_', " "))
}

/// A list whose layout has been detected.
pub(crate) struct PhraseTable<'a> {
    pub reader: Reader<'a>,
    /// The column that holds the phrases.
    pub column: usize,
}

impl<'a> PhraseTable<'a> {
    pub fn open(lines: Lines<'a>, selection: &Selection) -> Result<Self> {
        let choices = Choices {
            separators: vec![
                Separator::None,
                Separator::Tab,
                Separator::Comma,
                Separator::Semicolon,
            ],
            separator_flag: "--phrase-separator",
            ..Choices::default()
        };
        let (reader, column) =
            selection.open(lines, choices, |candidate| fit(candidate, selection))?;
        let layout = reader.layout();
        layout.announce(&format!("phrases in {}", layout.column_name(column)));
        Ok(Self { reader, column })
    }
}

/// How strongly a sample speaks for its separator. The weakest comes first.
#[derive(Clone, Copy)]
enum SeparatorEvidence {
    /// The separator seems to be punctuation within phrases.
    Against,
    /// Reading each line as one phrase is as good.
    Neutral,
    Likely,
    Certain,
}

/// Scores a layout, and finds its column of phrases.
///
/// The evidence for the separator counts most. Then a header adds a point, and each row that is
/// skipped takes one away.
fn fit(candidate: &Candidate, selection: &Selection) -> Result<Fit<usize>> {
    const POINTS_PER_LEVEL: u32 = 10_000;
    /// This is more than the rows of a sample, so a score is never negative.
    const BASE_POINTS: u32 = 2000;

    let column = phrase_column(candidate, selection)?;
    check_header(candidate, selection, column)?;
    check_title(candidate)?;

    let evidence = separator_evidence(candidate, selection, column);
    let header_rows = usize::from(candidate.layout.header().is_some());
    let skipped_rows = candidate.rows().len() - candidate.data().count() - header_rows;
    let points = BASE_POINTS + header_rows as u32 - skipped_rows as u32;
    Ok(Fit {
        score: POINTS_PER_LEVEL * evidence as u32 + points,
        columns: column,
    })
}

/// The column that the user chose, or that the header names, or else the first that holds text.
fn phrase_column(candidate: &Candidate, selection: &Selection) -> Result<usize> {
    if let Some([chosen]) = selection.texts(candidate)? {
        return Ok(chosen);
    }
    if let Some(named) = candidate.layout.find_any(PHRASE_NAMES) {
        return Ok(named);
    }
    let holds_text = |column: &usize| {
        !candidate.mostly(*column, is_number) && candidate.mostly(*column, |cell| !cell.is_empty())
    };
    Ok((0..candidate.width()).find(holds_text).unwrap_or(0))
}

/// A header must be expected, or name the phrases' column, or have a word above a column of
/// numbers.
fn check_header(candidate: &Candidate, selection: &Selection, phrase_column: usize) -> Result<()> {
    let layout = candidate.layout;
    let Some(header) = layout.header() else {
        return Ok(());
    };
    let names_numbers = |column: usize| {
        column != phrase_column
            && candidate.mostly(column, is_number)
            && header.cell(column).starts_with(char::is_alphabetic)
    };
    if selection.expects_header()
        || layout.find_any(PHRASE_NAMES).is_some()
        || (0..header.len()).any(names_numbers)
    {
        return Ok(());
    }
    Err(Error::in_file(layout.path(), "has no header row"))
}

/// A title looks just like a phrase, so one is accepted only above a header.
fn check_title(candidate: &Candidate) -> Result<()> {
    let is_title = |row: &Row| row.kind == RowKind::Title && !row.text.contains("sep=");
    if candidate.layout.header().is_none() && candidate.rows().iter().any(is_title) {
        return Err(Error::in_file(
            candidate.layout.path(),
            "starts with a phrase, which is no title",
        ));
    }
    Ok(())
}

fn separator_evidence(
    candidate: &Candidate,
    selection: &Selection,
    phrase_column: usize,
) -> SeparatorEvidence {
    match candidate.layout.separator() {
        Separator::None => SeparatorEvidence::Neutral,
        Separator::Tab => SeparatorEvidence::Certain,
        _ if selection.separator.is_some() => SeparatorEvidence::Certain,
        _ if !has_columns(candidate, phrase_column) => SeparatorEvidence::Against,
        Separator::Comma if may_be_thousands(candidate) => SeparatorEvidence::Neutral,
        _ => SeparatorEvidence::Likely,
    }
}

/// Whether every row is like `Top 1,000`, which is either one phrase, or a phrase and a count.
fn may_be_thousands(candidate: &Candidate) -> bool {
    let has_thousands =
        |row: &Row| row.len() == 2 && ends_with_digit(row.cell(0)) && row.cell(1).len() == 3;
    candidate.layout.header().is_none() && candidate.data().all(has_thousands)
}

/// Whether a sample's commas or semicolons separate columns, and do not belong to names such as
/// `Paris, Texas`.
fn has_columns(candidate: &Candidate, phrase_column: usize) -> bool {
    let has_only_counts = |row: &Row| {
        let mut cells = other_cells(row, phrase_column).map(str::trim_ascii);
        cells.all(|cell| cell.is_empty() || is_number(cell))
    };
    // In `Top 1,000` the comma is inside a number, but in `Times,12` it can only come before a
    // count.
    let has_clear_count = |row: &Row| {
        row.len() > 1 && has_only_counts(row) && !ends_with_digit(row.cell(phrase_column))
    };
    let rows = candidate.data().count();
    let split_rows = candidate.data().filter(|row| row.len() > 1).count();
    let is_mostly_split = 2 * split_rows >= rows.max(1);
    if !is_mostly_split && !candidate.data().any(has_clear_count) {
        return false;
    }
    if candidate.layout.header().is_some() {
        return true;
    }

    let width = candidate.width();
    let is_regular = rows > 1 && candidate.data().all(|row| row.len() == width);
    candidate.data().all(|row| {
        // Prose has a space after its commas, and a table seldom does.
        let is_spaced = other_cells(row, phrase_column).any(|cell| cell.starts_with(' '));
        !is_spaced && (is_regular || has_only_counts(row))
    })
}

/// A row's cells apart from the phrase, untrimmed.
fn other_cells(row: &Row, phrase_column: usize) -> impl Iterator<Item = &str> {
    let columns = (0..row.len()).filter(move |column| *column != phrase_column);
    columns.map(|column| row.raw_cell(column))
}

fn ends_with_digit(cell: &str) -> bool {
    cell.ends_with(|c: char| c.is_ascii_digit())
}

fn is_number(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && cell.replace([',', '%'], "").parse::<f64>().is_ok()
}

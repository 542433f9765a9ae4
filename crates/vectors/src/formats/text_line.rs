//! Parses one line of word2vec text or GloVe.

use phrasemark_io::internal::excerpt;

use super::collector::{Header, MAX_WORD};

/// Only ASCII separates fields: a no-break space may be part of a word, or a whole one.
pub(super) const SEPARATORS: [char; 2] = [' ', '\t'];
/// The remedy for a line that is not a row.
pub(super) const ROW_LAYOUT: &str = "a row is one word and then its values, with spaces \
    (not commas or semicolons) between and a point for decimals, and there is no title";
/// What a data frame calls its column of words.
const WORD_COLUMN_NAMES: [&str; 5] = ["word", "words", "token", "term", "vocab"];

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS).filter(|field| !field.is_empty())
}

fn first_field(text: &str) -> &str {
    text.split(SEPARATORS).next().unwrap_or_default()
}

/// Parses a line that has only the number of words and their dimension.
pub(super) fn parse_header(line: &str) -> Option<Header> {
    let mut fields = fields(line);
    let words = fields.next()?.parse().ok()?;
    let dim = fields.next()?.parse().ok()?;
    fields.next().is_none().then_some(Header { words, dim })
}

/// Whether a first line names the columns, as a data frame's does: `word 0 1`, `token V1 V2`, or
/// the same with a tab in place of the first name.
pub(super) fn is_column_names(line: &str) -> bool {
    let mut names = fields(line).map(|name| name.trim_matches('"'));
    if !line.starts_with('\t') {
        let first = names.next().unwrap_or_default();
        if !WORD_COLUMN_NAMES
            .iter()
            .any(|name| name.eq_ignore_ascii_case(first))
        {
            return false;
        }
    }
    let Some(numbers) = names.map(column_number).collect::<Option<Vec<usize>>>() else {
        return false;
    };
    let counts_from = |first: usize| numbers.iter().copied().eq(first..first + numbers.len());
    numbers.len() > 1 && (counts_from(0) || counts_from(1))
}

/// The number in a name such as `V1` or `dim_1`.
fn column_number(name: &str) -> Option<usize> {
    let digits = name.trim_start_matches(|c: char| c.is_alphabetic() || c == '_');
    digits.parse().ok()
}

/// Whether a line is one field and then exactly `dim` numbers.
pub(super) fn is_row_of_numbers(line: &str, dim: u64) -> bool {
    let values = || fields(line).skip(1);
    values().count() as u64 == dim && values().all(|value| value.parse::<f32>().is_ok())
}

/// The word of a row. Some of GloVe's have spaces, as `. . .` does, so it runs up to the first
/// number.
pub(super) fn word_of(line: &str) -> &str {
    let first = first_field(line);
    let mut end = first.len();
    while let Some(rest) = line[end..].strip_prefix(' ') {
        let next = first_field(rest);
        // A decimal comma ends the word too, so that it is reported as a bad number.
        if next.is_empty() || next.replace(',', ".").parse::<f32>().is_ok() {
            break;
        }
        end += 1 + next.len();
    }
    if end == line.len() {
        first
    } else {
        &line[..end]
    }
}

/// The number of fields after a row's word.
pub(super) fn count_values(line: &str) -> usize {
    fields(&line[word_of(line).len()..]).count()
}

/// Fills `row` with the numbers of a line, or says what is wrong with it.
pub(super) fn parse_values(line: &str, row: &mut [f32]) -> Result<(), String> {
    let mut offset = word_of(line).len();
    if offset > MAX_WORD {
        return Err(format!(
            "its word is over the limit of 10,000 bytes; {ROW_LAYOUT}"
        ));
    }
    let bytes = line.as_bytes();
    let is_separator = |byte: &u8| matches!(byte, b' ' | b'\t');
    let mut found = 0;
    while offset < bytes.len() {
        if is_separator(&bytes[offset]) {
            offset += 1;
            continue;
        }
        match fast_float2::parse_partial::<f32, _>(&bytes[offset..]) {
            Ok((value, length))
                if value.is_finite() && bytes.get(offset + length).is_none_or(is_separator) =>
            {
                if let Some(cell) = row.get_mut(found) {
                    *cell = value;
                }
                offset += length + 1;
                found += 1;
            }
            _ => {
                let field = excerpt(first_field(&line[offset..]));
                return Err(format!("{field} is not a finite number; {ROW_LAYOUT}"));
            }
        }
    }
    if found != row.len() {
        let dim = row.len();
        let remedy = "fix the row, or leave it out with `vectors convert --lenient`";
        return Err(format!(
            "has {found} values where the first line sets {dim}; {remedy}"
        ));
    }
    Ok(())
}

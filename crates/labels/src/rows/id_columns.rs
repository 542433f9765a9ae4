//! Finds the columns that hold ids, and so the one that holds the tokens.

use phrasemark_table::RowKind;

use super::sample::TokenSample;
use super::schema::Schema;

/// A column that is no number needs this many rows to show that it is constant within sentences.
const MIN_ROWS_FOR_TEXT_IDS: usize = 10;
/// A column of one value, or of integers alone, holds no tokens if it has this many rows.
const MIN_ROWS_FOR_PLAIN_IDS: usize = 3;

/// The tokens are in the `named` column, or else in the first that holds neither tags nor ids.
pub(super) fn choose_token_column(
    sample: &TokenSample,
    named: Option<usize>,
    unassigned: &[usize],
    schema: &mut Schema,
) {
    let without_ids = unassigned
        .iter()
        .find(|index| ids_in(sample, **index).is_none());
    let detected = without_ids.or(unassigned.first()).copied();
    if let Some(index) = named.or(detected) {
        schema.token = index;
    } else if !schema.holds_tags(0) && ids_in(sample, 0).is_some() {
        schema.column_problem = Some(format!(
            "has no column of tokens, since {} holds ids; add one, or name it with --token-column",
            sample.layout.column_name(0)
        ));
    }
}

/// Finds the columns that number tokens and sentences, and whether blank rows end sentences too.
pub(super) fn choose_id_columns(sample: &TokenSample, unassigned: &[usize], schema: &mut Schema) {
    let token = schema.token;
    let named = schema.sentence_ids.first().copied();
    for &index in unassigned.iter().filter(|index| **index < token) {
        match ids_in(sample, index) {
            Some(Ids::Tokens) => schema.token_number = Some(index),
            Some(Ids::Sentences) if named.is_none() => schema.sentence_ids.push(index),
            _ => {}
        }
    }
    if let Some(index) = named {
        schema.ignores_blank_rows = SentenceBreaks::count(sample, index).by_id_alone > 0;
        return;
    }

    let makes_most_breaks = |index: usize| SentenceBreaks::count(sample, index).are_mostly_by_id();
    if !schema.sentence_ids.is_empty() {
        schema.ignores_blank_rows = schema.sentence_ids.iter().copied().any(makes_most_breaks);
        return;
    }
    // After the tokens, a number may be a feature. It counts sentences only if it makes most
    // breaks.
    for &index in unassigned.iter().filter(|index| **index > token) {
        if counts_sentences(&sample.column(index)) && makes_most_breaks(index) {
            schema.sentence_ids.push(index);
            schema.ignores_blank_rows = true;
            return;
        }
    }
}

/// What a column's ids count, or `None` if it does not hold ids.
fn ids_in(sample: &TokenSample, index: usize) -> Option<Ids> {
    let rows = sample.all_rows.iter();
    let all_cells: Vec<&str> = rows
        .filter_map(|row| row.get(index))
        .map(AsRef::as_ref)
        .collect();
    Ids::of(&all_cells).or_else(|| Ids::of(&sample.column(index)))
}

/// Whether the cells are integers that repeat, rise, and never fall.
fn counts_sentences(cells: &[&str]) -> bool {
    let numbers: Result<Vec<u64>, _> = cells.iter().map(|cell| cell.parse()).collect();
    let rises = numbers.is_ok_and(|all| all.is_sorted() && all.first() != all.last());
    rises && Ids::of(cells) == Some(Ids::Sentences)
}

/// What a column of ids counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ids {
    /// The tokens of each sentence, or all the rows.
    Tokens,
    /// Sentences: the id repeats, or is empty, until the next sentence.
    Sentences,
    /// Something else, such as offsets.
    Other,
}

impl Ids {
    /// What a column's ids count, or `None` if it does not hold ids.
    fn of(cells: &[&str]) -> Option<Self> {
        let mut increments = 0;
        let mut repeats = 0;
        for &[previous, cell] in cells.array_windows() {
            increments += usize::from(is_increment(previous, cell));
            repeats += usize::from(cell.is_empty() || cell == previous);
        }
        let rows = cells.len();

        let is_numbered =
            |cell: &&str| cell.is_empty() || cell.ends_with(|c: char| c.is_ascii_digit());
        if !cells.iter().all(is_numbered) {
            let mostly_repeats = rows >= MIN_ROWS_FOR_TEXT_IDS && 3 * repeats > 2 * rows;
            let has_one_value = rows >= MIN_ROWS_FOR_PLAIN_IDS && repeats + 1 == rows;
            return (mostly_repeats || has_one_value).then_some(Self::Sentences);
        }
        let are_integers = cells.iter().all(|cell| cell.parse::<u64>().is_ok());
        match cells {
            [] => None,
            [only] => matches!(*only, "0" | "1").then_some(Self::Tokens),
            _ if increments > repeats => Some(Self::Tokens),
            _ if repeats > 0 => Some(Self::Sentences),
            _ if are_integers && rows >= MIN_ROWS_FOR_PLAIN_IDS => Some(Self::Other),
            _ => (rows >= MIN_ROWS_FOR_TEXT_IDS).then_some(Self::Other),
        }
    }
}

/// Whether both cells are integers, and the second is one more than the first.
fn is_increment(previous: &str, cell: &str) -> bool {
    match (previous.parse::<u64>(), cell.parse::<u64>()) {
        (Ok(previous), Ok(number)) => previous.checked_add(1) == Some(number),
        _ => false,
    }
}

/// How often a sample's sentences are separated in each way, given a column of ids.
#[derive(Default)]
struct SentenceBreaks {
    /// The id changes with no blank row between.
    by_id_alone: usize,
    by_blank_row: usize,
}

impl SentenceBreaks {
    /// Counts among the rows of the usual width. An empty cell stands for the id above.
    fn count(sample: &TokenSample, id_column: usize) -> Self {
        let mut breaks = Self::default();
        let mut last_id = None;
        let mut is_after_blank = false;
        for row in sample.candidate.rows() {
            is_after_blank |= row.kind == RowKind::Blank;
            if row.kind != RowKind::Data || row.len() != sample.width {
                continue;
            }
            let cell = row.cell(id_column);
            let id = if cell.is_empty() { last_id } else { Some(cell) };
            if last_id.is_some() {
                if is_after_blank {
                    breaks.by_blank_row += 1;
                } else if id != last_id {
                    breaks.by_id_alone += 1;
                }
            }
            last_id = id;
            is_after_blank = false;
        }
        breaks
    }

    /// Whether ids make at least half of the breaks. If they make fewer, they may be the ids of
    /// joined files.
    fn are_mostly_by_id(&self) -> bool {
        self.by_id_alone > 0 && self.by_id_alone >= self.by_blank_row
    }
}

//! What each column of a sample holds.

use std::collections::BTreeSet;

use phrasemark_table::{Row, RowKind};

use crate::notation::{Notation, TagParser, is_outside, name_of};

/// CoNLL-2000's syntactic chunks, whose column stands before the entities in CoNLL-2003.
const CHUNK_TYPES: [&str; 11] = [
    "ADJP", "ADVP", "CONJP", "INTJ", "LST", "NP", "PP", "PRT", "SBAR", "UCP", "VP",
];
/// A column that is no number needs this many rows to show that it is constant within sentences.
const ROWS_FOR_NAMED_IDS: usize = 10;
/// A column of one value, or of integers alone, holds no tokens if it has this many rows.
const ROWS_FOR_PLAIN_IDS: usize = 3;

/// A column that holds tags.
#[derive(Clone, Debug)]
pub(super) struct TagColumn {
    pub index: usize,
    pub parser: TagParser,
    /// The entity types in the sample.
    pub types: BTreeSet<String>,
}

impl TagColumn {
    /// The column at `index`, whatever its cells are.
    pub fn new(index: usize, cells: &[&str], names: &[String]) -> Self {
        let parser = TagParser::for_sample(cells, names);
        let distinct: BTreeSet<&str> = cells.iter().copied().collect();
        let tags = distinct.into_iter().filter_map(|cell| parser.peek(cell));
        let types = tags
            .map(|tag| tag.kind)
            .filter(|kind| !kind.is_empty())
            .collect();
        Self {
            index,
            parser,
            types,
        }
    }

    /// Whether the cells look like tags. Half is enough, so that a faulty tag gets its own message.
    pub fn fits(&self, cells: &[&str], names: &[String]) -> bool {
        let count = |test: &dyn Fn(&str) -> bool| {
            cells
                .iter()
                .filter(|cell| test(name_of(cell, names)))
                .count()
        };
        let outside = count(&is_outside);
        if 2 * outside >= cells.len().max(1) {
            return true;
        }
        let tags = count(&|cell| self.parser.peek(cell).is_some());
        // Any word could be a bare type, so those need an `O` among them, and must repeat.
        if self.parser.notation() == Some(&Notation::Bare) {
            return outside > 0 && tags == cells.len() && self.types.len() <= 2 + cells.len() / 4;
        }
        2 * tags >= cells.len().max(1)
    }

    pub fn holds_chunks(&self) -> bool {
        !self.types.is_empty()
            && self
                .types
                .iter()
                .all(|kind| CHUNK_TYPES.contains(&kind.as_str()))
    }
}

/// What a column of ids counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ids {
    /// The tokens of each sentence, or all the rows.
    Tokens,
    /// Sentences: the id repeats, or is empty, until the next sentence.
    Sentences,
    /// Something else, such as offsets.
    Other,
}

impl Ids {
    /// What a column's ids count, or `None` if it does not hold ids.
    pub fn of(cells: &[&str]) -> Option<Self> {
        let mut steps = 0;
        let mut repeats = 0;
        for pair in cells.windows(2) {
            let next_number = pair[0]
                .parse::<u64>()
                .ok()
                .and_then(|number| number.checked_add(1));
            steps += usize::from(next_number.is_some() && pair[1].parse().ok() == next_number);
            repeats += usize::from(pair[1].is_empty() || pair[1] == pair[0]);
        }
        let is_id = |cell: &&str| cell.is_empty() || cell.ends_with(|c: char| c.is_ascii_digit());
        if !cells.iter().all(is_id) {
            let is_constant = cells.len() >= ROWS_FOR_NAMED_IDS && 3 * repeats > 2 * cells.len();
            let has_one_value = cells.len() >= ROWS_FOR_PLAIN_IDS && repeats + 1 == cells.len();
            return (is_constant || has_one_value).then_some(Self::Sentences);
        }
        let are_integers = cells.iter().all(|cell| cell.parse::<u64>().is_ok());
        match cells {
            [] => None,
            [only] => matches!(*only, "0" | "1").then_some(Self::Tokens),
            _ if steps > repeats => Some(Self::Tokens),
            _ if repeats > 0 => Some(Self::Sentences),
            _ if are_integers && cells.len() >= ROWS_FOR_PLAIN_IDS => Some(Self::Other),
            _ => (cells.len() >= ROWS_FOR_NAMED_IDS).then_some(Self::Other),
        }
    }
}

/// Whether the cells are integers that repeat, rise, and never fall.
pub(super) fn counts_sentences(cells: &[&str]) -> bool {
    let numbers: Option<Vec<u64>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    let rises = numbers.is_some_and(|all| all.is_sorted() && all.first() != all.last());
    rises && Ids::of(cells) == Some(Ids::Sentences)
}

/// How often a sample's sentences are parted in each way, given a column of ids.
#[derive(Default)]
pub(super) struct SentenceBreaks {
    /// The id changes with no blank row between.
    pub by_id_alone: usize,
    by_blank_row: usize,
}

impl SentenceBreaks {
    /// Counts among the rows that have `width` cells. An empty cell stands for the id above.
    pub fn count(rows: &[Row], width: usize, id_column: usize) -> Self {
        let mut breaks = Self::default();
        let mut last_id = None;
        let mut is_after_blank = false;
        for row in rows {
            is_after_blank |= row.kind == RowKind::Blank;
            if row.kind != RowKind::Data || row.len() != width {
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

    /// Whether ids make at least half of the breaks. If they make fewer, they may be the ids of joined files.
    pub fn are_mostly_by_id(&self) -> bool {
        self.by_id_alone > 0 && self.by_id_alone >= self.by_blank_row
    }
}

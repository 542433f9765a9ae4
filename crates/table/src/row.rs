//! One row of a table.

use csv::StringRecord;

/// A row's part in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowKind {
    /// A row of the table proper.
    Data,
    /// An empty line, or a row whose cells are all empty, such as `,,,`.
    #[default]
    Blank,
    /// A comment.
    Comment,
    /// A line above the table, such as a title or Excel's `sep=;`.
    Title,
    /// The row that names the columns, or a repeat of it where files were joined.
    Header,
}

/// A row, with its empty cells kept in place.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The number of its first line, from 1.
    pub number: u64,
    /// Its part in the file.
    pub kind: RowKind,
    /// The row as written, with `\n` between its lines and no line end.
    pub text: String,
    pub(crate) record: StringRecord,
}

impl Row {
    /// The number of cells, empty ones included.
    pub fn len(&self) -> usize {
        self.record.len()
    }

    /// Whether the row has no cells at all.
    pub fn is_empty(&self) -> bool {
        self.record.is_empty()
    }

    /// The number of cells up to the last one that is not empty.
    pub fn filled_len(&self) -> usize {
        let last_filled = self.cells().rposition(|cell| !cell.is_empty());
        last_filled.map_or(0, |index| index + 1)
    }

    /// A cell, counted from 0, without the ASCII white space round it. It is empty past the row's
    /// end.
    pub fn cell(&self, index: usize) -> &str {
        self.raw_cell(index).trim_ascii()
    }

    /// A cell with its white space.
    pub fn raw_cell(&self, index: usize) -> &str {
        self.record.get(index).unwrap_or_default()
    }

    /// Every cell, trimmed.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.cell(index))
    }

    /// The number of cells that are not empty.
    pub(crate) fn filled_count(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

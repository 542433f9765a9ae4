//! The rows of tokens in a sample, as one candidate layout splits them.

use phrasemark_io::Result;
use phrasemark_table::internal::commonest;
use phrasemark_table::{Candidate, Column, Layout, Separator};

use super::cells::{self, Cells};
use crate::request::Request;

pub(super) struct TokenSample<'a> {
    pub candidate: &'a Candidate<'a>,
    pub layout: &'a Layout,
    pub request: &'a Request,
    /// The commonest number of cells in a row.
    pub width: usize,
    /// The rows of that width.
    pub regular_rows: Vec<Cells<'a>>,
    /// Those and the rows of other widths, in order. Ids count them all.
    pub all_rows: Vec<Cells<'a>>,
    /// Whether the words after a tag are the rest of its type.
    pub joins_types: bool,
}

impl<'a> TokenSample<'a> {
    pub fn new(candidate: &'a Candidate<'a>, request: &'a Request) -> Self {
        let layout = candidate.layout;
        let mut rows = token_rows(candidate);
        // A tab is never part of a type.
        let has_tabs = candidate.data().any(|row| row.text.contains('\t'));
        let joins_types = *layout.separator() == Separator::Spaces
            && !has_tabs
            && cells::has_types_with_spaces(&rows);
        if joins_types {
            rows = rows.into_iter().map(cells::join_types).collect();
        }

        let width = commonest(rows.iter().map(Vec::len)).unwrap_or_else(|| candidate.width());
        let mut regular_rows = rows.clone();
        regular_rows.retain(|row| row.len() == width);
        rows.retain(|row| row.len() == width || (row.len() > 1 && !starts_with_hash(row)));
        Self {
            candidate,
            layout,
            request,
            width,
            regular_rows,
            all_rows: rows,
            joins_types,
        }
    }

    /// One column's cells in the regular rows.
    pub fn column(&self, index: usize) -> Vec<&str> {
        self.regular_rows.iter().map(|row| &*row[index]).collect()
    }

    /// The first of `names` in the header.
    pub fn named_column(&self, names: &[&str]) -> Option<usize> {
        self.layout
            .find_any(names)
            .filter(|index| *index < self.width)
    }

    /// The column that the user chose, or else the first of `names` in the header.
    pub fn chosen_column(&self, chosen: &Option<Column>, names: &[&str]) -> Result<Option<usize>> {
        match chosen {
            Some(column) => self.layout.find(column, self.width).map(Some),
            None => Ok(self.named_column(names)),
        }
    }
}

/// The rows of data, without document markers and what seem to be comments.
fn token_rows<'a>(candidate: &Candidate<'a>) -> Vec<Cells<'a>> {
    // If every row starts with `#`, then they are no comments.
    let may_have_comments = candidate.data().any(|row| !row.text.starts_with('#'));
    let mut rows = Vec::new();
    for row in candidate.data() {
        if may_have_comments && row.text.starts_with("# ") {
            continue;
        }
        let cells = cells::split(row, candidate.layout.separator());
        if !cells.iter().any(|cell| cells::is_document_marker(cell)) {
            rows.push(cells);
        }
    }
    // Among numbered tokens, a row that starts with `#` is a comment, whatever its width.
    if may_have_comments
        && rows
            .iter()
            .all(|row| starts_with_hash(row) || is_numbered(row))
    {
        rows.retain(is_numbered);
    }
    rows
}

fn starts_with_hash(row: &Cells) -> bool {
    row.first().is_some_and(|cell| cell.starts_with('#'))
}

fn is_numbered(row: &Cells) -> bool {
    row.first().is_some_and(|cell| cell.parse::<u64>().is_ok())
}

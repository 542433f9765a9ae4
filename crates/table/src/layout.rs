//! How one file's lines become rows and cells.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result, excerpt, suggestion};

use crate::{Column, Comments, LineBreaks, Quotes, Row, RowKind, Separator};

/// The layout of a table.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) path: PathBuf,
    pub(crate) separator: Separator,
    pub(crate) quotes: Option<Quotes>,
    pub(crate) comments: Comments,
    pub(crate) line_breaks: LineBreaks,
    /// The number of the last line of the title, or 0 if there is none.
    pub(crate) title_end: u64,
    pub(crate) header: Option<Row>,
}

/// A column's name without its case and punctuation, so that `Sentence 1` is `sentence_1`.
fn fold_name(name: &str) -> String {
    name.chars()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

impl Layout {
    /// The file's name in messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The column separator.
    pub fn separator(&self) -> &Separator {
        &self.separator
    }

    /// What a double quote means, or `None` until a cell has started with one.
    pub fn quotes(&self) -> Option<Quotes> {
        self.quotes
    }

    /// Which lines are comments.
    pub fn comments(&self) -> Comments {
        self.comments
    }

    /// The row that names the columns.
    pub fn header(&self) -> Option<&Row> {
        self.header.as_ref()
    }

    /// The index, from 0, of a column that the user chose in a table of `width` columns.
    pub fn find(&self, column: &Column, width: usize) -> Result<usize> {
        match (column, &self.header) {
            (Column::Number(number), _) if (1..=width).contains(number) => Ok(number - 1),
            (Column::Number(number), _) => {
                let problem =
                    format!("has no column {number}; they are numbered from 1 to {width}");
                Err(Error::in_file(&self.path, problem))
            }
            (Column::Name(name), None) => {
                let problem = format!(
                    "has no header row to name a column {}; give a number from 1",
                    excerpt(name)
                );
                Err(Error::in_file(&self.path, problem))
            }
            (Column::Name(name), Some(header)) => {
                let exact = header.cells().position(|cell| cell == name);
                exact.or_else(|| self.find_any(&[name.as_str()])).ok_or_else(|| {
                    let hint = suggestion(name, header.cells());
                    let name = excerpt(name);
                    self.error(
                        header,
                        format!("names no column {name}; give one of its names, or a number from 1{hint}"),
                    )
                })
            }
        }
    }

    /// The index of the first of `names` that the header has. Case, spaces and punctuation are ignored.
    pub fn find_any(&self, names: &[&str]) -> Option<usize> {
        let header: Vec<String> = self.header.as_ref()?.cells().map(fold_name).collect();
        let mut names = names
            .iter()
            .map(|name| fold_name(name))
            .filter(|name| !name.is_empty());
        names.find_map(|name| header.iter().position(|cell| *cell == name))
    }

    /// Names a column for a message, by its number and any name that it has.
    pub fn column_name(&self, index: usize) -> String {
        let name = self
            .header
            .as_ref()
            .map(|header| header.cell(index))
            .filter(|name| !name.is_empty());
        match name {
            Some(name) => format!("column {} ({})", index + 1, excerpt(name)),
            None => format!("column {}", index + 1),
        }
    }

    /// Logs the layout in one line. `columns` says what the caller takes from which column.
    pub fn announce(&self, columns: &str) {
        let mut parts = vec![self.separator.describe()];
        match self.quotes {
            Some(Quotes::Csv) => parts.push("CSV quoting".into()),
            Some(Quotes::Text) => parts.push("quotes as text".into()),
            None => {}
        }
        if self.title_end > 0 {
            log::warn!(
                "{}:{}: skipped as a title, with any lines above it",
                self.path.display(),
                self.title_end
            );
        }
        match &self.header {
            Some(header) => parts.push(format!("a header on line {}", header.number)),
            None => parts.push("no header".into()),
        }
        log::info!("{}: {}; {columns}", self.path.display(), parts.join(", "));
    }

    /// A cell as it must be written for this layout to read it back.
    pub fn quote<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        let is_csv = self
            .quotes
            .map_or(self.separator.implies_csv(), |quotes| quotes == Quotes::Csv);
        if is_csv && (cell.contains(['"', '\n', '\r']) || cell.contains(self.separator.as_str())) {
            Cow::Owned(format!("\"{}\"", cell.replace('"', "\"\"")))
        } else {
            Cow::Borrowed(cell)
        }
    }

    /// An error that names this file and a row's line.
    pub fn error(&self, row: &Row, problem: impl Into<String>) -> Error {
        Error::at_line(&self.path, row.number, problem)
    }

    pub(crate) fn kind_of(&self, row: &Row) -> RowKind {
        if self.comments.matches(&row.text) {
            RowKind::Comment
        } else if row.filled_len() == 0 {
            RowKind::Blank
        } else if row.number <= self.title_end {
            RowKind::Title
        } else if self.is_header(row) {
            RowKind::Header
        } else {
            RowKind::Data
        }
    }

    fn is_header(&self, row: &Row) -> bool {
        let Some(header) = &self.header else {
            return false;
        };
        // In a table of one column, the column's name may well be a value too.
        row.number == header.number || (row.cells().eq(header.cells()) && header.filled_count() > 1)
    }
}

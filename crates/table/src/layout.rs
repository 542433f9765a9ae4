//! How one file's lines become rows and cells.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{excerpt, suggestion};
use phrasemark_io::{Error, Result};

use crate::choices::{Column, Comments, LineBreaks, Quotes};
use crate::row::{Row, RowKind};
use crate::separator::Separator;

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
        match column {
            Column::Number(number) if (1..=width).contains(number) => Ok(number - 1),
            Column::Number(number) => {
                let problem =
                    format!("has no column {number}; they are numbered from 1 to {width}");
                Err(Error::in_file(&self.path, problem))
            }
            Column::Name(name) => self.find_by_name(name),
        }
    }

    /// An exact match comes before one that ignores case, spaces and punctuation.
    fn find_by_name(&self, name: &str) -> Result<usize> {
        let Some(header) = &self.header else {
            let problem = format!(
                "has no header row to name a column {}; give a number from 1",
                excerpt(name)
            );
            return Err(Error::in_file(&self.path, problem));
        };
        let exact = header.cells().position(|cell| cell == name);
        if let Some(index) = exact.or_else(|| self.find_any(&[name])) {
            return Ok(index);
        }
        let problem = format!(
            "names no column {}; give one of its names, or a number from 1{}",
            excerpt(name),
            suggestion(name, header.cells())
        );
        Err(self.error(header, problem))
    }

    /// The index of the first of `names` that the header has. Case, spaces and punctuation are
    /// ignored.
    pub fn find_any(&self, names: &[&str]) -> Option<usize> {
        let header: Vec<String> = self.header.as_ref()?.cells().map(fold_name).collect();
        for name in names {
            let name = fold_name(name);
            if !name.is_empty()
                && let Some(index) = header.iter().position(|cell| *cell == name)
            {
                return Some(index);
            }
        }
        None
    }

    /// Names a column for a message, by its number and any name that it has.
    pub fn column_name(&self, index: usize) -> String {
        let number = index + 1;
        let name = self.header.as_ref().map_or("", |header| header.cell(index));
        if name.is_empty() {
            format!("column {number}")
        } else {
            format!("column {number} ({})", excerpt(name))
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
        let is_csv = match self.quotes {
            Some(quotes) => quotes == Quotes::Csv,
            None => self.separator.implies_csv(),
        };
        let needs_quotes =
            cell.contains(['"', '\n', '\r']) || cell.contains(self.separator.as_str());
        if is_csv && needs_quotes {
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
        if row.number == header.number {
            return true;
        }
        // Joined files repeat their header. In a table of one column, its name may be a value too.
        row.cells().eq(header.cells()) && header.filled_count() > 1
    }
}

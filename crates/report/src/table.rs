//! A table as data, before any format is chosen for it.

use phrasemark_io::internal::thousands;

use crate::inference::Interval;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    /// Text that may come from a user, so every format escapes it.
    Text(String),
    /// A number that is shown to two decimals.
    Score(f64),
    /// A number that is shown with its sign.
    Difference(f64),
    Interval(Interval),
    PValue(f64),
    /// The score of every seed.
    Scores(Vec<f64>),
    Count(u64),
    Missing,
}

impl Cell {
    pub fn count(count: usize) -> Self {
        Self::Count(count as u64)
    }

    pub fn yes_or_no(answer: bool) -> Self {
        Self::from(if answer { "yes" } else { "no" })
    }

    pub fn is_number(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::Scores(_) | Self::Missing)
    }

    /// The cell as people read it, before escaping.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Score(value) => format!("{value:.2}"),
            Self::Difference(value) => format!("{value:+.2}"),
            Self::Interval(Interval { low, high }) => format!("{low:+.2} to {high:+.2}"),
            Self::PValue(p) if *p < 0.001 => "under 0.001".into(),
            Self::PValue(p) => format!("{p:.3}"),
            Self::Scores(values) => {
                let scores: Vec<String> =
                    values.iter().map(|value| format!("{value:.2}")).collect();
                scores.join(" ")
            }
            Self::Count(count) => thousands(*count),
            Self::Missing => "n/a".into(),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<Option<u64>> for Cell {
    fn from(count: Option<u64>) -> Self {
        count.map_or(Self::Missing, Self::Count)
    }
}

impl From<Option<f64>> for Cell {
    fn from(score: Option<f64>) -> Self {
        score.map_or(Self::Missing, Self::Score)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// The stem of its files' names.
    pub id: String,
    pub title: String,
    pub caption: String,
    pub columns: Vec<String>,
    /// Each row has a cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(id: &str, title: &str, caption: &str) -> Self {
        Self {
            id: id.into(),
            title: title.into(),
            caption: caption.into(),
            columns: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Leaves out each column that has only empty text.
    pub fn without_blank_columns(mut self) -> Self {
        let blank = Cell::from("");
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[column] == blank) {
                self.columns.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    /// Appends columns.
    pub fn with_columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns.extend(names.into_iter().map(Into::into));
        self
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| &row[index])
    }

    /// Whether a column holds numbers, which are aligned to the right.
    pub fn is_numeric(&self, index: usize) -> bool {
        self.column(index).any(Cell::is_number)
    }
}

//! A table as data, before any format is chosen for it.

use phrasemark_io::thousands;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    /// Anyone's text; every format escapes it.
    Text(String),
    /// Shown to two decimals.
    Score(f64),
    /// A difference, shown with its sign.
    Signed(f64),
    Interval([f64; 2]),
    /// A p-value.
    Chance(f64),
    Scores(Vec<f64>),
    Count(u64),
    Missing,
}

impl Cell {
    pub fn is_number(&self) -> bool {
        matches!(
            self,
            Self::Score(_) | Self::Count(_) | Self::Signed(_) | Self::Interval(_) | Self::Chance(_)
        )
    }

    /// As people read it, before escaping.
    pub fn shown(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Score(value) => format!("{value:.2}"),
            Self::Signed(value) => format!("{value:+.2}"),
            Self::Interval([low, high]) => format!("{low:+.2} to {high:+.2}"),
            Self::Chance(p) => {
                if *p < 0.001 {
                    "under 0.001".into()
                } else {
                    format!("{p:.3}")
                }
            }
            Self::Scores(values) => values
                .iter()
                .map(|value| format!("{value:.2}"))
                .collect::<Vec<_>>()
                .join(" "),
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
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(id: &str, title: &str, caption: impl Into<String>, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|column| (*column).into()).collect();
        Self {
            id: id.into(),
            title: title.into(),
            caption: caption.into(),
            columns,
            rows: Vec::new(),
        }
    }

    /// Numbers are set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].is_number())
    }
}

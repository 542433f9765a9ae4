//! Reads texts from CSV, TSV and the like.

use std::sync::Arc;
use std::time::Duration;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{
    Candidate, Choices, Column, Fit, Layout, LineBreaks, Overrides, Reader, Row, Sample, Separator,
};

use crate::cells::{is_number, labels_in};
use crate::detect::HEADER_LINES;
use crate::names;
use crate::options::ReadOptions;
use crate::record::{Field, FieldValue, Record};
use crate::roles::{Roles, SampledColumn};
use crate::wanted::{Hints, Need, Wanted};

pub(crate) const SEPARATORS: [Separator; 4] = [
    Separator::Tab,
    Separator::Comma,
    Separator::Semicolon,
    Separator::Bar,
];
/// A column's name has at most this many words.
const MAX_NAME_WORDS: usize = 4;
/// A separator that gives several columns beats one that leaves each line whole.
const SPLIT_BONUS: u32 = 2;

pub(crate) struct TableRecords<'a> {
    reader: Reader<'a>,
    layout: Layout,
    columns: Columns,
    /// Each column's name as a field, if fields are wanted.
    field_names: Vec<Arc<str>>,
    pub hints: Hints,
}

/// What was found under a layout.
struct Columns {
    roles: Roles,
    width: usize,
}

impl Columns {
    /// Whether a row has a usual name in place of each text.
    fn is_named_by(&self, row: &Row) -> bool {
        let texts = &self.roles.texts;
        !texts.is_empty() && texts.iter().all(|&index| names::is_text(row.cell(index)))
    }

    /// A row may lack only cells that have no role, at its end.
    fn fits(&self, row: &Row) -> bool {
        row.filled_len() <= self.width
            && !(row.len()..self.width).any(|index| self.roles.has(index))
    }
}

impl<'a> TableRecords<'a> {
    pub fn new(
        sample: Sample,
        lines: Lines<'a>,
        options: &ReadOptions,
        wanted: &Wanted,
    ) -> Result<Self> {
        let selection = &options.selection;
        let mut separators = SEPARATORS.to_vec();
        // A file of one column is read with the first separator, and its quotes should be CSV's.
        if !sample.lines().any(|line| line.text.contains('\t')) {
            separators.remove(0);
        }
        let choices = Choices {
            separators,
            line_breaks: LineBreaks::AllowedInQuotes,
            overrides: Overrides {
                separator: selection.separator.clone(),
                quotes: selection.quotes,
                header: selection.header,
            },
            ..Choices::default()
        };
        let settled = sample.settle(&choices, |candidate| fit(candidate, options, wanted))?;
        let layout = settled.layout;
        let roles = &settled.columns.roles;
        layout.announce(&roles.describe(|index| layout.column_name(index)));

        let name_of = |index: usize| {
            let name = layout.header()?.cell(index);
            (!name.is_empty()).then(|| name.to_owned())
        };
        let mut field_names: Vec<Arc<str>> = Vec::new();
        if wanted.need == Need::Inputs {
            for index in 0..settled.columns.width {
                let mut name = name_of(index).unwrap_or_else(|| default_name(roles, index));
                while field_names.iter().any(|taken| **taken == name) {
                    name = format!("{name}_{}", index + 1);
                }
                field_names.push(name.into());
            }
        }
        Ok(Self {
            hints: Hints {
                text_columns: roles
                    .texts
                    .iter()
                    .filter_map(|&index| name_of(index))
                    .collect(),
                label_column: roles.label.and_then(name_of),
                label_separator: None,
            },
            reader: Reader::new(sample, lines, layout.clone()),
            layout,
            columns: settled.columns,
            field_names,
        })
    }

    pub fn read(&mut self, label_separator: Option<&str>) -> Result<Option<Record>> {
        let Some(row) = self.reader.read_data()? else {
            return Ok(None);
        };
        if !self.columns.fits(row) {
            let problem = format!(
                "has {} columns where other rows have {}; mend the row, and put quotes round a text \
                 that holds the separator",
                row.len(),
                self.columns.width
            );
            return Err(self.layout.error(row, problem));
        }
        let roles = &self.columns.roles;
        let labels = |index: Option<usize>| {
            index.map_or(Vec::new(), |index| {
                labels_in(row.cell(index), label_separator)
            })
        };
        let fields = self
            .field_names
            .iter()
            .enumerate()
            .map(|(index, name)| Field {
                name: Arc::clone(name),
                value: FieldValue::Text(row.raw_cell(index).into()),
                is_gold: roles.label == Some(index),
            });
        Ok(Some(Record {
            line: row.number,
            texts: roles
                .texts
                .iter()
                .map(|&index| row.cell(index).to_owned())
                .collect(),
            labels: labels(roles.label),
            predicted: labels(roles.predicted),
            id: roles.id.map(|index| row.cell(index).to_owned()),
            fields: fields.collect(),
        }))
    }

    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        self.reader.is_idle(limit)
    }

    pub fn separator(&self) -> &Separator {
        self.layout.separator()
    }
}

/// The name of a column that the file does not name.
pub(crate) fn default_name(roles: &Roles, index: usize) -> String {
    match roles.texts[..] {
        [text] if text == index => "text".into(),
        [first, _] if first == index => "text1".into(),
        [_, second] if second == index => "text2".into(),
        _ if roles.label == Some(index) => "label".into(),
        _ => format!("column{}", index + 1),
    }
}

/// Finds the columns in a candidate layout, and scores how well its rows fit them.
fn fit(candidate: &Candidate, options: &ReadOptions, wanted: &Wanted) -> Result<Fit<Columns>> {
    let layout = candidate.layout;
    let width = layout.header().map_or(candidate.width(), Row::len);
    check_header(candidate, options, wanted)?;
    let find = |column: &Column| {
        let blame_header = |error| match (error, layout.header()) {
            (
                Error::Input {
                    line: None,
                    problem,
                    ..
                },
                Some(header),
            ) => layout.error(header, problem),
            (error, _) => error,
        };
        layout.find(column, width).map_err(blame_header)
    };
    let selection = &options.selection;
    let chosen = Roles {
        texts: selection
            .text_columns
            .iter()
            .map(find)
            .collect::<Result<_>>()?,
        label: selection.label_column.as_ref().map(find).transpose()?,
        predicted: options.predicted_column.as_ref().map(find).transpose()?,
        id: None,
    };
    let sampled: Vec<SampledColumn> = (0..width)
        .map(|index| sample_column(candidate.data(), layout.header(), index))
        .collect();
    let roles = chosen
        .complete(&sampled, wanted)
        .map_err(|problem| match layout.header() {
            Some(header) => layout.error(header, problem),
            None => candidate.error(problem),
        })?;
    let columns = Columns { roles, width };
    // Titles and a header fit any columns, so a layout that takes them for data must lose by them.
    let first_lines = candidate
        .data()
        .take(HEADER_LINES)
        .last()
        .map_or(0, |row| row.number);
    let is_heading = |row: &Row| {
        let is_title = width > 1 && row.filled_len() == 1;
        row.number <= first_lines && (is_title || columns.is_named_by(row))
    };
    let score = candidate.score(|row| columns.fits(row) && !is_heading(row))
        + SPLIT_BONUS * u32::from(width > 1);
    Ok(Fit { score, columns })
}

fn sample_column<'a>(
    rows: impl Iterator<Item = &'a Row>,
    header: Option<&'a Row>,
    index: usize,
) -> SampledColumn<'a> {
    SampledColumn {
        name: header.map(|header| header.cell(index)),
        cells: rows
            .map(|row| row.cell(index))
            .filter(|cell| !cell.is_empty())
            .collect(),
    }
}

/// Refuses a candidate that takes data for a header, or a header for data.
fn check_header(candidate: &Candidate, options: &ReadOptions, wanted: &Wanted) -> Result<()> {
    if options.selection.header.is_some() {
        return Ok(());
    }
    let header = candidate.layout.header();
    let Some(first) = header.or(candidate.data().next()) else {
        return Ok(());
    };
    let is_named = options.selection.expects_header()
        || matches!(options.predicted_column, Some(Column::Name(_)));
    let is_header = is_named || looks_like_header(first, candidate, wanted);
    if is_header == header.is_some() {
        return Ok(());
    }
    let problem = "is unclear about its header row; say whether it has one with --header";
    Err(Error::in_file(candidate.layout.path(), problem))
}

/// A header has short names that no row repeats. They are usual names, or else they stand above a
/// column of labels and a column of longer texts.
fn looks_like_header(first: &Row, candidate: &Candidate, wanted: &Wanted) -> bool {
    let is_copy =
        |row: &Row| row.number == first.number || first.len() > 1 && row.cells().eq(first.cells());
    let rows = candidate.data().filter(|row| !is_copy(row));
    let words = |cell: &str| cell.split_whitespace().count();
    let mut has_known_name = false;
    let mut has_labels = false;
    let mut has_longer_texts = false;
    for (index, name) in first.cells().enumerate() {
        let column = sample_column(rows.clone(), None, index);
        if words(name) > MAX_NAME_WORDS || is_number(name) || column.cells.contains(&name) {
            return false;
        }
        let hints = &wanted.hints;
        let mut hinted = hints.text_columns.iter().chain(&hints.label_column);
        if hinted.any(|hint| names::is_same(hint, name)) {
            return true;
        }
        if wanted.knows_label(name) {
            return false;
        }
        has_known_name |= names::is_known(name);
        has_labels |= column.repeats();
        let longer = column.cells.iter().filter(|cell| words(cell) > words(name));
        has_longer_texts |= 4 * longer.count() > 3 * column.cells.len();
    }
    has_known_name || has_labels && has_longer_texts
}

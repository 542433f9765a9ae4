//! Chooses a layout: proposes each one that a sample allows, and keeps the one that the caller scores highest.

use std::collections::BTreeMap;

use phrasemark_io::{Error, Result, excerpt};

use crate::quoting::Evidence;
use crate::{Choices, Comments, Header, Layout, Parser, Quotes, Row, RowKind, Sample, Separator};

/// The most rows above a table that can be its title.
const MAX_TITLE_ROWS: usize = 5;

/// A sample as one layout reads it.
pub struct Candidate<'a> {
    /// The layout.
    pub layout: &'a Layout,
    rows: &'a [Row],
}

impl<'a> Candidate<'a> {
    /// The sample's rows, of every kind.
    pub fn rows(&self) -> &'a [Row] {
        self.rows
    }

    /// The sample's rows of data.
    pub fn data(&self) -> impl Iterator<Item = &'a Row> + Clone + use<'a> {
        data_of(self.rows)
    }

    /// How many of a column's cells pass a test.
    pub fn count(&self, column: usize, test: impl Fn(&str) -> bool) -> usize {
        self.data().filter(|row| test(row.cell(column))).count()
    }

    /// Whether at least half of a column's cells pass a test. A few faulty cells then get their own message.
    pub fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.count(column, test) >= self.data().count().max(1)
    }

    /// A score that falls with each row of data that `fits` refuses, and with each line of a title. A header, which the
    /// caller has checked, raises it, and so does any separator but spaces.
    pub fn score(&self, fits: impl Fn(&Row) -> bool) -> u32 {
        const FULL_SCORE: u32 = 1_000_000;
        let titles = self
            .rows
            .iter()
            .filter(|row| row.kind == RowKind::Title)
            .count() as u32;
        let faulty = self.data().filter(|row| !fits(row)).count() as u32;
        let header = u32::from(self.layout.header().is_some());
        FULL_SCORE + 10 * header + u32::from(*self.layout.separator() != Separator::Spaces)
            - 4 * titles
            - 8 * faulty
    }

    /// An error about the first row of data, or about the file if it has none.
    pub fn error(&self, problem: impl Into<String>) -> Error {
        Error::Input {
            path: self.layout.path().into(),
            line: self.data().next().map(|row| row.number),
            problem: problem.into(),
        }
    }

    /// The commonest number of cells in a row of data, or the header's if there is no data.
    pub fn width(&self) -> usize {
        commonest(self.data().map(Row::len))
            .or(self.layout.header().map(Row::len))
            .unwrap_or(0)
    }
}

/// How well a candidate suits the content that the caller expects.
#[derive(Clone, Debug)]
pub struct Fit<T> {
    /// Higher is better.
    pub score: u32,
    /// What the caller found, such as which column is which.
    pub columns: T,
}

/// The layout that was chosen.
#[derive(Clone, Debug)]
pub struct Settled<T> {
    /// The layout.
    pub layout: Layout,
    /// What the caller found under it.
    pub columns: T,
}

fn data_of(rows: &[Row]) -> impl Iterator<Item = &Row> + Clone {
    rows.iter().filter(|row| row.kind == RowKind::Data)
}

/// The most frequent value, and the largest of those on a tie.
pub fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0_usize) += 1;
    }
    counts
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(value, _)| value)
}

/// The sample split into cells, before any title or header is set apart.
struct Split {
    layout: Layout,
    rows: Vec<Row>,
    evidence: Evidence,
}

impl Split {
    /// The percentage of rows that have the commonest width, or 0 if there is only one column.
    fn regularity(&self) -> usize {
        let widths = || data_of(&self.rows).map(Row::len);
        match commonest(widths()) {
            Some(width) if width > 1 => {
                100 * widths().filter(|other| *other == width).count() / widths().count()
            }
            _ => 0,
        }
    }

    /// The lines at which a title may end, starting with no title.
    fn title_ends(&self) -> Vec<u64> {
        let usual = commonest(data_of(&self.rows).map(Row::filled_count)).unwrap_or(0);
        let widest = data_of(&self.rows)
            .map(Row::filled_count)
            .max()
            .unwrap_or(0);
        // In a very short table, the title's rows may outnumber the others.
        let width = if usual == 1 && data_of(&self.rows).count() <= 2 * MAX_TITLE_ROWS {
            widest
        } else {
            usual
        };
        let mut ends = vec![self.layout.title_end];
        let data = self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.kind == RowKind::Data);
        for (index, row) in data.take(MAX_TITLE_ROWS) {
            let stands_apart = self
                .rows
                .get(index + 1)
                .is_some_and(|next| next.kind == RowKind::Blank);
            let could_be_title =
                row.filled_count() < width || (stands_apart && row.filled_count() > width);
            if !could_be_title || row.text.contains('\n') {
                break;
            }
            ends.push(row.number);
        }
        ends
    }

    /// Sets the title apart, and the header if there is one.
    fn arrange(&mut self, title_end: u64, header: Header) {
        self.layout.title_end = title_end;
        self.layout.header = None;
        if header == Header::Present {
            let first = self
                .rows
                .iter()
                .find(|row| self.layout.kind_of(row) == RowKind::Data);
            self.layout.header = first.map(|row| Row {
                kind: RowKind::Header,
                ..row.clone()
            });
        }
        for row in &mut self.rows {
            row.kind = self.layout.kind_of(row);
        }
    }
}

/// A candidate that the caller accepted.
struct Reading<T> {
    layout: Layout,
    fit: Fit<T>,
    data: Vec<Row>,
}

impl<T> Reading<T> {
    /// The first row that `other` splits into other cells, or does not take for data.
    fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a Row> {
        let is_same = |ours: &Row, theirs: &Row| {
            ours.cells()
                .take(ours.filled_len())
                .eq(theirs.cells().take(theirs.filled_len()))
        };
        let differing = self
            .data
            .iter()
            .zip(&other.data)
            .find(|(ours, theirs)| !is_same(ours, theirs));
        differing
            .map(|(ours, _)| ours)
            .or(self.data.get(other.data.len()))
            .or(other.data.get(self.data.len()))
    }
}

/// Of the reasons why candidates were refused, the one to report if they all are.
#[derive(Default)]
struct Refusal {
    error: Option<Error>,
    regularity: usize,
    line: u64,
}

impl Refusal {
    /// Prefers the split that looks most like a table, and then the candidate that got furthest.
    fn offer(&mut self, error: Error, regularity: usize) {
        let line = match &error {
            Error::Input {
                line: Some(line), ..
            } => *line,
            _ => 0,
        };
        let is_better =
            regularity > self.regularity || (regularity == self.regularity && line > self.line);
        if self.error.is_none() || is_better {
            *self = Self {
                error: Some(error),
                regularity,
                line,
            };
        }
    }
}

impl Sample {
    /// Chooses the layout that `judge` scores highest. An error from `judge` says why a candidate does not fit.
    ///
    /// On a tie the plainer layout wins: the earlier of `choices`, the likelier meaning of quotes, no title and no
    /// header. But a tie between two separators that give different cells is an error, which names both.
    pub fn settle<T>(
        &self,
        choices: &Choices,
        mut judge: impl FnMut(&Candidate) -> Result<Fit<T>>,
    ) -> Result<Settled<T>> {
        let mut refusal = Refusal::default();
        let mut readings = Vec::new();
        for separator in self.separators(choices) {
            let mut splits = Vec::new();
            for comments in &choices.comments {
                match self.splits(&separator, *comments, choices) {
                    Ok(more) => splits.extend(more),
                    Err(error) => refusal.offer(error, 0),
                }
            }
            readings.extend(best_reading(splits, choices, &mut judge, &mut refusal));
        }

        let top_score = readings.iter().map(|reading| reading.fit.score).max();
        let mut best = readings
            .into_iter()
            .filter(|reading| Some(reading.fit.score) == top_score);
        let Some(chosen) = best.next() else {
            return Err(refusal
                .error
                .unwrap_or_else(|| Error::Internal("a table was given no layout to try".into())));
        };
        for rival in best {
            if let Some(row) = chosen.first_difference(&rival) {
                return Err(ambiguity(
                    &chosen.layout,
                    &rival.layout,
                    row,
                    choices.separator_flag,
                ));
            }
        }
        Ok(Settled {
            layout: chosen.layout,
            columns: chosen.fit.columns,
        })
    }

    /// The separator that Excel's `sep=;` names on the first line.
    fn declared_separator(&self) -> Option<Separator> {
        let first = self.line(0)?.text.trim_matches('"');
        let declared = first
            .get(..4)
            .filter(|key| key.eq_ignore_ascii_case("sep="))
            .map(|_| &first[4..])?;
        if declared.chars().count() == 1 {
            declared.parse().ok()
        } else {
            None
        }
    }

    fn separators(&self, choices: &Choices) -> Vec<Separator> {
        if let Some(separator) = choices
            .overrides
            .separator
            .clone()
            .or_else(|| self.declared_separator())
        {
            return vec![separator];
        }
        let occurs = |separator: &&Separator| {
            **separator == Separator::Spaces
                || self
                    .lines()
                    .any(|line| line.text.contains(separator.as_str()))
        };
        let mut separators: Vec<Separator> =
            choices.separators.iter().filter(occurs).cloned().collect();
        if separators.is_empty() {
            separators.extend(choices.separators.first().cloned());
        }
        separators
    }

    /// The sample under each meaning that its quotes can have, the likelier first.
    fn splits(
        &self,
        separator: &Separator,
        comments: Comments,
        choices: &Choices,
    ) -> Result<Vec<Split>> {
        let split_with = |quotes: Option<Quotes>| {
            self.split(Layout {
                path: self.path().into(),
                separator: separator.clone(),
                quotes,
                comments,
                line_breaks: choices.line_breaks,
                title_end: u64::from(self.declared_separator().is_some()),
                header: None,
            })
        };
        if choices.overrides.quotes.is_some() {
            return Ok(vec![split_with(choices.overrides.quotes)?]);
        }
        let Ok(mut as_csv) = split_with(Some(Quotes::Csv)) else {
            return Ok(vec![split_with(Some(Quotes::Text))?]);
        };
        if !as_csv.evidence.has_opening_quote {
            as_csv.layout.quotes = None;
            return Ok(vec![as_csv]);
        }
        let as_text = split_with(Some(Quotes::Text))?;
        Ok(match as_csv.evidence.likelier(separator) {
            Quotes::Csv => vec![as_csv, as_text],
            Quotes::Text => vec![as_text, as_csv],
        })
    }

    fn split(&self, layout: Layout) -> Result<Split> {
        let mut parser = Parser::new(layout.clone());
        let mut rows = Vec::new();
        for line in self.lines() {
            rows.extend(parser.push(line)?.cloned());
        }
        // A sample that is cut short may end inside a cell, but only where other cells are known to be quoted.
        if self.is_whole_file
            || !parser.evidence.has_opening_quote && !layout.separator.implies_csv()
        {
            parser.finish()?;
        }
        let mut evidence = parser.evidence;
        evidence.has_opening_quote |= parser.finish().is_err();
        Ok(Split {
            layout,
            rows,
            evidence,
        })
    }
}

/// The first of the highest-scoring candidates among the splits at one separator.
fn best_reading<T>(
    splits: Vec<Split>,
    choices: &Choices,
    judge: &mut impl FnMut(&Candidate) -> Result<Fit<T>>,
    refusal: &mut Refusal,
) -> Option<Reading<T>> {
    let headers = choices
        .overrides
        .header
        .map_or(vec![Header::Absent, Header::Present], |header| vec![header]);
    let mut best: Option<Reading<T>> = None;
    for mut split in splits {
        let regularity = split.regularity();
        for title_end in split.title_ends() {
            for header in &headers {
                split.arrange(title_end, *header);
                match judge(&Candidate {
                    layout: &split.layout,
                    rows: &split.rows,
                }) {
                    Ok(fit) if best.as_ref().is_none_or(|best| fit.score > best.fit.score) => {
                        let data = data_of(&split.rows).cloned().collect();
                        best = Some(Reading {
                            layout: split.layout.clone(),
                            fit,
                            data,
                        });
                    }
                    Ok(_) => {}
                    Err(error) => refusal.offer(error, regularity),
                }
            }
        }
    }
    best
}

fn ambiguity(chosen: &Layout, rival: &Layout, row: &Row, flag: &str) -> Error {
    let problem = format!(
        "{} can be read as {} or as {}; choose with `{flag} {}` or `{flag} {}`",
        excerpt(&row.text),
        chosen.separator.describe(),
        rival.separator.describe(),
        chosen.separator,
        rival.separator,
    );
    chosen.error(row, problem)
}

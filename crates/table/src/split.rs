//! The ways in which a sample can be split into cells, and its title and header set apart.

use phrasemark_io::Result;

use crate::candidate::{Candidate, commonest, data_rows};
use crate::choices::{Choices, Comments, Header, Quotes};
use crate::layout::Layout;
use crate::parser::Parser;
use crate::quoting::Evidence;
use crate::row::{Row, RowKind};
use crate::sample::Sample;
use crate::separator::Separator;

/// The most rows above a table that can be its title.
const MAX_TITLE_ROWS: usize = 5;

/// The separators that are worth trying on a sample, in order of preference.
pub(crate) fn possible_separators(sample: &Sample, choices: &Choices) -> Vec<Separator> {
    let chosen = choices.overrides.separator.clone();
    if let Some(separator) = chosen.or_else(|| declared_separator(sample)) {
        return vec![separator];
    }
    let mut separators = choices.separators.clone();
    separators.retain(|separator| {
        let occurs = || {
            sample
                .lines()
                .any(|line| line.text.contains(separator.as_str()))
        };
        *separator == Separator::Spaces || occurs()
    });
    if separators.is_empty()
        && let Some(preferred) = choices.separators.first()
    {
        separators.push(preferred.clone());
    }
    separators
}

/// The separator that Excel's `sep=;` names on the first line.
fn declared_separator(sample: &Sample) -> Option<Separator> {
    let first_line = sample.line(0)?.text.trim_matches('"');
    let (key, declared) = first_line.split_once('=')?;
    if !key.eq_ignore_ascii_case("sep") || declared.chars().count() != 1 {
        return None;
    }
    declared.parse().ok()
}

/// A sample that has been split into cells.
pub(crate) struct Split {
    layout: Layout,
    rows: Vec<Row>,
    evidence: Evidence,
}

impl Split {
    /// Splits a sample under each meaning that its quotes can have, the likelier first.
    pub fn by_quoting(
        sample: &Sample,
        separator: &Separator,
        comments: Comments,
        choices: &Choices,
    ) -> Result<Vec<Self>> {
        let split_with = |quotes: Quotes| {
            let layout = Layout {
                path: sample.path().into(),
                separator: separator.clone(),
                quotes: Some(quotes),
                comments,
                line_breaks: choices.line_breaks,
                title_end: u64::from(declared_separator(sample).is_some()),
                header: None,
            };
            Self::new(sample, layout)
        };
        if let Some(quotes) = choices.overrides.quotes {
            return Ok(vec![split_with(quotes)?]);
        }
        let Ok(mut as_csv) = split_with(Quotes::Csv) else {
            return Ok(vec![split_with(Quotes::Text)?]);
        };
        if !as_csv.evidence.has_opening_quote {
            as_csv.layout.quotes = None;
            return Ok(vec![as_csv]);
        }
        let as_text = split_with(Quotes::Text)?;
        Ok(match as_csv.evidence.likelier_meaning(separator) {
            Quotes::Csv => vec![as_csv, as_text],
            Quotes::Text => vec![as_text, as_csv],
        })
    }

    fn new(sample: &Sample, layout: Layout) -> Result<Self> {
        let mut parser = Parser::new(layout.clone());
        let mut rows = Vec::new();
        for line in sample.lines() {
            if let Some(row) = parser.push(line)? {
                rows.push(row.clone());
            }
        }
        // A sample that is cut short may end inside a cell, but only where quoting is to be
        // expected.
        let mut evidence = parser.evidence;
        let expects_quoting = evidence.has_opening_quote || layout.separator.implies_csv();
        if sample.is_whole_file || !expects_quoting {
            parser.finish()?;
        }
        evidence.has_opening_quote |= parser.is_unfinished();
        Ok(Self {
            layout,
            rows,
            evidence,
        })
    }

    pub fn as_candidate(&self) -> Candidate<'_> {
        Candidate {
            layout: &self.layout,
            rows: &self.rows,
        }
    }

    /// The percentage of rows that have the commonest width, or 0 if there is only one column.
    pub fn regularity(&self) -> usize {
        let widths: Vec<usize> = data_rows(&self.rows).map(Row::len).collect();
        let usual = commonest(widths.iter().copied()).unwrap_or(0);
        if usual <= 1 {
            return 0;
        }
        let regular = widths.iter().filter(|width| **width == usual).count();
        100 * regular / widths.len()
    }

    /// The lines at which a title may end, starting with no title.
    pub fn possible_title_ends(&self) -> Vec<u64> {
        let width = self.filled_width();
        let mut ends = vec![self.layout.title_end];
        for (index, row) in self.rows.iter().enumerate() {
            if row.kind != RowKind::Data {
                continue;
            }
            let next_kind = self.rows.get(index + 1).map(|next| next.kind);
            let stands_apart = next_kind == Some(RowKind::Blank);
            let could_be_title =
                row.filled_count() < width || (stands_apart && row.filled_count() > width);
            if !could_be_title || row.text.contains('\n') || ends.len() > MAX_TITLE_ROWS {
                break;
            }
            ends.push(row.number);
        }
        ends
    }

    /// How many filled cells a row of the table proper has.
    fn filled_width(&self) -> usize {
        let counts: Vec<usize> = data_rows(&self.rows).map(Row::filled_count).collect();
        let usual = commonest(counts.iter().copied()).unwrap_or(0);
        // In a very short table, the title's rows may outnumber the others.
        if usual == 1 && counts.len() <= 2 * MAX_TITLE_ROWS {
            return counts.into_iter().max().unwrap_or(usual);
        }
        usual
    }

    /// Sets the title apart, and the header if there is one.
    pub fn set_title_and_header(&mut self, title_end: u64, header: Header) {
        self.layout.title_end = title_end;
        self.layout.header = None;
        let is_data = |row: &&Row| self.layout.kind_of(row) == RowKind::Data;
        if header == Header::Present
            && let Some(first) = self.rows.iter().find(is_data)
        {
            self.layout.header = Some(Row {
                kind: RowKind::Header,
                ..first.clone()
            });
        }
        for row in &mut self.rows {
            row.kind = self.layout.kind_of(row);
        }
    }
}

//! CSV that a spreadsheet opens without running any of it.

use phrasemark_io::{Error, Result};

use crate::table::{Cell, Table};

/// A leading apostrophe keeps text that looks like a formula from being run.
fn guard(text: &str) -> String {
    let risky =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if risky { "'" } else { "" })
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => guard(text),
        Cell::Score(value) | Cell::Signed(value) => crate::rounded(*value).to_string(),
        // In brackets, since a leading minus would start a formula.
        Cell::Interval([low, high]) => {
            format!("[{}, {}]", crate::rounded(*low), crate::rounded(*high))
        }
        Cell::Chance(p) => format!("{p:.2e}"),
        Cell::Scores(values) => {
            let list = values
                .iter()
                .map(f64::to_string)
                .collect::<Vec<_>>()
                .join(" ");
            if values.len() > 1 { guard(&list) } else { list }
        }
        Cell::Count(count) => count.to_string(),
        Cell::Missing => String::new(),
    }
}

/// Each row ends with `source`, so that it still names its profile and data when copied out.
pub(crate) fn table(table: &Table, source: &str) -> Result<Vec<u8>> {
    let header = table
        .columns
        .iter()
        .map(|column| guard(column))
        .chain(["Source".into()])
        .collect::<Vec<_>>();
    let rows = table
        .rows
        .iter()
        .map(|row| row.iter().map(field).chain([guard(source)]).collect());
    let mut writer = csv::Writer::from_writer(Vec::new());
    [header]
        .into_iter()
        .chain(rows)
        .try_for_each(|row| writer.write_record(row))
        .map_err(|error| Error::Internal(error.to_string()))?;
    writer
        .into_inner()
        .map_err(|error| Error::Internal(error.to_string()))
}

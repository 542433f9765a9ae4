//! CSV that a spreadsheet opens without running any of it.

use phrasemark_io::{Error, Result};

use crate::inference::Interval;
use crate::summary::rounded;
use crate::table::{Cell, Table};

/// Each row ends with `source`, so that it still names its profile and data when copied out.
pub(crate) fn table(table: &Table, source: &str) -> Result<Vec<u8>> {
    let mut header: Vec<String> = table.columns.iter().map(|name| escape(name)).collect();
    header.push("Source".into());
    let mut records = vec![header];
    for row in &table.rows {
        let mut record: Vec<String> = row.iter().map(field).collect();
        record.push(escape(source));
        records.push(record);
    }
    serialize(&records)
}

/// Writes records as CSV. If they are structs, their field names are the header.
pub(crate) fn serialize(records: &[impl serde::Serialize]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer
            .serialize(record)
            .map_err(|error| Error::Internal(error.to_string()))?;
    }
    writer
        .into_inner()
        .map_err(|error| Error::Internal(error.to_string()))
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => escape(text),
        Cell::Score(value) | Cell::Difference(value) => rounded(*value).to_string(),
        // Without the brackets, a leading minus would start a formula.
        Cell::Interval(Interval { low, high }) => {
            format!("[{}, {}]", rounded(*low), rounded(*high))
        }
        Cell::PValue(p) => format!("{p:.2e}"),
        Cell::Scores(values) if values.len() == 1 => values[0].to_string(),
        Cell::Scores(values) => {
            let scores: Vec<String> = values.iter().map(f64::to_string).collect();
            escape(&scores.join(" "))
        }
        Cell::Count(count) => count.to_string(),
        Cell::Missing => String::new(),
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn escape(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula {
        format!("'{text}")
    } else {
        text.into()
    }
}

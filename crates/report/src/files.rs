//! Renders a report's files in memory.

use std::slice;

use phrasemark_io::Result;

use crate::experiment::Experiment;
use crate::page::{Block, Page};
use crate::render::{csv, html, latex, markdown};
use crate::results::Results;
use crate::sections;
use crate::table::Table;

/// The one file that quotes licensed text.
pub(crate) const LOCAL_TABLE: &str = "local/disagreements.md";

pub(crate) struct ReportFile {
    /// The path within the report's folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl ReportFile {
    fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            bytes: bytes.into(),
        }
    }
}

/// A run's findings and its main tables, as Markdown that reads well in a terminal.
pub fn headline(results: &Results) -> String {
    let experiment = Experiment::new(results);
    let tables = sections::headline(&experiment);
    markdown::paragraphs(&sections::answer(&experiment))
        + &markdown::tables(&tables, &sections::source(results))
}

/// Every file of a report. `results.json` comes last.
pub(crate) fn report_files(results: &Results) -> Result<Vec<ReportFile>> {
    let page = sections::page(&Experiment::new(results));
    let mut files = Vec::new();
    for block in page.blocks() {
        match block {
            Block::Table(table) | Block::Verdicts(table) => {
                files.extend(table_files(table, &page)?)
            }
            Block::Figure(figure) => {
                for (name, panel) in figure.files().zip(&figure.panels) {
                    files.push(ReportFile::new(name, panel.svg(&page.short_source)));
                }
            }
            Block::Text(_) => {}
        }
    }

    let local_table = sections::local_table(results);
    if !local_table.rows.is_empty() {
        let text = markdown::tables(&[local_table], &page.source);
        files.push(ReportFile::new(LOCAL_TABLE, text));
    }
    let all_rows = csv::table(&sections::all_rows(results), &page.short_source)?;
    files.push(ReportFile::new("results.csv", all_rows));
    files.push(ReportFile::new("README.md", markdown::page(&page)));
    files.push(ReportFile::new("index.html", html::page(&page)?));
    files.push(ReportFile::new("results.json", results.to_json()?));
    Ok(files)
}

fn table_files(table: &Table, page: &Page) -> Result<Vec<ReportFile>> {
    let name = |extension: &str| format!("tables/{}.{extension}", table.id);
    let source = &page.source;
    Ok(vec![
        ReportFile::new(name("md"), markdown::tables(slice::from_ref(table), source)),
        ReportFile::new(name("csv"), csv::table(table, source)?),
        ReportFile::new(name("tex"), latex::table(table, source)),
    ])
}

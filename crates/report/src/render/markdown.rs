//! Markdown, aligned so that it also reads well in a terminal.

use crate::page::{Block, Figure, Page};
use crate::table::Table;

/// A delimiter row needs this many characters in each column.
const MIN_COLUMN_WIDTH: usize = 3;
/// One very long cell should not pad all the others.
const MAX_COLUMN_WIDTH: usize = 64;

const INTRODUCTION: &str = "Drawn by phrasemark from [results.json](results.json). \
    [index.html](index.html) is the same report as one page, and [tables](tables) has each table \
    as Markdown, CSV and LaTeX.";

/// The whole report, for a code host to show.
pub(crate) fn page(page: &Page) -> String {
    let mut text = format!(
        "# {}\n\n{}\n\n{INTRODUCTION}\n",
        page.title,
        escape(&page.source)
    );
    for section in &page.sections {
        text += &format!("\n## {}\n", section.title);
        for block in &section.blocks {
            text += "\n";
            text += &match block {
                Block::Text(paragraph) => escape(paragraph) + "\n",
                Block::Table(table) | Block::Verdicts(table) => captioned_table(table),
                Block::Figure(figure) => captioned_figure(figure),
            };
        }
    }
    text
}

/// Paragraphs, each with a blank line after it.
pub(crate) fn paragraphs(paragraphs: &[String]) -> String {
    paragraphs
        .iter()
        .map(|text| escape(text) + "\n\n")
        .collect()
}

/// Tables that are read apart from the report, followed by their source.
pub(crate) fn tables(tables: &[Table], source: &str) -> String {
    let tables: Vec<String> = tables.iter().map(captioned_table).collect();
    format!("{}\n{}\n", tables.join("\n"), escape(source))
}

fn heading(title: &str, caption: &str) -> String {
    format!("### {}\n\n{}\n\n", escape(title), escape(caption))
}

fn captioned_figure(figure: &Figure) -> String {
    let mut text = heading(&figure.title, &figure.caption);
    for (panel, file) in figure.panels.iter().zip(figure.files()) {
        text += &format!("![{}]({file})\n", escape(&panel.title));
    }
    text
}

fn captioned_table(table: &Table) -> String {
    let columns: Vec<Vec<String>> = (0..table.columns.len())
        .map(|index| padded_column(table, index))
        .collect();
    let mut text = heading(&table.title, &table.caption);
    // The header and the delimiter row come before the table's own rows.
    for line in 0..table.rows.len() + 2 {
        for column in &columns {
            text += &format!("| {} ", column[line]);
        }
        text += "|\n";
    }
    text
}

/// A column's header, delimiter and cells, escaped and padded to one width.
fn padded_column(table: &Table, index: usize) -> Vec<String> {
    let mut cells = vec![escape(&table.columns[index])];
    cells.extend(table.column(index).map(|cell| escape(&cell.text())));
    let longest = cells.iter().map(|cell| cell.chars().count()).max();
    let width = longest
        .unwrap_or(0)
        .clamp(MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH);

    if table.is_numeric(index) {
        cells.insert(1, "-".repeat(width - 1) + ":");
        cells.iter().map(|cell| format!("{cell:>width$}")).collect()
    } else {
        cells.insert(1, "-".repeat(width));
        cells.iter().map(|cell| format!("{cell:width$}")).collect()
    }
}

/// Escapes what could start markup, HTML or a link, or end a cell.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (offset, character) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + character.len_utf8()..];
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            _ if character.is_control() => escaped.push(' '),
            _ if needs_backslash(before, character, after) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn needs_backslash(before: &str, character: char, after: &str) -> bool {
    match character {
        // Within a word an underscore is only text, and names are full of them.
        '_' => {
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        }
        // Code hosts turn a bare address into a link.
        ':' => after.starts_with("//"),
        '.' => before.ends_with("www"),
        _ => "\\`*[]|~$@#".contains(character),
    }
}

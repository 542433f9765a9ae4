//! Markdown, aligned so that it also reads well in a terminal.

use crate::page::{Block, Page};
use crate::table::Table;

/// Escapes what could start markup, HTML or a link, or end a cell.
pub(crate) fn escape(text: &str) -> String {
    let (mut out, mut before) = (String::new(), ' ');
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        // Within a word an underscore is only text, and names are full of them.
        let inner_underscore =
            c == '_' && before.is_alphanumeric() && after.starts_with(char::is_alphanumeric);
        let starts_link =
            (c == ':' && after.starts_with("//")) || (c == '.' && text[..at].ends_with("www"));
        match c {
            '<' => out.push_str("&lt;"),
            '&' => out.push_str("&amp;"),
            _ if c.is_control() => out.push(' '),
            _ if starts_link || ("\\`*_[]|~$@#".contains(c) && !inner_underscore) => {
                out.extend(['\\', c])
            }
            _ => out.push(c),
        }
        before = c;
    }
    out
}

/// The grid alone.
pub(crate) fn grid(table: &Table) -> String {
    let header: Vec<String> = table.columns.iter().map(|column| escape(column)).collect();
    let rows: Vec<Vec<String>> = table
        .rows
        .iter()
        .map(|row| row.iter().map(|cell| escape(&cell.shown())).collect())
        .collect();
    // One very long cell should not pad all the others.
    let width = |at: usize| {
        rows.iter()
            .chain([&header])
            .map(|row| row[at].chars().count())
            .max()
            .unwrap_or(0)
            .clamp(3, 64)
    };
    let layout: Vec<(usize, bool)> = (0..header.len())
        .map(|at| (width(at), table.is_numeric(at)))
        .collect();
    let rule = layout
        .iter()
        .map(|&(width, right)| "-".repeat(width - 1) + if right { ":" } else { "-" })
        .collect();
    let line = |row: &Vec<String>| {
        let padded = |(cell, &(width, right)): (&String, _)| {
            if right {
                format!(" {cell:>width$} |")
            } else {
                format!(" {cell:width$} |")
            }
        };
        format!(
            "|{}\n",
            row.iter().zip(&layout).map(padded).collect::<String>()
        )
    };
    [&header, &rule]
        .into_iter()
        .chain(&rows)
        .map(line)
        .collect()
}

/// The grid under its title and caption.
pub(crate) fn section(table: &Table) -> String {
    format!(
        "### {}\n\n{}\n\n{}",
        escape(&table.title),
        escape(&table.caption),
        grid(table)
    )
}

/// The whole report, for a code host to show.
pub(crate) fn page(page: &Page) -> String {
    let mut text = format!("# {}\n\n{}\n\n", page.title, escape(&page.source));
    text += "Drawn by phrasemark from [results.json](results.json). [index.html](index.html) is the same report as one page, and \
             [tables](tables) has each table as Markdown, CSV and LaTeX.\n";
    for section in &page.sections {
        text += &format!("\n## {}\n", section.title);
        for block in &section.blocks {
            text += &match block {
                Block::Text(paragraph) => format!("\n{}\n", escape(paragraph)),
                Block::Table(table) | Block::Verdicts(table) => {
                    format!("\n{}", self::section(table))
                }
                Block::Figure(figure) => {
                    let images: String = figure
                        .panels
                        .iter()
                        .zip(figure.files())
                        .map(|(panel, file)| format!("![{}]({file})\n", escape(&panel.title)))
                        .collect();
                    format!(
                        "\n### {}\n\n{}\n\n{images}",
                        escape(&figure.title),
                        escape(&figure.caption)
                    )
                }
            };
        }
    }
    text
}

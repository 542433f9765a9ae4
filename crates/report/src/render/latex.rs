//! booktabs tables that pdfLaTeX compiles, whatever their text holds.

use crate::table::{Cell, Table};

/// Columns of longer text wrap.
const WRAP: usize = 40;

fn escape(text: &str) -> String {
    let each = |c: char| match c {
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "\\texttt{\"}".into(),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        // After a line's end, these would be read as its options.
        '[' | ']' | '*' => format!("{{{c}}}"),
        // The default font encoding has no eth or thorn, and nothing for most other scripts.
        ' '..='~' | 'À'..='ÿ' if !"ÐÞðþ".contains(c) => c.into(),
        _ if c.is_control() => " ".into(),
        _ => format!("{{[}}U+{:04X}{{]}}", c as u32),
    };
    text.chars().map(each).collect()
}

fn cell(cell: &Cell) -> String {
    if cell.is_number() {
        cell.shown().replace('-', "$-$")
    } else {
        escape(&cell.shown())
    }
}

pub(crate) fn table(table: &Table, source: &str) -> String {
    let is_long = |column: &usize| {
        table
            .rows
            .iter()
            .any(|row| row[*column].shown().chars().count() > WRAP)
    };
    let share = if table.columns.len() == 2 { 0.75 } else { 0.45 };
    let kind = |column: usize| match (is_long(&column), table.is_numeric(column)) {
        (true, _) => format!(">{{\\raggedright\\arraybackslash}}p{{{share}\\linewidth}}"),
        (false, numeric) => if numeric { "r" } else { "l" }.into(),
    };
    let line = |cells: Vec<String>| format!("    {} \\\\\n", cells.join(" & "));
    let (layout, header): (String, _) = (
        (0..table.columns.len()).map(kind).collect(),
        line(table.columns.iter().map(|name| escape(name)).collect()),
    );
    let body: String = table
        .rows
        .iter()
        .map(|row| line(row.iter().map(cell).collect()))
        .collect();
    let (id, caption) = (
        &table.id,
        escape(&format!("{}. {} {source}", table.title, table.caption)),
    );
    format!(
        "% Needs \\usepackage{{array,booktabs,graphicx}}.\n\\begin{{table}}\n  \\centering\n  \\small\n  \\caption{{{caption}}}\n  \\label{{tab:{id}}}\n  \
         \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n  \\begin{{tabular}}{{{layout}}}\n    \\toprule\n\
         {header}    \\midrule\n{body}    \\bottomrule\n  \\end{{tabular}}}}\n\\end{{table}}\n"
    )
}

//! booktabs tables that pdfLaTeX compiles, whatever their text holds.

use crate::table::{Cell, Table};

/// A column wraps if one of its cells has more characters than this.
const MAX_UNWRAPPED: usize = 40;

pub(crate) fn table(table: &Table, source: &str) -> String {
    let id = &table.id;
    let caption = escape(&format!("{}. {} {source}", table.title, table.caption));
    let columns: String = (0..table.columns.len())
        .map(|index| column_type(table, index))
        .collect();
    let header = line(table.columns.iter().map(|name| escape(name)));
    let body: String = table
        .rows
        .iter()
        .map(|row| line(row.iter().map(cell)))
        .collect();
    format!(
        r"% Needs \usepackage{{array,booktabs,graphicx}}.
\begin{{table}}
  \centering
  \small
  \caption{{{caption}}}
  \label{{tab:{id}}}
  \resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
  \begin{{tabular}}{{{columns}}}
    \toprule
{header}    \midrule
{body}    \bottomrule
  \end{{tabular}}}}
\end{{table}}
"
    )
}

fn column_type(table: &Table, index: usize) -> String {
    let is_long = |cell: &Cell| cell.text().chars().count() > MAX_UNWRAPPED;
    if table.column(index).any(is_long) {
        let share = if table.columns.len() == 2 { 0.75 } else { 0.45 };
        format!(r">{{\raggedright\arraybackslash}}p{{{share}\linewidth}}")
    } else if table.is_numeric(index) {
        "r".into()
    } else {
        "l".into()
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    let cells: Vec<String> = cells.collect();
    format!("    {} \\\\\n", cells.join(" & "))
}

fn cell(cell: &Cell) -> String {
    if cell.is_number() {
        cell.text().replace('-', "$-$")
    } else {
        escape(&cell.text())
    }
}

fn escape(text: &str) -> String {
    text.chars().map(escape_character).collect()
}

fn escape_character(character: char) -> String {
    match character {
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "\\texttt{\"}".into(),
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        // After a line's end, these would be read as its options.
        '[' | ']' | '*' => format!("{{{character}}}"),
        // The default font encoding has no eth or thorn, and nothing for most other scripts.
        ' '..='~' | 'À'..='ÿ' if !"ÐÞðþ".contains(character) => character.into(),
        _ if character.is_control() => " ".into(),
        _ => format!("{{[}}U+{:04X}{{]}}", u32::from(character)),
    }
}

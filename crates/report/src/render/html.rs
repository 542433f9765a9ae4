//! One page that needs no network and runs no script.

use html_escape::encode_safe as escape;

use crate::claims::{Claim, Outcome, Verdict};
use crate::page::{Block, Page};
use crate::plots::interval_bar;
use crate::table::{Cell, Table};

pub(crate) fn page(page: &Page) -> String {
    let title = page.title;
    let warning = if page.evidence {
        ""
    } else {
        "<p class=\"warning\">This run used made-up, model-labelled data. It is not evidence.</p>\n"
    };
    let links: String = page
        .sections
        .iter()
        .enumerate()
        .map(|(at, section)| format!("<a href=\"#s{at}\">{}</a>\n", section.title))
        .collect();
    let mut body = String::new();
    for (at, section) in page.sections.iter().enumerate() {
        let blocks: String = section
            .blocks
            .iter()
            .map(|part| block(part, page))
            .collect();
        body += &format!(
            "<section id=\"s{at}\">\n<h2>{}</h2>\n{blocks}</section>\n",
            section.title
        );
    }
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{warning}<nav>\n{links}</nav>\n\
         <main>\n{body}</main>\n<footer>Drawn by phrasemark from results.json. {}</footer>\n</body>\n</html>\n",
        include_str!("page.css"),
        escape(&page.source),
    )
}

fn block(block: &Block, page: &Page) -> String {
    let heading = |title: &str, caption: &str| {
        format!(
            "<figcaption><h3>{}</h3><p>{}</p></figcaption>\n",
            escape(title),
            escape(caption)
        )
    };
    match block {
        Block::Text(text) => format!("<p class=\"lead\">{}</p>\n", escape(text)),
        Block::Table(table) => {
            format!(
                "<figure id=\"{}\">\n{}{}</figure>\n",
                table.id,
                heading(&table.title, &table.caption),
                grid(table)
            )
        }
        Block::Verdicts(table) => format!(
            "{}<p class=\"note\">{}</p>\n",
            page.verdicts
                .chunk_by(
                    |a, b| (a.claim.paper, &a.claim.family) == (b.claim.paper, &b.claim.family)
                )
                .map(verdicts)
                .collect::<String>(),
            escape(&table.caption)
        ),
        Block::Figure(figure) => {
            let panels: String = figure
                .panels
                .iter()
                .map(|panel| panel.svg(&page.stamp))
                .collect();
            format!(
                "<figure>\n{}<div class=\"panels\">\n{panels}</div>\n</figure>\n",
                heading(&figure.title, &figure.caption)
            )
        }
    }
}

fn grid(table: &Table) -> String {
    let class = |column: usize| match table.rows.iter().map(|row| row[column].shown().len()).max() {
        _ if table.is_numeric(column) => " class=\"number\"",
        _ if table
            .rows
            .iter()
            .any(|row| matches!(row[column], Cell::Scores(_))) =>
        {
            " class=\"seeds\""
        }
        Some(36..) => " class=\"long\"",
        _ => "",
    };
    let classes: Vec<&str> = (0..table.columns.len()).map(class).collect();
    let header: String = table
        .columns
        .iter()
        .zip(&classes)
        .map(|(name, class)| format!("<th scope=\"col\"{class}>{}</th>", escape(name)))
        .collect();
    let line = |row: &Vec<Cell>| {
        format!(
            "<tr>{}</tr>\n",
            row.iter()
                .zip(&classes)
                .map(|(cell, class)| format!("<td{class}>{}</td>", escape(&cell.shown())))
                .collect::<String>()
        )
    };
    let rows: String = table.rows.iter().map(line).collect();
    format!(
        "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table></div>\n"
    )
}

fn verdicts(own: &[Verdict]) -> String {
    let item = |verdict: &Verdict| {
        // A sign and a word go with each colour.
        let (class, sign) = match verdict.outcome() {
            Outcome::Holds => ("holds", "▲"),
            Outcome::Reversed => ("reversed", "▼"),
            Outcome::Unclear => ("unclear", "●"),
        };
        let [difference, interval, p] = [
            Cell::Signed(verdict.estimate.difference),
            Cell::Interval(verdict.estimate.interval()),
            Cell::Chance(verdict.p),
        ]
        .map(|cell| cell.shown());
        format!(
            "<li class=\"{class}\"><span class=\"badge\">{sign} {}</span><span class=\"claim\">{}</span>{}\
             <span class=\"size\"><b>{difference}</b> ({interval}), p {p}</span></li>\n",
            verdict.outcome().name(),
            escape(&verdict.claim.text),
            interval_bar(verdict.estimate.difference, verdict.estimate.interval()),
        )
    };
    let heading = match &own[0].claim {
        Claim {
            paper: Some(paper), ..
        } => paper.name(),
        Claim { family, .. } if family.is_empty() => "Each system against its rival",
        Claim { family, .. } => family,
    };
    format!(
        "<h3>{}</h3>\n<ul class=\"verdicts\">\n{}</ul>\n",
        escape(heading),
        own.iter().map(item).collect::<String>()
    )
}

//! One page that needs no network and runs no script. Its markup is in `templates/`.

use std::fmt;

use askama::Template;
use phrasemark_io::{Error, Result};

use crate::page::{Block, Page};
use crate::plots::interval_bar;
use crate::sections::published_text;
use crate::table::{Cell, Table};
use crate::verdict::{Outcome, Verdict};

/// A column wraps if one of its cells has more bytes than this.
const MAX_UNWRAPPED: usize = 35;

pub(crate) fn page(page: &Page) -> Result<String> {
    let verdict_groups = page
        .verdicts
        .chunk_by(|a, b| a.claim.paper == b.claim.paper && a.claim.family == b.claim.family)
        .map(VerdictGroup::new)
        .collect();
    let template = PageTemplate {
        page,
        style_sheet: include_str!("../../templates/page.css"),
        verdict_groups,
    };
    match template.render() {
        Ok(html) => Ok(html + "\n"),
        Err(error) => Err(Error::Internal(error.to_string())),
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct PageTemplate<'a> {
    page: &'a Page,
    style_sheet: &'static str,
    verdict_groups: Vec<VerdictGroup<'a>>,
}

/// The verdicts of one paper or one family.
struct VerdictGroup<'a> {
    heading: &'a str,
    items: Vec<VerdictItem>,
}

impl<'a> VerdictGroup<'a> {
    fn new(verdicts: &'a [Verdict]) -> Self {
        let claim = &verdicts[0].claim;
        let heading = match claim.paper {
            _ if let Some(family) = &claim.family => family,
            Some(paper) => paper.name(),
            None if claim.control.is_some() => "Our own control",
            None => "Each system against its rival",
        };
        Self {
            heading,
            items: verdicts.iter().map(VerdictItem::new).collect(),
        }
    }
}

struct VerdictItem {
    class: &'static str,
    sign: char,
    outcome: &'static str,
    claim: String,
    /// An SVG image.
    bar: String,
    difference: String,
    interval: String,
    p: String,
    remark: Option<String>,
    /// The published run's verdict.
    published: Option<String>,
}

impl VerdictItem {
    fn new(verdict: &Verdict) -> Self {
        let outcome = verdict.outcome();
        let difference = verdict.estimate.difference;
        let interval = verdict.estimate.interval();
        Self {
            class: match outcome {
                Outcome::Holds => "holds",
                Outcome::Reversed => "reversed",
                Outcome::Unclear => "unclear",
            },
            sign: match outcome {
                Outcome::Holds => '▲',
                Outcome::Reversed => '▼',
                Outcome::Unclear => '●',
            },
            outcome: outcome.name(),
            claim: verdict.claim.text.clone(),
            bar: interval_bar(difference, interval),
            difference: Cell::Difference(difference).text(),
            interval: Cell::Interval(interval).text(),
            p: Cell::PValue(verdict.p).text(),
            remark: verdict.remark(),
            published: published_text(&verdict.claim),
        }
    }
}

/// Each column's CSS class, for `table.html`.
fn column_classes(table: &Table) -> Vec<Option<&'static str>> {
    (0..table.columns.len())
        .map(|index| column_class(table, index))
        .collect()
}

fn column_class(table: &Table, index: usize) -> Option<&'static str> {
    if table.is_numeric(index) {
        Some("number")
    } else if table
        .column(index)
        .any(|cell| matches!(cell, Cell::Scores(_)))
    {
        Some("seeds")
    } else if table
        .column(index)
        .any(|cell| cell.text().len() > MAX_UNWRAPPED)
    {
        Some("long")
    } else {
        None
    }
}

/// The escaper that `askama.toml` applies to every value in a template.
#[derive(Clone, Copy)]
struct HtmlEscaper;

impl askama::filters::Escaper for HtmlEscaper {
    fn write_escaped_str<W: fmt::Write>(&self, mut output: W, text: &str) -> fmt::Result {
        output.write_str(&html_escape::encode_safe(text))
    }
}

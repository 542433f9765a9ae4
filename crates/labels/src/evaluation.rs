//! The result of scoring predictions, which prints as conlleval's does.

use std::fmt;

use crate::columns::Columns;
use crate::scheme::Scheme;
use crate::score::{Counts, Score, percent};

/// What becomes of an entity whose tags break the scheme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// It counts, as in conlleval and in seqeval's default mode.
    #[default]
    Conlleval,
    /// It does not, as in seqeval's strict mode.
    Strict,
}

/// How to read and score predictions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScoreOptions {
    /// Whether entities with ill-formed tags count.
    pub mode: Mode,
    /// The tag scheme. By default it is detected from the gold tags.
    pub scheme: Option<Scheme>,
    /// If tags are bare types, each token an entity of its own: the tag that stands for none.
    pub raw_outside: Option<String>,
    /// How to read the files.
    pub columns: Columns,
}

/// What conlleval reports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Rows read. As in conlleval, a `-DOCSTART-` row counts as a token with the right tag.
    pub tokens: u64,
    /// Rows whose two tags are equal.
    pub right_tags: u64,
    /// The entities.
    pub score: Score,
    /// Whether entities with ill-formed tags count.
    pub mode: Mode,
    /// The scheme that the tags were checked against.
    pub scheme: Scheme,
    /// Transitions that the scheme forbids, in the gold tags and in the predicted ones.
    pub illegal: [u64; 2],
}

impl Evaluation {
    /// The share of right tags, in percent.
    pub fn accuracy(&self) -> f64 {
        percent(self.right_tags, self.tokens)
    }

    /// The rows of a LaTeX table, as `conlleval -l` prints them, except that the header's formula
    /// is closed and types are escaped, so that they compile.
    pub fn latex(&self) -> String {
        let mut table = String::from(r"        & Precision &  Recall  & F$_{\beta=1}$ \\\hline");
        for (kind, counts) in &self.score.kinds {
            table.push('\n');
            table.push_str(&latex_row(kind, *counts));
        }
        table.push_str("\\hline\n");
        table.push_str(&latex_row("Overall", self.score.total()));
        table.push_str("\\hline\n");
        table
    }
}

fn latex_row(name: &str, counts: Counts) -> String {
    format!(
        r"{:7} &  {:6.2}\% & {:6.2}\% & {:6.2} \\",
        escape_latex(name),
        counts.precision(),
        counts.recall(),
        counts.f1()
    )
}

fn escape_latex(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' | '^' | '~' | '[' | '*' | '<' | '>' | '|' => {
                escaped.push_str(&format!(r"{{\char{}}}", u32::from(c)));
            }
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => {
                escaped.push('\\');
                escaped.push(c);
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.score.total();
        writeln!(
            f,
            "processed {} tokens with {} phrases; found: {} phrases; correct: {}.",
            self.tokens, total.gold, total.found, total.correct
        )?;
        writeln!(f, "accuracy: {:6.2}%; {}", self.accuracy(), metrics(total))?;
        for (kind, counts) in &self.score.kinds {
            writeln!(f, "{kind:>17}: {}  {}", metrics(*counts), counts.found)?;
        }
        Ok(())
    }
}

fn metrics(counts: Counts) -> String {
    format!(
        "precision: {:6.2}%; recall: {:6.2}%; FB1: {:6.2}",
        counts.precision(),
        counts.recall(),
        counts.f1()
    )
}

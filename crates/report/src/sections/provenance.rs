//! A run's settings, data and credits, and the full list of its scores.

use serde_json::Value;

use super::selection::{SPREAD_COLUMNS, distinct, label, spread_cells};
use crate::description::RunKind;
use crate::experiment::Experiment;
use crate::page::Block;
use crate::results::{DataFile, Results};
use crate::table::{Cell, Table};

const NOT_EVIDENCE: &str = "Made-up, model-labelled data: not evidence.";
const PAPERS: &str = "The papers: Manni Singh, David Weston and Mark Levene, \"Supervised \
    Phrase-boundary Embeddings\" (2020), for SPhrase; and Wenpeng Yin and Hinrich Schütze, \"An \
    Exploration of Embeddings for Generalized Phrases\" (2014).";

/// Names the profile and the data.
pub(crate) fn source(results: &Results) -> String {
    let mut datasets: Vec<&str> = results.data.iter().map(DataFile::dataset).collect();
    datasets.dedup();
    let source = format!(
        "Profile: {}. Data: {}.",
        results.profile,
        datasets.join(", ")
    );
    if results.evidence {
        source
    } else {
        format!("{source} {NOT_EVIDENCE}")
    }
}

pub(super) fn short_source(results: &Results) -> String {
    if results.evidence {
        format!("phrasemark, profile {}", results.profile)
    } else {
        NOT_EVIDENCE.into()
    }
}

/// Every value of every row, for other tools to read.
pub(crate) fn all_rows(results: &Results) -> Table {
    let mut table = Table::new("results", "", "")
        .with_columns(["Task", "Data", "System", "Metric", "Subset", "Window"])
        .with_columns(SPREAD_COLUMNS);
    for row in &results.rows {
        let key = &row.key;
        let mut cells = vec![
            Cell::from(key.task.name()),
            Cell::from(&key.dataset),
            Cell::from(&key.system),
            Cell::from(&key.metric),
            Cell::from(label::subset(key)),
            key.window.map_or(Cell::Missing, Cell::count),
        ];
        cells.extend(spread_cells(row));
        table.rows.push(cells);
    }
    table
}

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    let results = experiment.results;
    let caption = if experiment.description.kind == RunKind::Applied {
        "Who made each dataset, and its terms."
    } else {
        PAPERS
    };
    vec![
        Block::Table(settings(&results.settings)),
        Block::Table(digests(&results.data)),
        Block::Table(credits(&results.data, caption)),
    ]
}

fn settings(settings: &Value) -> Table {
    let caption = "Keys that are left out take their defaults.";
    let mut table =
        Table::new("settings", "Settings", caption).with_columns(["Section", "Settings"]);
    for (section, value) in settings.as_object().into_iter().flatten() {
        let text = assignments("", value).join("; ");
        table.rows.push(vec![section.into(), text.into()]);
    }
    table
}

/// Gives `a.b = c` for each leaf of `value`, whose own dotted path is `path`.
fn assignments(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Object(fields) => {
            let mut leaves = Vec::new();
            for (name, field) in fields {
                let inner_path = format!("{path}.{name}");
                leaves.extend(assignments(inner_path.trim_start_matches('.'), field));
            }
            leaves
        }
        _ => {
            let text = value.to_string().replace('"', "").replace(',', ", ");
            if path.is_empty() {
                vec![text]
            } else {
                vec![format!("{path} = {text}")]
            }
        }
    }
}

fn digests(files: &[DataFile]) -> Table {
    let caption = "A set of files has the digest of its members' digests.";
    let mut table = Table::new("data", "Data", caption).with_columns(["File", "SHA-256"]);
    for file in files {
        table
            .rows
            .push(vec![Cell::from(&file.name), Cell::from(&file.sha256)]);
    }
    table
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Credit<'a> {
    dataset: &'a str,
    authors: &'a str,
    licence: &'a str,
}

impl<'a> Credit<'a> {
    fn of(file: &'a DataFile) -> Option<Self> {
        Some(Self {
            dataset: file.dataset(),
            authors: file.credit.as_deref()?,
            licence: file.licence.as_deref()?,
        })
    }
}

fn credits(files: &[DataFile], caption: &str) -> Table {
    let mut table =
        Table::new("credits", "Credits", caption).with_columns(["Data", "By", "Licence"]);
    for credit in distinct(files.iter().filter_map(Credit::of)) {
        table.rows.push(vec![
            credit.dataset.into(),
            credit.authors.into(),
            credit.licence.into(),
        ]);
    }
    table
}

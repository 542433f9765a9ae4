//! Which tables a report has.

use crate::table::{Cell, Table};
use crate::{Results, Row, Summary, Task};

const SPREAD: [&str; 6] = ["Mean", "SD", "Min", "Max", "Seeds", "Every seed"];

fn spread(row: &Row) -> Vec<Cell> {
    let summary = Summary::of(&row.values);
    let part = |pick: fn(Summary) -> Option<f64>| Cell::from(summary.and_then(pick));
    let count = Cell::Count(row.values.len() as u64);
    vec![
        part(|s| Some(s.mean)),
        part(|s| s.deviation),
        part(|s| Some(s.min)),
        part(|s| Some(s.max)),
        count,
        Cell::Scores(row.values.clone()),
    ]
}

fn scores(results: &Results, task: Task, metrics: &[&str], mut table: Table) -> Table {
    table.columns.extend(["Data", "Metric", "System"].iter().chain(&SPREAD).map(|column| (*column).into()));
    let mut rows: Vec<&Row> =
        results.rows.iter().filter(|row| row.key.task == task && metrics.contains(&&*row.key.metric)).collect();
    rows.sort_by_key(|row| (row.key.dataset.eq("dev"), &row.key.dataset, &row.key.metric));
    for row in rows {
        table.rows.push(
            [
                [&row.key.dataset, &row.key.metric, &row.key.system].map(|text| Cell::from(text.clone())).to_vec(),
                spread(row),
            ]
            .concat(),
        );
    }
    table
}

/// The tables that the terminal shows.
pub(crate) fn headline(results: &Results) -> Vec<Table> {
    let ner = "Entity F1 of a BiLSTM-CRF over frozen word vectors. The name list marks the names that had one type in training.";
    let analogy = "Percent right by 3CosAdd, of all questions and of those whose four words have vectors.";
    let tables = [
        scores(results, Task::Ner, &["f1"], Table::new("ner", "Named entities", ner, &[])),
        scores(
            results,
            Task::Analogy,
            &["accuracy", "accuracy_covered"],
            Table::new("analogy", "Analogies", analogy, &[]),
        ),
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// Every table.
pub(crate) fn all(results: &Results) -> Vec<Table> {
    let coverage = Table::new("coverage", "Coverage", "Percent of tokens that have a vector.", &[]);
    let mut tables = headline(results);
    tables.push(scores(results, Task::Ner, &["token_coverage", "entity_token_coverage"], coverage));
    tables
}

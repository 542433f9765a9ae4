//! The tables and captions that several of the papers' tasks share.

use super::selection::{Selection, label};
use crate::description::Method;
use crate::experiment::Experiment;
use crate::inference::{Paired, equal_proportions};
use crate::results::Results;
use crate::row::Row;
use crate::table::{Cell, Table};
use crate::task::Task;

pub(super) const GRID_CAPTION: &str =
    "One seed each, on a part of the text, so these describe and decide nothing.";
pub(super) const VECTOR_SEEDS_CAPTION: &str = "Each dot is one seed of the vectors.";

/// A task's main table, which mirrors a table in one of the papers.
pub(super) struct MainTable {
    pub task: Task,
    pub title: &'static str,
    pub caption: &'static str,
    /// The paper's table.
    pub citation: &'static str,
    /// What to know of the paper's table.
    pub remark: Option<&'static str>,
}

impl MainTable {
    /// An empty table. It has the citation and the remark only if the run quotes the papers.
    pub fn start(&self, experiment: &Experiment) -> Table {
        let mut table = Table::new(self.task.name(), self.title, self.caption);
        if experiment.description.kind.quotes_papers() {
            table.title += &format!(" ({})", self.citation);
            if let Some(remark) = self.remark {
                table.caption += &format!(" {remark}");
            }
        }
        table
    }
}

/// A phrase's nearest neighbours, as Yin and Schütze list them.
pub(super) struct QuotedNeighbours {
    pub query: &'static str,
    pub neighbours: &'static str,
}

/// Each query's nearest neighbours, beside the paper's.
pub(super) fn neighbours(
    results: &Results,
    task: Task,
    title: &str,
    quoted: &[QuotedNeighbours],
) -> Table {
    let id = format!("{}-neighbours", task.name());
    let mut table = Table::new(&id, title, "Nearest first, by cosine, for the first seed.")
        .with_columns(["Query", "Here", "The paper's first three"]);
    for list in &results.details.neighbours {
        if list.task != task {
            continue;
        }
        let ours = if list.neighbours.is_empty() {
            Cell::from("too rare to have a vector")
        } else {
            Cell::from(list.neighbours.join(", "))
        };
        let theirs = quoted
            .iter()
            .find(|quote| quote.query == list.query)
            .map_or(Cell::Missing, |quote| quote.neighbours.into());
        table.rows.push(vec![Cell::from(&list.query), ours, theirs]);
    }
    table
}

/// Tests each of the `proposed` methods against each other system, in two ways.
///
/// `size_name` is the name of the size that counts a dataset's test rows.
pub(super) fn significance_tests(
    results: &Results,
    id: &str,
    accuracies: &Selection,
    proposed: &[Method],
    size_name: &str,
) -> Table {
    let caption = "The paper's test of equal proportions takes rows as independent and ignores \
        seeds. The paired test covers seeds and documents. Neither is corrected here for the \
        number of tests.";
    let mut table = Table::new(id, "Two tests of the differences in accuracy", caption)
        .with_columns(["Data", "System", "Against", "Difference"])
        .with_columns(["Equal proportions p", "Paired p"]);
    for (_, scores) in accuracies.group_by(label::dataset) {
        let rivals = scores
            .without_methods(proposed)
            .without_methods(&[Method::Majority]);
        for ours in scores.with_methods(proposed).rows() {
            for theirs in rivals.rows() {
                if let Some(cells) = test_pair(results, ours, theirs, size_name) {
                    table.rows.push(cells);
                }
            }
        }
    }
    table
}

fn test_pair(results: &Results, ours: &Row, theirs: &Row, size_name: &str) -> Option<Vec<Cell>> {
    let key = &ours.key;
    let test_rows = results.details.size(key.task, &key.dataset, size_name)?;
    let our_mean = ours.mean()?;
    let their_mean = theirs.mean()?;
    let paired = Paired::of(results, key, &theirs.key);
    Some(vec![
        Cell::from(&key.dataset),
        Cell::from(&key.system),
        Cell::from(&theirs.key.system),
        Cell::Difference(our_mean - their_mean),
        Cell::PValue(equal_proportions(our_mean, their_mean, test_rows)),
        paired.map_or(Cell::Missing, |paired| Cell::PValue(paired.estimate().p())),
    ])
}

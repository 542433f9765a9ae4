//! Picks rows of results, and lays them out as tables and plots.

use crate::plots::{Panel, Strips, dots};
use crate::table::{Cell, Table};
use crate::{Key, Results, Row, Summary, Task};

pub(super) const SPREAD: [&str; 6] = ["Mean", "SD", "Min", "Max", "Seeds", "Every seed"];
/// They lie so far below the rest that a plot names them in a note, and keeps its scale.
const TRIVIAL: [&str; 4] = ["name-list", "random", "majority", "always-yes"];

pub(super) fn mean(row: &Row) -> Option<f64> {
    Summary::of(&row.values).map(|summary| summary.mean)
}

pub(super) fn spread(row: &Row) -> [Cell; 6] {
    let summary = Summary::of(&row.values);
    let part = |pick: fn(Summary) -> Option<f64>| Cell::from(summary.and_then(pick));
    [
        mean(row).into(),
        part(|s| s.deviation),
        part(|s| Some(s.min)),
        part(|s| Some(s.max)),
        Cell::Count(row.values.len() as u64),
        Cell::Scores(row.values.clone()),
    ]
}

/// Each item once, in order of first sight.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items
        .into_iter()
        .filter(|item| seen.insert(item.clone()))
        .collect()
}

/// A task's main table. Only a run that redoes a paper's table names that, and adds the `remark` on it.
pub(super) fn main_table(
    results: &Results,
    task: Task,
    [title, source]: [&str; 2],
    [caption, remark]: [&str; 2],
) -> Table {
    if results.tests_papers() {
        Table::new(
            task.name(),
            &format!("{title} ({source})"),
            format!("{caption} {remark}").trim_end(),
            &[],
        )
    } else {
        Table::new(task.name(), title, caption, &[])
    }
}

pub(super) fn subset(key: &Key) -> String {
    key.subset.clone().unwrap_or_default()
}

/// Some rows of a run.
#[derive(Clone)]
pub(super) struct Rows<'a>(pub Vec<&'a Row>);

impl<'a> Rows<'a> {
    /// The rows of some metrics, the grid's included.
    pub fn with_grid(results: &'a Results, task: Task, metrics: &[&str]) -> Self {
        Self(
            results
                .rows
                .iter()
                .filter(|row| row.key.task == task && metrics.contains(&&*row.key.metric))
                .collect(),
        )
    }

    pub fn of(results: &'a Results, task: Task, metrics: &[&str]) -> Self {
        Self::with_grid(results, task, metrics).only(|key| key.window.is_none())
    }

    pub fn only(&self, keep: impl Fn(&Key) -> bool) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .filter(|row| keep(&row.key))
                .collect(),
        )
    }

    pub fn without_baselines(&self) -> Self {
        self.only(|key| !TRIVIAL.contains(&&*key.system))
    }

    /// Groups the rows by a label, in order of first sight.
    pub fn by<T: Clone + Eq + std::hash::Hash>(&self, label: impl Fn(&Key) -> T) -> Vec<(T, Self)> {
        distinct(self.0.iter().map(|row| label(&row.key)))
            .into_iter()
            .map(|name| (name.clone(), self.only(|key| label(key) == name)))
            .collect()
    }

    pub fn by_dataset(&self) -> Vec<(String, Self)> {
        self.by(|key| key.dataset.clone())
    }

    pub fn mean(&self) -> Option<f64> {
        mean(self.0.first()?)
    }

    /// Fills `table` with a line of means for each distinct `line`, and a column for each `column`.
    pub fn pivot(
        &self,
        mut table: Table,
        line: impl Fn(&Key) -> Vec<String>,
        column: impl Fn(&Key) -> String,
    ) -> Table {
        let columns = distinct(self.0.iter().map(|row| column(&row.key)));
        for (labels, rows) in self.by(line) {
            let means = columns
                .iter()
                .map(|name| rows.only(|key| column(key) == *name).mean().into());
            table
                .rows
                .push(labels.into_iter().map(Cell::Text).chain(means).collect());
        }
        table.columns.extend(columns);
        table
    }

    /// Fills `table` with each row's dataset, system and spread.
    pub fn spreads(&self, mut table: Table) -> Table {
        table.columns.extend(
            ["Data", "System"]
                .iter()
                .chain(&SPREAD)
                .map(|name| (*name).into()),
        );
        for row in self.by_dataset().into_iter().flat_map(|(_, rows)| rows.0) {
            table.rows.push(
                [(&row.key.dataset).into(), (&row.key.system).into()]
                    .into_iter()
                    .chain(spread(row))
                    .collect(),
            );
        }
        table
    }

    /// A dot for every seed, under a heading for each distinct `heading`.
    pub fn plot(&self, title: &str, heading: impl Fn(&Key) -> String) -> Option<Panel> {
        let strips = |(name, rows): (String, Self)| {
            (
                name,
                rows.0
                    .into_iter()
                    .map(|row| (&*row.key.system, &row.values[..]))
                    .collect(),
            )
        };
        let groups: Vec<Strips> = self
            .without_baselines()
            .by(heading)
            .into_iter()
            .map(strips)
            .collect();
        let note = match self.only(|key| TRIVIAL.contains(&&*key.system)).0[..] {
            [row] => format!("Baseline, {}: {:.2}", row.key.system, mean(row)?),
            [a, b] if a.key.system != b.key.system => {
                format!(
                    "Baselines, {}: {:.2}; {}: {:.2}",
                    a.key.system,
                    mean(a)?,
                    b.key.system,
                    mean(b)?
                )
            }
            _ => String::new(),
        };
        dots(title, &note, &groups)
    }

    /// A panel for each dataset, with a strip for each system.
    pub fn plot_systems(&self, what: &str) -> Vec<Panel> {
        self.by_dataset()
            .iter()
            .filter_map(|(dataset, rows)| {
                rows.plot(&format!("{what}: {dataset}"), |key| key.system.clone())
            })
            .collect()
    }
}

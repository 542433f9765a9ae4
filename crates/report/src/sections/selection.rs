//! Selects rows of results, and lays them out as tables and plots.

use std::collections::HashSet;
use std::hash::Hash;

use crate::description::{DatasetRole, Description, Method, SystemRole};
use crate::experiment::Experiment;
use crate::plots::{Panel, Strip, StripGroup, SystemLabel, dot_plot};
use crate::row::{Key, Row};
use crate::summary::Summary;
use crate::table::{Cell, Table};
use crate::task::Task;

/// The columns that [`spread_cells`] fills.
pub(super) const SPREAD_COLUMNS: [&str; 6] = ["Mean", "SD", "Min", "Max", "Seeds", "Every seed"];

pub(super) fn spread_cells(row: &Row) -> Vec<Cell> {
    let summary = Summary::of(&row.values);
    vec![
        summary.map(|summary| summary.mean).into(),
        summary.and_then(|summary| summary.deviation).into(),
        summary.map(|summary| summary.min).into(),
        summary.map(|summary| summary.max).into(),
        Cell::count(row.values.len()),
        Cell::Scores(row.values.clone()),
    ]
}

/// Each item once, in order of first appearance.
pub(super) fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    let items = items.into_iter();
    items.filter(|item| seen.insert(item.clone())).collect()
}

/// Gives the text that stands for a row in a table or a plot.
pub(super) type Label = fn(&Key) -> String;

/// The usual [`Label`]s.
pub(super) mod label {
    use crate::row::Key;

    pub fn dataset(key: &Key) -> String {
        key.dataset.clone()
    }

    pub fn system(key: &Key) -> String {
        key.system.clone()
    }

    pub fn metric(key: &Key) -> String {
        key.metric.clone()
    }

    pub fn subset(key: &Key) -> String {
        key.subset.clone().unwrap_or_default()
    }

    pub fn window(key: &Key) -> String {
        key.window
            .map(|window| window.to_string())
            .unwrap_or_default()
    }
}

/// Some rows of a run, in order.
#[derive(Clone)]
pub(super) struct Selection<'a> {
    description: &'a Description,
    rows: Vec<&'a Row>,
}

impl<'a> Selection<'a> {
    pub fn all(experiment: &'a Experiment) -> Self {
        Self {
            description: &experiment.description,
            rows: experiment.results.rows.iter().collect(),
        }
    }

    /// A task's rows of some metrics, outside the grid of windows.
    pub fn of(experiment: &'a Experiment, task: Task, metrics: &[&str]) -> Self {
        Self::all(experiment)
            .filter(|key| key.task == task && key.window.is_none())
            .with_metrics(metrics)
    }

    /// A task's rows of some metrics, in the grid of windows.
    pub fn of_grid(experiment: &'a Experiment, task: Task, metrics: &[&str]) -> Self {
        Self::all(experiment)
            .filter(|key| key.task == task && key.window.is_some())
            .with_metrics(metrics)
    }

    pub fn rows(&self) -> &[&'a Row] {
        &self.rows
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The mean of the first row.
    pub fn mean(&self) -> Option<f64> {
        self.rows.first()?.mean()
    }

    pub fn filter(&self, keep: impl Fn(&Key) -> bool) -> Self {
        let rows = self.rows.iter().copied();
        Self {
            description: self.description,
            rows: rows.filter(|row| keep(&row.key)).collect(),
        }
    }

    pub fn with_metrics(&self, metrics: &[&str]) -> Self {
        self.filter(|key| metrics.contains(&key.metric.as_str()))
    }

    /// The rows of the systems that implement one of `methods`.
    pub fn with_methods(&self, methods: &[Method]) -> Self {
        self.filter(|key| self.has_method(key, methods))
    }

    pub fn without_methods(&self, methods: &[Method]) -> Self {
        self.filter(|key| !self.has_method(key, methods))
    }

    /// The rows of the systems that have one of `roles`.
    pub fn with_roles(&self, roles: &[SystemRole]) -> Self {
        self.filter(|key| roles.contains(&self.description.system_role(&key.system)))
    }

    /// Leaves out the datasets that have `role`.
    pub fn without_datasets(&self, role: DatasetRole) -> Self {
        self.filter(|key| self.description.dataset_role(key.task, &key.dataset) != role)
    }

    pub fn without_baselines(&self) -> Self {
        self.filter(|key| !self.is_baseline(key))
    }

    /// Sorts the rows. Equal rows keep their order.
    pub fn sorted_by<T: Ord>(mut self, order: impl Fn(&'a Key) -> T) -> Self {
        self.rows.sort_by_key(|row| order(&row.key));
        self
    }

    /// Each label once, in order of first appearance.
    pub fn labels<T: Clone + Eq + Hash>(&self, label: impl Fn(&Key) -> T) -> Vec<T> {
        distinct(self.rows.iter().map(|row| label(&row.key)))
    }

    /// Each label with its rows, in order of first appearance.
    pub fn group_by<T: Clone + Eq + Hash>(&self, label: impl Fn(&Key) -> T) -> Vec<(T, Self)> {
        let mut groups = Vec::new();
        for name in self.labels(&label) {
            let members = self.filter(|key| label(key) == name);
            groups.push((name, members));
        }
        groups
    }

    /// Moves each dataset's rows together, in order of first appearance.
    pub fn grouped_by_dataset(self) -> Self {
        let datasets = self.labels(label::dataset);
        self.sorted_by(|key| datasets.iter().position(|name| *name == key.dataset))
    }

    /// The mean of each of `metrics`.
    pub fn mean_cells(&self, metrics: &[&str]) -> Vec<Cell> {
        let mean = |metric: &&str| Cell::from(self.with_metrics(&[metric]).mean());
        metrics.iter().map(mean).collect()
    }

    /// Fills `table` with means.
    ///
    /// `row_labels` fill the columns that it has, and each distinct `column_label` adds one.
    pub fn pivot(&self, table: Table, row_labels: &[Label], column_label: Label) -> Table {
        let columns = self.labels(column_label);
        let mut table = table.with_columns(&columns);
        let labels_of = |key: &Key| Vec::from_iter(row_labels.iter().map(|label| label(key)));
        for (labels, members) in self.group_by(labels_of) {
            let mut cells: Vec<Cell> = labels.into_iter().map(Cell::Text).collect();
            for column in &columns {
                let mean = members.filter(|key| column_label(key) == *column).mean();
                cells.push(mean.into());
            }
            table.rows.push(cells);
        }
        table
    }

    /// Fills `table`, which has no columns yet, with each row's dataset, system and spread.
    pub fn spread_table(self, table: Table) -> Table {
        let mut table = table
            .with_columns(["Data", "System"])
            .with_columns(SPREAD_COLUMNS);
        for row in self.grouped_by_dataset().rows {
            let mut cells = vec![Cell::from(&row.key.dataset), Cell::from(&row.key.system)];
            cells.extend(spread_cells(row));
            table.rows.push(cells);
        }
        table
    }

    /// Plots a dot for every seed, under each distinct `heading`.
    pub fn plot(&self, title: &str, heading: Label) -> Option<Panel> {
        let mut groups = Vec::new();
        for (heading, members) in self.without_baselines().group_by(heading) {
            let strips = members.rows.iter().map(|row| self.strip(row)).collect();
            groups.push(StripGroup { heading, strips });
        }
        dot_plot(title, self.baseline_note().as_deref(), &groups)
    }

    /// Plots a panel for each dataset. `score` names the metric in its title.
    pub fn plot_by_dataset(&self, score: &str, heading: Label) -> Vec<Panel> {
        self.group_by(label::dataset)
            .iter()
            .filter_map(|(dataset, rows)| rows.plot(&format!("{score}: {dataset}"), heading))
            .collect()
    }

    fn strip(&self, row: &'a Row) -> Strip<'a> {
        Strip {
            system: SystemLabel::new(&row.key.system, self.description),
            values: &row.values,
        }
    }

    /// The baselines' scores, if one line can hold them. As dots they would ruin the scale.
    fn baseline_note(&self) -> Option<String> {
        let score = |row: &Row| Some(format!("{}: {:.2}", row.key.system, row.mean()?));
        match self.filter(|key| self.is_baseline(key)).rows[..] {
            [only] => Some(format!("Baseline, {}", score(only)?)),
            [first, second] if first.key.system != second.key.system => {
                Some(format!("Baselines, {}; {}", score(first)?, score(second)?))
            }
            _ => None,
        }
    }

    fn is_baseline(&self, key: &Key) -> bool {
        self.description.system_role(&key.system) == SystemRole::Baseline
    }

    fn has_method(&self, key: &Key, methods: &[Method]) -> bool {
        let method = self.description.method(&key.system);
        method.is_some_and(|method| methods.contains(&method))
    }
}

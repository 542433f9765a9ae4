//! The classifiers that users get: their scores beside their targets.

use super::applied::{TARGET_COLUMNS, mean, target_cells};
use super::selection::Selection;
use crate::description::{Method, SystemRole};
use crate::experiment::Experiment;
use crate::metric::{
    ACCURACY, ACCURACY_AT_THRESHOLD, MACRO_F1, MEGABYTES, OUT_OF_SCOPE_RECALL, SEEN_IN_TRAINING,
    THRESHOLD,
};
use crate::summary::Summary;
use crate::table::{Cell, Table};
use crate::task::Task;

pub(super) fn scores(experiment: &Experiment) -> Table {
    let caption = "Accuracy and macro F1 of the saved file, as a mean over seeds, with the default \
        settings. The majority baseline always gives the test set's commonest label. The last column \
        is the percent of test rows whose text is in the training set too.";
    let mut table = Table::new("classifiers", "Classifiers", caption)
        .with_columns(["Test", "Accuracy"])
        .with_columns(TARGET_COLUMNS)
        .with_columns([
            "Majority", "Macro F1", "SD", "Seeds", "No base", "MB", "Seen",
        ]);
    let description = &experiment.description;
    let is_ablated = |name: &&str| description.ablation(name).is_some();
    let accuracies = || Selection::of(experiment, Task::Classify, &[ACCURACY]);
    let ablated = accuracies()
        .rows()
        .iter()
        .map(|row| row.key.system.as_str())
        .find(is_ablated)
        .map(String::from);
    for row in accuracies().with_roles(&[SystemRole::Default]).rows() {
        let key = &row.key;
        let of_metric = |metric: &str| Cell::from(mean(experiment, &key.with_metric(metric)));
        let of_system = |system: Option<&str>| {
            Cell::from(system.and_then(|system| mean(experiment, &key.with_system(system))))
        };
        let mut cells = vec![Cell::from(&key.dataset), row.mean().into()];
        cells.extend(target_cells(experiment, key));
        cells.extend([
            of_system(description.system_of(Method::Majority)),
            of_metric(MACRO_F1),
            Summary::of(&row.values)
                .and_then(|summary| summary.deviation)
                .into(),
            Cell::count(row.values.len()),
            of_system(ablated.as_deref()),
            of_metric(MEGABYTES),
            of_metric(SEEN_IN_TRAINING),
        ]);
        table.rows.push(cells);
    }
    table.without_blank_columns()
}

pub(super) fn out_of_scope(experiment: &Experiment) -> Table {
    let caption = "The classifier saw no such text in training, and answers none under a threshold. \
        That is the score, in percent, that gives the most right answers on the development set with \
        its own texts out of scope. With no threshold, the recall is 0.";
    let mut table = Table::new("out-of-scope", "Texts that are out of scope", caption)
        .with_columns([
            "Test",
            "Threshold",
            "Recall out of scope",
            "Accuracy in scope",
        ]);
    let recalls = Selection::of(experiment, Task::Classify, &[OUT_OF_SCOPE_RECALL]);
    for row in recalls.with_roles(&[SystemRole::Default]).rows() {
        let of_metric = |metric: &str| Cell::from(mean(experiment, &row.key.with_metric(metric)));
        table.rows.push(vec![
            Cell::from(&row.key.dataset),
            of_metric(THRESHOLD),
            row.mean().into(),
            of_metric(ACCURACY_AT_THRESHOLD),
        ]);
    }
    table
}

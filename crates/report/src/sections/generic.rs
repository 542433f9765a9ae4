//! A table and a plot that suit any task.

use super::selection::{Selection, label};
use crate::experiment::Experiment;
use crate::page::Block;
use crate::table::Table;
use crate::task::Task;

/// Every metric on each whole dataset. `task_title` names the task in the heading.
pub(super) fn table(experiment: &Experiment, task: Task, task_title: &str) -> Table {
    let title = format!("Scores on {task_title}");
    let table =
        Table::new(task.name(), &title, "Means over seeds.").with_columns(["Data", "System"]);
    let scores = overall_scores(experiment, task).grouped_by_dataset();
    scores.pivot(table, &[label::dataset, label::system], label::metric)
}

/// A plot of the main metric, and the table.
pub(super) fn blocks(experiment: &Experiment, task: Task, task_title: &str) -> Vec<Block> {
    let Some(info) = experiment.description.task(task) else {
        return Vec::new();
    };
    let panels = overall_scores(experiment, task)
        .with_metrics(&[&info.main_metric])
        .plot_by_dataset(&info.main_metric, label::system);
    let title = format!("Every seed on {task_title}");
    vec![
        Block::figure(task.name(), &title, "Each dot is one seed.", panels),
        Block::Table(table(experiment, task, task_title)),
    ]
}

fn overall_scores<'a>(experiment: &'a Experiment, task: Task) -> Selection<'a> {
    Selection::all(experiment).filter(|key| key.task == task && key.is_overall())
}

//! A table and a plot that suit any task.

use super::select::Rows;
use crate::page::Block;
use crate::table::Table;
use crate::{Results, Task};

fn whole(results: &Results, task: Task) -> Rows<'_> {
    Rows(results.rows.iter().collect())
        .only(|key| key.task == task && key.subset.is_none() && key.window.is_none())
}

pub(super) fn table(results: &Results, task: Task) -> Table {
    let (id, title) = (task.name(), format!("Scores on {}", task.name()));
    let table = Table::new(id, &title, "Means over seeds.", &["Data", "System"]);
    let rows = Rows(
        whole(results, task)
            .by_dataset()
            .into_iter()
            .flat_map(|(_, rows)| rows.0)
            .collect(),
    );
    rows.pivot(
        table,
        |key| vec![key.dataset.clone(), key.system.clone()],
        |key| key.metric.clone(),
    )
}

/// The plot shows the metric that the task recorded first.
pub(super) fn blocks(results: &Results, task: Task) -> Vec<Block> {
    let first = whole(results, task)
        .by(|key| key.metric.clone())
        .into_iter()
        .take(1);
    let panels = first.flat_map(|(metric, rows)| rows.plot_systems(&metric));
    let title = format!("Every seed on {}", task.name());
    vec![
        Block::figure(task.name(), &title, "Each dot is one seed.", panels),
        Block::Table(table(results, task)),
    ]
}

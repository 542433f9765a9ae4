//! Word similarity.

use super::paper_tables::GRID_CAPTION;
use super::selection::{Selection, label};
use crate::experiment::Experiment;
use crate::metric::{COVERAGE, SPEARMAN};
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::task::Task;

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    vec![
        Block::Table(table(experiment)),
        Block::Table(grid_table(experiment)),
    ]
}

pub(super) fn table(experiment: &Experiment) -> Table {
    let caption = "Spearman's correlation with people's ratings, times 100, as a mean over seeds, \
        on the percent of pairs that is covered.";
    let mut table = Table::new("similarity", "Word similarity", caption)
        .with_columns(["Data", "System", "Spearman", "Covered"]);
    let metrics = [SPEARMAN, COVERAGE];
    let scores = Selection::of(experiment, Task::Similarity, &metrics);
    for (dataset, on_dataset) in scores.group_by(label::dataset) {
        for (system, own) in on_dataset.group_by(label::system) {
            let mut cells = vec![Cell::from(&dataset), Cell::from(system)];
            cells.extend(own.mean_cells(&metrics));
            table.rows.push(cells);
        }
    }
    table
}

fn grid_table(experiment: &Experiment) -> Table {
    let table = Table::new("similarity-grid", "Word similarity by window", GRID_CAPTION)
        .with_columns(["Window", "System"]);
    let grid = Selection::of_grid(experiment, Task::Similarity, &[SPEARMAN]);
    grid.pivot(table, &[label::window, label::system], label::dataset)
}

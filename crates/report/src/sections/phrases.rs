//! Phrase similarity: the SPhrase paper's Figure 3.

use std::ops::RangeInclusive;

use super::paper_tables::GRID_CAPTION;
use super::selection::{Selection, distinct, label};
use crate::details::{Details, Size};
use crate::experiment::Experiment;
use crate::metric::{ACCURACY, ACCURACY_BY_LENGTH};
use crate::page::Block;
use crate::plots::{Panel, Point, Series, SystemLabel, line_plot};
use crate::row::Row;
use crate::table::{Cell, Table};
use crate::task::Task;

/// The numbers of words in the phrases that are scored.
const LENGTHS: RangeInclusive<usize> = 2..=7;

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    let by_length = Selection::of(experiment, Task::Phrases, &[ACCURACY_BY_LENGTH]);
    let panels = length_plots(experiment, by_length.group_by(label::dataset));

    let grid = Selection::of_grid(experiment, Task::Phrases, &[ACCURACY_BY_LENGTH])
        .sorted_by(|key| (&key.dataset, key.window));
    let grid_cells = grid.group_by(|key| format!("{}, window {}", key.dataset, label::window(key)));
    let grid_panels = length_plots(experiment, grid_cells);

    vec![
        Block::figure("phrases", "By phrase length", "Means over seeds.", panels),
        Block::Table(table(experiment)),
        Block::figure(
            "phrases-grid",
            "By window (SPhrase, Figure 3)",
            GRID_CAPTION,
            grid_panels,
        ),
        Block::Table(grid_table(&grid)),
        Block::Table(sizes(&experiment.results.details)),
    ]
}

pub(super) fn table(experiment: &Experiment) -> Table {
    let caption = "How often, in percent, a phrase's neighbouring words are closer to each other \
        than the first is to a word of another phrase. Chance is 50.";
    let table = Table::new("phrases", "Phrase similarity", caption).with_columns(["System"]);
    let scores = Selection::of(experiment, Task::Phrases, &[ACCURACY]);
    scores.pivot(table, &[label::system], label::dataset)
}

/// A plot of accuracy against phrase length for each titled group of rows.
fn length_plots(experiment: &Experiment, groups: Vec<(String, Selection)>) -> Vec<Panel> {
    let note = "Percent closer; chance is 50";
    let mut panels = Vec::new();
    for (title, scores) in groups {
        let systems = scores.without_baselines().group_by(label::system);
        let mut series = Vec::new();
        for (system, own) in &systems {
            series.push(Series {
                system: SystemLabel::new(system, &experiment.description),
                points: own.rows().iter().copied().filter_map(point).collect(),
            });
        }
        if let Some(panel) = line_plot(&title, Some(note), "words in the phrase", &series) {
            panels.push(panel);
        }
    }
    panels
}

fn point(row: &Row) -> Option<Point> {
    let length: u8 = row.key.subset.as_ref()?.parse().ok()?;
    Some(Point::new(length.into(), row.mean()?))
}

fn grid_table(grid: &Selection) -> Table {
    let title = "Figure 3 as numbers, by phrase length";
    let table =
        Table::new("phrases-grid", title, GRID_CAPTION).with_columns(["Data", "Window", "System"]);
    grid.pivot(
        table,
        &[label::dataset, label::window, label::system],
        label::subset,
    )
}

fn sizes(details: &Details) -> Table {
    let caption = "Mentions, and distinct phrases, of each length. Scores weigh each mention, and \
        those for long phrases rest on few.";
    let mut table = Table::new("phrases-counts", "The sets of phrases", caption)
        .with_columns(["Data", "Count of"])
        .with_columns(LENGTHS.map(|length| length.to_string()));
    let sizes = details
        .sizes
        .iter()
        .filter(|size| size.task == Task::Phrases);
    for dataset in distinct(sizes.map(|size| &size.dataset)) {
        for counted in [Size::MENTIONS, Size::DISTINCT] {
            let mut cells = vec![Cell::from(dataset), Cell::from(counted)];
            for length in LENGTHS {
                let name = Size::of_length(counted, length);
                cells.push(details.size(Task::Phrases, dataset, &name).into());
            }
            table.rows.push(cells);
        }
    }
    table
}

//! Named entities: the SPhrase paper's Table 4, and where any gain comes from.

use std::collections::HashMap;

use super::paper_tables::MainTable;
use super::selection::{Selection, distinct, label};
use crate::description::{DatasetRole, Method};
use crate::details::{Confusion, Curve};
use crate::experiment::Experiment;
use crate::metric::{F1, F1_BY_LENGTH, F1_BY_NOVELTY, F1_BY_TYPE};
use crate::page::Block;
use crate::plots::{Point, Series, SystemLabel, line_plot};
use crate::summary::mean;
use crate::table::{Cell, Table};
use crate::task::Task;

const MAIN_TABLE: MainTable = MainTable {
    task: Task::Ner,
    title: "Entity F1",
    caption: "F1 of a BiLSTM-CRF over frozen word vectors. The dev set picks each tagger's epoch, \
        so its scores flatter. The name list marks the names that had one type in training.",
    citation: "SPhrase, Table 4",
    remark: None,
};

const BREAKDOWN_CAPTION: &str = "Phrase boundaries should help most on names of several words. \
    An entity is seen if all its tokens are in the training set.";

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    vec![
        seeds_figure(experiment),
        Block::Table(means(experiment)),
        Block::Table(table(experiment)),
        length_figure(experiment),
        type_figure(experiment),
        Block::Table(breakdown(experiment)),
        Block::Table(confusions(experiment)),
        learning_curves(experiment),
    ]
}

/// Every tagger's F1, with the development set first.
pub(super) fn table(experiment: &Experiment) -> Table {
    Selection::of(experiment, Task::Ner, &[F1])
        .sorted_by(|key| is_test_set(experiment, &key.dataset))
        .spread_table(MAIN_TABLE.start(experiment))
}

fn is_test_set(experiment: &Experiment, dataset: &str) -> bool {
    experiment.description.dataset_role(Task::Ner, dataset) != DatasetRole::Development
}

fn test_scores<'a>(experiment: &'a Experiment, metrics: &[&str]) -> Selection<'a> {
    Selection::of(experiment, Task::Ner, metrics).without_datasets(DatasetRole::Development)
}

fn means(experiment: &Experiment) -> Table {
    let table = Table::new("ner-means", "Mean F1", "Over all seeds.").with_columns(["System"]);
    test_scores(experiment, &[F1]).pivot(table, &[label::system], label::dataset)
}

fn seeds_figure(experiment: &Experiment) -> Block {
    let caption = "Each dot is one tagger's F1 on a test set, and the line is their range.";
    let panels = test_scores(experiment, &[F1]).plot_by_dataset("F1", label::system);
    Block::figure("ner", "Every seed", caption, panels)
}

fn length_figure(experiment: &Experiment) -> Block {
    let title = "By entity length, and for seen and unseen words";
    let scores = test_scores(experiment, &[F1_BY_LENGTH, F1_BY_NOVELTY]);
    let panels = scores.plot_by_dataset("F1", label::subset);
    Block::figure("ner-length", title, BREAKDOWN_CAPTION, panels)
}

fn type_figure(experiment: &Experiment) -> Block {
    let panels = test_scores(experiment, &[F1_BY_TYPE]).plot_by_dataset("F1", label::subset);
    Block::figure(
        "ner-type",
        "By entity type",
        "Each dot is one tagger.",
        panels,
    )
}

fn breakdown(experiment: &Experiment) -> Table {
    let title = "Mean F1 by type, length and novelty";
    let table =
        Table::new("ner-parts", title, BREAKDOWN_CAPTION).with_columns(["Data", "Entities"]);
    test_scores(experiment, &[F1_BY_LENGTH, F1_BY_NOVELTY, F1_BY_TYPE])
        .sorted_by(|key| &key.dataset)
        .pivot(table, &[label::dataset, label::subset], label::system)
}

/// Identifies a row of the table of confusions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ConfusionRow<'a> {
    dataset: &'a str,
    gold: &'a str,
    system: &'a str,
}

impl<'a> ConfusionRow<'a> {
    fn of(confusion: &'a Confusion) -> Self {
        Self {
            dataset: &confusion.dataset,
            gold: &confusion.gold,
            system: &confusion.system,
        }
    }
}

fn confusions(experiment: &Experiment) -> Table {
    let description = &experiment.description;
    let mut confusions: Vec<&Confusion> = experiment.results.details.confusions.iter().collect();
    confusions.retain(|confusion| {
        is_test_set(experiment, &confusion.dataset)
            && description.method(&confusion.system) != Some(Method::NameList)
    });

    // The entity types come first, and then the two outcomes that are not types.
    let mut outcomes = distinct(confusions.iter().map(|confusion| confusion.found.as_str()));
    outcomes.sort_unstable();
    outcomes.sort_by_key(|outcome| [Confusion::MISSED, Confusion::WRONG_EDGES].contains(outcome));
    let mut rows = distinct(confusions.iter().copied().map(ConfusionRow::of));
    rows.sort_by_key(|row| (row.dataset, row.gold));

    let caption = "What became of each type's entities, in percent, over all seeds.";
    let mut table = Table::new("ner-confusions", "Which types get confused", caption)
        .with_columns(["Data", "Gold type", "System"])
        .with_columns(outcomes.iter().copied());
    for row in rows {
        let mut cells = vec![row.dataset.into(), row.gold.into(), row.system.into()];
        cells.extend(outcome_shares(&confusions, row, &outcomes));
        table.rows.push(cells);
    }
    table
}

/// The percent of one row's entities that had each outcome.
fn outcome_shares(confusions: &[&Confusion], row: ConfusionRow, outcomes: &[&str]) -> Vec<Cell> {
    let mut counts = HashMap::new();
    let mut total = 0.0;
    for confusion in confusions {
        if ConfusionRow::of(confusion) == row {
            counts.insert(confusion.found.as_str(), confusion.count as f64);
            total += confusion.count as f64;
        }
    }
    let share = |outcome: &&str| {
        let count = counts.get(outcome).unwrap_or(&0.0);
        Cell::Score(100.0 * count / f64::max(total, 1.0))
    };
    outcomes.iter().map(share).collect()
}

fn learning_curves(experiment: &Experiment) -> Block {
    let curves = &experiment.results.details.curves;
    let mut series = Vec::new();
    for system in distinct(curves.iter().map(|curve| &curve.system)) {
        series.push(Series {
            system: SystemLabel::new(system, &experiment.description),
            points: mean_curve(curves, system),
        });
    }
    let caption = "F1 on the dev set after each epoch, as a mean over seeds.";
    let panel = line_plot("F1: dev", None, "epoch", &series);
    Block::figure("learning", "Learning curves", caption, panel)
}

/// A system's mean F1 after each epoch, over the taggers that reached that epoch.
fn mean_curve(curves: &[Curve], system: &str) -> Vec<Point> {
    let mut points = Vec::new();
    loop {
        let epoch = points.len();
        let scores: Vec<f64> = curves
            .iter()
            .filter(|curve| curve.system == system)
            .filter_map(|curve| curve.dev_f1.get(epoch).copied())
            .collect();
        match mean(&scores) {
            Some(f1) => points.push(Point::new(epoch as f64 + 1.0, f1)),
            None => return points,
        }
    }
}

//! Reliability plots: a model's scores against how often it is right.

use crate::experiment::Experiment;
use crate::page::Block;
use crate::plots::{Panel, Point, Series, SystemLabel, line_plot};
use crate::reliability::Reliability;
use crate::row::Row;
use crate::table::{Cell, Table};

/// The share of fewer predictions than this is too noisy to plot.
const MIN_PREDICTIONS: u64 = 20;

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    let all = &experiment.results.details.reliability;
    let caption = format!(
        "The predictions of all seeds are put into ten bins by their scores. Each point is a bin's \
         mean score against the share of its predictions that are correct. Below the diagonal, the \
         model is too sure. A bin of under {MIN_PREDICTIONS} predictions is not drawn."
    );
    let panels = all
        .iter()
        .filter_map(|reliability| panel(experiment, reliability));
    vec![
        Block::Table(table(experiment)),
        Block::figure("reliability", "Reliability", &caption, panels),
    ]
}

fn mean_error(experiment: &Experiment, reliability: &Reliability) -> Cell {
    let row = experiment.results.row(&reliability.key);
    row.and_then(Row::mean).into()
}

fn table(experiment: &Experiment) -> Table {
    let caption = "The expected calibration error is the gap between a bin's mean score and its \
        share of correct predictions, weighted by the bin's size. It is in points, as a mean over seeds.";
    let mut table = Table::new("calibration-error", "Calibration error", caption)
        .with_columns(["Test", "System", "Error"]);
    for reliability in &experiment.results.details.reliability {
        table.rows.push(vec![
            Cell::from(&reliability.key.dataset),
            Cell::from(&reliability.key.system),
            mean_error(experiment, reliability),
        ]);
    }
    table
}

fn panel(experiment: &Experiment, reliability: &Reliability) -> Option<Panel> {
    let bins = reliability.bins.iter();
    let measured = Series {
        system: SystemLabel::new(&reliability.key.system, &experiment.description),
        points: bins
            .filter(|bin| bin.predictions >= MIN_PREDICTIONS)
            .map(|bin| Point::new(bin.mean_score(), bin.share_correct()))
            .collect(),
    };
    let diagonal = Series {
        system: SystemLabel::new("ideal", &experiment.description),
        points: vec![Point::new(0.0, 0.0), Point::new(100.0, 100.0)],
    };
    let title = format!("Percent correct: {}", reliability.key.dataset);
    let note = format!(
        "Calibration error: {}",
        mean_error(experiment, reliability).text()
    );
    line_plot(
        &title,
        Some(&note),
        "score, in percent",
        &[diagonal, measured],
    )
}

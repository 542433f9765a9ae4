//! Named entities: the SPhrase paper's Table 4, and where any gain comes from.

use super::select::{Rows, distinct, main_table, subset};
use crate::page::Block;
use crate::plots::{Panel, lines};
use crate::table::{Cell, Table};
use crate::{Key, Results, Task};

const BREAKDOWNS: [&str; 3] = ["f1_by_length", "f1_by_novelty", "f1_by_type"];

fn is_test(key: &Key) -> bool {
    key.dataset != "dev"
}

pub(super) fn table(results: &Results) -> Table {
    let caption = "F1 of a BiLSTM-CRF over frozen word vectors. The dev set picks each tagger's epoch, so its scores flatter. \
                   The name list marks the names that had one type in training.";
    let mut rows = Rows::of(results, Task::Ner, &["f1"]);
    rows.0.sort_by_key(|row| is_test(&row.key));
    rows.spreads(main_table(
        results,
        Task::Ner,
        ["Entity F1", "SPhrase, Table 4"],
        [caption, ""],
    ))
}

pub(super) fn blocks(results: &Results) -> Vec<Block> {
    let (scores, parts) = (
        Rows::of(results, Task::Ner, &["f1"]).only(is_test),
        Rows::of(results, Task::Ner, &BREAKDOWNS).only(is_test),
    );
    let panels = |metrics: &[&str]| {
        let rows = parts
            .only(|key| metrics.contains(&&*key.metric))
            .by_dataset();
        rows.into_iter()
            .filter_map(|(dataset, rows)| rows.plot(&format!("F1: {dataset}"), subset))
            .collect::<Vec<_>>()
    };
    let meaning = "Phrase boundaries should help most on names of several words. An entity is seen if all its tokens are in the training set.";
    let by_part = Table::new(
        "ner-parts",
        "Mean F1 by type, length and novelty",
        meaning,
        &["Data", "Entities"],
    );
    let means = Table::new("ner-means", "Mean F1", "Over all seeds.", &["System"]);
    let mut sorted = parts.clone();
    sorted.0.sort_by_key(|row| &row.key.dataset);
    vec![
        Block::figure(
            "ner",
            "Every seed",
            "Each dot is one tagger's F1 on a test set, and the line is their range.",
            scores.plot_systems("F1"),
        ),
        Block::Table(scores.pivot(
            means,
            |key| vec![key.system.clone()],
            |key| key.dataset.clone(),
        )),
        Block::Table(table(results)),
        Block::figure(
            "ner-length",
            "By entity length, and for seen and unseen words",
            meaning,
            panels(&BREAKDOWNS[..2]),
        ),
        Block::figure(
            "ner-type",
            "By entity type",
            "Each dot is one tagger.",
            panels(&BREAKDOWNS[2..]),
        ),
        Block::Table(sorted.pivot(
            by_part,
            |key| vec![key.dataset.clone(), subset(key)],
            |key| key.system.clone(),
        )),
        Block::Table(confusions(results)),
        Block::figure(
            "learning",
            "Learning curves",
            "F1 on the dev set after each epoch, as a mean over seeds.",
            curves(results),
        ),
    ]
}

fn confusions(results: &Results) -> Table {
    let cells: Vec<_> = results
        .details
        .confusions
        .iter()
        .filter(|cell| cell.dataset != "dev" && cell.system != "name-list")
        .collect();
    let mut fates = distinct(cells.iter().map(|cell| &cell.found));
    fates.sort_by_key(|fate| (["missed", "wrong edges"].contains(&fate.as_str()), *fate));
    let caption = "What became of each type's entities, in percent, over all seeds.";
    let mut table = Table::new(
        "ner-confusions",
        "Which types get confused",
        caption,
        &["Data", "Gold type", "System"],
    );
    table
        .columns
        .extend(fates.iter().map(|fate| (*fate).clone()));
    let mut lines = distinct(
        cells
            .iter()
            .map(|cell| [&cell.dataset, &cell.gold, &cell.system]),
    );
    lines.sort_by_key(|line| (line[0], line[1]));
    for line in lines {
        let own: Vec<_> = cells
            .iter()
            .filter(|cell| [&cell.dataset, &cell.gold, &cell.system] == line)
            .collect();
        let total = own
            .iter()
            .map(|cell| cell.count as f64)
            .sum::<f64>()
            .max(1.0);
        let share = |fate: &&String| {
            Cell::Score(
                100.0
                    * own
                        .iter()
                        .find(|cell| cell.found == **fate)
                        .map_or(0.0, |cell| cell.count as f64)
                    / total,
            )
        };
        table.rows.push(
            line.map(Cell::from)
                .into_iter()
                .chain(fates.iter().map(share))
                .collect(),
        );
    }
    table
}

fn curves(results: &Results) -> Option<Panel> {
    let curves = &results.details.curves;
    let mean_curve = |system: &str| {
        let at = |epoch: usize| {
            let values: Vec<f64> = curves
                .iter()
                .filter(|curve| curve.system == system)
                .filter_map(|curve| curve.dev_f1.get(epoch).copied())
                .collect();
            Some([epoch as f64 + 1.0, crate::Summary::of(&values)?.mean])
        };
        (0..).map_while(at).collect()
    };
    let series: Vec<_> = distinct(curves.iter().map(|curve| &*curve.system))
        .into_iter()
        .map(|system| (system, mean_curve(system)))
        .collect();
    lines("F1: dev", "", "epoch", &series)
}

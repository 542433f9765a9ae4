//! The taggers that users get: their scores beside their targets, and what each part adds.

use super::classifiers;
use super::selection::{Selection, label};
use crate::description::{Method, SystemRole};
use crate::experiment::Experiment;
use crate::metric::{F1, F1_ALL_TYPES, F1_BY_TYPE, F1_CHANGE, MEGABYTES};
use crate::page::Block;
use crate::row::{Key, Row};
use crate::summary::Summary;
use crate::table::{Cell, Table};
use crate::task::Task;

/// The columns that [`target_cells`] fills.
pub(super) const TARGET_COLUMNS: [&str; 2] = ["Target", "Met"];

/// The tables that the terminal shows.
pub(super) fn headline(experiment: &Experiment) -> Vec<Table> {
    vec![
        ablation_table(experiment),
        forgetting_table(experiment),
        sizes(experiment),
        classifiers::out_of_scope(experiment),
        classifiers::scores(experiment),
        built_in(experiment),
        trained(experiment),
    ]
}

pub(super) fn scores(experiment: &Experiment) -> Vec<Block> {
    vec![
        Block::Table(trained(experiment)),
        Block::Table(built_in(experiment)),
        Block::Table(classifiers::scores(experiment)),
        Block::Table(classifiers::out_of_scope(experiment)),
        Block::Table(sizes(experiment)),
        Block::Table(tests(experiment)),
    ]
}

pub(super) fn ablations(experiment: &Experiment) -> Vec<Block> {
    let ablated = select(experiment, F1, SystemRole::TaskModel).labels(label::dataset);
    let panels = Selection::of(experiment, Task::Ner, &[F1])
        .with_roles(&[SystemRole::Default, SystemRole::TaskModel])
        .filter(|key| ablated.contains(&key.dataset))
        .plot_by_dataset("F1", label::system);
    let caption = "Each dot is one tagger's F1, and the line is their range.";
    vec![
        Block::Table(ablation_table(experiment)),
        Block::figure("ablations", "Every seed of each ablation", caption, panels),
    ]
}

pub(super) fn forgetting(experiment: &Experiment) -> Vec<Block> {
    vec![Block::Table(forgetting_table(experiment))]
}

pub(super) fn breakdown(experiment: &Experiment) -> Vec<Block> {
    let mut by_type = Table::new("ner-types", "Mean F1 by type", "Over all seeds.").with_columns([
        "Test",
        "System",
        "F1 of each type",
    ]);
    let scores = Selection::of(experiment, Task::Ner, &[F1_BY_TYPE]);
    for (key, types) in scores.group_by(|key| Key {
        subset: None,
        ..key.clone()
    }) {
        let describe = |row: &&Row| {
            let f1 = Cell::from(row.mean()).text();
            format!("{} {f1}", label::subset(&row.key))
        };
        let types: Vec<String> = types.rows().iter().map(describe).collect();
        by_type.rows.push(vec![
            key.dataset.into(),
            key.system.into(),
            types.join(", ").into(),
        ]);
    }
    let seeds = Table::new("ner", "Entity F1", "Every tagger on every test.");
    let seeds = Selection::of(experiment, Task::Ner, &[F1]).spread_table(seeds);
    vec![Block::Table(by_type), Block::Table(seeds)]
}

fn select<'a>(experiment: &'a Experiment, metric: &str, role: SystemRole) -> Selection<'a> {
    Selection::of(experiment, Task::Ner, &[metric]).with_roles(&[role])
}

pub(super) fn mean(experiment: &Experiment, key: &Key) -> Option<f64> {
    experiment.results.row(key)?.mean()
}

/// A row's target and whether its mean meets it, or blanks if it has none.
pub(super) fn target_cells(experiment: &Experiment, key: &Key) -> [Cell; 2] {
    match experiment
        .description
        .target(key)
        .zip(mean(experiment, key))
    {
        Some((target, mean)) => [
            target.text().into(),
            Cell::yes_or_no(target.is_met_by(mean)),
        ],
        None => ["".into(), "".into()],
    }
}

fn trained_on(experiment: &Experiment, key: &Key) -> Cell {
    let dataset = experiment.description.dataset(key.task, &key.dataset);
    let name = dataset.and_then(|dataset| dataset.trained_on.as_ref());
    name.map_or(Cell::Missing, Cell::from)
}

fn name_list(experiment: &Experiment, key: &Key) -> Cell {
    let baseline = experiment.description.system_of(Method::NameList);
    baseline
        .and_then(|system| mean(experiment, &key.with_system(system)))
        .into()
}

fn trained(experiment: &Experiment) -> Table {
    let caption = "Entity F1 of the saved file, as a mean over seeds. Each tagger had the labels \
        and no other input. The name list marks the names that had one type in training, in the \
        test's own letter case.";
    let mut table = Table::new("trained", "Taggers trained on one set of labels", caption)
        .with_columns(["Test", "F1"])
        .with_columns(TARGET_COLUMNS)
        .with_columns(["Name list", "SD", "Seeds", "Trained on"]);
    for row in select(experiment, F1, SystemRole::Default).rows() {
        let key = &row.key;
        let deviation = Summary::of(&row.values).and_then(|summary| summary.deviation);
        let mut cells = vec![Cell::from(&key.dataset), row.mean().into()];
        cells.extend(target_cells(experiment, key));
        cells.extend([
            name_list(experiment, key),
            deviation.into(),
            Cell::count(row.values.len()),
            trained_on(experiment, key),
        ]);
        table.rows.push(cells);
    }
    table.without_blank_columns()
}

fn built_in(experiment: &Experiment) -> Table {
    let caption = "Entity F1 with no further training. The name list is drawn from the files \
        that the settings give as names_from.";
    let mut table = Table::new("built-in", "The built-in tagger", caption)
        .with_columns(["Test", "F1"])
        .with_columns(TARGET_COLUMNS)
        .with_columns(["Name list"]);
    for row in select(experiment, F1, SystemRole::BuiltIn).rows() {
        let mut cells = vec![Cell::from(&row.key.dataset), row.mean().into()];
        cells.extend(target_cells(experiment, &row.key));
        cells.push(name_list(experiment, &row.key));
        table.rows.push(cells);
    }
    table.without_blank_columns()
}

fn sizes(experiment: &Experiment) -> Table {
    let caption = "In millions of bytes, as a mean over seeds.";
    let mut table = Table::new("sizes", "Size of the saved file", caption)
        .with_columns(["System", "First trained on", "MB"])
        .with_columns(TARGET_COLUMNS);
    for row in Selection::of(experiment, Task::Ner, &[MEGABYTES]).rows() {
        let key = &row.key;
        let mut cells = vec![
            Cell::from(&key.system),
            trained_on(experiment, key),
            row.mean().into(),
        ];
        cells.extend(target_cells(experiment, key));
        table.rows.push(cells);
    }
    table.without_blank_columns()
}

fn tests(experiment: &Experiment) -> Table {
    let caption = "What each name in the other tables stands for.";
    let mut table = Table::new("tests", "The tests", caption).with_columns(["Test", "Text"]);
    for dataset in &experiment.description.datasets {
        if let Some(about) = &dataset.about {
            table
                .rows
                .push(vec![Cell::from(&dataset.name), Cell::from(about)]);
        }
    }
    table
}

/// The columns that [`change_cells`] fills.
const CHANGE_COLUMNS: [&str; 8] = [
    "Test",
    "System",
    "Control",
    "F1",
    "Change",
    "Target",
    "Met",
    "Name list",
];

/// A system's F1 beside its control's on the same seeds. `change` is the row of their difference.
fn change_cells(experiment: &Experiment, change: &Row) -> Vec<Cell> {
    let key = &change.key;
    let f1 = mean(experiment, &key.with_metric(F1));
    let control = f1.zip(change.mean()).map(|(f1, change)| f1 - change);
    let mut cells = vec![
        Cell::from(&key.dataset),
        Cell::from(&key.system),
        control.into(),
        f1.into(),
        change.mean().map_or(Cell::Missing, Cell::Difference),
    ];
    cells.extend(target_cells(experiment, key));
    cells.push(name_list(experiment, &key.with_metric(F1)));
    cells
}

fn ablation_table(experiment: &Experiment) -> Table {
    let caption = "Mean F1 with one setting changed. The control is the default tagger, on the \
        same seeds.";
    let mut table =
        Table::new("ablations", "What each part adds", caption).with_columns(CHANGE_COLUMNS);
    let changes = select(experiment, F1_CHANGE, SystemRole::TaskModel).grouped_by_dataset();
    for row in changes.rows() {
        table.rows.push(change_cells(experiment, row));
    }
    table.without_blank_columns()
}

fn forgetting_table(experiment: &Experiment) -> Table {
    let caption = "A tagger is trained on one set, and then further on a second. On the first set's \
        test the control is that tagger before, so the change is what it forgot. On the second's it \
        is a tagger trained on that set alone. F1 is on the test's own types; the last column also \
        counts each entity of another type as a mistake.";
    let mut table = Table::new("forgetting", "What a tagger forgets", caption)
        .with_columns(CHANGE_COLUMNS)
        .with_columns(["F1, all types"]);
    for row in select(experiment, F1_CHANGE, SystemRole::Continued).rows() {
        let mut cells = change_cells(experiment, row);
        cells.push(mean(experiment, &row.key.with_metric(F1_ALL_TYPES)).into());
        table.rows.push(cells);
    }
    table.without_blank_columns()
}

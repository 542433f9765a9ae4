//! Word analogies: the SPhrase paper's Tables 1 to 3.

use phrasemark_io::internal::thousands;

use super::paper_tables::GRID_CAPTION;
use super::selection::{Selection, label};
use crate::description::{DatasetRole, Method};
use crate::experiment::Experiment;
use crate::metric::{
    ACCURACY, ACCURACY_BY_CATEGORY, ACCURACY_COVERED, ACCURACY_PHRASAL, COVERAGE,
    PHRASAL_CATEGORIES,
};
use crate::page::Block;
use crate::row::Key;
use crate::table::{Cell, Table};
use crate::task::Task;

/// The metrics of the tables by category: each category's, and the two totals.
const CATEGORY_METRICS: [&str; 3] = [ACCURACY_BY_CATEGORY, ACCURACY, ACCURACY_COVERED];
/// A panel has only a few categories, so that its scale suits them.
const CATEGORIES_PER_PANEL: usize = 5;
/// The methods of the paper's Tables 1, 2 and 3.
const GRID_METHODS: [Method; 3] = [Method::Sphrase, Method::SphraseNu, Method::SphraseR];

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    let scores = totals_last(Selection::of(experiment, Task::Analogy, &CATEGORY_METRICS));
    let mut blocks = vec![
        category_figure(&scores),
        Block::Table(table(experiment)),
        Block::Table(category_table(&scores)),
    ];
    let grid = totals_last(Selection::of_grid(
        experiment,
        Task::Analogy,
        &CATEGORY_METRICS,
    ));
    for (number, method) in (1..).zip(GRID_METHODS) {
        if !grid.with_methods(&[method]).is_empty() {
            blocks.push(Block::Table(grid_table(&grid, method, number)));
        }
    }
    blocks
}

pub(super) fn table(experiment: &Experiment) -> Table {
    let rules = experiment.description.analogy.unwrap_or_default();
    let cap = thousands(rules.cap);
    let case = if rules.exact_case {
        "in exact case"
    } else {
        "ignoring case"
    };
    let caption = format!(
        "Percent right by 3CosAdd, as a mean over seeds, among the first {cap} words, {case}. \
         A question is covered if its four words have vectors."
    );
    let mut table = Table::new("analogy", "Analogies", &caption).with_columns([
        "System",
        "Of all",
        "Of covered",
        "Of phrasal",
        "Covered",
    ]);
    let metrics = [ACCURACY, ACCURACY_COVERED, ACCURACY_PHRASAL, COVERAGE];
    let scores =
        Selection::of(experiment, Task::Analogy, &metrics).without_datasets(DatasetRole::Extra);
    for (system, own) in scores.group_by(label::system) {
        let mut cells = vec![Cell::from(system)];
        cells.extend(own.mean_cells(&metrics));
        table.rows.push(cells);
    }
    table
}

/// The rows of the main set of questions, with the totals after the categories.
fn totals_last(scores: Selection) -> Selection {
    scores
        .without_datasets(DatasetRole::Extra)
        .sorted_by(|key| key.subset.is_none())
}

fn category(key: &Key) -> String {
    match key.subset.as_deref() {
        Some(name) if PHRASAL_CATEGORIES.contains(&name) => format!("{name} (phrasal)"),
        Some(name) => name.into(),
        None if key.metric == ACCURACY => "all questions".into(),
        None => "all covered questions".into(),
    }
}

fn category_figure(scores: &Selection) -> Block {
    let scores = scores.filter(|key| key.subset.is_some());
    let categories = scores.labels(category);
    let panels = categories.chunks(CATEGORIES_PER_PANEL).filter_map(|shown| {
        let own = scores.filter(|key| shown.contains(&category(key)));
        own.plot("Percent right", category)
    });
    Block::figure(
        "analogy",
        "Analogies by category",
        "Each dot is one seed.",
        panels,
    )
}

fn category_table(scores: &Selection) -> Table {
    let caption = "Percent of all questions, as a mean over seeds.";
    let table = Table::new("analogy-categories", "Analogies by category", caption)
        .with_columns(["Category"]);
    scores.pivot(table, &[category], label::system)
}

/// One method beside word2vec at each window, as in the paper's table with this `number`.
fn grid_table(grid: &Selection, method: Method, number: u32) -> Table {
    let name = method.name();
    let title = format!("Analogies by window: {name} (SPhrase, Table {number})");
    let caption = format!("Percent right, by system and window. {GRID_CAPTION}");
    let table = Table::new(&format!("analogy-{name}"), &title, &caption).with_columns(["Category"]);
    let system_and_window = |key: &Key| format!("{} {}", key.system, label::window(key));
    let scores = grid.with_methods(&[method, Method::Word2vec]);
    scores.pivot(table, &[category], system_and_window)
}

//! Phrase similarity, analogies and word similarity: the SPhrase paper's Figure 3 and Tables 1 to 3.

use super::select::{Rows, distinct, mean, subset};
use crate::page::Block;
use crate::plots::{Panel, lines};
use crate::table::{Cell, Table};
use crate::{Key, PHRASAL_CATEGORIES, Results, Task};

const GRID: &str = "One seed each, on a part of the text, so these describe and decide nothing.";

fn system(key: &Key) -> Vec<String> {
    vec![key.system.clone()]
}

fn window(key: &Key) -> String {
    key.window
        .map(|window| window.to_string())
        .unwrap_or_default()
}

pub(super) fn phrases_table(results: &Results) -> Table {
    let caption = "How often, in percent, a phrase's neighbouring words are closer to each other than the first is to a word of another phrase. Chance is 50.";
    Rows::of(results, Task::Phrases, &["accuracy"]).pivot(
        Table::new("phrases", "Phrase similarity", caption, &["System"]),
        system,
        |key| key.dataset.clone(),
    )
}

fn by_length(title: &str, rows: &Rows) -> Option<Panel> {
    let point = |row: &&crate::Row| {
        Some([
            row.key.subset.as_ref()?.parse::<u8>().ok()?.into(),
            mean(row)?,
        ])
    };
    let systems = rows.without_baselines().by(|key| key.system.clone());
    let series: Vec<(&str, Vec<[f64; 2]>)> = systems
        .iter()
        .map(|(system, rows)| (&**system, rows.0.iter().filter_map(point).collect()))
        .collect();
    lines(
        title,
        "Percent closer; chance is 50",
        "words in the phrase",
        &series,
    )
}

pub(super) fn phrases(results: &Results) -> Vec<Block> {
    let lengths = Rows::with_grid(results, Task::Phrases, &["accuracy_by_length"]);
    let whole = lengths
        .only(|key| key.window.is_none())
        .by_dataset()
        .into_iter()
        .filter_map(|(dataset, rows)| by_length(&dataset, &rows));
    let mut grid = lengths.only(|key| key.window.is_some());
    grid.0.sort_by_key(|row| (&row.key.dataset, row.key.window));
    let cells = grid
        .by(|key| format!("{}, window {}", key.dataset, window(key)))
        .into_iter()
        .filter_map(|(title, rows)| by_length(&title, &rows));
    let figures = Table::new(
        "phrases-grid",
        "Figure 3 as numbers, by phrase length",
        GRID,
        &["Data", "Window", "System"],
    );

    let caption = "Mentions, and distinct phrases, of each length. Scores weigh each mention, and those for long phrases rest on few.";
    let mut counts = Table::new(
        "phrases-counts",
        "The sets of phrases",
        caption,
        &["Data", "Count of", "2", "3", "4", "5", "6", "7"],
    );
    for dataset in distinct(
        results
            .details
            .sizes
            .iter()
            .filter(|size| size.task == Task::Phrases)
            .map(|size| &size.dataset),
    ) {
        for kind in ["mentions", "distinct"] {
            let sizes = (2..=7).map(|length| {
                results
                    .size(Task::Phrases, dataset, &format!("{kind} of {length}"))
                    .into()
            });
            counts.rows.push(
                [dataset.into(), kind.into()]
                    .into_iter()
                    .chain(sizes)
                    .collect(),
            );
        }
    }
    vec![
        Block::figure("phrases", "By phrase length", "Means over seeds.", whole),
        Block::Table(phrases_table(results)),
        Block::figure("phrases-grid", "By window (SPhrase, Figure 3)", GRID, cells),
        Block::Table(grid.pivot(
            figures,
            |key| vec![key.dataset.clone(), window(key), key.system.clone()],
            subset,
        )),
        Block::Table(counts),
    ]
}

pub(super) fn analogy_table(results: &Results) -> Table {
    let rules = &results.settings["analogy"]["rules"];
    let (cap, case) = (
        phrasemark_io::thousands(rules["cap"].as_u64().unwrap_or(0)),
        if rules["exact_case"] == true {
            "in exact case"
        } else {
            "ignoring case"
        },
    );
    let caption = format!(
        "Percent right by 3CosAdd, as a mean over seeds, among the first {cap} words, {case}. A question is covered if its four words have vectors."
    );
    let mut table = Table::new(
        "analogy",
        "Analogies",
        caption,
        &["System", "Of all", "Of covered", "Of phrasal", "Covered"],
    );
    let metrics = [
        "accuracy",
        "accuracy_covered",
        "accuracy_phrasal",
        "coverage",
    ];
    for (system, rows) in Rows::of(results, Task::Analogy, &metrics)
        .only(|key| results.settings["analogy"]["sets"][&key.dataset].is_null())
        .by(|key| key.system.clone())
    {
        table.rows.push(
            [Cell::Text(system)]
                .into_iter()
                .chain(metrics.map(|metric| rows.only(|key| key.metric == metric).mean().into()))
                .collect(),
        );
    }
    table
}

pub(super) fn similarity_table(results: &Results) -> Table {
    let caption = "Spearman's correlation with people's ratings, times 100, as a mean over seeds, on the percent of pairs that is covered.";
    let mut table = Table::new(
        "similarity",
        "Word similarity",
        caption,
        &["Data", "System", "Spearman", "Covered"],
    );
    let metrics = ["spearman", "coverage"];
    for (dataset, rows) in Rows::of(results, Task::Similarity, &metrics).by_dataset() {
        for (system, rows) in rows.by(|key| key.system.clone()) {
            table.rows.push(
                [(&dataset).into(), system.into()]
                    .into_iter()
                    .chain(
                        metrics.map(|metric| rows.only(|key| key.metric == metric).mean().into()),
                    )
                    .collect(),
            );
        }
    }
    table
}

fn category(key: &Key) -> String {
    match key.subset.as_deref() {
        Some(name) if PHRASAL_CATEGORIES.contains(&name) => format!("{name} (phrasal)"),
        Some(name) => name.into(),
        None => format!(
            "all {}",
            if key.metric == "accuracy" {
                "questions"
            } else {
                "covered questions"
            }
        ),
    }
}

pub(super) fn words(results: &Results) -> Vec<Block> {
    let mut all = Rows::with_grid(
        results,
        Task::Analogy,
        &["accuracy_by_category", "accuracy", "accuracy_covered"],
    );
    all.0
        .retain(|row| results.settings["analogy"]["sets"][&row.key.dataset].is_null());
    all.0.sort_by_key(|row| row.key.subset.is_none());
    let whole = all.only(|key| key.window.is_none());
    let parts = whole.only(|key| key.subset.is_some());
    // Three panels of a few categories each, so that each has a scale that suits it.
    let names = parts.by(category);
    let panel = |group: &[(String, Rows)]| {
        Rows(group.iter().flat_map(|(_, rows)| rows.0.clone()).collect())
            .plot("Percent right", category)
    };
    let by_category = Table::new(
        "analogy-categories",
        "Analogies by category",
        "Percent of all questions, as a mean over seeds.",
        &["Category"],
    );
    let mut blocks = vec![
        Block::figure(
            "analogy",
            "Analogies by category",
            "Each dot is one seed.",
            names.chunks(5).filter_map(panel),
        ),
        Block::Table(analogy_table(results)),
        Block::Table(whole.pivot(
            by_category,
            |key| vec![category(key)],
            |key| key.system.clone(),
        )),
    ];
    for (number, model) in [(1, "sphrase"), (2, "sphrase-nu"), (3, "sphrase-r")] {
        let rows =
            all.only(|key| key.window.is_some() && [model, "word2vec"].contains(&&*key.system));
        let title = format!("Analogies by window: {model} (SPhrase, Table {number})");
        let table = Table::new(
            &format!("analogy-{model}"),
            &title,
            format!("Percent right, by system and window. {GRID}"),
            &["Category"],
        );
        let ran = rows.0.iter().any(|row| row.key.system == model);
        blocks.extend(ran.then(|| {
            Block::Table(rows.pivot(
                table,
                |key| vec![category(key)],
                |key| format!("{} {}", key.system, window(key)),
            ))
        }));
    }
    let grid =
        Rows::with_grid(results, Task::Similarity, &["spearman"]).only(|key| key.window.is_some());
    let by_window = Table::new(
        "similarity-grid",
        "Word similarity by window",
        GRID,
        &["Window", "System"],
    );
    blocks.push(Block::Table(similarity_table(results)));
    blocks.push(Block::Table(grid.pivot(
        by_window,
        |key| vec![window(key), key.system.clone()],
        |key| key.dataset.clone(),
    )));
    blocks
}

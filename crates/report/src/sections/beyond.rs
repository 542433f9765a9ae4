//! Beyond the papers: each idea for vectors on every test, and then the stronger models on top.

use super::select::{Rows, mean};
use super::{animacy, paraphrase, plain};
use crate::claims::{Ablation, ablation, is_main};
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{Group, Key, Marking, Results, Task};

/// Whether a system is one of the ideas for vectors, which all train on the same text.
pub(super) fn is_vectors(results: &Results, system: &str) -> bool {
    results
        .details
        .training
        .iter()
        .any(|run| run.group == Group::Beyond && run.system == system)
}

fn overview(rows: &Rows) -> Table {
    let caption = "Means over seeds, under the papers' own task models: F1 for NER, Spearman's correlation for word \
                   similarity, and otherwise accuracy. A system is not run on a task that it does not fit.";
    let table = Table::new(
        "overview",
        "Every system on every test",
        caption,
        &["System"],
    );
    let shown = rows.only(|key| is_main(key) || key.metric == "spearman");
    shown.pivot(
        table,
        |key| vec![key.system.clone()],
        |key| format!("{} {}", key.task.name(), key.dataset),
    )
}

fn boundaries(results: &Results) -> Table {
    let caption = "Found phrases are held against the links, by exact edges. Most names are linked only once in an article, so \
                   a right phrase often counts against precision.";
    let columns = [
        "Source",
        "Phrases",
        "Percent of tokens",
        "Precision",
        "Recall",
    ];
    let mut table = Table::new(
        "boundaries",
        "Where the phrases come from",
        caption,
        &columns,
    );
    for Marking {
        name,
        phrases,
        share,
        agreement,
    } in &results.details.boundaries
    {
        let scores = agreement.map_or([None; 2], |[links, both]| {
            [*phrases, links].map(|whole| (whole > 0).then(|| 100.0 * both as f64 / whole as f64))
        });
        table.rows.push(
            [name.into(), Cell::Count(*phrases), Cell::Score(*share)]
                .into_iter()
                .chain(scores.map(Cell::from))
                .collect(),
        );
    }
    table
}

fn systems(results: &Results, id: &str, of_vectors: bool) -> Table {
    let caption = "Each also takes the settings near the end of this page.";
    let mut table = Table::new(
        id,
        "The systems",
        caption,
        &["System", "Held against", "Made by"],
    );
    for idea in results
        .details
        .ideas
        .iter()
        .filter(|idea| is_vectors(results, &idea.system) == of_vectors)
    {
        let rival = idea.against.as_ref().map_or(Cell::Missing, Cell::from);
        table
            .rows
            .push(vec![(&idea.system).into(), rival, (&idea.how).into()]);
    }
    table
}

/// The rows on one side of the page, each with the trivial baselines.
fn side(results: &Results, of_vectors: bool) -> Rows<'_> {
    let belongs = |key: &Key| {
        results.idea(&key.system).is_none() || is_vectors(results, &key.system) == of_vectors
    };
    Rows(results.rows.iter().collect()).only(|key| key.window.is_none() && belongs(key))
}

fn taggers<'a>(rows: &Rows<'a>) -> Rows<'a> {
    rows.only(|key| key.task == Task::Ner && key.metric == "f1")
}

pub(super) fn vectors(results: &Results) -> Vec<Block> {
    let (rows, seeds) = (side(results, true), "Each dot is one seed of the vectors.");
    let mut blocks = vec![
        Block::Table(systems(results, "systems", true)),
        Block::Table(overview(&rows)),
        Block::Table(boundaries(results)),
        Block::figure(
            "ner",
            "Every seed on ner",
            seeds,
            taggers(&rows).only(is_main).plot_systems("F1"),
        ),
    ];
    let models = [Task::Ner, Task::Animacy, Task::Paraphrase];
    blocks.extend(
        Task::ALL
            .iter()
            .filter(|task| !models.contains(task))
            .flat_map(|task| plain::blocks(results, *task)),
    );
    blocks
}

fn ablations(results: &Results, rows: &Rows) -> Table {
    let caption = "F1 with each feature, less F1 without it. A feature is in the default tagger if it gains on dev.";
    let mut table = Table::new("ablations", "What each feature adds", caption, &["Feature"]);
    table
        .columns
        .extend(rows.by_dataset().into_iter().map(|(dataset, _)| dataset));
    for (system, own) in rows.by(|key| key.system.clone()) {
        let control = results.idea(&system).and_then(|idea| idea.against.as_ref());
        let Some((
            Ablation {
                features,
                is_left_out,
            },
            control,
        )) = ablation(results, &system).zip(control)
        else {
            continue;
        };
        let gain = |row: &&crate::Row| {
            let lead = mean(row)?
                - mean(results.row(&Key {
                    system: control.clone(),
                    ..row.key.clone()
                })?)?;
            Some(if is_left_out { -lead } else { lead })
        };
        let gains: Vec<Cell> = own
            .0
            .iter()
            .map(|row| gain(row).map_or(Cell::Missing, Cell::Signed))
            .collect();
        table.rows.extend(
            (gains.len() + 1 == table.columns.len())
                .then(|| [vec![features.into()], gains].concat()),
        );
    }
    table
}

pub(super) fn models(results: &Results) -> Vec<Block> {
    let rows = taggers(&side(results, false));
    let caption = "A row that is named for its vectors is the paper's tagger on them. The dev set picks each tagger's epoch, so \
                   its scores flatter. The name list marks the names that had one type in training.";
    let all = "The balanced rows among all markables, which the papers' systems do not cover. The majority gets 50.";
    let all = Table::new("animacy-all", "Animacy of every markable", all, &["System"]);
    vec![
        Block::Table(systems(results, "models", false)),
        Block::figure(
            "taggers",
            "Every tagger",
            "Each dot is one tagger.",
            rows.plot_systems("F1"),
        ),
        Block::Table(rows.spreads(Table::new("taggers", "Entity F1", caption, &[]))),
        Block::Table(ablations(results, &rows)),
        Block::Table(animacy::table(results)),
        Block::Table(Rows::of(results, Task::Animacy, &["accuracy_all"]).pivot(
            all,
            |key| vec![key.system.clone()],
            |key| key.dataset.clone(),
        )),
        Block::Table(paraphrase::table(results)),
    ]
}

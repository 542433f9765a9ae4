//! Animacy: Yin and Schütze's Tables 2 and 3.

use super::paraphrase::neighbours;
use super::select::{Rows, distinct, main_table, mean, subset};
use crate::inference::{Paired, equal_proportions};
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{Results, Task};

/// The paper's accuracies, on OntoNotes. Its outside vectors are Collobert's.
const PAPER: [(&str, f64); 6] = [
    ("skipb", 70.3),
    ("skipb-k3", 70.0),
    ("word2vec", 66.8),
    ("outside", 66.2),
    ("one-hot", 63.8),
    ("majority", 50.0),
];
const PAPER_NEIGHBOURS: [(&str, &str); 5] = [
    (
        "who*afghanistan",
        "had*afghanistan, he*afghanistan, who*iraq",
    ),
    ("some*told", "other*told, two*told, -*told"),
    ("women*have", "men*have, children*have, girls*have"),
    (
        "with*responsibility",
        "of*responsibility, and*responsibility, \"*responsibility",
    ),
    ("he*worried", "she*worried, was*worried, is*worried"),
];

fn accuracies(results: &Results) -> Rows<'_> {
    Rows::of(results, Task::Animacy, &["accuracy"])
}

pub(super) fn table(results: &Results) -> Table {
    let caption = "Percent right on each corpus's balanced rows, over folds by document, as a mean over seeds.";
    let remark = "skipb has k = 2, and skipb-k3 has k = 2 or 3. The paper's figures are for OntoNotes, and its outside \
                  vectors are Collobert's.";
    let mut table = main_table(
        results,
        Task::Animacy,
        ["Animacy", "Yin and Schütze, Table 2"],
        [caption, remark],
    );
    let (rows, quotes) = (accuracies(results), results.tests_papers());
    let datasets = distinct(rows.0.iter().map(|row| &row.key.dataset));
    let names = ["System"]
        .into_iter()
        .chain(datasets.iter().map(|name| &***name))
        .chain(quotes.then_some("Paper"));
    table.columns.extend(names.map(String::from));
    let found = || rows.0.iter().map(|row| &*row.key.system);
    let papers = PAPER
        .map(|(system, _)| system)
        .into_iter()
        .filter(|system| {
            found().any(|name| name == *system || (*system == "outside" && name == "skipb"))
        });
    for system in distinct(
        found()
            .filter(|name| PAPER.iter().all(|(known, _)| known != name))
            .chain(papers),
    ) {
        let own = rows.only(|key| key.system == system);
        let score = |dataset: &&String| match own.only(|key| key.dataset == **dataset).mean() {
            None if own.0.is_empty() => "not run".into(),
            // Every balanced set gives the majority half, and so does their mean.
            None if system == "majority" => own.mean().into(),
            score => score.into(),
        };
        let paper = PAPER
            .iter()
            .find(|(known, _)| *known == system)
            .map(|(_, score)| *score);
        table.rows.push(
            [system.into()]
                .into_iter()
                .chain(datasets.iter().map(score))
                .chain(quotes.then(|| paper.into()))
                .collect(),
        );
    }
    table
}

pub(super) fn blocks(results: &Results) -> Vec<Block> {
    let scores = accuracies(results).only(|key| key.dataset != "mean");
    let caption = "The mean of the two classes' accuracies, so chance is 50 for each form.";
    let forms = Table::new(
        "animacy-forms",
        "By the markable's form",
        caption,
        &["Data", "Form"],
    );
    vec![
        Block::figure(
            "animacy",
            "Every seed",
            "Each dot is one seed of the vectors.",
            scores.plot_systems("Accuracy"),
        ),
        Block::Table(table(results)),
        Block::Table(tests(
            results,
            "animacy-tests",
            &scores,
            &["skipb", "skipb-k3"],
            "balanced test rows",
        )),
        Block::Table(
            Rows::of(results, Task::Animacy, &["accuracy_by_form"]).pivot(
                forms,
                |key| vec![key.dataset.clone(), subset(key)],
                |key| key.system.clone(),
            ),
        ),
        Block::Table(sizes(results)),
        Block::Table(neighbours(
            results,
            Task::Animacy,
            "Neighbours of skip-bigrams (Yin and Schütze, Table 3)",
            &PAPER_NEIGHBOURS,
        )),
    ]
}

/// Holds each of `ours` against each other system, by the paper's test and by the paired one.
pub(super) fn tests(
    results: &Results,
    id: &str,
    scores: &Rows,
    ours: &[&str],
    size: &str,
) -> Table {
    let caption = "The paper's test of equal proportions takes rows as independent and ignores seeds. The paired test covers seeds and \
                   documents. Neither is corrected here for the number of tests.";
    let columns = [
        "Data",
        "System",
        "Against",
        "Difference",
        "Equal proportions p",
        "Paired p",
    ];
    let mut table = Table::new(
        id,
        "Two tests of the differences in accuracy",
        caption,
        &columns,
    );
    for (dataset, rows) in scores.by_dataset() {
        let (winners, rivals) = (
            rows.only(|key| ours.contains(&&*key.system)),
            rows.only(|key| !ours.contains(&&*key.system) && key.system != "majority"),
        );
        for (a, b) in winners
            .0
            .iter()
            .flat_map(|a| rivals.0.iter().map(move |b| (a, b)))
        {
            let Some(((first, second), count)) = mean(a)
                .zip(mean(b))
                .zip(results.size(a.key.task, &dataset, size))
            else {
                continue;
            };
            let paired = Paired::of(results, &a.key, &b.key)
                .map_or(Cell::Missing, |paired| Cell::Chance(paired.estimate().p()));
            let figures = [
                Cell::Signed(first - second),
                Cell::Chance(equal_proportions(first, second, count)),
                paired,
            ];
            table.rows.push(
                [&dataset, &a.key.system, &b.key.system]
                    .map(Cell::from)
                    .into_iter()
                    .chain(figures)
                    .collect(),
            );
        }
    }
    table
}

fn sizes(results: &Results) -> Table {
    let sizes = || {
        results
            .details
            .sizes
            .iter()
            .filter(|size| size.task == Task::Animacy)
    };
    let caption = "Every system gets the same rows: the markables that all our vectors cover.";
    let mut table = Table::new(
        "animacy-coverage",
        "Markables, and how many each model covers",
        caption,
        &["Markables"],
    );
    let datasets = distinct(sizes().map(|size| &size.dataset));
    table
        .columns
        .extend(datasets.iter().map(|name| (*name).clone()));
    let mut names = distinct(sizes().map(|size| &size.name));
    names.sort_by_key(|name| !name.ends_with("animate"));
    for name in names {
        table.rows.push(
            [name.into()]
                .into_iter()
                .chain(
                    datasets
                        .iter()
                        .map(|dataset| results.size(Task::Animacy, dataset, name).into()),
                )
                .collect(),
        );
    }
    table
}

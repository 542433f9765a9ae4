//! Paraphrase: Yin and Schütze's Tables 1, 4 and 5.

use super::animacy::tests;
use super::select::{Rows, main_table};
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{Results, Task};

/// The paper's accuracy and F1, on the pairs that hold one of its phrases.
const PAPER: [(&str, [f64; 2]); 3] = [
    ("always-yes", [68.4, 80.3]),
    ("word2vec", [69.5, 80.5]),
    ("lexicon", [71.3, 81.2]),
];
const PAPER_NEIGHBOURS: [(&str, &str); 5] = [
    ("turn_off", "switch_off, unplug, turning_off"),
    ("caught_up", "mixed_up, entangled, involved"),
    ("take_over", "take_charge, replace, take_control"),
    (
        "macular_degeneration",
        "eye_disease, diabetic_retinopathy, cataracts",
    ),
    (
        "telephone_interview",
        "statement, interview, conference_call",
    ),
];

pub(super) fn table(results: &Results) -> Table {
    let caption = "Means over seeds, on all test pairs and on those that hold a phrase.";
    let remark = "The paper prints an F1 of 80.3 for its baseline, but always answering yes scores 81.25 on its pairs, as \
                  much as its best system.";
    let mut table = main_table(
        results,
        Task::Paraphrase,
        ["Paraphrase", "Yin and Schütze, Table 4"],
        [caption, remark],
    );
    let quoted = if results.tests_papers() {
        &["Paper's accuracy", "Paper's F1"][..]
    } else {
        &[]
    };
    table.columns.extend(
        ["Data", "Pairs", "System", "Accuracy", "F1"]
            .iter()
            .chain(quoted)
            .map(|name| (*name).into()),
    );
    for ((dataset, system), rows) in Rows::of(results, Task::Paraphrase, &["accuracy", "f1"])
        .by(|key| (key.dataset.clone(), key.system.clone()))
    {
        let ours = ["accuracy", "f1"].map(|metric| rows.only(|key| key.metric == metric).mean());
        let paper = PAPER
            .iter()
            .find(|(known, _)| *known == system && dataset == "msrp-phrases")
            .map_or([None; 2], |(_, scores)| scores.map(Some));
        let names = [
            (&dataset).into(),
            results
                .size(Task::Paraphrase, &dataset, "test pairs")
                .into(),
            system.into(),
        ];
        table.rows.push(
            names
                .into_iter()
                .chain(
                    ours.into_iter()
                        .chain(paper)
                        .take(2 + quoted.len())
                        .map(Cell::from),
                )
                .collect(),
        );
    }
    table
}

pub(super) fn blocks(results: &Results) -> Vec<Block> {
    let scores = Rows::of(results, Task::Paraphrase, &["accuracy"]);
    vec![
        Block::figure(
            "paraphrase",
            "Every seed",
            "Each dot is one seed of the vectors.",
            scores.plot_systems("Accuracy"),
        ),
        Block::Table(table(results)),
        Block::Table(tests(
            results,
            "paraphrase-tests",
            &scores,
            &["lexicon"],
            "test pairs",
        )),
        Block::Table(neighbours(
            results,
            Task::Paraphrase,
            "Neighbours of phrases (Yin and Schütze, Table 1)",
            &PAPER_NEIGHBOURS,
        )),
        Block::Table(disagreements(results)),
    ]
}

pub(super) fn neighbours(
    results: &Results,
    task: Task,
    title: &str,
    paper: &[(&str, &str)],
) -> Table {
    let caption = "Nearest first, by cosine, for the first seed.";
    let mut table = Table::new(
        &format!("{}-neighbours", task.name()),
        title,
        caption,
        &["Query", "Here", "The paper's first three"],
    );
    for list in results
        .details
        .neighbours
        .iter()
        .filter(|list| list.task == task)
    {
        let ours = if list.neighbours.is_empty() {
            "too rare to have a vector".into()
        } else {
            list.neighbours.join(", ")
        };
        let theirs = paper
            .iter()
            .find(|(query, _)| *query == list.query)
            .map_or(Cell::Missing, |(_, neighbours)| (*neighbours).into());
        table
            .rows
            .push(vec![(&list.query).into(), ours.into(), theirs]);
    }
    table
}

fn answer(same: bool) -> Cell {
    if same { "yes" } else { "no" }.into()
}

fn disagreements(results: &Results) -> Table {
    let caption = "By sentence ids, for the first seed, among the pairs that hold a phrase. The text is licensed, so only the machine \
                   that ran the test has it, in local/disagreements.md.";
    let columns = ["Gold", "Words", "Phrases", "Pairs", "Ids"];
    let mut table = Table::new(
        "paraphrase-disagreements",
        "Where the two systems disagree (Yin and Schütze, Table 5)",
        caption,
        &columns,
    );
    for answers in [
        [true, false, true],
        [false, true, false],
        [true, true, false],
        [false, false, true],
    ] {
        let own = results
            .details
            .disagreements
            .iter()
            .filter(|pair| [pair.gold, pair.words, pair.phrases] == answers);
        let ids: Vec<&str> = own.map(|pair| &*pair.id).collect();
        table.rows.extend((!ids.is_empty()).then(|| {
            answers
                .map(answer)
                .into_iter()
                .chain([Cell::Count(ids.len() as u64), ids.join(", ").into()])
                .collect()
        }));
    }
    table
}

/// The same pairs with their sentences, if this process made the results and so still has them.
pub(crate) fn local_table(results: &Results) -> Table {
    let caption = "The sentences keep their dataset's licence, so do not publish this file.";
    let mut table = Table::new(
        "disagreements",
        "Where the two systems disagree",
        caption,
        &["Id", "Gold", "Words", "Phrases", "Sentence 1", "Sentence 2"],
    );
    for (pair, text) in results
        .details
        .disagreements
        .iter()
        .filter_map(|pair| Some((pair, pair.text.as_ref()?)))
    {
        let answers = [pair.gold, pair.words, pair.phrases].map(answer);
        table.rows.push(
            [(&pair.id).into()]
                .into_iter()
                .chain(answers)
                .chain(text.iter().map(Cell::from))
                .collect(),
        );
    }
    table
}

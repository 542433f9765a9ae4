//! Paraphrase: Yin and Schütze's Tables 1, 4 and 5.

use super::paper_tables::{
    MainTable, QuotedNeighbours, VECTOR_SEEDS_CAPTION, neighbours, significance_tests,
};
use super::selection::{Selection, label};
use crate::description::{Benchmark, DatasetRole, Description, Method};
use crate::details::{Disagreement, Size};
use crate::experiment::Experiment;
use crate::metric;
use crate::page::Block;
use crate::results::Results;
use crate::table::{Cell, Table};
use crate::task::Task;

const METRICS: [&str; 2] = [metric::ACCURACY, metric::F1];

const MAIN_TABLE: MainTable = MainTable {
    task: Task::Paraphrase,
    title: "Paraphrase",
    caption: "Means over seeds, on all test pairs and on those that hold a phrase.",
    citation: "Yin and Schütze, Table 4",
    remark: Some(
        "The paper prints an F1 of 80.3 for its baseline, but always answering yes scores 81.25 \
         on its pairs, as much as its best system.",
    ),
};

/// The paper's scores for one method, on the pairs of MSRP that hold one of its phrases.
struct QuotedScores {
    method: Method,
    accuracy: f64,
    f1: f64,
}

const PAPER_SCORES: [QuotedScores; 3] = [
    QuotedScores {
        method: Method::AlwaysYes,
        accuracy: 68.4,
        f1: 80.3,
    },
    QuotedScores {
        method: Method::Word2vec,
        accuracy: 69.5,
        f1: 80.5,
    },
    QuotedScores {
        method: Method::Lexicon,
        accuracy: 71.3,
        f1: 81.2,
    },
];

const PAPER_NEIGHBOURS: [QuotedNeighbours; 5] = [
    QuotedNeighbours {
        query: "turn_off",
        neighbours: "switch_off, unplug, turning_off",
    },
    QuotedNeighbours {
        query: "caught_up",
        neighbours: "mixed_up, entangled, involved",
    },
    QuotedNeighbours {
        query: "take_over",
        neighbours: "take_charge, replace, take_control",
    },
    QuotedNeighbours {
        query: "macular_degeneration",
        neighbours: "eye_disease, diabetic_retinopathy, cataracts",
    },
    QuotedNeighbours {
        query: "telephone_interview",
        neighbours: "statement, interview, conference_call",
    },
];

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    let results = experiment.results;
    let scores = Selection::of(experiment, Task::Paraphrase, &[metric::ACCURACY]);
    let panels = scores.plot_by_dataset("Accuracy", label::system);
    let proposed = [Method::Lexicon];
    let tests = significance_tests(
        results,
        "paraphrase-tests",
        &scores,
        &proposed,
        Size::TEST_PAIRS,
    );
    let neighbours_title = "Neighbours of phrases (Yin and Schütze, Table 1)";
    vec![
        Block::figure("paraphrase", "Every seed", VECTOR_SEEDS_CAPTION, panels),
        Block::Table(table(experiment)),
        Block::Table(tests),
        Block::Table(neighbours(
            results,
            Task::Paraphrase,
            neighbours_title,
            &PAPER_NEIGHBOURS,
        )),
        Block::Table(disagreements(&results.details.disagreements)),
    ]
}

pub(super) fn table(experiment: &Experiment) -> Table {
    let description = &experiment.description;
    let details = &experiment.results.details;
    let quotes_paper = description.kind.quotes_papers();
    let mut table = MAIN_TABLE
        .start(experiment)
        .with_columns(["Data", "Pairs", "System", "Accuracy", "F1"]);
    if quotes_paper {
        table = table.with_columns(["Paper's accuracy", "Paper's F1"]);
    }
    let scores = Selection::of(experiment, Task::Paraphrase, &METRICS);
    for ((dataset, system), own) in scores.group_by(|key| (key.dataset.clone(), key.system.clone()))
    {
        let pairs = details.size(Task::Paraphrase, &dataset, Size::TEST_PAIRS);
        let mut cells = vec![Cell::from(&dataset), pairs.into(), Cell::from(&system)];
        cells.extend(own.mean_cells(&METRICS));
        if quotes_paper {
            let quoted = quoted_scores(description, &dataset, &system);
            cells.push(quoted.map(|scores| scores.accuracy).into());
            cells.push(quoted.map(|scores| scores.f1).into());
        }
        table.rows.push(cells);
    }
    table
}

fn quoted_scores(
    description: &Description,
    dataset: &str,
    system: &str,
) -> Option<&'static QuotedScores> {
    let dataset = description.dataset(Task::Paraphrase, dataset)?;
    if dataset.benchmark != Some(Benchmark::Msrp) || dataset.role != DatasetRole::PhrasePairs {
        return None;
    }
    let method = description.method(system)?;
    PAPER_SCORES.iter().find(|scores| scores.method == method)
}

/// A pair's gold label, and the two systems' predictions.
#[derive(Clone, Copy, PartialEq)]
struct Answers {
    gold: bool,
    words: bool,
    phrases: bool,
}

impl Answers {
    /// Every way to disagree, starting with those in which the phrase system is right.
    const DISAGREEING: [Self; 4] = [
        Self {
            gold: true,
            words: false,
            phrases: true,
        },
        Self {
            gold: false,
            words: true,
            phrases: false,
        },
        Self {
            gold: true,
            words: true,
            phrases: false,
        },
        Self {
            gold: false,
            words: false,
            phrases: true,
        },
    ];

    fn of(pair: &Disagreement) -> Self {
        Self {
            gold: pair.gold,
            words: pair.words,
            phrases: pair.phrases,
        }
    }

    fn cells(self) -> Vec<Cell> {
        vec![
            Cell::yes_or_no(self.gold),
            Cell::yes_or_no(self.words),
            Cell::yes_or_no(self.phrases),
        ]
    }
}

fn disagreements(pairs: &[Disagreement]) -> Table {
    let title = "Where the two systems disagree (Yin and Schütze, Table 5)";
    let caption = "By sentence ids, for the first seed, among the pairs that hold a phrase. The \
        text is licensed, so only the machine that ran the test has it, in local/disagreements.md.";
    let mut table = Table::new("paraphrase-disagreements", title, caption)
        .with_columns(["Gold", "Words", "Phrases", "Pairs", "Ids"]);
    for answers in Answers::DISAGREEING {
        let ids: Vec<&str> = pairs
            .iter()
            .filter(|pair| Answers::of(pair) == answers)
            .map(|pair| pair.id.as_str())
            .collect();
        if !ids.is_empty() {
            let mut cells = answers.cells();
            cells.push(Cell::count(ids.len()));
            cells.push(ids.join(", ").into());
            table.rows.push(cells);
        }
    }
    table
}

/// The same pairs with their sentences, if this process made the results and so still has them.
pub(crate) fn local_table(results: &Results) -> Table {
    let caption = "The sentences keep their dataset's licence, so do not publish this file.";
    let mut table = Table::new("disagreements", "Where the two systems disagree", caption)
        .with_columns(["Id", "Gold", "Words", "Phrases", "Sentence 1", "Sentence 2"]);
    for pair in &results.details.disagreements {
        if let Some(sentences) = &pair.text {
            let mut cells = vec![Cell::from(&pair.id)];
            cells.extend(Answers::of(pair).cells());
            cells.extend(sentences.iter().map(Cell::from));
            table.rows.push(cells);
        }
    }
    table
}

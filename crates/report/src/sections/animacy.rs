//! Animacy: Yin and Schütze's Tables 2 and 3.

use super::paper_tables::{
    MainTable, QuotedNeighbours, VECTOR_SEEDS_CAPTION, neighbours, significance_tests,
};
use super::selection::{Selection, distinct, label};
use crate::description::{DatasetRole, Method};
use crate::details::{Details, Size};
use crate::experiment::Experiment;
use crate::metric;
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::task::Task;

const MAIN_TABLE: MainTable = MainTable {
    task: Task::Animacy,
    title: "Animacy",
    caption: "Percent right on each corpus's balanced rows, over folds by document, as a mean \
        over seeds.",
    citation: "Yin and Schütze, Table 2",
    remark: Some(
        "skipb has k = 2, and skipb-k3 has k = 2 or 3. The paper's figures are for OntoNotes, \
         and its outside vectors are Collobert's.",
    ),
};

/// The paper's accuracy for each method, in the order of its table.
const PAPER_ACCURACIES: [(Method, f64); 6] = [
    (Method::Skipb, 70.3),
    (Method::SkipbK3, 70.0),
    (Method::Word2vec, 66.8),
    (Method::Outside, 66.2),
    (Method::OneHot, 63.8),
    (Method::Majority, 50.0),
];

const PAPER_NEIGHBOURS: [QuotedNeighbours; 5] = [
    QuotedNeighbours {
        query: "who*afghanistan",
        neighbours: "had*afghanistan, he*afghanistan, who*iraq",
    },
    QuotedNeighbours {
        query: "some*told",
        neighbours: "other*told, two*told, -*told",
    },
    QuotedNeighbours {
        query: "women*have",
        neighbours: "men*have, children*have, girls*have",
    },
    QuotedNeighbours {
        query: "with*responsibility",
        neighbours: "of*responsibility, and*responsibility, \"*responsibility",
    },
    QuotedNeighbours {
        query: "he*worried",
        neighbours: "she*worried, was*worried, is*worried",
    },
];

pub(super) fn blocks(experiment: &Experiment) -> Vec<Block> {
    let results = experiment.results;
    let scores = accuracies(experiment).without_datasets(DatasetRole::Mean);
    let panels = scores.plot_by_dataset("Accuracy", label::system);
    let proposed = [Method::Skipb, Method::SkipbK3];
    let tests = significance_tests(
        results,
        "animacy-tests",
        &scores,
        &proposed,
        Size::BALANCED_TEST_ROWS,
    );
    let neighbours_title = "Neighbours of skip-bigrams (Yin and Schütze, Table 3)";
    vec![
        Block::figure("animacy", "Every seed", VECTOR_SEEDS_CAPTION, panels),
        Block::Table(table(experiment)),
        Block::Table(tests),
        Block::Table(by_form(experiment)),
        Block::Table(sizes(&results.details)),
        Block::Table(neighbours(
            results,
            Task::Animacy,
            neighbours_title,
            &PAPER_NEIGHBOURS,
        )),
    ]
}

pub(super) fn table(experiment: &Experiment) -> Table {
    let scores = accuracies(experiment);
    let datasets = scores.labels(label::dataset);
    let quotes_paper = experiment.description.kind.quotes_papers();
    let mut table = MAIN_TABLE
        .start(experiment)
        .with_columns(["System"])
        .with_columns(&datasets);
    if quotes_paper {
        table.columns.push("Paper".into());
    }
    for listed in listed_systems(&scores) {
        let own = scores.filter(|key| key.system == listed.name);
        let mut cells = vec![Cell::from(listed.name)];
        for dataset in &datasets {
            cells.push(accuracy_cell(&own, dataset));
        }
        if quotes_paper {
            cells.push(listed.paper_accuracy.into());
        }
        table.rows.push(cells);
    }
    table
}

fn accuracies<'a>(experiment: &'a Experiment) -> Selection<'a> {
    Selection::of(experiment, Task::Animacy, &[metric::ACCURACY])
}

/// A system that has a row in the main table.
struct ListedSystem {
    name: String,
    paper_accuracy: Option<f64>,
}

/// The systems that the paper lacks, and then the paper's own in its order.
fn listed_systems(scores: &Selection) -> Vec<ListedSystem> {
    let mut listed = Vec::new();
    let paper_methods = PAPER_ACCURACIES.map(|(method, _)| method);
    for name in scores.without_methods(&paper_methods).labels(label::system) {
        listed.push(ListedSystem {
            name,
            paper_accuracy: None,
        });
    }
    let repeats_paper = !scores.with_methods(&[Method::Skipb]).is_empty();
    for (method, accuracy) in PAPER_ACCURACIES {
        let mut names = scores.with_methods(&[method]).labels(label::system);
        // Few runs have outside vectors, but the paper's figure for them is still worth quoting.
        if method == Method::Outside && names.is_empty() && repeats_paper {
            names.push(method.name().into());
        }
        for name in names {
            listed.push(ListedSystem {
                name,
                paper_accuracy: Some(accuracy),
            });
        }
    }
    listed
}

/// One system's accuracy on `dataset`, given all its `scores`.
fn accuracy_cell(scores: &Selection, dataset: &str) -> Cell {
    if scores.is_empty() {
        return "not run".into();
    }
    // The majority baseline has no row for the mean, but it scores 50 on every balanced set.
    let majority = scores.with_methods(&[Method::Majority]).mean();
    let own = scores.filter(|key| key.dataset == dataset).mean();
    own.or(majority).into()
}

fn by_form(experiment: &Experiment) -> Table {
    let caption = "The mean of the two classes' accuracies, so chance is 50 for each form.";
    let table = Table::new("animacy-forms", "By the markable's form", caption)
        .with_columns(["Data", "Form"]);
    let scores = Selection::of(experiment, Task::Animacy, &[metric::ACCURACY_BY_FORM]);
    scores.pivot(table, &[label::dataset, label::subset], label::system)
}

fn sizes(details: &Details) -> Table {
    let sizes = || {
        details
            .sizes
            .iter()
            .filter(|size| size.task == Task::Animacy)
    };
    let datasets = distinct(sizes().map(|size| size.dataset.as_str()));
    let mut names = distinct(sizes().map(|size| size.name.as_str()));
    // The sizes of the two classes come first.
    names.sort_by_key(|name| ![Size::ANIMATE, Size::INANIMATE].contains(name));

    let title = "Markables, and how many each model covers";
    let caption = "Every system gets the same rows: the markables that all our vectors cover.";
    let mut table = Table::new("animacy-coverage", title, caption)
        .with_columns(["Markables"])
        .with_columns(datasets.iter().copied());
    for name in names {
        let mut cells = vec![Cell::from(name)];
        for dataset in &datasets {
            cells.push(details.size(Task::Animacy, dataset, name).into());
        }
        table.rows.push(cells);
    }
    table
}

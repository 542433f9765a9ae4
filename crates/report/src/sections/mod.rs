//! What a report says, in order. A part with no rows behind it is left out.

mod advice;
mod analogy;
mod animacy;
mod applied;
mod beyond;
mod classifiers;
mod comparison;
mod departures;
mod findings;
mod generic;
mod ner;
mod paper_tables;
mod paraphrase;
mod phrases;
mod provenance;
mod reliability;
mod selection;
mod sensitivity;
mod similarity;
mod training;
mod verdicts;

pub(crate) use self::paraphrase::local_table;
pub(crate) use self::provenance::{all_rows, source};
pub(crate) use self::verdicts::published_text;
use crate::description::RunKind;
use crate::experiment::Experiment;
use crate::page::{Block, Page, Section};
use crate::table::Table;
use crate::task::Task;
use crate::verdict::verdicts;

type MakeTable = fn(&Experiment) -> Table;

/// The tasks that have a layout of their own, with their main tables. Any other is [`generic`].
const MAIN_TABLES: [(Task, MakeTable); 6] = [
    (Task::Analogy, analogy::table),
    (Task::Similarity, similarity::table),
    (Task::Phrases, phrases::table),
    (Task::Animacy, animacy::table),
    (Task::Paraphrase, paraphrase::table),
    (Task::Ner, ner::table),
];

pub(crate) fn page(experiment: &Experiment) -> Page {
    let results = experiment.results;
    let kind = experiment.description.kind;
    let verdicts = verdicts(experiment);

    let findings = findings::paragraphs(experiment, &verdicts);
    let opening = if kind == RunKind::Comparison {
        "The answer"
    } else {
        "Findings"
    };
    let mut sections = vec![section(
        opening,
        findings.into_iter().map(Block::Text).collect(),
    )];
    if kind != RunKind::Sensitivity {
        sections.push(section(
            "Verdicts",
            verdicts::summary(experiment, &verdicts),
        ));
    }
    sections.push(section("What was tested", comparison::blocks(results)));
    match kind {
        RunKind::Sensitivity => sections.extend(sensitivity::sections(experiment, &verdicts)),
        RunKind::Beyond => sections.extend([
            section("Better vectors", beyond::vectors(experiment)),
            section("Better models on top", beyond::models(experiment)),
        ]),
        RunKind::Applied => {
            // The scores are what this run is about, and its verdicts only explain them.
            sections.insert(1, section("Scores", applied::scores(experiment)));
            sections.extend([
                section("Ablations", applied::ablations(experiment)),
                section("Further training", applied::forgetting(experiment)),
                section("Confidence", reliability::blocks(experiment)),
                section("By type and by seed", applied::breakdown(experiment)),
            ]);
        }
        _ => sections.extend(task_sections(experiment)),
    }
    sections.extend([
        section(
            "How sure the verdicts are",
            verdicts::calibration(experiment, &verdicts),
        ),
        section("Coverage and training", training::blocks(experiment)),
        section("Settings, data and credits", provenance::blocks(experiment)),
        section("Advice", advice::blocks(experiment, &verdicts)),
    ]);
    sections.retain(|section| !section.blocks.is_empty());

    Page {
        title: match kind {
            RunKind::Papers | RunKind::Evaluation => "Do phrase-aware word vectors help?",
            RunKind::Beyond => "What helps beyond the papers?",
            RunKind::Comparison => "Which word vectors are better?",
            RunKind::Sensitivity => "How far do the verdicts depend on the settings?",
            RunKind::Applied => "How good are the models that you get?",
        },
        source: source(results),
        short_source: provenance::short_source(results),
        evidence: results.evidence,
        verdicts,
        sections,
    }
}

/// The paragraphs that the terminal shows before any table.
pub(crate) fn answer(experiment: &Experiment) -> Vec<String> {
    findings::paragraphs(experiment, &verdicts(experiment))
}

/// The tables that the terminal shows. The most important come last, where the eye lands.
pub(crate) fn headline(experiment: &Experiment) -> Vec<Table> {
    let verdicts = verdicts(experiment);
    let mut tables;
    if experiment.description.kind == RunKind::Applied {
        tables = vec![verdicts::table(experiment, &verdicts)];
        tables.extend(applied::headline(experiment));
    } else if experiment.description.kind == RunKind::Sensitivity {
        tables = sensitivity::headline(experiment, &verdicts);
    } else {
        tables = task_tables(experiment);
        tables.push(verdicts::table(experiment, &verdicts));
        tables.push(advice::table(experiment, &verdicts));
    }
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn task_tables(experiment: &Experiment) -> Vec<Table> {
    let mut tables = vec![
        comparison::files(experiment.results),
        comparison::skipped(experiment.results),
    ];
    for task in generic_tasks() {
        let title = experiment.description.task_title(task);
        tables.push(generic::table(experiment, task, title));
    }
    for (_, make_table) in MAIN_TABLES {
        tables.push(make_table(experiment));
    }
    tables
}

fn task_sections(experiment: &Experiment) -> Vec<Section> {
    let mut words = analogy::blocks(experiment);
    words.extend(similarity::blocks(experiment));
    let mut others = Vec::new();
    for task in generic_tasks() {
        let title = experiment.description.task_title(task);
        others.extend(generic::blocks(experiment, task, title));
    }
    vec![
        section("Named entities", ner::blocks(experiment)),
        section("Phrase similarity", phrases::blocks(experiment)),
        section("Analogies and word similarity", words),
        section("Animacy", animacy::blocks(experiment)),
        section("Paraphrase", paraphrase::blocks(experiment)),
        section("Other tasks", others),
    ]
}

fn generic_tasks() -> impl Iterator<Item = Task> {
    let has_layout = |task: &Task| MAIN_TABLES.iter().any(|(known, _)| known == task);
    Task::ALL
        .iter()
        .copied()
        .filter(move |task| !has_layout(task))
}

fn section(title: &'static str, mut blocks: Vec<Block>) -> Section {
    blocks.retain(|block| !block.is_empty());
    Section { title, blocks }
}

//! What a report says, in order. A part with no rows behind it is left out.

mod advice;
mod animacy;
mod beyond;
mod comparison;
mod departures;
mod intrinsic;
mod ner;
mod paraphrase;
mod plain;
mod provenance;
mod select;
mod verdicts;

pub(crate) use self::paraphrase::local_table;
use crate::claims::verdicts;
use crate::page::{Block, Page, Section};
use crate::table::Table;
use crate::{Results, Task};

const NOT_EVIDENCE: &str = "Made-up, model-labelled data: not evidence.";

type Draw = fn(&Results) -> Table;

/// The tasks that are laid out as a paper has them, with their main tables. Any other gets a [`plain`] section.
const OWN_TABLES: [(Task, Draw); 6] = [
    (Task::Analogy, intrinsic::analogy_table),
    (Task::Similarity, intrinsic::similarity_table),
    (Task::Phrases, intrinsic::phrases_table),
    (Task::Animacy, animacy::table),
    (Task::Paraphrase, paraphrase::table),
    (Task::Ner, ner::table),
];

fn other_tasks() -> impl Iterator<Item = Task> {
    Task::ALL
        .iter()
        .copied()
        .filter(|task| OWN_TABLES.iter().all(|(own, _)| own != task))
}

pub(crate) fn source(results: &Results) -> String {
    let mut sets: Vec<&str> = results
        .data
        .iter()
        .filter_map(|file| file.name.split('/').next())
        .collect();
    sets.dedup();
    format!(
        "Profile: {}. Data: {}. {}",
        results.profile,
        sets.join(", "),
        if results.evidence { "" } else { NOT_EVIDENCE }
    )
    .trim_end()
    .into()
}

pub(crate) fn page(results: &Results) -> Page {
    let verdicts = verdicts(results);
    let mut sections = vec![
        ("Verdicts", verdicts::summary(results, &verdicts)),
        ("What was tested", comparison::blocks(results)),
    ];
    if results.details.ideas.is_empty() {
        sections.extend([
            ("Named entities", ner::blocks(results)),
            ("Phrase similarity", intrinsic::phrases(results)),
            ("Analogies and word similarity", intrinsic::words(results)),
            ("Animacy", animacy::blocks(results)),
            ("Paraphrase", paraphrase::blocks(results)),
            (
                "Other tasks",
                other_tasks()
                    .flat_map(|task| plain::blocks(results, task))
                    .collect(),
            ),
        ]);
    } else {
        sections.extend([
            ("Better vectors", beyond::vectors(results)),
            ("Better models on top", beyond::models(results)),
        ]);
    }
    sections.extend([
        (
            "How sure the verdicts are",
            verdicts::workings(results, &verdicts),
        ),
        ("Coverage and training", provenance::training(results)),
        ("Settings, data and credits", provenance::origins(results)),
        ("Advice", advice::blocks(results, &verdicts)),
    ]);
    let section = |(title, mut blocks): (_, Vec<Block>)| {
        blocks.retain(|block| !block.is_empty());
        (!blocks.is_empty()).then_some(Section { title, blocks })
    };
    let stamp = if results.evidence {
        format!("phrasemark, profile {}", results.profile)
    } else {
        NOT_EVIDENCE.into()
    };
    Page {
        title: if results.details.comparison.is_some() {
            "Which word vectors are better?"
        } else if !results.details.ideas.is_empty() {
            "What helps beyond the papers?"
        } else {
            "Do phrase-aware word vectors help?"
        },
        source: source(results),
        stamp,
        evidence: results.evidence,
        verdicts,
        sections: sections.into_iter().filter_map(section).collect(),
    }
}

/// The tables that the terminal shows. The most telling come last, where the eye lands.
pub(crate) fn headline(results: &Results) -> Vec<Table> {
    let verdicts = verdicts(results);
    let tables = [comparison::files(results), comparison::skipped(results)]
        .into_iter()
        .chain(other_tasks().map(|task| plain::table(results, task)))
        .chain(OWN_TABLES.map(|(_, table)| table(results)))
        .chain([
            verdicts::table(results, &verdicts),
            advice::table(results, &verdicts),
        ]);
    tables.filter(|table| !table.rows.is_empty()).collect()
}

/// Every value of every row, for other tools to read.
pub(crate) fn everything(results: &Results) -> Table {
    let mut table = Table::new(
        "results",
        "",
        "",
        &["Task", "Data", "System", "Metric", "Subset", "Window"],
    );
    table.columns.extend(select::SPREAD.map(String::from));
    for row in &results.rows {
        let key = &row.key;
        let names = [
            key.task.name(),
            &key.dataset,
            &key.system,
            &key.metric,
            key.subset.as_deref().unwrap_or_default(),
        ];
        table.rows.push(
            names
                .map(Into::into)
                .into_iter()
                .chain([key.window.map(|window| window as u64).into()])
                .chain(select::spread(row))
                .collect(),
        );
    }
    table
}

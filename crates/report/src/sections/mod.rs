//! What a report says, in order. A part with no rows behind it is left out.

mod animacy;
mod beyond;
mod comparison;
mod departures;
mod intrinsic;
mod ner;
mod paraphrase;
mod provenance;
mod select;
mod verdicts;

pub(crate) use self::paraphrase::local_table;
use crate::Results;
use crate::claims::verdicts;
use crate::page::{Block, Page, Section};
use crate::table::Table;

const NOT_EVIDENCE: &str = "Made-up, model-labelled data: not evidence.";

pub(crate) fn source(results: &Results) -> String {
    let mut sets: Vec<&str> = results.data.iter().filter_map(|file| file.name.split('/').next()).collect();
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
    let mut sections =
        vec![("Verdicts", verdicts::summary(results, &verdicts)), ("What was tested", comparison::blocks(results))];
    if results.details.ideas.is_empty() {
        sections.extend([
            ("Named entities", ner::blocks(results)),
            ("Phrase similarity", intrinsic::phrases(results)),
            ("Analogies and word similarity", intrinsic::words(results)),
            ("Animacy", animacy::blocks(results)),
            ("Paraphrase", paraphrase::blocks(results)),
        ]);
    } else {
        sections.push(("Scores", beyond::blocks(results)));
    }
    sections.extend([
        ("How sure the verdicts are", verdicts::workings(results, &verdicts)),
        ("Coverage and training", provenance::training(results)),
        ("Settings, data and credits", provenance::origins(results)),
        ("Advice", vec![Block::Table(beyond::advice(results, &verdicts))]),
    ]);
    let section = |(title, mut blocks): (_, Vec<Block>)| {
        blocks.retain(|block| !block.is_empty());
        for block in &mut blocks {
            if let Block::Table(table) = block {
                comparison::drop_papers(results, table);
            }
        }
        (!blocks.is_empty()).then_some(Section { title, blocks })
    };
    let stamp = if results.evidence { format!("phrasemark, profile {}", results.profile) } else { NOT_EVIDENCE.into() };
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
    let mut tables = [
        comparison::files(results),
        comparison::skipped(results),
        intrinsic::analogy_table(results),
        intrinsic::similarity_table(results),
        intrinsic::phrases_table(results),
        animacy::table(results),
        paraphrase::table(results),
        ner::table(results),
        verdicts::table(results, &verdicts(results)),
        beyond::advice(results, &verdicts(results)),
    ];
    tables.iter_mut().for_each(|table| comparison::drop_papers(results, table));
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

/// Every value of every row, for other tools to read.
pub(crate) fn everything(results: &Results) -> Table {
    let mut table = Table::new("results", "", "", &["Task", "Data", "System", "Metric", "Subset", "Window"]);
    table.columns.extend(select::SPREAD.map(String::from));
    for row in &results.rows {
        let key = &row.key;
        let names =
            [key.task.name(), &key.dataset, &key.system, &key.metric, key.subset.as_deref().unwrap_or_default()];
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

//! What a run covered, what it trained on, and where all of it came from.

use serde_json::Value;

use super::select::{Rows, distinct};
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{CorpusFacts, Group, Results, Summary, Task};

/// The percent of the SPhrase paper's tokens that lie in phrases of 2, 3, 4 and 5 words.
const PAPER_SHARES: [f64; 4] = [2.5, 0.8, 0.3, 0.2];
const PAPERS: &str = "The papers: Manni Singh, David Weston and Mark Levene, \"Supervised Phrase-boundary Embeddings\" (2020), \
                      for SPhrase; and Wenpeng Yin and Hinrich Schütze, \"An Exploration of Embeddings for Generalized Phrases\" (2014).";

pub(super) fn corpus(results: &Results, group: Group) -> Option<&CorpusFacts> {
    results
        .details
        .corpora
        .iter()
        .find(|facts| facts.group == group)
}

/// Tokens in phrases, by length from 2 up.
pub(super) fn phrase_tokens(facts: &CorpusFacts) -> impl Iterator<Item = f64> {
    facts
        .phrases_by_length
        .iter()
        .zip(2..)
        .map(|(count, length)| *count as f64 * f64::from(length))
}

fn name(group: Group) -> &'static str {
    match group {
        Group::Sphrase => "SPhrase",
        Group::Grid => "SPhrase, by window",
        Group::Generalized => "Yin and Schütze",
        Group::Beyond => "The ideas for vectors",
        Group::Whole => "Under the stronger tagger",
    }
}

pub(super) fn training(results: &Results) -> Vec<Block> {
    let coverage = Table::new(
        "coverage",
        "NER tokens that have a vector",
        "In percent.",
        &["Data", "Tokens"],
    );
    let line = |key: &crate::Key| {
        vec![
            key.dataset.clone(),
            if key.metric == "token_coverage" {
                "all"
            } else {
                "in entities"
            }
            .into(),
        ]
    };
    let coverage = Rows::of(
        results,
        Task::Ner,
        &["token_coverage", "entity_token_coverage"],
    )
    .pivot(coverage, line, |key| key.system.clone());
    [
        coverage,
        corpora(results),
        shares(results),
        tables_of_vectors(results),
        fits(results),
    ]
    .map(Block::Table)
    .into()
}

fn corpora(results: &Results) -> Table {
    let caption = "An article is dropped if it shares a run of 13 words with any task's text.";
    let (all, mut table) = (
        &results.details.corpora,
        Table::new("corpus", "The training text", caption, &["Count"]),
    );
    table
        .columns
        .extend(all.iter().map(|facts| name(facts.group).into()));
    let mut line = |label: &str, count: fn(&CorpusFacts) -> Option<u64>| {
        let known = all.iter().any(|facts| count(facts).is_some());
        table.rows.extend(known.then(|| {
            [label.into()]
                .into_iter()
                .chain(all.iter().map(|facts| count(facts).into()))
                .collect()
        }));
    };
    line("Documents read", |facts| Some(facts.documents));
    line("Dropped for overlap", |facts| Some(facts.overlapping));
    line("Repeated paragraphs dropped", |facts| {
        Some(facts.repeated_paragraphs)
    });
    line("Tokens", |facts| Some(facts.tokens));
    line("Marked phrases", |facts| {
        Some(
            facts
                .phrases_by_length
                .iter()
                .copied()
                .fold(0, u64::saturating_add),
        )
    });
    line("Links of over 10 tokens", |facts| Some(facts.long_phrases));
    line("Lexicon phrases found", |facts| facts.lexicon_phrases);
    line("Of those, continuous", |facts| facts.continuous_phrases);
    table
}

fn shares(results: &Results) -> Table {
    let caption = "In percent of all tokens. The paper has under 0.1 in longer phrases.";
    let mut table = Table::new(
        "phrase-shares",
        "Tokens in phrases, by length",
        caption,
        &["Words", "Here", "Paper"],
    );
    let Some(facts) = corpus(results, Group::Sphrase) else {
        return table;
    };
    let shares: Vec<f64> = phrase_tokens(facts)
        .map(|tokens| 100.0 * tokens / facts.tokens.max(1) as f64)
        .collect();
    for (length, (ours, theirs)) in (2..).zip(shares.iter().zip(PAPER_SHARES)) {
        table.rows.push(vec![
            length.to_string().into(),
            Cell::Score(*ours),
            Cell::Score(theirs),
        ]);
    }
    table.rows.push(vec![
        "6 to 10".into(),
        Cell::Score(shares.iter().skip(PAPER_SHARES.len()).sum()),
        Cell::Missing,
    ]);
    table
}

fn tables_of_vectors(results: &Results) -> Table {
    let caption = "Means over seeds. Systems share text and epochs, but not the number of pairs that those give.";
    let mut table = Table::new(
        "training",
        "What each system trained on",
        caption,
        &[
            "For",
            "System",
            "Window",
            "Seeds",
            "Vectors",
            "Million pairs",
            "Last loss",
        ],
    );
    for runs in results
        .details
        .training
        .chunk_by(|a, b| (a.group, &a.system, a.window) == (b.group, &b.system, b.window))
    {
        let mean = |pick: fn(&crate::Training) -> Option<f64>| {
            Summary::of(&runs.iter().filter_map(pick).collect::<Vec<_>>())
                .map(|summary| summary.mean)
                .into()
        };
        let first = &runs[0];
        let own = if first.group == Group::Generalized {
            &results.settings["generalized"]["vectors"]
        } else {
            &results.settings["vectors"]
        };
        let window = first
            .window
            .map(|window| window as u64)
            .or(own["window"].as_u64())
            .filter(|_| !first.system.starts_with("skipb"));
        let names = [
            name(first.group).into(),
            (&first.system).into(),
            window.into(),
            Cell::Count(runs.len() as u64),
            Cell::Count(first.words),
        ];
        table.rows.push(
            names
                .into_iter()
                .chain([
                    mean(|run| Some(run.pairs as f64 / 1e6)),
                    mean(|run| run.losses.last().copied()),
                ])
                .collect(),
        );
    }
    table
}

fn fits(results: &Results) -> Table {
    let caption = "The values of C that held-out training rows chose, and the fits that stopped short of the optimum.";
    let mut table = Table::new(
        "fits",
        "Logistic regressions",
        caption,
        &["Data", "System", "Least C", "Greatest C", "Unconverged"],
    );
    for key in distinct(results.details.fits.iter().map(|fit| &fit.key)) {
        let own = || results.details.fits.iter().filter(|fit| fit.key == *key);
        let costs = Summary::of(&own().flat_map(|fit| fit.costs.clone()).collect::<Vec<_>>());
        let unconverged = Cell::Count(
            own()
                .map(|fit| fit.unconverged)
                .fold(0, u64::saturating_add),
        );
        table.rows.push(vec![
            (&key.dataset).into(),
            (&key.system).into(),
            costs.map(|c| c.min).into(),
            costs.map(|c| c.max).into(),
            unconverged,
        ]);
    }
    table
}

/// `a.b = c` for each leaf of some settings.
fn leaves(prefix: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, field)| {
                leaves(format!("{prefix}.{key}").trim_start_matches('.'), field)
            })
            .collect(),
        Value::Null => Vec::new(),
        _ => vec![format!(
            "{prefix}{}{}",
            if prefix.is_empty() { "" } else { " = " },
            value.to_string().replace('"', "").replace(',', ", ")
        )],
    }
}

pub(super) fn origins(results: &Results) -> Vec<Block> {
    let mut settings = Table::new(
        "settings",
        "Settings",
        "Keys that are left out take their defaults.",
        &["Section", "Settings"],
    );
    for (section, value) in results.settings.as_object().into_iter().flatten() {
        settings
            .rows
            .push(vec![section.into(), leaves("", value).join("; ").into()]);
    }
    let mut digests = Table::new(
        "data",
        "Data",
        "A set of files has the digest of its members' digests.",
        &["File", "SHA-256"],
    );
    digests.rows.extend(
        results
            .data
            .iter()
            .map(|file| vec![(&file.name).into(), (&file.sha256).into()]),
    );
    let mut credits = Table::new("credits", "Credits", PAPERS, &["Data", "By", "Licence"]);
    let known = results.data.iter().filter_map(|file| {
        Some([
            file.name.split('/').next()?,
            file.credit.as_deref()?,
            file.licence.as_deref()?,
        ])
    });
    credits.rows.extend(
        distinct(known)
            .into_iter()
            .map(|line| line.map(Cell::from).into()),
    );
    [settings, digests, credits].map(Block::Table).into()
}

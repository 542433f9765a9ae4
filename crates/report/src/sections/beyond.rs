//! Beyond the papers: every system on every test, the sources of phrases, and what to use.

use super::select::{Rows, distinct, mean};
use super::{animacy, ner, paraphrase};
use crate::claims::{Outcome, Verdict, is_main, test_name};
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{Key, Marking, Results, Task};

pub(super) fn overview(results: &Results) -> Table {
    let shown = results
        .rows
        .iter()
        .filter(|row| is_main(&row.key) || (row.key.metric == "spearman" && row.key.window.is_none()));
    let caption = "Means over seeds: F1 for NER, Spearman's correlation for word similarity, and otherwise accuracy. A system \
                   is not run on a task that it does not fit.";
    let table = Table::new("overview", "Every system on every test", caption, &["System"]);
    let rows = Rows(shown.filter(|_| !results.details.ideas.is_empty()).collect());
    rows.pivot(table, |key| vec![key.system.clone()], |key| format!("{} {}", key.task.name(), key.dataset))
}

fn boundaries(results: &Results) -> Table {
    let caption = "Found phrases are held against the links, by exact edges. Most names are linked only once in an article, so \
                   a right phrase often counts against precision.";
    let columns = ["Source", "Phrases", "Percent of tokens", "Precision", "Recall"];
    let mut table = Table::new("boundaries", "Where the phrases come from", caption, &columns);
    for Marking { name, phrases, share, agreement } in &results.details.boundaries {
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

pub(super) fn blocks(results: &Results) -> Vec<Block> {
    let mut systems = Table::new(
        "systems",
        "The systems",
        "Vectors also take the settings at the end of this page.",
        &["System", "Held against", "Made by"],
    );
    systems.rows.extend(results.details.ideas.iter().map(|idea| {
        vec![(&idea.system).into(), idea.against.as_ref().map_or(Cell::Missing, Cell::from), (&idea.how).into()]
    }));
    let seeds = Rows::of(results, Task::Ner, &["f1"]).plot_systems("F1");
    vec![
        Block::Table(systems),
        Block::Table(overview(results)),
        Block::Table(boundaries(results)),
        Block::figure("ner", "Every tagger", "Each dot is one seed. Settings are chosen on dev.", seeds),
        Block::Table(ner::table(results)),
        Block::Table(animacy::table(results)),
        Block::Table(paraphrase::table(results)),
    ]
}

/// For each test, the best system that has earned its place: one that beats its rival, or is a rival that none beats.
pub(super) fn advice(results: &Results, verdicts: &[Verdict]) -> Table {
    let caption = "An idea is advised only where it clearly beats the system that it builds on.";
    let columns = ["For", "Use", "Score", "Made by", "Makes no clear difference", "Does harm"];
    let mut table = Table::new("advice", "What to use", caption, &columns);
    let test = |verdict: &Verdict| test_name(&verdict.claim.keys[0]);
    for name in distinct(verdicts.iter().filter(|_| !results.details.ideas.is_empty()).map(test)) {
        let own = || verdicts.iter().filter(|verdict| test(verdict) == name);
        let with = |outcome| {
            Vec::from_iter(
                own().filter(|verdict| verdict.outcome() == outcome).map(|verdict| &*verdict.claim.keys[0].system),
            )
        };
        let (unclear, harmful) = (with(Outcome::Unclear), with(Outcome::Reversed));
        let has_earned = |key: &&Key| !unclear.contains(&&*key.system) && !harmful.contains(&&*key.system);
        let scored = own()
            .flat_map(|verdict| &verdict.claim.keys)
            .filter(has_earned)
            .filter_map(|key| Some((key, mean(results.row(key)?)?)));
        let Some((best, score)) = scored.max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        let how = results
            .details
            .ideas
            .iter()
            .find(|idea| idea.system == best.system)
            .map_or(Cell::Missing, |idea| (&idea.how).into());
        table.rows.push(vec![
            (&name).into(),
            (&best.system).into(),
            Cell::Score(score),
            how,
            unclear.join(", ").into(),
            harmful.join(", ").into(),
        ]);
    }
    table
}

//! What to use for each job, going by the verdicts beyond the papers.

use super::beyond::is_vectors;
use super::select::mean;
use crate::claims::{Outcome, Verdict, left_out};
use crate::inference::Paired;
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{Key, Results};

/// The verdicts on each test.
fn tests(verdicts: &[Verdict]) -> impl Iterator<Item = &[Verdict]> {
    verdicts.chunk_by(|a, b| a.claim.family == b.claim.family).filter(|test| !test[0].claim.family.is_empty())
}

/// The same row for the system at the foot of its chain of rivals.
fn root(results: &Results, key: &Key) -> Key {
    let rival = |key: &Key| {
        let rival = Key { system: results.idea(&key.system)?.against.clone()?, ..key.clone() };
        results.row(&rival).map(|_| rival)
    };
    // A profile may hold two systems against each other.
    let chain = std::iter::successors(Some(key.clone()), rival).take(results.details.ideas.len() + 1);
    chain.last().unwrap_or_else(|| key.clone())
}

/// Whether a system clearly beats its rival, and also the root of its chain.
fn has_earned(results: &Results, verdict @ Verdict { claim, family_size, .. }: &Verdict) -> bool {
    let [ours, theirs] = &claim.keys;
    let root = root(results, ours);
    let beats_root = || {
        let estimate = Paired::of(results, ours, &root).map(|paired| paired.estimate());
        estimate.is_some_and(|estimate| estimate.difference > 0.0 && estimate.p() * (*family_size as f64) < 0.05)
    };
    verdict.outcome() == Outcome::Holds && (root == *theirs || beats_root())
}

/// On one test, the best of the ideas for vectors or of the models on top, with its score.
fn best(results: &Results, test: &[Verdict], of_vectors: bool) -> Option<(Key, f64)> {
    let own = || {
        let own = test.iter().filter(|verdict| is_vectors(results, &verdict.claim.keys[0].system) == of_vectors);
        own.filter(|verdict| left_out(results, &verdict.claim.keys[1].system).is_none())
    };
    let earned = own().filter(|verdict| has_earned(results, verdict)).map(|verdict| verdict.claim.keys[0].clone());
    let roots = own().filter(|_| of_vectors).map(|verdict| root(results, &verdict.claim.keys[0]));
    let scored = earned.chain(roots).filter_map(|key| mean(results.row(&key)?).map(|score| (key, score)));
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}

pub(super) fn table(results: &Results, verdicts: &[Verdict]) -> Table {
    let caption = "An idea is advised only where it clearly beats both the system that it builds on and the plain one. Vectors \
                   are scored under the papers' task models.";
    let mut table = Table::new("advice", "What to use", caption, &["For", "Choice of", "Use", "Score", "Made by"]);
    for test in tests(verdicts) {
        for (choice, of_vectors) in [("vectors", true), ("task model", false)] {
            let Some((key, score)) = best(results, test, of_vectors) else { continue };
            let how = results.idea(&key.system).map_or(Cell::Missing, |idea| (&idea.how).into());
            let names = [&*test[0].claim.family, choice, &key.system].map(Cell::from);
            table.rows.push(names.into_iter().chain([Cell::Score(score), how]).collect());
        }
    }
    table
}

/// A sentence on what phrases do for one test.
fn phrases(results: &Results, test: &[Verdict]) -> Option<String> {
    let has_phrases = |verdict: &&Verdict| {
        let mut systems = results.settings["beyond"]["systems"].as_array().into_iter().flatten();
        systems.any(|system| system["name"] == *verdict.claim.keys[0].system && system["model"] != "word2vec")
    };
    let those = |keep: &dyn Fn(&Verdict) -> bool| {
        let kept = test.iter().filter(has_phrases).filter(|verdict| keep(verdict));
        let shown = |Verdict { claim, estimate, .. }: &Verdict| {
            format!("{} ({:+.1} on {})", claim.keys[0].system, estimate.difference, claim.keys[1].system)
        };
        Vec::from_iter(kept.map(shown)).join(", ")
    };
    let job = &test.iter().find(has_phrases)?.claim.family;
    let help = match those(&|verdict| has_earned(results, verdict)) {
        none if none.is_empty() => "no model with phrases is clearly better".into(),
        some => format!("phrases help in {some}"),
    };
    Some(match those(&|verdict| verdict.outcome() == Outcome::Reversed) {
        none if none.is_empty() => format!("For {job}, {help}."),
        some => format!("For {job}, {help}. They do harm in {some}."),
    })
}

pub(super) fn blocks(results: &Results, verdicts: &[Verdict]) -> Vec<Block> {
    let sentences = tests(verdicts).filter_map(|test| phrases(results, test)).map(Block::Text);
    [Block::Table(table(results, verdicts))].into_iter().chain(sentences).collect()
}

//! What to use for each job, going by the verdicts beyond the papers.

use super::beyond::is_vectors;
use super::select::mean;
use crate::claims::{Outcome, Verdict, ablation};
use crate::inference::Paired;
use crate::page::Block;
use crate::table::{Cell, Table};
use crate::{Key, Results};

/// The verdicts on each test.
fn tests(verdicts: &[Verdict]) -> impl Iterator<Item = &[Verdict]> {
    verdicts
        .chunk_by(|a, b| a.claim.family == b.claim.family)
        .filter(|test| !test[0].claim.family.is_empty())
}

/// The same row for the system at the foot of its chain of rivals.
fn root(results: &Results, key: &Key) -> Key {
    let rival = |key: &Key| {
        let rival = Key {
            system: results.idea(&key.system)?.against.clone()?,
            ..key.clone()
        };
        results.row(&rival).map(|_| rival)
    };
    // A profile may hold two systems against each other.
    let chain =
        std::iter::successors(Some(key.clone()), rival).take(results.details.ideas.len() + 1);
    chain.last().unwrap_or_else(|| key.clone())
}

/// Whether a system clearly beats its rival, and also the root of its chain.
fn has_earned(
    results: &Results,
    verdict @ Verdict {
        claim, family_size, ..
    }: &Verdict,
) -> bool {
    let [ours, theirs] = &claim.keys;
    let root = root(results, ours);
    let beats_root = || {
        let estimate = Paired::of(results, ours, &root).map(|paired| paired.estimate());
        estimate.is_some_and(|estimate| {
            estimate.difference > 0.0 && estimate.p() * (*family_size as f64) < 0.05
        })
    };
    verdict.outcome() == Outcome::Holds && (root == *theirs || beats_root())
}

/// On one test, the best of the ideas for vectors or of the models on top, with its score.
fn best(results: &Results, test: &[Verdict], of_vectors: bool) -> Option<(Key, f64)> {
    let own = || {
        let own = test
            .iter()
            .filter(|verdict| is_vectors(results, &verdict.claim.keys[0].system) == of_vectors);
        own.filter(|verdict| ablation(results, &verdict.claim.keys[1].system).is_none())
    };
    let earned = own()
        .filter(|verdict| has_earned(results, verdict))
        .map(|verdict| verdict.claim.keys[0].clone());
    let roots = own()
        .filter(|_| of_vectors)
        .map(|verdict| root(results, &verdict.claim.keys[0]));
    let scored = earned
        .chain(roots)
        .filter_map(|key| mean(results.row(&key)?).map(|score| (key, score)));
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}

pub(super) fn table(results: &Results, verdicts: &[Verdict]) -> Table {
    let caption = "An idea is advised only where it clearly beats both the system that it builds on and the plain one. Vectors \
                   are scored under the papers' task models. Below, a difference is from the system that a model builds on.";
    let mut table = Table::new(
        "advice",
        "What to use",
        caption,
        &["For", "Choice of", "Use", "Score", "Made by"],
    );
    for test in tests(verdicts) {
        for (choice, of_vectors) in [("vectors", true), ("task model", false)] {
            let Some((key, score)) = best(results, test, of_vectors) else {
                continue;
            };
            let how = results
                .idea(&key.system)
                .map_or(Cell::Missing, |idea| (&idea.how).into());
            let names = [&*test[0].claim.family, choice, &key.system].map(Cell::from);
            table
                .rows
                .push(names.into_iter().chain([Cell::Score(score), how]).collect());
        }
    }
    table
}

/// The verdicts on the models that use phrases.
fn with_phrases<'a>(results: &Results, test: &'a [Verdict]) -> Vec<&'a Verdict> {
    let has_phrases = |verdict: &&Verdict| {
        let mut systems = results.settings["beyond"]["systems"]
            .as_array()
            .into_iter()
            .flatten();
        systems.any(|system| {
            system["name"] == *verdict.claim.keys[0].system && system["model"] != "word2vec"
        })
    };
    test.iter().filter(has_phrases).collect()
}

/// Where phrases help, where they do harm, and where they make no difference.
fn phrases(results: &Results, verdicts: &[Verdict]) -> Vec<Block> {
    let [mut help, mut harm, mut same] = <[Vec<String>; 3]>::default();
    for test in tests(verdicts) {
        let (job, own) = (&test[0].claim.family, with_phrases(results, test));
        let those = |keep: &dyn Fn(&Verdict) -> bool| {
            let shown = own.iter().filter(|verdict| keep(verdict)).map(
                |Verdict {
                     claim, estimate, ..
                 }| format!("{} {:+.1}", claim.keys[0].system, estimate.difference),
            );
            Some(Vec::from_iter(shown).join(", "))
                .filter(|list| !list.is_empty())
                .map(|list| format!("{job} ({list})"))
        };
        let better = those(&|verdict| has_earned(results, verdict));
        let worse = those(&|verdict| verdict.outcome() == Outcome::Reversed);
        let best = own
            .iter()
            .map(|verdict| verdict.estimate.difference)
            .max_by(f64::total_cmp);
        same.extend(
            best.filter(|_| better.is_none() && worse.is_none())
                .map(|best| format!("{job} (at best {best:+.1})")),
        );
        help.extend(better);
        harm.extend(worse);
    }
    let leads = [
        "Phrases help at",
        "Phrases do harm at",
        "Phrases make no clear difference, so leave them out, at",
    ];
    let sentences = leads
        .into_iter()
        .zip([help, harm, same])
        .filter(|(_, jobs)| !jobs.is_empty());
    sentences
        .map(|(lead, jobs)| Block::Text(format!("{lead} {}.", jobs.join("; "))))
        .collect()
}

pub(super) fn blocks(results: &Results, verdicts: &[Verdict]) -> Vec<Block> {
    [Block::Table(table(results, verdicts))]
        .into_iter()
        .chain(phrases(results, verdicts))
        .collect()
}

//! What became of the papers' claims.

use super::{listing, with_difference};
use crate::claims::test_name;
use crate::details::Group;
use crate::experiment::Experiment;
use crate::sections::selection::distinct;
use crate::sections::verdicts::untested_claims;
use crate::verdict::{Finding, Verdict};

pub(super) fn paragraphs(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<String> {
    let claims: Vec<&Verdict> = verdicts
        .iter()
        .filter(|verdict| verdict.claim.control.is_none())
        .collect();
    let with = |finding: Finding| {
        claims
            .iter()
            .copied()
            .filter(move |verdict| verdict.finding() == finding)
    };
    let tests_with = |finding: Finding| {
        distinct(
            with(finding).map(|verdict| test_name(&experiment.description, &verdict.contrast.key)),
        )
    };
    let count = |finding: Finding| with(finding).count();
    let held = with(Finding::Holds).map(|verdict| match verdict.claim.reported {
        Some(reported) => format!(
            "{}, where the paper has {reported:+.1}",
            with_difference(verdict)
        ),
        None => with_difference(verdict),
    });
    vec![
        preview_warning(experiment, &claims),
        format!(
            "This run tests {} of the papers' {} claims. It confirms {} and reverses {}. For {} it rules out the \
             paper's gain, or any useful gain, and it leaves {} open. Each verdict is about this run's text and \
             settings, which are not the papers' own.",
            claims.len(),
            claims.len() + untested_claims(experiment, verdicts).len(),
            count(Finding::Holds),
            count(Finding::Reversed),
            count(Finding::RuledOut),
            count(Finding::Open),
        ),
        listing("Confirmed", held),
        listing(
            "Claims are reversed, so the paper's method clearly loses, at these tests",
            tests_with(Finding::Reversed),
        ),
        listing(
            "Claims are ruled out at these",
            tests_with(Finding::RuledOut),
        ),
        listing("Still open", with(Finding::Open).map(with_difference)),
    ]
}

/// Says why a preview's verdicts are not the published ones.
fn preview_warning(experiment: &Experiment, claims: &[&Verdict]) -> String {
    let published = claims
        .iter()
        .filter_map(|verdict| Some((verdict, verdict.claim.published.as_ref()?)));
    let agreements: Vec<bool> = published
        .map(|(own, published)| own.outcome().name() == published.verdict)
        .collect();
    if agreements.is_empty() {
        return String::new();
    }
    let details = &experiment.results.details;
    let corpus = [Group::Sphrase, Group::Generalized]
        .into_iter()
        .find_map(|group| details.corpus(group));
    let text = corpus.map_or(String::new(), |corpus| {
        format!(" ({:.0} million tokens)", corpus.tokens as f64 / 1e6)
    });
    format!(
        "This is a preview, so do not quote its verdicts. To be quick it trains on less text{text} and for fewer \
         epochs than the published run, and several effects move with both. The published verdict stands beside each \
         of its own; they differ for {} of {}.",
        agreements.iter().filter(|agrees| !**agrees).count(),
        agreements.len()
    )
}

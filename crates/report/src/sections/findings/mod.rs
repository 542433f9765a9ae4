//! The few plain sentences that a report opens with, on the terminal and on its page.

mod applied;
mod beyond;
mod comparison;
mod papers;
mod sensitivity;

use crate::description::RunKind;
use crate::experiment::Experiment;
use crate::verdict::Verdict;

pub(super) fn paragraphs(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<String> {
    let mut paragraphs = match experiment.description.kind {
        RunKind::Applied => applied::paragraphs(experiment),
        RunKind::Comparison => comparison::paragraphs(experiment, verdicts),
        _ if verdicts.is_empty() => Vec::new(),
        RunKind::Papers => papers::paragraphs(experiment, verdicts),
        RunKind::Beyond => beyond::paragraphs(verdicts),
        RunKind::Sensitivity => sensitivity::paragraphs(experiment, verdicts),
        RunKind::Evaluation => Vec::new(),
    };
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

/// "Opening: a; b.", or nothing if there are no items.
fn listing(opening: &str, items: impl IntoIterator<Item = String>) -> String {
    let items = Vec::from_iter(items);
    if items.is_empty() {
        return String::new();
    }
    format!("{opening}: {}.", items.join("; "))
}

/// A claim with its measured difference.
fn with_difference(verdict: &Verdict) -> String {
    format!(
        "{} ({:+.2})",
        verdict.claim.text, verdict.estimate.difference
    )
}

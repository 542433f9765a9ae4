//! The answer that a comparison of vectors leads with: who wins at what, and where it is a tie.

use crate::claims::test_name;
use crate::description::SystemRole;
use crate::experiment::Experiment;
use crate::row::Key;
use crate::sections::selection::distinct;
use crate::verdict::{Outcome, Verdict};

/// A paragraph for each rival.
pub(super) fn paragraphs(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<String> {
    let description = &experiment.description;
    let with_role = |role| {
        let systems = description
            .systems
            .iter()
            .filter(move |system| system.role == role);
        systems.map(|system| system.name.as_str())
    };
    let Some(candidate) = with_role(SystemRole::Candidate).next() else {
        return Vec::new();
    };
    let tested = verdicts
        .iter()
        .map(|verdict| verdict.contrast.rival.as_str());
    let rivals = distinct(with_role(SystemRole::Vectors).chain(tested));
    let mut paragraphs: Vec<String> = rivals
        .iter()
        .map(|rival| against(experiment, verdicts, candidate, rival))
        .collect();
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

fn against(experiment: &Experiment, verdicts: &[Verdict], candidate: &str, rival: &str) -> String {
    let test = |key: &Key| test_name(&experiment.description, key);
    let verdicts: Vec<&Verdict> = verdicts
        .iter()
        .filter(|verdict| verdict.contrast.rival == rival)
        .collect();
    let with_outcome = |outcome| {
        verdicts
            .iter()
            .filter(move |verdict| verdict.outcome() == outcome)
    };
    let mut sentences = Vec::new();
    let mut add = |opening: String, items: Vec<String>| {
        if !items.is_empty() {
            sentences.push(format!("{opening} {}.", items.join("; ")));
        }
    };

    let margin = |verdict: &&Verdict| {
        format!(
            "{}, by {:.2} points",
            test(&verdict.contrast.key),
            verdict.estimate.difference.abs()
        )
    };
    add(
        format!("{candidate} beats {rival} at"),
        with_outcome(Outcome::Holds).map(margin).collect(),
    );
    add(
        format!("{rival} beats {candidate} at"),
        with_outcome(Outcome::Reversed).map(margin).collect(),
    );
    let gap = |verdict: &&Verdict| {
        format!(
            "{} ({:+.2})",
            test(&verdict.contrast.key),
            verdict.estimate.difference
        )
    };
    add(
        format!("{candidate} and {rival} tie, with no clear difference, at"),
        with_outcome(Outcome::Unclear).map(gap).collect(),
    );

    let mut untested = Vec::new();
    for row in &experiment.results.rows {
        let key = &row.key;
        let is_tested = verdicts.iter().any(|verdict| verdict.contrast.key == *key);
        if key.system == candidate
            && !is_tested
            && experiment.description.is_main_score(key)
            && let Some(ours) = row.mean()
            && let Some(theirs) = experiment
                .results
                .row(&key.with_system(rival))
                .and_then(|row| row.mean())
        {
            untested.push(format!("{:+.2} at {}", ours - theirs, test(key)));
        }
    }
    add(
        format!("With no test of noise, {candidate} less {rival} is"),
        untested,
    );
    sentences.join(" ")
}

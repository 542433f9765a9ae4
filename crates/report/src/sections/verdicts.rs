//! The verdicts, and what stands behind each.

use super::{comparison, departures};
use crate::description::RunKind;
use crate::experiment::Experiment;
use crate::inference::Calibration;
use crate::page::Block;
use crate::row::{Key, Row};
use crate::table::{Cell, Table};
use crate::verdict::{Outcome, Verdict};

pub(super) fn summary(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<Block> {
    if verdicts.is_empty() {
        return Vec::new();
    }
    vec![
        Block::Text(outcome_counts(experiment, verdicts)),
        Block::Verdicts(table(experiment, verdicts)),
        Block::Table(departures::table(experiment, verdicts)),
    ]
}

fn outcome_counts(experiment: &Experiment, verdicts: &[Verdict]) -> String {
    let count = |outcome: Outcome| {
        let outcomes = verdicts.iter().map(Verdict::outcome);
        outcomes.filter(|found| *found == outcome).count()
    };
    let mut text = format!(
        "Claims that hold here: {}. Reversed: {}. No clear difference: {}.",
        count(Outcome::Holds),
        count(Outcome::Reversed),
        count(Outcome::Unclear)
    );
    let untested = experiment.description.claims.len() - verdicts.len();
    if untested > 0 {
        text += &format!(" Not tested in this run: {untested}.");
    }
    text
}

pub(super) fn table(experiment: &Experiment, verdicts: &[Verdict]) -> Table {
    let title = if experiment.description.kind == RunKind::Papers {
        "The papers' claims"
    } else {
        "Verdicts"
    };
    let mut table = Table::new("verdicts", title, &caption(experiment)).with_columns([
        "Claim",
        "Verdict",
        "Difference",
        "95% interval",
        "p",
    ]);
    for verdict in verdicts {
        table.rows.push(vec![
            Cell::from(&verdict.claim.text),
            Cell::from(verdict.outcome().name()),
            Cell::Difference(verdict.estimate.difference),
            Cell::Interval(verdict.estimate.interval()),
            Cell::PValue(verdict.p),
        ]);
    }
    table
}

fn caption(experiment: &Experiment) -> String {
    let claims = experiment.description.claims.len();
    let kind = experiment.description.kind;
    let family = if matches!(kind, RunKind::Beyond | RunKind::Applied) {
        "the claims on each test".into()
    } else if claims > 1 {
        format!("all {claims} claims")
    } else {
        "the one claim".into()
    };
    let mut caption = format!(
        "Differences are in points, with 95% intervals over seeds and test documents. p is \
         corrected for {family} by Holm's method and decides the verdict, so an interval can miss \
         zero and still show no clear difference."
    );
    if let Some(comparison) = &experiment.results.details.comparison {
        caption += " ";
        caption += &comparison::scope(comparison);
    }
    caption
}

/// Each claim's scores and sample sizes, with the simulated error rates of its test.
pub(super) fn calibration(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<Block> {
    let mut caption = String::from(
        "Each claim's one comparison. The last two columns come from 2,000 simulated \
        runs with that comparison's own noise: the percent in which equal systems are called \
        different before correction, and the least true difference that four in five would find \
        after it.",
    );
    if experiment.description.kind == RunKind::Applied {
        caption += " The two scores are means over all seeds, but only paired runs are compared.";
    }
    let seeds_column = if experiment.description.kind == RunKind::Papers {
        "Vector seeds"
    } else {
        "Paired runs"
    };
    let mut table = Table::new(
        "calibration",
        "Comparisons, false alarms and power",
        &caption,
    )
    .with_columns(["Claim", "Data", "Claimed winner", "Rival", seeds_column])
    .with_columns(["Test units", "Uncorrected p", "False alarms", "Detectable"]);
    let mean = |key: &Key| Cell::from(experiment.results.row(key).and_then(Row::mean));
    for verdict in verdicts {
        let contrast = &verdict.contrast;
        let calibration = Calibration::of(&verdict.paired, verdict.family_size);
        table.rows.push(vec![
            Cell::from(&verdict.claim.text),
            Cell::from(&contrast.key.dataset),
            mean(&contrast.key),
            mean(&contrast.rival_key()),
            Cell::count(verdict.paired.seeds()),
            Cell::count(verdict.paired.documents()),
            Cell::PValue(verdict.estimate.p()),
            Cell::Score(calibration.false_alarms),
            Cell::Score(calibration.detectable),
        ]);
    }
    vec![Block::Table(table)]
}

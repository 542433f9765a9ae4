//! The verdicts, and what stands behind each.

use super::{comparison, departures};
use crate::description::{Claim, RunKind};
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
        Block::Table(untested(experiment, verdicts)),
        Block::Table(departures::table(experiment, verdicts)),
    ]
}

fn outcome_counts(experiment: &Experiment, verdicts: &[Verdict]) -> String {
    let count = |outcome: Outcome| {
        let claims = verdicts
            .iter()
            .filter(|verdict| verdict.claim.control.is_none());
        claims
            .filter(|verdict| verdict.outcome() == outcome)
            .count()
    };
    let mut text = format!(
        "Claims that hold here: {}. Reversed: {}. No clear difference: {}.",
        count(Outcome::Holds),
        count(Outcome::Reversed),
        count(Outcome::Unclear)
    );
    let untested = untested_claims(experiment, verdicts).len();
    if untested > 0 {
        text += &format!(" Not tested in this run: {untested}.");
    }
    if verdicts
        .iter()
        .any(|verdict| verdict.claim.control.is_some())
    {
        text += " Our own controls are not counted.";
    }
    // Results in format 1 have no description, and keep an earlier list.
    if experiment.description.kind == RunKind::Papers && experiment.results.description.is_some() {
        text += " The claims are the comparisons that a paper marks as significant or states as a conclusion. \
            That list was completed after our first results were known.";
    }
    text
}

/// The claims that have no verdict, other than controls.
pub(super) fn untested_claims<'a>(
    experiment: &'a Experiment,
    verdicts: &[Verdict],
) -> Vec<&'a Claim> {
    let is_tested = |claim: &Claim| verdicts.iter().any(|verdict| verdict.claim == *claim);
    let claims = experiment.description.claims.iter();
    claims
        .filter(|claim| claim.control.is_none() && !is_tested(claim))
        .collect()
}

fn untested(experiment: &Experiment, verdicts: &[Verdict]) -> Table {
    let caption = "They count in the correction all the same, so leaving one out makes no other easier to pass.";
    let mut table = Table::new("untested", "Claims that this run does not test", caption)
        .with_columns(["Claim", "The paper's gain", "Why"]);
    for claim in untested_claims(experiment, verdicts) {
        let why = claim
            .untested
            .as_deref()
            .unwrap_or("This run has too few seeds or test documents.");
        let reported = claim.reported.map_or(Cell::from(""), Cell::Difference);
        table
            .rows
            .push(vec![claim.title().into(), reported, why.into()]);
    }
    table.without_blank_columns()
}

/// The published run's verdict on the same claim, in a preview of that run.
pub(crate) fn published_text(claim: &Claim) -> Option<String> {
    let published = claim.published.as_ref()?;
    Some(format!(
        "{} ({:+.2})",
        published.verdict, published.difference
    ))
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
        "Gain at stake",
        "Claim of",
        "Published verdict",
    ]);
    for verdict in verdicts {
        let claim = &verdict.claim;
        let author = match claim.control {
            Some(_) => "our own control",
            None => claim.paper.map_or("", |paper| paper.name()),
        };
        table.rows.push(vec![
            Cell::from(claim.title()),
            Cell::from(verdict.outcome().name()),
            Cell::Difference(verdict.estimate.difference),
            Cell::Interval(verdict.estimate.interval()),
            Cell::PValue(verdict.p),
            verdict.remark().unwrap_or_default().into(),
            author.into(),
            published_text(claim).unwrap_or_default().into(),
        ]);
    }
    table.without_blank_columns()
}

fn caption(experiment: &Experiment) -> String {
    let description = &experiment.description;
    let claims = description
        .claims
        .iter()
        .filter(|claim| claim.family.is_none())
        .count();
    let family = if matches!(description.kind, RunKind::Beyond | RunKind::Applied) {
        "the claims on each test".into()
    } else if description.kind == RunKind::Sensitivity {
        "the claims of each condition or control".into()
    } else if claims > 1 {
        format!("all {claims} claims")
    } else {
        "the one claim".into()
    };
    let mut caption = format!(
        "Differences are in points, with 95% intervals over seeds and test documents. p is \
         corrected for {family} by Holm's method and decides the verdict, so an interval can miss \
         zero and still show no clear difference. The gain at stake is the paper's own where we have it, \
         and otherwise the smallest useful one. It is ruled out if the whole interval lies below it."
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
    let seeds_column = if matches!(
        experiment.description.kind,
        RunKind::Papers | RunKind::Sensitivity
    ) {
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
            Cell::from(verdict.claim.title()),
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

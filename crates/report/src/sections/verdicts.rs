//! The verdicts, and what stands behind each.

use super::select::{distinct, mean};
use super::{comparison, departures};
use crate::Results;
use crate::claims::{Claim, Outcome, Paper, Verdict, claims};
use crate::inference::Calibration;
use crate::page::Block;
use crate::table::{Cell, Table};

pub(super) fn table(results: &Results, verdicts: &[Verdict]) -> Table {
    let family = match verdicts.first() {
        Some(verdict) if !verdict.claim.family.is_empty() => "the claims on each test".into(),
        Some(Verdict {
            family_size: count @ 2..,
            ..
        }) => format!("all {count} claims"),
        _ => "the one claim".into(),
    };
    let caption = format!(
        "Differences are in points, with 95% intervals over seeds and test documents. p is corrected for {family} by Holm's \
         method and decides the verdict, so an interval can miss zero and still show no clear difference.{}",
        comparison::reach(results)
    );
    let title = if results.tests_papers() {
        "The papers' claims"
    } else {
        "Verdicts"
    };
    let mut table = Table::new(
        "verdicts",
        title,
        caption,
        &["Claim", "Verdict", "Difference", "95% interval", "p"],
    );
    for verdict @ Verdict {
        claim, estimate, p, ..
    } in verdicts
    {
        let sizes = [
            Cell::Signed(estimate.difference),
            Cell::Interval(estimate.interval()),
            Cell::Chance(*p),
        ];
        table.rows.push(
            [(&claim.text).into(), verdict.outcome().name().into()]
                .into_iter()
                .chain(sizes)
                .collect(),
        );
    }
    table
}

pub(super) fn summary(results: &Results, verdicts: &[Verdict]) -> Vec<Block> {
    if verdicts.is_empty() {
        return Vec::new();
    }
    let count = |outcome| {
        verdicts
            .iter()
            .filter(|verdict| verdict.outcome() == outcome)
            .count()
    };
    let untested = match claims(results).len() - verdicts.len() {
        0 => String::new(),
        left => format!(" Not tested in this run: {left}."),
    };
    let (holds, reversed, unclear) = (
        count(Outcome::Holds),
        count(Outcome::Reversed),
        count(Outcome::Unclear),
    );
    let lead = format!(
        "Claims that hold here: {holds}. Reversed: {reversed}. No clear difference: {unclear}.{untested}"
    );
    let caption = "A verdict is about this run. It refutes neither paper on that paper's own data.";
    let mut limits = Table::new(
        "departures",
        "Where this run departs from the papers",
        caption,
        &["Claims", "Departures"],
    );
    for paper in Paper::BOTH {
        let own: Vec<&Verdict> = verdicts
            .iter()
            .filter(|verdict| verdict.claim.paper == Some(paper))
            .collect();
        limits.rows.extend((!own.is_empty()).then(|| {
            vec![
                paper.name().into(),
                departures::of_paper(results, paper).into(),
            ]
        }));
        let tests = distinct(
            own.iter()
                .map(|verdict| departures::of_test(&verdict.claim.keys[0])),
        );
        limits
            .rows
            .extend(tests.into_iter().map(|line| line.map(Cell::from).into()));
    }
    vec![
        Block::Text(lead),
        Block::Verdicts(table(results, verdicts)),
        Block::Table(limits),
    ]
}

pub(super) fn workings(results: &Results, verdicts: &[Verdict]) -> Vec<Block> {
    let caption = "Each claim's one comparison. The last two columns come from 2,000 simulated runs with that comparison's own \
                   noise: the percent in which equal systems are called different before correction, and the least true \
                   difference that four in five would find after it.";
    let columns = [
        "Claim",
        "Data",
        "Claimed winner",
        "Rival",
        if results.tests_papers() {
            "Vector seeds"
        } else {
            "Paired runs"
        },
        "Test units",
        "Uncorrected p",
        "False alarms",
        "Detectable",
    ];
    let mut table = Table::new(
        "calibration",
        "Comparisons, false alarms and power",
        caption,
        &columns,
    );
    for Verdict {
        claim: Claim { text, keys, .. },
        paired,
        estimate,
        family_size,
        ..
    } in verdicts
    {
        let Calibration {
            false_alarms,
            detectable,
        } = Calibration::of(paired, *family_size);
        let [ours, theirs] = keys
            .each_ref()
            .map(|key| results.row(key).and_then(mean).into());
        let sizes = [paired.seeds(), paired.documents()].map(|count| Cell::Count(count as u64));
        let tests = [
            Cell::Chance(estimate.p()),
            Cell::Score(false_alarms),
            Cell::Score(detectable),
        ];
        table.rows.push(
            [text.into(), (&keys[0].dataset).into(), ours, theirs]
                .into_iter()
                .chain(sizes)
                .chain(tests)
                .collect(),
        );
    }
    vec![Block::Table(table)]
}

//! Which way the claims trend, what makes one reversed, and whether the tests pass their controls.

use super::{listing, with_difference};
use crate::description::{ConditionInfo, Control};
use crate::experiment::Experiment;
use crate::movement::{AtSize, Direction, Movement, Variation, movements};
use crate::sections::sensitivity::is_as_expected;
use crate::verdict::Verdict;

pub(super) fn paragraphs(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<String> {
    let movements = movements(&experiment.description, verdicts);
    let trending = |direction: Direction| {
        let trends = movements
            .iter()
            .filter(move |movement| movement.trend().map(Direction::of) == Some(direction));
        trends.filter_map(least_to_most)
    };
    let mut paragraphs = vec![
        format!(
            "From the least text to the most, the effect rises for {} claims, falls for {}, and does not clearly move \
             for {}. That gives a direction, and no verdict at the papers' far larger scale.",
            trending(Direction::Up).count(),
            trending(Direction::Down).count(),
            trending(Direction::Unclear).count(),
        ),
        listing("It rises for", trending(Direction::Up)),
        listing("It falls for", trending(Direction::Down)),
        common_cause(&movements),
    ];
    paragraphs.extend(movements.iter().filter_map(cause_of_reversal));
    paragraphs.push(controls(verdicts));
    paragraphs
}

/// A claim, with its effect on the least text and on the most.
fn least_to_most(movement: &Movement) -> Option<String> {
    let least = movement.by_size.first()?.verdict.estimate.difference;
    let most = movement.by_size.last()?.verdict.estimate.difference;
    Some(format!(
        "{} (from {least:+.2} to {most:+.2})",
        movement.claim
    ))
}

/// Names the settings that undo every reversal, if there are several reversals.
fn common_cause(movements: &[Movement]) -> String {
    let reversed: Vec<&Movement> = movements
        .iter()
        .filter(|movement| movement.reversal().is_some())
        .collect();
    let [first, _, ..] = reversed[..] else {
        return String::new();
    };
    let undoes_all = |variation: &&Variation| {
        reversed.iter().all(|movement| {
            movement
                .undoing_variations()
                .any(|other| other.condition == variation.condition)
        })
    };
    let settings = first.undoing_variations().filter(undoes_all);
    listing(
        &format!(
            "None of the {} reversed claims stays reversed with",
            reversed.len()
        ),
        settings.map(|variation| variation.condition.title.clone()),
    )
}

/// For a claim that is reversed on the most text, names the settings that undo that, and the text that they had.
fn cause_of_reversal(movement: &Movement) -> Option<String> {
    let largest = movement.reversal()?;
    if movement.variations.is_empty() {
        return None;
    }
    let from_size = |size: &AtSize| {
        let settings = movement
            .undoing_variations()
            .filter(|variation| variation.condition.like.as_ref() == Some(&size.condition.name))
            .map(|variation| titled_difference(variation.condition, variation.verdict));
        let start = titled_difference(size.condition, size.verdict);
        listing(
            &format!(" On {start}, the reversal goes away with"),
            settings,
        )
    };
    let mut causes: String = movement.by_size.iter().map(from_size).collect();
    if causes.is_empty() {
        causes = " No setting that was tried undoes that, so its cause was not found.".into();
    }
    Some(format!(
        "Reversed on {}: {}.{causes}",
        largest.condition.title,
        with_difference(largest.verdict)
    ))
}

fn titled_difference(condition: &ConditionInfo, verdict: &Verdict) -> String {
    format!("{} ({:+.2})", condition.title, verdict.estimate.difference)
}

fn controls(verdicts: &[Verdict]) -> String {
    let of_kind = |kind: Control| {
        verdicts
            .iter()
            .filter(move |verdict| verdict.claim.control == Some(kind))
    };
    let passed = |kind: Control| {
        of_kind(kind)
            .filter(|verdict| is_as_expected(verdict))
            .count()
    };
    let total = |kind: Control| of_kind(kind).count();
    if total(Control::Positive) + total(Control::Negative) == 0 {
        return String::new();
    }
    let both = of_kind(Control::Positive).chain(of_kind(Control::Negative));
    let failed = listing(
        " The exceptions",
        both.filter(|verdict| !is_as_expected(verdict))
            .map(with_difference),
    );
    format!(
        "The tests find {} of {} effects that are known to be real, and rightly find none in {} of {} comparisons \
         between two sets of seeds of one system.{failed}",
        passed(Control::Positive),
        total(Control::Positive),
        passed(Control::Negative),
        total(Control::Negative),
    )
}

//! Which way the claims trend, what makes one reversed, and whether the tests pass their controls.

use super::{listing, with_difference};
use crate::description::Control;
use crate::experiment::Experiment;
use crate::movement::{Direction, Movement, movements};
use crate::sections::sensitivity::is_as_expected;
use crate::verdict::{Outcome, Verdict};

pub(super) fn paragraphs(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<String> {
    let movements = movements(&experiment.description, verdicts);
    let trending = |direction: Direction| {
        let trends = movements
            .iter()
            .filter_map(|movement| Some((movement, movement.trend()?)));
        let chosen = trends.filter(move |(_, trend)| Direction::of(*trend) == direction);
        chosen.map(|(movement, trend)| format!("{} ({:+.2})", movement.claim, trend.difference))
    };
    let mut paragraphs = vec![
        format!(
            "From the least text to the most, the effect rises for {} claims, falls for {}, and does not clearly move \
             for {}. That gives a direction, and no verdict at the papers' far larger scale.",
            trending(Direction::Up).count(),
            trending(Direction::Down).count(),
            trending(Direction::Unclear).count(),
        ),
        listing("With more text, these gain", trending(Direction::Up)),
        listing("These lose", trending(Direction::Down)),
    ];
    paragraphs.extend(movements.iter().filter_map(cause_of_reversal));
    paragraphs.push(controls(verdicts));
    paragraphs
}

/// For a claim that is reversed on the most text, names the settings that undo that.
fn cause_of_reversal(movement: &Movement) -> Option<String> {
    let largest = movement.by_size.last()?.verdict;
    if largest.outcome() != Outcome::Reversed || movement.variations.is_empty() {
        return None;
    }
    let undoing = movement
        .variations
        .iter()
        .filter(|variation| variation.undoes_a_reversal());
    let settings = undoing.map(|own| {
        format!(
            "{} ({:+.2})",
            own.condition.title, own.verdict.estimate.difference
        )
    });
    let causes = listing("It is no longer reversed with", settings);
    let causes = if causes.is_empty() {
        "No setting that was tried undoes that, so its cause was not found."
    } else {
        &causes
    };
    Some(format!("Reversed: {}. {causes}", with_difference(largest)))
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

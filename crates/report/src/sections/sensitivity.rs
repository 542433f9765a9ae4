//! How the claims move with the size of the text and with other settings, and the controls.

use super::selection::{Selection, label};
use super::verdicts;
use crate::description::Control;
use crate::experiment::Experiment;
use crate::inference::Estimate;
use crate::movement::{Direction, Movement, movements};
use crate::page::{Block, Section};
use crate::plots::{Effect, effect_plot};
use crate::row::Key;
use crate::table::{Cell, Table};
use crate::verdict::{Outcome, Verdict};

pub(super) fn sections(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<Section> {
    let movements = movements(&experiment.description, verdicts);
    let caption = "The claimed winner's score less its rival's, in points, with 95% intervals. The axis of text is logarithmic.";
    let plots = Block::figure(
        "size",
        "Each claim's effect against the size of the text",
        caption,
        movements.iter().filter_map(plot),
    );
    vec![
        super::section(
            "The size of the text",
            vec![plots, Block::Table(trends(&movements))],
        ),
        super::section("Other settings", vec![Block::Table(variations(&movements))]),
        super::section("Controls", vec![Block::Table(controls(verdicts))]),
        super::section(
            "Conditions and scores",
            vec![
                Block::Table(conditions(experiment)),
                Block::Table(scores(experiment, verdicts)),
            ],
        ),
        super::section(
            "Every verdict",
            vec![Block::Verdicts(verdicts::table(experiment, verdicts))],
        ),
    ]
}

/// The tables that the terminal shows.
pub(super) fn headline(experiment: &Experiment, verdicts: &[Verdict]) -> Vec<Table> {
    let movements = movements(&experiment.description, verdicts);
    vec![
        controls(verdicts),
        variations(&movements),
        trends(&movements),
    ]
}

fn millions(tokens: u64) -> String {
    let millions = tokens as f64 / 1e6;
    let decimals = if millions < 1.0 { 3 } else { 0 };
    format!("{millions:.decimals$}")
}

fn plot(movement: &Movement) -> Option<crate::plots::Panel> {
    let effects = movement.by_size.iter().map(|size| Effect {
        size: size.tokens as f64,
        label: millions(size.tokens),
        estimate: size.verdict.estimate,
    });
    let reported = movement.by_size.first()?.verdict.claim.reported;
    effect_plot(
        movement.claim,
        "Million tokens",
        &Vec::from_iter(effects),
        reported,
    )
}

fn change_cells(change: Option<Estimate>) -> [Cell; 3] {
    match change {
        Some(change) => [
            Direction::of(change).name().into(),
            Cell::Difference(change.difference),
            Cell::Interval(change.interval()),
        ],
        None => [Cell::Missing, Cell::Missing, Cell::Missing],
    }
}

fn trends(movements: &[Movement]) -> Table {
    let mut sizes: Vec<u64> = movements
        .iter()
        .flat_map(|movement| &movement.by_size)
        .map(|size| size.tokens)
        .collect();
    sizes.sort_unstable();
    sizes.dedup();
    let caption = "Each claim's effect in points, and its change from the least text to the most. The change is paired by \
        seed and by test document, and its interval is not corrected.";
    let mut table = Table::new("trends", "Which way each claim trends", caption)
        .with_columns(["Claim"])
        .with_columns(
            sizes
                .iter()
                .map(|&tokens| format!("{}M tokens", millions(tokens))),
        )
        .with_columns(["Trend", "Change", "95% interval"]);
    for movement in movements {
        let mut cells = vec![Cell::from(movement.claim)];
        for &tokens in &sizes {
            let size = movement.by_size.iter().find(|size| size.tokens == tokens);
            cells.push(size.map_or(Cell::Missing, |size| {
                Cell::Difference(size.verdict.estimate.difference)
            }));
        }
        cells.extend(change_cells(movement.trend()));
        table.rows.push(cells);
    }
    table
}

fn variations(movements: &[Movement]) -> Table {
    let caption = "Each setting is changed for both systems. The change is from the same claim's effect under the \
        condition that the setting is added to, and its interval is not corrected.";
    let mut table = Table::new("variations", "One setting at a time", caption).with_columns([
        "Claim",
        "With",
        "Finding",
        "Difference",
        "The effect",
        "Change",
        "95% interval",
    ]);
    for movement in movements {
        for variation in &movement.variations {
            let mut cells = vec![
                Cell::from(movement.claim),
                Cell::from(&variation.condition.title),
                variation.verdict.finding().name().into(),
                Cell::Difference(variation.verdict.estimate.difference),
            ];
            cells.extend(change_cells(variation.shift));
            table.rows.push(cells);
        }
    }
    table
}

/// Whether a control's verdict is the answer that is known to be right.
pub(super) fn is_as_expected(verdict: &Verdict) -> bool {
    match verdict.claim.control {
        Some(Control::Negative) => verdict.outcome() == Outcome::Unclear,
        _ => verdict.outcome() == Outcome::Holds,
    }
}

fn controls(verdicts: &[Verdict]) -> Table {
    let caption = "The tests that decide the papers' claims, on comparisons whose answers are known. These are ours, \
        and no paper's claims.";
    let mut table = Table::new(
        "controls",
        "Do the tests find what is there, and nothing else?",
        caption,
    )
    .with_columns([
        "Comparison",
        "Should find",
        "As expected",
        "Difference",
        "95% interval",
        "p",
    ]);
    for verdict in verdicts {
        let Some(control) = verdict.claim.control else {
            continue;
        };
        table.rows.push(vec![
            Cell::from(&verdict.claim.text),
            if control == Control::Negative {
                "nothing"
            } else {
                "a gain"
            }
            .into(),
            Cell::yes_or_no(is_as_expected(verdict)),
            Cell::Difference(verdict.estimate.difference),
            Cell::Interval(verdict.estimate.interval()),
            Cell::PValue(verdict.p),
        ]);
    }
    table
}

fn conditions(experiment: &Experiment) -> Table {
    let caption = "A system's name ends in that of its condition. The settings near the end of this page define each.";
    let mut table = Table::new("conditions", "The conditions", caption).with_columns([
        "Condition",
        "Has",
        "Added to",
        "Tokens",
    ]);
    for condition in &experiment.description.conditions {
        let like = condition.like.as_deref().unwrap_or_default();
        table.rows.push(vec![
            Cell::from(&condition.name),
            Cell::from(&condition.title),
            like.into(),
            condition.tokens.into(),
        ]);
    }
    table
}

fn scores(experiment: &Experiment, verdicts: &[Verdict]) -> Table {
    let decides = |key: &Key| {
        verdicts
            .iter()
            .any(|verdict| verdict.contrast.key.with_system(&key.system) == *key)
    };
    let caption = "Means over seeds: F1 for NER, and otherwise accuracy. Analogies are those of places. Every \
        system gets the same rows at animacy and at paraphrase.";
    let table = Table::new(
        "scores",
        "Every system on the tests that decide claims",
        caption,
    )
    .with_columns(["System"]);
    let test = |key: &Key| format!("{} {}", key.task.name(), key.dataset);
    Selection::all(experiment)
        .filter(decides)
        .pivot(table, &[label::system], test)
}

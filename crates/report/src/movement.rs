//! How each claim's effect moves from one condition to another.

use crate::description::{ConditionInfo, Description};
use crate::inference::Estimate;
use crate::verdict::{Outcome, Verdict};

/// One claim's verdicts under every condition.
pub(crate) struct Movement<'a> {
    pub claim: &'a str,
    /// Under the conditions that differ only in the size of the text, smallest first.
    pub by_size: Vec<AtSize<'a>>,
    pub variations: Vec<Variation<'a>>,
}

pub(crate) struct AtSize<'a> {
    pub condition: &'a ConditionInfo,
    pub tokens: u64,
    pub verdict: &'a Verdict,
}

/// A claim under a condition that changes a setting of another.
pub(crate) struct Variation<'a> {
    pub condition: &'a ConditionInfo,
    pub verdict: &'a Verdict,
    /// Its effect, less that under the other condition.
    pub shift: Option<Estimate>,
}

/// Where an estimate's 95% interval lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
    Unclear,
}

impl Direction {
    pub fn of(estimate: Estimate) -> Self {
        let interval = estimate.interval();
        if interval.low > 0.0 {
            Self::Up
        } else if interval.high < 0.0 {
            Self::Down
        } else {
            Self::Unclear
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "rises",
            Self::Down => "falls",
            Self::Unclear => "no clear change",
        }
    }
}

impl Movement<'_> {
    /// The effect on the most text, less that on the least.
    pub fn trend(&self) -> Option<Estimate> {
        let [smallest, .., largest] = &self.by_size[..] else {
            return None;
        };
        shift(largest.verdict, smallest.verdict)
    }

    /// The claim on the most text, if it is reversed there.
    pub fn reversal(&self) -> Option<&AtSize<'_>> {
        let largest = self.by_size.last()?;
        (largest.verdict.outcome() == Outcome::Reversed).then_some(largest)
    }

    /// The variations that undo a reversal.
    pub fn undoing_variations(&self) -> impl Iterator<Item = &Variation<'_>> {
        self.variations
            .iter()
            .filter(|variation| variation.undoes_a_reversal())
    }
}

impl Variation<'_> {
    /// A wider interval alone would also end a reversal, so the effect must clearly have risen too.
    fn undoes_a_reversal(&self) -> bool {
        self.shift.map(Direction::of) == Some(Direction::Up)
            && self.verdict.outcome() != Outcome::Reversed
            && self.verdict.estimate.interval().high > 0.0
    }
}

fn shift(to: &Verdict, from: &Verdict) -> Option<Estimate> {
    Some(to.paired.minus(&from.paired)?.estimate())
}

/// A movement for each claim that is tested under a condition, in the order of the claims.
pub(crate) fn movements<'a>(
    description: &'a Description,
    verdicts: &'a [Verdict],
) -> Vec<Movement<'a>> {
    let mut movements: Vec<Movement> = Vec::new();
    for verdict in verdicts
        .iter()
        .filter(|verdict| verdict.claim.condition.is_some())
    {
        let claim = verdict.claim.text.as_str();
        if movements.iter().all(|known| known.claim != claim) {
            movements.push(movement(claim, description, verdicts));
        }
    }
    movements
}

fn movement<'a>(
    claim: &'a str,
    description: &'a Description,
    verdicts: &'a [Verdict],
) -> Movement<'a> {
    let under = |name: &str| {
        verdicts.iter().find(|verdict| {
            verdict.claim.text == claim && verdict.claim.condition.as_deref() == Some(name)
        })
    };
    let mut by_size = Vec::new();
    let mut variations = Vec::new();
    for condition in &description.conditions {
        let Some(verdict) = under(&condition.name) else {
            continue;
        };
        match &condition.like {
            None => by_size.extend(condition.tokens.map(|tokens| AtSize {
                condition,
                tokens,
                verdict,
            })),
            Some(like) => variations.push(Variation {
                condition,
                verdict,
                shift: under(like).and_then(|reference| shift(verdict, reference)),
            }),
        }
    }
    by_size.sort_by_key(|size| size.tokens);
    Movement {
        claim,
        by_size,
        variations,
    }
}

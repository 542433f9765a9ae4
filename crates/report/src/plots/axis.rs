//! A linear axis that ends on round numbers.

use std::ops::Range;

/// The smallest step on an axis of scores, which are shown to two decimals.
pub(super) const SCORE_STEP: f64 = 0.01;
/// The number of steps that an axis aims for.
const STEPS: f64 = 5.0;
/// Extreme values can defeat the arithmetic, so the number of steps is also capped.
const MAX_STEPS: usize = 10;

pub(super) struct Axis {
    /// The first tick, as a multiple of `step`.
    first: f64,
    /// The last tick, as a multiple of `step`.
    last: f64,
    step: f64,
    /// The positions of the first and the last tick. On a vertical axis the first is the greater.
    pixels: Range<f64>,
}

pub(super) struct Tick {
    pub position: f64,
    pub label: String,
}

impl Axis {
    /// An axis that covers `values`.
    pub fn new(values: impl Iterator<Item = f64>, min_step: f64, pixels: Range<f64>) -> Self {
        let mut low = f64::MAX;
        let mut high = f64::MIN;
        for value in values {
            low = low.min(value);
            high = high.max(value);
        }
        let step = round_step(((high - low) / STEPS).max(min_step));
        let first = (low / step).floor();
        Self {
            first,
            last: (high / step).ceil().max(first + 1.0),
            step,
            pixels,
        }
    }

    pub fn position(&self, value: f64) -> f64 {
        let length = self.pixels.end - self.pixels.start;
        self.pixels.start + length * (value / self.step - self.first) / (self.last - self.first)
    }

    pub fn ticks(&self) -> impl Iterator<Item = Tick> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        let steps = ((self.last - self.first) as usize).min(MAX_STEPS);
        (0..=steps).map(move |index| {
            let value = (self.first + index as f64) * self.step;
            Tick {
                position: self.position(value),
                label: format!("{value:.decimals$}"),
            }
        })
    }
}

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_step(step: f64) -> f64 {
    let power = 10_f64.powf(step.log10().floor());
    for factor in [1.0, 2.0, 5.0] {
        if factor * power >= step {
            return factor * power;
        }
    }
    10.0 * power
}

//! A linear axis that ends on round numbers.

pub(super) struct Axis {
    /// Ticks lie at these multiples of `step`.
    first: f64,
    last: f64,
    step: f64,
    pixels: [f64; 2],
}

impl Axis {
    /// Covers `values` with up to about six ticks, from `pixels[0]` to `pixels[1]`.
    pub fn new(values: impl Iterator<Item = f64>, least_step: f64, pixels: [f64; 2]) -> Self {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let rough = ((high - low) / 5.0).max(least_step);
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|step| *step >= rough)
            .unwrap_or(10.0 * power);
        let first = (low / step).floor();
        Self {
            first,
            last: (high / step).ceil().max(first + 1.0),
            step,
            pixels,
        }
    }

    pub fn place(&self, value: f64) -> f64 {
        self.pixels[0]
            + (self.pixels[1] - self.pixels[0]) * (value / self.step - self.first)
                / (self.last - self.first)
    }

    /// Each tick's place and label.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        let values = (0..=((self.last - self.first) as usize).min(10))
            .map(|at| (self.first + at as f64) * self.step);
        values.map(move |value| (self.place(value), format!("{value:.decimals$}")))
    }
}

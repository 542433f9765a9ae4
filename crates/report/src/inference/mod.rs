//! Significance tests: is the difference between two systems more than noise?

mod classic;
mod estimate;
mod paired;
mod simulation;

pub(crate) use self::classic::{equal_proportions, holm};
pub(crate) use self::estimate::{ALPHA, Estimate, Interval};
pub(crate) use self::paired::Paired;
pub(crate) use self::simulation::Calibration;

#[cfg(test)]
mod tests;

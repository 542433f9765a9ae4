//! Significance tests: is the difference between two systems more than noise?

mod classic;
mod estimate;
mod paired;
mod simulation;
mod systems;

pub(crate) use self::classic::{equal_proportions, holm};
pub(crate) use self::estimate::{ALPHA, Estimate, Interval};
pub(crate) use self::paired::Paired;
pub(crate) use self::simulation::Calibration;
pub(crate) use self::systems::SystemTest;

#[cfg(test)]
mod tests;

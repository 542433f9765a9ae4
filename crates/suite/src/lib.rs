//! Runs experiments: finds their data, reads their profiles, and caches each step.
//!
//! A profile names systems and tasks. `systems` plans each system's tables, `vectors` trains them, each module of `tasks`
//! scores them, and the scores go into one [`Results`](phrasemark_report::Results). Nothing here
//! touches the terminal: progress goes to an [`Observer`], and warnings to the `log` crate.

mod beyond;
mod cache;
mod compare;
mod data;
mod forecast;
mod profile;
mod run;
mod systems;
mod table;
mod tasks;
mod upkeep;
mod vectors;

pub use cache::{Observer, Timing, Watcher};
pub use compare::System;
pub use data::{DataRef, Dataset, Manifest, Place, Store};
pub use forecast::Forecast;
pub use profile::Profile;
pub use run::{Damage, Suite};
pub use upkeep::Usage;

/// The files that are built into the program. Only the root package can reach them.
#[derive(Clone, Copy, Debug)]
pub struct Assets {
    /// `datasets/manifest.toml`.
    pub manifest: &'static str,
    /// Each file of `datasets/sample`, by name.
    pub sample: &'static [(&'static str, &'static str)],
    /// Each built-in profile, by name.
    pub profiles: &'static [(&'static str, &'static str)],
    /// `reports/ranges.csv`.
    pub ranges: &'static str,
}

#[cfg(test)]
mod tests;

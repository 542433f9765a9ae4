//! Runs experiments: finds their data, reads their profiles, and caches each step.
//!
//! ```
//! use phrasemark_report::Task;
//! use phrasemark_suite::{Assets, Profile, Store, Suite};
//!
//! let folder = tempfile::tempdir()?;
//! let file = |name: &str, text: &str| std::fs::write(folder.path().join(name), text);
//! file("text", &"cats and dogs chase mice\n".repeat(50))?;
//! file("ratings", "cats dogs 8\ncats mice 5\ncats and 1\n")?;
//! file("mine.toml", "corpus.text = ['text']\nsphrase = { models = ['word2vec'], seeds = 2 }\nsimilarity.sets.pets = 'ratings'")?;
//!
//! // `phrasemark::ASSETS` has the built-in profiles and datasets.
//! let assets = Assets::default();
//! let profile = Profile::load(&folder.path().join("mine.toml").to_string_lossy(), &[], &assets)?;
//! let store = Store::new(&assets, Some(folder.path().join("cache")), None, true)?;
//! let results = Suite::new(&store, phrasemark_simd::Level::best(), &()).reproduce(&profile, &[Task::Similarity], None)?;
//! assert_eq!((&*results.rows[0].key.system, results.rows[0].values.len()), ("word2vec", 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A profile names systems and tasks. `systems` gives each table's recipe, `training` makes the tables, each module of
//! `tasks` scores them, and the scores go into one [`Results`](phrasemark_report::Results). A [`Plan`] cuts the same work
//! into jobs. Nothing here touches the terminal: progress goes to an [`Observer`], and warnings to the `log` crate.

mod beyond;
mod cache;
mod compare;
mod data;
mod plan;
mod profile;
mod run;
mod systems;
mod table;
mod tasks;
mod training;
mod upkeep;
mod vectors;

pub use cache::{Observer, Timing, Watcher};
pub use compare::System;
pub use data::{DataRef, Store};
#[doc(hidden)]
pub use data::{Dataset, Manifest, Place};
pub use plan::{Forecast, Plan, PlannedStep};
pub use profile::Profile;
pub use run::{Damage, Suite};
#[doc(hidden)]
pub use upkeep::Usage;

/// The files that are built into the program. `phrasemark::ASSETS` has them, and the default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assets {
    /// `datasets/manifest.toml`.
    #[doc(hidden)]
    pub manifest: &'static str,
    /// Each file of `datasets/sample`, by name.
    #[doc(hidden)]
    pub sample: &'static [(&'static str, &'static str)],
    /// Each built-in profile, by name.
    #[doc(hidden)]
    pub profiles: &'static [(&'static str, &'static str)],
    /// `reports/ranges.csv`.
    #[doc(hidden)]
    pub ranges: &'static str,
    /// `workflow/Snakefile`.
    #[doc(hidden)]
    pub workflow: &'static str,
}

#[cfg(test)]
mod tests;

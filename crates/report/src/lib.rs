//! From `results.json` to verdicts, tables, plots and pages. This crate does not know how results are made.
//!
//! ```
//! use phrasemark_report::{Key, Results, Summary, Task, write_report};
//!
//! let run = tempfile::tempdir()?;
//! std::fs::write(run.path().join("results.json"), r#"{
//!     "format": 1, "profile": "mine", "evidence": true, "settings": {}, "data": [],
//!     "results": [{"task": "ner", "dataset": "news", "system": "a", "metric": "f1", "values": [90, 92], "runs": [{}, {}]}]
//! }"#)?;
//! let results = Results::read(run.path())?;
//! let row = results.row(&Key::new(Task::Ner, "news", "a", "f1")).ok_or("no such row")?;
//! assert_eq!(Summary::of(&row.values).map(|summary| summary.mean), Some(91.0));
//! write_report(&results, run.path())?;
//! assert!(run.path().join("index.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claims;
mod details;
mod folder;
mod inference;
mod page;
mod plots;
mod ranges;
mod render;
mod results;
mod sections;
mod summary;
mod table;
mod tally;
mod task;

pub use claims::Conclusion;
#[doc(hidden)]
pub use details::{
    Compared, Comparison, Confusion, CorpusFacts, Curve, Details, Disagreement, Fit, Group, Idea,
    Marking, Neighbours, Size, Training,
};
pub use folder::{declare_report, headline, write_report};
pub use ranges::{Finding, Ranges};
#[doc(hidden)]
pub use results::DataFile;
pub use results::{Key, Results, Row, Run};
pub use summary::Summary;
#[doc(hidden)]
pub use summary::rounded;
#[doc(hidden)]
pub use tally::Tally;
pub use task::Task;

/// The analogy categories that the SPhrase paper calls phrasal.
#[doc(hidden)]
pub const PHRASAL_CATEGORIES: [&str; 3] =
    ["capital-common-countries", "capital-world", "city-in-state"];

#[cfg(test)]
mod tests;

//! From `results.json` to verdicts, tables, plots and pages.
//!
//! This crate does not know how results are made. They say what their own systems and datasets are,
//! and what is claimed of them, and a report is drawn from that alone.
//!
//! ```
//! use phrasemark_report::{Key, Results, Summary, Task, write_report};
//!
//! let run = tempfile::tempdir()?;
//! std::fs::write(run.path().join("results.json"), r#"{
//!     "format": 1, "profile": "mine", "evidence": true, "settings": {}, "data": [],
//!     "results": [{
//!         "task": "ner", "dataset": "news", "system": "a", "metric": "f1",
//!         "values": [90, 92], "runs": [{}, {}]
//!     }]
//! }"#)?;
//! let results = Results::read(run.path())?;
//! let row = results.row(&Key::new(Task::Ner, "news", "a", "f1")).ok_or("no such row")?;
//! assert_eq!(Summary::of(&row.values).map(|summary| summary.mean), Some(91.0));
//! write_report(&results, run.path())?;
//! assert!(run.path().join("index.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claims;
mod description;
mod details;
mod experiment;
mod files;
mod folder;
mod inference;
pub mod internal;
mod json;
mod metric;
mod movement;
mod page;
mod plots;
mod predictions;
mod ranges;
mod recorder;
mod reliability;
mod render;
mod results;
mod row;
mod sections;
mod summary;
mod table;
mod tally;
mod task;
mod upgrade;
mod verdict;

pub use files::headline;
pub use folder::write_report;
pub use predictions::{PartingExample, PredictionComparison, PredictionVerdict, SystemScore};
pub use ranges::{Finding, Ranges};
pub use results::Results;
pub use row::{Key, Row, Run};
pub use summary::Summary;
pub use task::Task;
pub use verdict::Conclusion;

#[cfg(test)]
mod tests;

//! From `results.json` to verdicts, tables, plots and pages. This crate does not know how results are made.
//!
//! ```
//! let summary = phrasemark_report::Summary::of(&[90.0, 91.0, 92.0]).unwrap();
//! assert_eq!((summary.mean, summary.deviation), (91.0, Some(1.0)));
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

pub use details::{
    Compared, Comparison, Confusion, CorpusFacts, Curve, Details, Disagreement, Fit, Group, Idea, Marking, Neighbours,
    Size, Training,
};
pub use folder::{check_report_folder, headline, write_report};
pub use ranges::{Finding, Ranges};
pub use results::{DataFile, Key, Results, Row, Run, Task};
pub use summary::{Summary, rounded};
pub use tally::Tally;

/// The analogy categories that the SPhrase paper calls phrasal.
pub const PHRASAL_CATEGORIES: [&str; 3] = ["capital-common-countries", "capital-world", "city-in-state"];

#[cfg(test)]
mod tests;

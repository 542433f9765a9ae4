//! The conditions of a run that repeats the papers' comparisons with one setting changed at a time.

use serde::{Deserialize, Serialize};

use super::claim::Control;
use crate::task::Task;

/// One set of training settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConditionInfo {
    /// The name that its systems and claims give.
    pub name: String,
    /// What it is, in words.
    pub title: String,
    /// The condition that it changes a setting of. Those with none differ only in the size of the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub like: Option<String>,
    /// The tokens of its text, once that has been read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u64>,
}

/// A comparison whose answer is known, to show that the papers' tests give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ControlInfo {
    /// The comparison in words, as in "More text helps".
    pub claim: String,
    /// Whether a difference should be found.
    pub kind: Control,
    /// The system that is said to score higher.
    pub winner: String,
    /// The other system.
    pub rival: String,
    /// The tasks that it is tried on.
    pub tasks: Vec<Task>,
}

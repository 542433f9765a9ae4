//! A score that a system sets out to reach.

use serde::{Deserialize, Serialize};

use crate::row::Key;

/// A bound on the mean of one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The row.
    #[serde(flatten)]
    pub key: Key,
    /// The side of `value` on which the mean should lie.
    pub bound: Bound,
    /// In the unit of the row's metric.
    pub value: f64,
    /// The other tool whose score `value` is, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peer: Option<String>,
}

/// How a mean must compare with its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bound {
    /// Greater or equal.
    AtLeast,
    /// Greater.
    Above,
    /// Less or equal.
    AtMost,
}

impl Target {
    pub(crate) fn is_met_by(&self, mean: f64) -> bool {
        match self.bound {
            Bound::AtLeast => mean >= self.value,
            Bound::Above => mean > self.value,
            Bound::AtMost => mean <= self.value,
        }
    }

    pub(crate) fn text(&self) -> String {
        let bound = match self.bound {
            Bound::AtLeast => "at least",
            Bound::Above => "above",
            Bound::AtMost => "at most",
        };
        match &self.peer {
            Some(peer) => format!("{bound} {} ({peer})", self.value),
            None => format!("{bound} {}", self.value),
        }
    }
}

//! The sections of a profile that belong to its tasks.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Table;

use crate::tasks::{Section, TASKS};

/// A profile's other keys, for the message about one that is unknown.
const OTHER_KEYS: [&str; 8] = [
    "name",
    "corpus",
    "vectors",
    "sphrase",
    "grid",
    "generalized",
    "beyond",
    "applied",
];

/// The sections that a profile has, in the order of a run.
#[derive(Clone, Debug)]
pub(super) struct TaskSections(pub Vec<Section>);

impl<'de> Deserialize<'de> for TaskSections {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut rest = Table::deserialize(deserializer)?;
        let mut sections = Vec::new();
        for listing in TASKS {
            if let Some(section) = rest.remove(listing.task.name()) {
                sections.push(listing.read(section).map_err(Error::custom)?);
            }
        }
        let Some(key) = rest.keys().next() else {
            return Ok(Self(sections));
        };
        let mut known = OTHER_KEYS.to_vec();
        known.extend(TASKS.iter().map(|listing| listing.task.name()));
        Err(Error::custom(format!(
            "unknown field `{key}`, expected one of `{}`",
            known.join("`, `")
        )))
    }
}

impl Serialize for TaskSections {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sections = self.0.iter();
        serializer.collect_map(sections.map(|section| (section.task.name(), &section.settings)))
    }
}

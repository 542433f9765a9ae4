//! The sections of a profile that belong to its tasks.

use std::collections::BTreeMap;
use std::sync::Arc;

use phrasemark_report::Task;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Table;

use crate::tasks::{Config, SECTIONS};

/// A profile's other keys, for the message about one that is unknown.
const OTHERS: [&str; 7] = [
    "name",
    "corpus",
    "vectors",
    "sphrase",
    "grid",
    "generalized",
    "beyond",
];

#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub config: Arc<dyn Config>,
    /// As results record it.
    settings: serde_json::Value,
}

/// Reads a task's section. It comes under its own name, so that an error gives a key's whole path.
pub(crate) fn section<T: Config + Serialize + DeserializeOwned + 'static>(
    named: Table,
) -> Result<Section, toml::de::Error> {
    let config = named
        .try_into::<BTreeMap<String, T>>()?
        .into_values()
        .next()
        .ok_or(Error::custom("no section"))?;
    Ok(Section {
        settings: serde_json::to_value(&config).map_err(Error::custom)?,
        config: Arc::new(config),
    })
}

#[derive(Clone, Debug)]
pub(super) struct Sections(pub Vec<(Task, Section)>);

impl<'de> Deserialize<'de> for Sections {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut rest, mut sections) = (Table::deserialize(deserializer)?, Vec::new());
        for (task, read) in SECTIONS {
            if let Some(named) = rest.remove_entry(task.name()) {
                sections.push((
                    *task,
                    read(Table::from_iter([named])).map_err(Error::custom)?,
                ));
            }
        }
        let Some(key) = rest.keys().next() else {
            return Ok(Self(sections));
        };
        let known = Vec::from_iter(
            OTHERS
                .into_iter()
                .chain(Task::ALL.iter().map(|task| task.name())),
        );
        Err(Error::custom(format!(
            "unknown field `{key}`, expected one of `{}`",
            known.join("`, `")
        )))
    }
}

impl Serialize for Sections {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0
                .iter()
                .map(|(task, section)| (task.name(), &section.settings)),
        )
    }
}

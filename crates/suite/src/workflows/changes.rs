//! Chooses a profile, and turns a request's options into changes to it.

use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result};
use serde::Serialize;
use serde_json::{Value, json};

use super::environment::Environment;
use crate::profile::Profile;
use crate::tasks::RESERVED_DATASET_NAMES;

/// The profile that supplies a run's data and settings. `docs/profiles.md` lists its keys.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ProfileChoice {
    /// A built-in profile or a TOML file. The default is [`DEFAULT`](Self::DEFAULT).
    pub name: Option<String>,
    /// Lines of TOML, such as `ner.tagger.epochs = 5`, that replace its values. They apply last.
    pub set: Vec<String>,
}

impl ProfileChoice {
    /// The profile of the published run.
    pub const DEFAULT: &str = "standard";

    /// A built-in profile or a TOML file, with no changes.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: Some(name.into()),
            set: Vec::new(),
        }
    }

    pub(super) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(Self::DEFAULT)
    }

    /// Loads the profile with `changes`, and then with its own.
    pub(super) fn load(&self, changes: &Changes, environment: &Environment) -> Result<Profile> {
        let lines = [&changes.lines[..], &self.set[..]].concat();
        Profile::load(self.name(), &lines, environment.assets())
    }
}

/// Changes to a profile, in the order in which they apply.
#[derive(Default)]
pub(super) struct Changes {
    lines: Vec<String>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The section that each change goes to.
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .filter_map(|line| line.split(['.', ' ']).next())
    }

    /// Sets `key`, unless the value is `None`.
    pub fn set(&mut self, key: &str, value: impl Serialize) -> Result<()> {
        let value = to_json(key, value)?;
        if !value.is_null() {
            // JSON's numbers, strings and lists are also TOML's.
            self.lines.push(format!("{key} = {value}"));
        }
        Ok(())
    }

    /// Sets each field of `settings` that is not at its default, under `key`.
    pub fn set_fields<T: Default + Serialize>(&mut self, key: &str, settings: &T) -> Result<()> {
        let defaults = to_json(key, T::default())?;
        let settings = to_json(key, settings)?;
        for (name, value) in settings.as_object().into_iter().flatten() {
            if defaults[name] != *value {
                self.set(&format!("{key}.{name}"), value)?;
            }
        }
        Ok(())
    }

    /// Makes `files` the only entries of the table of named sets at `key`, if there are any.
    pub fn replace_sets(&mut self, key: &str, files: &[PathBuf]) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let mut entries = Vec::new();
        for file in files {
            let name = json!(set_name(file, files));
            let path = to_json(key, file)?;
            entries.push(format!("{name} = {path}"));
        }
        self.lines
            .push(format!("{key} = {{ {} }}", entries.join(", ")));
        Ok(())
    }
}

fn to_json(key: &str, value: impl Serialize) -> Result<Value> {
    serde_json::to_value(value)
        .map_err(|error| Error::Settings(format!("cannot set {key}: {error}; rename the file")))
}

/// The name that a user's file has in results: its own, without its folder or `data:`.
pub(super) fn short_name(file: &Path) -> String {
    let path = file.to_string_lossy();
    let last_part = path.rsplit(['/', '\\', ':']).find(|part| !part.is_empty());
    last_part.unwrap_or(&path).to_owned()
}

/// The short name of a file, or its whole path if that name is reserved or not unique among `files`.
fn set_name(file: &Path, files: &[PathBuf]) -> String {
    let name = short_name(file);
    let namesakes = files.iter().filter(|other| short_name(other) == name);
    if RESERVED_DATASET_NAMES.contains(&name.as_str()) || namesakes.count() > 1 {
        format!(
            "./{}",
            file.to_string_lossy().trim_start_matches(['.', '/'])
        )
    } else {
        name
    }
}

//! Lays a profile's file over those that it extends, and a user's changes over that.

use std::path::{Path, PathBuf};

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use toml::{Table, Value};

use super::file::Layer;
use crate::assets::Assets;

/// Longer chains of `extends` are taken for loops.
const MAX_DEPTH: usize = 8;

/// The keys whose values name data: one file, a list, or a table of named sets.
const DATA_KEYS: [&str; 13] = [
    "text",
    "phrase_lists",
    "train",
    "dev",
    "test",
    "questions",
    "lexicon",
    "sets",
    "entities",
    "lists",
    "outside",
    "file",
    "names_from",
];

/// A profile's layers, merged.
pub(super) struct Merged {
    pub table: Table,
    /// The TOML files that were read.
    pub files: Vec<PathBuf>,
}

impl Merged {
    pub fn read(name: &str, changes: &[String], assets: &Assets) -> Result<Self> {
        let mut merged = Self::read_extended(name, Path::new(""), assets, 0)?;
        let changes: Vec<Change> = changes
            .iter()
            .map(|line| Change::parse(line))
            .collect::<Result<_>>()?;
        if changes.iter().any(|change| change.keys == ["ner", "train"]) {
            forget_dev(&mut merged.table);
        }
        for change in changes {
            change.apply(&mut merged.table)?;
        }
        Ok(merged)
    }

    /// Reads a layer, and lays it over those that it extends. `depth` layers lie over it.
    fn read_extended(name: &str, folder: &Path, assets: &Assets, depth: usize) -> Result<Self> {
        let mut layer = Layer::read(name, folder, assets)?;
        let folder = layer.path.parent().unwrap_or(folder);
        anchor_paths(&mut layer.table, folder);
        let mut merged = match layer.table.remove("extends") {
            None => Self {
                table: Table::new(),
                files: Vec::new(),
            },
            Some(Value::String(base)) if depth < MAX_DEPTH => {
                Self::read_extended(&base, folder, assets, depth + 1)?
            }
            Some(_) => {
                let problem = "`extends` must name a profile that does not lead back to this one";
                return Err(Error::in_file(layer.path, problem));
            }
        };
        let ner = layer.table.get("ner");
        if ner.is_some_and(|ner| ner.get("train").is_some()) {
            forget_dev(&mut merged.table);
        }
        merge(&mut merged.table, layer.table);
        if !layer.is_built_in {
            merged.files.insert(0, layer.path);
        }
        Ok(merged)
    }
}

/// A line such as `ner.tagger.epochs=5`.
struct Change<'a> {
    line: &'a str,
    keys: Vec<&'a str>,
    value: Value,
}

impl<'a> Change<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let Some((keys, value)) = line.split_once('=') else {
            return Err(malformed(line, "has no value"));
        };
        let value = value.trim();
        Ok(Self {
            line,
            keys: keys.split('.').map(str::trim).collect(),
            // A shell strips the quotes from a string, so anything that is no other value is one.
            value: value.parse().unwrap_or_else(|_| value.into()),
        })
    }

    fn apply(mut self, mut table: &mut Table) -> Result<()> {
        let last = self.keys.pop().unwrap_or_default();
        for key in self.keys {
            // A section that is missing or was removed starts empty.
            let inner = table.entry(key).or_insert(false.into());
            if inner.as_bool() == Some(false) {
                *inner = Table::new().into();
            }
            table = inner
                .as_table_mut()
                .ok_or_else(|| malformed(self.line, "goes inside a key that is no table"))?;
        }
        table.insert(last.into(), self.value);
        Ok(())
    }
}

fn malformed(change: &str, why: &str) -> Error {
    Error::Settings(format!(
        "{} {why}; write a change as `ner.tagger.epochs=5`",
        excerpt(change)
    ))
}

/// A development set goes with its training set, so a new training set does not inherit it.
fn forget_dev(table: &mut Table) {
    if let Some(Value::Table(ner)) = table.get_mut("ner") {
        ner.remove("dev");
    }
}

/// Sections merge key by key, but a table of datasets is replaced whole.
fn merge(base: &mut Table, layer: Table) {
    for (key, value) in layer {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) if !DATA_KEYS.contains(&key.as_str()) => {
                merge(old, new);
            }
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

/// Makes each relative path in a file start from that file's folder.
fn anchor_paths(table: &mut Table, folder: &Path) {
    for (key, value) in table {
        if DATA_KEYS.contains(&key.as_str()) {
            anchor_data(value, folder);
        } else if let Value::Table(inner) = value {
            anchor_paths(inner, folder);
        } else if let Value::Array(items) = value {
            for inner in items.iter_mut().filter_map(Value::as_table_mut) {
                anchor_paths(inner, folder);
            }
        }
    }
}

fn anchor_data(value: &mut Value, folder: &Path) {
    match value {
        Value::String(path) if !path.starts_with("data:") => {
            *path = folder.join(&*path).to_string_lossy().into();
        }
        Value::Array(items) => {
            for item in items {
                anchor_data(item, folder);
            }
        }
        Value::Table(sets) => {
            for (_, set) in sets {
                anchor_data(set, folder);
            }
        }
        _ => {}
    }
}

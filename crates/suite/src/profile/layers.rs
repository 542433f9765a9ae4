//! Lays a profile's file over those that it extends, and a user's changes over that.

use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_io::{Context, Error, Input, Result, decode, excerpt, suggestion};
use phrasemark_report::Task;
use toml::{Table, Value};

use crate::Assets;

/// What a profile with no `format` key is read as.
const FORMAT: i64 = 1;
/// Longer chains of `extends` are taken for loops.
const MAX_DEPTH: usize = 8;
const MAX_BYTES: u64 = 1 << 20;

/// Adds each file that it reads to `files`.
pub(super) fn read(
    name: &str,
    changes: &[String],
    assets: &Assets,
    files: &mut Vec<PathBuf>,
) -> Result<Table> {
    let mut table = read_table(name, Path::new(""), assets, 0, files)?;
    if changes.iter().any(|change| {
        change
            .split('=')
            .next()
            .is_some_and(|key| key.trim() == "ner.train")
    }) {
        forget_dev(&mut table);
    }
    for change in changes {
        let wrong = |why: &str| {
            Error::Settings(format!(
                "{} {why}; write a change as `ner.tagger.epochs=5`",
                excerpt(change)
            ))
        };
        let (key, value) = change
            .split_once('=')
            .ok_or_else(|| wrong("has no value"))?;
        // A shell strips the quotes from a string, so anything that is no other value is one.
        let value = value
            .trim()
            .parse()
            .unwrap_or_else(|_| Value::from(value.trim()));
        let mut keys: Vec<&str> = key.split('.').map(str::trim).collect();
        let last = keys.pop().unwrap_or_default();
        let inner = keys.into_iter().try_fold(&mut table, |table, key| {
            table
                .entry(key)
                .or_insert(Table::new().into())
                .as_table_mut()
        });
        let inner = inner.ok_or_else(|| wrong("goes inside a key that is no table"))?;
        if removes(inner.remove(last).as_ref(), &value) {
            continue;
        }
        inner.insert(last.into(), value);
    }
    drop_absent(&mut table);
    Ok(table)
}

fn read_table(
    name: &str,
    folder: &Path,
    assets: &Assets,
    depth: usize,
    files: &mut Vec<PathBuf>,
) -> Result<Table> {
    let built_in = assets.profiles.iter().find(|(known, _)| *known == name);
    let path = if built_in.is_some() {
        name.into()
    } else {
        folder.join(name)
    };
    let text = match built_in {
        Some((_, text)) => (*text).to_owned(),
        None if !path.exists() => {
            let names: Vec<&str> = assets.profiles.iter().map(|(name, _)| *name).collect();
            return Err(Error::in_file(
                path,
                format!(
                    "is neither a file nor a built-in profile; those are {}{}",
                    names.join(", "),
                    suggestion(name, names.iter().copied())
                ),
            ));
        }
        None => {
            files.push(path.clone());
            let mut bytes = Vec::new();
            Input::open(&path)?
                .into_text()?
                .into_reader()
                .take(MAX_BYTES + 1)
                .read_to_end(&mut bytes)
                .context("read it", &path)?;
            if bytes.len() as u64 > MAX_BYTES {
                return Err(Error::in_file(
                    path,
                    "is over the limit of 1 MiB for a profile; check that this is the right file",
                ));
            }
            decode(&bytes).into_owned()
        }
    };
    let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        Error::at_line(
            &path,
            1 + before.iter().filter(|byte| **byte == b'\n').count() as u64,
            format!("{}; mend the TOML", error.message()),
        )
    })?;
    if let Some(format) = table
        .remove("format")
        .filter(|format| format.as_integer() != Some(FORMAT))
    {
        return Err(Error::in_file(
            path,
            format!("has format {format}, and this release reads {FORMAT}; upgrade phrasemark"),
        ));
    }
    table.entry("name").or_insert(
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
            .into(),
    );
    let folder = path.parent().unwrap_or(folder);
    anchor_paths(&mut table, folder);
    match table.remove("extends") {
        None => Ok(table),
        Some(Value::String(base)) if depth < MAX_DEPTH => {
            let mut base = read_table(&base, folder, assets, depth + 1, files)?;
            if table
                .get("ner")
                .is_some_and(|ner| ner.get("train").is_some())
            {
                forget_dev(&mut base);
            }
            Ok(merged(base, table))
        }
        Some(_) => Err(Error::in_file(
            path,
            "`extends` must name a profile that does not lead back to this one",
        )),
    }
}

/// A development set goes with its training set, so a new one of those does not inherit it.
fn forget_dev(table: &mut Table) {
    table
        .get_mut("ner")
        .and_then(Value::as_table_mut)
        .map(|ner| ner.remove("dev"));
}

/// The keys whose values name data: one, a list, or a table of named sets.
const DATA_KEYS: [&str; 11] = [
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
];

/// Makes each relative path in a file start from that file's folder.
fn anchor_paths(table: &mut Table, folder: &Path) {
    fn anchor(value: &mut Value, folder: &Path) {
        match value {
            Value::String(path) if !path.starts_with("data:") => {
                *path = folder.join(&*path).to_string_lossy().into()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| anchor(item, folder)),
            Value::Table(sets) => sets.iter_mut().for_each(|(_, set)| anchor(set, folder)),
            _ => {}
        }
    }
    for (key, value) in table {
        match value {
            _ if DATA_KEYS.contains(&key.as_str()) => anchor(value, folder),
            Value::Table(inner) => anchor_paths(inner, folder),
            _ => {}
        }
    }
}

/// `false` in place of anything but a switch removes it.
fn removes(old: Option<&Value>, new: &Value) -> bool {
    new.as_bool() == Some(false) && old.is_some_and(|old| !old.is_bool())
}

/// `false` for a section or a file that was not there anyway is no fault.
fn drop_absent(table: &mut Table) {
    const SECTIONS: [&str; 6] = [
        "sphrase",
        "grid",
        "generalized",
        "beyond",
        "whole",
        "subwords",
    ];
    table.retain(|key, value| {
        let optional =
            SECTIONS.contains(&key) || DATA_KEYS.contains(&key) || key.parse::<Task>().is_ok();
        if let Value::Table(inner) = value {
            drop_absent(inner);
        }
        !optional || value.as_bool() != Some(false)
    });
}

/// Sections merge key by key, but a table of datasets is replaced whole.
fn merged(mut base: Table, changes: Table) -> Table {
    for (key, change) in changes {
        match (base.remove(&key), change) {
            (old, change) if removes(old.as_ref(), &change) => None,
            (Some(Value::Table(old)), Value::Table(new)) if !DATA_KEYS.contains(&key.as_str()) => {
                base.insert(key, merged(old, new).into())
            }
            (_, change) => base.insert(key, change),
        };
    }
    base
}

//! The names of integer tags, as datasets and models save them.

use std::collections::BTreeMap;
use std::path::Path;

use phrasemark_io::{Error, Lines, Result, excerpt};
use serde_json::{Map, Value};

/// A file of names is small; this only stops a wrong file from being read whole.
const MAX_BYTES: usize = 16 << 20;
/// doccano numbers its labels across all projects, so a list may have gaps, but not beyond this.
const MAX_NUMBER: u64 = 100_000;
/// The features of a Hugging Face dataset that hold entity tags, in order of preference.
const FEATURES: [&str; 5] = ["ner_tags", "ner", "tags", "labels", "label"];

/// The names of integer tags, from 0. A number that has no name gets an empty one.
///
/// `argument` is a list with commas, or the path of a file. The file has a name on each line, or is
/// JSON: a list, a map between names and numbers, a Hugging Face `dataset_info.json` or
/// `config.json`, or doccano's exported labels.
pub fn tag_names(argument: &str) -> Result<Vec<String>> {
    let path = Path::new(argument);
    if argument.contains(',') && !path.exists() {
        return Ok(split_list(argument));
    }
    let mut lines = Lines::open(path)?;
    let mut text = String::new();
    while let Some(line) = lines.read()? {
        text.push_str(line.text);
        text.push('\n');
        if text.len() > MAX_BYTES {
            return Err(
                line.error("is over the limit of 16 MiB for a list of tag names; check the path")
            );
        }
    }
    let names = if text.trim_start().starts_with(['[', '{']) {
        let value = serde_json::from_str(&text).map_err(|error| {
            Error::at_line(
                path,
                error.line() as u64,
                format!("is not JSON ({error}); give the names with commas"),
            )
        })?;
        from_json(&value)
    } else {
        Ok(split_list(&text))
    };
    names.map_err(|problem| {
        Error::in_file(
            path,
            format!("{problem}; give the names with commas, as O,B-PER,I-PER"),
        )
    })
}

/// Also takes a list as Python prints it, with brackets and quotes.
fn split_list(list: &str) -> Vec<String> {
    let list = list.trim().trim_start_matches('[').trim_end_matches(']');
    let mut names = Vec::new();
    for line in list.lines().filter(|line| !line.trim().is_empty()) {
        for name in line.trim().trim_end_matches(',').split(',') {
            names.push(name.trim().trim_matches(['\'', '"']).to_owned());
        }
    }
    names
}

fn from_json(value: &Value) -> Result<Vec<String>, String> {
    match value {
        Value::Array(items) if !items.is_empty() => numbered(items.iter().zip(0..).map(list_entry)),
        Value::Object(fields) => from_object(fields),
        _ => Err("holds no list of tag names".into()),
    }
}

/// A name at its place in a list, or one of doccano's labels, which has a number of its own.
fn list_entry((item, place): (&Value, u64)) -> Option<(u64, &str)> {
    match item.as_str() {
        Some(name) => Some((place, name)),
        None => item["id"].as_u64().zip(item["text"].as_str()),
    }
}

fn from_object(fields: &Map<String, Value>) -> Result<Vec<String>, String> {
    for key in ["id2label", "label2id", "names", "feature", "features"]
        .into_iter()
        .chain(FEATURES)
    {
        if let Some(inner) = fields
            .get(key)
            .filter(|inner| inner.is_object() || inner.is_array())
        {
            // A list feature may be written as a JSON list of its one element.
            return from_json(if inner[0].get("names").is_some() {
                &inner[0]
            } else {
                inner
            });
        }
    }
    // A `dataset_infos.json` has an entry for each of the dataset's configurations.
    let mut configurations = fields
        .values()
        .filter(|inner| inner.get("features").is_some());
    if let Some(first) = configurations.next() {
        let names = from_json(first)?;
        if configurations.any(|other| from_json(other).as_ref() != Ok(&names)) {
            return Err("has configurations with different tag names".into());
        }
        return Ok(names);
    }
    numbered(fields.iter().map(|(key, value)| match value {
        Value::String(name) => key.parse().ok().map(|number| (number, name.as_str())),
        _ => value.as_u64().map(|number| (number, key.as_str())),
    }))
}

fn numbered<'a>(
    entries: impl Iterator<Item = Option<(u64, &'a str)>>,
) -> Result<Vec<String>, String> {
    let mut by_number = BTreeMap::new();
    for entry in entries {
        let (number, name) = entry.ok_or("holds no list of tag names")?;
        if number > MAX_NUMBER {
            return Err(format!(
                "gives {} a number over the limit of 100,000",
                excerpt(name)
            ));
        }
        if by_number.insert(number, name).is_some() {
            return Err(format!("gives the number {number} to two names"));
        }
    }
    let last = *by_number
        .keys()
        .next_back()
        .ok_or("holds no list of tag names")?;
    Ok((0..=last)
        .map(|number| {
            by_number
                .get(&number)
                .copied()
                .unwrap_or_default()
                .to_owned()
        })
        .collect())
}

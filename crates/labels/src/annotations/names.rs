//! The names of integer tags, as datasets and models save them.

use std::collections::BTreeMap;
use std::path::Path;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};
use serde_json::{Map, Value};

/// A file of names is small; this only stops a wrong file from being read whole.
const MAX_BYTES: usize = 16 << 20;
/// doccano numbers its labels across all projects, so a list may have gaps, but not beyond this.
const MAX_NUMBER: u64 = 100_000;
/// The keys that lead to the names in a Hugging Face model's or dataset's JSON, in order of
/// preference.
const NESTING_KEYS: [&str; 10] = [
    "id2label", "label2id", "names", "feature", "features", "ner_tags", "ner", "tags", "labels",
    "label",
];
const NO_NAMES: &str = "holds no list of tag names";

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
    let text = read_text(path)?;
    if !text.trim_start().starts_with(['[', '{']) {
        return Ok(split_list(&text));
    }
    let value = serde_json::from_str(&text).map_err(|error| {
        let problem = format!("is not JSON ({error}); give the names with commas");
        Error::at_line(path, error.line() as u64, problem)
    })?;
    from_json(&value).map_err(|problem| {
        let remedy = "give the names with commas, as O,B-PER,I-PER";
        Error::in_file(path, format!("{problem}; {remedy}"))
    })
}

fn read_text(path: &Path) -> Result<String> {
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
    Ok(text)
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
        Value::Array(items) => from_list(items),
        Value::Object(fields) => from_object(fields),
        _ => Err(NO_NAMES.into()),
    }
}

/// Reads names in order, or doccano's labels, which have numbers of their own.
fn from_list(items: &[Value]) -> Result<Vec<String>, String> {
    let mut names = NumberedNames::default();
    for (index, item) in items.iter().enumerate() {
        if let Some(name) = item.as_str() {
            names.insert(index as u64, name)?;
        } else {
            let number = item["id"].as_u64().ok_or(NO_NAMES)?;
            names.insert(number, item["text"].as_str().ok_or(NO_NAMES)?)?;
        }
    }
    names.into_list()
}

fn from_object(fields: &Map<String, Value>) -> Result<Vec<String>, String> {
    for key in NESTING_KEYS {
        match fields.get(key) {
            // A list feature may be written as a JSON list of its one element.
            Some(inner) if inner[0].get("names").is_some() => return from_json(&inner[0]),
            Some(inner) if inner.is_object() || inner.is_array() => return from_json(inner),
            _ => {}
        }
    }
    // A `dataset_infos.json` has an entry for each of the dataset's configurations.
    let mut configurations = fields
        .values()
        .filter(|inner| inner.get("features").is_some());
    let Some(first) = configurations.next() else {
        return from_map(fields);
    };
    let names = from_json(first)?;
    if configurations.any(|other| from_json(other).as_ref() != Ok(&names)) {
        return Err("has configurations with different tag names".into());
    }
    Ok(names)
}

/// Reads a map from numbers to names, or from names to numbers.
fn from_map(fields: &Map<String, Value>) -> Result<Vec<String>, String> {
    let mut names = NumberedNames::default();
    for (key, value) in fields {
        match value {
            Value::String(name) => names.insert(key.parse().map_err(|_| NO_NAMES)?, name)?,
            number => names.insert(number.as_u64().ok_or(NO_NAMES)?, key)?,
        }
    }
    names.into_list()
}

#[derive(Default)]
struct NumberedNames<'a>(BTreeMap<u64, &'a str>);

impl<'a> NumberedNames<'a> {
    fn insert(&mut self, number: u64, name: &'a str) -> Result<(), String> {
        if number > MAX_NUMBER {
            let name = excerpt(name);
            return Err(format!("gives {name} a number over the limit of 100,000"));
        }
        if self.0.insert(number, name).is_some() {
            return Err(format!("gives the number {number} to two names"));
        }
        Ok(())
    }

    /// The names by number, with an empty one in each gap.
    fn into_list(self) -> Result<Vec<String>, String> {
        let highest = *self.0.keys().next_back().ok_or(NO_NAMES)?;
        let mut list = vec![String::new(); highest as usize + 1];
        for (number, name) in self.0 {
            list[number as usize] = name.into();
        }
        Ok(list)
    }
}

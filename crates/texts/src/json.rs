//! Reads texts from JSON Lines, which are streamed, and from a whole JSON document.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use phrasemark_io::internal::{excerpt, suggestion};
use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::internal::Replay;
use phrasemark_table::{Column, Sample};
use serde_json::value::RawValue;

use crate::cells::{distinct, labels_in};
use crate::options::ReadOptions;
use crate::record::{Field, FieldValue, Record};
use crate::roles::{Roles, SampledColumn};
use crate::table::default_name;
use crate::wanted::{Hints, Need, Wanted};

/// The records of a document that show which field is which.
const SAMPLED_RECORDS: usize = 1000;

/// A record's fields. Those of a list are named by their numbers, from 1.
struct Object {
    line: u64,
    fields: IndexMap<String, Box<RawValue>>,
    is_list: bool,
}

impl Object {
    fn parse(text: &str, path: &Path, line: u64) -> Result<Self> {
        let is_list = text.trim_start().starts_with('[');
        let fields = if is_list {
            let numbered = |items: Vec<_>| {
                (1..)
                    .map(|number: usize| number.to_string())
                    .zip(items)
                    .collect()
            };
            serde_json::from_str(text).map(numbered)
        } else {
            serde_json::from_str(text)
        };
        match fields {
            Ok(fields) => Ok(Self {
                line,
                fields,
                is_list,
            }),
            Err(error) => Err(Error::at_line(
                path,
                line,
                format!("is not a JSON record ({error}); mend or remove it"),
            )),
        }
    }
}

/// A value as a cell would have it. Null is empty.
pub(crate) fn as_text(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => "".into(),
        text if text.starts_with('"') => {
            serde_json::from_str::<String>(text).map_or(text.into(), Cow::Owned)
        }
        text => text.into(),
    }
}

pub(crate) struct JsonRecords<'a> {
    path: PathBuf,
    /// The records of a whole document.
    parsed: VecDeque<Object>,
    lines: Replay<'a>,
    /// The names that `roles` counts.
    names: IndexSet<String>,
    roles: Roles,
    need: Need,
    pub hints: Hints,
}

impl<'a> JsonRecords<'a> {
    pub fn new(
        sample: Sample,
        lines: Lines<'a>,
        options: &ReadOptions,
        wanted: &Wanted,
    ) -> Result<Self> {
        let path = sample.path().to_owned();
        let mut sampled = VecDeque::new();
        let is_lines = is_json_lines(&sample);
        if is_lines {
            for line in sample.lines().filter(|line| !line.text.trim().is_empty()) {
                sampled.push_back(Object::parse(line.text, &path, line.number)?);
            }
        }
        let mut lines = Replay::new(sample, lines);
        if !is_lines {
            sampled = read_document(&mut lines, options, wanted)?;
        }

        let first_records = || sampled.iter().take(SAMPLED_RECORDS);
        let names: IndexSet<String> = first_records()
            .flat_map(|object| object.fields.keys().cloned())
            .collect();
        let roles = find_roles(&names, first_records(), options, wanted)
            .map_err(|problem| Error::in_file(&path, problem))?;
        log::info!(
            "{}: JSON; {}",
            path.display(),
            roles.describe(|index| excerpt(&names[index]))
        );
        let name_of = |index: &usize| {
            Some(names[*index].clone()).filter(|_| !first_records().any(|object| object.is_list))
        };
        let hints = Hints {
            text_columns: roles.texts.iter().filter_map(name_of).collect(),
            label_column: roles.label.as_ref().and_then(name_of),
            label_separator: None,
        };
        if is_lines {
            sampled.clear();
        }
        Ok(Self {
            path,
            parsed: sampled,
            lines,
            names,
            roles,
            need: wanted.need,
            hints,
        })
    }

    fn next_object(&mut self) -> Result<Option<Object>> {
        if let Some(object) = self.parsed.pop_front() {
            return Ok(Some(object));
        }
        while let Some(line) = self.lines.read()? {
            if !line.text.trim().is_empty() {
                return Object::parse(line.text, &self.path, line.number).map(Some);
            }
        }
        Ok(None)
    }

    pub fn read(&mut self, label_separator: Option<&str>) -> Result<Option<Record>> {
        let Some(object) = self.next_object()? else {
            return Ok(None);
        };
        let roles = &self.roles;
        let mut record = Record {
            line: object.line,
            texts: roles
                .texts
                .iter()
                .map(|&index| self.text(&object, index))
                .collect::<Result<_>>()?,
            labels: self.labels(&object, roles.label, label_separator)?,
            predicted: self.labels(&object, roles.predicted, label_separator)?,
            id: roles
                .id
                .and_then(|index| Some(as_text(object.fields.get(&self.names[index])?).into())),
            fields: Vec::new(),
        };
        if self.need == Need::Inputs {
            for (position, (name, value)) in object.fields.into_iter().enumerate() {
                record.fields.push(Field {
                    is_gold: roles.label.is_some_and(|index| self.names[index] == name),
                    name: if object.is_list {
                        default_name(roles, position)
                    } else {
                        name
                    }
                    .into(),
                    value: FieldValue::Json(value),
                });
            }
        }
        Ok(Some(record))
    }

    fn error(&self, object: &Object, index: usize, problem: &str) -> Error {
        let problem = format!("the field {} {problem}", excerpt(&self.names[index]));
        Error::at_line(&self.path, object.line, problem)
    }

    fn text(&self, object: &Object, index: usize) -> Result<String> {
        match object.fields.get(&self.names[index]) {
            Some(value) if !value.get().starts_with(['[', '{']) => Ok(as_text(value).into()),
            _ if !self.need.texts() => Ok(String::new()),
            Some(_) => Err(self.error(
                object,
                index,
                "is no string; mend the record, or choose with --text-column",
            )),
            None => Err(self.error(object, index, "is missing; mend or remove the record")),
        }
    }

    fn labels(
        &self,
        object: &Object,
        index: Option<usize>,
        separator: Option<&str>,
    ) -> Result<Vec<String>> {
        let found = index.and_then(|index| Some((index, object.fields.get(&self.names[index])?)));
        let Some((index, value)) = found.filter(|_| self.need != Need::Inputs) else {
            return Ok(Vec::new());
        };
        let is_nested = |value: &RawValue| value.get().starts_with(['[', '{']);
        match serde_json::from_str::<Vec<&RawValue>>(value.get()) {
            Ok(items) if !items.iter().any(|item| is_nested(item)) => {
                let items: Vec<Cow<str>> = items.into_iter().map(as_text).collect();
                Ok(distinct(items.iter().map(|item| &**item)))
            }
            _ if is_nested(value) => Err(self.error(
                object,
                index,
                "is neither a label nor a list of labels; mend the record, or choose another field",
            )),
            _ => Ok(labels_in(&as_text(value), separator)),
        }
    }

    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        Ok(self.parsed.is_empty() && self.lines.is_idle(limit)?)
    }
}

fn is_list_of_records(value: &RawValue) -> bool {
    let items = value.get().strip_prefix('[');
    items.is_some_and(|items| items.trim_start().starts_with(['[', '{']))
}

/// Whether the first line is a record, and not a whole document or a part of one.
fn is_json_lines(sample: &Sample) -> bool {
    let mut lines = sample.lines().filter(|line| !line.text.trim().is_empty());
    let mut parse_next = || {
        lines
            .next()
            .map(|line| Object::parse(line.text, sample.path(), line.number))
    };
    match (parse_next(), parse_next()) {
        (Some(Ok(_)), Some(_)) => true,
        (Some(Ok(only)), None) if only.is_list => !only
            .fields
            .values()
            .all(|value| value.get().starts_with(['[', '{'])),
        (Some(Ok(only)), None) => !only.fields.values().all(|value| is_list_of_records(value)),
        _ => false,
    }
}

/// The records of a list, or of the wanted lists of an object.
fn read_document(
    lines: &mut Replay,
    options: &ReadOptions,
    wanted: &Wanted,
) -> Result<VecDeque<Object>> {
    let path = lines.path().to_owned();
    let mut text = String::new();
    let mut line_starts = Vec::new();
    while let Some(line) = lines.read()? {
        line_starts.push(text.len());
        text.extend([line.text, "\n"]);
    }
    let malformed = |error: serde_json::Error| {
        let problem =
            format!("is neither JSON Lines nor a JSON list of records ({error}); mend it");
        Error::at_line(&path, error.line() as u64, problem)
    };
    let mut lists = vec![text.as_str()];
    if text.trim_start().starts_with('{') {
        let splits: IndexMap<String, &RawValue> = serde_json::from_str(&text).map_err(malformed)?;
        lists = choose_splits(&splits, options, wanted)
            .map_err(|problem| Error::in_file(&path, problem))?;
    }
    let mut objects = VecDeque::new();
    for list in lists {
        for item in serde_json::from_str::<Vec<&RawValue>>(list).map_err(malformed)? {
            let offset = item.get().as_ptr().addr() - text.as_ptr().addr();
            let line = line_starts.partition_point(|start| *start <= offset);
            objects.push_back(Object::parse(item.get(), &path, line as u64)?);
        }
    }
    Ok(objects)
}

fn choose_splits<'a>(
    splits: &IndexMap<String, &'a RawValue>,
    options: &ReadOptions,
    wanted: &Wanted,
) -> Result<Vec<&'a str>, String> {
    let lists: Vec<&str> = splits
        .iter()
        .filter(|(_, value)| is_list_of_records(value))
        .map(|(name, _)| name.as_str())
        .collect();
    let mut names: Vec<&str> = options.splits.iter().map(String::as_str).collect();
    if names.is_empty() {
        let usual = wanted
            .split
            .names()
            .iter()
            .copied()
            .find(|name| lists.contains(name));
        names.extend(usual.or(lists.first().copied().filter(|_| lists.len() == 1)));
    }
    if lists.is_empty() {
        return Err("is a JSON object with no list of records; give a record on each line".into());
    }
    let listed = |names: &[&str]| {
        names
            .iter()
            .map(|name| excerpt(name))
            .collect::<Vec<_>>()
            .join(", ")
    };
    if names.is_empty() || names.iter().any(|name| !lists.contains(name)) {
        return Err(format!(
            "has the lists {}; choose among them with --split",
            listed(&lists)
        ));
    }
    log::info!("reading {} of the lists {}", listed(&names), listed(&lists));
    Ok(names.iter().map(|name| splits[*name].get()).collect())
}

fn find_roles<'a>(
    names: &IndexSet<String>,
    objects: impl Iterator<Item = &'a Object> + Clone,
    options: &ReadOptions,
    wanted: &Wanted,
) -> Result<Roles, String> {
    let find = |column: &Column| {
        let name = column.to_string();
        let known = || names.iter().map(String::as_str);
        names.get_index_of(&name).ok_or_else(|| {
            let listed: Vec<String> = known().take(20).map(excerpt).collect();
            format!(
                "has no field {}; its fields are {}{}",
                excerpt(&name),
                listed.join(", "),
                suggestion(&name, known())
            )
        })
    };
    let selection = &options.selection;
    let chosen = Roles {
        texts: selection
            .text_columns
            .iter()
            .map(find)
            .collect::<Result<_, _>>()?,
        label: selection.label_column.as_ref().map(find).transpose()?,
        predicted: options.predicted_column.as_ref().map(find).transpose()?,
        id: None,
    };
    let cells_of = |name: &String| -> Vec<Cow<str>> {
        objects
            .clone()
            .filter_map(|object| object.fields.get(name))
            .map(|value| as_text(value))
            .collect()
    };
    let cells: Vec<Vec<Cow<str>>> = names.iter().map(cells_of).collect();
    let columns = names.iter().zip(&cells).map(|(name, cells)| SampledColumn {
        name: Some(name),
        cells: cells
            .iter()
            .map(|cell| &**cell)
            .filter(|cell| !cell.is_empty())
            .collect(),
    });
    chosen.complete(&columns.collect::<Vec<_>>(), wanted)
}

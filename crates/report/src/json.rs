//! Reads and writes the text of `results.json`.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Input, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// No results come near this size, and a compressed file could otherwise fill the memory.
const MAX_BYTES: u64 = 256 << 20;

pub(crate) const REMEDY: &str = "restore the file, or run `phrasemark reproduce` again";

/// Reads a file whose `format` field is one of `formats`.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, formats: RangeInclusive<u32>) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }

    let mut reader = Input::open(path)?
        .into_text()?
        .into_reader()
        .take(MAX_BYTES);
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).context("read it", path)?;

    // The format is checked first, since a newer file may differ in any other field.
    let Header { format } = parse(&bytes, path)?;
    if !formats.contains(&format) {
        let problem = format!(
            "has format {format}, and this release reads {} to {}; upgrade phrasemark",
            formats.start(),
            formats.end()
        );
        return Err(Error::in_file(path, problem));
    }
    parse(&bytes, path)
}

fn parse<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| {
        let problem = format!("is not whole results ({error}); {REMEDY}");
        Error::at_line(path, error.line() as u64, problem)
    })
}

/// Indents objects, and gives each object in a list one line. `depth` is the value's own indent.
pub(crate) fn layout(value: &Value, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let mut lines = Vec::new();
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            for (name, field) in fields {
                let name = Value::from(name.as_str());
                lines.push(format!("{indent}  {name}: {}", layout(field, depth + 1)));
            }
            format!("{{\n{}\n{indent}}}", lines.join(",\n"))
        }
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            for item in items {
                lines.push(format!("{indent}  {item}"));
            }
            format!("[\n{}\n{indent}]", lines.join(",\n"))
        }
        _ => value.to_string(),
    }
}

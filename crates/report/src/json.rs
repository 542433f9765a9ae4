//! Lays out the text of `results.json`.

use serde_json::Value;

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

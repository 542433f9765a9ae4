//! Cuts JSON Lines, or one JSON list of any size, into its records.

use std::collections::VecDeque;
use std::time::Duration;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Line, Lines, Result};
use serde_json::{Map, Value};

/// The longest record, and the longest line: Label Studio exports a whole project on one.
pub(crate) const MAX_JSON_BYTES: usize = 256 << 20;

/// Whether text starts as a file of JSON records does. A token such as `{` or `[` in a column does
/// not.
pub(crate) fn is_json(head: &str) -> bool {
    if starts_with_record(head) {
        return true;
    }
    // A title above the records must be reported, and not make them something else.
    let (_title, rest) = head.trim_start().split_once('\n').unwrap_or_default();
    let second_line = rest.trim_start().lines().next().unwrap_or_default();
    second_line.trim_end().ends_with(['{', '}', '[', ']']) && starts_with_record(rest)
}

fn starts_with_record(text: &str) -> bool {
    let is_in_list = text.trim_start().starts_with('[');
    let first_item = text.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
    // spaCy's older layout is `["text", {"entities": ...}]`.
    if is_in_list && first_item.starts_with('"') {
        let (_text, object) = first_item.split_once('{').unwrap_or_default();
        return object.trim_start().starts_with("\"entities\"");
    }
    if let Some(inside) = first_item.strip_prefix('{')
        && let Some(after_quote) = inside.trim_start().strip_prefix('"')
        && let Some((key, rest)) = after_quote.split_once('"')
    {
        return !key.starts_with(char::is_whitespace) && rest.trim_start().starts_with(':');
    }
    false
}

/// A parsed record.
pub(super) struct JsonObject {
    pub fields: Map<String, Value>,
    /// The line that it starts on.
    pub line: u64,
    /// The record as it was written, if it was written as an object.
    source: Option<String>,
}

impl JsonObject {
    pub fn new(fields: Map<String, Value>, line: u64) -> Self {
        Self {
            fields,
            line,
            source: None,
        }
    }

    /// The record on one line.
    pub fn into_json(self) -> String {
        self.source
            .unwrap_or_else(|| Value::Object(self.fields).to_string())
    }
}

/// A record's text, on one line.
struct RawRecord {
    text: String,
    line: u64,
}

impl RawRecord {
    fn parse(self) -> Result<JsonObject, String> {
        let value = serde_json::from_str(&self.text).map_err(|error| {
            // The parser's own position is one in the record, and not in the file.
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            format!("is not valid JSON ({cause}); mend the record")
        })?;
        if let Value::Object(fields) = value {
            return Ok(JsonObject {
                fields,
                line: self.line,
                source: Some(self.text),
            });
        }
        // spaCy's older layout is a pair of the text and its annotations.
        if let Value::Array(items) = value
            && let Ok([text @ Value::String(_), Value::Object(annotations)]) =
                <[_; 2]>::try_from(items)
        {
            let mut fields = Map::new();
            fields.insert("text".into(), text);
            fields.extend(annotations);
            return Ok(JsonObject::new(fields, self.line));
        }
        let remedy = "write each as an object with `text` or `tokens`";
        Err(format!("is a list where a record is wanted; {remedy}"))
    }
}

pub(super) struct JsonStream<'a> {
    lines: Lines<'a>,
    scanner: Scanner,
    /// The records of a list that stood inside an object. They come before the scanner's.
    unwrapped: VecDeque<RawRecord>,
    /// An error that is reported once the records before it have been read.
    pending_error: Option<Error>,
}

impl<'a> JsonStream<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        Self {
            lines,
            scanner: Scanner::default(),
            unwrapped: VecDeque::new(),
            pending_error: None,
        }
    }

    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        let has_something_ready = !self.unwrapped.is_empty()
            || !self.scanner.ready.is_empty()
            || self.pending_error.is_some();
        Ok(!has_something_ready && self.lines.is_idle(limit)?)
    }

    /// Queues the records that stood inside the record at `line`.
    pub fn queue_wrapped(&mut self, records: &[&Value], line: u64) {
        for record in records {
            let text = record.to_string();
            self.unwrapped.push_back(RawRecord { text, line });
        }
    }

    pub fn read(&mut self) -> Result<Option<JsonObject>> {
        let Some(record) = self.next_raw_record()? else {
            return Ok(None);
        };
        let line = record.line;
        match record.parse() {
            Ok(object) => Ok(Some(object)),
            Err(problem) => Err(Error::at_line(self.lines.path(), line, problem)),
        }
    }

    fn next_raw_record(&mut self) -> Result<Option<RawRecord>> {
        if let Some(record) = self.unwrapped.pop_front() {
            return Ok(Some(record));
        }
        while self.scanner.ready.is_empty() {
            if let Some(error) = self.pending_error.take() {
                return Err(error);
            }
            match self.lines.read()? {
                Some(line) => self.pending_error = self.scanner.push_line(line).err(),
                None if self.scanner.depth > 0 || self.scanner.is_in_list => {
                    return Err(Error::at_line(
                        self.lines.path(),
                        self.scanner.first_line.max(1),
                        "the file ends inside its JSON; it is truncated, so export it again",
                    ));
                }
                None => return Ok(None),
            }
        }
        Ok(self.scanner.ready.pop_front())
    }
}

/// Follows brackets and strings to find where records start and end, which `serde_json` cannot say.
/// It checks each record afterwards.
#[derive(Default)]
struct Scanner {
    ready: VecDeque<RawRecord>,
    /// The current record so far, without needless white space.
    record: String,
    first_line: u64,
    /// How many brackets are open within the record.
    depth: usize,
    /// Whether the records are the items of one list.
    is_in_list: bool,
    /// Whether the first record had a line to itself, so that every record must.
    is_json_lines: Option<bool>,
}

impl Scanner {
    fn push_line(&mut self, line: Line) -> Result<()> {
        const INCOMPLETE: &str =
            "is not one whole JSON record; mend the line, or export the file again";
        let mut chars = line.text.chars();
        while let Some(c) = chars.next() {
            if c.is_ascii_whitespace() {
                self.push_space();
                continue;
            }
            self.push_syntax(c, line)?;
            if c == '"' && !self.push_string(&mut chars) {
                return Err(line.error(INCOMPLETE));
            }
        }
        if self.depth > 0 && self.is_json_lines == Some(true) {
            return Err(line.error(INCOMPLETE));
        }
        if self.record.len() > MAX_JSON_BYTES {
            return Err(
                line.error("its record is over the limit of 256 MiB; write a record on each line")
            );
        }
        Ok(())
    }

    /// White space is kept only after a number or a keyword, so that `1 2` stays an error.
    fn push_space(&mut self) {
        if self
            .record
            .ends_with(|last: char| last.is_ascii_alphanumeric())
        {
            self.record.push(' ');
        }
    }

    /// Copies the rest of a string with its closing quote, and returns whether it has one.
    fn push_string(&mut self, chars: &mut std::str::Chars) -> bool {
        let mut is_escaped = false;
        for c in chars {
            self.record.push(c);
            if c == '"' && !is_escaped {
                return true;
            }
            is_escaped = c == '\\' && !is_escaped;
        }
        false
    }

    /// Takes a character that is outside any string.
    fn push_syntax(&mut self, c: char, line: Line) -> Result<()> {
        // The first `[` turns out to open a list of records, and not one of spaCy's pairs.
        if self.record == "[" && !self.is_in_list && matches!(c, '{' | '[' | ']') {
            self.record.clear();
            self.depth = 0;
            self.is_in_list = true;
        }
        if self.depth == 0 {
            return self.push_between_records(c, line);
        }
        self.record.push(c);
        match c {
            '{' | '[' => self.depth += 1,
            '}' | ']' => self.depth -= 1,
            _ => {}
        }
        if self.depth == 0 {
            self.end_record(line.number);
        }
        Ok(())
    }

    fn push_between_records(&mut self, c: char, line: Line) -> Result<()> {
        match c {
            '{' | '[' => {
                self.first_line = line.number;
                self.record.push(c);
                self.depth = 1;
            }
            ',' => {}
            ']' if self.is_in_list => self.is_in_list = false,
            _ => {
                let text = excerpt(line.text);
                let problem = format!("{text} is not a JSON record; remove it if it is a title");
                return Err(line.error(problem));
            }
        }
        Ok(())
    }

    fn end_record(&mut self, last_line: u64) {
        let has_own_line = !self.is_in_list && self.first_line == last_line;
        self.is_json_lines.get_or_insert(has_own_line);
        self.ready.push_back(RawRecord {
            text: std::mem::take(&mut self.record),
            line: self.first_line,
        });
    }
}

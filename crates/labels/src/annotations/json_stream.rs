//! Cuts JSON Lines, or one JSON list of any size, into its records.

use std::collections::VecDeque;
use std::time::Duration;

use phrasemark_io::{Error, Line, Result, excerpt};
use phrasemark_table::Replay;

/// The longest record, and the longest line: Label Studio exports a whole project on one.
pub(crate) const MAX_BYTES: usize = 256 << 20;

/// Whether text starts as a file of JSON records does. A token such as `{` or `[` in a column does not.
pub(crate) fn is_json(head: &str) -> bool {
    let starts_record = |text: &str| {
        let inside = text.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
        if inside.len() < text.trim_start().len() && inside.starts_with('"') {
            // spaCy's older layout: `["text", {"entities": ...}]`.
            return inside
                .split_once("{")
                .is_some_and(|(_, rest)| rest.trim_start().starts_with("\"entities\""));
        }
        let key = inside
            .strip_prefix('{')
            .and_then(|rest| rest.trim_start().strip_prefix('"')?.split_once('"'));
        key.is_some_and(|(name, rest)| {
            !name.starts_with(char::is_whitespace) && rest.trim_start().starts_with(':')
        })
    };
    // A title above the records must get its message, and not make them something else.
    let (_title, rest) = head.trim_start().split_once('\n').unwrap_or_default();
    let second_line = rest.trim_start().lines().next().unwrap_or_default();
    let ends_in_bracket = second_line.trim_end().ends_with(['{', '}', '[', ']']);
    starts_record(head) || (ends_in_bracket && starts_record(rest))
}

/// One record, on one line.
pub(super) struct JsonRecord {
    pub text: String,
    pub line: u64,
}

pub(super) struct JsonStream<'a> {
    lines: Replay<'a>,
    scanner: Scanner,
    /// A fault that is reported once the records before it have been read.
    fault: Option<Error>,
}

impl<'a> JsonStream<'a> {
    pub fn new(lines: Replay<'a>) -> Self {
        Self {
            lines,
            scanner: Scanner::default(),
            fault: None,
        }
    }

    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        Ok(self.scanner.ready.is_empty() && self.fault.is_none() && self.lines.is_idle(limit)?)
    }

    pub fn read(&mut self) -> Result<Option<JsonRecord>> {
        while self.scanner.ready.is_empty() {
            if let Some(fault) = self.fault.take() {
                return Err(fault);
            }
            match self.lines.read()? {
                Some(line) => self.fault = self.scanner.push(line).err(),
                None if self.scanner.depth > 0 || self.scanner.is_in_list => {
                    let problem =
                        "the file ends inside its JSON; it is truncated, so export it again";
                    return Err(Error::at_line(
                        self.lines.path(),
                        self.scanner.first_line.max(1),
                        problem,
                    ));
                }
                None => return Ok(None),
            }
        }
        Ok(self.scanner.ready.pop_front())
    }
}

/// Follows brackets and strings. `serde_json` checks each record afterwards; it cannot say where one starts.
#[derive(Default)]
struct Scanner {
    ready: VecDeque<JsonRecord>,
    record: String,
    first_line: u64,
    /// The brackets that are open within the record.
    depth: usize,
    /// Whether the records are the items of one list.
    is_in_list: bool,
    /// Whether the first record had a line to itself, so that every record must.
    is_json_lines: Option<bool>,
}

impl Scanner {
    fn push(&mut self, line: Line) -> Result<()> {
        let mut is_in_string = false;
        let mut is_escaped = false;
        for c in line.text.chars() {
            if is_in_string {
                is_in_string = is_escaped || c != '"';
                is_escaped = !is_escaped && c == '\\';
                self.record.push(c);
            } else if !c.is_ascii_whitespace() {
                is_in_string = c == '"';
                self.push_mark(c, line)?;
            } else if self
                .record
                .ends_with(|last: char| last.is_ascii_alphanumeric())
            {
                self.record.push(' ');
            }
        }
        if is_in_string || (self.depth > 0 && self.is_json_lines == Some(true)) {
            return Err(
                line.error("is not one whole JSON record; mend the line, or export the file again")
            );
        }
        if self.record.len() > MAX_BYTES {
            return Err(
                line.error("its record is over the limit of 256 MiB; write a record on each line")
            );
        }
        Ok(())
    }

    /// Takes a character that is outside any string.
    fn push_mark(&mut self, c: char, line: Line) -> Result<()> {
        if self.record == "[" && !self.is_in_list && matches!(c, '{' | '[' | ']') {
            self.record.clear();
            self.depth = 0;
            self.is_in_list = true;
        }
        if self.depth == 0 {
            match c {
                '{' | '[' => self.first_line = line.number,
                ',' => return Ok(()),
                ']' if self.is_in_list => {
                    self.is_in_list = false;
                    return Ok(());
                }
                _ => {
                    return Err(line.error(format!(
                        "{} is not a JSON record; remove it if it is a title",
                        excerpt(line.text)
                    )));
                }
            }
        }
        self.record.push(c);
        match c {
            '{' | '[' => self.depth += 1,
            '}' | ']' => self.depth -= 1,
            _ => {}
        }
        if self.depth == 0 {
            self.is_json_lines
                .get_or_insert(!self.is_in_list && self.first_line == line.number);
            self.ready.push_back(JsonRecord {
                text: std::mem::take(&mut self.record),
                line: self.first_line,
            });
        }
        Ok(())
    }
}

//! Detects the layout of a file of labels, and opens the reader for it.

use std::path::Path;

use phrasemark_io::internal::decode;
use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::Sample;
use phrasemark_table::internal::Replay;

use crate::annotations::{
    DocumentReader, MAX_JSON_BYTES, brat_partner, detect_joiner, is_json, settle_lists,
};
use crate::columns::Columns;
use crate::layout::Layout;
use crate::request::{Request, Wanted};
use crate::rows::{RowReader, holds_tagged_tokens, holds_tokens};

/// The mark between a token and its tag, where the user asks for that layout and none is detected.
const DEFAULT_JOINER: char = '|';

/// How much is looked at of a file that is probably prose.
const PROSE_SAMPLE_BYTES: usize = 1 << 15;

/// A file of labels, ready to be read.
pub enum Source<'a> {
    /// It has a token on each row.
    Rows(Box<RowReader<'a>>),
    /// It has a record, a row or a file for each text.
    Documents(Box<DocumentReader<'a>>),
}

/// A file that is to be tagged.
pub enum Untagged<'a> {
    /// It is running text.
    Text(Box<Replay<'a>>),
    /// It has one of the layouts of labelled files, with or without labels.
    Structured(Source<'a>),
}

/// How to read a file that has none of the layouts with a record for each text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    Columns,
    /// As running text, unless it clearly has a token on each row.
    Text,
}

impl<'a> Source<'a> {
    /// Opens a file, a folder of brat's files, or standard input for `-`.
    pub fn open(path: &Path, request: &Request) -> Result<Self> {
        if path.is_dir() {
            let reader = DocumentReader::brat(path, request)?;
            return Ok(Self::Documents(Box::new(reader)));
        }
        Self::new(Lines::open(path)?, request)
    }

    /// Reads an opened file.
    pub fn new(lines: Lines<'a>, request: &Request) -> Result<Self> {
        match detect(lines, request, Fallback::Columns)? {
            Untagged::Structured(source) => Ok(source),
            Untagged::Text(lines) => Err(Error::in_file(lines.path(), "holds no labels")),
        }
    }
}

impl<'a> Untagged<'a> {
    /// Takes a file for running text unless it clearly is not, or `columns` say that it is not.
    pub fn new(lines: Lines<'a>, columns: &Columns) -> Result<Self> {
        let fallback = if columns.layout.is_some() || columns.describes_table() {
            Fallback::Columns
        } else {
            Fallback::Text
        };
        detect(lines, &Request::new(columns, Wanted::Tokens), fallback)
    }

    /// Takes a file for running text, whatever it holds.
    pub fn text(lines: Lines<'a>) -> Self {
        let empty_sample = Sample::new(lines.path());
        Self::Text(Box::new(Replay::new(empty_sample, lines)))
    }

    fn documents(reader: DocumentReader<'a>) -> Self {
        Self::Structured(Source::Documents(Box::new(reader)))
    }
}

/// Tries each layout in turn, from the most distinctive down.
fn detect<'a>(mut lines: Lines<'a>, request: &Request, fallback: Fallback) -> Result<Untagged<'a>> {
    let chosen = request.columns.layout;
    let has_layout = |layout: Layout, is_detected: bool| match chosen {
        Some(chosen) => chosen == layout,
        None => is_detected,
    };

    if has_layout(Layout::Brat, is_brat(lines.path(), request.wanted)) {
        return DocumentReader::brat(lines.path(), request).map(Untagged::documents);
    }
    if has_layout(Layout::Json, is_json(&decode(lines.peek()?))) {
        lines.set_max_line(MAX_JSON_BYTES);
        return Ok(Untagged::documents(DocumentReader::json(lines, request)));
    }

    let sample = match fallback {
        Fallback::Columns => Sample::read(&mut lines)?,
        Fallback::Text => Sample::read_up_to(&mut lines, PROSE_SAMPLE_BYTES)?,
    };
    let joiner = detect_joiner(&sample);
    if has_layout(Layout::Inline, joiner.is_some()) {
        let joiner = joiner.unwrap_or(DEFAULT_JOINER);
        let reader = DocumentReader::inline(Replay::new(sample, lines), joiner, request);
        return Ok(Untagged::documents(reader));
    }
    if matches!(chosen, None | Some(Layout::Lists)) {
        match settle_lists(&sample, request) {
            Ok(settled) => {
                let reader = DocumentReader::lists(sample, lines, settled, request);
                return Ok(Untagged::documents(reader));
            }
            Err(error) if chosen.is_some() => return Err(error),
            Err(_) => {}
        }
    }
    if fallback == Fallback::Columns || holds_tokens(&sample, request) {
        let reader = RowReader::new(sample, lines, request)?;
        return Ok(Untagged::Structured(Source::Rows(Box::new(reader))));
    }
    Ok(Untagged::Text(Box::new(Replay::new(sample, lines))))
}

fn is_brat(path: &Path, wanted: Wanted) -> bool {
    let Some(partner) = brat_partner(path) else {
        return false;
    };
    // A text that is to be tagged is just a text, whatever lies beside it.
    let is_annotation_file = partner
        .extension()
        .is_some_and(|extension| extension == "txt");
    wanted != Wanted::Tokens || is_annotation_file
}

/// Whether a file that starts with these bytes clearly holds entity labels, in any layout but
/// brat's.
pub fn is_labelled(head: &[u8]) -> bool {
    let Ok(lines) = Lines::from_bytes("", head) else {
        return false;
    };
    let request = Request::new(&Columns::default(), Wanted::Tokens);
    let outcome = if is_json(&decode(head)) {
        json_has_entities(lines, &request)
    } else {
        text_has_tags(lines, &request)
    };
    outcome.unwrap_or(false)
}

fn json_has_entities(lines: Lines, request: &Request) -> Result<bool> {
    let mut reader = DocumentReader::json(lines, request);
    while let Some(document) = reader.read()? {
        if document.gold_spans().is_some_and(|spans| !spans.is_empty()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn text_has_tags(mut lines: Lines, request: &Request) -> Result<bool> {
    let sample = Sample::read(&mut lines)?;
    // Most files of a corpus are prose, which is not worth trying as a table.
    if !sample.lines().any(|line| may_hold_tag(line.text)) {
        return Ok(false);
    }
    Ok(detect_joiner(&sample).is_some()
        || holds_tagged_tokens(&sample, request)
        || settle_lists(&sample, request).is_ok())
}

fn may_hold_tag(line: &str) -> bool {
    let mut words = line.split([' ', '\t', ',', ';', '|', '/', '\'', '"']);
    words.any(|word| word == "O" || matches!(word.get(..2), Some("B-" | "I-" | "E-")))
}

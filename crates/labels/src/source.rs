//! Detects the layout of a file of labels, and opens the reader for it.

use std::path::Path;

use phrasemark_io::{Error, Lines, Result, decode};
use phrasemark_table::{Replay, Sample};

use crate::annotations::{
    DocumentReader, MAX_JSON_BYTES, brat_partner, detect_joiner, is_json, settle_lists,
};
use crate::rows::{Request, RowReader, holds_tagged_tokens, holds_tokens};
use crate::tagged::Wanted;
use crate::{Columns, Layout};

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

impl<'a> Source<'a> {
    /// Opens a file, a folder of brat's files, or standard input for `-`.
    pub fn open(path: &Path, request: &Request) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self::Documents(DocumentReader::brat(path, request)?.into()));
        }
        Self::new(Lines::open(path)?, request)
    }

    /// Reads an opened file.
    pub fn new(lines: Lines<'a>, request: &Request) -> Result<Self> {
        match detect(lines, request, |_| true)? {
            Untagged::Structured(source) => Ok(source),
            Untagged::Text(lines) => Err(Error::in_file(lines.path(), "holds no labels")),
        }
    }
}

impl<'a> Untagged<'a> {
    /// Takes a file for running text unless it clearly is not, or `columns` say that it is not.
    pub fn new(lines: Lines<'a>, columns: &Columns) -> Result<Self> {
        let request = Request::new(columns, Wanted::Tokens);
        detect(lines, &request, |sample| {
            columns.describes_table() || holds_tokens(sample, &request)
        })
    }

    /// Takes a file for running text, whatever it holds.
    pub fn text(lines: Lines<'a>) -> Self {
        Self::Text(Replay::new(Sample::new(lines.path()), lines).into())
    }
}

/// `is_columns` decides about a file that has none of the other layouts.
fn detect<'a>(
    mut lines: Lines<'a>,
    request: &Request,
    is_columns: impl Fn(&Sample) -> bool,
) -> Result<Untagged<'a>> {
    let documents =
        |reader: DocumentReader<'a>| Ok(Untagged::Structured(Source::Documents(reader.into())));
    let chosen = request.columns.layout;
    let has =
        |layout: Layout, is_detected: bool| chosen.map_or(is_detected, |chosen| chosen == layout);
    // A text that is to be tagged is just a text, whatever lies beside it.
    let is_brat = brat_partner(lines.path()).is_some_and(|partner| {
        request.wanted != Wanted::Tokens || partner.extension().is_some_and(|own| own == "txt")
    });
    if has(Layout::Brat, is_brat) {
        return documents(DocumentReader::brat(lines.path(), request)?);
    }
    if has(Layout::Json, is_json(&decode(lines.peek()?))) {
        lines.set_max_line(MAX_JSON_BYTES);
        return documents(DocumentReader::json(lines, request));
    }
    let sample = Sample::read(&mut lines)?;
    let joiner = detect_joiner(&sample);
    if has(Layout::Inline, joiner.is_some()) {
        return documents(DocumentReader::inline(
            Replay::new(sample, lines),
            joiner.unwrap_or('|'),
            request,
        ));
    }
    if has(Layout::Lists, true) {
        match settle_lists(&sample, request) {
            Ok(settled) => {
                return documents(DocumentReader::lists(sample, lines, settled, request));
            }
            Err(error) if chosen.is_some() => return Err(error),
            Err(_) => {}
        }
    }
    if chosen.is_some() || is_columns(&sample) {
        return Ok(Untagged::Structured(Source::Rows(
            RowReader::new(sample, lines, request)?.into(),
        )));
    }
    Ok(Untagged::Text(Replay::new(sample, lines).into()))
}

/// Whether a file that starts with these bytes clearly holds entity labels, in any layout but brat's.
pub fn is_labelled(head: &[u8]) -> bool {
    let request = Request::new(&Columns::default(), Wanted::Tokens);
    let has_entities = || -> Result<bool> {
        let mut lines = Lines::from_bytes("", head)?;
        if is_json(&decode(head)) {
            let mut reader = DocumentReader::json(lines, &request);
            while let Some(document) = reader.read()? {
                if document.gold_spans().is_some_and(|spans| !spans.is_empty()) {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let sample = Sample::read(&mut lines)?;
        // Most files of a corpus are prose, which is not worth trying as a table.
        let has_tags = sample.lines().any(|line| {
            line.text
                .split([' ', '\t', ',', ';', '|', '/', '\'', '"'])
                .any(|word| {
                    word == "O"
                        || word.starts_with("B-")
                        || word.starts_with("I-")
                        || word.starts_with("E-")
                })
        });
        Ok(has_tags
            && (detect_joiner(&sample).is_some()
                || holds_tagged_tokens(&sample, &request)
                || settle_lists(&sample, &request).is_ok()))
    };
    has_entities().unwrap_or(false)
}

//! Labels as annotation tools save them: a record, a row or a file for each text.

mod align;
mod brat;
mod document;
mod inline;
mod json_spans;
mod json_stream;
mod lists;
mod names;
mod offsets;
mod record;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Reader, Replay, Sample, Settled};
use serde_json::{Map, Value};

pub use self::align::locate_lines;
pub use self::brat::brat_partner;
use self::document::Labels;
pub use self::document::{Document, TextSpan, text_spans};
pub(crate) use self::inline::detect_joiner;
use self::json_stream::{JsonRecord, JsonStream};
pub(crate) use self::json_stream::{MAX_BYTES as MAX_JSON_BYTES, is_json};
use self::lists::ListColumns;
pub(crate) use self::lists::settle as settle_lists;
pub use self::names::tag_names;
pub use self::offsets::Offsets;
use self::record::Record;
use crate::notes::{Notes, Oddity};
use crate::rows::Request;
use crate::tagged::{TaggedToken, Wanted};

enum Stream<'a> {
    Json(JsonStream<'a>),
    Lists(Box<Reader<'a>>, ListColumns),
    /// With the mark between a token and its tag.
    Inline(Replay<'a>, char),
    Brat(VecDeque<PathBuf>),
}

/// Reads a file a document at a time.
pub struct DocumentReader<'a> {
    stream: Stream<'a>,
    /// The records of a list that stood inside an object.
    unwrapped: VecDeque<JsonRecord>,
    request: Request,
    pub(crate) path: PathBuf,
    pub(crate) notes: Notes,
    has_labels: bool,
    /// The last document's index, and its `document` field.
    last: Option<(usize, Option<u64>)>,
}

impl<'a> DocumentReader<'a> {
    fn new(stream: Stream<'a>, path: &Path, request: &Request) -> Self {
        Self {
            stream,
            unwrapped: VecDeque::new(),
            request: request.clone(),
            path: path.into(),
            notes: Notes::default(),
            has_labels: false,
            last: None,
        }
    }

    pub(crate) fn json(lines: Lines<'a>, request: &Request) -> Self {
        let path = lines.path().to_owned();
        Self::new(
            Stream::Json(JsonStream::new(Replay::new(Sample::new(&path), lines))),
            &path,
            request,
        )
    }

    pub(crate) fn lists(
        sample: Sample,
        lines: Lines<'a>,
        settled: Settled<ListColumns>,
        request: &Request,
    ) -> Self {
        settled
            .layout
            .announce(&settled.columns.describe(&settled.layout));
        let path = lines.path().to_owned();
        // The columns have been found, and the rows become records with fixed names.
        let mut request = request.clone();
        request.columns.token = None;
        request.columns.tag = None;
        Self::new(
            Stream::Lists(
                Reader::new(sample, lines, settled.layout).into(),
                settled.columns,
            ),
            &path,
            &request,
        )
    }

    pub(crate) fn inline(lines: Replay<'a>, joiner: char, request: &Request) -> Self {
        let path = lines.path().to_owned();
        log::info!(
            "{}: a sentence on each line, with `{joiner}` between a token and its tag",
            path.display()
        );
        Self::new(Stream::Inline(lines, joiner), &path, request)
    }

    pub(crate) fn brat(path: &Path, request: &Request) -> Result<Self> {
        if request.wanted == Wanted::Both {
            return Err(Error::in_file(
                path,
                "holds one set of labels; pass --gold and --pred",
            ));
        }
        Ok(Self::new(
            Stream::Brat(brat::annotation_files(path)?.into()),
            path,
            request,
        ))
    }

    /// Whether the file is JSON.
    pub fn is_json(&self) -> bool {
        matches!(self.stream, Stream::Json(_))
    }

    /// Whether the next document would have to be waited for, on an interactive pipe.
    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        match &mut self.stream {
            Stream::Json(records) => Ok(self.unwrapped.is_empty() && records.is_idle(limit)?),
            Stream::Lists(rows, _) => rows.is_idle(limit),
            Stream::Inline(lines, _) => lines.is_idle(limit),
            Stream::Brat(_) => Ok(false),
        }
    }

    /// The next document, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Document>> {
        let Some(mut document) = self.read_any()? else {
            if !self.has_labels && self.request.wanted != Wanted::Tokens {
                let problem = "has no labels; give `tokens` with `ner_tags`, or `text` with spans, or name the field with --tag-column";
                return Err(Error::in_file(&self.path, problem));
            }
            return Ok(None);
        };
        self.has_labels |= document.gold.is_some();
        if document.gold.is_none() && self.request.wanted != Wanted::Tokens {
            self.notes
                .add(Oddity::UnlabelledRecord, &document.path, document.line);
            document.gold = Some(Labels::Spans(Vec::new()));
        }
        Ok(Some(document))
    }

    /// The tokens of a document that this reader gave, with their tags.
    pub fn tokens_of(&mut self, document: &Document) -> Vec<TaggedToken> {
        let index = match self.last {
            Some((index, number)) => {
                index + usize::from(number.is_none() || number != document.number)
            }
            None => 0,
        };
        let tokens = document.tagged_tokens(index, &mut self.notes);
        if !tokens.is_empty() {
            self.last = Some((index, document.number));
        }
        tokens
    }

    fn read_any(&mut self) -> Result<Option<Document>> {
        loop {
            let document = match &mut self.stream {
                Stream::Json(records) => {
                    let next = self
                        .unwrapped
                        .pop_front()
                        .map_or_else(|| records.read(), |record| Ok(Some(record)))?;
                    let Some(record) = next else { return Ok(None) };
                    self.parse_json(record)?
                }
                Stream::Lists(rows, columns) => {
                    let Some(row) = rows.read_data()?.cloned() else {
                        return Ok(None);
                    };
                    let fields = columns.record(&row, rows.layout());
                    self.document_of(fields, row.number, None)?
                }
                Stream::Inline(lines, joiner) => {
                    let Some(line) = lines.read()? else {
                        return Ok(None);
                    };
                    (!line.text.trim().is_empty())
                        .then(|| inline::read(line, *joiner, &self.request))
                        .transpose()?
                }
                Stream::Brat(files) => {
                    let Some(file) = files.pop_front() else {
                        return Ok(None);
                    };
                    Some(brat::read(
                        &file,
                        self.request.columns.offsets,
                        &mut self.notes,
                    )?)
                }
            };
            if document.is_some() {
                return Ok(document);
            }
        }
    }

    fn parse_json(&mut self, JsonRecord { text, line }: JsonRecord) -> Result<Option<Document>> {
        let refuse = |problem: String| Error::at_line(&self.path, line, problem);
        let value = serde_json::from_str(&text).map_err(|error| {
            let cause = error.to_string();
            refuse(format!(
                "is not valid JSON ({}); mend the record",
                cause.split(" at line ").next().unwrap_or_default()
            ))
        })?;
        match value {
            Value::Object(fields) => self.document_of(fields, line, Some(text)),
            // spaCy's older layout.
            Value::Array(mut pair) if pair.len() == 2 && pair[0].is_string() && pair[1].is_object() => {
                let mut fields = Map::from_iter([("text".to_owned(), pair[0].take())]);
                fields.extend(pair[1].as_object().cloned().unwrap_or_default());
                self.document_of(fields, line, None)
            }
            _ => Err(refuse(
                "is a list where a record is wanted; write each as an object with `text` or `tokens`".into(),
            )),
        }
    }

    /// `json` is the record as it was written, if it was.
    fn document_of(
        &mut self,
        fields: Map<String, Value>,
        line: u64,
        json: Option<String>,
    ) -> Result<Option<Document>> {
        let record = Record {
            fields: &fields,
            path: &self.path,
            line,
            request: &self.request,
        };
        let mut lists = fields.values().filter_map(records_in);
        if let (Some(items), None) = (lists.next(), lists.next())
            && !record.has_text()
        {
            self.unwrapped.extend(items.iter().map(|item| JsonRecord {
                text: item.to_string(),
                line,
            }));
            return Ok(None);
        }
        let document = record.document(&mut self.notes)?;
        let json = Some(json.unwrap_or_else(|| Value::Object(fields).to_string()));
        Ok(document.map(|document| Document { json, ..document }))
    }
}

/// The records in a list of them. A `null` stands for a text that was skipped.
fn records_in(value: &Value) -> Option<Vec<&Value>> {
    let items = value.as_array()?.iter();
    let records: Vec<&Value> = items.filter(|item| !item.is_null()).collect();
    let is_record =
        |item: &&Value| item[0].is_string() || item.get("text").or(item.get("tokens")).is_some();
    (!records.is_empty() && records.iter().all(is_record)).then_some(records)
}

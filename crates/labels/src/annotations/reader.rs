//! Reads a file of labels a document at a time.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::internal::Replay;
use phrasemark_table::{Reader, Sample, Settled};

use super::align::tag_tokens;
use super::document::{Document, Labels};
use super::json_stream::{JsonObject, JsonStream};
use super::lists::ListColumns;
use super::record::Record;
use super::record_labels::labelled_document;
use super::{brat, inline};
use crate::notes::{Notes, Oddity};
use crate::request::{Request, Wanted};
use crate::tagged::TaggedToken;

enum Stream<'a> {
    Json(JsonStream<'a>),
    Lists {
        rows: Box<Reader<'a>>,
        columns: ListColumns,
    },
    Inline {
        lines: Replay<'a>,
        /// The mark between a token and its tag.
        joiner: char,
    },
    /// The `.ann` files that are still to be read.
    Brat(VecDeque<PathBuf>),
}

/// The last record that had any tokens.
#[derive(Clone, Copy)]
struct LastRecord {
    /// Its document's index, from 0.
    index: usize,
    /// Its own `document` field.
    number: Option<u64>,
}

/// Reads a file a document at a time.
pub struct DocumentReader<'a> {
    stream: Stream<'a>,
    request: Request,
    pub(crate) path: PathBuf,
    pub(crate) notes: Notes,
    /// Whether any document so far had labels.
    has_labels: bool,
    last_record: Option<LastRecord>,
}

impl<'a> DocumentReader<'a> {
    fn new(stream: Stream<'a>, path: &Path, request: &Request) -> Self {
        Self {
            stream,
            request: request.clone(),
            path: path.into(),
            notes: Notes::default(),
            has_labels: false,
            last_record: None,
        }
    }

    pub(crate) fn json(lines: Lines<'a>, request: &Request) -> Self {
        let path = lines.path().to_owned();
        Self::new(Stream::Json(JsonStream::new(lines)), &path, request)
    }

    pub(crate) fn lists(
        sample: Sample,
        lines: Lines<'a>,
        settled: Settled<ListColumns>,
        request: &Request,
    ) -> Self {
        let Settled { layout, columns } = settled;
        layout.announce(&columns.describe(&layout));
        let path = lines.path().to_owned();
        // The columns have been found, and the rows become records with fixed names.
        let mut request = request.clone();
        request.columns.token = None;
        request.columns.tag = None;
        let rows = Box::new(Reader::new(sample, lines, layout));
        Self::new(Stream::Lists { rows, columns }, &path, &request)
    }

    pub(crate) fn inline(lines: Replay<'a>, joiner: char, request: &Request) -> Self {
        let path = lines.path().to_owned();
        log::info!(
            "{}: a sentence on each line, with `{joiner}` between a token and its tag",
            path.display()
        );
        Self::new(Stream::Inline { lines, joiner }, &path, request)
    }

    pub(crate) fn brat(path: &Path, request: &Request) -> Result<Self> {
        if request.wanted == Wanted::Both {
            return Err(Error::in_file(
                path,
                "holds one set of labels; pass --gold and --pred",
            ));
        }
        let files = brat::annotation_files(path)?;
        Ok(Self::new(Stream::Brat(files.into()), path, request))
    }

    /// Whether the file is JSON.
    pub fn is_json(&self) -> bool {
        matches!(self.stream, Stream::Json(_))
    }

    /// Whether the next document would have to be waited for, on an interactive pipe.
    pub fn is_idle(&mut self, limit: Duration) -> Result<bool> {
        match &mut self.stream {
            Stream::Json(records) => records.is_idle(limit),
            Stream::Lists { rows, .. } => rows.is_idle(limit),
            Stream::Inline { lines, .. } => lines.is_idle(limit),
            Stream::Brat(_) => Ok(false),
        }
    }

    /// The next document, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Document>> {
        let needs_labels = self.request.wanted != Wanted::Tokens;
        let Some(mut document) = self.next_document()? else {
            if needs_labels && !self.has_labels {
                return Err(Error::in_file(
                    &self.path,
                    "has no labels; give `tokens` with `ner_tags`, or `text` with spans, or name \
                     the field with --tag-column",
                ));
            }
            return Ok(None);
        };
        self.has_labels |= document.gold.is_some();
        if needs_labels && document.gold.is_none() {
            document.note(Oddity::UnlabelledRecord, &mut self.notes);
            document.gold = Some(Labels::Spans(Vec::new()));
        }
        Ok(Some(document))
    }

    /// The tokens of a document that this reader gave, with their tags.
    pub fn tokens_of(&mut self, document: &Document) -> Vec<TaggedToken> {
        let number = document.number;
        let index = match self.last_record {
            None => 0,
            Some(last) if number.is_some() && number == last.number => last.index,
            Some(last) => last.index + 1,
        };
        let tokens = tag_tokens(document, index, &mut self.notes);
        if !tokens.is_empty() {
            self.last_record = Some(LastRecord { index, number });
        }
        tokens
    }

    fn next_document(&mut self) -> Result<Option<Document>> {
        let request = &self.request;
        match &mut self.stream {
            Stream::Json(_) | Stream::Lists { .. } => self.next_from_records(),
            Stream::Inline { lines, joiner } => {
                while let Some(line) = lines.read()? {
                    if !line.text.trim().is_empty() {
                        return inline::read(line, *joiner, request).map(Some);
                    }
                }
                Ok(None)
            }
            Stream::Brat(files) => match files.pop_front() {
                Some(file) => brat::read(&file, request.columns.offsets, &mut self.notes).map(Some),
                None => Ok(None),
            },
        }
    }

    /// The next record that is no wrapper round other records, and that no annotator rejected.
    fn next_from_records(&mut self) -> Result<Option<Document>> {
        while let Some(object) = self.stream.next_object()? {
            let record = Record {
                fields: &object.fields,
                path: &self.path,
                line: object.line,
                request: &self.request,
            };
            if let Stream::Json(records) = &mut self.stream
                && let Some(wrapped) = record.wrapped_records()
            {
                records.queue_wrapped(&wrapped, object.line);
            } else if let Some(mut document) = labelled_document(&record, &mut self.notes)? {
                document.json = Some(object.into_json());
                return Ok(Some(document));
            }
        }
        Ok(None)
    }
}

impl Stream<'_> {
    /// The next record of a file of JSON, or the next row of lists as one. Other layouts have none.
    fn next_object(&mut self) -> Result<Option<JsonObject>> {
        match self {
            Self::Json(records) => records.read(),
            Self::Lists { rows, columns } => {
                let Some(row) = rows.read_data()?.cloned() else {
                    return Ok(None);
                };
                let fields = columns.to_fields(&row, rows.layout());
                Ok(Some(JsonObject::new(fields, row.number)))
            }
            Self::Inline { .. } | Self::Brat(_) => Ok(None),
        }
    }
}

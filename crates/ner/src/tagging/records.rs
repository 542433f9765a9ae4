//! Tags JSON records, and the other layouts that have a text in each record.

use indexmap::IndexMap;
use phrasemark_io::{Error, Result};
use phrasemark_labels::internal::{Document, DocumentReader, TaggedToken, as_cell, spans};
use phrasemark_runtime::internal::{PASSAGE, entities_from_tokens};
use phrasemark_runtime::{Entity, LineBreaks, Located, ScoredSpan};
use serde_json::value::{RawValue, to_raw_value};

use super::options::OutputFormat;
use super::output::{Output, PASSAGE_PAUSE, TEXT_PAUSE, batch_tokens, gold_json};
use crate::tagger::{NO_PROGRESS, Tagger, document_sentences};

/// A record's other fields take memory too, so this many bytes of JSON count as a token in a batch.
const BYTES_PER_TOKEN: usize = 256;

/// A record's fields, each exactly as it was written.
type Fields = IndexMap<String, Box<RawValue>>;

struct Record {
    document: Document,
    sentences: Vec<Located>,
    /// The record's own labels, if it has any and the output is columns.
    gold: Vec<TaggedToken>,
}

impl Record {
    /// A record with the tokens that it gives, or else with the tagger's.
    fn new(document: Document, tagger: &Tagger, line_breaks: LineBreaks) -> Self {
        let sentences = match &document.tokens {
            Some(given) => vec![given.clone()],
            None => tagger.model.split(&document.text, line_breaks),
        };
        Self {
            document,
            sentences,
            gold: Vec::new(),
        }
    }

    /// A record with the tokens that its labels are aligned to.
    fn with_gold(document: Document, gold: Vec<TaggedToken>) -> Self {
        let mut sentences = Vec::new();
        for sentence in gold.chunk_by(|_, next| !next.starts_sentence) {
            let tokens: Vec<String> = sentence.iter().map(|token| token.text.clone()).collect();
            sentences.push(Located::spaced(&tokens));
        }
        Self {
            document,
            sentences,
            gold,
        }
    }

    /// Its share of a batch, in tokens.
    fn size(&self) -> usize {
        let tokens: usize = self
            .sentences
            .iter()
            .map(|sentence| sentence.tokens.len())
            .sum();
        let json_bytes = self.document.json.as_ref().map_or(0, String::len);
        1 + tokens + json_bytes / BYTES_PER_TOKEN
    }

    /// Whether the next record belongs to the same document as this one.
    fn is_continued_by(&self, next: &Document) -> bool {
        next.number.is_some() && next.number == self.document.number
    }
}

/// The records that have been read and not yet tagged.
#[derive(Default)]
struct Pending {
    records: Vec<Record>,
    size: usize,
}

impl Pending {
    fn push(&mut self, record: Record) {
        self.size += record.size();
        self.records.push(record);
    }

    /// Tags and writes all the records.
    fn flush(&mut self, tagger: &Tagger, output: &mut Output) -> Result<()> {
        let Self { records, .. } = std::mem::take(self);
        let mut sentences = Vec::new();
        let documents = records.chunk_by(|record, next| record.is_continued_by(&next.document));
        for (number, document) in documents.enumerate() {
            for record in document {
                sentences.extend(document_sentences(number, &record.sentences));
            }
        }
        let mut predicted = tagger.tag_any_length(&sentences, NO_PROGRESS)?.into_iter();
        for record in &records {
            match output.format {
                OutputFormat::JsonLines => write_json(record, &mut predicted, output)?,
                OutputFormat::Conll => write_columns(record, &mut predicted, output)?,
            }
        }
        output.flush()
    }
}

pub(super) fn tag_records(
    tagger: &Tagger,
    mut reader: DocumentReader,
    line_breaks: LineBreaks,
    output: &mut Output,
) -> Result<()> {
    let mut pending = Pending::default();
    let mut index_in_document: usize = 0;
    loop {
        let document = match reader.read() {
            Ok(Some(document)) => document,
            Ok(None) => return pending.flush(tagger, output),
            Err(error) => {
                // The records before a fault are still tagged.
                pending.flush(tagger, output)?;
                return Err(error);
            }
        };
        index_in_document = match pending.records.last() {
            Some(last) if last.is_continued_by(&document) => index_in_document + 1,
            _ => 0,
        };
        // A batch ends only between passages, so that its size changes no tag.
        if pending.size >= batch_tokens() && index_in_document.is_multiple_of(PASSAGE) {
            pending.flush(tagger, output)?;
        }
        let pause = match document.number {
            Some(_) => PASSAGE_PAUSE,
            None => TEXT_PAUSE,
        };
        // Columns have a row for each token, so gold and predicted tags must share their tokens.
        if output.format == OutputFormat::Conll && document.gold_spans().is_some() {
            let gold = reader.tokens_of(&document);
            pending.push(Record::with_gold(document, gold));
        } else {
            pending.push(Record::new(document, tagger, line_breaks));
        }
        if reader.is_idle(pause)? {
            pending.flush(tagger, output)?;
        }
    }
}

/// Takes one item of `predicted` for each sentence of the record.
fn write_columns(
    record: &Record,
    predicted: impl Iterator<Item = Vec<ScoredSpan>>,
    output: &mut Output,
) -> Result<()> {
    let mut gold_sentences = record.gold.chunk_by(|_, next| !next.starts_sentence);
    for (sentence, predicted) in record.sentences.iter().zip(predicted) {
        let length = sentence.tokens.len();
        let tags = output.tags(ScoredSpan::spans(predicted), length);
        let gold_tags = gold_sentences.next().map(|tokens| {
            let gold = spans(tokens.iter().flat_map(|token| &token.tag));
            output.tags(gold, length)
        });
        for (index, token) in sentence.tokens.iter().enumerate() {
            let token = as_cell(token);
            let tag = &tags[index];
            match &gold_tags {
                Some(gold) => output.line(format_args!("{token}\t{}\t{tag}", gold[index]))?,
                None => output.line(format_args!("{token}\t{tag}"))?,
            }
        }
        output.line("")?;
    }
    Ok(())
}

/// Takes one item of `predicted` for each sentence of the record.
fn write_json(
    record: &Record,
    predicted: impl Iterator<Item = Vec<ScoredSpan>>,
    output: &mut Output,
) -> Result<()> {
    let entities = entities_from_tokens(&record.document.text, &record.sentences, predicted);
    let json = with_entities(&record.document, &entities)
        .map_err(|error| Error::Internal(error.to_string()))?;
    output.line(json)
}

/// A record with its predicted `entities`. Its own `entities`, if it has any, move to another
/// field.
fn with_entities(document: &Document, predicted: &[Entity]) -> serde_json::Result<String> {
    let mut fields = match &document.json {
        Some(json) => serde_json::from_str(json)?,
        None => fields_of_other_layout(document)?,
    };
    // Offsets need a text to count in.
    if !fields.contains_key("text") && (document.tokens.is_some() || document.json.is_none()) {
        fields.insert("text".into(), to_raw_value(&document.text)?);
    }
    if let Some(own) = fields.shift_remove("entities") {
        let is_list = own.get().starts_with('[');
        let name = if document.has_gold_in_entities && is_list {
            "gold_entities"
        } else {
            "previous_entities"
        };
        fields.insert(name.into(), own);
    }
    fields.insert("entities".into(), to_raw_value(predicted)?);
    serde_json::to_string(&fields)
}

/// The fields that stand for a record that was not JSON.
fn fields_of_other_layout(document: &Document) -> serde_json::Result<Fields> {
    let mut fields = Fields::new();
    fields.insert("line".into(), to_raw_value(&document.line)?);
    if let Some(given) = &document.tokens {
        fields.insert("tokens".into(), to_raw_value(&given.tokens)?);
    }
    if let Some(spans) = document.gold_spans() {
        let gold = gold_json(&document.text, spans);
        fields.insert("gold_entities".into(), to_raw_value(&gold)?);
    }
    Ok(fields)
}

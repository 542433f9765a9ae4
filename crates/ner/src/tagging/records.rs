//! Tags JSON records, and the other layouts that have a text in each record.

use indexmap::IndexMap;
use phrasemark_io::{Error, Result};
use phrasemark_labels::{Document, DocumentReader, TaggedToken, as_cell, spans};
use phrasemark_runtime::Located;
use serde_json::value::{RawValue, to_raw_value};

use super::rows::END_PASSAGE_AFTER;
use super::stream::{ANSWER_AFTER, OutputFormat, Writer, batch_tokens};
use super::text::{Entity, entities, entities_in};
use crate::Span;
use crate::model::PASSAGE;

/// A record's fields, each just as it was written.
type Fields = IndexMap<String, Box<RawValue>>;

struct Record {
    document: Document,
    sentences: Vec<Located>,
    /// For columns: the record's own labels, if it has any.
    gold: Vec<TaggedToken>,
    /// Records with one number are tagged as one document.
    number: usize,
}

impl Writer<'_> {
    pub(super) fn tag_records(&mut self, mut reader: DocumentReader) -> Result<()> {
        let mut batch = Vec::<Record>::new();
        let mut tokens = 0;
        let mut in_document = 0;
        loop {
            let document = match reader.read() {
                Ok(Some(document)) => document,
                end => return self.answer_records(&batch).and(end.map(drop)),
            };
            let continues = document.number.is_some()
                && batch
                    .last()
                    .is_some_and(|last| last.document.number == document.number);
            in_document = if continues { in_document + 1 } else { 0 };
            if tokens >= batch_tokens() && in_document % PASSAGE == 0 {
                self.answer_records(&std::mem::take(&mut batch))?;
                tokens = 0;
            }
            let pause = if document.number.is_some() {
                END_PASSAGE_AFTER
            } else {
                ANSWER_AFTER
            };
            let number = batch
                .last()
                .map_or(0, |last| last.number + usize::from(!continues));
            let record = self.prepare(document, number, &mut reader);
            // A record with many other fields takes room too.
            tokens += record
                .sentences
                .iter()
                .map(|sentence| sentence.tokens.len())
                .sum::<usize>();
            tokens += record.document.json.as_ref().map_or(0, String::len) / 256 + 1;
            batch.push(record);
            if reader.is_idle(pause)? {
                self.answer_records(&std::mem::take(&mut batch))?;
                tokens = 0;
            }
        }
    }

    fn prepare(&self, document: Document, number: usize, reader: &mut DocumentReader) -> Record {
        // Columns have a row for each token, so gold and predicted tags must share their tokens.
        if self.format == OutputFormat::Conll && document.gold_spans().is_some() {
            let gold = reader.tokens_of(&document);
            let sentences = gold
                .chunk_by(|_, next| !next.starts_sentence)
                .map(|sentence| {
                    Located::spaced(
                        &sentence
                            .iter()
                            .map(|token| token.text.clone())
                            .collect::<Vec<_>>(),
                    )
                });
            return Record {
                sentences: sentences.collect(),
                gold,
                document,
                number,
            };
        }
        let sentences = match &document.tokens {
            Some(given) => vec![given.clone()],
            None => self.tagger.split(&document.text, self.line_breaks),
        };
        Record {
            document,
            sentences,
            gold: Vec::new(),
            number,
        }
    }

    fn answer_records(&mut self, batch: &[Record]) -> Result<()> {
        let numbered = batch.iter().flat_map(|record| {
            record
                .sentences
                .iter()
                .map(|sentence| (record.number, &sentence.tokens[..]))
        });
        let mut found = self.tag(numbered)?;
        for record in batch {
            if self.format == OutputFormat::JsonLines {
                let entities = entities_in(&record.document.text, &record.sentences, &mut found);
                let json = with_entities(&record.document, &entities)
                    .map_err(|error| Error::Internal(error.to_string()))?;
                self.line(json)?;
            } else {
                self.write_columns(record, &mut found)?;
            }
        }
        self.flush()
    }

    fn write_columns(
        &mut self,
        record: &Record,
        found: impl Iterator<Item = Vec<Span>>,
    ) -> Result<()> {
        let mut gold = record.gold.chunk_by(|_, next| !next.starts_sentence);
        for (sentence, predicted) in record.sentences.iter().zip(found) {
            let length = sentence.tokens.len();
            let gold_tags = gold.next().map(|own| {
                self.scheme
                    .tags(&spans(own.iter().flat_map(|token| &token.tag)), length)
            });
            for (index, (token, tag)) in sentence
                .tokens
                .iter()
                .zip(self.scheme.tags(&predicted, length))
                .enumerate()
            {
                match &gold_tags {
                    Some(gold_tags) => self.line(format_args!(
                        "{}\t{}\t{tag}",
                        as_cell(token),
                        gold_tags[index]
                    ))?,
                    None => self.line(format_args!("{}\t{tag}", as_cell(token)))?,
                }
            }
            self.line("")?;
        }
        Ok(())
    }
}

/// A record with its predicted `entities`. Its own `entities`, if it has any, move to `gold_entities`.
fn with_entities(document: &Document, predicted: &[Entity]) -> serde_json::Result<String> {
    let mut fields = Fields::new();
    if let Some(json) = &document.json {
        fields = serde_json::from_str(json)?;
    } else {
        fields.insert("line".into(), to_raw_value(&document.line)?);
        if let Some(given) = &document.tokens {
            fields.insert("tokens".into(), to_raw_value(&given.tokens)?);
        }
        if let Some(spans) = document.gold_spans() {
            fields.insert(
                "gold_entities".into(),
                to_raw_value(&entities(&document.text, spans))?,
            );
        }
    }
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

//! A file of sentences with their entities.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};
use phrasemark_runtime::Span;

use crate::columns::Columns;
use crate::notes::Oddity;
use crate::request::{Request, Wanted};
use crate::scheme::{Scheme, SchemeDetector};
use crate::source::Source;
use crate::tags::{Tag, spans};
use crate::tokens::TokenReader;

/// A development set that is split off takes one block in this many.
const DEV_SHARE: usize = 10;
/// A file is split by documents if it has this many, so that the development set gets at least
/// five.
const MIN_BLOCKS: usize = 5 * DEV_SHARE;
/// The most sentences in a block that stands for a document.
const MAX_BLOCK_SENTENCES: usize = 20;

/// A sentence with its entities.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sentence {
    /// Its tokens; there is at least one.
    pub tokens: Vec<String>,
    /// Its entities, in order.
    pub spans: Vec<Span>,
    /// Its document, from 0.
    pub document: usize,
    /// The line of its first token.
    pub line: u64,
}

impl Sentence {
    /// A sentence of a document that is in no file.
    pub fn new(tokens: Vec<String>, spans: Vec<Span>, document: usize) -> Self {
        Self {
            tokens,
            spans,
            document,
            line: 0,
        }
    }
}

/// A file of labelled sentences.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dataset {
    /// The name that messages use.
    pub path: PathBuf,
    /// The sentences; there is at least one.
    pub sentences: Vec<Sentence>,
    /// How the file wrote its tags.
    pub scheme: Scheme,
    /// What was irregular in the file, and how often.
    pub oddities: BTreeMap<Oddity, u64>,
}

impl Dataset {
    /// Reads a file of labels, whose layout is detected.
    pub fn read(lines: Lines) -> Result<Self> {
        Self::read_columns(lines, &Columns::default())
    }

    /// Reads a file of labels with these settings.
    pub fn read_columns(lines: Lines, columns: &Columns) -> Result<Self> {
        let request = Request::new(columns, Wanted::Gold);
        Self::collect(TokenReader::new(Source::new(lines, &request)?, &request))
    }

    /// As [`read_columns`](Self::read_columns), from a file, a folder of brat's files, or standard
    /// input for `-`.
    pub fn open(path: &Path, columns: &Columns) -> Result<Self> {
        let request = Request::new(columns, Wanted::Gold);
        Self::collect(TokenReader::new(Source::open(path, &request)?, &request))
    }

    /// Reads only the tokens of a file, which need have no tags.
    pub fn read_tokens(lines: Lines, columns: &Columns) -> Result<Self> {
        let request = Request::new(columns, Wanted::Tokens);
        let reader = TokenReader::new(Source::new(lines, &request)?, &request);
        let mut dataset = Self::collect(reader)?;
        for sentence in &mut dataset.sentences {
            sentence.spans.clear();
        }
        dataset.scheme = Scheme::Iob2;
        Ok(dataset)
    }

    fn collect(mut reader: TokenReader) -> Result<Self> {
        let mut sentences = Vec::new();
        let mut detector = SchemeDetector::default();
        let mut next = reader.read()?;
        while let Some(first) = next {
            let mut tokens = vec![first.text];
            let mut tags = vec![first.tag.unwrap_or(Tag::OUTSIDE)];
            next = reader.read()?;
            while let Some(token) = next.take_if(|token| !token.starts_sentence) {
                tokens.push(token.text);
                tags.push(token.tag.unwrap_or(Tag::OUTSIDE));
                next = reader.read()?;
            }
            detector.add(&tags);
            sentences.push(Sentence {
                tokens,
                spans: spans(&tags),
                document: first.document,
                line: first.line,
            });
        }
        Ok(Self {
            path: reader.path().into(),
            sentences,
            scheme: detector.scheme(),
            oddities: reader.oddities(),
        })
    }

    /// Splits off a development set: every tenth document, since a document repeats its names. With
    /// under 50 documents, runs of sentences stand for them. Returns the rest, and then that set.
    pub fn split_dev(self) -> Result<[Self; 2]> {
        let by_document = self.documents() >= MIN_BLOCKS;
        let block_sentences = (self.sentences.len() / MIN_BLOCKS).clamp(1, MAX_BLOCK_SENTENCES);
        let mut rest = Vec::new();
        let mut dev = Vec::new();
        for (index, sentence) in self.sentences.into_iter().enumerate() {
            let block = if by_document {
                sentence.document
            } else {
                index / block_sentences
            };
            if block % DEV_SHARE == 1 {
                dev.push(sentence);
            } else {
                rest.push(sentence);
            }
        }
        if !has_entities(&rest) || !has_entities(&dev) {
            return Err(Error::in_file(
                self.path,
                "has too few entities to split off a development set; give more, or such a set",
            ));
        }
        let part = |sentences| Self {
            path: self.path.clone(),
            sentences: renumber_documents(sentences),
            scheme: self.scheme,
            oddities: BTreeMap::new(),
        };
        Ok([part(rest), part(dev)])
    }

    /// How many documents there are. A file with no `-DOCSTART-` line is one.
    pub fn documents(&self) -> usize {
        self.sentences
            .last()
            .map_or(0, |sentence| sentence.document + 1)
    }

    /// Each sentence's tokens with its document's number, as a tagger takes them.
    pub fn by_document(&self) -> impl Iterator<Item = (usize, &[String])> {
        self.sentences
            .iter()
            .map(|sentence| (sentence.document, &sentence.tokens[..]))
    }

    /// Every token, in order.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.sentences
            .iter()
            .flat_map(|sentence| &sentence.tokens)
            .map(String::as_str)
    }

    /// Every entity's tokens and type, in order.
    pub fn entities(&self) -> impl Iterator<Item = (&[String], &str)> {
        self.sentences.iter().flat_map(|sentence| {
            sentence
                .spans
                .iter()
                .map(|span| (&sentence.tokens[span.start..span.end], span.kind.as_str()))
        })
    }

    /// How many entities there are of each type.
    pub fn kinds(&self) -> BTreeMap<&str, u64> {
        let mut kinds = BTreeMap::new();
        for (_, kind) in self.entities() {
            *kinds.entry(kind).or_default() += 1;
        }
        kinds
    }
}

/// Warns of each entity type in `dataset` that `training` lacks, since a tagger can only miss
/// those.
pub fn warn_of_new_kinds(dataset: &Dataset, training: &Dataset) {
    let known = training.kinds();
    for (kind, count) in dataset.kinds() {
        if !known.contains_key(kind) {
            log::warn!(
                "{}: the type {} is not in {}, so its {count} entities will count as missed",
                dataset.path.display(),
                excerpt(kind),
                training.path.display()
            );
        }
    }
}

fn has_entities(sentences: &[Sentence]) -> bool {
    sentences.iter().any(|sentence| !sentence.spans.is_empty())
}

/// Numbers the documents of some sentences from 0, with no gaps.
fn renumber_documents(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    let documents = sentences.chunk_by_mut(|a, b| a.document == b.document);
    for (number, document) in documents.enumerate() {
        for sentence in document {
            sentence.document = number;
        }
    }
    sentences
}

//! A file of sentences with their entities.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Lines, Result, excerpt};

use crate::scheme::SchemeDetector;
use crate::tags::{Tag, spans};
use crate::{Columns, Oddity, Request, Scheme, Source, Span, TokenReader, Wanted};

/// One part in this many goes into a development set that is split off.
const DEV_SHARE: usize = 10;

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

    /// As [`read_columns`](Self::read_columns), from a file, a folder of brat's files, or standard input for `-`.
    pub fn open(path: &Path, columns: &Columns) -> Result<Self> {
        let request = Request::new(columns, Wanted::Gold);
        Self::collect(TokenReader::new(Source::open(path, &request)?, &request))
    }

    /// Reads only the tokens of a file, which need have no tags.
    pub fn read_tokens(lines: Lines, columns: &Columns) -> Result<Self> {
        let request = Request::new(columns, Wanted::Tokens);
        let mut set = Self::collect(TokenReader::new(Source::new(lines, &request)?, &request))?;
        for sentence in &mut set.sentences {
            sentence.spans.clear();
        }
        Ok(Self {
            scheme: Scheme::Iob2,
            ..set
        })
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
        let (by_document, run) = (
            self.documents() >= 5 * DEV_SHARE,
            (self.sentences.len() / (5 * DEV_SHARE)).clamp(1, 20),
        );
        let mut parts = [(); 2].map(|()| Self {
            path: self.path.clone(),
            sentences: Vec::new(),
            scheme: self.scheme,
            oddities: BTreeMap::new(),
        });
        let mut last_documents = [None; 2];
        for (at, sentence) in self.sentences.into_iter().enumerate() {
            let side = usize::from(
                if by_document {
                    sentence.document
                } else {
                    at / run
                } % DEV_SHARE
                    == 1,
            );
            let is_new = last_documents[side].replace(sentence.document) != Some(sentence.document);
            let document = parts[side].documents() + usize::from(is_new) - 1;
            parts[side].sentences.push(Sentence {
                document,
                ..sentence
            });
        }
        if parts.iter().any(|part| part.entities().next().is_none()) {
            return Err(Error::in_file(
                self.path,
                "has too few entities to split off a development set; give more, or such a set",
            ));
        }
        Ok(parts)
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
        self.entities()
            .for_each(|(_, kind)| *kinds.entry(kind).or_default() += 1);
        kinds
    }

    /// Warns of each entity type that `training` lacks, since a tagger can only miss those.
    #[doc(hidden)]
    pub fn warn_of_new_kinds(&self, training: &Self) {
        let known = training.kinds();
        for (kind, count) in self
            .kinds()
            .into_iter()
            .filter(|(kind, _)| !known.contains_key(kind))
        {
            let (path, training) = (self.path.display(), training.path.display());
            log::warn!(
                "{path}: the type {} is not in {training}, so its {count} entities will count as missed",
                excerpt(kind)
            );
        }
    }
}

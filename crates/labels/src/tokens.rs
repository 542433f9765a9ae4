//! The tokens of any file of labels, one at a time.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result};

use crate::annotations::{Document, DocumentReader};
use crate::notes::{Notes, Oddity};
use crate::request::Request;
use crate::rows::RowRole;
use crate::source::Source;
use crate::tagged::TaggedToken;
use crate::tags::Tag;

/// Reads a file a token at a time, in flat memory. At the end it warns of whatever was irregular.
pub struct TokenReader<'a> {
    source: Source<'a>,
    /// Another file of the same documents, whose labels are the predictions.
    predictions: Option<Box<DocumentReader<'a>>>,
    path: PathBuf,
    /// The tokens of the current document that have not been returned.
    queued: VecDeque<TaggedToken>,
    ignored_types: Vec<String>,
    has_read_token: bool,
}

impl<'a> TokenReader<'a> {
    /// Reads a source that was opened for `request`.
    pub fn new(source: Source<'a>, request: &Request) -> Self {
        let mut ignored_types = request.columns.ignore_types.clone();
        // `B-O` is a mistake for `O`.
        ignored_types.push("O".into());
        if let Source::Rows(rows) = &source
            && rows.ignores_other()
        {
            ignored_types.push("OTH".into());
        }
        let path = match &source {
            Source::Rows(rows) => rows.layout().path().to_owned(),
            Source::Documents(documents) => documents.path.clone(),
        };
        Self {
            source,
            predictions: None,
            path,
            queued: VecDeque::new(),
            ignored_types,
            has_read_token: false,
        }
    }

    /// Takes each document's predictions from another file.
    pub(crate) fn with_predictions(self, predictions: Box<DocumentReader<'a>>) -> Self {
        Self {
            predictions: Some(predictions),
            ..self
        }
    }

    /// The file's name in messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many `-DOCSTART-` rows have been read.
    pub(crate) fn document_markers(&self) -> u64 {
        match &self.source {
            Source::Rows(rows) => rows.document_markers,
            Source::Documents(_) => 0,
        }
    }

    pub(crate) fn oddities(&mut self) -> BTreeMap<Oddity, u64> {
        notes_of(&mut self.source).counts()
    }

    /// The next token, or `None` at the end. A file with no tokens is an error.
    pub fn read(&mut self) -> Result<Option<TaggedToken>> {
        let Some(mut token) = self.next_token()? else {
            if !self.has_read_token {
                return Err(Error::in_file(
                    &self.path,
                    "holds no tokens; give a token and its tag on each line",
                ));
            }
            notes_of(&mut self.source).warn();
            return Ok(None);
        };
        self.has_read_token = true;
        self.clear_if_ignored(&mut token.tag, token.line);
        self.clear_if_ignored(&mut token.predicted, token.line);
        Ok(Some(token))
    }

    /// Makes a tag `O` if its type is one of those to ignore.
    fn clear_if_ignored(&mut self, tag: &mut Option<Tag>, line: u64) {
        if let Some(tag) = tag
            && self.ignored_types.contains(&tag.kind)
        {
            *tag = Tag::OUTSIDE;
            notes_of(&mut self.source).add(Oddity::IgnoredTag, &self.path, line);
        }
    }

    fn next_token(&mut self) -> Result<Option<TaggedToken>> {
        match &mut self.source {
            Source::Rows(rows) => {
                while let Some(row) = rows.read()? {
                    if let RowRole::Token(token) = row.role {
                        return Ok(Some(token));
                    }
                }
                Ok(None)
            }
            Source::Documents(documents) => {
                while self.queued.is_empty() {
                    let document = match &mut self.predictions {
                        Some(predictions) => read_pair(documents, predictions)?,
                        None => documents.read()?,
                    };
                    let Some(document) = document else { break };
                    self.queued.extend(documents.tokens_of(&document));
                }
                Ok(self.queued.pop_front())
            }
        }
    }
}

fn notes_of<'s>(source: &'s mut Source) -> &'s mut Notes {
    match source {
        Source::Rows(rows) => &mut rows.notes,
        Source::Documents(documents) => &mut documents.notes,
    }
}

/// The next gold document, with the labels of the next one in `predictions` as its predictions.
fn read_pair(
    gold: &mut DocumentReader,
    predictions: &mut DocumentReader,
) -> Result<Option<Document>> {
    let comparison = match (gold.read()?, predictions.read()?) {
        (Some(mut document), Some(predicted)) => {
            document.take_predictions(predicted)?;
            return Ok(Some(document));
        }
        (None, None) => {
            predictions.notes.warn();
            return Ok(None);
        }
        (Some(_), None) => "fewer",
        (None, Some(_)) => "more",
    };
    let problem = format!(
        "has {comparison} texts than {}; both must hold the same",
        gold.path.display()
    );
    Err(Error::in_file(&predictions.path, problem))
}

//! The tokens of any file of labels, one at a time.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result};

use crate::annotations::DocumentReader;
use crate::notes::{Notes, Oddity};
use crate::rows::{Request, RowRole};
use crate::source::Source;
use crate::tagged::TaggedToken;
use crate::tags::Tag;

/// Reads a file a token at a time, in flat memory. At the end it warns of whatever was odd.
pub struct TokenReader<'a> {
    source: Source<'a>,
    /// Another file of the same documents, whose labels are the predictions.
    predictions: Option<Box<DocumentReader<'a>>>,
    path: PathBuf,
    queued: VecDeque<TaggedToken>,
    ignored_types: Vec<String>,
    is_empty: bool,
}

impl<'a> TokenReader<'a> {
    /// Reads a source that was opened for `request`.
    pub fn new(source: Source<'a>, request: &Request) -> Self {
        // `B-O` is a slip for `O`.
        let mut ignored_types = [&request.columns.ignore_types[..], &["O".to_owned()]].concat();
        let path = match &source {
            Source::Rows(rows) => {
                ignored_types.extend(rows.ignores_other().then(|| "OTH".to_owned()));
                rows.layout().path().to_owned()
            }
            Source::Documents(documents) => documents.path.clone(),
        };
        Self {
            source,
            predictions: None,
            path,
            queued: VecDeque::new(),
            ignored_types,
            is_empty: true,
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
    pub(crate) fn markers(&self) -> u64 {
        match &self.source {
            Source::Rows(rows) => rows.markers,
            Source::Documents(_) => 0,
        }
    }

    fn notes(&mut self) -> &mut Notes {
        match &mut self.source {
            Source::Rows(rows) => &mut rows.notes,
            Source::Documents(documents) => &mut documents.notes,
        }
    }

    pub(crate) fn oddities(&mut self) -> BTreeMap<Oddity, u64> {
        self.notes().counts()
    }

    /// The next token, or `None` at the end. A file with no tokens is an error.
    pub fn read(&mut self) -> Result<Option<TaggedToken>> {
        while self.queued.is_empty() && self.fill()? {}
        let Some(mut token) = self.queued.pop_front() else {
            if self.is_empty {
                return Err(Error::in_file(
                    &self.path,
                    "holds no tokens; give a token and its tag on each line",
                ));
            }
            self.notes().warn();
            return Ok(None);
        };
        self.is_empty = false;
        for tag in [&mut token.tag, &mut token.predicted].into_iter().flatten() {
            if self.ignored_types.contains(&tag.kind) {
                *tag = Tag::OUTSIDE;
                let path = self.path.clone();
                self.notes().add(Oddity::IgnoredTag, &path, token.line);
            }
        }
        Ok(Some(token))
    }

    /// Reads one row or document, and says whether there was one.
    fn fill(&mut self) -> Result<bool> {
        let documents = match &mut self.source {
            Source::Rows(rows) => {
                let Some(row) = rows.read()? else {
                    return Ok(false);
                };
                if let RowRole::Token(token) = row.role {
                    self.queued.push_back(token);
                }
                return Ok(true);
            }
            Source::Documents(documents) => documents,
        };
        let mut document = documents.read()?;
        if let Some(predictions) = &mut self.predictions {
            match (&mut document, predictions.read()?) {
                (Some(gold), Some(predicted)) => gold.take_predictions(predicted)?,
                (None, None) => predictions.notes.warn(),
                (gold, _) => {
                    let count = if gold.is_some() { "fewer" } else { "more" };
                    let problem = format!(
                        "has {count} texts than {}; both must hold the same",
                        self.path.display()
                    );
                    return Err(Error::in_file(&predictions.path, problem));
                }
            }
        }
        let Some(document) = document else {
            return Ok(false);
        };
        self.queued.extend(documents.tokens_of(&document));
        Ok(true)
    }
}

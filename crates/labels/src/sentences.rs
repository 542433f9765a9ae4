//! Reads gold and predicted entities side by side, a sentence at a time.

use std::path::PathBuf;

use phrasemark_io::{Lines, Result};
use phrasemark_runtime::Span;

use crate::columns::Columns;
use crate::evaluate::{request, request_for_predictions, score_two_sources};
use crate::evaluation::ScoreOptions;
use crate::request::{Request, Wanted};
use crate::source::Source;
use crate::tags::{Tag, spans};

/// Where some tags are read from.
pub enum TagSource<'a> {
    /// A file, or a folder of brat's files.
    Path(PathBuf),
    /// An open stream.
    Lines(Box<Lines<'a>>),
}

impl<'a> TagSource<'a> {
    fn open(self, request: &Request) -> Result<Source<'a>> {
        match self {
            Self::Path(path) => Source::open(&path, request),
            Self::Lines(lines) => Source::new(*lines, request),
        }
    }
}

/// A sentence with its gold and its predicted entities.
#[derive(Clone, Debug, Default)]
pub struct ScoredSentence {
    /// The line of its first token in the gold file.
    pub line: u64,
    /// Its document, from 0.
    pub document: usize,
    /// Its tokens.
    pub tokens: Vec<String>,
    /// The gold entities.
    pub gold: Vec<Span>,
    /// The predicted entities.
    pub predicted: Vec<Span>,
}

/// A sentence whose tags are still being read.
#[derive(Default)]
struct Tagged {
    sentence: ScoredSentence,
    gold: Vec<Tag>,
    predicted: Vec<Tag>,
}

/// Reads two sources as [`Evaluation::open_apart`](crate::Evaluation::open_apart) does, with its checks.
pub fn read_sentences<'a>(
    gold: TagSource<'a>,
    predicted: TagSource<'a>,
    columns: &Columns,
) -> Result<Vec<ScoredSentence>> {
    let options = ScoreOptions {
        columns: columns.clone(),
        ..ScoreOptions::default()
    };
    let gold = gold.open(&request(&options, Wanted::Gold))?;
    let predicted = predicted.open(&request_for_predictions(&options, &gold))?;
    let mut sentences: Vec<Tagged> = Vec::new();
    score_two_sources(gold, predicted, &options, &mut |token, predicted| {
        if token.starts_sentence || sentences.is_empty() {
            let sentence = ScoredSentence {
                line: token.line,
                document: token.document,
                ..ScoredSentence::default()
            };
            sentences.push(Tagged {
                sentence,
                ..Tagged::default()
            });
        }
        if let Some(tagged) = sentences.last_mut() {
            tagged.sentence.tokens.push(token.text.clone());
            tagged.gold.push(token.tag.clone().unwrap_or(Tag::OUTSIDE));
            tagged
                .predicted
                .push(predicted.cloned().unwrap_or(Tag::OUTSIDE));
        }
    })?;
    let finish = |tagged: Tagged| ScoredSentence {
        gold: spans(&tagged.gold),
        predicted: spans(&tagged.predicted),
        ..tagged.sentence
    };
    Ok(sentences.into_iter().map(finish).collect())
}

//! Reads gold tags and predictions from files, and scores them.

use std::path::Path;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};

use crate::evaluation::{Evaluation, ScoreOptions};
use crate::request::{Request, Wanted};
use crate::scorer::{ScoredTag, Scorer};
use crate::source::Source;
use crate::tagged::TaggedToken;
use crate::tags::Tag;
use crate::tokens::TokenReader;

/// Is called with each gold token and its predicted tag.
type Visitor<'a> = &'a mut dyn FnMut(&TaggedToken, Option<&Tag>);

impl Evaluation {
    /// Scores a file that has both the gold tags and the predicted ones, in flat memory.
    pub fn read(lines: Lines, options: &ScoreOptions) -> Result<Self> {
        let request = request(options, Wanted::Both);
        let reader = TokenReader::new(Source::new(lines, &request)?, &request);
        score_one_reader(reader, options, &mut |_, _| {})
    }

    /// Scores two files that hold the same tokens or texts, each with its own labels.
    pub fn read_apart<'a>(
        gold: Lines<'a>,
        predicted: Lines<'a>,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let gold = Source::new(gold, &request(options, Wanted::Gold))?;
        let predicted = Source::new(predicted, &request_for_predictions(options, &gold))?;
        score_two_sources(gold, predicted, options, &mut |_, _| {})
    }

    /// As [`read_apart`](Self::read_apart), from files or folders of brat's files.
    pub fn open_apart(gold: &Path, predicted: &Path, options: &ScoreOptions) -> Result<Self> {
        let gold = Source::open(gold, &request(options, Wanted::Gold))?;
        let predicted = Source::open(predicted, &request_for_predictions(options, &gold))?;
        score_two_sources(gold, predicted, options, &mut |_, _| {})
    }
}

pub(crate) fn request(options: &ScoreOptions, wanted: Wanted) -> Request {
    Request {
        raw_outside: options.raw_outside.clone(),
        ..Request::new(&options.columns, wanted)
    }
}

/// The request for a file of predictions that goes with `gold`.
pub(crate) fn request_for_predictions(options: &ScoreOptions, gold: &Source) -> Request {
    let mut request = request(options, Wanted::Predicted);
    if let Source::Rows(rows) = gold {
        request.gold_file = Some(rows.tag_positions());
    }
    request
}

/// Scores a reader whose tokens have both tags.
fn score_one_reader(
    mut reader: TokenReader,
    options: &ScoreOptions,
    visit: Visitor,
) -> Result<Evaluation> {
    let path = reader.path().to_owned();
    let mut scorer = Scorer::new(options);
    while let Some(token) = reader.read()? {
        if token.starts_sentence {
            scorer.end_sentence();
        }
        visit(&token, token.predicted.as_ref());
        let gold = ScoredTag::new(token.tag, &path, token.line);
        let predicted = ScoredTag::new(token.predicted, &path, token.line);
        scorer.add(gold, predicted);
    }
    scorer.finish(reader.document_markers())
}

pub(crate) fn score_two_sources<'a>(
    gold: Source<'a>,
    predicted: Source<'a>,
    options: &ScoreOptions,
    visit: Visitor,
) -> Result<Evaluation> {
    let request = request(options, Wanted::Gold);
    let gold_has_documents = matches!(gold, Source::Documents(_));
    let gold = TokenReader::new(gold, &request);
    let unread_column = match predicted {
        // Spans are compared as text, since each file's spans would split its tokens differently.
        Source::Documents(documents) if gold_has_documents => {
            return score_one_reader(gold.with_predictions(documents), options, visit);
        }
        Source::Rows(ref rows) if options.columns.predicted.is_none() => rows.later_tag_column(),
        _ => None,
    };
    let predicted = TokenReader::new(predicted, &request);
    let predicted_path = predicted.path().to_owned();
    let evaluation = score_two_readers(gold, predicted, options, visit)?;

    let is_copy_of_gold = evaluation.right_tags == evaluation.tokens;
    if is_copy_of_gold && let Some(index) = unread_column {
        let problem = format!(
            "the column that was read is a copy of the gold tags, and column {} holds tags too; \
             name the predictions with --pred-column",
            index + 1
        );
        return Err(Error::in_file(predicted_path, problem));
    }
    Ok(evaluation)
}

fn score_two_readers(
    mut gold_reader: TokenReader,
    mut predicted_reader: TokenReader,
    options: &ScoreOptions,
    visit: Visitor,
) -> Result<Evaluation> {
    let mut scorer = Scorer::new(options);
    loop {
        let next_gold = gold_reader.read()?;
        let next_predicted = predicted_reader.read()?;
        let gold_path = gold_reader.path();
        let predicted_path = predicted_reader.path();
        match (next_gold, next_predicted) {
            (None, None) => return scorer.finish(gold_reader.document_markers()),
            (Some(gold), Some(predicted)) if is_same_token(&gold, &predicted) => {
                if gold.starts_sentence {
                    scorer.end_sentence();
                }
                visit(&gold, predicted.tag.as_ref());
                scorer.add(
                    ScoredTag::new(gold.tag, gold_path, gold.line),
                    ScoredTag::new(predicted.tag, predicted_path, predicted.line),
                );
            }
            (gold, predicted) => return Err(mismatch(gold_path, gold, predicted_path, predicted)),
        }
    }
}

fn is_same_token(gold: &TaggedToken, predicted: &TaggedToken) -> bool {
    gold.text == predicted.text && gold.starts_sentence == predicted.starts_sentence
}

/// The error for the first token at which two files differ.
fn mismatch(
    gold_path: &Path,
    gold: Option<TaggedToken>,
    predicted_path: &Path,
    predicted: Option<TaggedToken>,
) -> Error {
    let breaks_differ = match (&gold, &predicted) {
        (Some(gold), Some(predicted)) => gold.starts_sentence != predicted.starts_sentence,
        _ => false,
    };
    let describe = |token: &Option<TaggedToken>| match token {
        None => "no more tokens".into(),
        Some(token) if breaks_differ && token.starts_sentence => "a new sentence".into(),
        Some(token) => excerpt(&token.text),
    };
    let gold_location = match &gold {
        Some(token) => format!("{}:{}", gold_path.display(), token.line),
        None => gold_path.display().to_string(),
    };
    let problem = format!(
        "has {} where {gold_location} has {}; both files must hold the same tokens and sentences",
        describe(&predicted),
        describe(&gold)
    );
    Error::Input {
        path: predicted_path.into(),
        line: predicted.map(|token| token.line),
        problem,
    }
}

//! Scores files of predictions, and prints the result as conlleval does.

use std::fmt;
use std::path::Path;

use phrasemark_io::{Error, Lines, Result, excerpt};

use crate::score::percent;
use crate::scorer::Scorer;
use crate::{Columns, Counts, Request, Scheme, Score, Source, TaggedToken, TokenReader, Wanted};

/// What becomes of an entity whose tags break the scheme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// It counts, as in conlleval and in seqeval's default mode.
    #[default]
    Conlleval,
    /// It does not, as in seqeval's strict mode.
    Strict,
}

/// How to read and score predictions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScoreOptions {
    /// The mode.
    pub mode: Mode,
    /// By default it is told from the gold tags.
    pub scheme: Option<Scheme>,
    /// If tags are bare types, each token an entity of its own: the tag that stands for none.
    pub raw_outside: Option<String>,
    /// How to read the files.
    pub columns: Columns,
}

impl ScoreOptions {
    fn request(&self, wanted: Wanted) -> Request {
        Request {
            raw_outside: self.raw_outside.clone(),
            ..Request::new(&self.columns, wanted)
        }
    }

    /// The request for a file of predictions that goes with `gold`.
    fn request_beside(&self, gold: &Source) -> Request {
        let mut request = self.request(Wanted::Predicted);
        if let Source::Rows(rows) = gold {
            request.gold = Some(rows.schema.clone());
        }
        request
    }
}

/// What conlleval reports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Rows read. As in conlleval, a `-DOCSTART-` row counts as a token with the right tag.
    pub tokens: u64,
    /// Rows whose two tags are equal.
    pub right_tags: u64,
    /// The entities.
    pub score: Score,
    /// The mode.
    pub mode: Mode,
    /// The scheme that the tags were held to.
    pub scheme: Scheme,
    /// Moves that the scheme forbids, in the gold tags and in the predicted ones.
    pub illegal: [u64; 2],
}

impl Evaluation {
    /// Scores a file that has both the gold tags and the predicted ones, in flat memory.
    pub fn read(lines: Lines, options: &ScoreOptions) -> Result<Self> {
        let request = options.request(Wanted::Both);
        Self::of_one(
            TokenReader::new(Source::new(lines, &request)?, &request),
            options,
        )
    }

    /// Scores two files that hold the same tokens or texts, each with its own labels.
    pub fn read_apart<'a>(
        gold: Lines<'a>,
        predicted: Lines<'a>,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let gold = Source::new(gold, &options.request(Wanted::Gold))?;
        let predicted = Source::new(predicted, &options.request_beside(&gold))?;
        Self::of_two(gold, predicted, options)
    }

    /// As [`read_apart`](Self::read_apart), from files or folders of brat's files.
    pub fn open_apart(gold: &Path, predicted: &Path, options: &ScoreOptions) -> Result<Self> {
        let gold = Source::open(gold, &options.request(Wanted::Gold))?;
        let predicted = Source::open(predicted, &options.request_beside(&gold))?;
        Self::of_two(gold, predicted, options)
    }

    fn of_one(mut reader: TokenReader, options: &ScoreOptions) -> Result<Self> {
        let mut scorer = Scorer::new(options, reader.path(), reader.path());
        while let Some(mut token) = reader.read()? {
            let predicted = TaggedToken {
                tag: token.predicted.take(),
                ..token.clone()
            };
            scorer.add(token, predicted);
        }
        scorer.finish(reader.markers())
    }

    fn of_two<'a>(gold: Source<'a>, predicted: Source<'a>, options: &ScoreOptions) -> Result<Self> {
        let request = options.request(Wanted::Gold);
        let later_column = match predicted {
            // Spans are compared as text, since each file's own would cut the tokens in its own places.
            Source::Documents(documents) if matches!(gold, Source::Documents(_)) => {
                return Self::of_one(
                    TokenReader::new(gold, &request).with_predictions(documents),
                    options,
                );
            }
            Source::Documents(_) => None,
            Source::Rows(ref rows) => rows
                .schema
                .later_tag_column()
                .filter(|_| options.columns.predicted.is_none()),
        };
        let mut gold = TokenReader::new(gold, &request);
        let mut predicted = TokenReader::new(predicted, &request);
        let mut scorer = Scorer::new(options, gold.path(), predicted.path());
        loop {
            match (gold.read()?, predicted.read()?) {
                (None, None) => break,
                (Some(ours), Some(theirs))
                    if ours.text == theirs.text
                        && ours.starts_sentence == theirs.starts_sentence =>
                {
                    scorer.add(ours, theirs);
                }
                (ours, theirs) => return Err(drift(gold.path(), ours, predicted.path(), theirs)),
            }
        }
        let evaluation = scorer.finish(gold.markers())?;
        let is_copy = evaluation.right_tags == evaluation.tokens;
        if let Some(column) = later_column.filter(|_| is_copy) {
            let problem = format!(
                "the column that was read is a copy of the gold tags, and column {column} holds tags too; name the \
                 predictions with --pred-column"
            );
            return Err(Error::in_file(predicted.path(), problem));
        }
        Ok(evaluation)
    }

    /// The share of right tags, in percent.
    pub fn accuracy(&self) -> f64 {
        percent(self.right_tags, self.tokens)
    }

    /// The rows of a LaTeX table, as `conlleval -l` prints them, but that the header's formula is
    /// closed and types are escaped, so that they compile.
    pub fn latex(&self) -> String {
        let escape = |c: char| match c {
            '\\' | '^' | '~' | '[' | '*' | '<' | '>' | '|' => format!("{{\\char{}}}", c as u32),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            _ => c.into(),
        };
        let row = |kind: &str, counts: Counts| {
            let kind: String = kind.chars().map(escape).collect();
            format!(
                "{kind:7} &  {:6.2}\\% & {:6.2}\\% & {:6.2} \\\\",
                counts.precision(),
                counts.recall(),
                counts.f1()
            )
        };
        let kinds: String = self
            .score
            .kinds
            .iter()
            .map(|(kind, counts)| format!("\n{}", row(kind, *counts)))
            .collect();
        let overall = row("Overall", self.score.total());
        format!(
            "        & Precision &  Recall  & F$_{{\\beta=1}}$ \\\\\\hline{kinds}\\hline\n{overall}\\hline\n"
        )
    }
}

/// The error for the first place at which two files differ.
fn drift(
    gold_path: &Path,
    gold: Option<TaggedToken>,
    path: &Path,
    predicted: Option<TaggedToken>,
) -> Error {
    let breaks_differ = gold
        .as_ref()
        .zip(predicted.as_ref())
        .is_some_and(|(a, b)| a.starts_sentence != b.starts_sentence);
    let show = |token: &Option<TaggedToken>| match token {
        None => "no more tokens".into(),
        Some(token) if breaks_differ && token.starts_sentence => "a new sentence".into(),
        Some(token) => excerpt(&token.text),
    };
    let gold_line = gold
        .as_ref()
        .map(|token| format!(":{}", token.line))
        .unwrap_or_default();
    let problem = format!(
        "has {} where {}{gold_line} has {}; both files must hold the same tokens and sentences",
        show(&predicted),
        gold_path.display(),
        show(&gold)
    );
    Error::Input {
        path: path.into(),
        line: predicted.map(|token| token.line),
        problem,
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shares = |counts: Counts| {
            format!(
                "precision: {:6.2}%; recall: {:6.2}%; FB1: {:6.2}",
                counts.precision(),
                counts.recall(),
                counts.f1()
            )
        };
        let total @ Counts {
            gold,
            found,
            correct,
        } = self.score.total();
        writeln!(
            f,
            "processed {} tokens with {gold} phrases; found: {found} phrases; correct: {correct}.",
            self.tokens
        )?;
        writeln!(f, "accuracy: {:6.2}%; {}", self.accuracy(), shares(total))?;
        self.score.kinds.iter().try_for_each(|(kind, counts)| {
            writeln!(f, "{kind:>17}: {}  {}", shares(*counts), counts.found)
        })
    }
}

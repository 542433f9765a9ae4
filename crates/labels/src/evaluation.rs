//! Scores files of predictions, and prints the result as conlleval does.

use std::fmt;
use std::path::Path;

use phrasemark_io::{Error, Lines, Result, excerpt};

use crate::score::percent;
use crate::table::Table;
use crate::tags::{Place, Tag, spans};
use crate::{Columns, Counts, Scheme, Score};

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
    /// The columns. In a file with both tags, the predicted one is the column of tags.
    pub columns: Columns,
}

impl ScoreOptions {
    fn read<const TAGS: usize>(&self, lines: Lines) -> Result<Table<TAGS>> {
        Table::read(lines, &self.columns, &|text| match &self.raw_outside {
            Some(outside) if text == outside || text == "O" => Some(Tag::OUTSIDE),
            Some(_) => Some(Tag { place: Place::Begin, kind: text.into(), bilou: false }),
            None => Tag::parse(text),
        })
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

/// A sentence's first line, and its gold and predicted tags.
type Scored<'a> = (u64, [&'a [Tag]; 2]);

impl Evaluation {
    /// Scores a file whose last two columns are the gold tag and the predicted one.
    pub fn read(lines: Lines, options: &ScoreOptions) -> Result<Self> {
        let table = options.read::<2>(lines)?;
        let sentences = table.rows.iter().map(|rows| (rows.line, rows.tags.each_ref().map(|tags| &tags[..])));
        Self::of(table.markers, &sentences.collect::<Vec<_>>(), [&table.path; 2], options)
    }

    /// Scores two files that hold the same tokens, each with its own tags.
    pub fn read_apart(gold: Lines, predicted: Lines, options: &ScoreOptions) -> Result<Self> {
        let (gold, predicted) = (options.read::<1>(gold)?, options.read::<1>(predicted)?);
        let remedy = "both files must hold the same tokens and sentences";
        if let Some((ours, theirs)) = gold.rows.iter().zip(&predicted.rows).find(|(a, b)| a.tokens != b.tokens) {
            let same = ours.tokens.iter().zip(&theirs.tokens).take_while(|(a, b)| a == b).count();
            let show = |tokens: &[String]| tokens.get(same).map_or("a sentence's end".into(), |token| excerpt(token));
            let (found, wanted, line) = (show(&theirs.tokens), show(&ours.tokens), ours.line + same as u64);
            let problem = format!("has {found} where {}:{line} has {wanted}; {remedy}", gold.path.display());
            return Err(Error::at_line(&predicted.path, theirs.line + same as u64, problem));
        }
        if gold.rows.len() != predicted.rows.len() {
            let (found, wanted) = (predicted.rows.len(), gold.rows.len());
            let problem = format!("has {found} sentences where {} has {wanted}; {remedy}", gold.path.display());
            return Err(Error::in_file(&predicted.path, problem));
        }
        let sentences = gold.rows.iter().zip(&predicted.rows).map(|(a, b)| (a.line, [&a.tags[0][..], &b.tags[0][..]]));
        Self::of(gold.markers, &sentences.collect::<Vec<_>>(), [&gold.path, &predicted.path], options)
    }

    fn of(markers: u64, sentences: &[Scored], paths: [&Path; 2], options: &ScoreOptions) -> Result<Self> {
        let (mode, scheme) =
            (options.mode, options.scheme.unwrap_or_else(|| Scheme::of(sentences.iter().map(|(_, tags)| tags[0]))));
        let mut all =
            Self { tokens: markers, right_tags: markers, score: Score::default(), mode, scheme, illegal: [0; 2] };
        for (line, both @ [gold, predicted]) in sentences {
            for ((tags, path), illegal) in both.iter().zip(paths).zip(&mut all.illegal) {
                *illegal += scheme.illegal(tags);
                if let Some(at) = tags.iter().position(|tag| mode == Mode::Strict && !scheme.has(tag)) {
                    let problem = format!(
                        "has a tag that {scheme} lacks; give both columns one scheme, and name it with --scheme"
                    );
                    return Err(Error::at_line(path, line + at as u64, problem));
                }
            }
            all.tokens += gold.len() as u64;
            all.right_tags += gold.iter().zip(*predicted).filter(|(a, b)| a == b).count() as u64;
            let [gold, predicted] =
                both.map(|tags| if mode == Mode::Strict { scheme.strict_spans(tags) } else { spans(tags) });
            all.score.add(&gold, &predicted);
        }
        Ok(all)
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
            format!("{kind:7} &  {:6.2}\\% & {:6.2}\\% & {:6.2} \\\\", counts.precision(), counts.recall(), counts.f1())
        };
        let kinds: String = self.score.kinds.iter().map(|(kind, counts)| format!("\n{}", row(kind, *counts))).collect();
        let overall = row("Overall", self.score.total());
        format!("        & Precision &  Recall  & F$_{{\\beta=1}}$ \\\\\\hline{kinds}\\hline\n{overall}\\hline\n")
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
        let total @ Counts { gold, found, correct } = self.score.total();
        writeln!(
            f,
            "processed {} tokens with {gold} phrases; found: {found} phrases; correct: {correct}.",
            self.tokens
        )?;
        writeln!(f, "accuracy: {:6.2}%; {}", self.accuracy(), shares(total))?;
        self.score
            .kinds
            .iter()
            .try_for_each(|(kind, counts)| writeln!(f, "{kind:>17}: {}  {}", shares(*counts), counts.found))
    }
}

//! Scores files of predictions, and prints the result as conlleval does.

use std::fmt;

use phrasemark_io::{Error, Lines, Result, excerpt};

use crate::Score;
use crate::conll::Table;
use crate::score::percent;
use crate::tags::{Tag, spans};

/// What conlleval reports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Rows read. As in conlleval, a `-DOCSTART-` row counts as a token with the right tag.
    pub tokens: u64,
    /// Rows whose two tags are equal.
    pub right_tags: u64,
    /// The entities.
    pub score: Score,
}

impl Evaluation {
    /// Scores a file whose last two columns are the gold tag and the predicted one.
    pub fn read(lines: Lines) -> Result<Self> {
        let table = Table::<2>::read(lines)?;
        Ok(Self::of(table.markers, table.rows.iter().map(|rows| (&rows.tags[0], &rows.tags[1]))))
    }

    /// Scores two files that hold the same tokens, each with its tags in its last column.
    pub fn read_apart(gold: Lines, predicted: Lines) -> Result<Self> {
        let (gold, predicted) = (Table::<1>::read(gold)?, Table::<1>::read(predicted)?);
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
        Ok(Self::of(gold.markers, gold.rows.iter().zip(&predicted.rows).map(|(a, b)| (&a.tags[0], &b.tags[0]))))
    }

    fn of<'a>(markers: u64, sentences: impl Iterator<Item = (&'a Vec<Tag>, &'a Vec<Tag>)>) -> Self {
        let mut evaluation = Self { tokens: markers, right_tags: markers, score: Score::default() };
        for (gold, predicted) in sentences {
            evaluation.tokens += gold.len() as u64;
            evaluation.right_tags += gold.iter().zip(predicted).filter(|(a, b)| a == b).count() as u64;
            evaluation.score.add(&spans(gold), &spans(predicted));
        }
        evaluation
    }

    /// The share of right tags, in percent.
    pub fn accuracy(&self) -> f64 {
        percent(self.right_tags, self.tokens)
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shares = |counts: crate::Counts| {
            format!(
                "precision: {:6.2}%; recall: {:6.2}%; FB1: {:6.2}",
                counts.precision(),
                counts.recall(),
                counts.f1()
            )
        };
        let total = self.score.total();
        let crate::Counts { gold, found, correct } = total;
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

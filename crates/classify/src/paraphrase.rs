//! Paraphrase identification from sums of vectors (Yin and Schütze 2014, section 4.2).

use std::path::{Path, PathBuf};

use phrasemark_corpus::{Item, Lexicon, tokenise};
use phrasemark_io::{Error, Line, Lines, Result, excerpt};
use phrasemark_vectors::Lookup;

use crate::logistic::{Features, Outcome, Problem, Split};

/// Folds of the training set that choose the regularisation.
const FOLDS: usize = 5;

/// Two sentences, and whether they mean the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pair {
    /// The sentences' two ids, or else the pair's number in its file.
    pub id: String,
    /// As written.
    pub sentences: [String; 2],
    /// The label.
    pub same: bool,
}

impl Pair {
    /// Whether either sentence holds one of a lexicon's phrases.
    pub(crate) fn holds_phrase(&self, lexicon: &Lexicon) -> bool {
        self.sentences
            .iter()
            .any(|sentence| lexicon.find(&tokenise(sentence)).iter().any(|item| matches!(item, Item::Phrase(..))))
    }
}

/// A file of pairs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pairs {
    /// The name that messages use.
    pub path: PathBuf,
    /// The pairs.
    pub pairs: Vec<Pair>,
}

impl Pairs {
    /// Reads MSRP's layout: a label, two ids and two sentences, or the same with no ids.
    ///
    /// Only tabs part the columns. Quotes are text, since MSRP's are not balanced.
    pub fn read(mut lines: Lines) -> Result<Self> {
        let (mut pairs, mut width) = (Vec::new(), None);
        while let Some(line) = lines.read()? {
            let fields: Vec<&str> = line.text.trim_end().split('\t').map(str::trim).collect();
            let is_header = width.is_none()
                && ["quality", "label", "gold"]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(fields[0].trim_matches('"')));
            if fields != [""] {
                let width = *width.get_or_insert(fields.len());
                pairs.extend((!is_header).then(|| parse(line, &fields, width, pairs.len())).transpose()?);
            }
        }
        if pairs.is_empty() {
            return Err(Error::in_file(
                lines.path(),
                "holds no pairs; each is a line with a label and two sentences, with tabs between",
            ));
        }
        Ok(Self { path: lines.path().into(), pairs })
    }

    /// Only the pairs that hold a phrase, as the paper has them.
    pub fn with_phrases(&self, lexicon: &Lexicon) -> Self {
        Self {
            path: self.path.clone(),
            pairs: self.pairs.iter().filter(|pair| pair.holds_phrase(lexicon)).cloned().collect(),
        }
    }
}

fn parse(line: Line, fields: &[&str], width: usize, before: usize) -> Result<Pair> {
    const LAYOUT: &str =
        "a row is a label, two ids if any, and two sentences, with tabs (not commas or semicolons) between";
    let (id, first, second) = match *fields {
        _ if fields.len() != width => {
            return Err(line.error(format!("has {} columns where the first row has {width}; {LAYOUT}", fields.len())));
        }
        [_, left, right, first, second] => (format!("{left}/{right}"), first, second),
        [_, first, second] => ((before + 1).to_string(), first, second),
        _ => {
            return Err(line.error(format!("has {} columns; {LAYOUT}. Remove the line if it is a title", fields.len())));
        }
    };
    let same = match &*fields[0].trim_matches('"').to_lowercase() {
        "1" | "1.0" | "true" | "yes" => true,
        "0" | "0.0" | "false" | "no" => false,
        _ => return Err(line.error(format!("the label {} is neither 1 nor 0; {LAYOUT}", excerpt(fields[0])))),
    };
    if first.is_empty() {
        return Err(line.error(format!("its first sentence is empty; {LAYOUT}")));
    }
    Ok(Pair { id, sentences: [first.into(), second.into()], same })
}

/// The sum of a sentence's vectors. A phrase counts once, or as its two words if it has no vector.
pub(crate) fn sentence_vector(sentence: &str, lookup: &Lookup, lexicon: Option<&Lexicon>) -> Vec<f32> {
    let tokens = tokenise(sentence);
    let items = lexicon.map_or_else(|| (0..tokens.len()).map(Item::Word).collect(), |lexicon| lexicon.find(&tokens));
    let mut sum = vec![0.0; lookup.vectors().dim()];
    for item in items {
        let vectors = match (item, lookup.vector(&item.text(|at| &tokens[at]))) {
            (Item::Echo(..), _) => [None, None],
            (Item::Phrase(first, second), None) => [first, second].map(|at| lookup.vector(&tokens[at])),
            (_, vector) => [vector, None],
        };
        vectors
            .into_iter()
            .flatten()
            .for_each(|vector| sum.iter_mut().zip(&*vector).for_each(|(sum, value)| *sum += value));
    }
    sum
}

/// Predicts each pair of `test` from its two sentences' sums, joined.
///
/// With `export`, the rows are also written there for LIBLINEAR, under that stem.
pub fn classify_paraphrases(
    [train, test]: [&Pairs; 2],
    lookup: &Lookup,
    lexicon: Option<&Lexicon>,
    export: Option<&Path>,
) -> Result<Outcome> {
    let pairs = || train.pairs.iter().chain(&test.pairs);
    let row =
        |pair: &Pair| pair.sentences.iter().flat_map(|sentence| sentence_vector(sentence, lookup, lexicon)).collect();
    let (rows, known): (Vec<Vec<f32>>, _) = (pairs().map(row).collect(), train.pairs.len());
    for (set, rows) in [(train, &rows[..known]), (test, &rows[known..])] {
        if rows.iter().flatten().all(|value| *value == 0.0) {
            return Err(Error::unsuited(
                &set.path,
                "none of its words has a vector; check that the vectors are for this language",
            ));
        }
    }
    solve([train, test], rows, export)
}

/// `rows` has the features of each training pair, and then of each test pair.
pub(crate) fn solve([train, test]: [&Pairs; 2], rows: Vec<Vec<f32>>, export: Option<&Path>) -> Result<Outcome> {
    let (pairs, known) = (|| train.pairs.iter().chain(&test.pairs), train.pairs.len());
    let problem = Problem {
        features: Features::Dense(rows),
        labels: pairs().map(|pair| pair.same).collect(),
        balanced: false,
        source: &train.path,
    };
    // Each class is dealt round the folds, so that every fold has its share of both.
    let mut dealt: Vec<usize> = (0..known).collect();
    dealt.sort_by_key(|row| problem.labels[*row]);
    let part = |fold: usize, held: bool| {
        dealt.iter().enumerate().filter(|(at, _)| (at % FOLDS == fold) == held).map(|(_, row)| *row).collect()
    };
    let tuning: Vec<Split> =
        (0..FOLDS).map(|fold| Split { train: part(fold, false), test: part(fold, true) }).collect();
    problem.solve(
        &tuning,
        &Split { train: (0..known).collect(), test: (known..problem.labels.len()).collect() },
        export,
    )
}

//! Scores predicted labels, or a classifier.

use std::path::PathBuf;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use phrasemark_runtime::Classifier;
use phrasemark_texts::internal::{Counted, Need, align, read_both};
use phrasemark_texts::{Evaluation, Example, LabelledTexts, ReadOptions};
use rayon::prelude::*;

use super::inputs::{TextsInput, wanted_by};
use crate::workflows::environment::Environment;

/// Where the gold and the predicted labels come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum LabelPredictions {
    /// One file holds both, as [`ClassifyFile`](super::ClassifyFile) writes for a labelled file.
    WithGold(PathBuf),
    /// Two sets hold the same rows.
    Apart {
        /// The gold labels.
        gold: TextsInput,
        /// The predicted labels.
        predicted: TextsInput,
    },
    /// A classifier is run on labelled texts.
    OfClassifier {
        /// The classifier.
        classifier: Classifier,
        /// The texts, with their gold labels.
        gold: TextsInput,
    },
}

/// A request to score predicted labels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScoreLabels {
    /// The labels.
    pub predictions: LabelPredictions,
    /// How to read the gold labels. Only its `predicted_column` applies to a file of predictions.
    pub reading: ReadOptions,
    /// The gold label of texts that are out of scope, for which giving no label is right.
    pub none_label: Option<String>,
}

impl ScoreLabels {
    /// A request that detects the files' layouts.
    pub fn new(predictions: LabelPredictions) -> Self {
        Self {
            predictions,
            reading: ReadOptions::default(),
            none_label: None,
        }
    }

    /// Scores the labels.
    pub fn run(&self, environment: &Environment) -> Result<Evaluation> {
        let none_label = self.none_label.as_deref();
        environment.install(|| match &self.predictions {
            LabelPredictions::WithGold(file) => {
                let [gold, predicted] = read_both(environment.lines(file)?, &self.reading)?;
                evaluate(&gold, &align(&gold, &predicted)?, none_label)
            }
            LabelPredictions::Apart { gold, predicted } => {
                let gold = gold.load_gold(&self.reading, environment)?;
                evaluate(
                    &gold,
                    &predicted.load_answers(&self.reading, &gold, environment)?,
                    none_label,
                )
            }
            LabelPredictions::OfClassifier { classifier, gold } => {
                let gold = gold.load(
                    &self.reading,
                    &wanted_by(classifier, Need::Examples),
                    environment,
                )?;
                test_classifier(classifier, &gold, none_label)
            }
        })
    }
}

/// Runs a classifier on a set, and scores it.
pub(super) fn test_classifier(
    classifier: &Classifier,
    gold: &LabelledTexts,
    none_label: Option<&str>,
) -> Result<Evaluation> {
    warn_of_unanswerable(classifier, gold, none_label);
    let answer = |example: &Example| {
        let prediction = classifier.predict_texts(&example.texts);
        let prediction = prediction
            .map_err(|error| Error::at_line(&gold.path, example.line, error.to_string()))?;
        let mut labels: Vec<String> = prediction
            .labels()
            .iter()
            .map(|found| found.label.into())
            .collect();
        labels.sort();
        Ok(labels)
    };
    let answers: Vec<Vec<String>> = gold
        .examples
        .par_iter()
        .map(answer)
        .collect::<Result<_>>()?;
    evaluate(gold, &answers, none_label)
}

fn warn_of_unanswerable(classifier: &Classifier, gold: &LabelledTexts, none_label: Option<&str>) {
    let is_new = |label: &&String| {
        !classifier.labels().contains(label) && Some(label.as_str()) != none_label
    };
    let mut blank = Counted::default();
    let mut with_new_label = Counted::default();
    let mut first_new_label = None;
    for example in &gold.examples {
        if example.texts.iter().any(|text| text.trim().is_empty()) {
            blank.add(example.line);
        }
        if let Some(label) = example.labels.iter().find(is_new) {
            with_new_label.add(example.line);
            first_new_label.get_or_insert(label);
        }
    }
    blank.warn(&gold.path, "rows with an empty text, which get no label");
    if let Some(label) = first_new_label {
        let what = format!(
            "rows with a label that training did not have, such as {}, which count as wrong",
            excerpt(label)
        );
        with_new_label.warn(&gold.path, &what);
    }
}

/// The rows of a gold set that can be scored. Where each text has one label, a row with none cannot.
pub(in crate::workflows) fn scored_rows(
    gold: &LabelledTexts,
    none_label: Option<&str>,
) -> Result<Vec<usize>> {
    if let Some(label) = none_label
        && !gold.labels().iter().any(|known| known == label)
    {
        return Err(Error::Settings(format!(
            "--none-label is {}, which no row of {} has",
            excerpt(label),
            gold.path.display()
        )));
    }
    let is_multi_label = gold.is_multi_label();
    let mut unlabelled = Counted::default();
    let mut rows = Vec::with_capacity(gold.examples.len());
    for (row, example) in gold.examples.iter().enumerate() {
        if is_multi_label || !example.labels.is_empty() {
            rows.push(row);
        } else {
            unlabelled.add(example.line);
        }
    }
    if rows.is_empty() {
        return Err(Error::in_file(
            &gold.path,
            "has no gold labels; name their column with --label-column",
        ));
    }
    unlabelled.warn(&gold.path, "rows with no gold label, which are not scored");
    Ok(rows)
}

fn evaluate(
    gold: &LabelledTexts,
    answers: &[Vec<String>],
    none_label: Option<&str>,
) -> Result<Evaluation> {
    let rows = scored_rows(gold, none_label)?.into_iter();
    Ok(Evaluation::of(
        rows.map(|row| (&gold.examples[row].labels[..], &answers[row][..])),
        none_label,
    ))
}

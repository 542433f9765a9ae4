//! The labels that are learnt, and how much each row counts.

use std::collections::BTreeMap;

use phrasemark_io::internal::{excerpt, suggestion};
use phrasemark_io::{Error, Result};
use phrasemark_runtime::internal::classifier::{Choice, MAX_LABELS};
use phrasemark_texts::internal::Counted;
use phrasemark_texts::{Example, LabelledTexts};

use super::TextsUse;
use super::settings::{ClassWeights, ClassifierSettings};

/// With more rows than this, labels that hardly ever repeat are taken for ids or texts.
const FEW_ROWS: usize = 50;

/// The labels of the training rows, and after them those of any development rows.
pub(super) struct Targets {
    /// The labels, sorted.
    pub labels: Vec<String>,
    pub choice: Choice,
    /// Each row's labels, as indexes.
    pub rows: Vec<Vec<usize>>,
    /// The weight of each label.
    pub weights: Vec<f32>,
}

/// The examples that can be learnt from. The others are counted in a warning.
pub(super) fn usable(set: &LabelledTexts, choice: Choice, texts: TextsUse) -> Vec<&Example> {
    let mut blank = Counted::default();
    let mut unlabelled = Counted::default();
    let mut examples = Vec::new();
    for example in &set.examples {
        if texts != TextsUse::Context && example.texts.iter().any(|text| text.trim().is_empty()) {
            blank.add(example.line);
        } else if choice == Choice::One && example.labels.is_empty() {
            unlabelled.add(example.line);
        } else {
            examples.push(example);
        }
    }
    blank.warn(
        &set.path,
        "rows with an empty text, which are not learnt from",
    );
    unlabelled.warn(&set.path, "rows with no label, which are not learnt from");
    examples
}

impl Targets {
    /// `examples` are the usable ones of `set`.
    pub fn new(
        set: &LabelledTexts,
        examples: &[&Example],
        choice: Choice,
        settings: &ClassifierSettings,
    ) -> Result<Self> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for label in examples.iter().flat_map(|example| &example.labels) {
            *counts.entry(label).or_default() += 1;
        }
        check_labels(&counts, examples.len())
            .map_err(|problem| Error::in_file(&set.path, problem))?;
        warn_of_odd_labels(set, examples, &counts);
        let mut targets = Self {
            labels: counts.keys().map(|&label| label.into()).collect(),
            choice,
            rows: Vec::new(),
            weights: label_weights(&counts, examples.len(), choice, &settings.class_weights)?,
        };
        targets.rows = examples
            .iter()
            .map(|example| targets.indexes(example))
            .collect();
        Ok(targets)
    }

    /// The indexes of those of an example's labels that are learnt.
    pub fn indexes(&self, example: &Example) -> Vec<usize> {
        example
            .labels
            .iter()
            .filter_map(|label| self.labels.binary_search(label).ok())
            .collect()
    }

    /// The number of margins.
    pub fn outputs(&self) -> usize {
        self.choice.outputs(self.labels.len())
    }

    /// The label for which an output's margin is positive.
    fn label_of(&self, output: usize) -> usize {
        output + self.labels.len() - self.outputs()
    }

    /// Whether a row's margin should be positive.
    pub fn is_positive(&self, row: usize, output: usize) -> bool {
        self.rows[row].contains(&self.label_of(output))
    }

    /// How much a row counts towards an output.
    pub fn weight(&self, row: usize, output: usize) -> f32 {
        match self.choice {
            Choice::One => self.weights[self.rows[row][0]],
            Choice::Any if self.is_positive(row, output) => self.weights[output],
            Choice::Any => 1.0,
        }
    }
}

fn check_labels(counts: &BTreeMap<&str, usize>, rows: usize) -> Result<(), String> {
    match counts.keys().next() {
        None => Err(
            "has no row with both a text and a label; check --text-column and --label-column"
                .into(),
        ),
        Some(label) if counts.len() == 1 => Err(format!(
            "has only one class, {}, so nothing can be learnt; give examples of two or more, or \
             choose another column with --label-column",
            excerpt(label)
        )),
        Some(label)
            if counts.len() > MAX_LABELS
                || rows > FEW_ROWS
                    && 10 * counts.values().filter(|count| **count == 1).count()
                        > 9 * rows.max(counts.len()) =>
        {
            Err(format!(
                "has {} different labels in {rows} rows, such as {}, so they are no classes; choose \
             another column with --label-column",
                counts.len(),
                excerpt(label)
            ))
        }
        Some(_) => Ok(()),
    }
}

/// Warns of labels that are likely to be slips: lone ones, other cases of a label, and joined ones.
fn warn_of_odd_labels(set: &LabelledTexts, examples: &[&Example], counts: &BTreeMap<&str, usize>) {
    let mut lone = Counted::default();
    for example in examples {
        if example
            .labels
            .iter()
            .any(|label| counts[label.as_str()] == 1)
        {
            lone.add(example.line);
        }
    }
    lone.warn(&set.path, "rows with a label that no other row has");

    let path = set.path.display();
    let mut by_case = BTreeMap::new();
    let mut cases = counts
        .keys()
        .filter_map(|label| Some([by_case.insert(label.to_lowercase(), label)?, label]));
    if let Some([first, second]) = cases.next() {
        log::warn!(
            "{path}: the labels {} and {} differ only in case, and are learnt as two",
            excerpt(first),
            excerpt(second)
        );
    }
    for separator in [',', ';', '|'] {
        let is_joined = |label: &&&str| {
            label.contains(separator)
                && label
                    .split(separator)
                    .any(|part| counts.contains_key(part.trim()))
        };
        if let Some(label) = counts.keys().find(is_joined) {
            log::warn!(
                "{path}: {} is learnt as one label; if it is several, pass --label-separator '{separator}'",
                excerpt(label)
            );
        }
    }
}

fn label_weights(
    counts: &BTreeMap<&str, usize>,
    rows: usize,
    choice: Choice,
    weights: &ClassWeights,
) -> Result<Vec<f32>> {
    if let ClassWeights::Given(given) = weights
        && let Some(label) = given
            .keys()
            .find(|label| !counts.contains_key(label.as_str()))
    {
        return Err(Error::Settings(format!(
            "--class-weights names {}, which no training row has{}",
            excerpt(label),
            suggestion(label, counts.keys().copied())
        )));
    }
    let weight = |(label, &count): (&&str, &usize)| match (weights, choice) {
        (ClassWeights::None, _) => 1.0,
        (ClassWeights::Balanced, Choice::One) => rows as f32 / (counts.len() * count) as f32,
        (ClassWeights::Balanced, Choice::Any) => (rows - count).max(1) as f32 / count as f32,
        (ClassWeights::Given(given), _) => given.get(*label).map_or(1.0, |weight| *weight as f32),
    };
    Ok(counts.iter().map(weight).collect())
}

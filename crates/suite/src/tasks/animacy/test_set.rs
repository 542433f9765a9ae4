//! The rows of a corpus that are scored, and their scores.

use std::collections::BTreeMap;

use phrasemark_classify::{Form, Markable};
use phrasemark_report::internal::{Counts, Recorder, metric};
use phrasemark_report::{Key, Run};

use crate::tasks::record::percent;

/// A corpus's markables. Predictions have an entry for each, which is true for animate.
pub(super) struct TestSet {
    pub markables: Vec<Markable>,
    /// The indexes of equally many of each class. Accuracy is measured on these.
    pub balanced: Vec<usize>,
}

impl TestSet {
    /// Takes all of the smaller class, and as many of the larger at even steps through the corpus.
    pub fn new(markables: Vec<Markable>) -> Self {
        let (animate, inanimate): (Vec<usize>, Vec<usize>) =
            (0..markables.len()).partition(|row| markables[*row].animate);
        let per_class = animate.len().min(inanimate.len());
        let mut balanced = Vec::new();
        for class in [animate, inanimate] {
            balanced.extend((0..per_class).map(|index| class[index * class.len() / per_class]));
        }
        Self {
            markables,
            balanced,
        }
    }

    pub fn accuracy(&self, predictions: &[bool]) -> Option<f64> {
        self.accuracy_on(&self.balanced, predictions)
    }

    fn count_correct(&self, rows: &[usize], predictions: &[bool]) -> usize {
        let is_correct = |row: &&usize| predictions[**row] == self.markables[**row].animate;
        rows.iter().filter(is_correct).count()
    }

    fn accuracy_on(&self, rows: &[usize], predictions: &[bool]) -> Option<f64> {
        percent(self.count_correct(rows, predictions), rows.len())
    }

    /// Each form has a mix of classes of its own, so its score is the mean of the two classes' recalls.
    fn accuracy_of_form(&self, form: Form, predictions: &[bool]) -> Option<f64> {
        let (animate, inanimate): (Vec<usize>, Vec<usize>) = (0..self.markables.len())
            .filter(|row| self.markables[*row].form == form)
            .partition(|row| self.markables[*row].animate);
        let animate_recall = self.accuracy_on(&animate, predictions)?;
        let inanimate_recall = self.accuracy_on(&inanimate, predictions)?;
        Some(animate_recall.midpoint(inanimate_recall))
    }

    pub fn record(&self, key: &Key, run: Run, predictions: &[bool], recorder: &mut Recorder) {
        let mut documents = BTreeMap::<usize, Vec<usize>>::new();
        for &row in &self.balanced {
            documents
                .entry(self.markables[row].document)
                .or_default()
                .push(row);
        }
        let counts: Vec<Counts> = documents
            .values()
            .map(|rows| {
                Counts::of_answers(
                    rows.len() as u64,
                    self.count_correct(rows, predictions) as u64,
                )
            })
            .collect();
        recorder.push_counts(key.clone(), run, &counts);

        let forms = [
            ("pronouns", Form::Pronoun),
            ("other words", Form::Word),
            ("longer", Form::Longer),
        ];
        for (name, form) in forms {
            let key = key.with_metric(metric::ACCURACY_BY_FORM).within(name);
            recorder.push(key, run, self.accuracy_of_form(form, predictions));
        }
    }
}

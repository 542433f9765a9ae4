//! Whether a model's scores can be read as probabilities.

use serde::{Deserialize, Serialize};

use crate::row::Key;
use crate::summary::rounded;

/// Scores from 0 to 1 are cut into this many bins of equal width.
const BINS: usize = 10;

/// One prediction of a model.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    /// The model's confidence, from 0 to 1.
    pub score: f64,
    /// Whether the gold labels agree.
    pub is_correct: bool,
}

/// The predictions whose scores lie in one interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bin {
    pub predictions: u64,
    pub correct: u64,
    pub score_sum: f64,
}

impl Bin {
    /// In percent.
    pub fn mean_score(self) -> f64 {
        100.0 * self.score_sum / self.predictions as f64
    }

    /// In percent.
    pub fn share_correct(self) -> f64 {
        100.0 * self.correct as f64 / self.predictions as f64
    }
}

/// A system's predictions on one dataset, binned by their scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reliability {
    /// The row of its calibration error.
    pub(crate) key: Key,
    pub(crate) bins: [Bin; BINS],
}

impl Reliability {
    /// Bins one run's predictions.
    pub fn of(key: Key, predictions: &[Prediction]) -> Self {
        let mut bins = [Bin::default(); BINS];
        for prediction in predictions {
            let index = (prediction.score * BINS as f64) as usize;
            let bin = &mut bins[index.min(BINS - 1)];
            bin.predictions += 1;
            bin.correct += u64::from(prediction.is_correct);
            bin.score_sum += prediction.score;
        }
        for bin in &mut bins {
            bin.score_sum = rounded(bin.score_sum);
        }
        Self { key, bins }
    }

    /// The expected calibration error in points: the gap between each bin's mean score and its share
    /// of correct predictions, weighted by its size. `None` if there are no predictions.
    pub(crate) fn calibration_error(&self) -> Option<f64> {
        let mut gaps = 0.0;
        let mut predictions = 0.0;
        for bin in &self.bins {
            gaps += (bin.score_sum - bin.correct as f64).abs();
            predictions += bin.predictions as f64;
        }
        (predictions > 0.0).then(|| 100.0 * gaps / predictions)
    }

    /// Adds the predictions of another run.
    pub(crate) fn pool(&mut self, other: &Self) {
        for (bin, added) in self.bins.iter_mut().zip(&other.bins) {
            bin.predictions += added.predictions;
            bin.correct += added.correct;
            bin.score_sum = rounded(bin.score_sum + added.score_sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::CALIBRATION_ERROR;
    use crate::task::Task;

    fn binned(predictions: &[(f64, bool)]) -> Reliability {
        let key = Key::new(Task::Ner, "test", "tagger", CALIBRATION_ERROR);
        let predictions: Vec<Prediction> = predictions
            .iter()
            .map(|&(score, is_correct)| Prediction { score, is_correct })
            .collect();
        Reliability::of(key, &predictions)
    }

    #[test]
    fn the_error_weighs_each_bins_gap_by_its_size() {
        // One prediction is 25 points too sure, and three are 100 / 3 points too sure.
        let reliability = binned(&[(0.25, false), (1.0, true), (1.0, true), (1.0, false)]);
        assert_eq!(reliability.calibration_error(), Some(31.25));
        assert_eq!(
            binned(&[(0.5, true), (0.5, false)]).calibration_error(),
            Some(0.0)
        );
        assert_eq!(binned(&[]).calibration_error(), None);
    }

    #[test]
    fn pooling_two_runs_equals_binning_them_together() {
        let predictions = [(0.0, false), (0.75, true), (0.75, false), (1.0, true)];
        let mut pooled = binned(&predictions[..2]);
        pooled.pool(&binned(&predictions[2..]));
        assert_eq!(pooled, binned(&predictions));
    }
}

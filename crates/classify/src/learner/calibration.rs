//! Fits the line from margins to logits, on held-out rows.

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2};
use phrasemark_runtime::internal::classifier::{Calibration, Choice};

use super::targets::Targets;

/// The slope with nothing held out. A margin of 1 against −1 then gives odds of about 50 to 1.
const DEFAULT_SLOPE: f32 = 2.0;
const SLOPES: std::ops::Range<f32> = 0.1..30.0;
/// Each step of bisection halves the range of the slope's logarithm.
const BISECTIONS: usize = 12;

/// The margins of some rows, from models that never saw them.
pub(super) struct HeldOutMargins<'a> {
    pub targets: &'a Targets,
    pub rows: &'a [usize],
    /// Each row's margins.
    pub margins: &'a [Vec<f32>],
}

impl HeldOutMargins<'_> {
    pub fn calibrate(&self) -> Calibration {
        let default = Calibration {
            choice: self.targets.choice,
            slope: DEFAULT_SLOPE,
            intercept: 0.0,
        };
        match self.targets.choice {
            _ if self.rows.is_empty() => default,
            Choice::One => Calibration {
                slope: self.softmax_slope(),
                ..default
            },
            Choice::Any => self.platt().unwrap_or(default),
        }
    }

    /// The share of each row's label that is spread over all labels. As in Platt's method, it keeps a
    /// few rows with no mistake from giving certainty.
    fn smoothing(&self) -> f64 {
        1.0 / (self.rows.len() + 1) as f64
    }

    /// Temperature scaling. The loss is convex in the slope, so its derivative has one zero.
    fn softmax_slope(&self) -> f32 {
        let mut range = SLOPES;
        for _ in 0..BISECTIONS {
            let middle = (range.start * range.end).sqrt();
            if self.loss_derivative(middle) > 0.0 {
                range.end = middle;
            } else {
                range.start = middle;
            }
        }
        (range.start * range.end).sqrt()
    }

    /// The derivative of [`loss`](Self::loss) by the slope of a softmax.
    pub fn loss_derivative(&self, slope: f32) -> f64 {
        let calibration = Calibration {
            choice: Choice::One,
            slope,
            intercept: 0.0,
        };
        let mut derivative = 0.0;
        for (&row, margins) in self.rows.iter().zip(self.margins) {
            let scores = calibration.scores(margins.clone());
            let logits = calibration.logits(margins.clone());
            let weight = f64::from(self.targets.weight(row, 0));
            for (label, (score, logit)) in scores.into_iter().zip(logits).enumerate() {
                derivative += weight
                    * (f64::from(score) - self.target(row, label))
                    * f64::from(logit / slope);
            }
        }
        derivative
    }

    fn target(&self, row: usize, label: usize) -> f64 {
        let is_gold = f64::from(self.targets.rows[row].contains(&label));
        is_gold * (1.0 - self.smoothing()) + self.smoothing() / self.targets.labels.len() as f64
    }

    /// One logistic regression for all labels' margins, or `None` if they do not rise with the truth.
    fn platt(&self) -> Option<Calibration> {
        let outputs = self.targets.outputs();
        let values = self
            .margins
            .iter()
            .flatten()
            .map(|margin| f64::from(*margin));
        let margins =
            Array2::from_shape_vec((self.rows.len() * outputs, 1), values.collect()).ok()?;
        let truths = self
            .rows
            .iter()
            .flat_map(|&row| (0..outputs).map(move |output| self.targets.is_positive(row, output)));
        // An intercept would undo the class weights.
        let is_unweighted = self.targets.weights.iter().all(|weight| *weight == 1.0);
        let settings = LogisticRegression::new()
            .alpha(0.1)
            .with_intercept(is_unweighted);
        let model = settings
            .fit(&DatasetBase::new(margins, Array1::from_iter(truths)))
            .ok()?;
        // linfa's positive class is the more frequent one.
        let sign = if model.labels().pos.class { 1.0 } else { -1.0 };
        let slope = (sign * model.params()[0]) as f32;
        (slope >= SLOPES.start && slope.is_finite()).then(|| Calibration {
            choice: Choice::Any,
            slope,
            intercept: (sign * model.intercept()) as f32,
        })
    }

    /// The weighted cross-entropy of the calibrated scores.
    pub fn loss(&self, calibration: Calibration) -> f64 {
        let surprisal = |score: f32| -f64::from(score).max(1e-30).ln();
        let mut loss = 0.0;
        for (&row, margins) in self.rows.iter().zip(self.margins) {
            for (label, score) in calibration.scores(margins.clone()).into_iter().enumerate() {
                let term = match self.targets.choice {
                    Choice::One => self.target(row, label) * surprisal(score),
                    Choice::Any if self.targets.is_positive(row, label) => surprisal(score),
                    Choice::Any => surprisal(1.0 - score),
                };
                loss += f64::from(self.targets.weight(row, label)) * term;
            }
        }
        loss
    }

    /// The number of rows whose labels are all right.
    pub fn right_rows(&self, calibration: Calibration) -> usize {
        let is_right = |(row, margins): &(&usize, &Vec<f32>)| {
            let gold = &self.targets.rows[**row];
            let logits = calibration.logits(margins.to_vec());
            let mut logits_of_labels = logits.iter().enumerate();
            match self.targets.choice {
                Choice::One => logits_of_labels
                    .all(|(label, logit)| label == gold[0] || *logit < logits[gold[0]]),
                Choice::Any => {
                    logits_of_labels.all(|(label, logit)| gold.contains(&label) == (*logit >= 0.0))
                }
            }
        };
        self.rows.iter().zip(self.margins).filter(is_right).count()
    }
}

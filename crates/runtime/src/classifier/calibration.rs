//! Turns margins into probabilities.

/// No margin of a trained model comes near this. It keeps a hostile one's scores finite.
const MAX_LOGIT: f32 = 1e4;

/// How many labels a text has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Exactly one, so the scores sum to 1.
    One = 0,
    /// Any number, so each label has a score of its own.
    Any = 1,
}

impl Choice {
    /// The margins that a model of this many labels has. One margin decides between two labels, and
    /// is positive for the second.
    pub fn outputs(self, labels: usize) -> usize {
        if self == Self::One && labels == 2 {
            1
        } else {
            labels
        }
    }
}

/// A straight line from margins to logits, which was fitted on held-out texts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// Whether the logits go through a softmax, or each through the logistic function.
    pub choice: Choice,
    /// The line's slope.
    pub slope: f32,
    /// Its intercept, which a softmax ignores.
    pub intercept: f32,
}

impl Calibration {
    /// Each label's logit.
    pub fn logits(self, mut margins: Vec<f32>) -> Vec<f32> {
        if let (Choice::One, &[margin]) = (self.choice, &margins[..]) {
            margins.insert(0, -margin);
        }
        for value in &mut margins {
            let logit = self.slope * *value + self.intercept;
            *value = if logit.is_nan() {
                0.0
            } else {
                logit.clamp(-MAX_LOGIT, MAX_LOGIT)
            };
        }
        margins
    }

    /// Each label's probability.
    pub fn scores(self, margins: Vec<f32>) -> Vec<f32> {
        let mut scores = self.logits(margins);
        match self.choice {
            Choice::One => {
                let largest = scores.iter().copied().fold(f32::MIN, f32::max);
                for score in &mut scores {
                    *score = (*score - largest).exp();
                }
                let total: f32 = scores.iter().sum();
                for score in &mut scores {
                    *score /= total;
                }
            }
            Choice::Any => {
                for score in &mut scores {
                    *score = (1.0 + (-*score).exp()).recip();
                }
            }
        }
        scores
    }
}

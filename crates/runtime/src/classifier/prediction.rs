//! A classifier's answer for one input.

/// Scores are rounded to four decimals, so that a printed score compares as the threshold does.
const SCORE_STEPS: f64 = 10_000.0;

/// A label with its score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ScoredLabel<'a> {
    /// The label.
    pub label: &'a str,
    /// The probability that it is right, to four decimals.
    pub score: f64,
}

/// The scores of every label for one input.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction<'a> {
    pub(super) labels: &'a [String],
    pub(super) scores: Vec<f32>,
    /// The least score of a label that is given. It is infinite for an input with no tokens.
    pub(super) threshold: f64,
    pub(super) is_multi_label: bool,
}

impl<'a> Prediction<'a> {
    /// The likeliest label, or `None` if its score is under the threshold or the input is blank.
    pub fn label(&self) -> Option<&'a str> {
        let best = self.best();
        (best.score >= self.threshold).then_some(best.label)
    }

    /// The likeliest label, whatever the threshold. Of equal scores, the first label wins.
    pub fn best(&self) -> ScoredLabel<'a> {
        self.scored(self.best_index())
    }

    /// The labels that are given, likeliest first. A classifier that gives a text one label has at
    /// most one here.
    pub fn labels(&self) -> Vec<ScoredLabel<'a>> {
        let mut labels = self.top(if self.is_multi_label { usize::MAX } else { 1 });
        labels.retain(|label| label.score >= self.threshold);
        labels
    }

    /// The `count` likeliest labels, whatever the threshold.
    pub fn top(&self, count: usize) -> Vec<ScoredLabel<'a>> {
        if count == 1 {
            return vec![self.best()];
        }
        let mut ranked: Vec<usize> = (0..self.scores.len()).collect();
        ranked.sort_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]));
        ranked.truncate(count);
        ranked.into_iter().map(|index| self.scored(index)).collect()
    }

    /// The unrounded score of each of the classifier's labels, in their order.
    pub fn scores(&self) -> &[f32] {
        &self.scores
    }

    pub(super) fn best_index(&self) -> usize {
        let mut best = 0;
        for (index, &score) in self.scores.iter().enumerate() {
            if score > self.scores[best] {
                best = index;
            }
        }
        best
    }

    fn scored(&self, index: usize) -> ScoredLabel<'a> {
        ScoredLabel {
            label: &self.labels[index],
            score: rounded(self.scores[index]),
        }
    }
}

pub(super) fn rounded(value: f32) -> f64 {
    (f64::from(value) * SCORE_STEPS).round() / SCORE_STEPS
}

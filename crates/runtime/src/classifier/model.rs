//! A trained classifier, as plain data.

use phrasemark_simd::Level;

use super::calibration::Calibration;
use super::encoder::Encoder;
use super::weights::Weights;

/// The most labels that a classifier can have.
pub const MAX_LABELS: usize = u16::MAX as usize;

/// All that a classifier's file holds.
#[derive(Clone)]
pub struct Model {
    /// A JSON object that records how it was trained. Prediction does not need it.
    pub header: Vec<u8>,
    /// The labels, sorted.
    pub labels: Vec<String>,
    /// What makes the features.
    pub encoder: Encoder,
    /// The linear model.
    pub weights: Weights,
    /// What makes the scores.
    pub calibration: Calibration,
}

impl Model {
    /// The margins of an input. There must be tokens for each of its texts.
    pub(super) fn margins(&self, texts: &[Vec<&str>], level: Level) -> Vec<f32> {
        self.weights.margins(&self.encoder.encode(texts), level)
    }
}

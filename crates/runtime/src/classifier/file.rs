//! Writes and reads a classifier's file.
//!
//! Format 1 is a [container](crate::container) whose parts come in this order:
//!
//! 1. The header, a JSON object that prediction does not need.
//! 2. The labels, as a JSON list of strings.
//! 3. 0 if a text has one label, or 1 if it has any number; then the calibration's slope and intercept.
//! 4. The encoder.
//! 5. The weights.
//!
//! Each of the last two lists its own parts, in its implementation of `Stored`.

use super::calibration::{Calibration, Choice};
use super::encoder::Encoder;
use super::model::{MAX_LABELS, Model};
use super::weights::Weights;
use crate::container::{
    ContainerKind, ContainerReader, ContainerWriter, ReadError, Stored, require,
};
use crate::error::Error;

/// The kind of container that holds a classifier.
pub const CLASSIFIER_FILE: ContainerKind = ContainerKind {
    letter: b'L',
    version: 1,
    name: "classifier",
};

impl Model {
    /// The classifier's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = ContainerWriter::new(CLASSIFIER_FILE);
        out.part(&self.header);
        out.part(
            serde_json::Value::from(self.labels.clone())
                .to_string()
                .as_bytes(),
        );
        out.number(self.calibration.choice as usize);
        out.part(&[self.calibration.slope, self.calibration.intercept]);
        self.encoder.write(&mut out);
        self.weights.write(&mut out);
        out.finish()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ContainerReader::read_bytes(bytes, CLASSIFIER_FILE, Self::read)
    }

    fn read(mut parts: ContainerReader) -> Result<Self, ReadError> {
        let header = parts.part()?;
        let labels: Vec<String> =
            serde_json::from_slice(&parts.part::<u8>()?).map_err(|_| Error::Damaged)?;
        require((2..=MAX_LABELS).contains(&labels.len()))?;
        let choice = match parts.number()? {
            0 => Choice::One,
            1 => Choice::Any,
            _ => return Err(Error::Damaged.into()),
        };
        let [slope, intercept] = parts.floats()?[..] else {
            return Err(Error::Damaged.into());
        };
        let encoder = Encoder::read(&mut parts)?;
        let weights = Weights::read(&mut parts)?;
        parts.finish()?;
        let terms = encoder.vocabulary.index.rows();
        require(weights.fit(terms, encoder.width(), choice.outputs(labels.len())))?;
        Ok(Self {
            header,
            labels,
            encoder,
            weights,
            calibration: Calibration {
                choice,
                slope,
                intercept,
            },
        })
    }
}

//! The losses and pair counts of a training run.

use std::iter::Sum;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// What training did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Pairs trained on, over all epochs.
    pub pairs: u64,
    /// The mean loss of a sample of each epoch's pairs.
    pub losses: Vec<f64>,
}

/// The sum of the losses of some pairs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Loss {
    pub sum: f64,
    pub pairs: u64,
}

impl Loss {
    pub fn mean(self) -> f64 {
        self.sum / self.pairs.max(1) as f64
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.pairs += other.pairs;
    }
}

impl Sum for Loss {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        let mut total = Self::default();
        for loss in losses {
            total += loss;
        }
        total
    }
}

//! Logistic regression on sparse features, by stochastic gradient descent.

use phrasemark::ner::internal::partial_softmax;
use phrasemark_runtime::internal::compact::NameClass;

/// The columns that features are hashed into.
pub const COLUMNS: usize = 1 << 21;
const CLASSES: usize = NameClass::ALL.len();

/// A number for each class.
pub type ByClass = [f32; CLASSES];

#[derive(Clone, Copy)]
pub struct Feature {
    pub column: u32,
    pub value: f32,
}

pub struct Classifier {
    pub weights: Vec<ByClass>,
}

impl Classifier {
    pub fn new() -> Self {
        Self {
            weights: vec![[0.0; CLASSES]; COLUMNS],
        }
    }

    fn scores(&self, features: &[Feature]) -> ByClass {
        let mut scores = [0.0; CLASSES];
        for feature in features {
            for (score, weight) in scores.iter_mut().zip(self.weights[feature.column as usize]) {
                *score += weight * feature.value;
            }
        }
        scores
    }

    pub fn probabilities(&self, features: &[Feature]) -> ByClass {
        let scores = self.scores(features);
        let highest = scores.into_iter().fold(f32::MIN, f32::max);
        let factors = scores.map(|score| (score - highest).exp());
        let total: f32 = factors.iter().sum();
        factors.map(|factor| factor / total)
    }

    /// Takes one step against the gradient of an example's loss.
    pub fn learn(&mut self, features: &[Feature], class: NameClass, rate: f32) {
        let mut slopes = [0.0; CLASSES];
        partial_softmax(&self.scores(features), 1 << class as u32, &mut slopes);
        for feature in features {
            for (weight, slope) in self.weights[feature.column as usize].iter_mut().zip(slopes) {
                *weight -= rate * slope * feature.value;
            }
        }
    }
}

//! The features of one pair.

/// The features of a pair, split by whether they depend on its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchRow {
    /// These stay the same when the sentences change places.
    pub symmetric: Vec<f32>,
    /// These change their sign.
    pub differences: Vec<f32>,
}

impl MatchRow {
    /// Adds a feature that has a value for each direction of the pair.
    pub(super) fn push_directed(&mut self, forward: f32, backward: f32) {
        self.symmetric.push(forward.min(backward));
        self.symmetric.push(forward.max(backward));
        self.differences.push(forward - backward);
    }
}

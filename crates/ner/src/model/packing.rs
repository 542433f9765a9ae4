//! A batch's layout: no padding, and so no masks.

use std::ops::Range;

/// Sentences by falling length, stored by position: all first tokens, then all second tokens, and
/// so on. The sentences still running at any position are then a prefix of the batch.
#[derive(Clone, Debug)]
pub(super) struct Packing {
    pub lengths: Vec<usize>,
    /// The first row of each position, and then the number of rows.
    starts: Vec<usize>,
}

impl Packing {
    pub fn new(lengths: Vec<usize>) -> Self {
        assert!(
            lengths.iter().rev().is_sorted() && lengths.last() > Some(&0),
            "lengths must fall and stay above 0"
        );
        let mut starts = vec![0];
        for position in 0..lengths[0] {
            starts.push(starts[position] + lengths.partition_point(|length| *length > position));
        }
        Self { lengths, starts }
    }

    pub fn positions(&self) -> usize {
        self.lengths[0]
    }

    pub fn rows(&self) -> usize {
        self.starts[self.positions()]
    }

    pub fn rows_at(&self, position: usize) -> Range<usize> {
        self.starts[position]..self.starts[position + 1]
    }

    /// The row of each token of a sentence.
    pub fn rows_of(&self, sentence: usize) -> Vec<usize> {
        self.starts[..self.lengths[sentence]]
            .iter()
            .map(|start| start + sentence)
            .collect()
    }

    /// One value for each row, from its sentence and position.
    pub fn pack<T>(&self, value: impl Fn(usize, usize) -> T) -> Vec<T> {
        let places = (0..self.positions())
            .flat_map(|at| (0..self.rows_at(at).len()).map(move |sentence| (sentence, at)));
        places
            .map(|(sentence, position)| value(sentence, position))
            .collect()
    }
}

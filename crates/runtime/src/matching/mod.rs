//! Features of how well two sentences match: their overlap, learnt term weights, and the alignment
//! of the words that differ.

mod alignment;
mod overlap;
mod row;
mod sentence;
mod weights;

pub use self::alignment::UnitVectors;
pub use self::row::MatchRow;
pub use self::sentence::MatchSentence;
pub use self::weights::TermWeights;

/// Compares two sentences. Each table of vectors adds the features of an alignment.
pub fn match_features(
    [first, second]: [&MatchSentence; 2],
    weights: &TermWeights,
    tables: &[&dyn UnitVectors],
) -> MatchRow {
    let mut row = MatchRow::default();
    overlap::add_features(&mut row, first, second);
    weights.add_features(&mut row, first, second);
    for table in tables {
        alignment::add_features(&mut row, first, second, weights, *table);
    }
    row
}

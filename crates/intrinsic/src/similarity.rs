//! Word similarity: how well cosines rank pairs that people have rated.

use phrasemark_vectors::Lookup;
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

/// Pairs of words with their ratings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RatedPairs {
    /// There is at least one.
    pub pairs: Vec<([String; 2], f64)>,
}

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl RatedPairs {
    /// Spearman's ρ over the pairs whose words both have vectors, and how many those are.
    /// There is no ρ if the cosines or the ratings are all equal. Case is ignored.
    pub fn correlate(&self, lookup: &Lookup) -> (Option<f64>, usize) {
        let unit = |word: &String| lookup.unit_vector_ignoring_case(word);
        let scored = self.pairs.iter().filter_map(|([first, second], rating)| {
            Some((f64::from(dot(&unit(first)?, &unit(second)?)), *rating))
        });
        let (cosines, ratings): (Vec<f64>, Vec<f64>) = scored.unzip();
        let covered = cosines.len();
        let [a, b] =
            [cosines, ratings].map(|values| Data::new(values).ranks(RankTieBreaker::Average));
        (
            Some(a.iter().covariance(b.iter()) / (a.iter().std_dev() * b.iter().std_dev()))
                .filter(|rho| rho.is_finite()),
            covered,
        )
    }
}

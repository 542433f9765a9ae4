//! Word similarity: how well cosines rank pairs that people have rated.

use phrasemark_vectors::Lookup;
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

use crate::arithmetic::dot;

/// Pairs of words with their ratings.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RatedPairs {
    /// Each pair of words, with its rating. There is at least one.
    pub pairs: Vec<([String; 2], f64)>,
}

impl RatedPairs {
    /// Spearman's ρ over the pairs whose words both have vectors, and how many those are.
    /// There is no ρ if the cosines or the ratings are all equal. Case is ignored.
    pub fn correlate(&self, lookup: &Lookup) -> (Option<f64>, usize) {
        let mut cosines = Vec::new();
        let mut ratings = Vec::new();
        for ([first, second], rating) in &self.pairs {
            if let Some(first) = lookup.unit_vector_ignoring_case(first)
                && let Some(second) = lookup.unit_vector_ignoring_case(second)
            {
                cosines.push(f64::from(dot(&first, &second)));
                ratings.push(*rating);
            }
        }
        let covered = cosines.len();
        (spearman(cosines, ratings), covered)
    }
}

/// Pearson's correlation of the ranks, where ties share their mean rank.
fn spearman(a: Vec<f64>, b: Vec<f64>) -> Option<f64> {
    let a = Data::new(a).ranks(RankTieBreaker::Average);
    let b = Data::new(b).ranks(RankTieBreaker::Average);
    let covariance = a.iter().covariance(b.iter());
    let rho = covariance / (a.iter().std_dev() * b.iter().std_dev());
    rho.is_finite().then_some(rho)
}

//! Whether a listed pair is a phrase in a corpus, and whether it takes a gap.

use super::Distances;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It never takes a gap.
    Continuous,
    /// It can.
    Discontinuous,
    /// It must.
    Gapped,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Continuous, Self::Discontinuous, Self::Gapped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Continuous => "continuous",
            Self::Discontinuous => "discontinuous",
            Self::Gapped => "gapped",
        }
    }

    /// The paper's rule: the words touch over ten times as often as they stand at any other distance, on average.
    pub fn by_paper([touching, apart @ ..]: Distances) -> Self {
        if 4 * u128::from(touching) > 10 * apart.into_iter().map(u128::from).sum::<u128>() {
            Self::Continuous
        } else {
            Self::Discontinuous
        }
    }

    /// `chance` is how often the two words would stand at any one distance if they were unrelated.
    ///
    /// Words of one topic beat chance at every distance alike. A real gap is short, so it must beat
    /// the farthest distance too.
    pub fn by_chance(counts: Distances, chance: f64) -> Option<Self> {
        let [touching, two, three, _, five] = counts.map(|count| count as f64);
        let beats = |count: f64, times: f64| count >= times * chance.max(five) + 2.0;
        match (beats(touching, 2.0), beats(two.max(three), 3.0)) {
            (false, false) => None,
            (false, true) => Some(Self::Gapped),
            (true, true) if Self::by_paper(counts) == Self::Discontinuous => {
                Some(Self::Discontinuous)
            }
            (true, _) => Some(Self::Continuous),
        }
    }
}

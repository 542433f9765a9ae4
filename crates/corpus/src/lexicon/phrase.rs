//! A two-word phrase, its counts in a corpus, and whether it takes a gap.

/// The farthest apart that a phrase's words can be: four words between them.
pub(super) const MAX_DISTANCE: usize = 5;

/// How often a phrase's words stand 1 to 5 positions apart: the paper's c1 to c5.
pub(super) type DistanceCounts = [u64; MAX_DISTANCE];

/// Two words, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Phrase {
    pub first: String,
    pub second: String,
}

impl Phrase {
    pub fn new(first: &str, second: &str) -> Self {
        Self {
            first: first.into(),
            second: second.into(),
        }
    }
}

/// How a corpus uses a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Usage {
    pub counts: DistanceCounts,
    pub kind: Kind,
}

impl Usage {
    pub fn by_paper(counts: DistanceCounts) -> Self {
        let kind = Kind::by_paper(counts);
        Self { counts, kind }
    }

    /// Whether its kind is the one that the paper's rule gives.
    pub fn follows_paper(self) -> bool {
        self.kind == Kind::by_paper(self.counts)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// It never takes a gap.
    Continuous,
    /// It can take a gap.
    Discontinuous,
    /// It must take a gap.
    Gapped,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Continuous => "continuous",
            Self::Discontinuous => "discontinuous",
            Self::Gapped => "gapped",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let kinds = [Self::Continuous, Self::Discontinuous, Self::Gapped];
        kinds.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether a phrase of this kind can have its words this far apart.
    pub fn allows(self, distance: usize) -> bool {
        match self {
            Self::Continuous => distance == 1,
            Self::Discontinuous => true,
            Self::Gapped => distance > 1,
        }
    }

    /// The paper's rule: a phrase is continuous if its words are adjacent over ten times as often
    /// as they stand at any other distance, on average.
    pub fn by_paper(counts: DistanceCounts) -> Self {
        let [adjacent, apart @ ..] = counts.map(u128::from);
        let total_apart: u128 = apart.iter().sum();
        if adjacent * apart.len() as u128 > 10 * total_apart {
            Self::Continuous
        } else {
            Self::Discontinuous
        }
    }

    /// The kind of a pair that occurs well above chance, or `None` for any other.
    ///
    /// `chance` is how often the two words would stand at any one distance if they were unrelated.
    /// Words of one topic beat chance at every distance alike. A real gap is short, so it must beat
    /// the farthest distance too.
    pub fn by_chance(counts: DistanceCounts, chance: f64) -> Option<Self> {
        const ADJACENT_FACTOR: f64 = 2.0;
        const GAP_FACTOR: f64 = 3.0;
        /// This keeps out pairs that beat a tiny baseline by occurring once.
        const MARGIN: f64 = 2.0;

        let adjacent = counts[0] as f64;
        let short_gap = counts[1].max(counts[2]) as f64;
        let baseline = chance.max(counts[MAX_DISTANCE - 1] as f64);
        let occurs_adjacent = adjacent >= ADJACENT_FACTOR * baseline + MARGIN;
        let occurs_with_gap = short_gap >= GAP_FACTOR * baseline + MARGIN;
        match (occurs_adjacent, occurs_with_gap) {
            (false, false) => None,
            (false, true) => Some(Self::Gapped),
            (true, false) => Some(Self::Continuous),
            (true, true) => Some(Self::by_paper(counts)),
        }
    }
}

//! Linear SVMs with a squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).
//!
//! Each minimises ½‖w‖² + Σ Cᵢ max(0, 1 − yᵢ w·xᵢ)², where xᵢ ends in a 1 for the intercept. This is
//! LIBLINEAR's `-s 1 -B 1`. Sixteen problems on the same rows are solved side by side, one in each lane
//! of a vector, so a row is read once for them all. The lanes never mix, and so every instruction
//! set gives the same bits.

use phrasemark_runtime::internal::classifier::Features;
use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes as SimdLanes, run_kernel};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// The number of problems that are solved together.
pub(super) const LANES: usize = 16;
/// Beyond this many passes, a fit is taken as it stands.
const MAX_PASSES: usize = 300;
/// The rows that were set aside come back at least this often, since the others may be slow to converge.
const FULL_PASS_INTERVAL: usize = 15;
/// Dense columns are summed in this many chains, which the CPU overlaps.
const CHAINS: usize = 4;

/// A number for each problem, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn add_scaled(&mut self, other: &Self, factor: f32) {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane] * factor;
        }
    }
}

/// A training row, and what it asks of each problem.
pub(super) struct Row<'a> {
    pub features: &'a Features,
    /// +1 or −1.
    pub signs: Lanes,
    /// The row's C, which must be above 0.
    pub costs: Lanes,
}

/// The weights of each problem.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Solution {
    pub terms: Vec<Lanes>,
    pub columns: Vec<Lanes>,
    pub biases: Lanes,
    pub has_converged: bool,
}

impl Solution {
    /// w·x in each problem.
    #[inline(always)]
    pub fn margins(&self, features: &Features) -> Lanes {
        let mut sums = [Lanes::default(); CHAINS];
        let (weight_groups, last_weights) = self.columns.as_chunks::<CHAINS>();
        let (value_groups, last_values) = features.columns.as_chunks::<CHAINS>();
        for (weights, values) in weight_groups.iter().zip(value_groups) {
            for chain in 0..CHAINS {
                sums[chain].add_scaled(&weights[chain], values[chain]);
            }
        }
        let mut margins = self.biases;
        for (weights, &value) in last_weights.iter().zip(last_values) {
            margins.add_scaled(weights, value);
        }
        for term in &features.terms {
            margins.add_scaled(&self.terms[term.row as usize], term.value);
        }
        for sum in &sums {
            margins.add_scaled(sum, 1.0);
        }
        margins
    }

    #[inline(always)]
    fn add(&mut self, features: &Features, steps: &Lanes, priors: &Priors) {
        for term in &features.terms {
            let row = term.row as usize;
            self.terms[row].add_scaled(steps, term.value * priors.terms[row]);
        }
        let values = features.columns.iter().zip(&priors.columns);
        for (weights, (value, prior)) in self.columns.iter_mut().zip(values) {
            weights.add_scaled(steps, value * prior);
        }
        self.biases.add_scaled(steps, 1.0);
    }
}

/// How freely each weight may grow: its square is divided by this in the penalty. That is the same as
/// multiplying its feature by the square root.
pub(super) struct Priors {
    pub terms: Vec<f32>,
    pub columns: Vec<f32>,
}

/// Problems that share their rows.
pub(super) struct Problems<'a> {
    /// No term is twice in a row.
    pub rows: &'a [Row<'a>],
    pub priors: &'a Priors,
    /// A fit ends when no dual variable's projected gradient is larger than this.
    pub tolerance: f32,
    /// The seed of the order in which rows are visited.
    pub seed: u64,
}

impl Problems<'_> {
    pub fn solve(self, level: Level) -> Solution {
        run_kernel(level, self)
    }
}

/// A row's part of the dual problem.
struct Dual {
    alphas: Lanes,
    /// ‖x‖², with each feature scaled by its prior.
    squared_length: f32,
}

impl Kernel for Problems<'_> {
    type Output = Solution;

    #[inline(always)]
    fn run<S: SimdLanes>(self, _: S) -> Solution {
        let mut solution = Solution {
            terms: vec![Lanes::default(); self.priors.terms.len()],
            columns: vec![Lanes::default(); self.priors.columns.len()],
            biases: Lanes::default(),
            has_converged: false,
        };
        let mut duals: Vec<Dual> = self
            .rows
            .iter()
            .map(|row| Dual::new(row.features, self.priors))
            .collect();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut active: Vec<usize> = (0..self.rows.len()).collect();
        for pass in 1..=MAX_PASSES {
            let is_full_pass = active.len() == self.rows.len();
            active.shuffle(&mut random);
            let mut violation: f32 = 0.0;
            let mut kept = 0;
            for position in 0..active.len() {
                let index = active[position];
                let row = &self.rows[index];
                let step = duals[index].step(row, &solution.margins(row.features));
                if step.violation > self.tolerance / 8.0 {
                    duals[index].alphas = step.alphas;
                    solution.add(row.features, &step.change, self.priors);
                }
                violation = violation.max(step.violation);
                // A row that is beyond every margin is set aside for a while.
                if step.alphas != Lanes::default() {
                    active[kept] = index;
                    kept += 1;
                }
            }
            active.truncate(kept);
            if violation <= self.tolerance && is_full_pass {
                solution.has_converged = true;
                break;
            }
            if violation <= self.tolerance || pass.is_multiple_of(FULL_PASS_INTERVAL) {
                active = (0..self.rows.len()).collect();
            }
        }
        solution
    }
}

/// The exact minimum along one row's dual variables.
struct Step {
    alphas: Lanes,
    /// The multiple of the row that is added to the weights.
    change: Lanes,
    /// The largest projected gradient before the step.
    violation: f32,
}

impl Dual {
    fn new(features: &Features, priors: &Priors) -> Self {
        let terms = features
            .terms
            .iter()
            .map(|term| term.value * term.value * priors.terms[term.row as usize]);
        let columns = features
            .columns
            .iter()
            .zip(&priors.columns)
            .map(|(value, prior)| value * value * prior);
        Self {
            alphas: Lanes::default(),
            squared_length: 1.0 + terms.chain(columns).sum::<f32>(),
        }
    }

    #[inline(always)]
    fn step(&self, row: &Row, margins: &Lanes) -> Step {
        let mut alphas = Lanes::default();
        let mut change = Lanes::default();
        let mut violations = Lanes::default();
        for lane in 0..LANES {
            let alpha = self.alphas.0[lane];
            let diagonal = 0.5 / row.costs.0[lane];
            let gradient = row.signs.0[lane] * margins.0[lane] - 1.0 + diagonal * alpha;
            alphas.0[lane] = (alpha - gradient / (self.squared_length + diagonal)).max(0.0);
            change.0[lane] = (alphas.0[lane] - alpha) * row.signs.0[lane];
            violations.0[lane] = if alpha > 0.0 {
                gradient.abs()
            } else {
                -gradient
            };
        }
        Step {
            alphas,
            change,
            violation: violations.0.into_iter().fold(0.0, f32::max),
        }
    }
}

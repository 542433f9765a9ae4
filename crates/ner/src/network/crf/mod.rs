//! The loss of a linear-chain CRF over BIOES tags, as a single Candle operation.

mod lattice;
mod product;

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use phrasemark_runtime::internal::{Packing, TagSet};
use phrasemark_simd::Level;

use self::lattice::Lattice;
use super::tensors::{Saved, slice, tensor};

/// Smaller gradients are set to zero before their products go subnormal, which is very slow on some
/// CPUs.
const NEGLIGIBLE: f64 = 1e-12;

/// Takes emissions (rows × tags) and transitions, and gives each sentence's −ln P(gold tags).
pub(super) struct Crf {
    tags: TagSet,
    packing: Packing,
    /// The right tag of each row.
    gold: Vec<usize>,
    level: Level,
    lattice: Saved<Lattice>,
}

impl Crf {
    pub fn new(tags: &TagSet, packing: &Packing, gold: Vec<usize>, level: Level) -> Self {
        Self {
            tags: tags.clone(),
            packing: packing.clone(),
            gold,
            level,
            lattice: Saved::new(),
        }
    }

    /// Where the transition matrix holds each step of a sentence's gold path, its start and end
    /// included.
    fn gold_transitions(&self, sentence: usize) -> Vec<usize> {
        let path: Vec<usize> = self
            .packing
            .rows_of(sentence)
            .iter()
            .map(|&row| self.gold[row])
            .collect();
        let mut steps = vec![self.tags.start(path[0])];
        for pair in path.windows(2) {
            steps.push(self.tags.transition(pair[0], pair[1]));
        }
        steps.push(self.tags.end(path[path.len() - 1]));
        steps
    }

    fn gold_score(&self, sentence: usize, emissions: &[f32], transitions: &[f32]) -> f64 {
        let mut score = 0.0;
        for row in self.packing.rows_of(sentence) {
            score += f64::from(emissions[row * self.tags.count() + self.gold[row]]);
        }
        for step in self.gold_transitions(sentence) {
            score += f64::from(transitions[step]);
        }
        score
    }
}

fn flush_to_zero(gradient: f64) -> f32 {
    if gradient.abs() < NEGLIGIBLE {
        0.0
    } else {
        gradient as f32
    }
}

impl CustomOp2 for Crf {
    fn name(&self) -> &'static str {
        "crf"
    }

    fn cpu_fwd(
        &self,
        emissions: &CpuStorage,
        emissions_layout: &Layout,
        transitions: &CpuStorage,
        transitions_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let emissions = slice(emissions, emissions_layout)?;
        let transitions = slice(transitions, transitions_layout)?;
        let lattice = Lattice::new(
            &self.tags,
            &self.packing,
            emissions,
            transitions,
            self.level,
        );
        let mut losses = Vec::new();
        for (sentence, log_partition) in lattice.log_partitions.iter().enumerate() {
            let loss = log_partition - self.gold_score(sentence, emissions, transitions);
            // Rounding can take a certain path a little below 0. A NaN must stay one.
            let is_rounding_error = loss < 0.0 && loss.is_finite();
            losses.push(if is_rounding_error { 0.0 } else { loss as f32 });
        }
        self.lattice.put(lattice);
        let shape = Shape::from(losses.len());
        Ok((CpuStorage::F32(losses), shape))
    }

    /// Each gradient is the expected count of its event under the model, less its count in the gold
    /// path.
    fn bwd(
        &self,
        emissions: &Tensor,
        transitions: &Tensor,
        _losses: &Tensor,
        d_losses: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let weights: Vec<f64> = d_losses
            .to_vec1::<f32>()?
            .into_iter()
            .map(f64::from)
            .collect();
        let mut expected = self.lattice.take()?.expected_counts(&weights);
        let mut gold_counts = vec![0.0; expected.transitions.len()];
        for (sentence, weight) in weights.iter().enumerate() {
            for row in self.packing.rows_of(sentence) {
                expected.tags.row_mut(row)[self.gold[row]] -= weight;
            }
            for step in self.gold_transitions(sentence) {
                gold_counts[step] += weight;
            }
        }

        let mut d_emissions = Vec::with_capacity(emissions.elem_count());
        for row in 0..self.packing.rows() {
            let gradients = expected.tags.row(row).iter();
            d_emissions.extend(gradients.map(|&value| flush_to_zero(value)));
        }
        let counts = expected.transitions.iter().zip(gold_counts);
        let d_transitions = counts
            .map(|(expected, gold)| (expected - gold) as f32)
            .collect();
        Ok((
            Some(tensor(d_emissions, emissions.shape())?),
            Some(tensor(d_transitions, transitions.shape())?),
        ))
    }
}

//! A linear-chain CRF: its loss as a single operation, and Viterbi decoding.
//!
//! Transitions are (tags + 2) × tags: a row for each tag that is left, then the scores of starting
//! and of ending with each tag. `allowed` has that shape too, and binds both training and decoding.

use std::sync::Arc;

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};

use super::packing::Packing;
use super::tensors::{Kept, slice, tensor, with_values};

/// Smaller gradients are set to zero before their products go subnormal, which some CPUs crawl on.
const NEGLIGIBLE: f64 = 1e-12;

/// Takes (emissions: rows × tags, transitions) and gives each sentence's −ln P(gold tags).
///
/// The forward algorithm runs on probabilities, rescaled at each token, and not on logarithms:
/// that takes one `exp` a tag and not one for each pair of tags. `f64` gives it the range.
pub(super) struct Crf {
    packing: Packing,
    /// The right tag of each row.
    gold: Vec<usize>,
    allowed: Arc<[bool]>,
    forward: Kept<Forward>,
}

struct Forward {
    /// exp(transition), or 0 where it is not allowed.
    moves: Vec<f64>,
    /// For each row: the chance of each tag given the tokens so far.
    alphas: Vec<f64>,
    /// For each row: exp(emission), scaled by what made that row of `alphas` sum to 1.
    emitted: Vec<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f64], scale: f64, values: &[f64]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

impl Crf {
    pub fn new(packing: &Packing, gold: Vec<usize>, allowed: &Arc<[bool]>) -> Self {
        Self { packing: packing.clone(), gold, allowed: allowed.clone(), forward: Kept::new() }
    }

    /// Where in the transitions each step of a sentence's gold path lies, its start and end included.
    fn gold_moves(&self, rows: &[usize], tags: usize) -> impl Iterator<Item = usize> {
        let path = || rows.iter().map(|row| self.gold[*row]);
        let end = path().next_back().map(|last| (tags + 1) * tags + last);
        [tags].into_iter().chain(path()).zip(path()).map(move |(from, to)| from * tags + to).chain(end)
    }

    /// Fills in a sentence's rows of `forward`, and returns the logarithm of all paths' sum.
    fn log_partition(forward: &mut Forward, rows: &[usize], emissions: &[f32], tags: usize) -> f64 {
        let (mut log_sum, mut reach) = (0.0, forward.moves[tags * tags..][..tags].to_vec());
        for (position, row) in rows.iter().enumerate() {
            let scores = &emissions[row * tags..][..tags];
            let (alpha, emitted) =
                (&mut forward.alphas[row * tags..][..tags], &mut forward.emitted[row * tags..][..tags]);
            let top = f64::from(scores.iter().copied().fold(f32::MIN, f32::max));
            emitted.iter_mut().zip(scores).for_each(|(emitted, score)| *emitted = (f64::from(*score) - top).exp());
            let total = dot(&reach, emitted);
            log_sum += top + total.ln();
            for ((alpha, emitted), reach) in alpha.iter_mut().zip(emitted).zip(&mut reach) {
                *emitted /= total;
                *alpha = *emitted * std::mem::take(reach);
            }
            if position + 1 == rows.len() {
                log_sum += dot(alpha, &forward.moves[(tags + 1) * tags..]).ln();
            }
            alpha
                .iter()
                .zip(forward.moves.chunks(tags))
                .for_each(|(alpha, moves)| add_scaled(&mut reach, *alpha, moves));
        }
        log_sum
    }
}

impl CustomOp2 for Crf {
    fn name(&self) -> &'static str {
        "crf"
    }

    fn cpu_fwd(
        &self,
        emissions: &CpuStorage,
        layout: &Layout,
        transitions: &CpuStorage,
        own: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (tags, emissions, transitions) =
            (layout.shape().dims2()?.1, slice(emissions, layout)?, slice(transitions, own)?);
        let moves = transitions
            .iter()
            .zip(&*self.allowed)
            .map(|(score, allowed)| if *allowed { f64::from(*score).exp() } else { 0.0 });
        let mut forward =
            Forward { moves: moves.collect(), alphas: vec![0.0; emissions.len()], emitted: vec![0.0; emissions.len()] };
        let loss = |sentence| {
            let rows = self.packing.rows_of(sentence);
            let emitted = rows.iter().map(|row| emissions[row * tags + self.gold[*row]]);
            let gold: f64 = emitted.chain(self.gold_moves(&rows, tags).map(|at| transitions[at])).map(f64::from).sum();
            let loss = Self::log_partition(&mut forward, &rows, emissions, tags) - gold;
            // Rounding can take a sure path a hair below 0. A NaN must stay one.
            if loss < 0.0 && loss.is_finite() { 0.0 } else { loss as f32 }
        };
        let losses: Vec<f32> = (0..self.packing.lengths.len()).map(loss).collect();
        self.forward.put(forward);
        Ok((CpuStorage::F32(losses), self.packing.lengths.len().into()))
    }

    /// Each gradient is the expected count of its event under the model, less its count in the gold path.
    fn bwd(
        &self,
        emissions: &Tensor,
        transitions: &Tensor,
        _: &Tensor,
        d_losses: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let (tags, Forward { moves, alphas, emitted }) = (emissions.dims2()?.1, self.forward.take()?);
        let transposed: Vec<f64> = (0..tags * tags).map(|at| moves[at % tags * tags + at / tags]).collect();
        let of = |row: usize| row * tags..(row + 1) * tags;
        // Expected counts of moves, each still to be multiplied by its own entry of `moves`.
        let (mut expected, mut seen) = (vec![0.0; moves.len()], vec![0.0; moves.len()]);
        let (mut d_emissions, mut ahead) = (vec![0.0; alphas.len()], vec![0.0; tags]);
        for (sentence, weight) in with_values([d_losses], |[d]| d.to_vec())?.into_iter().map(f64::from).enumerate() {
            let rows = self.packing.rows_of(sentence);
            let (last, ends) = (&alphas[of(rows[rows.len() - 1])], &moves[of(tags + 1)]);
            let scale = weight / dot(last, ends);
            add_scaled(&mut expected[of(tags + 1)], scale, last);
            let mut beta: Vec<f64> = ends.iter().map(|end| scale * end).collect();
            for (position, &row) in rows.iter().enumerate().rev() {
                for (tag, at) in of(row).enumerate() {
                    let gradient = alphas[at] * beta[tag] - if tag == self.gold[row] { weight } else { 0.0 };
                    d_emissions[at] = if gradient.abs() < NEGLIGIBLE { 0.0 } else { gradient as f32 };
                    ahead[tag] = emitted[at] * std::mem::take(&mut beta[tag]);
                }
                let Some(before) = position.checked_sub(1).map(|before| &alphas[of(rows[before])]) else { break };
                for tag in 0..tags {
                    add_scaled(&mut expected[of(tag)], before[tag], &ahead);
                    add_scaled(&mut beta, ahead[tag], &transposed[of(tag)]);
                }
            }
            add_scaled(&mut expected[of(tags)], 1.0, &ahead);
            self.gold_moves(&rows, tags).for_each(|at| seen[at] += weight);
        }
        let d_transitions = (0..moves.len()).map(|at| (expected[at] * moves[at] - seen[at]) as f32).collect();
        Ok((Some(tensor(d_emissions, emissions.shape())?), Some(tensor(d_transitions, transitions.shape())?)))
    }
}

/// The best allowed path through each sentence of a batch.
pub(super) fn viterbi(packing: &Packing, emissions: &[f32], transitions: &[f32], allowed: &[bool]) -> Vec<Vec<usize>> {
    let tags = emissions.len() / packing.rows();
    let open = |at: usize| allowed[at].then(|| transitions[at]);
    // For each tag, the tags that may come before it; BIOES forbids most.
    let sources = |to| (0..tags).filter_map(|from| Some((from, open(from * tags + to)?))).collect::<Vec<_>>();
    let sources: Vec<_> = (0..tags).map(sources).collect();
    let edge = |row: usize, tag: usize| open(row * tags + tag).unwrap_or(f32::NEG_INFINITY);
    let better = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    let decode = |sentence| {
        let rows = packing.rows_of(sentence);
        let mut scores: Vec<f32> = (0..tags).map(|tag| edge(tags, tag) + emissions[rows[0] * tags + tag]).collect();
        let (mut next, mut came_from) = (scores.clone(), Vec::with_capacity(rows.len() * tags));
        for row in &rows[1..] {
            for (tag, sources) in sources.iter().enumerate() {
                let (from, score) = sources
                    .iter()
                    .map(|(from, score)| (*from, scores[*from] + score))
                    .fold((0, f32::NEG_INFINITY), better);
                next[tag] = score + emissions[row * tags + tag];
                came_from.push(from);
            }
            std::mem::swap(&mut scores, &mut next);
        }
        let mut path =
            vec![(0..tags).map(|tag| (tag, scores[tag] + edge(tags + 1, tag))).fold((0, f32::NEG_INFINITY), better).0];
        came_from.chunks(tags).rev().for_each(|step| path.push(step[path[path.len() - 1]]));
        path.reverse();
        path
    };
    (0..packing.lengths.len()).map(decode).collect()
}

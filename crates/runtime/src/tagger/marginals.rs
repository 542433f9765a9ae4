//! The probability of an entity under a CRF: the share of all legal paths that contain it.

use super::tag_set::TagSet;
use crate::span::Span;

/// A CRF's transition scores as factors.
#[derive(Clone, Debug)]
pub(super) struct Factors {
    /// e to the power of each score, laid out as [`TagSet`] describes.
    transitions: Vec<f64>,
}

/// The forward and backward sums of one sentence, each with a row for each token.
pub(super) struct Marginals<'a> {
    tags: &'a TagSet,
    transitions: &'a [f64],
    /// Each token's factor for each tag, scaled so that its row of `forward` sums to 1.
    emissions: Vec<f64>,
    forward: Vec<f64>,
    backward: Vec<f64>,
}

impl Factors {
    pub fn new(scores: &[f32]) -> Self {
        let transitions = scores.iter().map(|&score| f64::from(score).exp());
        Self {
            transitions: transitions.collect(),
        }
    }

    /// Runs the forward-backward algorithm on a sentence of at least one token.
    pub fn marginals<'a>(&'a self, tags: &'a TagSet, scores: &[&[f32]]) -> Marginals<'a> {
        let mut emissions = Vec::with_capacity(scores.len() * tags.count());
        for row in scores {
            let highest = row.iter().copied().fold(f32::MIN, f32::max);
            emissions.extend(row.iter().map(|score| f64::from((score - highest).exp())));
        }
        let mut marginals = Marginals {
            tags,
            transitions: &self.transitions,
            forward: vec![0.0; emissions.len()],
            backward: vec![0.0; emissions.len()],
            emissions,
        };
        marginals.sum_forward();
        marginals.sum_backward();
        marginals
    }
}

/// Calls `visit` with each tag and each tag that may follow it.
#[inline]
fn for_each_transition(tags: &TagSet, mut visit: impl FnMut(usize, usize)) {
    for &from in tags.closing() {
        for &to in tags.opening() {
            visit(from, to);
        }
    }
    for entity in tags.by_type() {
        for from in [entity.begin, entity.inside] {
            visit(from, entity.inside);
            visit(from, entity.end);
        }
    }
}

impl Marginals<'_> {
    fn sum_forward(&mut self) {
        let tags = self.tags;
        let transitions = self.transitions;
        let mut previous: &[f64] = &[];
        let rows = self.forward.chunks_mut(tags.count());
        for (current, emissions) in rows.zip(self.emissions.chunks_mut(tags.count())) {
            if previous.is_empty() {
                for &tag in tags.opening() {
                    current[tag] = transitions[tags.start(tag)];
                }
            } else {
                for_each_transition(tags, |from, to| {
                    current[to] += previous[from] * transitions[tags.transition(from, to)];
                });
            }
            let products = current.iter().zip(&*emissions).map(|(sum, own)| sum * own);
            let scale = products.sum::<f64>().recip();
            for (sum, emission) in current.iter_mut().zip(emissions) {
                *emission *= scale;
                *sum *= *emission;
            }
            previous = current;
        }
    }

    /// The sums are scaled so that forward times backward is a tag's probability.
    fn sum_backward(&mut self) {
        let tags = self.tags;
        let transitions = self.transitions;
        let count = tags.count();
        let last = self.forward.len() - count;
        let endings = tags.closing().iter();
        let total: f64 = endings
            .map(|&tag| self.forward[last + tag] * transitions[tags.end(tag)])
            .sum();
        for &tag in tags.closing() {
            self.backward[last + tag] = transitions[tags.end(tag)] / total;
        }
        for start in (0..last).step_by(count).rev() {
            let (current, next) = self.backward[start..].split_at_mut(count);
            let emissions = &self.emissions[start + count..];
            for_each_transition(tags, |from, to| {
                current[from] += transitions[tags.transition(from, to)] * emissions[to] * next[to];
            });
        }
    }

    /// The probability that a span's tokens have the tags that `path` gives them.
    pub fn probability(&self, span: &Span, path: &[usize]) -> f64 {
        let cell = |position: usize| position * self.tags.count() + path[position];
        let mut probability = self.forward[cell(span.start)];
        for position in span.start + 1..span.end {
            let transition = self.tags.transition(path[position - 1], path[position]);
            probability *= self.transitions[transition] * self.emissions[cell(position)];
        }
        probability *= self.backward[cell(span.end - 1)];
        // Only absurd weights overflow, but they can come from a file.
        if probability.is_nan() {
            0.0
        } else {
            probability.min(1.0)
        }
    }
}

//! Finds the legal sequence of tags with the highest score.

use phrasemark_simd::Level;
use phrasemark_simd::internal::{Kernel, Lanes, run_kernel};

use super::marginals::Factors;
use super::tag_set::{OUTSIDE, TagSet};
use crate::span::ScoredSpan;

/// Opening tags that are scored side by side: one AVX-512 register, or several smaller ones.
const STRIP: usize = 16;

/// A Viterbi decoder for one matrix of transition scores.
#[derive(Clone, Debug)]
pub struct Decoder {
    tags: TagSet,
    transitions: Vec<f32>,
    /// The scores from closing to opening tags: for each strip of opening tags, a row for each
    /// closing tag.
    between_entities: Vec<[f32; STRIP]>,
    factors: Factors,
}

impl Decoder {
    /// `transitions` are laid out as [`TagSet`] describes.
    pub fn new(tags: TagSet, transitions: Vec<f32>) -> Self {
        let mut between_entities = Vec::new();
        for strip in tags.opening().chunks(STRIP) {
            for &from in tags.closing() {
                let mut row = [0.0; STRIP];
                for (score, &to) in row.iter_mut().zip(strip) {
                    *score = transitions[tags.transition(from, to)];
                }
                between_entities.push(row);
            }
        }
        Self {
            factors: Factors::new(&transitions),
            tags,
            transitions,
            between_entities,
        }
    }

    /// The tags that it chooses among.
    pub fn tags(&self) -> &TagSet {
        &self.tags
    }

    /// The transition scores.
    pub fn transitions(&self) -> &[f32] {
        &self.transitions
    }

    /// The entities of the best path, each with its marginal probability as its score.
    pub fn scored_spans(&self, level: Level, emissions: &[&[f32]]) -> Vec<ScoredSpan> {
        let path = self.best_path(level, emissions);
        let spans = self.tags.decode(&path);
        if spans.is_empty() {
            return Vec::new();
        }
        let marginals = self.factors.marginals(&self.tags, emissions);
        let scored = spans.into_iter().map(|span| ScoredSpan {
            score: marginals.probability(&span, &path),
            span,
        });
        scored.collect()
    }

    /// The best tag for each token, from each token's score for every tag. A tie goes to the lower
    /// number.
    pub fn best_path(&self, level: Level, emissions: &[&[f32]]) -> Vec<usize> {
        let forward_pass = ForwardPass {
            decoder: self,
            emissions,
        };
        let scores = run_kernel(level, forward_pass);

        // Only the scores were kept, since finding one predecessor again costs less than recording
        // them all.
        let mut path: Vec<usize> = Vec::with_capacity(emissions.len());
        for token_scores in scores.chunks(self.tags.count()).rev() {
            let tag = match path.last() {
                None => self.best_of(self.tags.closing(), token_scores, |from| {
                    self.tags.end(from)
                }),
                Some(&next) => {
                    let within_entity = TagSet::predecessors_within_entity(next);
                    let candidates = match &within_entity {
                        Some(pair) => pair,
                        None => self.tags.closing(),
                    };
                    self.best_of(candidates, token_scores, |from| {
                        self.tags.transition(from, next)
                    })
                }
            };
            path.push(tag);
        }
        path.reverse();
        path
    }

    /// The first of `candidates` with the highest score once it has taken its `transition`.
    fn best_of(
        &self,
        candidates: &[usize],
        scores: &[f32],
        transition: impl Fn(usize) -> usize,
    ) -> usize {
        let mut best_tag = OUTSIDE;
        let mut best_score = f32::NEG_INFINITY;
        for &tag in candidates {
            let score = scores[tag] + self.transitions[transition(tag)];
            if score > best_score {
                best_tag = tag;
                best_score = score;
            }
        }
        best_tag
    }
}

/// Gives, for each token and tag, the score of the best legal path that ends there.
struct ForwardPass<'a> {
    decoder: &'a Decoder,
    emissions: &'a [&'a [f32]],
}

impl Kernel for ForwardPass<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn run<S: Lanes>(self, _: S) -> Vec<f32> {
        let Decoder {
            tags,
            transitions,
            between_entities,
            ..
        } = self.decoder;
        let count = tags.count();
        let mut scores = vec![f32::NEG_INFINITY; self.emissions.len() * count];
        let Some(first) = self.emissions.first() else {
            return scores;
        };
        for &tag in tags.opening() {
            scores[tag] = transitions[tags.start(tag)] + first[tag];
        }
        for (position, emissions) in self.emissions.iter().enumerate().skip(1) {
            let (previous, current) = scores[(position - 1) * count..].split_at_mut(count);
            let strips = tags
                .opening()
                .chunks(STRIP)
                .zip(between_entities.chunks(tags.closing().len()));
            for (opening, rows) in strips {
                let mut best = [f32::NEG_INFINITY; STRIP];
                for (&from, row) in tags.closing().iter().zip(rows) {
                    let score = previous[from];
                    for lane in 0..STRIP {
                        best[lane] = higher(score + row[lane], best[lane]);
                    }
                }
                for (&to, best) in opening.iter().zip(best) {
                    current[to] = best + emissions[to];
                }
            }
            for entity in tags.by_type() {
                for to in [entity.inside, entity.end] {
                    let from_begin =
                        previous[entity.begin] + transitions[tags.transition(entity.begin, to)];
                    let from_inside =
                        previous[entity.inside] + transitions[tags.transition(entity.inside, to)];
                    current[to] = higher(from_inside, from_begin) + emissions[to];
                }
            }
        }
        scores
    }
}

/// Unlike `f32::max`, this is one vector instruction.
#[inline(always)]
fn higher(first: f32, second: f32) -> f32 {
    if first > second { first } else { second }
}

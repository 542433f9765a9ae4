//! A word tends to keep its entity type within a passage, so its mentions vote on each other's
//! tags.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::features::Location;
use super::tag_set::{OUTSIDE, TAGS_PER_TYPE, TagSet};
use crate::floats::add_to;

/// One mention of a capitalised word.
pub(crate) struct Mention<'a> {
    /// Identifies the word and its passage.
    pub first_mention: Location,
    /// The token's score for each tag.
    pub scores: &'a mut [f32],
}

/// The votes of all mentions of one word.
#[derive(Default)]
struct Tally {
    probability_sums: Vec<f32>,
    mentions: f32,
}

/// Adds to each mention's scores the mean probabilities of the word's other mentions, times
/// `weight`.
pub(crate) fn add_votes(mentions: Vec<Mention>, weight: f32) {
    let mut tallies: HashMap<Location, Tally, RandomState> = HashMap::default();
    let mut votes = Vec::with_capacity(mentions.len());
    for mention in &mentions {
        let vote = class_probabilities(mention.scores);
        let tally = tallies.entry(mention.first_mention).or_default();
        tally.probability_sums.resize(vote.len(), 0.0);
        add_to(&mut tally.probability_sums, &vote);
        tally.mentions += 1.0;
        votes.push(vote);
    }
    for (mention, own_vote) in mentions.into_iter().zip(votes) {
        let tally = &tallies[&mention.first_mention];
        let others = (tally.mentions - 1.0).max(1.0);
        for (tag, score) in mention.scores.iter_mut().enumerate() {
            let class = TagSet::type_of(tag).map_or(0, |entity_type| 1 + entity_type);
            *score += weight * (tally.probability_sums[class] - own_vote[class]) / others;
        }
    }
}

/// The probability of no entity and then of each entity type, from one token's scores alone.
fn class_probabilities(scores: &[f32]) -> Vec<f32> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let exp = |score: &f32| (score - highest).exp();
    let mut probabilities = Vec::with_capacity(1 + scores.len() / TAGS_PER_TYPE);
    probabilities.push(exp(&scores[OUTSIDE]));
    for type_scores in scores[1..].chunks(TAGS_PER_TYPE) {
        probabilities.push(type_scores.iter().map(exp).sum());
    }
    let total: f32 = probabilities.iter().sum();
    for probability in &mut probabilities {
        *probability /= total;
    }
    probabilities
}

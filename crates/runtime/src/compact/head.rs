//! The part of a compact tagger that is learnt from a user's labels.

use phrasemark_simd::Level;

use super::advice::Advice;
use super::base::ROLES;
use super::frequencies::WordFrequencies;
use super::inputs::{Inputs, Table};
use super::network::Network;
use super::text::Text;
use crate::container::{ContainerReader, ContainerWriter, ReadError, Stored, require};
use crate::error::Error;
use crate::span::ScoredSpan;
use crate::tagger::features::Location;
use crate::tagger::tag_set::{MAX_ENTITY_TYPES, OUTSIDE, TagSet};
use crate::tagger::viterbi::Decoder;
use crate::tagger::votes::{Mention, add_votes};

/// Platt scaling: a logistic curve from the log-odds of an entity's marginal to its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// The factor of the log-odds.
    pub slope: f32,
    /// What is then added.
    pub intercept: f32,
}

impl Calibration {
    /// Leaves a marginal as it is.
    pub const NONE: Self = Self {
        slope: 1.0,
        intercept: 0.0,
    };

    /// The log-odds of a probability, kept finite.
    pub fn log_odds(probability: f64) -> f64 {
        let probability = probability.clamp(1e-6, 1.0 - 1e-6);
        (probability / (1.0 - probability)).ln()
    }

    /// The score of an entity with this marginal.
    pub fn apply(self, marginal: f64) -> f64 {
        let log_odds = f64::from(self.slope) * Self::log_odds(marginal) + f64::from(self.intercept);
        1.0 / (1.0 + (-log_odds).exp())
    }
}

/// What is chosen on development data, after a head's network has been trained.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The base's advice.
    pub advice: Advice,
    /// The weight of the votes of a word's other mentions.
    pub vote_weight: f32,
    /// Taken from the score of `O`, which trades precision for recall.
    pub entity_bonus: f32,
    /// From marginals to scores.
    pub calibration: Calibration,
    /// A sentence whose likeness to this head's text is lower goes to an earlier head.
    pub min_likeness: f32,
}

impl Tuning {
    /// The network's own scores, unchanged.
    pub const NONE: Self = Self {
        advice: Advice::NONE,
        vote_weight: 0.0,
        entity_bonus: 0.0,
        calibration: Calibration::NONE,
        min_likeness: 0.0,
    };
}

/// A network with its CRF.
#[derive(Clone, Debug)]
pub struct Head {
    /// It gives a score for each tag.
    pub network: Network,
    /// The tags and their transitions.
    pub decoder: Decoder,
    /// The words of its training set.
    pub frequencies: WordFrequencies,
    /// How its scores are adjusted.
    pub tuning: Tuning,
}

impl Head {
    /// The entities of each sentence, from what the network gave for these inputs.
    pub fn decode(&self, level: Level, inputs: &Inputs, mut scores: Table) -> Vec<Vec<ScoredSpan>> {
        let tuning = &self.tuning;
        tuning.advice.add_to(&self.network, inputs, &mut scores);
        for row in scores.values.chunks_mut(scores.width) {
            row[OUTSIDE] -= tuning.entity_bonus;
        }
        if tuning.vote_weight > 0.0 {
            add_votes(mentions(&inputs.text, &mut scores), tuning.vote_weight);
        }
        let rows: Vec<&[f32]> = scores.values.chunks(scores.width).collect();
        let mut spans = Vec::with_capacity(inputs.text.sentences.len());
        for sentence in &inputs.text.sentences {
            let mut found = self.decoder.scored_spans(level, &rows[sentence.clone()]);
            for entity in &mut found {
                entity.score = tuning.calibration.apply(entity.score);
            }
            spans.push(found);
        }
        spans
    }

    /// How much more a sentence is like this head's text than like that of any `earlier` one, in
    /// nats a token. Its passage counts for as much as it does itself.
    pub fn likenesses(&self, earlier: &[Self], text: &Text) -> Vec<f32> {
        let likeness = |tokens: std::ops::Range<usize>| {
            let of = |head: &Self| head.frequencies.log_likelihood(text, tokens.clone());
            of(self) - earlier.iter().map(of).fold(f32::MIN, f32::max)
        };
        let mut likenesses = Vec::with_capacity(text.sentences.len());
        for passage in &text.passages {
            let of_passage = likeness(text.tokens_of(passage));
            for sentence in &text.sentences[passage.clone()] {
                likenesses.push((likeness(sentence.clone()) + of_passage) / 2.0);
            }
        }
        likenesses
    }
}

/// The capitalised tokens, each with its scores. Those of one form in one passage vote together.
fn mentions<'a>(text: &Text, scores: &'a mut Table) -> Vec<Mention<'a>> {
    let mut rows = scores.values.chunks_mut(scores.width);
    let mut mentions = Vec::new();
    for passage in &text.passages {
        for (token, scores) in text.tokens_of(passage).zip(&mut rows) {
            let word = text.word_of(token);
            if word.case.is_capitalised() {
                let first_mention = Location {
                    sentence: passage.start,
                    position: word.form,
                };
                mentions.push(Mention {
                    first_mention,
                    scores,
                });
            }
        }
    }
    mentions
}

impl Stored for Tuning {
    fn write(&self, out: &mut ContainerWriter) {
        out.part(&self.advice.tags_of_roles);
        out.part(&[
            self.advice.weight,
            self.advice.usual_novelty,
            self.vote_weight,
            self.entity_bonus,
            self.calibration.slope,
            self.calibration.intercept,
            self.min_likeness,
        ]);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let tags_of_roles = parts.floats()?;
        let [
            weight,
            usual_novelty,
            vote_weight,
            entity_bonus,
            slope,
            intercept,
            min_likeness,
        ] = parts.floats()?[..]
        else {
            return Err(Error::Damaged.into());
        };
        Ok(Self {
            advice: Advice {
                tags_of_roles,
                weight,
                usual_novelty,
            },
            vote_weight,
            entity_bonus,
            calibration: Calibration { slope, intercept },
            min_likeness,
        })
    }
}

impl Stored for Head {
    fn write(&self, out: &mut ContainerWriter) {
        let types = serde_json::Value::from(self.decoder.tags().types());
        out.part(types.to_string().as_bytes());
        out.part(self.decoder.transitions());
        self.network.write(out);
        self.frequencies.write(out);
        self.tuning.write(out);
    }

    fn read(parts: &mut ContainerReader) -> Result<Self, ReadError> {
        let types: Vec<String> =
            serde_json::from_slice(&parts.part()?).map_err(|_| Error::Damaged)?;
        require(types.len() <= MAX_ENTITY_TYPES)?;
        let tags = TagSet::new(types);
        let count = tags.count();
        let transitions = parts.floats()?;
        require(transitions.len() == (count + 2) * count)?;
        let head = Self {
            decoder: Decoder::new(tags, transitions),
            network: Network::read(parts)?,
            frequencies: WordFrequencies::read(parts)?,
            tuning: Tuning::read(parts)?,
        };
        require(head.network.shape().outputs == count)?;
        require([0, ROLES * count].contains(&head.tuning.advice.tags_of_roles.len()))?;
        Ok(head)
    }
}

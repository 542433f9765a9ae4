//! Finds the words that decided a label, by leaving each out in turn.

use std::collections::HashSet;

use foldhash::fast::RandomState;
use phrasemark_simd::Level;

use super::calibration::Choice;
use super::model::Model;
use super::prediction::rounded;
use super::text_encoder::word_key;
use crate::compact::key::Key;

/// Each word costs one prediction, so only the first this many distinct words of a text are tried.
const MAX_WORDS: usize = 500;

/// A word that speaks for a label.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct DecidingWord {
    /// The word, as it is first written.
    pub word: String,
    /// Which of the input's texts has it, from 0.
    pub text: usize,
    /// How far the label's log-odds fall when the word is left out of that text.
    pub weight: f64,
}

/// The words whose absence lowers the odds of `label`, the weightiest first.
pub(super) fn deciding_words(
    model: &Model,
    texts: &[Vec<&str>],
    label: usize,
    level: Level,
) -> Vec<DecidingWord> {
    let odds = |texts: &[Vec<&str>]| log_odds(model, model.margins(texts, level), label);
    let with_all = odds(texts);
    let mut words = Vec::new();
    for (text, tokens) in texts.iter().enumerate() {
        let keys: Vec<Key> = tokens.iter().map(|token| word_key(token)).collect();
        let mut seen = HashSet::<Key, RandomState>::default();
        let distinct = tokens
            .iter()
            .zip(&keys)
            .filter(|(_, key)| seen.insert(**key));
        let mut shortened = texts.to_vec();
        for (&word, left_out) in distinct.take(MAX_WORDS) {
            let others = tokens.iter().zip(&keys).filter(|(_, key)| *key != left_out);
            shortened[text] = others.map(|(token, _)| *token).collect();
            let weight = rounded(with_all - odds(&shortened));
            if weight > 0.0 {
                words.push(DecidingWord {
                    word: word.into(),
                    text,
                    weight,
                });
            }
        }
    }
    words.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    words
}

/// It is worked out from the logits, since a score near 1 has lost its digits.
fn log_odds(model: &Model, margins: Vec<f32>, label: usize) -> f32 {
    let mut logits = model.calibration.logits(margins);
    let own = logits.swap_remove(label);
    if model.calibration.choice == Choice::Any {
        return own;
    }
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    let rivals: f32 = logits.iter().map(|logit| (logit - largest).exp()).sum();
    own - largest - rivals.ln()
}

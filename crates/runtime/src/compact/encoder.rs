//! The frozen part of a compact tagger, which turns sentences into the inputs of its head.

use std::sync::Arc;

use phrasemark_simd::Level;

use super::base::{BASE_OUTPUTS, Base, NameClass, ROLES};
use super::context::{CONTEXT_COLUMNS, fill_context};
use super::inputs::{InputWidths, Inputs};
use super::knowledge::TOKEN_COLUMNS;
use super::text::Text;
use super::word_vectors::WordVectors;
use crate::floats::add_to;
use crate::tagger::passages::{Sentence, passages};

/// The first of a token's columns that a base's network gives: its probabilities, the mean classes
/// of the word's other mentions, and then its states.
pub const BASE_COLUMNS: usize = TOKEN_COLUMNS;
const CLASSES: usize = NameClass::ALL.len();
const MENTION_COLUMNS: usize = BASE_COLUMNS + BASE_OUTPUTS;
const STATE_COLUMNS: usize = MENTION_COLUMNS + CLASSES;

/// What an encoder may look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sources {
    /// Capitals.
    pub case: bool,
    /// The base's list of names.
    pub names: bool,
    /// The other sentences of a passage.
    pub document: bool,
}

/// A base and word vectors, any of which may be missing.
#[derive(Clone, Debug)]
pub struct Encoder {
    /// The base.
    pub base: Option<Arc<Base>>,
    /// The user's own vectors.
    pub vectors: Vec<Arc<WordVectors>>,
    /// What it looks at.
    pub sources: Sources,
}

impl Encoder {
    /// The columns that it fills.
    pub fn widths(&self) -> InputWidths {
        let own_vectors: usize = self.vectors.iter().map(|vectors| vectors.width()).sum();
        let Some(base) = &self.base else {
            return InputWidths {
                token: CONTEXT_COLUMNS,
                word: own_vectors,
                passage: self.vectors.first().map_or(0, |vectors| vectors.dim()),
            };
        };
        let known = base.knowledge.widths();
        InputWidths {
            token: STATE_COLUMNS + 2 * base.network.shape().hidden,
            word: known.word + own_vectors,
            passage: known.passage,
        }
    }

    /// The words and passages of some sentences, as this encoder sees them.
    pub fn text(&self, sentences: &[Sentence]) -> Text {
        let ignores_case = !self.sources.case;
        if self.sources.document {
            Text::new(passages(sentences), ignores_case)
        } else {
            Text::new(sentences.chunks(1), ignores_case)
        }
    }

    /// The inputs of some sentences.
    pub fn encode(&self, level: Level, sentences: &[Sentence]) -> Inputs {
        let mut inputs = Inputs::zeros(self.text(sentences), self.widths());
        fill_context(&mut inputs);
        let mut next_column = 0;
        if let Some(base) = &self.base {
            let longest_names = base.knowledge.fill_words(&mut inputs);
            if self.sources.names {
                base.knowledge.fill_names(&mut inputs, &longest_names);
            }
            next_column = base.knowledge.widths().word;
        }
        for vectors in &self.vectors {
            inputs.fill_vectors(vectors, next_column);
            next_column += vectors.width();
        }
        inputs.fill_topics();
        if let Some(base) = &self.base {
            run_base(base, level, &mut inputs);
            fill_other_mentions(&mut inputs);
        }
        inputs
    }
}

impl Inputs {
    /// The probability of each role for a token. The inputs must come from an encoder with a base.
    #[inline]
    pub fn roles(&self, token: usize) -> &[f32] {
        &self.tokens.row(token)[BASE_COLUMNS..][..ROLES]
    }
}

fn run_base(base: &Base, level: Level, inputs: &mut Inputs) {
    let scores = base.network.scores_and_states(level, inputs, STATE_COLUMNS);
    for (token, scores) in scores.values.chunks(BASE_OUTPUTS).enumerate() {
        let columns = &mut inputs.tokens.row_mut(token)[BASE_COLUMNS..MENTION_COLUMNS];
        softmax(&scores[..ROLES], &mut columns[..ROLES]);
        softmax(&scores[ROLES..], &mut columns[ROLES..]);
    }
}

fn softmax(scores: &[f32], probabilities: &mut [f32]) {
    // Most roles are out of the question, and their exponentials are not worth their time.
    const NEGLIGIBLE: f32 = -7.0;
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for (probability, score) in probabilities.iter_mut().zip(scores) {
        if score - highest > NEGLIGIBLE {
            *probability = (score - highest).exp();
            total += *probability;
        }
    }
    for probability in probabilities {
        *probability /= total;
    }
}

/// Gives each token the mean probability of each class at its word's other mentions.
fn fill_other_mentions(inputs: &mut Inputs) {
    let mut sums = vec![[0.0; CLASSES]; inputs.text.words.len()];
    for passage in 0..inputs.text.passages.len() {
        let tokens = inputs.text.tokens_of(&inputs.text.passages[passage]);
        let classes: Vec<_> = tokens
            .clone()
            .map(|token| classes(inputs.roles(token)))
            .collect();
        for (token, own) in tokens.clone().zip(&classes) {
            add_to(&mut sums[inputs.text.word_of(token).form], own);
        }
        for (token, own) in tokens.clone().zip(&classes) {
            let all = &sums[inputs.text.word_of(token).form];
            let others = (all.iter().sum::<f32>() - 1.0).max(1.0);
            let columns = &mut inputs.tokens.row_mut(token)[MENTION_COLUMNS..STATE_COLUMNS];
            for class in 0..CLASSES {
                columns[class] = (all[class] - own[class]) / others;
            }
        }
        for token in tokens {
            sums[inputs.text.word_of(token).form] = [0.0; CLASSES];
        }
    }
}

fn classes(roles: &[f32]) -> [f32; CLASSES] {
    let mut classes = [0.0; CLASSES];
    for (role, probability) in roles.iter().enumerate() {
        classes[NameClass::of_role(role) as usize] += probability;
    }
    classes
}

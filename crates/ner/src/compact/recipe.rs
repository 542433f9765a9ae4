//! Suits a training to its data: the sizes and rates that the user leaves open.

use phrasemark_labels::Dataset;
use phrasemark_runtime::Feature;
use phrasemark_runtime::internal::compact::{Base, Encoder, Shape, SpellingGroup, Text, groups};
use phrasemark_runtime::internal::{LstmShape, OUTSIDE};
use phrasemark_simd::Level;

use super::learner::{Hiding, LearnerSettings};
use super::settings::CompactSettings;
use super::spelling::SpellingSettings;
use crate::tagger::numbered_sentences;

/// A set of this many tokens gets [`USUAL_EPOCHS`].
const USUAL_TOKENS: f64 = 200_000.0;
const USUAL_EPOCHS: f64 = 15.0;
/// Epochs fall with this power of a set's size, so a set ten times as large takes 4.5 times as long.
const EPOCH_EXPONENT: f64 = 0.35;
/// The base knows 97% of the words of English news, and 62% of those of Spanish news.
pub(super) const ENGLISH_COVERAGE: f64 = 0.8;
/// The groups of sentences that show whether a set's entities are names.
const SAMPLE_GROUPS: usize = 8;

pub(super) struct Recipe {
    pub epochs: u32,
    pub batch: usize,
    pub learner: LearnerSettings,
    pub spelling: SpellingSettings,
}

impl Recipe {
    /// `earlier` is the shape of the network that training goes on from, if there is one.
    pub fn new(
        train: &Dataset,
        settings: &CompactSettings,
        encoder: &Encoder,
        earlier: Option<Shape>,
        level: Level,
    ) -> Self {
        let is_english = encoder
            .base
            .as_ref()
            .is_some_and(|base| word_coverage(train, base) >= ENGLISH_COVERAGE);
        let size = train.tokens().count() as f64 / USUAL_TOKENS;
        let epochs = (USUAL_EPOCHS / size.powf(EPOCH_EXPONENT)).clamp(4.0, 80.0);
        // The base has done most of the work of finding names, and none of finding anything else.
        let hidden = || match is_english && has_names(train, encoder, level) {
            true => 64,
            false => 128,
        };
        let mut groups = vec![SpellingGroup::Shape];
        if settings.uses(Feature::Characters) {
            groups.push(SpellingGroup::Characters);
        }
        if settings.uses(Feature::Tuning) {
            groups.push(SpellingGroup::Word);
        }
        let mut spelling = match is_english {
            true => SpellingSettings {
                groups,
                width: 48,
                min_count: 3,
                max_rows: 20_000,
                rate: 0.015,
            },
            false => SpellingSettings {
                groups,
                width: 96,
                min_count: 2,
                // With a base, more would take the file past 12 MB.
                max_rows: if encoder.base.is_some() {
                    18_000
                } else {
                    80_000
                },
                rate: 0.015,
            },
        };
        if let Some(shape) = earlier {
            spelling.width = shape.spelling;
        }
        let hidden = earlier
            .map(|shape| shape.hidden)
            .or(settings.hidden)
            .unwrap_or_else(hidden);
        Self {
            epochs: settings.epochs.unwrap_or(epochs.round() as u32),
            batch: settings
                .batch
                .unwrap_or((train.sentences.len() / 100).clamp(8, 32)),
            learner: LearnerSettings {
                inputs: encoder.widths(),
                hidden,
                input_dropout: 0.6 * settings.dropout,
                state_dropout: settings.dropout,
                learning_rate: settings.learning_rate,
                weight_decay: 0.3,
                clip: settings.clip,
                hiding: Hiding {
                    spelling: if is_english { 0.6 } else { 0.35 },
                    word: 0.4,
                    vectors: 0.05,
                    base: 0.5,
                },
            },
            spelling,
        }
    }

    pub fn lstm_shape(&self) -> LstmShape {
        let shape = Shape {
            inputs: self.learner.inputs,
            spelling: self.spelling.width,
            hidden: self.learner.hidden,
            outputs: 0,
        };
        shape.lstm()
    }
}

/// The share of a set's words of letters that have a vector in the base.
pub(super) fn word_coverage(train: &Dataset, base: &Base) -> f64 {
    coverage(train, base, |word| word.chars().all(char::is_alphabetic))
}

/// The share of a set's tokens that have a vector in the base, among those for which `counts` holds.
pub(crate) fn coverage(train: &Dataset, base: &Base, counts: impl Fn(&str) -> bool) -> f64 {
    let sentences = numbered_sentences(train.by_document());
    let text = Text::new([&sentences[..]], false);
    let mut words = 0_u32;
    let mut known = 0_u32;
    for word in text.tokens.iter().map(|&word| &text.words[word]) {
        if counts(text.folded(word)) {
            words += 1;
            known += u32::from(base.knowledge.vectors.knows(word));
        }
    }
    f64::from(known) / f64::from(words.max(1))
}

/// Whether the base, which the encoder must have, takes most of a set's entities for names.
pub(super) fn has_names(train: &Dataset, encoder: &Encoder, level: Level) -> bool {
    let sentences = numbered_sentences(train.by_document());
    let mut labelled = train.sentences.iter();
    let mut tokens = 0.0;
    let mut names = 0.0;
    for group in groups(&sentences).into_iter().take(SAMPLE_GROUPS) {
        let inputs = encoder.encode(level, group);
        for (range, sentence) in inputs.text.sentences.iter().zip(&mut labelled) {
            for position in sentence.spans.iter().flat_map(|span| span.start..span.end) {
                tokens += 1.0;
                names += 1.0 - inputs.roles(range.start + position)[OUTSIDE];
            }
        }
    }
    2.0 * names > tokens
}

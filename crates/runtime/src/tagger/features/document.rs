//! Features of a passage's topic, and of each capitalised word's other mentions in it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use foldhash::fast::RandomState;

use super::sparse::{FeatureKey, SparseFeature};
use super::token::{Location, SentenceFeatures};
use super::word::{is_capitalised, is_headline, normalise, shape};
use crate::floats::add_to;
use crate::tagger::passages::Sentence;

/// The most other mentions of a word that are looked at.
const MAX_MENTIONS: usize = 10;
/// Later sentences share this index.
const MAX_SENTENCE_INDEX: usize = 3;
/// A word of fewer bytes is left out of the topic, since it is probably a function word.
const SHORTEST_TOPIC_WORD: usize = 4;
/// Words that an acronym skips, as in `Food and Drug Administration`.
const CONNECTIVES: [&str; 3] = ["of", "and", "for"];

/// Adds sparse features, and two vectors: the passage's topic, and the mean of the words around the
/// word's other mentions.
///
/// `first_sentence` is the index of the passage's first sentence among all that are tagged
/// together.
pub(super) fn add_features(
    sentences: &[Sentence],
    first_sentence: usize,
    features: &mut [SentenceFeatures],
) {
    let passage = Passage::new(sentences);
    let topic = topic_vector(sentences, features);
    for (location, word) in words(sentences) {
        let mentions = passage.mentions_of(word);
        let other_mentions: Vec<Location> = mentions
            .iter()
            .copied()
            .filter(|mention| *mention != location)
            .take(MAX_MENTIONS)
            .collect();
        let context = context_vector(&other_mentions, features);

        let token = &mut features[location.sentence][location.position];
        token.extra_vectors.push(topic.clone().map(Cow::Owned));
        token.extra_vectors.push(context.map(Cow::Owned));
        token.sparse.extend(passage.mention_keys(&other_mentions));
        if word.len() > 1 && passage.acronyms.contains(word) {
            token.add(SparseFeature::Acronym);
        }
        if is_capitalised(word) {
            let index = location.sentence.min(MAX_SENTENCE_INDEX);
            token.add(SparseFeature::OpeningWord(&passage.opening_word));
            token.add(SparseFeature::SentenceIndex(index));
        }
        token.first_mention = mentions.first().map(|first| Location {
            sentence: first_sentence + first.sentence,
            position: first.position,
        });
    }
}

/// An index of a passage's words.
struct Passage<'a> {
    sentences: &'a [Sentence<'a>],
    /// Where each word occurs in any case, by its lower-case form.
    mentions: HashMap<String, Vec<Location>, RandomState>,
    /// The initials of each run of capitalised words.
    acronyms: HashSet<String, RandomState>,
    opening_word: String,
}

impl<'a> Passage<'a> {
    fn new(sentences: &'a [Sentence<'a>]) -> Self {
        let mut mentions: HashMap<String, Vec<Location>, RandomState> = HashMap::default();
        for (location, word) in words(sentences) {
            mentions
                .entry(word.to_lowercase())
                .or_default()
                .push(location);
        }
        let ends_name =
            |word: &String| !is_capitalised(word) && !CONNECTIVES.contains(&word.as_str());
        let mut acronyms = HashSet::default();
        for sentence in sentences {
            acronyms.extend(sentence.tokens.split(ends_name).map(initials));
        }
        let opening_word = words(sentences).next().map(|(_, word)| normalise(word));
        Self {
            sentences,
            mentions,
            acronyms,
            opening_word: opening_word.unwrap_or_default(),
        }
    }

    /// All the mentions of a word of the passage, in any case. A word with no capital has none.
    fn mentions_of(&self, word: &str) -> &[Location] {
        if is_capitalised(word) {
            &self.mentions[&word.to_lowercase()]
        } else {
            &[]
        }
    }

    /// The distinct ways in which these mentions are written outside headlines.
    fn mention_keys(&self, mentions: &[Location]) -> Vec<FeatureKey> {
        let mut keys = Vec::new();
        for &Location { sentence, position } in mentions {
            let words = self.sentences[sentence].tokens;
            if is_headline(words) {
                continue;
            }
            let next_word = words.get(position + 1);
            let feature = SparseFeature::OtherMention {
                shape: &shape(&words[position]),
                is_first: position == 0,
                follows_capital: position > 0 && is_capitalised(&words[position - 1]),
                precedes_capital: next_word.is_some_and(|word| is_capitalised(word)),
            };
            keys.push(feature.key());
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// Each word of a passage, with its location.
fn words<'a>(sentences: &'a [Sentence]) -> impl Iterator<Item = (Location, &'a str)> {
    sentences.iter().enumerate().flat_map(|(sentence, own)| {
        let words = own.tokens.iter().enumerate();
        words.map(move |(position, word)| (Location { sentence, position }, word.as_str()))
    })
}

fn initials(name: &[String]) -> String {
    name.iter()
        .filter_map(|word| word.chars().next())
        .filter(|c| c.is_uppercase())
        .collect()
}

/// The mean vector of a passage's content words.
fn topic_vector(sentences: &[Sentence], features: &[SentenceFeatures]) -> Option<Vec<f32>> {
    let mut mean = MeanVector::default();
    for (Location { sentence, position }, word) in words(sentences) {
        if word.len() >= SHORTEST_TOPIC_WORD && word.starts_with(char::is_alphabetic) {
            mean.add(features[sentence][position].vector.as_deref());
        }
    }
    mean.finish()
}

/// The mean vector of the words on either side of these mentions.
fn context_vector(mentions: &[Location], features: &[SentenceFeatures]) -> Option<Vec<f32>> {
    let mut mean = MeanVector::default();
    for &Location { sentence, position } in mentions {
        let tokens = &features[sentence];
        if position > 0 {
            mean.add(tokens[position - 1].vector.as_deref());
        }
        if let Some(next) = tokens.get(position + 1) {
            mean.add(next.vector.as_deref());
        }
    }
    mean.finish()
}

/// A running mean that skips missing vectors.
#[derive(Default)]
struct MeanVector {
    sum: Vec<f32>,
    count: f32,
}

impl MeanVector {
    fn add(&mut self, vector: Option<&[f32]>) {
        if let Some(vector) = vector {
            self.sum.resize(vector.len(), 0.0);
            add_to(&mut self.sum, vector);
            self.count += 1.0;
        }
    }

    fn finish(mut self) -> Option<Vec<f32>> {
        for value in &mut self.sum {
            *value /= self.count;
        }
        (self.count > 0.0).then_some(self.sum)
    }
}

//! Describes a target to the classifier, in two views: its title, and how it is used.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use phrasemark::Vectors;
use phrasemark_runtime::internal::compact::{Case, fold};

use super::classifier::{COLUMNS, Feature};
use super::evidence::Evidence;
use super::rules::Title;
use crate::corpus::{Corpus, FormId};

/// The length of each vector in a description, against 1 for a feature that is present.
const VECTOR_LENGTH: f32 = 2.0;

/// The vectors in a description. Each has its own columns.
#[derive(Clone, Copy)]
enum Slot {
    FirstWord,
    Head,
    AllWords,
    Qualifier,
    Before,
    After,
}

pub struct Description {
    pub title: Vec<Feature>,
    pub usage: Vec<Feature>,
}

pub struct Describer<'a> {
    pub corpus: &'a Corpus,
    pub vectors: &'a Vectors,
}

fn feature(name: impl Hash, value: f32) -> Feature {
    let column = (FixedState::default().hash_one(name) % COLUMNS as u64) as u32;
    Feature { column, value }
}

impl Describer<'_> {
    pub fn describe(&self, title: &str, evidence: &Evidence) -> Description {
        Description {
            title: self.describe_title(&Title::new(title)),
            usage: self.describe_usage(evidence),
        }
    }

    fn describe_title(&self, title: &Title) -> Vec<Feature> {
        let first = title.words[0];
        let head = title.head();
        let shape: Vec<u8> = title
            .words
            .iter()
            .take(4)
            .map(|word| Case::of(word) as u8)
            .collect();
        let ending: Vec<char> = head.chars().rev().take(3).collect();
        let mut features = vec![
            feature(("shape", shape, title.after_comma.is_some()), 1.0),
            feature(("first", first), 1.0),
            feature(("head", head), 1.0),
            feature(("ending", ending, title.words.len() == 1), 1.0),
        ];
        features.extend(title.words.iter().map(|word| feature(("word", word), 0.5)));
        let qualifier = title.qualifier.or(title.after_comma);
        let kind = qualifier.and_then(|qualifier| qualifier.rsplit(' ').next());
        features.push(feature(("qualifier", kind), 1.0));
        if title.words.len() > 1 {
            self.add_mean(Slot::FirstWord, [first], &mut features);
            self.add_mean(Slot::Head, [head], &mut features);
        }
        self.add_mean(Slot::AllWords, title.words.iter().copied(), &mut features);
        self.add_mean(Slot::Qualifier, kind, &mut features);
        features
    }

    fn describe_usage(&self, evidence: &Evidence) -> Vec<Feature> {
        let mut features = vec![feature("bias", 1.0)];
        // More links say more, but not in proportion.
        let weight = (evidence.contexts.len() as f32).powf(-0.7);
        for context in &evidence.contexts {
            features.extend([
                feature(("before", context.before[0]), weight),
                feature(("two before", context.before), weight),
                feature(("after", context.after[0]), weight),
                feature(("two after", context.after), weight),
                feature(("around", context.before[0], context.after[0]), weight),
                feature(("italic", context.is_italic), weight),
                feature(("recurs", context.last_word_recurs), weight),
            ]);
        }
        let weight = (evidence.fields.len() as f32).powf(-0.7);
        // The fields that a rule knows made the labels, and would teach nothing else.
        let fields = evidence
            .fields
            .iter()
            .filter(|field| super::rules::class_of_field(field).is_none());
        features.extend(fields.map(|field| feature(("field", field), weight)));

        let text = |form: Option<FormId>| {
            form.map(|form| self.corpus.folded.texts[form as usize].as_str())
        };
        let contexts = evidence.contexts.iter();
        self.add_mean(
            Slot::Before,
            contexts
                .clone()
                .filter_map(|context| text(context.before[0])),
            &mut features,
        );
        self.add_mean(
            Slot::After,
            contexts.filter_map(|context| text(context.after[0])),
            &mut features,
        );
        features
    }

    fn add_mean<'w>(
        &self,
        slot: Slot,
        words: impl IntoIterator<Item = &'w str>,
        features: &mut Vec<Feature>,
    ) {
        let rows = words
            .into_iter()
            .filter_map(|word| self.vectors.row(&fold(word).collect::<String>()));
        let vectors: Vec<Vec<f32>> = rows.map(|row| self.vectors.unit_vector(row)).collect();
        if vectors.is_empty() {
            return;
        }
        let dim = self.vectors.dim();
        for at in 0..dim {
            let sum: f32 = vectors.iter().map(|vector| vector[at]).sum();
            features.push(Feature {
                column: (slot as usize * dim + at) as u32,
                value: VECTOR_LENGTH * sum / vectors.len() as f32,
            });
        }
    }
}

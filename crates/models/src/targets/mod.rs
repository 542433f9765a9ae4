//! Gives each link's target a class.
//!
//! Few targets have an article in the corpus. So [`rules`] class some by their titles and by the
//! fields that they stand in, and a [`classifier`] learns from those how each class is used.

pub mod classifier;
mod evidence;
mod features;
pub mod rules;

use phrasemark::Vectors;
use phrasemark_runtime::internal::compact::NameClass;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::classifier::{ByClass, Classifier};
use self::features::{Describer, Description};
use self::rules::{Title, corrected_class};
use crate::SEED;
use crate::corpus::Corpus;

const EPOCHS: usize = 4;
const RATE: f32 = 0.05;
/// The share of steps that see only how a target is used. The rules read titles, so without these
/// steps the classifier would learn the rules and nothing else.
const USAGE_ALONE: f64 = 0.3;
/// The share of the features that each step leaves out.
const DROPOUT: f64 = 0.2;
/// A guess that is this likely is an example in the second round.
const MIN_SELF_TRAINING: f32 = 0.9;
/// A class that is less likely is ruled out.
const MIN_POSSIBLE: f32 = 0.15;

/// The classes that a name may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classes(u8);

impl Classes {
    pub fn of(classes: impl IntoIterator<Item = NameClass>) -> Self {
        Self(
            classes
                .into_iter()
                .fold(0, |bits, class| bits | 1 << class as u8),
        )
    }

    pub fn one(class: NameClass) -> Self {
        Self::of([class])
    }

    pub fn has(self, class: NameClass) -> bool {
        self.0 >> class as u8 & 1 == 1
    }

    /// The class, if there is just one.
    pub fn certain(self) -> Option<NameClass> {
        NameClass::ALL
            .into_iter()
            .find(|&class| self == Self::one(class))
    }
}

/// The classes of each of a corpus's titles.
pub fn classify(corpus: &Corpus, vectors: &Vectors) -> Vec<Classes> {
    let evidence = evidence::gather(corpus);
    let describer = Describer { corpus, vectors };
    let titles = &corpus.titles.texts;
    let is_named =
        |&target: &usize| evidence[target].has_capitals() && !Title::new(&titles[target]).is_date();
    let named: Vec<usize> = (0..evidence.len()).filter(is_named).collect();
    let describe = |&target: &usize| describer.describe(&titles[target], &evidence[target]);
    let descriptions: Vec<Description> = named.par_iter().map(describe).collect();
    let by_rules: Vec<_> = named
        .iter()
        .map(|&target| evidence[target].class_by_rules())
        .collect();

    let first_guesses = fit_and_guess(&descriptions, &by_rules);
    let confident = |guess: &ByClass| likely(guess, MIN_SELF_TRAINING).certain();
    let examples: Vec<_> = by_rules
        .iter()
        .zip(&first_guesses)
        .map(|(class, guess)| class.or(confident(guess)))
        .collect();
    let mut guesses = fit_and_guess(&descriptions, &examples);
    for (&target, guess) in named.iter().zip(&mut guesses) {
        // A band is used much as a singer is.
        if titles[target].starts_with("The ") {
            guess[NameClass::Organisation as usize] +=
                std::mem::take(&mut guess[NameClass::Person as usize]);
        }
    }

    let mut classes = vec![Classes::one(NameClass::Outside); evidence.len()];
    for ((&target, by_rule), guess) in named.iter().zip(by_rules).zip(guesses) {
        classes[target] = match by_rule {
            // A rule is overruled where all else speaks against it, as for a man called Street.
            Some(class)
                if guess[class as usize] >= MIN_POSSIBLE || evidence[target].is_beyond_doubt() =>
            {
                Classes::one(class)
            }
            _ => likely(&guess, MIN_POSSIBLE),
        };
    }
    for (classes, title) in classes.iter_mut().zip(titles) {
        *classes = corrected_class(title).map_or(*classes, Classes::one);
    }
    classes
}

fn likely(probabilities: &ByClass, least: f32) -> Classes {
    Classes::of(
        NameClass::ALL
            .into_iter()
            .filter(|&class| probabilities[class as usize] >= least),
    )
}

/// Learns from the descriptions that have a class, and gives the probabilities for all.
fn fit_and_guess(descriptions: &[Description], classes: &[Option<NameClass>]) -> Vec<ByClass> {
    let labelled = descriptions.iter().zip(classes);
    let mut examples: Vec<_> = labelled
        .filter_map(|(description, class)| Some((description, (*class)?)))
        .collect();
    let mut classifier = Classifier::new();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(SEED);
    for epoch in 0..EPOCHS {
        examples.shuffle(&mut rng);
        let rate = RATE * (1.0 - epoch as f32 / EPOCHS as f32);
        for &(description, class) in &examples {
            let mut features = description.usage.clone();
            if !rng.random_bool(USAGE_ALONE) {
                features.extend_from_slice(&description.title);
            }
            features.retain(|_| !rng.random_bool(DROPOUT));
            classifier.learn(&features, class, rate);
        }
    }
    let guess = |description: &Description| {
        classifier.probabilities(&[&description.usage[..], &description.title].concat())
    };
    descriptions.par_iter().map(guess).collect()
}

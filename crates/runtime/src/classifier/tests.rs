use phrasemark_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::tokens::Tokens;
use crate::container::tests::{CHANGES, parts_of, with_valid_digest};
use crate::{Classifier, Error};

const TEXTS: &[u8] = include_bytes!("../../../../tests/fixtures/classifier-1.bin");
const PAIRS: &[u8] = include_bytes!("../../../../tests/fixtures/classifier-1-pairs.bin");
const CONTEXTS: &[u8] = include_bytes!("../../../../tests/fixtures/classifier-1-contexts.bin");
const INPUT: [&str; 2] = ["Zoë won't take 2 umbrellas to NYC 🌧", "Play no jazz today."];

fn load(bytes: &[u8]) -> Classifier {
    Classifier::from_bytes(bytes).unwrap()
}

#[test]
fn a_file_is_written_back_as_it_was_read() {
    for bytes in [TEXTS, PAIRS, CONTEXTS] {
        assert!(load(bytes).to_bytes() == bytes);
    }
}

#[test]
fn margins_are_the_plain_sums_and_have_the_same_bits_at_every_level() {
    let mut terms = 0;
    for classifier in [TEXTS, PAIRS, CONTEXTS].map(load) {
        let model = &classifier.model;
        let weights = &model.weights;
        let tokens = INPUT.map(Tokens::new);
        let features = model
            .encoder
            .encode(&[tokens[0].to_vec(), tokens[1].to_vec()]);
        assert!(features.columns.len() > 16);
        terms += features.terms.len();
        let margins = weights.margins(&features, "plain".parse().unwrap());
        for (output, margin) in margins.iter().enumerate() {
            let mut plain = f64::from(weights.biases[output]);
            for (column, value) in features.columns.iter().enumerate() {
                plain +=
                    f64::from(value * weights.columns[output * features.columns.len() + column]);
            }
            for term in &features.terms {
                let row = term.row as usize;
                for entry in
                    &weights.entries[weights.starts[row] as usize..weights.starts[row + 1] as usize]
                {
                    if usize::from(entry.output) == output {
                        plain += f64::from(term.value * weights.step) * f64::from(entry.level);
                    }
                }
            }
            assert!((f64::from(*margin) - plain).abs() < 1e-5);
        }
        for level in Level::available() {
            assert_eq!(weights.margins(&features, level), margins, "{level}");
        }
    }
    assert!(terms > 5);
}

#[test]
fn a_blank_text_or_a_low_score_gets_no_label() {
    let classifier = load(TEXTS);
    assert_eq!(classifier.predict(" \u{200b}\n").unwrap().label(), None);
    let score = classifier.predict("some jazz").unwrap().best().score;
    let label_at = |threshold| {
        classifier
            .clone()
            .with_threshold(threshold)
            .predict("some jazz")
            .unwrap()
            .label()
            .map(String::from)
    };
    assert_eq!(label_at(score).as_deref(), Some("music"));
    assert_eq!(label_at(score + 0.0001), None);
}

#[test]
fn the_deciding_words_weigh_what_their_absence_costs() {
    let classifier = load(TEXTS);
    let words = classifier.explain(&["please, some jazz for Ada"]).unwrap();
    assert_eq!(words[0].word, "jazz");
    let music = classifier
        .labels()
        .iter()
        .position(|label| label == "music")
        .unwrap();
    let log_odds = |text| {
        let score = f64::from(classifier.predict(text).unwrap().scores()[music]);
        (score / (1.0 - score)).ln()
    };
    let fall = log_odds("please, some jazz for Ada") - log_odds("please, some for Ada");
    assert!(
        (words[0].weight - fall).abs() < 0.01,
        "{words:?} and {fall}"
    );
}

#[test]
fn the_wrong_number_of_texts_is_an_error() {
    assert_eq!(load(PAIRS).predict("one").unwrap_err().expected, 2);
    assert_eq!(load(TEXTS).predict_texts(&INPUT).unwrap_err().expected, 1);
}

#[test]
fn typography_and_composition_do_not_change_the_tokens() {
    assert_eq!(
        Tokens::new("Zoe\u{308} won’t\r\ngo\u{a0}北京").to_vec(),
        ["Zoë", "wo", "n't", "go", "北", "京"]
    );
}

#[test]
fn a_cut_file_a_tagger_and_a_newer_format_are_told_apart() {
    for length in (16..TEXTS.len()).step_by(97) {
        assert_eq!(
            Classifier::from_bytes(&TEXTS[..length]).unwrap_err(),
            Error::Damaged
        );
    }
    let tagger = include_bytes!("../../../../tests/fixtures/tagger-2.bin");
    assert_eq!(
        Classifier::from_bytes(tagger).unwrap_err(),
        Error::WrongKind {
            expected: "classifier"
        }
    );
    let mut newer = TEXTS.to_vec();
    newer[12] = 2;
    assert_eq!(
        Classifier::from_bytes(&newer).unwrap_err(),
        Error::NewerFormat {
            found: 2,
            supported: 1
        }
    );
}

#[test]
fn a_changed_part_is_refused_or_harmless_despite_a_valid_digest() {
    for bytes in [TEXTS, PAIRS, CONTEXTS] {
        let parts = parts_of(bytes);
        let mut refused = 0;
        for number in 0..parts.len() {
            for change in CHANGES {
                let mut changed = parts.clone();
                change(&mut changed[number]);
                let Ok(classifier) = Classifier::from_bytes(&with_valid_digest(bytes, &changed))
                else {
                    refused += 1;
                    continue;
                };
                let input = &INPUT[..classifier.text_count()];
                let prediction = classifier.predict_texts(input).unwrap();
                assert!(
                    prediction
                        .scores()
                        .iter()
                        .all(|score| (0.0..=1.0).contains(score)),
                    "part {number}"
                );
                classifier.explain(input).unwrap();
            }
        }
        assert!(refused > 2 * parts.len(), "{refused}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gets_scores_that_sum_to_one(first in "(\\PC|[ a-z'.\n-]){0,40}", second in "\\PC{0,20}") {
        for classifier in [TEXTS, PAIRS, CONTEXTS].map(load) {
            let input = [&first, &second];
            let prediction = classifier.predict_texts(&input[..classifier.text_count()]).unwrap();
            prop_assert!((prediction.scores().iter().sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}

use phrasemark_simd::Level;
use rand::RngExt;

use super::*;
use crate::random::below;
use crate::tests::{Markup, on_threads, run, separates_topics, two_topics};
use crate::{Model, Objective, Settings};

const WORDS: usize = 110;
const WIDTH: usize = 4;

/// The twin, which takes one pair and one candidate at a time. `values` holds the targets, and then
/// the contexts.
fn plain_loss(values: &[f64], pairs: &[Pair], candidates: &Candidates) -> f64 {
    let (targets, contexts) = values.split_at(WORDS * WIDTH);
    let mut loss = 0.0;
    for pair in pairs {
        let target = &targets[pair.target as usize * WIDTH..][..WIDTH];
        let logit = |word: u32| {
            let context = &contexts[word as usize * WIDTH..];
            let product: f64 = target.iter().zip(context).map(|(t, c)| t * c).sum();
            product - f64::from(candidates.log_expected_count(word))
        };
        let mut normalizer = logit(pair.context).exp();
        for &word in &candidates.words {
            if word != pair.context {
                normalizer += logit(word).exp();
            }
        }
        loss += normalizer.ln() - logit(pair.context);
    }
    loss
}

fn flatten(weights: &Weights) -> Vec<f64> {
    let values = weights.targets.iter().chain(&weights.contexts);
    values.copied().map(f64::from).collect()
}

#[test]
fn the_gradient_agrees_with_finite_differences_of_the_plain_loss() {
    let rng = &mut stream(1, Purpose::Weights, &[]);
    let mut weights = Weights::zeros(WORDS, WIDTH);
    weights.targets.fill_with(|| rng.random_range(-1.0..1.0));
    weights.contexts.fill_with(|| rng.random_range(-1.0..1.0));
    let mut pairs: Vec<Pair> = (0..120)
        .map(|_| Pair {
            target: below(rng, WORDS) as u32,
            context: below(rng, WORDS) as u32,
        })
        .collect();
    let candidates = Candidates::draw(WORDS, 53, rng);

    let values = flatten(&weights);
    let nudged = |at: usize, by: f64| {
        let mut values = values.clone();
        values[at] += by;
        plain_loss(&values, &pairs, &candidates)
    };
    let mut slopes = vec![0.0; values.len()];
    for (at, slope) in slopes.iter_mut().enumerate() {
        let is_constant = at < WORDS * WIDTH && at % WIDTH == WIDTH - 1;
        if !is_constant {
            *slope = (nudged(at, 1e-5) - nudged(at, -1e-5)) / 2e-5;
        }
    }

    for level in Level::available() {
        let mut gradient = Weights::zeros(WORDS, WIDTH);
        let loss = add_gradient(&weights, &mut pairs, &candidates, &mut gradient, level);
        assert!(
            (loss - plain_loss(&values, &pairs, &candidates)).abs() < 1e-3,
            "{level}"
        );
        for (found, expected) in flatten(&gradient).iter().zip(&slopes) {
            assert!((found - expected).abs() < 1e-4, "{level}");
        }
    }
}

#[test]
fn the_expected_count_is_how_often_a_word_is_drawn() {
    let rng = &mut stream(1, Purpose::Negatives, &[]);
    let mut drawn = [0.0_f32; 200];
    let mut expected = [0.0_f32; 200];
    for _ in 0..5000 {
        let candidates = Candidates::draw(200, 40, rng);
        for &word in &candidates.words {
            drawn[word as usize] += 2e-4;
        }
        for (word, expected) in expected.iter_mut().enumerate() {
            *expected += 2e-4 * candidates.log_expected_count(word as u32).exp();
        }
    }
    for (drawn, expected) in drawn.iter().zip(expected) {
        assert!((drawn - expected).abs() < 0.03);
    }
}

#[test]
fn it_learns_topics_with_the_same_bytes_on_any_threads() {
    let corpus = two_topics(40_000, 200, Markup::Phrases);
    let settings = Settings {
        objective: Objective::SampledSoftmax,
        dim: 8,
        epochs: 2,
        sample: 0.0,
        batch: 1000,
        learning_rate: Some(0.01),
        ..Default::default()
    };
    let train = || run(&corpus, Model::SphraseR, &settings, 1).unwrap().vectors;
    let vectors = on_threads(1, train);
    assert!(vectors == on_threads(8, train));
    assert!(separates_topics(&vectors, 190));
}

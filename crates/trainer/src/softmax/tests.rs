use phrasemark_simd::Level;
use rand::RngExt;

use super::adam::{self, AdamMatrix, Clock};
use super::batch::{Batch, WordList};
use super::dense::Dense;
use super::*;
use crate::random::below;
use crate::tests::{Markup, on_threads, run, separates_topics, two_topics};
use crate::{Model, Objective, Settings};

const WIDTH: usize = 4;

/// The twin, which takes one pair and one candidate at a time. `values` holds the targets, and then
/// the contexts.
fn plain_loss(values: &[f64], pairs: &[Pair], candidates: &Candidates) -> f64 {
    let (targets, contexts) = values.split_at(values.len() / 2);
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

/// The fast loss, and its gradient in the layout of `values`.
fn fast_gradient(
    values: &[f32],
    pairs: &[Pair],
    candidates: &Candidates,
    level: Level,
) -> (f64, Vec<f32>) {
    let words = values.len() / WIDTH / 2;
    let batch = Batch::new(pairs, &candidates.words, words);
    let start = |list: &WordList, index: usize, first_row: usize| {
        (first_row + list.words[index] as usize) * WIDTH
    };
    let gather = |list: &WordList, first_row| {
        let mut rows = Dense::new(WIDTH);
        rows.gather(list.words.len(), |index| {
            &values[start(list, index, first_row)..][..WIDTH]
        });
        rows
    };
    let targets = gather(&batch.targets, 0);
    let contexts = gather(&batch.contexts, words);
    let mut workspace = Workspace::new(level, WIDTH);
    let gradient = workspace.gradient(&batch, &targets, &contexts, candidates);
    let mut slopes = vec![0.0; values.len()];
    for (list, rows, first_row) in [
        (&batch.targets, &gradient.targets, 0),
        (&batch.contexts, &gradient.contexts, words),
    ] {
        for index in 0..rows.rows() {
            slopes[start(list, index, first_row)..][..WIDTH]
                .copy_from_slice(&rows.row(index)[..WIDTH]);
        }
    }
    (gradient.loss, slopes)
}

/// Checks the gradient of every `step`th value, for a random batch.
fn check_gradient(words: usize, pairs: usize, candidates: usize, step: usize) {
    let rng = &mut stream(1, Purpose::Weights, &[]);
    let is_constant = |at: usize| at < words * WIDTH && at % WIDTH == WIDTH - 1;
    let values: Vec<f32> = (0..2 * words * WIDTH)
        .map(|at| {
            if is_constant(at) {
                1.0
            } else {
                rng.random_range(-1.0..1.0)
            }
        })
        .collect();
    let pairs: Vec<Pair> = (0..pairs)
        .map(|_| Pair {
            target: below(rng, words) as u32,
            context: below(rng, words) as u32,
        })
        .collect();
    let candidates = Candidates::draw(words, candidates, rng);

    let nudged = |at: usize, by: f64| {
        let mut values: Vec<f64> = values.iter().copied().map(f64::from).collect();
        values[at] += by;
        plain_loss(&values, &pairs, &candidates)
    };
    let slope = |at: usize| match is_constant(at) {
        true => 0.0,
        false => (nudged(at, 1e-5) - nudged(at, -1e-5)) / 2e-5,
    };
    let slopes: Vec<f64> = (0..values.len()).step_by(step).map(slope).collect();
    for level in Level::available() {
        let (loss, gradient) = fast_gradient(&values, &pairs, &candidates, level);
        assert!((loss / nudged(0, 0.0) - 1.0).abs() < 1e-5, "{level}");
        for (found, expected) in gradient.iter().step_by(step).zip(&slopes) {
            assert!((f64::from(*found) - expected).abs() < 1e-4, "{level}");
        }
    }
}

#[test]
fn the_gradient_agrees_with_finite_differences_of_the_plain_loss() {
    check_gradient(110, 120, 53, 1);
}

#[test]
fn the_gradient_agrees_over_several_rounds_and_panels() {
    check_gradient(2 * TARGETS_PER_ROUND, 3 * TARGETS_PER_ROUND, 150, 251);
}

#[test]
fn rows_that_catch_up_agree_with_adam_on_every_row() {
    const ROWS: usize = 12;
    const RATE: f64 = 0.01;
    for level in Level::available() {
        let rng = &mut stream(1, Purpose::Weights, &[]);
        let mut matrix = AdamMatrix::new(vec![0.0; ROWS], 1);
        let mut clock = Clock {
            rate: RATE as f32,
            ..Clock::default()
        };
        let mut weights = [0.0; ROWS];
        let mut firsts = [0.0; ROWS];
        let mut seconds = [0.0; ROWS];
        for step in 1..=240 {
            // Row r has a gradient in one step of r² + 1.
            let touched: Vec<u32> = (0..ROWS)
                .filter(|row| below(rng, row * row + 1) == 0)
                .map(|row| row as u32)
                .collect();
            let sums: Vec<f32> = touched
                .iter()
                .map(|_| rng.random_range(-1.0..1.0))
                .collect();
            let mut rows = matrix.rows(&touched);
            adam::catch_up(&mut rows, &clock.catch_ups(), level);
            for (row, &word) in rows.iter().zip(&touched) {
                assert!(
                    (f64::from(row.weights[0]) - weights[word as usize]).abs() < 1e-4,
                    "{level}, step {step}"
                );
            }
            clock.tick();
            adam::step(&mut rows, &sums, 2, clock, level);

            for row in 0..ROWS {
                let sum = touched
                    .binary_search(&(row as u32))
                    .map_or(0.0, |at| sums[at]);
                let gradient = f64::from(sum) / 2.0;
                firsts[row] = 0.9 * firsts[row] + 0.1 * gradient;
                seconds[row] = 0.999 * seconds[row] + 0.001 * gradient * gradient;
                let first = firsts[row] / (1.0 - 0.9_f64.powi(step));
                let second: f64 = seconds[row] / (1.0 - 0.999_f64.powi(step));
                weights[row] -= RATE * first / (second.sqrt() + 1e-8);
            }
        }
        matrix.catch_up_all(&clock.catch_ups(), level);
        for (found, expected) in matrix.weights.iter().zip(weights) {
            assert!((f64::from(*found) - expected).abs() < 1e-4, "{level}");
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

#[test]
fn a_batch_of_tokens_is_the_batch_of_the_pairs_that_they_give() {
    // With a window of 1, each paragraph of two tokens gives two pairs, and one of four gives six.
    for (paragraph, pairs) in [("a b\n", 40), ("a b c d\n", 60)] {
        let corpus = crate::tests::corpus(&paragraph.repeat(200));
        let vectors = |batch, batch_tokens| {
            let settings = Settings {
                objective: Objective::SampledSoftmax,
                dim: WIDTH,
                window: 1,
                sample: 0.0,
                epochs: 1,
                batch,
                batch_tokens,
                ..Default::default()
            };
            let training =
                crate::Training::new(&corpus, Model::Word2vec, &settings, 1, Level::best());
            training
                .run(&|_, _| Ok(()))
                .unwrap()
                .vectors
                .values()
                .to_vec()
        };
        assert_eq!(vectors(1000, Some(40)), vectors(pairs, None));
        assert_ne!(vectors(1000, Some(40)), vectors(1000, None));
    }
}

use phrasemark_simd::Level;

use super::*;
use crate::random::below;
use crate::tests::{run, two_topics};
use crate::{Model, Objective, Settings};

/// The twin: one pair and one candidate at a time.
fn plain_loss(
    tables: &[Vec<f64>; 2],
    width: usize,
    pairs: &[Pair],
    candidates: &Candidates,
) -> f64 {
    let loss = |pair: &Pair| {
        let score = |word: u32| {
            let product = (0..width).map(|at| {
                tables[0][pair.target as usize * width + at] * tables[1][word as usize * width + at]
            });
            product.sum::<f64>() - f64::from(candidates.correction(word))
        };
        let others = candidates
            .words
            .iter()
            .filter(|word| **word != pair.context);
        others
            .chain([&pair.context])
            .map(|word| score(*word).exp())
            .sum::<f64>()
            .ln()
            - score(pair.context)
    };
    pairs.iter().map(loss).sum()
}

#[test]
fn the_gradient_agrees_with_finite_differences_of_the_plain_loss() {
    let (words, width, rng) = (110, 4, &mut stream(1, Use::Weights, &[]));
    let mut table = || {
        (0..words * width)
            .map(|_| rng.random_range(-1.0..1.0))
            .collect::<Vec<f32>>()
    };
    let weights = Weights {
        targets: table(),
        contexts: table(),
        width,
    };
    let mut pairs: Vec<Pair> = (0..120)
        .map(|_| Pair {
            target: below(rng, words) as u32,
            context: below(rng, words) as u32,
        })
        .collect();
    let candidates = draw(words, 53, rng);
    let tables = [&weights.targets, &weights.contexts]
        .map(|table| table.iter().copied().map(f64::from).collect::<Vec<_>>());
    let nudged = |table: usize, at: usize, by: f64| {
        let mut tables = tables.clone();
        tables[table][at] += by;
        plain_loss(&tables, width, &pairs, &candidates)
    };
    let slope = |table, at| {
        if table == 0 && at % width == width - 1 {
            0.0
        } else {
            (nudged(table, at, 1e-5) - nudged(table, at, -1e-5)) / 2e-5
        }
    };
    let slopes: Vec<f64> = (0..2 * words * width)
        .map(|at| slope(at / (words * width), at % (words * width)))
        .collect();
    for level in Level::available() {
        let mut gradient = Weights {
            targets: vec![0.0; words * width],
            contexts: vec![0.0; words * width],
            width,
        };
        let loss = add_gradient(&weights, &mut pairs, &candidates, &mut gradient, level);
        assert!(
            (loss - plain_loss(&tables, width, &pairs, &candidates)).abs() < 1e-3,
            "{level}"
        );
        assert!(
            gradient
                .targets
                .iter()
                .chain(&gradient.contexts)
                .zip(&slopes)
                .all(|(a, b)| (f64::from(*a) - b).abs() < 1e-4),
            "{level}"
        );
    }
}

#[test]
fn the_correction_is_how_often_a_word_is_drawn() {
    let (rng, mut drawn, mut expected) =
        (&mut stream(1, Use::Negatives, &[]), [0.0; 200], [0.0; 200]);
    for candidates in (0..5000).map(|_| draw(200, 40, rng)) {
        candidates
            .words
            .iter()
            .for_each(|word| drawn[*word as usize] += 2e-4);
        (0..200).for_each(|word| expected[word] += 2e-4 * candidates.correction(word as u32).exp());
    }
    assert!(
        drawn
            .iter()
            .zip(expected)
            .all(|(drawn, expected): (&f32, f32)| (drawn - expected).abs() < 0.03)
    );
}

#[test]
fn it_learns_topics_with_the_same_bytes_on_any_threads() {
    let corpus = two_topics(40_000, 200, true);
    let objective = Objective::SampledSoftmax;
    let settings = Settings {
        objective,
        dim: 8,
        epochs: 2,
        sample: 0.0,
        batch: 1000,
        learning_rate: Some(0.01),
        ..Default::default()
    };
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| run(&corpus, Model::SphraseR, &settings, 1))
            .unwrap()
            .vectors
    };
    let vectors = on(1);
    assert!(vectors == on(8));
    let unit = |word: usize| vectors.unit_vector(vectors.row(&format!("w{word}")).unwrap());
    let cosine = |a, b| unit(a).iter().zip(unit(b)).map(|(x, y)| x * y).sum::<f32>();
    assert!((0..190).all(|word| cosine(word, word + 2) > cosine(word, word + 1) + 0.3));
}

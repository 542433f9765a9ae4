use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::*;
use crate::{Run, Task};

/// Each system's right answers for each seed and document, out of `questions` a document.
fn paired(systems: [Vec<Vec<u64>>; 2], questions: u64) -> Paired {
    let mut results = Results::new("p", true, Default::default());
    let keys = ["a", "b"].map(|system| Key::new(Task::Animacy, "d", system, "accuracy"));
    for (key, seeds) in keys.iter().zip(systems) {
        for (seed, documents) in (1..).zip(seeds) {
            let counts: Vec<_> = documents
                .into_iter()
                .map(|right| [questions, questions, right])
                .collect();
            results.push_counts(
                key.clone(),
                Run {
                    vector_seed: Some(seed),
                    task_seed: None,
                },
                &counts,
            );
        }
    }
    Paired::of(&results, &keys[0], &keys[1]).unwrap()
}

fn assert_matches(estimate: Estimate, expected: [f64; 3]) {
    let found = [estimate.p(), estimate.interval()[0], estimate.interval()[1]];
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-6),
        "{found:?}"
    );
}

#[test]
fn with_equal_documents_it_is_scipys_paired_t_test_over_seeds() {
    // scipy.stats.ttest_rel of these two lists
    let systems = [[71, 74, 70, 75, 73], [70, 71, 70, 72, 69]]
        .map(|seeds| seeds.map(|right| vec![right; 9]).to_vec());
    assert_matches(
        paired(systems, 100).estimate(),
        [
            0.040186218255425246,
            0.15973785802523288,
            4.2402621419747675,
        ],
    );
}

#[test]
fn with_equal_seeds_it_is_scipys_paired_t_test_over_documents() {
    let systems =
        [[9, 7, 8, 10, 6, 9], [7, 7, 5, 9, 6, 6]].map(|documents| vec![documents.to_vec(); 3]);
    assert_matches(
        paired(systems, 10).estimate(),
        [0.04458482350979885, 0.5345279774927536, 29.465472022507242],
    );
}

#[test]
fn identical_systems_do_not_differ() {
    assert_matches(
        paired([vec![vec![1, 2]; 2], vec![vec![1, 2]; 2]], 2).estimate(),
        [1.0, 0.0, 0.0],
    );
}

#[test]
fn the_classic_procedures_match_their_references() {
    // scipy.stats.chi2_contingency([[703, 297], [668, 332]], correction=False)
    assert!((equal_proportions(70.3, 66.8, 1000) - 0.09188448751076411).abs() < 1e-9);
    assert_eq!(equal_proportions(100.0, 100.0, 10), 1.0);
    assert_eq!(
        holm(&[0.25, 0.03125, 0.0625, 0.75, 0.0703125]),
        [0.5, 0.15625, 0.25, 0.75, 0.25]
    );
}

/// Answers are coin tosses whose odds each system, seed and document sways in its own way.
fn simulated(
    gap: f64,
    [seed_noise, document_noise]: [f64; 2],
    rng: &mut Xoshiro256PlusPlus,
) -> Paired {
    let mut system = |mean: f64| {
        let documents: Vec<f64> = (0..40)
            .map(|_| document_noise * rng.sample::<f64, _>(StandardNormal))
            .collect();
        let mut seed = || {
            let own = mean + seed_noise * rng.sample::<f64, _>(StandardNormal);
            documents
                .iter()
                .map(|document| {
                    (0..10)
                        .filter(|_| rng.random::<f64>() < own + document)
                        .count() as u64
                })
                .collect()
        };
        (0..5).map(|_| seed()).collect()
    };
    paired([system(0.6 + gap), system(0.6)], 10)
}

#[test]
fn equal_systems_are_called_different_about_one_time_in_twenty() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for noise in [[0.0, 0.1], [0.1, 0.0], [0.03, 0.1], [0.01, 0.03]] {
        let alarms = (0..2000)
            .filter(|_| simulated(0.0, noise, rng).estimate().p() < 0.05)
            .count();
        assert!((60..=140).contains(&alarms), "{noise:?}: {alarms} of 2000");
    }
}

#[test]
fn the_detectable_difference_is_found_about_four_times_in_five() {
    let (rng, noise) = (&mut Xoshiro256PlusPlus::seed_from_u64(2), [0.0, 0.1]);
    let gap = (0..10)
        .map(|_| Calibration::of(&simulated(0.0, noise, rng), 12).detectable)
        .sum::<f64>()
        / 1000.0;
    let found = (0..1000)
        .filter(|_| simulated(gap, noise, rng).estimate().p() < 0.05 / 12.0)
        .count();
    assert!((700..=920).contains(&found), "{found} of 1000 at {gap}");
}

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::*;
use crate::internal::{Counts, RunKind};
use crate::tests::{recorder, vector_seed};
use crate::{Key, Task};

/// Each system's right answers for each seed and document, out of `questions` a document.
fn paired(systems: [Vec<Vec<u64>>; 2], questions: u64) -> Paired {
    let mut recorder = recorder(RunKind::Evaluation, &["a", "b"]);
    let keys = ["a", "b"].map(|system| Key::new(Task::Ner, "d", system, "f1"));
    for (key, seeds) in keys.iter().zip(systems) {
        for (seed, documents) in (1..).zip(seeds) {
            let counts: Vec<Counts> = documents
                .into_iter()
                .map(|correct| Counts::of_answers(questions, correct))
                .collect();
            recorder.push_counts(key.clone(), vector_seed(seed), &counts);
        }
    }
    Paired::of(&recorder.finish().unwrap(), &keys[0], &keys[1]).unwrap()
}

/// `expected` holds the p-value, and the two ends of the interval.
fn assert_matches(estimate: Estimate, expected: [f64; 3]) {
    let interval = estimate.interval();
    let found = [estimate.p(), interval.low, interval.high];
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

/// The standard deviations of a system's chance of a right answer.
#[derive(Clone, Copy, Debug)]
struct Noise {
    seed: f64,
    document: f64,
}

/// Right answers out of 10, for 5 seeds and 40 documents.
fn simulated_system(accuracy: f64, noise: Noise, rng: &mut Xoshiro256PlusPlus) -> Vec<Vec<u64>> {
    let document_effects: Vec<f64> = (0..40)
        .map(|_| noise.document * rng.sample::<f64, _>(StandardNormal))
        .collect();
    let mut seeds = Vec::new();
    for _ in 0..5 {
        let seed_accuracy = accuracy + noise.seed * rng.sample::<f64, _>(StandardNormal);
        let mut documents = Vec::new();
        for effect in &document_effects {
            let right = (0..10).filter(|_| rng.random::<f64>() < seed_accuracy + effect);
            documents.push(right.count() as u64);
        }
        seeds.push(documents);
    }
    seeds
}

fn simulated(gap: f64, noise: Noise, rng: &mut Xoshiro256PlusPlus) -> Paired {
    let better = simulated_system(0.6 + gap, noise, rng);
    let worse = simulated_system(0.6, noise, rng);
    paired([better, worse], 10)
}

#[test]
fn equal_systems_are_called_different_about_one_time_in_twenty() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for (seed, document) in [(0.0, 0.1), (0.1, 0.0), (0.03, 0.1), (0.01, 0.03)] {
        let noise = Noise { seed, document };
        let alarms = (0..2000)
            .filter(|_| simulated(0.0, noise, rng).estimate().p() < 0.05)
            .count();
        assert!((60..=140).contains(&alarms), "{noise:?}: {alarms} of 2000");
    }
}

#[test]
fn the_detectable_difference_is_found_about_four_times_in_five() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let noise = Noise {
        seed: 0.0,
        document: 0.1,
    };
    let total_points: f64 = (0..10)
        .map(|_| Calibration::of(&simulated(0.0, noise, rng), 12).detectable)
        .sum();
    let gap = total_points / 10.0 / 100.0;
    let found = (0..1000)
        .filter(|_| simulated(gap, noise, rng).estimate().p() < 0.05 / 12.0)
        .count();
    assert!((700..=920).contains(&found), "{found} of 1000 at {gap}");
}

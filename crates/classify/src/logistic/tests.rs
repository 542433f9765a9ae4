use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::design::Matrix;
use super::*;

/// The same rows as one-hot and as dense, with `true` about `share` of the labels.
fn twins(share: f64) -> [Design; 2] {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let rows: Vec<[usize; 2]> = (0..300)
        .map(|_| [rng.random_range(0..6), rng.random_range(6..12)])
        .collect();
    let labels: Vec<bool> = rows
        .iter()
        .map(|row| rng.random_bool(share + (row[0] as f64 - 2.5) / 15.0))
        .collect();
    let sparse = || Matrix::OneHot {
        rows: rows.clone(),
        width: 12,
    };
    let dense = || {
        Matrix::Dense(Array2::from_shape_fn((300, 12), |(row, at)| {
            f64::from(rows[row].contains(&at))
        }))
    };
    [
        Design {
            train: sparse(),
            test: sparse(),
            labels: labels.clone(),
        },
        Design {
            train: dense(),
            test: dense(),
            labels,
        },
    ]
}

#[test]
fn our_solver_and_linfa_reach_the_same_optimum_whichever_class_is_larger() {
    for (share, cost) in [(0.25, 0.1), (0.75, 0.1), (0.5, 10.0)] {
        let [ours, linfa] = twins(share).map(|design| {
            let mut weights = Vec::new();
            assert!(design.fit(cost, MAX_ITERATIONS, &mut weights).unwrap());
            design.chances(&weights)
        });
        assert!(
            ours.iter().zip(&linfa).all(|(a, b)| (a - b).abs() < 0.005),
            "{share} {cost}"
        );
        assert!((linfa.iter().sum::<f64>() / 300.0 - share).abs() < 0.08);
    }
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    let weights: Vec<f64> = (0..13).map(|at| f64::from(at).sin()).collect();
    for design in twins(0.4) {
        for (at, gradient) in design.gradient(0.5, &weights).into_iter().enumerate() {
            let nudged = |by: f64| {
                design.objective(
                    0.5,
                    &[&weights[..at], &[weights[at] + by], &weights[at + 1..]].concat(),
                )
            };
            assert!(((nudged(1e-5) - nudged(-1e-5)) / 2e-5 - gradient).abs() < 1e-5);
        }
    }
}

#[test]
fn a_fit_that_stops_early_is_reported() {
    for design in twins(0.25) {
        assert!(!design.fit(100.0, 1, &mut Vec::new()).unwrap());
    }
}

#[test]
fn balancing_weighs_the_classes_equally() {
    // A third of the rows with the feature are true, and none of the others.
    let rows: Vec<Vec<f32>> = (0..120).map(|row| vec![f32::from(row % 4 == 0)]).collect();
    let split = Split {
        train: (0..120).collect(),
        test: vec![0, 1],
    };
    let solve = |balanced, labels: Vec<bool>| {
        let problem = Problem {
            features: Features::Dense(rows.clone()),
            labels,
            balanced,
            source: Path::new("f"),
        };
        problem
            .solve(&[], &split, None)
            .map(|outcome| outcome.predictions)
    };
    let labels: Vec<bool> = (0..120).map(|row| row % 12 == 0).collect();
    assert_eq!(solve(true, labels.clone()).unwrap(), [true, false]);
    assert_eq!(solve(false, labels).unwrap(), [false, false]);
    assert!(
        solve(true, vec![true; 120])
            .unwrap_err()
            .to_string()
            .contains("only one class")
    );
}

use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::matrix::DesignMatrix;
use super::*;

/// The same rows in both forms.
struct Twins {
    one_hot: DesignMatrix,
    dense: DesignMatrix,
    labels: Vec<bool>,
}

impl Twins {
    /// About `share` of the labels are true.
    fn new(share: f64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let rows: Vec<[usize; 2]> = (0..300)
            .map(|_| [rng.random_range(0..6), rng.random_range(6..12)])
            .collect();
        let labels = rows
            .iter()
            .map(|row| rng.random_bool(share + (row[0] as f64 - 2.5) / 15.0))
            .collect();
        let values =
            Array2::from_shape_fn((300, 12), |(row, at)| f64::from(rows[row].contains(&at)));
        Self {
            one_hot: DesignMatrix::OneHot { rows, width: 12 },
            dense: DesignMatrix::Dense(values),
            labels,
        }
    }

    fn objectives(&self, cost: f64) -> [Objective<'_>; 2] {
        [&self.one_hot, &self.dense].map(|rows| Objective {
            rows,
            labels: &self.labels,
            cost,
        })
    }
}

fn fitted_probabilities(objective: &Objective) -> Vec<f64> {
    let mut weights = Vec::new();
    let convergence = solver::fit(objective, MAX_ITERATIONS, &mut weights).unwrap();
    assert_eq!(convergence, Convergence::Converged);
    objective.probabilities(&weights)
}

#[test]
fn our_solver_and_linfa_reach_the_same_optimum_whichever_class_is_larger() {
    for (share, cost) in [(0.25, 0.1), (0.75, 0.1), (0.5, 10.0)] {
        let twins = Twins::new(share);
        let [one_hot, dense] = twins.objectives(cost);
        let ours = fitted_probabilities(&one_hot);
        let linfa = fitted_probabilities(&dense);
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
    for objective in Twins::new(0.4).objectives(0.5) {
        for (at, gradient) in objective.gradient(&weights).into_iter().enumerate() {
            let nudged = |by: f64| {
                let mut weights = weights.clone();
                weights[at] += by;
                objective.value(&weights)
            };
            assert!(((nudged(1e-5) - nudged(-1e-5)) / 2e-5 - gradient).abs() < 1e-5);
        }
    }
}

#[test]
fn a_fit_that_stops_early_is_reported() {
    for objective in Twins::new(0.25).objectives(100.0) {
        let convergence = solver::fit(&objective, 1, &mut Vec::new()).unwrap();
        assert_eq!(convergence, Convergence::StoppedShort);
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
    let solve = |class_weights, labels: Vec<bool>| {
        let problem = Problem {
            features: Features::Dense(rows.clone()),
            labels,
            class_weights,
            source: Path::new("f"),
        };
        problem
            .solve(&[], &split, None)
            .map(|outcome| outcome.predictions)
    };
    let labels: Vec<bool> = (0..120).map(|row| row % 12 == 0).collect();
    assert_eq!(
        solve(ClassWeights::Balanced, labels.clone()).unwrap(),
        [true, false]
    );
    assert_eq!(
        solve(ClassWeights::Unweighted, labels).unwrap(),
        [false, false]
    );
    assert!(
        solve(ClassWeights::Balanced, vec![true; 120])
            .unwrap_err()
            .to_string()
            .contains("only one class")
    );
}

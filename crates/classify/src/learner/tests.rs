use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use ndarray::{Array1, Array2};
use phrasemark_runtime::internal::classifier::{Calibration, Feature, Features, model_of};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::calibration::HeldOutMargins;
use super::svm::{Lanes, Priors, Problems, Row, Solution};
use super::*;

const TERMS: usize = 6;
const COLUMNS: usize = 5;

/// Rows from a fixed formula, so that another program can make them too. Most follow a linear rule.
fn formula_rows(count: usize) -> Vec<(Features, bool)> {
    let row = |number: usize| {
        let value = |column: usize| {
            ((number * (2 * column + 3) + column * column) % 29) as f32 / 14.0 - 1.0
        };
        let features = Features {
            terms: vec![Feature {
                row: (number % TERMS) as u32,
                value: 1.0,
            }],
            columns: (0..COLUMNS).map(value).collect(),
        };
        let rule = value(0) - value(1) + 0.5 * value(2) + 0.2 * (number % TERMS) as f32 > 0.45;
        (features, rule != number.is_multiple_of(11))
    };
    (0..count).map(row).collect()
}

fn even_priors() -> Priors {
    Priors {
        terms: vec![1.0; TERMS],
        columns: vec![1.0; COLUMNS],
    }
}

/// Each lane has its own C, and its positive rows count `1 + lane % 2` times.
fn cost(lane: usize, is_positive: bool) -> f32 {
    0.25 * (1 + lane / 2) as f32
        * if is_positive {
            (1 + lane % 2) as f32
        } else {
            1.0
        }
}

fn solve(data: &[(Features, bool)], priors: &Priors, level: Level) -> Solution {
    let rows: Vec<Row> = data
        .iter()
        .map(|(features, is_positive)| Row {
            features,
            signs: Lanes([if *is_positive { 1.0 } else { -1.0 }; LANES]),
            costs: Lanes(std::array::from_fn(|lane| cost(lane, *is_positive))),
        })
        .collect();
    Problems {
        rows: &rows,
        priors,
        tolerance: 1e-4,
        seed: 1,
    }
    .solve(level)
}

/// The terms, the columns and the intercept's 1, as one plain vector.
fn dense(features: &Features) -> Vec<f64> {
    let mut values = vec![0.0; TERMS];
    for term in &features.terms {
        values[term.row as usize] = term.value.into();
    }
    values.extend(features.columns.iter().map(|value| f64::from(*value)));
    values.push(1.0);
    values
}

fn weights(solution: &Solution, lane: usize) -> Vec<f64> {
    let all = solution
        .terms
        .iter()
        .chain(&solution.columns)
        .chain([&solution.biases]);
    all.map(|weights| weights.0[lane].into()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn each_lane_is_the_minimum_of_its_plain_objective_by_finite_differences() {
    let data = formula_rows(60);
    let priors = Priors {
        terms: vec![0.5, 1.0, 2.0, 1.0, 0.3, 1.0],
        columns: vec![2.0, 0.2, 1.0, 1.0, 0.5],
    };
    let solution = solve(&data, &priors, Level::best());
    for lane in [0, 1, 4, 7] {
        let objective = |weights: &[f64]| {
            let priors = priors.terms.iter().chain(&priors.columns).chain(&[1.0]);
            let penalty = weights
                .iter()
                .zip(priors)
                .map(|(weight, prior)| weight * weight / f64::from(*prior) / 2.0);
            let losses = data.iter().map(|(features, is_positive)| {
                let margin = dot(weights, &dense(features)) * if *is_positive { 1.0 } else { -1.0 };
                f64::from(cost(lane, *is_positive)) * (1.0 - margin).max(0.0).powi(2)
            });
            penalty.chain(losses).sum::<f64>()
        };
        let found = weights(&solution, lane);
        for index in 0..found.len() {
            let moved = |step: f64| {
                let mut weights = found.clone();
                weights[index] += step;
                objective(&weights)
            };
            let derivative = (moved(1e-5) - moved(-1e-5)) / 2e-5;
            assert!(
                derivative.abs() < 0.01,
                "lane {lane}, weight {index}: {derivative}"
            );
        }
        for (features, _) in &data {
            let margin = f64::from(solution.margins(features).0[lane]);
            assert!((margin - dot(&found, &dense(features))).abs() < 1e-5);
        }
    }
}

#[test]
fn the_weights_are_liblinears() {
    // scikit-learn 1.9's `LinearSVC(C=0.5, dual=True, tol=1e-8)` on the same rows, with the intercept last.
    let expected = [
        -0.3355, -0.6540, -0.2920, 0.4759, 0.1079, 0.7619, 0.9193, -0.9003, 0.4853, -0.0892,
        0.2999, 0.0641,
    ];
    let found = weights(&solve(&formula_rows(60), &even_priors(), Level::best()), 2);
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() < 1e-3, "{found} and {expected}");
    }
}

/// linfa has no squared hinge loss, so the two can agree only on which side of the boundary a row lies.
#[test]
fn the_answers_are_nearly_those_of_linfas_logistic_regression() {
    let data = formula_rows(400);
    let solution = solve(&data, &even_priors(), Level::best());
    let matrix = Array2::from_shape_fn((data.len(), TERMS + COLUMNS), |(row, column)| {
        dense(&data[row].0)[column]
    });
    let labels = Array1::from_iter(data.iter().map(|(_, is_positive)| *is_positive));
    let model = linfa_logistic::LogisticRegression::new()
        .fit(&DatasetBase::new(matrix.clone(), labels))
        .unwrap();
    let theirs = model.predict(&matrix);
    let agreed = data
        .iter()
        .zip(theirs)
        .filter(|((features, _), theirs)| (solution.margins(features).0[0] > 0.0) == *theirs);
    assert!(agreed.count() >= 388);
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let data = formula_rows(60);
    let plain = solve(&data, &even_priors(), "plain".parse().unwrap());
    for level in Level::available() {
        assert!(solve(&data, &even_priors(), level) == plain, "{level}");
    }
}

/// Labels that are drawn from the scores which `truth` gives to random margins.
fn drawn(truth: Calibration) -> (Targets, Vec<Vec<f32>>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let margins: Vec<Vec<f32>> = (0..3000)
        .map(|_| (0..3).map(|_| random.random_range(-1.0..1.0)).collect())
        .collect();
    let mut draw = |margins: &Vec<f32>| {
        let scores = truth.scores(margins.clone());
        let point: f32 = random.random();
        match truth.choice {
            Choice::One => {
                vec![usize::from(point > scores[0]) + usize::from(point > scores[0] + scores[1])]
            }
            Choice::Any => (0..3)
                .filter(|&label| random.random::<f32>() < scores[label])
                .collect(),
        }
    };
    let targets = Targets {
        labels: ["a", "b", "c"].map(String::from).into(),
        choice: truth.choice,
        rows: margins.iter().map(&mut draw).collect(),
        weights: vec![1.0; 3],
    };
    (targets, margins)
}

#[test]
fn calibration_recovers_the_line_that_the_labels_were_drawn_from() {
    // The two intercepts make a different truth the more frequent one, which linfa takes as positive.
    for (choice, intercept) in [(Choice::One, 0.0), (Choice::Any, -1.0), (Choice::Any, 1.0)] {
        let (targets, margins) = drawn(Calibration {
            choice,
            slope: 4.0,
            intercept,
        });
        let rows: Vec<usize> = (0..margins.len()).collect();
        let found = HeldOutMargins {
            targets: &targets,
            rows: &rows,
            margins: &margins,
        }
        .calibrate();
        assert!(
            (found.slope - 4.0).abs() < 0.3 && (found.intercept - intercept).abs() < 0.15,
            "{found:?}"
        );
    }
}

#[test]
fn the_calibrations_derivative_matches_finite_differences() {
    let line = |slope| Calibration {
        choice: Choice::One,
        slope,
        intercept: 0.0,
    };
    let (mut targets, margins) = drawn(line(4.0));
    targets.weights = vec![1.0, 3.0, 0.5];
    let held_out = HeldOutMargins {
        targets: &targets,
        rows: &Vec::from_iter(0..50),
        margins: &margins,
    };
    for slope in [0.5, 2.0, 9.0] {
        let numeric =
            (held_out.loss(line(slope + 0.01)) - held_out.loss(line(slope - 0.01))) / 0.02;
        assert!(
            (held_out.loss_derivative(slope) - numeric).abs() < 0.01,
            "{slope}: {numeric}"
        );
    }
}

fn requests() -> LabelledTexts {
    let subjects = [
        ("weather", ["rain", "snowfall", "sunshine"]),
        ("music", ["jazz", "guitars", "songs"]),
        ("food", ["pizza", "noodles", "soup"]),
    ];
    let mut examples = Vec::new();
    for (label, words) in subjects {
        for word in words {
            for frame in [
                "I like {}",
                "No {} today, not 2 hours of {}",
                "Tell Ada about the {}",
            ] {
                examples.push(Example::new([frame.replace("{}", word)], [label]));
            }
        }
    }
    LabelledTexts::new("requests", examples)
}

fn training<'a>(train: &'a LabelledTexts, settings: &'a ClassifierSettings) -> Training<'a> {
    Training {
        train,
        dev: None,
        texts: TextsUse::Content,
        vectors: Vec::new(),
        settings,
        seed: 1,
        level: Level::best(),
    }
}

#[test]
fn a_saved_classifier_gives_the_margins_of_the_solver_which_spells_out_every_word() {
    let set = requests();
    let unseen = LabelledTexts::new(
        "dev",
        vec![Example::new(
            ["Snowy guitarists like Ada's soup"],
            ["music"],
        )],
    );
    let settings = ClassifierSettings::default();
    let training = Training {
        dev: Some(&unseen),
        ..training(&set, &settings)
    };
    let rows = training.rows().unwrap();
    let design = &training.designs(&rows).unwrap()[0];
    let fitter = Fitter {
        design,
        emphasis: Emphasis::Vectors,
        targets: &rows.targets,
        seed: 1,
        level: Level::best(),
        tick: &|| Ok(()),
    };
    let keep = |lanes: &[Lane], solution| (Fitted::new(design, lanes, &solution), solution);
    let (fitted, solution) = fitter
        .fit(&Vec::from_iter(0..rows.training), &[1.0], 0.1, keep)
        .unwrap()
        .remove(0);
    let (vocabulary, weights) = fitted.prune(&design.terms, rows.training, usize::MAX);
    let mut encoder = design.encoder.clone();
    encoder.vocabulary = vocabulary;
    for (example, spelt_out) in rows.examples.iter().zip(&design.rows) {
        let features = encoder.encode(&[Tokens::new(&example.texts[0]).to_vec()]);
        for (saved, solved) in weights
            .margins(&features, Level::best())
            .iter()
            .zip(solution.margins(spelt_out).0)
        {
            assert!(
                (saved - solved).abs() < 0.01,
                "{:?}: {saved} and {solved}",
                example.texts
            );
        }
    }
}

#[test]
fn a_word_leans_by_the_divergence_of_its_labels() {
    let examples = [
        ("hot tea", "a"),
        ("hot pie", "a"),
        ("icy tea", "b"),
        ("icy pie", "b"),
    ];
    let set = LabelledTexts::new(
        "f",
        examples
            .map(|(text, label)| Example::new([text], [label]))
            .into(),
    );
    let settings = ClassifierSettings {
        base: false,
        ..Default::default()
    };
    let training = training(&set, &settings);
    let rows = training.rows().unwrap();
    let design = &training.designs(&rows).unwrap()[0];
    let leans = emphasis::leans(design, &rows.targets, &[0, 1, 2, 3]);
    let lean = |word: &str| {
        let is_word =
            |term: &vocabulary::Term| term.kind == vocabulary::TermKind::Word(word.into());
        leans[design.terms.iter().position(is_word).unwrap()]
    };
    // Smoothed by two rows, `hot` has the labels at 3/4 and 1/4, where all rows have 1/2 each.
    let divergence = 0.75 * 1.5_f32.ln() + 0.25 * 0.5_f32.ln();
    assert!((lean("hot") - divergence / 2_f32.ln()).abs() < 1e-6);
    assert!(lean("tea") < 1e-6);
}

#[test]
fn copies_of_a_text_share_a_fold_and_every_fit_has_every_class() {
    let mut set = requests();
    set.examples.extend(set.examples.clone());
    set.examples.push(Example::new(["alone"], ["rare"]));
    let settings = ClassifierSettings::default();
    let rows = training(&set, &settings).rows().unwrap();
    assert_eq!(rows.splits.len(), 5);
    for split in &rows.splits {
        let texts =
            |indexes: &[usize]| Vec::from_iter(indexes.iter().map(|&row| &set.examples[row].texts));
        assert!(
            texts(&split.held_out)
                .iter()
                .all(|text| !texts(&split.train).contains(text))
        );
        assert!((0..4).all(|label| {
            split
                .train
                .iter()
                .any(|&row| rows.targets.rows[row] == [label])
        }));
    }
}

#[test]
fn pruning_keeps_a_file_within_its_size_and_its_answers_right() {
    let mut set = requests();
    for (number, example) in set.examples.iter_mut().enumerate() {
        example.texts[0] += &format!(" ticket{} order{}", 7919 * number, 104_729 * (number / 2));
    }
    let train = |max_megabytes| {
        let settings = ClassifierSettings {
            base: false,
            max_megabytes,
            ..Default::default()
        };
        training(&set, &settings).run(&|_, _| Ok(())).unwrap()
    };
    let terms = |classifier: &Classifier| model_of(classifier).encoder.vocabulary.idfs.len();
    let small = train(0.01);
    assert!(small.to_bytes().len() <= 10_000 && terms(&small) < terms(&train(12.0)));
    for example in &set.examples {
        assert_eq!(
            small.predict_texts(&example.texts).unwrap().label(),
            Some(&*example.labels[0])
        );
    }
}

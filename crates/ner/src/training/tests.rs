use phrasemark_io::{Lines, Result};
use phrasemark_runtime::internal::{FeatureTable, InputColumns, Mask, SparseFeature};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;

use super::sparse::update_features;
use crate::tagger::NO_PROGRESS;
use crate::{Dataset, Feature, Score, Settings, Tagger, Training};

fn dataset(text: &str) -> Dataset {
    Dataset::read(Lines::from_bytes("test.conll", text).unwrap()).unwrap()
}

fn random_vectors(words: &[&str], dim: usize) -> Vectors {
    let zeros = vec![0.0; words.len() * dim];
    Vectors::new(words.iter().copied(), dim, zeros)
        .unwrap()
        .randomised(1)
}

fn train(sets: [&Dataset; 2], vectors: &Vectors, settings: &Settings, seed: u64) -> Result<Tagger> {
    Training::new(sets, settings, seed, Level::best()).run(vectors.clone().into(), NO_PROGRESS)
}

fn f1(tagger: &Tagger, dataset: &Dataset) -> f64 {
    let predicted = tagger.tag(dataset.by_document()).unwrap();
    Score::of(dataset, &predicted).total().f1()
}

#[test]
fn the_tagger_learns_repeats_itself_and_needs_its_backward_direction() {
    // Only the words after it show what kind of name `washington` is.
    let text = "washington B-PER\nthen O\nspoke O\n\nwashington B-LOC\nthen O\nflooded O\n\nin O\nnew B-LOC\nyork I-LOC\n\n";
    let training = dataset(&text.repeat(20));
    let dev = dataset(text);
    let vectors = random_vectors(
        &["washington", "then", "spoke", "flooded", "new", "york"],
        8,
    );
    let mut settings = Settings {
        hidden: 12,
        batch: 4,
        epochs: 12,
        learning_rate: 0.03,
        ..Default::default()
    };
    let run = |settings: &Settings, seed| {
        let tagger = train([&training, &dev], &vectors, settings, seed).unwrap();
        let scores = tagger.epochs().iter().map(|epoch| epoch.dev_f1);
        assert_eq!(f1(&tagger, &dev), scores.fold(0.0, f64::max));
        tagger
    };
    let first = run(&settings, 1);
    assert_eq!(f1(&first, &dev), 100.0);
    let weights = first.to_bytes().unwrap();
    assert!(weights == run(&settings, 1).to_bytes().unwrap());
    assert!(weights != run(&settings, 2).to_bytes().unwrap());
    settings.bidirectional = false;
    assert!(f1(&run(&settings, 1), &dev) < 100.0);
}

#[test]
fn any_number_of_threads_gives_the_same_weights() {
    // There are enough sentences, tokens in a batch and weights for each to be split among tasks.
    let text =
        "Ada B-PER\nleft O\nfor O\nNew B-LOC\nYork I-LOC\n\n-DOCSTART- O\n\nYork B-ORG\nwon O\n\n";
    let set = dataset(&text.repeat(450));
    let vectors = random_vectors(&["Ada", "left", "New", "York"], 50);
    let settings = Settings {
        epochs: 1,
        batch: 64,
        ..Settings::strong()
    };
    let weights_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let tagger = pool
            .unwrap()
            .install(|| train([&set, &set], &vectors, &settings, 1));
        tagger.unwrap().to_bytes().unwrap()
    };
    let on_one = weights_on(1);
    assert!(on_one == weights_on(2) && on_one == weights_on(5));
}

#[test]
fn each_feature_tells_apart_words_that_the_plain_tagger_cannot() {
    let vectors = random_vectors(&["the", "mr", "p", "q", "p_q"], 4);
    type Rows = fn(usize) -> String;
    let cases: [(Feature, Rows); 5] = [
        (Feature::Case, |n| {
            format!("the O\nW{n} B-X\n\nthe O\nw{n} O\n\n")
        }),
        (Feature::Characters, |n| {
            format!("the O\n{n}ville B-X\n\nthe O\n{n}ing O\n\n")
        }),
        (Feature::Tuning, |_| {
            "the O\nfoo B-X\n\nthe O\nbar O\n\n".into()
        }),
        (Feature::Names, |_| "P B-X\nq I-X\n\np O\nq O\n\n".into()),
        (Feature::Document, |n| {
            format!(
                "-DOCSTART- O\n\nmr O\nA{n} B-X\n\nA{n} B-X\n\n-DOCSTART- O\n\nthe O\nB{n} O\n\nB{n} O\n\n"
            )
        }),
    ];
    for (feature, rows) in cases {
        let training = dataset(&(0..40).map(rows).collect::<String>());
        let dev = dataset(&(40..44).map(rows).collect::<String>());
        let f1_with = |features| {
            let settings = Settings {
                hidden: 8,
                batch: 8,
                epochs: 10,
                learning_rate: 0.03,
                dropout: 0.1,
                features,
                ..Default::default()
            };
            f1(
                &train([&training, &dev], &vectors, &settings, 1).unwrap(),
                &dev,
            )
        };
        assert_eq!(f1_with(vec![feature]), 100.0, "{feature:?}");
        assert!(f1_with(Vec::new()) < 90.0, "{feature:?}");
    }
}

#[test]
fn sparse_features_move_along_the_finite_difference_gradient() {
    let keys = [
        SparseFeature::Word("a").key(),
        SparseFeature::CharacterNgram(&['b']).key(),
        SparseFeature::Shape("x").key(),
    ];
    let columns = InputColumns::new(3, &[], &keys);
    // The loss is the dot product of the input with these.
    let slopes: Vec<f32> = (1..=columns.width())
        .map(|column| (column as f32).sin())
        .collect();
    let zeros = FeatureTable::zeros(keys.into(), columns);
    let mut moved = zeros.clone();
    update_features(&mut moved, &keys, Mask::default(), &slopes, 1.0);

    let mut scales = Vec::new();
    for (index, step) in moved.values().iter().enumerate() {
        let mut changed = zeros.clone();
        changed.values_mut()[index] = 0.5;
        let mut input = vec![0.0; slopes.len()];
        changed.add_to_input(&mut input, &keys, Mask::default());
        let loss: f32 = input
            .iter()
            .zip(&slopes)
            .map(|(value, slope)| value * slope)
            .sum();
        // No input reads Adagrad's sums.
        if loss != 0.0 {
            scales.push(-step / (loss / 0.5));
        }
    }
    assert_eq!(scales.len(), slopes.len());
    // Adagrad scales each feature's gradient by one positive number.
    scales.dedup_by(|a, b| (*a - *b).abs() < 1e-6);
    assert!(
        scales.len() == 3 && scales.iter().all(|scale| *scale > 0.0),
        "{scales:?}"
    );
}

#[test]
fn vectors_that_cover_nothing_are_refused() {
    let set = dataset("x B-X");
    let outcome = train(
        [&set, &set],
        &random_vectors(&["y"], 1),
        &Settings::default(),
        1,
    );
    let message = outcome.err().unwrap().to_string();
    assert!(message.contains("none of its tokens has a vector"));
}

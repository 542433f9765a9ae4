use std::collections::HashSet;

use phrasemark_io::Lines;
use phrasemark_labels::{Dataset, Score};
use phrasemark_runtime::internal::compact::{Key, KeyKind, Precision};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::augmentation::Augmenter;
use super::calibration::{Outcome, calibrate};
use super::objective::partial_softmax;
use super::tuning::Choice;
use super::vectors::{VectorBudget, compress};
use super::{CompactSettings, CompactTraining};
use crate::tagger::NO_PROGRESS;
use crate::{MistakeKind, Mistakes, Tagger};

fn set(rows: &str) -> Dataset {
    Dataset::read(Lines::from_bytes("rows", rows).unwrap()).unwrap()
}

fn sample() -> [Dataset; 2] {
    [
        include_str!("../../../../datasets/sample/ner-train.conll"),
        include_str!("../../../../datasets/sample/ner-dev.conll"),
    ]
    .map(set)
}

fn settings(epochs: u32) -> CompactSettings {
    CompactSettings {
        epochs: Some(epochs),
        hidden: Some(16),
        ..CompactSettings::default()
    }
}

fn f1(tagger: &Tagger, set: &Dataset) -> f64 {
    Score::of(set, &tagger.tag(set.by_document()).unwrap())
        .total()
        .f1()
}

#[test]
fn the_partial_softmax_has_the_gradient_of_its_loss() {
    const STEP: f32 = 0.01;
    let scores = [0.3, -1.2, 2.0, 0.7, -0.1];
    for allowed in [0b00001, 0b01010, 0b11111] {
        let mut gradient = [0.0; 5];
        partial_softmax(&scores, allowed, &mut gradient);
        for (at, slope) in gradient.into_iter().enumerate() {
            let loss = |change: f32| {
                let mut moved = scores;
                moved[at] += change;
                partial_softmax(&moved, allowed, &mut [0.0; 5]) as f32
            };
            assert!(((loss(STEP) - loss(-STEP)) / (2.0 * STEP) - slope).abs() < 1e-3);
        }
    }
}

#[test]
fn calibration_recovers_a_known_curve() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let logistic = |x: f64| 1.0 / (1.0 + (-x).exp());
    let outcomes: Vec<Outcome> = (0..20_000)
        .map(|_| {
            let log_odds = rng.random_range(-2.0..8.0);
            Outcome {
                marginal: logistic(log_odds),
                is_right: rng.random_bool(logistic(0.5 * log_odds - 0.4)),
            }
        })
        .collect();
    let curve = calibrate(&outcomes);
    assert!(
        (curve.slope - 0.5).abs() < 0.03 && (curve.intercept + 0.4).abs() < 0.07,
        "{curve:?}"
    );
    assert_eq!(calibrate(&[]).apply(0.5), 0.5);
}

#[test]
fn augmentation_keeps_every_sentence_and_gives_each_entity_a_name_of_its_type() {
    let [train, _] = sample();
    let lower = |tokens: &[String], kind: &str| (tokens.join(" ").to_lowercase(), kind.to_owned());
    let known: HashSet<_> = train
        .entities()
        .map(|(tokens, kind)| lower(tokens, kind))
        .collect();
    let mut varied = train.clone();
    let passages =
        Augmenter::new(&train).vary(&train.sentences, &mut Xoshiro256PlusPlus::seed_from_u64(1));
    varied.sentences = passages.concat();
    assert_eq!(
        (varied.sentences.len(), varied.kinds()),
        (train.sentences.len(), train.kinds())
    );
    assert!(
        varied
            .entities()
            .all(|(tokens, kind)| known.contains(&lower(tokens, kind)))
    );
    assert!(
        varied
            .entities()
            .any(|(tokens, _)| tokens[0].starts_with(char::is_lowercase))
    );
    assert!(passages.iter().any(|passage| passage.len() == 1));
}

#[test]
fn pruning_keeps_wanted_words_and_quantising_keeps_their_directions() {
    const DIM: usize = 10;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let letters = |number: usize| -> String {
        (0..3)
            .map(|at| char::from(b'a' + (number / 26_usize.pow(at) % 26) as u8))
            .collect()
    };
    let values = (0..2000 * DIM)
        .map(|_| rng.random_range(-1.0..1.0))
        .collect();
    let vectors = Vectors::new((0..2000).map(letters), DIM, values).unwrap();
    let key = |number: usize| Key::of(KeyKind::Word, letters(number).chars());
    let budget = VectorBudget {
        words: 1000,
        ngrams: 0,
        precision: Precision::Quantised,
    };
    let table = compress(&vectors, &HashSet::from([key(1999)]), budget).unwrap();
    assert!(!table.map.add_to(key(1998), &mut [0.0; DIM]));
    for number in [0, 500, 1999] {
        let mut stored = [0.0; DIM];
        assert!(table.map.add_to(key(number), &mut stored));
        let product: f32 = stored
            .iter()
            .zip(vectors.unit_vector(number))
            .map(|(a, b)| a * b)
            .sum();
        assert!(product / stored.iter().map(|value| value * value).sum::<f32>().sqrt() > 0.95);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes_and_those_give_the_same_tags() {
    let [train, dev] = sample();
    let settings = settings(3);
    let run = |threads: usize, seed: u64| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let training = CompactTraining::new([&train, &dev], &settings, seed, Level::best());
        pool.install(|| training.run(NO_PROGRESS)).unwrap()
    };
    let tagger = run(1, 1);
    let bytes = tagger.to_bytes().unwrap();
    assert!(bytes == run(3, 1).to_bytes().unwrap());
    assert!(bytes != run(1, 2).to_bytes().unwrap());
    let tags = |tagger: &Tagger| {
        tagger
            .tag_with_scores(dev.by_document(), NO_PROGRESS)
            .unwrap()
    };
    assert_eq!(
        tags(&Tagger::from_bytes(&bytes, Level::best()).unwrap()),
        tags(&tagger)
    );
}

#[test]
fn a_tagger_of_edited_text_copes_with_lower_and_upper_case() {
    let [train, dev] = sample();
    let tagger = CompactTraining::new([&train, &dev], &settings(12), 1, Level::best())
        .run(NO_PROGRESS)
        .unwrap();
    for recase in [str::to_owned, str::to_lowercase, str::to_uppercase] {
        let mut recased = dev.clone();
        for token in recased
            .sentences
            .iter_mut()
            .flat_map(|sentence| &mut sentence.tokens)
        {
            *token = recase(token);
        }
        assert!(f1(&tagger, &recased) > 80.0, "{}", f1(&tagger, &recased));
    }
}

#[test]
fn a_tagger_that_is_added_to_keeps_its_types() {
    let [_, dev] = sample();
    let doses: String = (0..60)
        .map(|n| {
            format!(
                "take O\n{n} B-DOSE\nmg I-DOSE\nof O\n{} B-DRUG\ndaily O\n\n",
                ["aspirin", "codeine", "zinc"][n % 3]
            )
        })
        .collect();
    let doses = set(&doses);
    let start = Tagger::english(Level::best()).unwrap();
    let settings = CompactSettings {
        epochs: Some(15),
        ..CompactSettings::default()
    };
    let training = CompactTraining::new([&doses, &doses], &settings, 1, Level::best());
    let tagger = training.with_start(Some(&start)).run(NO_PROGRESS).unwrap();
    assert_eq!(tagger.kinds(), ["LOC", "ORG", "PER", "DOSE", "DRUG"]);
    assert!(f1(&tagger, &doses) > 95.0);
    assert!(f1(&tagger, &dev) > f1(&start, &dev) - 1.0);
}

#[test]
fn each_kind_of_mistake_is_told_apart() {
    let tagger = Tagger::english(Level::best()).unwrap();
    let gold = set(
        "Ada B-PER\nLovelace O\nmet B-X\nCharles B-LOC\nBabbage I-LOC\nin O\nLondon O\nand O\nin O\nParis B-LOC\n. O\n",
    );
    let mistakes = Mistakes::of(
        &gold,
        tagger
            .tag_with_scores(gold.by_document(), NO_PROGRESS)
            .unwrap(),
    );
    let kinds: Vec<MistakeKind> = mistakes.list.iter().map(|mistake| mistake.kind).collect();
    assert_eq!(
        kinds,
        [
            MistakeKind::WrongEdges,
            MistakeKind::Missed,
            MistakeKind::WrongType,
            MistakeKind::Spurious
        ]
    );
    assert_eq!(mistakes.score.total().correct, 1);
    let wrong_type = &mistakes.confusions()[2];
    assert_eq!(
        (
            wrong_type.gold.as_deref(),
            wrong_type.found.as_deref(),
            wrong_type.count
        ),
        (Some("LOC"), Some("PER"), 1)
    );
}

#[test]
fn a_setting_leaves_its_usual_value_only_for_a_gain_that_the_set_can_show() {
    let choice = Choice {
        values: &[0.0, 1.0, 2.0, 3.0],
        usual: 1,
        step_cost: 0.05,
    };
    let f1s = [79.0, 80.0, 80.2, 81.0];
    assert_eq!(
        [choice.best(&f1s, 100), choice.best(&f1s, 5000)],
        [1.0, 3.0]
    );
    assert_eq!(choice.best(&[90.0, 80.0, 80.0, 80.0], 100), 0.0);
}

use candle_core::{D, IndexOp, Result, Tensor, Var};
use candle_nn::ops::sigmoid;
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use rand::{RngExt, SeedableRng};

use super::adam::Adam;
use super::crf::Crf;
use super::network::Network;
use super::packing::Packing;
use super::tag_set::TagSet;
use super::tensors::tensor;
use super::viterbi::Decoder;
use super::*;
use crate::{Dataset, Score};

fn dataset(text: &str) -> phrasemark_io::Result<Dataset> {
    Dataset::read(phrasemark_io::Lines::from_bytes("test.conll", text)?)
}

fn random(shape: &[usize], rng: &mut Rng) -> Tensor {
    tensor(
        (0..shape.iter().product())
            .map(|_| rng.random_range(-1.0..1.0))
            .collect(),
        shape,
    )
    .unwrap()
}

fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

fn assert_close(a: &Tensor, b: &Tensor, what: &str) {
    assert_eq!(a.dims(), b.dims());
    assert!(
        values(a)
            .iter()
            .zip(values(b))
            .all(|(a, b)| (a - b).abs() < 2e-5 * (1.0 + b.abs())),
        "{what}: {a} and {b}"
    );
}

/// A small network, and a batch whose sizes fill no register evenly.
struct Case {
    network: Network,
    x: Var,
    packing: Packing,
    gold: Vec<Vec<usize>>,
}

impl Case {
    fn new(level: Level, hidden: usize, bidirectional: bool) -> Self {
        let rng = &mut Rng::seed_from_u64(1);
        let network = Network::new(
            3,
            5,
            &Settings {
                hidden,
                bidirectional,
                ..Default::default()
            },
            level,
            rng,
        )
        .unwrap();
        network.transitions.set(&random(&[7, 5], rng)).unwrap();
        let gold = vec![vec![0, 1, 2, 3, 4], vec![1, 3, 0], vec![4, 4, 0], vec![4]];
        let packing = Packing::new(gold.iter().map(Vec::len).collect());
        Self {
            network,
            x: Var::from_tensor(&random(&[12, 3], rng)).unwrap(),
            packing,
            gold,
        }
    }

    fn variables(&self) -> Vec<Var> {
        [self.network.variables(), vec![self.x.clone()]].concat()
    }

    fn fused(&self) -> Result<Tensor> {
        let gold = self.packing.pack(|sentence, at| self.gold[sentence][at]);
        let crf = Crf::new(&tag_set(1), &self.packing, gold, self.network.level);
        self.network
            .emissions(&self.x, &self.packing, None)?
            .apply_op2(&self.network.transitions, crf)
    }

    /// The twin: stock Candle operations, a sentence and a token at a time.
    fn plain(&self) -> Result<Tensor> {
        // From O, B, I, E and S, and then the start and the end, to each of those tags.
        let legal = [
            "11001", "00110", "00110", "11001", "11001", "11001", "10011",
        ]
        .concat();
        let barred = tensor(
            legal
                .chars()
                .map(|mark| if mark == '1' { 0.0 } else { -1e4 })
                .collect(),
            (7, 5),
        )?;
        let transitions = self.network.transitions.add(&barred)?;
        let mut losses = Vec::new();
        for (sentence, gold) in self.gold.iter().enumerate() {
            let emissions = self.plain_emissions(&self.packing.rows_of(sentence))?;
            let mut alpha = (transitions.i(5)? + &emissions[0])?;
            let mut path = alpha.i(gold[0])?;
            for at in 1..gold.len() {
                alpha = (transitions
                    .i(..5)?
                    .broadcast_add(&alpha.unsqueeze(1)?)?
                    .log_sum_exp(0)?
                    + &emissions[at])?;
                path = (path
                    + transitions.i((gold[at - 1], gold[at]))?
                    + emissions[at].i(gold[at])?)?;
            }
            let all = (alpha + transitions.i(6)?)?.log_sum_exp(0)?;
            losses.push((all - path - transitions.i((6, gold[gold.len() - 1]))?)?);
        }
        Tensor::stack(&losses, 0)
    }

    fn plain_emissions(&self, rows: &[usize]) -> Result<Vec<Tensor>> {
        let (directions, _, wide) = self.network.lstm.dims3()?;
        let one = tensor(vec![1.0], 1)?;
        let times = |parts: &[Tensor], weights: &Tensor| {
            Tensor::cat(parts, 0)?
                .unsqueeze(0)?
                .matmul(weights)?
                .squeeze(0)
        };
        let mut states = vec![Vec::new(); rows.len()];
        for direction in 0..directions {
            let mut cell = tensor(vec![0.0; wide / 4], wide / 4)?;
            let mut state = cell.clone();
            for step in 0..rows.len() {
                let at = if direction == 0 {
                    step
                } else {
                    rows.len() - 1 - step
                };
                let gates = times(
                    &[self.x.i(rows[at])?, one.clone(), state],
                    &self.network.lstm.i(direction)?,
                )?
                .chunk(4, D::Minus1)?;
                cell =
                    ((sigmoid(&gates[1])? * cell)? + (sigmoid(&gates[0])? * gates[2].tanh()?)?)?;
                state = (sigmoid(&gates[3])? * cell.tanh()?)?;
                states[at].push(state.clone());
            }
        }
        states
            .into_iter()
            .map(|states| times(&[states, vec![one.clone()]].concat(), &self.network.output))
            .collect()
    }
}

/// Sentences weigh differently, so that a mix-up between them shows.
fn weighted(losses: Result<Tensor>) -> Tensor {
    (losses.unwrap() * tensor(vec![1.0, 0.5, 2.0, 0.25], 4).unwrap())
        .unwrap()
        .sum_all()
        .unwrap()
}

#[test]
fn fused_losses_and_gradients_agree_with_stock_candle() {
    for level in Level::available() {
        for (hidden, bidirectional) in [(19, true), (4, false)] {
            let case = Case::new(level, hidden, bidirectional);
            assert_close(&case.fused().unwrap(), &case.plain().unwrap(), "losses");
            let (fused, plain) = (
                weighted(case.fused()).backward().unwrap(),
                weighted(case.plain()).backward().unwrap(),
            );
            for variable in case.variables() {
                assert_close(
                    fused.get(&variable).unwrap(),
                    plain.get(&variable).unwrap(),
                    level.name(),
                );
            }
        }
    }
}

#[test]
fn gradients_agree_with_finite_differences() {
    let case = Case::new(Level::best(), 3, true);
    let gradients = weighted(case.fused()).backward().unwrap();
    for variable in case.variables() {
        let start = values(&variable);
        for (at, gradient) in values(gradients.get(&variable).unwrap())
            .into_iter()
            .enumerate()
        {
            let [up, down, _] = [0.02, -0.02, 0.0].map(|by| {
                let mut nudged = start.clone();
                nudged[at] += by;
                variable
                    .set(&tensor(nudged, variable.shape()).unwrap())
                    .unwrap();
                weighted(case.fused()).to_scalar::<f32>().unwrap()
            });
            assert!(
                ((up - down) / 0.04 - gradient).abs() < 5e-4,
                "{:?} at {at}",
                variable.shape()
            );
        }
    }
}

#[test]
fn a_sentence_scores_the_same_alone_and_in_a_batch() {
    let case = Case::new(Level::best(), 19, true);
    let together = case
        .network
        .emissions(&case.x, &case.packing, None)
        .unwrap();
    let alone = case
        .network
        .emissions(&case.x.i(3..4).unwrap(), &Packing::new(vec![1]), None)
        .unwrap();
    assert_eq!(values(&alone), values(&together.i(3).unwrap()));
}

#[test]
fn tagging_scores_are_the_training_passes_to_the_bit() {
    for (level, bidirectional) in Level::available()
        .into_iter()
        .flat_map(|level| [(level, true), (level, false)])
    {
        let Case {
            network,
            x,
            packing,
            ..
        } = Case::new(level, 19, bidirectional);
        let scores = network
            .scores(
                &network.project(&values(&x)).unwrap(),
                &Vec::from_iter(0..12),
                &packing,
            )
            .unwrap();
        assert_eq!(
            scores,
            values(&network.emissions(&x, &packing, None).unwrap())
        );
    }
}

fn tag_set(types: usize) -> TagSet {
    TagSet::new((0..types).map(|number| format!("T{number}")).collect())
}

/// Every sequence of tags that stands for some entities.
fn legal_paths(tags: &TagSet, length: u32) -> Vec<Vec<usize>> {
    let count = tags.count();
    let path =
        |number: usize| Vec::from_iter((0..length).map(|place| number / count.pow(place) % count));
    let paths = (0..count.pow(length)).map(path);
    paths
        .filter(|path| tags.encode(&tags.decode(path), path.len()) == *path)
        .collect()
}

#[test]
fn with_no_scores_the_loss_counts_the_legal_paths() {
    // One token is O or S. Two are any pair of those, or B and E.
    let zeros = |rows: usize| tensor(vec![0.0; rows * 5], (rows, 5)).unwrap();
    let crf = Crf::new(
        &tag_set(1),
        &Packing::new(vec![2, 1]),
        vec![0; 3],
        Level::best(),
    );
    assert_eq!(
        values(&zeros(3).apply_op2(&zeros(7), crf).unwrap()),
        [5_f32.ln(), 2_f32.ln()]
    );
}

#[test]
fn the_loss_its_gradients_and_the_decoder_agree_with_a_search_of_all_paths() {
    let rng = &mut Rng::seed_from_u64(2);
    // Nine types take more than one strip of both kernels.
    for (types, length) in [(1, 5), (3, 4), (9, 3), (9, 1)] {
        let tags = tag_set(types);
        let count = tags.count();
        let paths = legal_paths(&tags, length);
        for level in Level::available() {
            let emissions = Var::from_tensor(&random(&[length as usize, count], rng)).unwrap();
            let transitions = Var::from_tensor(&random(&[count + 2, count], rng)).unwrap();
            let scores = [values(&emissions), values(&transitions)].concat();
            let events = |path: &[usize]| {
                let mut steps = vec![tags.start(path[0]), tags.end(path[path.len() - 1])];
                steps.extend(
                    path.windows(2)
                        .map(|pair| tags.transition(pair[0], pair[1])),
                );
                let emitted = path
                    .iter()
                    .enumerate()
                    .map(|(position, tag)| position * count + tag);
                Vec::from_iter(
                    emitted.chain(steps.iter().map(|step| emissions.elem_count() + step)),
                )
            };
            let score = |path: &[usize]| {
                events(path)
                    .iter()
                    .map(|&event| f64::from(scores[event]))
                    .sum::<f64>()
            };
            let partition: f64 = paths.iter().map(|path| score(path).exp()).sum();

            let gold = &paths[rng.random_range(0..paths.len())];
            let crf = Crf::new(&tags, &Packing::new(vec![gold.len()]), gold.clone(), level);
            let loss = emissions.apply_op2(&transitions, crf).unwrap();
            assert!((f64::from(values(&loss)[0]) - (partition.ln() - score(gold))).abs() < 1e-5);

            let mut expected = vec![0.0; scores.len()];
            for path in &paths {
                let probability = score(path).exp() / partition - f64::from(path == gold);
                for event in events(path) {
                    expected[event] += probability;
                }
            }
            let gradients = loss.sum_all().unwrap().backward().unwrap();
            let found = [&emissions, &transitions]
                .map(|variable| values(gradients.get(variable).unwrap()))
                .concat();
            assert!(
                found
                    .iter()
                    .zip(expected)
                    .all(|(found, expected)| (f64::from(*found) - expected).abs() < 1e-5)
            );

            let best = paths
                .iter()
                .max_by(|a, b| score(a).total_cmp(&score(b)))
                .unwrap();
            let rows: Vec<&[f32]> = scores[..emissions.elem_count()].chunks(count).collect();
            assert_eq!(
                Decoder::new(tags.clone(), values(&transitions)).best_path(level, &rows),
                *best
            );
        }
    }
}

#[test]
fn adam_agrees_with_candles_on_clipped_gradients() {
    let rng = &mut Rng::seed_from_u64(3);
    let start = random(&[37], rng);
    let (ours, theirs) = (
        Var::from_tensor(&start).unwrap(),
        Var::from_tensor(&start).unwrap(),
    );
    let mut fused = Adam::new(vec![ours.clone()], 5.0).unwrap();
    fused.set_learning_rate(0.01);
    let mut stock = AdamW::new(
        vec![theirs.clone()],
        ParamsAdamW {
            lr: 0.01,
            weight_decay: 0.0,
            ..Default::default()
        },
    )
    .unwrap();
    for size in [0.1, 30.0, 1.0, 4.0] {
        let gradient = (random(&[37], rng) * size).unwrap();
        let length = values(&gradient)
            .iter()
            .map(|value| f64::from(value * value))
            .sum::<f64>()
            .sqrt();
        fused
            .backward_step(&ours.mul(&gradient).unwrap().sum_all().unwrap())
            .unwrap();
        stock
            .backward_step(
                &(theirs.mul(&gradient).unwrap().sum_all().unwrap() * (5.0 / length).min(1.0))
                    .unwrap(),
            )
            .unwrap();
        assert_close(&ours, &theirs, "weights");
    }
}

#[test]
fn the_tagger_learns_repeats_itself_and_needs_its_backward_direction() {
    // Only the word after it tells what kind of name `washington` is.
    let text = "washington B-PER\nthen O\nspoke O\n\nwashington B-LOC\nthen O\nflooded O\n\nin O\nnew B-LOC\nyork I-LOC\n\n";
    let (training, dev) = (dataset(&text.repeat(20)).unwrap(), dataset(text).unwrap());
    let vectors = Vectors::new(
        ["washington", "then", "spoke", "flooded", "new", "york"],
        8,
        vec![0.0; 48],
    )
    .unwrap()
    .randomised(1);
    let train = |seed, bidirectional| {
        let settings = Settings {
            hidden: 12,
            batch: 4,
            epochs: 12,
            learning_rate: 0.03,
            bidirectional,
            ..Default::default()
        };
        let tagger = Training::new([&training, &dev], &settings, seed, Level::best())
            .run(vectors.clone().into(), &|_, _| Ok(()))
            .unwrap();
        let f1 = Score::of(&dev, &tagger.tag(dev.by_document()).unwrap())
            .total()
            .f1();
        assert_eq!(
            f1,
            tagger
                .epochs()
                .iter()
                .map(|epoch| epoch.dev_f1)
                .fold(0.0, f64::max)
        );
        (f1, values(&tagger.network.lstm))
    };
    let first = train(1, true);
    assert_eq!(first.0, 100.0);
    assert!(first == train(1, true) && first.1 != train(2, true).1);
    assert!(train(1, false).0 < 100.0);
}

#[test]
fn each_feature_tells_apart_words_that_the_plain_tagger_cannot() {
    let vectors = Vectors::new(["the", "mr", "p", "q", "p_q"], 4, vec![0.0; 20])
        .unwrap()
        .randomised(1);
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
        let [training, dev] =
            [0..40, 40..44].map(|numbers| dataset(&numbers.map(rows).collect::<String>()).unwrap());
        let f1 = |features| {
            let settings = Settings {
                hidden: 8,
                batch: 8,
                epochs: 10,
                learning_rate: 0.03,
                dropout: 0.1,
                features,
                ..Default::default()
            };
            let tagger = Training::new([&training, &dev], &settings, 1, Level::best())
                .run(vectors.clone().into(), &|_, _| Ok(()))
                .unwrap();
            Score::of(&dev, &tagger.tag(dev.by_document()).unwrap())
                .total()
                .f1()
        };
        assert!(
            f1(vec![feature]) == 100.0 && f1(Vec::new()) < 90.0,
            "{feature:?}"
        );
    }
}

#[test]
fn clues_move_along_the_finite_difference_gradient() {
    use super::clues::{Bag, Clues, WIDTH, clue};
    let known = [
        clue(Bag::Word, 0, "a"),
        clue(Bag::Characters, 0, "b"),
        clue(Bag::Facts, 0, "c"),
    ];
    let token = features::Token {
        clues: known.into(),
        ..Default::default()
    };
    let slopes = values(&random(&[3 + WIDTH], &mut Rng::seed_from_u64(1)));
    let (mut start, mut moved) = (Clues::new(&known, 3, 3), Clues::new(&known, 3, 3));
    moved.learn(&slopes, &token, Default::default(), 1.0);
    let gradient = (0..start.values.len()).map(|at| {
        let mut input = vec![0.0; slopes.len()];
        start.values[at] = 0.5;
        start.add_to(&mut input, &token, Default::default());
        start.values[at] = 0.0;
        input
            .iter()
            .zip(&slopes)
            .map(|(value, slope)| value * slope)
            .sum::<f32>()
            / 0.5
    });
    // Adagrad scales each clue's gradient by one number, and keeps a sum that no input reads.
    let mut scales: Vec<f32> = gradient
        .zip(&moved.values)
        .filter(|(slope, _)| *slope != 0.0)
        .map(|(slope, step)| -step / slope)
        .collect();
    assert_eq!(scales.len(), slopes.len());
    scales.dedup_by(|a, b| (*a - *b).abs() < 1e-6);
    assert!(
        scales.len() == 3 && scales.iter().all(|scale| *scale > 0.0),
        "{scales:?}"
    );
}

#[test]
fn a_sure_mention_sways_an_unsure_one_and_no_other_word() {
    let mut scores = [
        [0.0, 0.0, 0.0, 0.0, 30.0],
        [1.0, 0.0, 0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0, 0.0, 0.0],
    ];
    votes::add(
        [7, 7, 8]
            .into_iter()
            .zip(scores.iter_mut().map(|row| &mut row[..]))
            .collect(),
        2.0,
    );
    assert_eq!(
        scores[1..]
            .as_flattened()
            .iter()
            .map(|score| score.round())
            .collect::<Vec<_>>(),
        [1.0, 2.0, 2.0, 2.0, 2.0, 1.0, 0.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn vectors_that_cover_nothing_are_refused() {
    let (set, vectors) = (
        dataset("x B-X").unwrap(),
        Vectors::new(["y"], 1, vec![1.0]).unwrap(),
    );
    let error = Training::new([&set, &set], &Default::default(), 1, Level::best())
        .run(vectors.into(), &|_, _| Ok(()))
        .err()
        .unwrap();
    assert!(
        error
            .to_string()
            .contains("none of its tokens has a vector")
    );
}

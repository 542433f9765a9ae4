use candle_core::{D, IndexOp, Result, Tensor, Var};
use candle_nn::ops::sigmoid;
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use phrasemark_runtime::internal::{
    Decoder, Direction, LstmShape, Network, NetworkShape, Packing, TagSet,
};
use phrasemark_simd::Level;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use super::crf::Crf;
use super::tensors::tensor;
use super::{Adam, Dropout, Dropouts, ForwardPass, InputBatch, InputGradient, TrainableNetwork};

/// Sentences weigh differently, so that a mix-up between them shows.
const LOSS_WEIGHTS: [f32; 4] = [1.0, 0.5, 2.0, 0.25];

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
    network: TrainableNetwork,
    x: Var,
    packing: Packing,
    gold: Vec<Vec<usize>>,
    dropout: Dropout,
}

impl Case {
    fn new(level: Level, hidden: usize, directions: &'static [Direction]) -> Self {
        let rng = &mut Rng::seed_from_u64(1);
        let lstm = LstmShape {
            inputs: 3,
            hidden,
            directions,
        };
        let network = TrainableNetwork::new(NetworkShape { lstm, tags: 5 }, level, rng).unwrap();
        network.transitions.set(&random(&[7, 5], rng)).unwrap();
        let gold = vec![vec![0, 1, 2, 3, 4], vec![1, 3, 0], vec![4, 4, 0], vec![4]];
        Self {
            network,
            x: Var::from_tensor(&random(&[12, 3], rng)).unwrap(),
            packing: Packing::new(gold.iter().map(Vec::len).collect()),
            gold,
            dropout: Dropout { share: 0.0 },
        }
    }

    fn variables(&self) -> Vec<Var> {
        [self.network.variables(), vec![self.x.clone()]].concat()
    }

    /// Every call draws the same dropout masks.
    fn forward(&self) -> ForwardPass {
        self.forward_with(InputGradient::Columns(0..3))
    }

    fn forward_with(&self, input_gradient: InputGradient) -> ForwardPass {
        let batch = InputBatch {
            packing: &self.packing,
            inputs: values(&self.x),
            input_gradient,
        };
        let dropouts = Dropouts {
            inputs: self.dropout,
            states: self.dropout,
        };
        let scores = self
            .network
            .scores(batch, dropouts, &mut Rng::seed_from_u64(2));
        let gold = self.packing.pack(|sentence, at| self.gold[sentence][at]);
        self.network
            .losses(scores.unwrap(), &self.packing, &tag_set(1), gold)
            .unwrap()
    }

    /// The gradient of the weighted loss for each of [`variables`](Self::variables).
    fn gradients(&self) -> Vec<Tensor> {
        let gradients = self.forward().backward(LOSS_WEIGHTS.into()).unwrap();
        [gradients.weights, vec![gradients.inputs.unwrap()]].concat()
    }

    /// The runtime's emission scores with the same weights.
    fn runtime_emissions(&self, inputs: &[f32], packing: &Packing) -> Vec<f32> {
        let network = Network::new(self.network.shape, self.network.weights().unwrap());
        network.emissions(self.network.level, inputs, packing)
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
        let (directions, _, gate_count) = self.network.lstm.dims3()?;
        let hidden = gate_count / 4;
        let one = tensor(vec![1.0], 1)?;
        let times = |parts: &[Tensor], weights: &Tensor| {
            Tensor::cat(parts, 0)?
                .unsqueeze(0)?
                .matmul(weights)?
                .squeeze(0)
        };
        let mut states = vec![Vec::new(); rows.len()];
        for direction in 0..directions {
            let mut cell = tensor(vec![0.0; hidden], hidden)?;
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

fn weighted_sum(losses: &Tensor) -> Tensor {
    let weights = tensor(LOSS_WEIGHTS.into(), LOSS_WEIGHTS.len()).unwrap();
    losses.mul(&weights).unwrap().sum_all().unwrap()
}

#[test]
fn fused_losses_and_gradients_agree_with_stock_candle() {
    for level in Level::available() {
        for (hidden, directions) in [(19, Direction::BOTH), (4, Direction::FORWARD_ONLY)] {
            let case = Case::new(level, hidden, directions);
            let plain_losses = case.plain().unwrap();
            assert_close(&case.forward().crf.output, &plain_losses, "losses");
            let plain_gradients = weighted_sum(&plain_losses).backward().unwrap();
            for (variable, gradient) in case.variables().iter().zip(case.gradients()) {
                assert_close(
                    &gradient,
                    plain_gradients.get(variable).unwrap(),
                    level.name(),
                );
            }
        }
    }
}

#[test]
fn gradients_agree_with_finite_differences_through_dropout() {
    const STEP: f32 = 0.02;
    let mut case = Case::new(Level::best(), 3, Direction::BOTH);
    case.dropout.share = 0.25;
    for (variable, gradients) in case.variables().iter().zip(case.gradients()) {
        let start = values(variable);
        let set = |values: Vec<f32>| {
            variable
                .set(&tensor(values, variable.shape()).unwrap())
                .unwrap()
        };
        let loss_with_change = |index: usize, change: f32| {
            let mut changed = start.clone();
            changed[index] += change;
            set(changed);
            weighted_sum(&case.forward().crf.output)
                .to_scalar::<f32>()
                .unwrap()
        };
        for (index, gradient) in values(&gradients).into_iter().enumerate() {
            let rise = loss_with_change(index, STEP) - loss_with_change(index, -STEP);
            let error = (rise / (2.0 * STEP) - gradient).abs();
            assert!(error < 5e-4, "{error} in {:?} at {index}", variable.shape());
        }
        set(start);
    }
}

#[test]
fn a_sentence_scores_the_same_alone_and_in_a_batch() {
    let case = Case::new(Level::best(), 19, Direction::BOTH);
    let together = case.runtime_emissions(&values(&case.x), &case.packing);
    // The fourth sentence has one token, in row 3.
    let alone = case.runtime_emissions(&values(&case.x.i(3).unwrap()), &Packing::new(vec![1]));
    assert_eq!(alone, together[3 * 5..4 * 5]);
}

#[test]
fn the_runtimes_scores_are_the_training_passes_to_the_bit() {
    for level in Level::available() {
        for directions in [Direction::BOTH, Direction::FORWARD_ONLY] {
            let case = Case::new(level, 19, directions);
            let scores = case.runtime_emissions(&values(&case.x), &case.packing);
            assert_eq!(scores, values(case.forward().scores.scores()));
        }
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
    let ours = Var::from_tensor(&start).unwrap();
    let theirs = Var::from_tensor(&start).unwrap();
    let mut fused = Adam::new(vec![ours.clone()], 5.0);
    let parameters = ParamsAdamW {
        lr: 0.01,
        weight_decay: 0.0,
        ..Default::default()
    };
    let mut stock = AdamW::new(vec![theirs.clone()], parameters).unwrap();
    for size in [0.1, 30.0, 1.0, 4.0] {
        let gradient = (random(&[37], rng) * size).unwrap();
        let squares: f64 = values(&gradient)
            .iter()
            .map(|value| f64::from(value * value))
            .sum();
        let loss = theirs.mul(&gradient).unwrap().sum_all().unwrap();
        let clipped_loss = (loss * (5.0 / squares.sqrt()).min(1.0)).unwrap();
        stock.backward_step(&clipped_loss).unwrap();
        fused.step(&[gradient], 0.01).unwrap();
        assert_close(&ours, &theirs, "weights");
    }
}

#[test]
fn the_gradient_of_some_input_columns_is_part_of_the_whole() {
    let mut case = Case::new(Level::best(), 5, Direction::BOTH);
    case.dropout = Dropout { share: 0.3 };
    let whole = case.gradients().pop().unwrap();
    let pass = case.forward_with(InputGradient::Columns(1..3));
    let part = pass.backward(LOSS_WEIGHTS.into()).unwrap().inputs.unwrap();
    assert_close(&part, &whole.narrow(1, 1, 2).unwrap(), "columns");
}

use phrasemark_simd::Level;
use serde_json::{Value, json};

use super::advice::rough_ln;
use super::inputs::{InputWidths, Inputs};
use super::key::{Key, KeyKind};
use super::key_index::KeyIndex;
use super::linear::Precision;
use super::network::{Network, Shape};
use super::rows::Rows;
use super::spelling::for_each_spelling_key;
use super::text::Text;
use super::vector_map::VectorMap;
use crate::Tagger;
use crate::container::tests::{CHANGES, parts_of, with_valid_digest};
use crate::tagger::passages::{Sentence, passages};
use crate::tagger::tag_set::TagSet;
use crate::tagger::viterbi::Decoder;

const FIXTURE: &[u8] = include_bytes!("../../../../tests/fixtures/tagger-2.bin");

/// Values from -1 to 1 with no pattern that matters here.
fn values(count: usize, seed: usize) -> Vec<f32> {
    (0..count)
        .map(|at| ((at * at + 31 * seed * at + seed) as f64 * 0.618).sin() as f32)
        .collect()
}

/// Thirty sentences of different lengths in four documents, which is more than run side by side.
fn example() -> (Shape, VectorMap, Vec<f32>, Inputs) {
    let words = ["Ada", "left", "the", "U.S.", "in", "1843", "élan"];
    let tokens: Vec<Vec<String>> = (0..30)
        .map(|n| {
            (0..1 + n * 5 % 9)
                .map(|at| words[(n + at * at) % 7].into())
                .collect()
        })
        .collect();
    let sentences: Vec<Sentence> = tokens
        .iter()
        .enumerate()
        .map(|(n, tokens)| Sentence::new(n / 8, tokens))
        .collect();
    let widths = InputWidths {
        token: 5,
        word: 7,
        passage: 3,
    };
    let shape = Shape {
        inputs: widths,
        spelling: 6,
        hidden: 19,
        outputs: 9,
    };
    let mut inputs = Inputs::zeros(Text::new(passages(&sentences), false), widths);
    for (seed, table) in [&mut inputs.tokens, &mut inputs.words, &mut inputs.passages]
        .into_iter()
        .enumerate()
    {
        table.values = values(table.values.len(), seed);
    }
    let mut keys = Vec::new();
    for_each_spelling_key(&inputs.text, &inputs.text.words[0], |_, key| keys.push(key));
    let index = KeyIndex::build(&keys).0;
    let rows = Rows::floats(
        6,
        values(6 * index.rows(), 4)
            .iter()
            .map(|value| value / 4.0)
            .collect(),
    );
    let count = shape.lstm().weight_count() + (2 * shape.hidden + 1) * shape.outputs;
    let weights = values(count, 5).iter().map(|value| 0.3 * value).collect();
    (shape, VectorMap { index, rows }, weights, inputs)
}

/// `x` times a matrix with a row for each of its values.
fn times(x: &[f32], matrix: &[f32]) -> Vec<f32> {
    let width = matrix.len() / x.len();
    (0..width)
        .map(|column| {
            x.iter()
                .zip(matrix.chunks(width))
                .map(|(x, row)| x * row[column])
                .sum()
        })
        .collect()
}

/// The textbook's BiLSTM, one token at a time.
fn plain_scores(shape: Shape, spelling: &VectorMap, weights: &[f32], inputs: &Inputs) -> Vec<f32> {
    let Shape {
        hidden, outputs, ..
    } = shape;
    let text = &inputs.text;
    let (lstm, output) = weights.split_at(shape.lstm().weight_count());
    let mut scores = output[2 * hidden * outputs..].repeat(text.tokens.len());
    let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
    for (direction, own) in shape.lstm().split(lstm).into_iter().enumerate() {
        for (number, sentence) in text.sentences.iter().enumerate() {
            let passage = text
                .passages
                .iter()
                .position(|passage| passage.contains(&number))
                .unwrap();
            let mut order: Vec<usize> = sentence.clone().collect();
            if direction == 1 {
                order.reverse();
            }
            let mut cell = vec![0.0; hidden];
            let mut state = vec![0.0; hidden];
            for token in order {
                let mut spelt = vec![0.0; shape.spelling];
                for_each_spelling_key(text, text.word_of(token), |_, key| {
                    _ = spelling.add_to(key, &mut spelt)
                });
                let word = inputs.words.row(text.tokens[token]);
                let x = [
                    inputs.tokens.row(token),
                    &spelt,
                    word,
                    inputs.passages.row(passage),
                    &[1.0],
                    &state,
                ]
                .concat();
                let gates = times(&x, &[own.input, own.state].concat());
                for unit in 0..hidden {
                    let gate = |which: usize| gates[which * hidden + unit];
                    cell[unit] = sigmoid(gate(1)) * cell[unit] + sigmoid(gate(0)) * gate(2).tanh();
                    state[unit] = sigmoid(gate(3)) * cell[unit].tanh();
                }
                let added = times(
                    &state,
                    &output[direction * hidden * outputs..][..hidden * outputs],
                );
                for (score, added) in scores[token * outputs..].iter_mut().zip(added) {
                    *score += added;
                }
            }
        }
    }
    scores
}

#[test]
fn the_network_agrees_with_its_plain_twin_on_every_instruction_set() {
    let (shape, spelling, weights, inputs) = example();
    let expected = plain_scores(shape, &spelling, &weights, &inputs);
    assert!(expected.iter().any(|score| score.abs() > 0.5));
    for (precision, tolerance) in [(Precision::Full, 0.003), (Precision::Quantised, 0.04)] {
        let network = Network::new(shape, spelling.clone(), &weights, precision);
        for level in Level::available() {
            let scores = network.scores(level, &inputs).values;
            assert_eq!(scores.len(), expected.len());
            for (score, expected) in scores.iter().zip(&expected) {
                assert!(
                    (score - expected).abs() < tolerance,
                    "{precision:?} {}: {score} {expected}",
                    level.name()
                );
            }
        }
    }
}

#[test]
fn a_network_gives_back_its_weights() {
    let (shape, spelling, weights, _) = example();
    let network = Network::new(shape, spelling, &weights, Precision::Full);
    assert_eq!((network.shape(), network.weights()), (shape, weights));
}

#[test]
fn the_rough_logarithm_is_within_its_bound() {
    for step in 1..2000 {
        let x = step as f32 / 1000.0;
        assert!((rough_ln(x) - x.ln()).abs() < 0.031, "{x}");
    }
}

#[test]
fn an_entitys_score_is_its_share_of_all_legal_paths() {
    const LENGTH: usize = 4;
    let tags = TagSet::new(vec!["A".into(), "B".into()]);
    let count = tags.count();
    let mut compared = 0;
    for seed in 0..6 {
        let transitions = values((count + 2) * count, seed);
        let emissions: Vec<f32> = values(LENGTH * count, seed + 10)
            .iter()
            .map(|value| 2.0 * value)
            .collect();
        let rows: Vec<&[f32]> = emissions.chunks(count).collect();
        let mut paths = Vec::new();
        for number in 0..count.pow(LENGTH as u32) {
            let path: Vec<usize> = (0..LENGTH as u32)
                .map(|at| number / count.pow(at) % count)
                .collect();
            let spans = tags.decode(&path);
            if tags.encode(&spans, LENGTH) == path {
                let steps: f32 = path
                    .windows(2)
                    .map(|pair| transitions[tags.transition(pair[0], pair[1])])
                    .sum();
                let own: f32 = path.iter().zip(&rows).map(|(&tag, row)| row[tag]).sum();
                let edges =
                    transitions[tags.start(path[0])] + transitions[tags.end(path[LENGTH - 1])];
                paths.push((spans, f64::from(steps + own + edges).exp()));
            }
        }
        let total: f64 = paths.iter().map(|(_, weight)| weight).sum();
        for found in Decoder::new(tags.clone(), transitions).scored_spans(Level::best(), &rows) {
            let with_it = paths
                .iter()
                .filter(|(spans, _)| spans.contains(&found.span));
            let share = with_it.map(|(_, weight)| weight).sum::<f64>() / total;
            assert!(
                (found.score - share).abs() < 1e-5,
                "{} {share}",
                found.score
            );
            compared += 1;
        }
    }
    assert!(compared > 6);
}

#[test]
fn an_index_finds_each_of_its_keys_and_few_others() {
    let key = |number: usize| Key::of(KeyKind::Word, number.to_string().chars());
    let keys: Vec<Key> = (0..5000).map(key).collect();
    let (index, positions) = KeyIndex::build(&keys);
    assert!(positions.len() > 4995);
    for (row, position) in positions.into_iter().enumerate() {
        assert_eq!(index.row(keys[position]), Some(row));
    }
    assert!(
        (0..105_000)
            .map(key)
            .all(|key| index.row(key) == index.row_by_search(key))
    );
    assert!(
        (5000..105_000)
            .filter(|&number| index.row(key(number)).is_some())
            .count()
            < 20
    );
}

#[test]
fn a_tagger_of_format_2_gives_the_entities_that_it_gave_then() {
    let tagger = Tagger::from_bytes(FIXTURE).unwrap();
    let mut compared = 0;
    for line in include_str!("../../../../tests/fixtures/tagger-2.jsonl").lines() {
        let record: Value = serde_json::from_str(line).unwrap();
        let expected = record["entities"].as_array().unwrap();
        let found = tagger.tag(record["text"].as_str().unwrap());
        assert_eq!(found.len(), expected.len(), "{line}");
        for (entity, expected) in found.iter().zip(expected) {
            assert_eq!(
                json!([entity.kind, entity.start, entity.end]),
                json!([expected["type"], expected["start"], expected["end"]])
            );
            assert!(
                (entity.score - expected["score"].as_f64().unwrap()).abs() < 0.005,
                "{entity:?} {expected}"
            );
            compared += 1;
        }
    }
    assert!(compared > 20);
}

#[test]
fn a_changed_part_is_refused_or_harmless_despite_a_valid_digest() {
    let parts = parts_of(FIXTURE);
    assert!(with_valid_digest(FIXTURE, &parts) == FIXTURE);
    let text = "Jane Eyre sailed to New York. Zoë took 2 aspirin.";
    let mut refused = 0;
    for number in 0..parts.len() {
        for change in CHANGES {
            let mut changed = parts.clone();
            change(&mut changed[number]);
            match Tagger::from_bytes(&with_valid_digest(FIXTURE, &changed)) {
                Err(_) => refused += 1,
                Ok(tagger) => {
                    for entity in tagger.tag(text) {
                        assert_eq!(text[entity.bytes], entity.text);
                        assert!((0.0..=1.0).contains(&entity.score));
                    }
                }
            }
        }
    }
    assert!(refused > 2 * parts.len());
}

#[test]
fn a_written_row_is_the_row_added_to_zeros() {
    use super::rows::{CENTROIDS, PART, Rows};
    for dim in [1, 3, 7, 8] {
        let parts = usize::div_ceil(dim, PART);
        let codes = (0..5 * parts).map(|at| (at * 53) as u8).collect();
        let product = Rows::product(dim, codes, values(parts * CENTROIDS * PART, 1));
        for rows in [product, Rows::bytes(dim, &values(5 * dim, 2))] {
            for row in 0..5 {
                let mut added = vec![0.0; dim];
                let mut written = vec![9.0; dim];
                rows.add_to(row, &mut added);
                rows.write_to(row, &mut written);
                assert_eq!(written, added);
            }
        }
    }
}

//! What two sentences share on the surface.

use std::hash::Hash;

use foldhash::HashMap;

use super::{LONGEST, Sentence, both_ways};

type Measure<'a> = &'a dyn Fn(&Sentence, &Sentence) -> f32;

const NEGATIONS: [&str; 6] = ["not", "n't", "no", "never", "without", "nor"];

/// The shares of each list's items that the other has too: the lesser, then the greater.
fn shared<T: Hash + Eq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> [f32; 2] {
    let mut counts = HashMap::<T, [u32; 2]>::default();
    a.map(|item| (0, item))
        .chain(b.map(|item| (1, item)))
        .for_each(|(side, item)| counts.entry(item).or_default()[side] += 1);
    let [a, b, both] = counts.values().fold([0; 3], |[a, b, both], own| {
        [a + own[0], b + own[1], both + own[0].min(own[1])]
    });
    [a.max(b), a.min(b)].map(|whole| both as f32 / whole.max(1) as f32)
}

fn stem(word: &str) -> &str {
    &word[..word.ceil_char_boundary(4)]
}

/// The length of the longest common subsequence.
fn in_order(a: &[String], b: &[String]) -> f32 {
    let mut lengths = vec![0_u16; b.len().min(LONGEST) + 1];
    for word in a.iter().take(LONGEST) {
        let mut diagonal = 0;
        for at in 1..lengths.len() {
            let best = if *word == b[at - 1] {
                diagonal + 1
            } else {
                lengths[at].max(lengths[at - 1])
            };
            diagonal = std::mem::replace(&mut lengths[at], best);
        }
    }
    lengths[lengths.len() - 1].into()
}

/// Whether each word of `a` has none with its stem in `b`.
pub(super) fn unmatched(a: &Sentence, b: &Sentence) -> Vec<bool> {
    let stems: foldhash::HashSet<&str> = b.words.iter().map(|word| stem(word)).collect();
    a.words
        .iter()
        .map(|word| !stems.contains(stem(word)))
        .collect()
}

fn numbers(sentence: &Sentence) -> Vec<f64> {
    let runs = sentence
        .words
        .iter()
        .flat_map(|word| word.split(|c: char| !c.is_ascii_digit() && !".,".contains(c)));
    runs.filter_map(|run| run.replace(',', "").parse().ok())
        .take(LONGEST)
        .collect()
}

pub(super) fn features(a: &Sentence, b: &Sentence) -> Vec<f32> {
    let (letters, mut row) = (
        [a, b].map(|sentence| Vec::from_iter(sentence.words.join(" ").chars())),
        Vec::new(),
    );
    (1..=4).for_each(|n| row.extend(shared(a.words.windows(n), b.words.windows(n))));
    (1..=5).for_each(|n| row.extend(shared(letters[0].windows(n), letters[1].windows(n))));
    row.extend(shared(
        a.words.iter().map(|word| stem(word)),
        b.words.iter().map(|word| stem(word)),
    ));
    let lone = |a: &Sentence, b: &Sentence, counts: &dyn Fn(&str) -> bool| {
        (a.tokens
            .iter()
            .zip(unmatched(a, b))
            .filter(|(token, lone)| *lone && counts(token))
            .count() as f32)
            .sqrt()
    };
    let strays = |a: &Sentence, b: &Sentence, leeway: f64| {
        let others = numbers(b);
        (numbers(a)
            .iter()
            .filter(|own| {
                others
                    .iter()
                    .all(|other| (*own - other).abs() > leeway * *own)
            })
            .count() as f32)
            .sqrt()
    };
    let runs = |a: &Sentence, b: &Sentence| {
        Vec::from_iter(unmatched(a, b).split(|lone| !lone).map(<[_]>::len))
    };
    let measures: [Measure; 11] = [
        &|a, _| (a.words.len() as f32).sqrt(),
        &|a, b| in_order(&a.words, &b.words) / a.words.len().max(1) as f32,
        &|a, b| lone(a, b, &|_| true),
        &|a, b| lone(a, b, &|token| token.starts_with(char::is_uppercase)),
        &|a, b| lone(a, b, &|token| NEGATIONS.contains(&token)),
        // A clause that only one has is a long run, and a word put another way is a short one.
        &|a, b| (runs(a, b).into_iter().max().unwrap_or(0) as f32).sqrt(),
        &|a, b| (runs(a, b).into_iter().filter(|run| *run > 0).count() as f32).sqrt(),
        &|a, b| (runs(a, b).last().copied().unwrap_or(0) as f32).sqrt(),
        &|a, _| (numbers(a).len() as f32).sqrt(),
        &|a, b| strays(a, b, 0.0),
        &|a, b| strays(a, b, 0.1),
    ];
    row.extend(
        measures
            .into_iter()
            .flat_map(|measure| both_ways(a, b, measure)),
    );
    row
}

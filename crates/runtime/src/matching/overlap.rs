//! Features of two sentences' surface overlap.

use std::collections::HashMap;
use std::hash::Hash;

use foldhash::fast::RandomState;

use super::row::MatchRow;
use super::sentence::{MAX_WORDS, MatchSentence};

const LONGEST_WORD_NGRAM: usize = 4;
const LONGEST_CHARACTER_NGRAM: usize = 5;
const NEGATIONS: [&str; 6] = ["not", "n't", "no", "never", "without", "nor"];
/// Two numbers are about equal if they differ by no more than this fraction.
const ROUNDING_TOLERANCE: f64 = 0.1;

pub(super) fn add_features(row: &mut MatchRow, a: &MatchSentence, b: &MatchSentence) {
    for n in 1..=LONGEST_WORD_NGRAM {
        add_overlap(row, a.words.windows(n), b.words.windows(n));
    }
    let a_characters: Vec<char> = a.words.join(" ").chars().collect();
    let b_characters: Vec<char> = b.words.join(" ").chars().collect();
    for n in 1..=LONGEST_CHARACTER_NGRAM {
        add_overlap(
            row,
            a_characters.windows(n).map(packed),
            b_characters.windows(n).map(packed),
        );
    }
    add_overlap(row, a.stems(), b.stems());

    let forward = directed_features(a, b);
    let backward = directed_features(b, a);
    for (forward, backward) in forward.into_iter().zip(backward) {
        row.push_directed(forward, backward);
    }
}

/// A character has 21 bits, so up to six fit one number, which is quick to hash and compare.
fn packed(characters: &[char]) -> u128 {
    characters
        .iter()
        .fold(0, |bits, &c| bits << 21 | u128::from(c))
}

/// Adds the fraction of each multiset's items that the other has too.
fn add_overlap<T: Hash + Eq>(
    row: &mut MatchRow,
    a: impl Iterator<Item = T>,
    b: impl Iterator<Item = T>,
) {
    let mut unpaired =
        HashMap::<T, u32, _>::with_capacity_and_hasher(a.size_hint().0, RandomState::default());
    let mut a_size = 0_u32;
    for item in a {
        a_size += 1;
        *unpaired.entry(item).or_default() += 1;
    }
    let mut b_size = 0_u32;
    let mut shared = 0_u32;
    for item in b {
        b_size += 1;
        if let Some(count) = unpaired.get_mut(&item)
            && *count > 0
        {
            *count -= 1;
            shared += 1;
        }
    }
    let fraction_of = |size: u32| shared as f32 / size.max(1) as f32;
    row.push_directed(fraction_of(a_size), fraction_of(b_size));
}

/// The features of `own` compared with `other`. Each count goes in as its square root.
fn directed_features(own: &MatchSentence, other: &MatchSentence) -> Vec<f32> {
    let root = |count: usize| (count as f32).sqrt();
    let is_unmatched = own.unmatched_in(other);
    let mut unmatched = 0;
    let mut unmatched_capitalised = 0;
    let mut unmatched_negations = 0;
    for (token, &is_unmatched) in own.tokens.iter().zip(&is_unmatched) {
        if is_unmatched {
            unmatched += 1;
            unmatched_capitalised += usize::from(token.starts_with(char::is_uppercase));
            unmatched_negations += usize::from(NEGATIONS.contains(&token.as_str()));
        }
    }

    // A clause that only one sentence has is a long run of unmatched words. A synonym is a short
    // one.
    let runs: Vec<usize> = is_unmatched
        .split(|unmatched| !unmatched)
        .map(<[bool]>::len)
        .collect();
    let longest_run = runs.iter().copied().max().unwrap_or(0);
    let run_count = runs.iter().filter(|length| **length > 0).count();
    let trailing_run = runs.last().copied().unwrap_or(0);

    let own_numbers = numbers_in(own);
    let other_numbers = numbers_in(other);
    let in_order = longest_common_subsequence(&own.words, &other.words);
    vec![
        root(own.words.len()),
        f32::from(in_order) / own.words.len().max(1) as f32,
        root(unmatched),
        root(unmatched_capitalised),
        root(unmatched_negations),
        root(longest_run),
        root(run_count),
        root(trailing_run),
        root(own_numbers.len()),
        root(count_missing(&own_numbers, &other_numbers, 0.0)),
        root(count_missing(
            &own_numbers,
            &other_numbers,
            ROUNDING_TOLERANCE,
        )),
    ]
}

/// Its length, by dynamic programming over one row of the table.
fn longest_common_subsequence(a: &[String], b: &[String]) -> u16 {
    let mut lengths = vec![0_u16; b.len().min(MAX_WORDS) + 1];
    for word in a.iter().take(MAX_WORDS) {
        let mut diagonal = 0;
        for at in 1..lengths.len() {
            let above = lengths[at];
            lengths[at] = if *word == b[at - 1] {
                diagonal + 1
            } else {
                above.max(lengths[at - 1])
            };
            diagonal = above;
        }
    }
    lengths[lengths.len() - 1]
}

/// The numbers within a sentence's words, which may have commas between thousands.
fn numbers_in(sentence: &MatchSentence) -> Vec<f64> {
    let ends_number = |c: char| !c.is_ascii_digit() && c != '.' && c != ',';
    sentence
        .words
        .iter()
        .flat_map(|word| word.split(ends_number))
        .filter_map(|digits| digits.replace(',', "").parse().ok())
        .take(MAX_WORDS)
        .collect()
}

/// How many of `numbers` are further than a relative `tolerance` from all of `others`.
fn count_missing(numbers: &[f64], others: &[f64], tolerance: f64) -> usize {
    let is_missing = |number: f64| {
        others
            .iter()
            .all(|other| (number - other).abs() > tolerance * number)
    };
    numbers.iter().filter(|number| is_missing(**number)).count()
}

//! What the tagger is told about each token: some vectors, and clues that it learns vectors for.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use phrasemark_vectors::{Lookup, Vectors};

use super::Feature;
use super::clues::{Bag, clue};

/// A longer document, or a file that marks none, is read as passages of this many sentences.
pub(crate) const PASSAGE: usize = 100;
/// The most words in a name that is looked up.
const LONGEST_NAME: usize = 6;

#[derive(Default)]
pub(super) struct Token<'a> {
    /// Its own vector, and then those that its features add.
    pub vectors: Vec<Option<Cow<'a, [f32]>>>,
    pub clues: Vec<u64>,
    /// Shared by a capitalised word's mentions in one passage.
    pub mention: Option<u64>,
}

pub(super) type Words<'a> = Vec<Token<'a>>;

/// How many vectors each token gets.
pub(super) fn slots(features: &[Feature]) -> usize {
    let has = |feature| usize::from(features.contains(&feature));
    1 + has(Feature::Case) + has(Feature::Names) + 2 * has(Feature::Document)
}

/// Sentences come with their document's number.
pub(super) fn passages<'p, 's>(
    sentences: &'p [(usize, &'s [String])],
) -> impl Iterator<Item = &'p [(usize, &'s [String])]> {
    sentences
        .chunk_by(|a, b| a.0 == b.0)
        .flat_map(|document| document.chunks(PASSAGE))
}

pub(super) fn describe<'a>(
    vectors: &'a Vectors,
    features: &[Feature],
    sentences: &[(usize, &[String])],
) -> Vec<Words<'a>> {
    let (lookup, mut all) = (Lookup::new(vectors), Vec::new());
    for passage in passages(sentences) {
        let (first, passage) = (
            all.len(),
            Vec::from_iter(passage.iter().map(|(_, tokens)| *tokens)),
        );
        for sentence in &passage {
            let mut words: Words = sentence
                .iter()
                .map(|token| Token {
                    vectors: vec![lookup.vector(token)],
                    ..Token::default()
                })
                .collect();
            if features.contains(&Feature::Case) {
                add_case(lookup, sentence, &mut words);
            }
            if features.contains(&Feature::Names) {
                add_names(lookup, sentence, &mut words);
            }
            for (word, token) in sentence.iter().zip(&mut words) {
                token.clues.extend(
                    features
                        .contains(&Feature::Tuning)
                        .then(|| clue(Bag::Word, 0, plain(word))),
                );
                if features.contains(&Feature::Characters) {
                    add_characters(word, &mut token.clues);
                }
            }
            all.push(words);
        }
        if features.contains(&Feature::Document) {
            add_document(vectors.dim(), &passage, first, &mut all[first..]);
        }
    }
    all
}

pub(super) fn plain(word: &str) -> String {
    word.to_lowercase()
        .replace(|c: char| c.is_ascii_digit(), "0")
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

fn is_shouted(words: &[String]) -> bool {
    !words.iter().any(|word| word.contains(char::is_lowercase))
}

fn title_case(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    first.to_uppercase() + &rest.to_lowercase()
}

/// `McCoy-2` has the shape `XxXx-0`.
fn shape(word: &str) -> String {
    let class = |c: char| match c {
        _ if c.is_uppercase() => 'X',
        _ if c.is_alphabetic() => 'x',
        _ if c.is_numeric() => '0',
        _ => c,
    };
    let mut classes: Vec<char> = word.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().take(8).collect()
}

/// A table lists its words by frequency, so the order of magnitude of a row tells how common one is.
fn rarity(row: Option<usize>) -> u32 {
    row.map_or(30, |row| (row + 64).ilog2())
}

fn add_case<'a>(lookup: Lookup<'a>, sentence: &[String], words: &mut [Token<'a>]) {
    let (vectors, shouted) = (lookup.vectors(), is_shouted(sentence));
    for (at, (word, token)) in sentence.iter().zip(words).enumerate() {
        let [lower, title, own] =
            [&word.to_lowercase(), &title_case(word), word].map(|form| vectors.row(form));
        // A headline's JAPAN is Japan, which has the better vector.
        if let Some(title) = title
            .filter(|title| is_shouted(&sentence[at..=at]) && own.is_none_or(|own| *title < own))
        {
            token.vectors[0] = Some(vectors.vector(title).into());
        }
        token.vectors.push(
            lookup
                .row_ignoring_case(word)
                .map(|row| vectors.vector(row).into()),
        );
        let (shape, preference) = (
            shape(word),
            (rarity(lower) as i32 - rarity(title) as i32).clamp(-6, 6),
        );
        token.clues.extend([
            clue(Bag::Facts, 0, &shape),
            clue(Bag::Facts, 1, format!("{shape} {shouted} {}", at == 0)),
            clue(
                Bag::Facts,
                2,
                format!("{} {}", is_capitalised(word), rarity(lookup.row(word))),
            ),
            clue(
                Bag::Facts,
                3,
                format!(
                    "{} {preference} {}",
                    is_capitalised(word),
                    lower.or(title).is_some()
                ),
            ),
            clue(
                Bag::Facts,
                4,
                format!("{shape} {}", word.chars().count().min(6)),
            ),
        ]);
    }
}

pub(super) fn add_characters(word: &str, clues: &mut Vec<u64>) {
    let marked: Vec<char> = ['<']
        .into_iter()
        .chain(plain(word).chars().take(40))
        .chain(['>'])
        .collect();
    for length in 2..=5 {
        // Longer runs count only at the word's edges, where they are its affixes.
        let runs = marked
            .windows(length)
            .filter(|run| length == 3 || run[0] == '<' || run[length - 1] == '>');
        clues.extend(runs.map(|run| clue(Bag::Characters, 0, String::from_iter(run))));
    }
}

/// The names are the table's own entries of several words, such as `New_York`. The longest wins.
fn add_names<'a>(lookup: Lookup<'a>, sentence: &[String], words: &mut [Token<'a>]) {
    let mut start = 0;
    while start < sentence.len() {
        let mut ends = (start + 2..=sentence.len().min(start + LONGEST_NAME))
            .rev()
            .filter(|_| is_capitalised(&sentence[start]));
        let found = ends.find_map(|end| Some((end, lookup.row(&sentence[start..end].join("_"))?)));
        let end = found.map_or(start + 1, |(end, _)| end);
        for (at, token) in (start..end).zip(&mut words[start..]) {
            token
                .vectors
                .push(found.map(|(_, row)| lookup.vectors().vector(row).into()));
            if let Some((_, row)) = found {
                let place = format!(
                    "{} {} {}",
                    at == start,
                    at + 1 == end,
                    is_capitalised(&sentence[end - 1])
                );
                token.clues.extend([
                    clue(Bag::Facts, 5, &place),
                    clue(Bag::Facts, 6, format!("{place} {}", rarity(Some(row)))),
                ]);
            }
        }
        start = end;
    }
}

fn mean<'v>(dim: usize, vectors: impl Iterator<Item = &'v [f32]>) -> Option<Vec<f32>> {
    let (mut sum, mut count) = (vec![0.0; dim], 0.0);
    for vector in vectors {
        sum.iter_mut()
            .zip(vector)
            .for_each(|(sum, value)| *sum += value);
        count += 1.0;
    }
    (count > 0.0).then(|| sum.into_iter().map(|sum| sum / count).collect())
}

/// The passage's topic, and how each capitalised word stands in the rest of it.
fn add_document(dim: usize, passage: &[&[String]], number: usize, words: &mut [Words]) {
    /// A word's other mentions that are looked at.
    const MENTIONS: usize = 10;
    let (mut mentions, mut initials) = (
        HashMap::<String, Vec<(usize, usize)>>::default(),
        HashSet::default(),
    );
    for (line, sentence) in passage.iter().enumerate() {
        sentence.iter().enumerate().for_each(|(at, word)| {
            mentions
                .entry(word.to_lowercase())
                .or_default()
                .push((line, at))
        });
        let runs = sentence
            .split(|word| !is_capitalised(word) && !["of", "and", "for"].contains(&&**word));
        initials.extend(runs.map(|run| {
            String::from_iter(
                run.iter()
                    .filter_map(|word| word.chars().next().filter(|c| c.is_uppercase())),
            )
        }));
    }
    let lettered = passage
        .iter()
        .copied()
        .flatten()
        .zip(words.iter().flatten())
        .filter(|(word, _)| word.len() > 3 && word.starts_with(char::is_alphabetic));
    let topic = mean(
        dim,
        lettered.filter_map(|(_, token)| token.vectors[0].as_deref()),
    );
    let opening = passage
        .iter()
        .copied()
        .flatten()
        .next()
        .map(|word| plain(word))
        .unwrap_or_default();
    for (line, sentence) in passage.iter().enumerate() {
        for (at, word) in sentence.iter().enumerate() {
            let (key, mut clues) = (word.to_lowercase(), Vec::new());
            let own = if is_capitalised(word) {
                &mentions[&key][..]
            } else {
                &[]
            };
            let others = || {
                own.iter()
                    .filter(|other| **other != (line, at))
                    .take(MENTIONS)
            };
            for &(line, at) in others().filter(|(line, _)| !is_shouted(passage[*line])) {
                let (other, before) = (
                    passage[line],
                    at.checked_sub(1).map(|before| &passage[line][before]),
                );
                let sides = [before, other.get(at + 1)];
                let touches = sides.map(|side| side.is_some_and(|word| is_capitalised(word)));
                clues.push(clue(
                    Bag::Facts,
                    7,
                    format!("{} {} {touches:?}", shape(&other[at]), at == 0),
                ));
            }
            let neighbours = others()
                .flat_map(|&(line, at)| [at.wrapping_sub(1), at + 1].map(|at| words[line].get(at)));
            let around = mean(
                dim,
                neighbours
                    .flatten()
                    .filter_map(|token| token.vectors[0].as_deref()),
            );
            clues.sort_unstable();
            clues.dedup();
            clues.extend(
                (word.len() > 1 && initials.contains(word)).then(|| clue(Bag::Facts, 10, "")),
            );
            clues.extend(
                is_capitalised(word)
                    .then(|| {
                        [
                            clue(Bag::Facts, 11, &opening),
                            clue(Bag::Facts, 12, line.min(3).to_string()),
                        ]
                    })
                    .into_iter()
                    .flatten(),
            );
            let token = &mut words[line][at];
            token.clues.extend(clues);
            token
                .vectors
                .extend([topic.clone(), around].map(|vector| vector.map(Cow::Owned)));
            token.mention =
                is_capitalised(word).then(|| clue(Bag::Word, 1, format!("{number} {key}")));
        }
    }
}

//! Prunes and quantises a table of word vectors.

use std::collections::{HashMap, HashSet};

use phrasemark_runtime::internal::compact::{
    Key, KeyIndex, KeyKind, PART, PieceKind, Precision, Rows, VectorMap, WordVectors, fold,
    for_each_ngram_key,
};
use phrasemark_vectors::Vectors;

use super::product::quantise;

/// The size to which a user's table is cut.
const TABLE_BYTES: usize = 4_000_000;
/// The bytes that a row takes in the index.
const INDEX_BYTES: usize = 3;
/// The root mean square of a stored vector's values, whatever the scale of its table.
const VALUE_SCALE: f32 = 0.4;
/// What starts a piece that goes on with a word, in a transformer's vocabulary.
const CONTINUATION: &str = "##";
/// An n-gram in fewer words says too little about others.
const MIN_NGRAM_WORDS: f32 = 5.0;

/// How much of a table is kept.
#[derive(Clone, Copy, Debug)]
pub struct VectorBudget {
    /// The rows of words.
    pub words: usize,
    /// The rows of character n-grams, which stand in for other words.
    pub ngrams: usize,
    /// How they are stored.
    pub precision: Precision,
}

impl VectorBudget {
    /// The budget of a user's table with vectors of this length.
    pub(super) fn for_user(dim: usize, precision: Precision) -> Self {
        let rows = TABLE_BYTES / (dim.div_ceil(PART) + INDEX_BYTES);
        let ngrams = rows / 10;
        let words = match precision {
            Precision::Full => usize::MAX,
            Precision::Quantised => rows - ngrams,
        };
        Self {
            words,
            ngrams,
            precision,
        }
    }
}

/// Keeps the vectors of the `wanted` words, which are folded, and then the table's first rows.
/// Returns `None` if no row is a word.
pub fn compress(
    vectors: &Vectors,
    wanted: &HashSet<Key>,
    budget: VectorBudget,
) -> Option<WordVectors> {
    let dim = vectors.dim();
    let continuations = vectors
        .words()
        .filter(|word| word.starts_with(CONTINUATION));
    let pieces = match continuations.count() * 20 > vectors.len() {
        true => PieceKind::WordPieces,
        false => PieceKind::Ngrams,
    };
    let rows = choose_rows(vectors, wanted, pieces, budget.words);
    if rows.is_empty() {
        return None;
    }
    let mut keys: Vec<Key> = rows.iter().map(|row| row.key).collect();
    let mut values = standardised(vectors, &rows);
    if pieces == PieceKind::Ngrams {
        let words = rows.iter().map(|row| vectors.word(row.number));
        for ngram in best_ngrams(words.zip(values.chunks(dim)), budget.ngrams) {
            keys.push(ngram.key);
            values.extend(ngram.sum.iter().map(|sum| sum / ngram.words));
        }
    }
    let (index, positions) = KeyIndex::build(&keys);
    let in_order = positions
        .into_iter()
        .flat_map(|position| &values[position * dim..][..dim]);
    let values: Vec<f32> = in_order.copied().collect();
    let rows = match budget.precision {
        Precision::Full => Rows::floats(dim, values),
        Precision::Quantised => quantise(dim, &values),
    };
    Some(WordVectors {
        map: VectorMap { index, rows },
        pieces,
    })
}

struct KeptRow {
    number: usize,
    key: Key,
    is_wanted: bool,
}

/// Tables list their words by falling frequency, so a word's first row is its commonest case.
fn choose_rows(
    vectors: &Vectors,
    wanted: &HashSet<Key>,
    pieces: PieceKind,
    limit: usize,
) -> Vec<KeptRow> {
    let mut seen = HashSet::new();
    let mut rows = Vec::new();
    for (number, word) in vectors.words().enumerate() {
        let folded = Key::of(KeyKind::Word, fold(word));
        let is_wanted = wanted.contains(&folded);
        let is_phrase = word.len() > 1 && word.contains(['_', ' ', '*']);
        let key = match word.strip_prefix(CONTINUATION) {
            Some(piece) if pieces == PieceKind::WordPieces => {
                Key::of(KeyKind::Continuation, fold(piece))
            }
            _ if is_phrase && !is_wanted => continue,
            _ if seen.insert(folded) => folded,
            _ => Key::of(KeyKind::ExactWord, word.chars()),
        };
        rows.push(KeptRow {
            number,
            key,
            is_wanted,
        });
    }
    rows.sort_by_key(|row| !row.is_wanted);
    rows.truncate(limit);
    rows
}

/// The rows' directions from their mean, at one length.
fn standardised(vectors: &Vectors, rows: &[KeptRow]) -> Vec<f32> {
    let dim = vectors.dim();
    let mut values: Vec<f32> = rows
        .iter()
        .flat_map(|row| vectors.unit_vector(row.number))
        .collect();
    let mut mean = vec![0.0; dim];
    for vector in values.chunks(dim) {
        for (mean, value) in mean.iter_mut().zip(vector) {
            *mean += value / rows.len() as f32;
        }
    }
    for vector in values.chunks_mut(dim) {
        for (value, mean) in vector.iter_mut().zip(&mean) {
            *value -= mean;
        }
        let scale = VALUE_SCALE / (squared_length(vector) / dim as f32).sqrt().max(1e-6);
        for value in vector {
            *value *= scale;
        }
    }
    values
}

fn squared_length(vector: &[f32]) -> f32 {
    vector.iter().map(|value| value * value).sum()
}

/// The words that have a character n-gram.
struct Ngram {
    key: Key,
    words: f32,
    /// The sum of their vectors.
    sum: Vec<f32>,
}

/// The n-grams whose mean vectors explain most of their words' vectors.
fn best_ngrams<'a>(
    words: impl Iterator<Item = (&'a str, &'a [f32])> + Clone,
    limit: usize,
) -> Vec<Ngram> {
    let folded = |word: &str| fold(word).collect::<String>();
    let mut counts: HashMap<Key, f32> = HashMap::new();
    for (word, _) in words.clone() {
        for_each_ngram_key(&folded(word), |key| *counts.entry(key).or_default() += 1.0);
    }
    let mut ngrams: HashMap<Key, Ngram> = HashMap::new();
    for (word, vector) in words {
        for_each_ngram_key(&folded(word), |key| {
            let words = counts[&key];
            if words >= MIN_NGRAM_WORDS {
                let ngram = ngrams.entry(key).or_insert_with(|| Ngram {
                    key,
                    words,
                    sum: vec![0.0; vector.len()],
                });
                for (sum, value) in ngram.sum.iter_mut().zip(vector) {
                    *sum += value;
                }
            }
        });
    }
    let explained = |ngram: Ngram| (squared_length(&ngram.sum) / ngram.words, ngram);
    let mut ranked: Vec<(f32, Ngram)> = ngrams.into_values().map(explained).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.key.cmp(&b.1.key)));
    ranked
        .into_iter()
        .take(limit)
        .map(|(_, ngram)| ngram)
        .collect()
}

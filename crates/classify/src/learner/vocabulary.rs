//! Counts the terms of the training texts.

use foldhash::HashMap;
use phrasemark_runtime::internal::classifier::{
    TextsKind, Vocabulary, for_each_spelling_term, word_key,
};
use phrasemark_runtime::internal::compact::{Key, KeyIndex};

/// A term of the vocabulary.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub key: Key,
    /// The number of training rows that have it.
    pub rows: u32,
    pub kind: TermKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TermKind {
    /// A word of a single text, whose character n-grams are features too.
    Word(String),
    /// One of those n-grams.
    Spelling,
    /// Any other term.
    Other,
}

/// The smoothed inverse document frequency, as scikit-learn has it.
fn idf(rows_with_term: u32, rows: usize) -> f32 {
    1.0 + ((1 + rows) as f32 / (1 + rows_with_term) as f32).ln()
}

/// Indexes some terms of a set of `rows` rows. Returns the vocabulary, and for each of its rows the
/// term's position in `terms`. Of terms that the index cannot tell apart, the first is kept.
pub(super) fn index(terms: &[&Term], rows: usize) -> (Vocabulary, Vec<usize>) {
    let keys: Vec<Key> = terms.iter().map(|term| term.key).collect();
    let (index, positions) = KeyIndex::build(&keys);
    let vocabulary = Vocabulary {
        index,
        idfs: positions
            .iter()
            .map(|&position| idf(terms[position].rows, rows))
            .collect(),
        unknown_idf: idf(0, rows),
    };
    (vocabulary, positions)
}

struct Count {
    term: Term,
    /// The last row that was counted.
    last_row: usize,
}

/// The vocabulary of some rows of tokens, and the term in each of its rows.
pub(super) fn count(kind: &TextsKind, rows: &[Vec<Vec<&str>>]) -> (Vocabulary, Vec<Term>) {
    let mut counts: HashMap<Key, Count> = HashMap::default();
    for (row, texts) in rows.iter().enumerate() {
        // It returns whether the term is new to this row.
        let mut add = |key: Key, kind: &dyn Fn() -> TermKind| {
            let count = counts.entry(key).or_insert_with(|| Count {
                term: Term {
                    key,
                    rows: 0,
                    kind: kind(),
                },
                last_row: usize::MAX,
            });
            let is_new = std::mem::replace(&mut count.last_row, row) != row;
            count.term.rows += u32::from(is_new);
            is_new
        };
        if let TextsKind::Single = kind {
            for &word in &texts[0] {
                if add(word_key(word), &|| TermKind::Word(word.into())) {
                    for_each_spelling_term(word, |key| _ = add(key, &|| TermKind::Spelling));
                }
            }
        }
        kind.for_each_term(texts, |key| _ = add(key, &|| TermKind::Other));
    }
    let mut terms: Vec<&Term> = counts.values().map(|count| &count.term).collect();
    terms.sort_unstable_by_key(|term| (std::cmp::Reverse(term.rows), term.key));
    let (vocabulary, positions) = index(&terms, rows.len());
    (
        vocabulary,
        positions
            .into_iter()
            .map(|position| terms[position].clone())
            .collect(),
    )
}

//! Sentences, and the passages within which they affect each other's tags.

/// A longer document, or a file that marks none, is read as passages of this many sentences.
pub const PASSAGE: usize = 100;
/// The sentences that are tagged at once, rounded up to whole passages. It bounds the scratch
/// space.
const GROUP: usize = 4096;

/// A sentence to be tagged.
#[derive(Clone, Copy, Debug)]
pub struct Sentence<'a> {
    /// Consecutive sentences with the same number are one document.
    pub document: usize,
    /// Its tokens.
    pub tokens: &'a [String],
}

impl<'a> Sentence<'a> {
    /// A sentence of the document with this number.
    pub fn new(document: usize, tokens: &'a [String]) -> Self {
        Self { document, tokens }
    }
}

/// Splits sentences into passages.
pub fn passages<'a>(sentences: &'a [Sentence<'a>]) -> impl Iterator<Item = &'a [Sentence<'a>]> {
    sentences
        .chunk_by(|first, second| first.document == second.document)
        .flat_map(|document| document.chunks(PASSAGE))
}

/// Splits sentences into groups of whole passages, which can be tagged apart, on any threads.
pub fn passage_groups<'a>(sentences: &'a [Sentence<'a>]) -> Vec<&'a [Sentence<'a>]> {
    passage_groups_of(sentences, GROUP)
}

/// The same, where a group ends with the passage that brings it to `size` sentences.
pub fn passage_groups_of<'a>(
    sentences: &'a [Sentence<'a>],
    size: usize,
) -> Vec<&'a [Sentence<'a>]> {
    let mut groups = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for passage in passages(sentences) {
        end += passage.len();
        if end - start >= size || end == sentences.len() {
            groups.push(&sentences[start..end]);
            start = end;
        }
    }
    groups
}

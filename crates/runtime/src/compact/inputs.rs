//! A network's inputs. Each is stored once for the token, word or passage that it depends on.

use super::text::Text;
use super::word_vectors::WordVectors;
use crate::floats::add_to;

/// A word of fewer bytes is left out of the topic, since it is probably a function word.
const SHORTEST_TOPIC_WORD: usize = 4;

/// Rows of numbers.
#[derive(Clone, Debug)]
pub struct Table {
    /// The length of a row. It may be 0.
    pub width: usize,
    /// The rows, one after another.
    pub values: Vec<f32>,
}

impl Table {
    pub(super) fn zeros(rows: usize, width: usize) -> Self {
        let values = vec![0.0; rows * width];
        Self { width, values }
    }

    /// A row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }

    #[inline]
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }
}

/// The number of columns of each kind. A network may read only the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputWidths {
    /// Those of a token in its context.
    pub token: usize,
    /// Those of a word, apart from its spelling.
    pub word: usize,
    /// Those of a passage.
    pub passage: usize,
}

/// A text with its inputs.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The text.
    pub text: Text,
    /// A row for each token.
    pub tokens: Table,
    /// A row for each distinct word.
    pub words: Table,
    /// A row for each passage.
    pub passages: Table,
}

impl Inputs {
    pub(super) fn zeros(text: Text, widths: InputWidths) -> Self {
        Self {
            tokens: Table::zeros(text.tokens.len(), widths.token),
            words: Table::zeros(text.words.len(), widths.word),
            passages: Table::zeros(text.passages.len(), widths.passage),
            text,
        }
    }

    /// Writes each word's vector, from this column on.
    pub(super) fn fill_vectors(&mut self, vectors: &WordVectors, first_column: usize) {
        for (number, word) in self.text.words.iter().enumerate() {
            let columns = &mut self.words.row_mut(number)[first_column..];
            vectors.fill(&self.text, word, columns);
        }
    }

    /// Gives each passage its topic: the mean of the first columns of its content words.
    pub(super) fn fill_topics(&mut self) {
        let text = &self.text;
        for (number, passage) in text.passages.iter().enumerate() {
            let topic = self.passages.row_mut(number);
            // One more than the count, which shrinks the topic of a very short text.
            let mut divisor = 1.0;
            for &word in &text.tokens[text.tokens_of(passage)] {
                let folded = text.folded(&text.words[word]);
                if folded.len() >= SHORTEST_TOPIC_WORD && folded.starts_with(char::is_alphabetic) {
                    add_to(topic, self.words.row(word));
                    divisor += 1.0;
                }
            }
            for value in topic {
                *value /= divisor;
            }
        }
    }
}

//! The inputs that a base's tables give, before its network runs.

use std::ops::Range;

use super::base::NameClass;
use super::context::{CONTEXT_COLUMNS, fill_context};
use super::inputs::{InputWidths, Inputs};
use super::lexicon::{FACT_COLUMNS, FoundName, Lexicon};
use super::text::Text;
use super::word_vectors::WordVectors;

/// A token is the first, a middle or the last word of a name.
const NAME_PLACES: usize = 3;
/// A flag for each place in a name of each class; the name's share; and whether it is long.
const NAME_COLUMNS: usize = NAME_PLACES * NameClass::ALL.len() + 2;
/// The columns of a token that a base's network reads.
pub(super) const TOKEN_COLUMNS: usize = CONTEXT_COLUMNS + NAME_COLUMNS;

/// A base's tables.
#[derive(Clone, Debug)]
pub struct Knowledge {
    /// The word vectors.
    pub vectors: WordVectors,
    /// The facts about words and names.
    pub lexicon: Lexicon,
}

impl Knowledge {
    /// The columns that it fills.
    pub fn widths(&self) -> InputWidths {
        InputWidths {
            token: TOKEN_COLUMNS,
            word: self.vectors.width() + FACT_COLUMNS,
            passage: self.vectors.dim(),
        }
    }

    /// The inputs of a base's network.
    pub fn encode(&self, text: Text) -> Inputs {
        let mut inputs = Inputs::zeros(text, self.widths());
        fill_context(&mut inputs);
        let longest_names = self.fill_words(&mut inputs);
        self.fill_names(&mut inputs, &longest_names);
        inputs.fill_topics();
        inputs
    }

    /// Writes the first columns of each word. Returns the length of the longest name that each starts.
    pub(super) fn fill_words(&self, inputs: &mut Inputs) -> Vec<usize> {
        inputs.fill_vectors(&self.vectors, 0);
        let mut longest_names = Vec::with_capacity(inputs.text.words.len());
        for (number, word) in inputs.text.words.iter().enumerate() {
            let columns = &mut inputs.words.row_mut(number)[self.vectors.width()..];
            longest_names.push(self.lexicon.fill(word.key, columns));
        }
        longest_names
    }

    /// Marks the longest known names, from left to right.
    pub(super) fn fill_names(&self, inputs: &mut Inputs, longest_names: &[usize]) {
        let text = &inputs.text;
        for Range { start, end } in text.sentences.iter().cloned() {
            let mut first = start;
            while first < end {
                let limit = end.min(first + longest_names[text.tokens[first]]);
                let Some(name) = self.lexicon.longest_name(text, first, limit) else {
                    first += 1;
                    continue;
                };
                for position in 0..name.words {
                    let row = inputs.tokens.row_mut(first + position);
                    mark_name(&name, position, &mut row[CONTEXT_COLUMNS..]);
                }
                first += name.words;
            }
        }
    }
}

fn mark_name(name: &FoundName, position: usize, columns: &mut [f32]) {
    let place = match position {
        0 => 0,
        _ if position + 1 < name.words => 1,
        _ => 2,
    };
    columns[name.facts.class as usize * NAME_PLACES + place] = 1.0;
    columns[NAME_COLUMNS - 2] = name.facts.share;
    columns[NAME_COLUMNS - 1] = f32::from(name.words > 2);
}

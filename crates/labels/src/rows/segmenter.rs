//! Follows the sentences and documents of a file of columns.

use super::cells::Cells;
use super::parse::TokenRow;
use super::schema::Schema;
use crate::tagged::TaggedToken;

#[derive(Default)]
pub(super) struct Segmenter {
    is_in_sentence: bool,
    /// Some datasets put the marker before a document and some after it. Either separates two.
    has_document_ended: bool,
    /// The last token's document.
    document: Option<usize>,
    /// The last value in each column of ids, by the column's index.
    last_ids: Vec<String>,
    last_token_number: u64,
}

impl Segmenter {
    pub fn is_in_sentence(&self) -> bool {
        self.is_in_sentence
    }

    pub fn end_sentence(&mut self) {
        self.is_in_sentence = false;
    }

    pub fn end_document(&mut self) {
        self.end_sentence();
        self.has_document_ended = true;
    }

    /// CoNLL-U starts a document with a comment.
    pub fn add_comment(&mut self, comment: &str) {
        if comment.starts_with("# newdoc") {
            self.end_document();
        }
    }

    /// Gives a token its sentence and its document.
    pub fn add_token(&mut self, row: TokenRow, schema: &Schema, line: u64) -> TaggedToken {
        self.follow_ids(&row.cells, schema);
        let document = match self.document {
            None => 0,
            Some(last) if self.has_document_ended => last + 1,
            Some(last) => last,
        };
        let starts_sentence = !self.is_in_sentence;
        self.document = Some(document);
        self.has_document_ended = false;
        self.is_in_sentence = true;
        TaggedToken {
            text: row.token,
            tag: row.tag,
            predicted: row.predicted,
            starts_sentence,
            document,
            line,
        }
    }

    /// Ends the document or the sentence, if a row's ids show that it starts another.
    fn follow_ids(&mut self, cells: &Cells, schema: &Schema) {
        if let Some(column) = schema.document_id
            && self.update_id(cells, column)
        {
            self.end_document();
        }
        for &column in &schema.sentence_ids {
            if self.update_id(cells, column) {
                self.end_sentence();
            }
        }
        if let Some(column) = schema.token_number
            && let Some(cell) = cells.get(column)
            && let Ok(number) = cell.parse::<u64>()
        {
            // Tokens may be numbered from 0 or from 1.
            if number <= 1 && number <= self.last_token_number {
                self.end_sentence();
            }
            self.last_token_number = number;
        }
    }

    /// Records a column's id, and returns whether it is new. An empty cell stands for the one
    /// above.
    fn update_id(&mut self, cells: &Cells, column: usize) -> bool {
        if self.last_ids.len() <= column {
            self.last_ids.resize(column + 1, String::new());
        }
        match cells.get(column) {
            Some(id) if !id.is_empty() && *id != self.last_ids[column] => {
                self.last_ids[column] = id.to_string();
                true
            }
            _ => false,
        }
    }
}

//! Tags a file of columns. Each row is written as it came, with a tag added.

use phrasemark_io::Result;
use phrasemark_labels::internal::{ColumnRow, RowReader, RowRole, TaggedToken, spans};
use phrasemark_runtime::internal::{
    PASSAGE, Sentence, WINDOW, entities_from_tokens, tag_first_window, text_spans,
};
use phrasemark_runtime::{Located, ScoredSpan};
use phrasemark_table::{Layout, Separator};
use serde_json::{Value, json};

use super::options::OutputFormat;
use super::output::{Output, PASSAGE_PAUSE, batch_tokens, gold_json};
use crate::tagger::{NO_PROGRESS, Tagger};

/// A passage with more rows than this is tagged in parts.
const MAX_PASSAGE_ROWS: usize = 1 << 15;

/// The rows that have been read and not yet tagged.
#[derive(Default)]
struct Pending {
    rows: Vec<ColumnRow>,
    /// Where the current passage and sentence start in `rows`.
    passage_start: usize,
    sentence_start: usize,
    document: usize,
    sentences_in_document: usize,
}

impl Pending {
    /// Removes the first `count` rows.
    fn take(&mut self, count: usize) -> Vec<ColumnRow> {
        self.passage_start = self.passage_start.saturating_sub(count);
        self.sentence_start = self.sentence_start.saturating_sub(count);
        self.rows.drain(..count).collect()
    }

    fn push(&mut self, row: ColumnRow) {
        if let Some(token) = token_of(&row)
            && token.starts_sentence
        {
            self.start_sentence(token.document);
        }
        self.rows.push(row);
    }

    fn start_sentence(&mut self, document: usize) {
        if document != self.document {
            self.document = document;
            self.sentences_in_document = 0;
        }
        self.sentence_start = self.rows.len();
        let passage_rows = self.rows.len() - self.passage_start;
        if self.sentences_in_document.is_multiple_of(PASSAGE) || passage_rows > MAX_PASSAGE_ROWS {
            self.passage_start = self.rows.len();
        }
        self.sentences_in_document += 1;
    }

    /// The number of rows before the token with this index, or of all rows if there is no such
    /// token.
    fn rows_before_token(&self, token: usize) -> usize {
        let mut token_rows =
            (0..self.rows.len()).filter(|&row| token_of(&self.rows[row]).is_some());
        token_rows.nth(token).unwrap_or(self.rows.len())
    }
}

pub(super) fn tag_rows(tagger: &Tagger, mut reader: RowReader, output: &mut Output) -> Result<()> {
    let mut pending = Pending::default();
    while let Some(row) = reader.read()? {
        pending.push(row);
        let is_long_sentence = pending.rows.len() - pending.sentence_start > WINDOW;
        if !reader.is_in_sentence() && (is_long_sentence || reader.is_idle(PASSAGE_PAUSE)?) {
            let rows = pending.take(pending.rows.len());
            tag_sentences(tagger, &rows, reader.layout(), output)?;
        } else if is_long_sentence {
            let earlier_rows = pending.take(pending.sentence_start);
            tag_sentences(tagger, &earlier_rows, reader.layout(), output)?;
            tag_start_of_sentence(tagger, &mut pending, reader.layout(), output)?;
        } else if pending.passage_start >= batch_tokens() {
            let whole_passages = pending.take(pending.passage_start);
            tag_sentences(tagger, &whole_passages, reader.layout(), output)?;
        }
    }
    reader.warn();
    tag_sentences(tagger, &pending.rows, reader.layout(), output)
}

fn token_of(row: &ColumnRow) -> Option<&TaggedToken> {
    match &row.role {
        RowRole::Token(token) => Some(token),
        _ => None,
    }
}

/// The tokens of each sentence among some rows. The first sentence may have started before them.
fn sentences_of(rows: &[ColumnRow]) -> Vec<Vec<&TaggedToken>> {
    let mut sentences: Vec<Vec<&TaggedToken>> = Vec::new();
    for token in rows.iter().filter_map(token_of) {
        match sentences.last_mut() {
            Some(sentence) if !token.starts_sentence => sentence.push(token),
            _ => sentences.push(vec![token]),
        }
    }
    sentences
}

fn texts(tokens: &[&TaggedToken]) -> Vec<String> {
    tokens.iter().map(|token| token.text.clone()).collect()
}

/// Tags and writes rows that hold whole sentences.
fn tag_sentences(
    tagger: &Tagger,
    rows: &[ColumnRow],
    layout: &Layout,
    output: &mut Output,
) -> Result<()> {
    let tokens = sentences_of(rows);
    let words: Vec<Vec<String>> = tokens.iter().map(|sentence| texts(sentence)).collect();
    let mut sentences = Vec::with_capacity(tokens.len());
    for (tokens, words) in tokens.iter().zip(&words) {
        sentences.push(Sentence::new(tokens[0].document, words));
    }
    let predicted = tagger.tag_any_length(&sentences, NO_PROGRESS)?;
    write_rows(rows, predicted, layout, output)
}

/// Tags and writes the first window of a long sentence that has not ended.
fn tag_start_of_sentence(
    tagger: &Tagger,
    pending: &mut Pending,
    layout: &Layout,
    output: &mut Output,
) -> Result<()> {
    let tokens: Vec<&TaggedToken> = pending.rows.iter().filter_map(token_of).collect();
    let window = tag_first_window(&texts(&tokens), |window| {
        tagger.tag_whole(window, NO_PROGRESS)
    })?;
    let rows = pending.take(pending.rows_before_token(window.length));
    write_rows(&rows, vec![window.spans], layout, output)
}

/// `predicted` has the spans of each sentence among the rows.
fn write_rows(
    rows: &[ColumnRow],
    predicted: Vec<Vec<ScoredSpan>>,
    layout: &Layout,
    output: &mut Output,
) -> Result<()> {
    let sentences = sentences_of(rows).into_iter().zip(predicted);
    match output.format {
        OutputFormat::JsonLines => {
            for (sentence, spans) in sentences {
                output.line(sentence_json(&sentence, spans))?;
            }
        }
        OutputFormat::Conll => {
            let mut tags = Vec::with_capacity(rows.len());
            for (sentence, spans) in sentences {
                tags.extend(output.tags(ScoredSpan::spans(spans), sentence.len()));
            }
            write_columns(rows, tags, layout, output)?;
        }
    }
    output.flush()
}

/// `tags` has one tag for each row that is a token.
fn write_columns(
    rows: &[ColumnRow],
    tags: Vec<String>,
    layout: &Layout,
    output: &mut Output,
) -> Result<()> {
    let mut tags = tags.into_iter();
    for row in rows {
        let line = match row.role {
            RowRole::Token(_) => with_cell(row, &tags.next().unwrap_or_default(), layout),
            RowRole::Marker => with_cell(row, "O", layout),
            RowRole::Header => with_cell(row, "predicted", layout),
            RowRole::Other => row.text.trim_ascii_end().to_owned(),
        };
        output.line(line)?;
    }
    Ok(())
}

/// A row with one more cell.
fn with_cell(row: &ColumnRow, cell: &str, layout: &Layout) -> String {
    let cell = layout.quote(cell);
    let uses_spaces = match layout.separator() {
        Separator::Spaces => true,
        // A file of tabs may have a few rows of spaces, such as its `-DOCSTART-` lines.
        Separator::Tab => row.cells == 1 && row.text.contains(' '),
        _ => false,
    };
    if uses_spaces {
        return format!("{} {cell}", row.text.trim_ascii_end());
    }
    let separator = layout.separator().as_str();
    match layout.header() {
        Some(header) => {
            // A short row is padded, so that the new cell is under its heading.
            let missing_cells = header.len().saturating_sub(row.cells);
            format!("{}{}{cell}", row.text, separator.repeat(1 + missing_cells))
        }
        None => format!("{}{separator}{cell}", row.text.trim_ascii_end()),
    }
}

fn sentence_json(sentence: &[&TaggedToken], predicted: Vec<ScoredSpan>) -> Value {
    let located = Located::spaced(&texts(sentence));
    let text = located.tokens.join(" ");
    let entities = entities_from_tokens(&text, std::slice::from_ref(&located), [predicted]);
    let mut record = json!({
        "line": sentence[0].line,
        "offset": null,
        "text": text,
        "entities": entities,
        "tokens": located.tokens,
    });
    let gold_tags: Option<Vec<_>> = sentence.iter().map(|token| token.tag.as_ref()).collect();
    if let Some(gold_tags) = gold_tags {
        record["gold_entities"] = gold_json(&text, text_spans(&located, spans(gold_tags)));
    }
    record
}

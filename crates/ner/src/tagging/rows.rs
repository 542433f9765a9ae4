//! Tags a file of columns. Each row is written as it came, with a tag added.

use std::time::Duration;

use phrasemark_io::Result;
use phrasemark_labels::{ColumnRow, RowReader, RowRole, TaggedToken, spans};
use phrasemark_runtime::Located;
use phrasemark_table::{Layout, Separator};
use serde_json::json;

use super::stream::{OutputFormat, Writer, batch_tokens};
use super::text::entities_in;
use super::windows::WINDOW;
use crate::Span;
use crate::model::PASSAGE;

/// The sentences of a document bear on each other's tags, so only a long pause of a pipe gets them answered early.
pub(super) const END_PASSAGE_AFTER: Duration = Duration::from_millis(300);
/// A passage with more rows than this is tagged in parts.
const MAX_PASSAGE_ROWS: usize = 1 << 15;

fn token_of(row: &ColumnRow) -> Option<&TaggedToken> {
    match &row.role {
        RowRole::Token(token) => Some(token),
        _ => None,
    }
}

fn texts(tokens: &[&TaggedToken]) -> Vec<String> {
    tokens.iter().map(|token| token.text.clone()).collect()
}

/// The rows that have been read and not yet answered.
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
    fn take(&mut self, count: usize) -> Vec<ColumnRow> {
        self.passage_start = self.passage_start.saturating_sub(count);
        self.sentence_start = self.sentence_start.saturating_sub(count);
        self.rows.drain(..count).collect()
    }

    fn push(&mut self, row: ColumnRow) {
        if let Some(token) = token_of(&row).filter(|token| token.starts_sentence) {
            if std::mem::replace(&mut self.document, token.document) != token.document {
                self.sentences_in_document = 0;
            }
            self.sentence_start = self.rows.len();
            if self.sentences_in_document.is_multiple_of(PASSAGE)
                || self.rows.len() - self.passage_start > MAX_PASSAGE_ROWS
            {
                self.passage_start = self.rows.len();
            }
            self.sentences_in_document += 1;
        }
        self.rows.push(row);
    }
}

impl Writer<'_> {
    pub(super) fn tag_rows(&mut self, mut reader: RowReader) -> Result<()> {
        let mut pending = Pending::default();
        while let Some(row) = reader.read()? {
            pending.push(row);
            let is_long = pending.rows.len() - pending.sentence_start > WINDOW;
            if !reader.is_in_sentence() && (is_long || reader.is_idle(END_PASSAGE_AFTER)?) {
                self.answer_rows(&pending.take(pending.rows.len()), reader.layout())?;
            } else if is_long {
                self.answer_rows(&pending.take(pending.sentence_start), reader.layout())?;
                self.answer_window(&mut pending, reader.layout())?;
            } else if pending.passage_start >= batch_tokens() {
                self.answer_rows(&pending.take(pending.passage_start), reader.layout())?;
            }
        }
        reader.warn();
        self.answer_rows(&pending.rows, reader.layout())
    }

    /// Answers whole sentences.
    fn answer_rows(&mut self, rows: &[ColumnRow], layout: &Layout) -> Result<()> {
        let tokens: Vec<&TaggedToken> = rows.iter().filter_map(token_of).collect();
        let sentences: Vec<(usize, Vec<String>)> = tokens
            .chunk_by(|_, next| !next.starts_sentence)
            .map(|own| (own[0].document, texts(own)))
            .collect();
        let found = self.tag(
            sentences
                .iter()
                .map(|(document, tokens)| (*document, &tokens[..])),
        )?;
        self.write_rows(rows, found, layout)
    }

    /// Answers the start of a sentence that has not ended.
    fn answer_window(&mut self, pending: &mut Pending, layout: &Layout) -> Result<()> {
        let tokens: Vec<&TaggedToken> = pending.rows.iter().filter_map(token_of).collect();
        let settled = self.tagger.tag_window(&texts(&tokens))?;
        let mut token_rows = pending
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| token_of(row).is_some());
        let count = token_rows
            .nth(settled.tokens)
            .map_or(pending.rows.len(), |(index, _)| index);
        self.write_rows(&pending.take(count), [settled.spans].into_iter(), layout)
    }

    /// `found` has the spans of each sentence among the rows.
    fn write_rows(
        &mut self,
        rows: &[ColumnRow],
        found: impl Iterator<Item = Vec<Span>>,
        layout: &Layout,
    ) -> Result<()> {
        let tokens: Vec<&TaggedToken> = rows.iter().filter_map(token_of).collect();
        let sentences = tokens.chunk_by(|_, next| !next.starts_sentence).zip(found);
        if self.format == OutputFormat::JsonLines {
            for (sentence, spans) in sentences {
                self.line(sentence_json(sentence, spans))?;
            }
            return self.flush();
        }
        let scheme = self.scheme;
        let mut tags = sentences.flat_map(|(sentence, spans)| scheme.tags(&spans, sentence.len()));
        for row in rows {
            match row.role {
                RowRole::Token(_) => {
                    self.line(with_cell(row, &tags.next().unwrap_or_default(), layout))?
                }
                RowRole::Marker => self.line(with_cell(row, "O", layout))?,
                RowRole::Header => self.line(with_cell(row, "predicted", layout))?,
                RowRole::Other => self.line(row.text.trim_ascii_end())?,
            }
        }
        self.flush()
    }
}

/// A row with one more cell. Under a header, that cell keeps to its column.
fn with_cell(row: &ColumnRow, cell: &str, layout: &Layout) -> String {
    let is_spaced = *layout.separator() == Separator::Spaces
        || (*layout.separator() == Separator::Tab && row.cells == 1 && row.text.contains(' '));
    let separator = if is_spaced {
        " "
    } else {
        layout.separator().as_str()
    };
    match layout.header().filter(|_| !is_spaced) {
        Some(header) => {
            let gap = separator.repeat(1 + header.len().saturating_sub(row.cells));
            format!("{}{gap}{}", row.text, layout.quote(cell))
        }
        None => format!(
            "{}{separator}{}",
            row.text.trim_ascii_end(),
            layout.quote(cell)
        ),
    }
}

fn sentence_json(sentence: &[&TaggedToken], predicted: Vec<Span>) -> serde_json::Value {
    let located = [Located::spaced(&texts(sentence))];
    let text = located[0].tokens.join(" ");
    let entities = |spans: Vec<Span>| json!(entities_in(&text, &located, [spans].into_iter()));
    let mut record = json!({ "line": sentence[0].line, "offset": null, "text": text, "entities": entities(predicted) });
    record["tokens"] = json!(located[0].tokens);
    if let Some(gold) = sentence
        .iter()
        .map(|token| token.tag.as_ref())
        .collect::<Option<Vec<_>>>()
    {
        record["gold_entities"] = entities(spans(gold));
    }
    record
}

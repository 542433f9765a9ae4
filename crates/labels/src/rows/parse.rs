//! Reads one row of data by its file's schema.

use phrasemark_io::Result;
use phrasemark_io::internal::excerpt;
use phrasemark_table::{Layout, Row, Separator};

use super::cells::{self, Cells};
use super::schema::{Schema, TagColumn};
use crate::notation::is_clear_tag;
use crate::request::Wanted;
use crate::tags::Tag;

const MAX_TOKEN_BYTES: usize = 10_000;
/// conlleval ends a sentence at this token.
const SENTENCE_BREAK: &str = "-X-";

/// What a row of data turns out to be.
pub(super) enum Content<'a> {
    Token(TokenRow<'a>),
    /// `-DOCSTART-`.
    DocumentMarker,
    SentenceBreak,
    Comment,
}

pub(super) struct TokenRow<'a> {
    pub cells: Cells<'a>,
    pub token: String,
    pub tag: Option<Tag>,
    pub predicted: Option<Tag>,
    /// Whether it has a blank token, no tag, or an unusual number of cells.
    pub is_odd: bool,
}

/// Reads a row. The schema changes only in that its columns learn their notation.
pub(super) fn parse_row<'a>(
    schema: &mut Schema,
    row: &'a Row,
    layout: &Layout,
) -> Result<Content<'a>> {
    let mut cells = cells::split(row, layout.separator());
    let mut up_to_token = cells.iter().take(schema.token + 1);
    if up_to_token.any(|cell| cells::is_document_marker(cell)) {
        return Ok(Content::DocumentMarker);
    }
    if cells
        .get(schema.token)
        .is_some_and(|token| token == SENTENCE_BREAK)
    {
        return Ok(Content::SentenceBreak);
    }
    if schema.joins_types {
        cells = cells::join_types(cells);
    }
    if is_skipped_in_conllu(schema, row, &cells) {
        return Ok(Content::Comment);
    }

    // `# text = ...` is a comment and `# O` is a token, so only parsing the row can tell.
    let may_be_comment = row.text.starts_with("# ");
    let is_likely_comment = may_be_comment && row.filled_len() != schema.width;
    let problem = match parse_token(schema, cells, layout.separator()) {
        Ok(token) if is_likely_comment && token.is_odd => return Ok(Content::Comment),
        Ok(token) => return Ok(Content::Token(token)),
        Err(problem) => problem,
    };
    let lacks_tabs = *layout.separator() == Separator::Tab && row.len() == 1;
    if is_likely_comment || (may_be_comment && (lacks_tabs || schema.width > 2)) {
        return Ok(Content::Comment);
    }
    if row.text.starts_with('#') {
        let hint = "or pass --comments if lines that start with # are comments";
        return Err(layout.error(row, format!("{problem}, {hint}")));
    }
    Err(layout.error(row, problem))
}

/// Whether, among numbered tokens, a row is a comment or a contraction whose words follow.
fn is_skipped_in_conllu(schema: &Schema, row: &Row, cells: &Cells) -> bool {
    let Some(column) = schema.token_number else {
        return false;
    };
    let is_comment = column == 0 && row.text.starts_with('#');
    is_comment
        || cells
            .get(column)
            .is_some_and(|cell| cells::is_word_range(cell))
}

fn parse_token<'a>(
    schema: &mut Schema,
    mut cells: Cells<'a>,
    separator: &Separator,
) -> Result<TokenRow<'a>, String> {
    while cells.len() > schema.width && cells.last().is_some_and(|cell| cell.is_empty()) {
        cells.pop();
    }
    let wanted = schema.wanted;

    let mut predicted_cell = None;
    if let Some(column) = &schema.predicted {
        predicted_cell = Some(find_tag(schema, column, &cells, cells.len())?);
    }
    let mut tag_cell = None;
    if let Some(column) = &schema.tag {
        let limit = predicted_cell.unwrap_or(cells.len());
        tag_cell = unless_optional(find_tag(schema, column, &cells, limit), wanted)?;
    }
    let mut token = find_token(schema, &cells, tag_cell, separator)?;

    let mut tag = None;
    if let Some(column) = &mut schema.tag
        && let Some(index) = tag_cell
    {
        tag = unless_optional(column.parser.parse(&cells[index]), wanted)?;
    }
    let mut predicted = None;
    if let Some(column) = &mut schema.predicted
        && let Some(index) = predicted_cell
    {
        predicted = Some(column.parser.parse(&cells[index])?);
    }

    let lacks_tag = schema.tag.is_some() && tag.is_none();
    let is_odd = token.is_empty() || cells.len() != schema.width || lacks_tag;
    if token.is_empty() {
        token.push(' ');
    }
    Ok(TokenRow {
        cells,
        token,
        tag,
        predicted,
        is_odd,
    })
}

/// A missing or faulty tag is an error, unless only the tokens are wanted.
fn unless_optional<T>(result: Result<T, String>, wanted: Wanted) -> Result<Option<T>, String> {
    match wanted {
        Wanted::Tokens => Ok(result.ok()),
        _ => result.map(Some),
    }
}

/// The index of the cell that holds a column's tag. In a row of unusual width it is sought from
/// both ends, before `limit`.
fn find_tag(
    schema: &Schema,
    column: &TagColumn,
    cells: &Cells,
    limit: usize,
) -> Result<usize, String> {
    if cells.len() == schema.width {
        return Ok(column.index);
    }
    let mut candidates = vec![column.index];
    if let Some(from_end) = (cells.len() + column.index).checked_sub(schema.width) {
        candidates.push(from_end);
    }
    if has_only_tags_after(schema, column) {
        candidates.reverse();
    }
    candidates.retain(|&index| {
        index < limit && index != schema.token && is_own_tag(schema, column, &cells[index])
    });

    if let Some(&index) = candidates
        .iter()
        .find(|index| is_clear_tag(&cells[**index]))
    {
        return Ok(index);
    }
    // While a column has shown only `O`, any word could be a bare type, even an annotator's name.
    if column.parser.notation().is_some()
        && let Some(&index) = candidates.first()
    {
        return Ok(index);
    }
    let expected = match schema.predicted {
        Some(_) => "a token, a gold tag and a predicted tag",
        None => "a token and a tag",
    };
    Err(format!(
        "{} is not {expected}: other rows have {} columns; mend the line",
        excerpt(&cells.join(" ")),
        schema.width
    ))
}

fn has_only_tags_after(schema: &Schema, column: &TagColumn) -> bool {
    let looks_like_tags = |index| schema.tag_columns.iter().any(|other| other.index == index);
    (column.index + 1..schema.width).all(looks_like_tags)
}

/// Whether a cell is a tag of this column. A row that lacks its entity tag may end in a chunk's
/// tag.
fn is_own_tag(schema: &Schema, column: &TagColumn, cell: &str) -> bool {
    let Some(tag) = column.parser.peek(cell) else {
        return false;
    };
    let has_as_chunk = |other: &TagColumn| other.types.contains(&tag.kind) && other.holds_chunks();
    column.types.contains(&tag.kind) || !schema.tag_columns.iter().any(has_as_chunk)
}

/// A row's token. Where the token is all that stands before the tag, any extra cells are more of
/// it: further words, or what stands round a comma that was not quoted.
fn find_token(
    schema: &Schema,
    cells: &Cells,
    tag_cell: Option<usize>,
    separator: &Separator,
) -> Result<String, String> {
    let tag_column = schema.tag.as_ref().map(|column| column.index);
    let end = match tag_cell {
        Some(index) if tag_column == Some(schema.token + 1) => index,
        None if schema.width == 1 => cells.len(),
        _ => schema.token + 1,
    };
    let words = cells.get(schema.token..end).unwrap_or_default();
    if words.is_empty() {
        let number = schema.token + 1;
        return Err(format!("has no token in column {number}; mend the line"));
    }
    let token = match separator {
        Separator::Tab | Separator::Spaces => words.join(" "),
        other => words.join(other.as_str()),
    };
    if token.len() > MAX_TOKEN_BYTES {
        return Err(
            "has a token over the limit of 10,000 bytes; check that this is the right file".into(),
        );
    }
    Ok(token)
}

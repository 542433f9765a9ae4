//! Distinguishes a file of columns from running text. When in doubt, it is text.

use phrasemark_runtime::internal::is_unspaced;
use phrasemark_table::internal::Parser;
use phrasemark_table::{Layout, Row, RowKind, Sample, Separator};

use super::detect::settle;
use super::parse::{Content, TokenRow, parse_row};
use super::schema::Schema;
use crate::request::Request;
use crate::tags::{Place, Tag};

/// Rows that all end in `O` are columns, and not lines about blood types, from this many up.
const MIN_ROWS_WITHOUT_ENTITIES: usize = 8;
/// A longer run of Chinese characters is more likely a sentence than a word.
const LONGEST_UNSPACED_WORD: usize = 4;

/// Whether a sample clearly has a token and a tag on each row.
pub(crate) fn holds_tagged_tokens(sample: &Sample, request: &Request) -> bool {
    Trial::run(sample, request).is_some_and(|trial| trial.is_tagged())
}

/// Whether a sample clearly has a token on each row, with or without tags.
pub(crate) fn holds_tokens(sample: &Sample, request: &Request) -> bool {
    let Some(trial) = Trial::run(sample, request) else {
        return false;
    };
    trial.is_tagged() || trial.counts.document_markers > 0 || trial.is_untagged_table()
}

#[derive(Default)]
struct RowCounts {
    rows: usize,
    /// Rows whose token is one word, and whose tag parses if the file has tags.
    regular_rows: usize,
    outside_tags: usize,
    /// Tags such as `B-PER`, which no sentence ends in.
    clear_tags: usize,
    /// Tags that start an entity of any type, even one such as `B-X`.
    begin_tags: usize,
    document_markers: usize,
}

/// What a sample shows when it is read as columns.
struct Trial {
    layout: Layout,
    schema: Schema,
    counts: RowCounts,
}

impl Trial {
    /// Returns `None` if the sample does not read as columns.
    fn run(sample: &Sample, request: &Request) -> Option<Self> {
        let settled = settle(sample, request).ok()?;
        let mut parser = Parser::new(settled.layout.clone());
        let mut trial = Self {
            layout: settled.layout,
            schema: settled.columns,
            counts: RowCounts::default(),
        };
        for line in sample.lines() {
            if let Some(row) = parser.push(line).ok()?
                && row.kind == RowKind::Data
            {
                trial.add_row(row);
            }
        }
        // Nine rows in ten must fit, so that a faulty line is reported and does not make the file
        // text.
        let counts = &trial.counts;
        let mostly_fits = counts.rows > 0 && 10 * counts.regular_rows >= 9 * counts.rows;
        mostly_fits.then_some(trial)
    }

    fn add_row(&mut self, row: &Row) {
        match parse_row(&mut self.schema, row, &self.layout) {
            Ok(Content::Token(parsed)) => self.add_token(&parsed, &row.text),
            Ok(Content::DocumentMarker) => self.counts.document_markers += 1,
            Ok(Content::SentenceBreak | Content::Comment) => {}
            Err(_) => self.counts.rows += 1,
        }
    }

    fn add_token(&mut self, parsed: &TokenRow, row_text: &str) {
        let lacks_tag = self.schema.tag.is_some() && parsed.tag.is_none();
        let is_delimited = *self.layout.separator() != Separator::Spaces && parsed.tag.is_some();
        let is_token = is_delimited || (is_one_word(&parsed.token) && !parsed.is_odd);
        let counts = &mut self.counts;
        counts.rows += 1;
        counts.regular_rows += usize::from(is_token && !lacks_tag);
        if let Some(tag) = &parsed.tag {
            counts.outside_tags += usize::from(*tag == Tag::OUTSIDE);
            counts.begin_tags += usize::from(tag.place == Place::Begin);
            counts.clear_tags += usize::from(is_unlike_a_word(tag, row_text));
        }
    }

    fn is_tagged(&self) -> bool {
        if self.schema.tag_columns.is_empty() {
            return false;
        }
        let counts = &self.counts;
        let has_two_columns = self.schema.width == 2;
        let has_structure = counts.document_markers > 0
            || self.layout.header().is_some()
            || *self.layout.separator() == Separator::Tab;
        let has_clear_tags = counts.clear_tags > 0 && (has_two_columns || counts.rows > 1);
        let has_mixed_tags = has_two_columns && counts.begin_tags > 0 && counts.outside_tags > 1;
        has_structure
            || has_clear_tags
            || has_mixed_tags
            || counts.outside_tags >= MIN_ROWS_WITHOUT_ENTITIES
    }

    fn is_untagged_table(&self) -> bool {
        let is_table = match self.layout.separator() {
            _ if self.schema.width == 1 => true,
            Separator::Tab => true,
            Separator::Spaces => false,
            _ => self.layout.header().is_some(),
        };
        is_table && self.counts.rows > 1
    }
}

fn is_one_word(token: &str) -> bool {
    let unspaced = token.chars().filter(|c| is_unspaced(*c)).count();
    let is_short_sentence = unspaced > 0 && token.ends_with(['。', '！', '？']);
    !token.trim().contains(' ') && unspaced <= LONGEST_UNSPACED_WORD && !is_short_sentence
}

/// `U-turn`, `e-mail` and `I-95` parse as tags. A type in capitals, or one after `B-`, is no word.
fn is_unlike_a_word(tag: &Tag, row: &str) -> bool {
    let is_name = tag.kind.len() > 1
        && tag.kind.starts_with(char::is_alphabetic)
        && !tag.kind.ends_with(['.', '!', '?']);
    let is_in_capitals = !tag.kind.contains(char::is_lowercase) && row.contains(&tag.kind);
    is_name && (is_in_capitals || tag.place == Place::Begin)
}

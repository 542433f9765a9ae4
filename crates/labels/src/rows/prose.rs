//! Tells a file of columns from running text. When in doubt, it is text.

use phrasemark_runtime::is_unspaced;
use phrasemark_table::{Parser, RowKind, Sample, Separator, Settled};

use super::schema::{Content, Request, Schema};
use super::settle;
use crate::tags::{Place, Tag};

/// Rows that all end in `O` are columns, and not lines about blood types, from this many up.
const ROWS_WITHOUT_ENTITIES: usize = 8;
/// A longer run of Chinese characters is more likely a sentence than a word.
const LONGEST_UNSPACED_WORD: usize = 4;

/// What a sample shows when it is read as columns.
#[derive(Default)]
struct Evidence {
    rows: usize,
    /// Rows whose token is one word, and whose tag parses if the file has tags.
    regular_rows: usize,
    outside_tags: usize,
    /// Tags such as `B-PER`, which no sentence ends in.
    clear_tags: usize,
    /// Tags that start an entity of any type, even one such as `B-X`.
    begin_tags: usize,
    has_marker: bool,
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

fn gather(sample: &Sample, request: &Request) -> Option<(Settled<Schema>, Evidence)> {
    let mut settled = settle(sample, request).ok()?;
    let mut parser = Parser::new(settled.layout.clone());
    let mut evidence = Evidence::default();
    for line in sample.lines() {
        let Some(row) = parser
            .push(line)
            .ok()?
            .filter(|row| row.kind == RowKind::Data)
        else {
            continue;
        };
        match settled.columns.read(row, &settled.layout) {
            Ok(Content::Token(read)) => {
                let has_tag = read.tag.is_some() == settled.columns.tag.is_some();
                let is_delimited =
                    *settled.layout.separator() != Separator::Spaces && read.tag.is_some();
                let is_token = is_delimited || (is_one_word(&read.token) && !read.is_odd);
                evidence.rows += 1;
                evidence.regular_rows += usize::from(has_tag && is_token);
                evidence.outside_tags += usize::from(read.tag == Some(Tag::OUTSIDE));
                evidence.begin_tags += usize::from(
                    read.tag
                        .as_ref()
                        .is_some_and(|tag| tag.place == Place::Begin),
                );
                evidence.clear_tags += usize::from(
                    read.tag
                        .is_some_and(|tag| is_unlike_a_word(&tag, &row.text)),
                );
            }
            Ok(Content::Marker) => evidence.has_marker = true,
            Ok(Content::Break | Content::Comment) => {}
            Err(_) => evidence.rows += 1,
        }
    }
    // Nine rows in ten must fit, so that a faulty line is reported and does not make the file text.
    (evidence.rows > 0 && 10 * evidence.regular_rows >= 9 * evidence.rows)
        .then_some((settled, evidence))
}

fn is_tagged(settled: &Settled<Schema>, evidence: &Evidence) -> bool {
    let is_pair = settled.columns.width == 2;
    let has_structure = evidence.has_marker
        || settled.layout.header().is_some()
        || *settled.layout.separator() == Separator::Tab;
    let has_clear_tags = evidence.clear_tags > 0 && (is_pair || evidence.rows > 1);
    let has_mixed_tags = is_pair && evidence.begin_tags > 0 && evidence.outside_tags > 1;
    !settled.columns.tag_columns.is_empty()
        && (has_structure
            || has_clear_tags
            || has_mixed_tags
            || evidence.outside_tags >= ROWS_WITHOUT_ENTITIES)
}

/// Whether a sample clearly has a token and a tag on each row.
pub(crate) fn holds_tagged_tokens(sample: &Sample, request: &Request) -> bool {
    gather(sample, request).is_some_and(|(settled, evidence)| is_tagged(&settled, &evidence))
}

/// Whether a sample clearly has a token on each row, with or without tags.
pub(crate) fn holds_tokens(sample: &Sample, request: &Request) -> bool {
    gather(sample, request).is_some_and(|(settled, evidence)| {
        let is_table = settled.columns.width == 1
            || *settled.layout.separator() == Separator::Tab
            || (settled.layout.header().is_some()
                && *settled.layout.separator() != Separator::Spaces);
        is_tagged(&settled, &evidence) || evidence.has_marker || (is_table && evidence.rows > 1)
    })
}

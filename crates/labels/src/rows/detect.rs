//! Detects a file's layout, and which of its columns is which.

use phrasemark_io::{Error, Result};
use phrasemark_table::{Candidate, Fit, Layout, LineBreaks, Row, Sample, Settled};

use super::id_columns::{choose_id_columns, choose_token_column};
use super::parse::{Content, parse_row};
use super::sample::TokenSample;
use super::schema::Schema;
use super::tag_columns::{choose_tag_columns, find_tag_columns};
use crate::column_names::{
    DOCUMENT_NAMES, GOLD_NAMES, PREDICTED_NAMES, SENTENCE_NAMES, TOKEN_NAMES,
};
use crate::notation::is_clear_tag;
use crate::request::Request;

/// What a row takes from its layout's score, on the scale of [`Candidate::score`].
const ODD_ROW_COST: u32 = 2;
const FAULTY_ROW_COST: u32 = 8;

/// Chooses the layout under which a sample reads best, and the schema that goes with it.
pub(super) fn settle(sample: &Sample, request: &Request) -> Result<Settled<Schema>> {
    let choices = request.columns.choices(LineBreaks::EndRow)?;
    sample.settle(&choices, |candidate| {
        check_header(candidate.layout, request)?;
        let schema = detect_schema(&TokenSample::new(candidate, request))?;
        Ok(Fit {
            score: score(candidate, schema.clone()),
            columns: schema,
        })
    })
}

/// A header must name some column that is wanted, or it could be a token with a faulty tag.
fn check_header(layout: &Layout, request: &Request) -> Result<()> {
    let Some(header) = layout.header() else {
        return Ok(());
    };
    if request.columns.mentions_header() {
        return Ok(());
    }
    let known_names = [GOLD_NAMES, PREDICTED_NAMES, TOKEN_NAMES].concat();
    let has_known_name = layout.find_any(&known_names).is_some();
    // In an untagged file, `1 word` is a numbered token.
    let is_data = |cell: &str| is_clear_tag(cell) || cell.parse::<u64>().is_ok();
    if has_known_name && header.filled_len() > 1 && !header.cells().any(is_data) {
        return Ok(());
    }
    Err(Error::in_file(layout.path(), "has no header row"))
}

fn score(candidate: &Candidate, mut schema: Schema) -> u32 {
    // Parsing changes the schema, so the rows are charged here and not by the candidate's own test.
    let mut score = candidate.score(|_| true);
    for row in candidate.data() {
        match parse_row(&mut schema, row, candidate.layout) {
            Ok(Content::Token(token)) if token.is_odd => score -= ODD_ROW_COST,
            Ok(_) => {}
            Err(_) => score -= FAULTY_ROW_COST,
        }
    }
    score
}

/// Finds the tags first, since they are the easiest to recognise; then the tokens, and then the
/// ids.
fn detect_schema(sample: &TokenSample) -> Result<Schema> {
    let columns = &sample.request.columns;
    let mut schema = Schema::new(sample.width, sample.request.wanted);
    schema.joins_types = sample.joins_types;

    let named_token = sample.chosen_column(&columns.token, TOKEN_NAMES)?;
    schema.tag_columns = find_tag_columns(sample, named_token);
    choose_tag_columns(sample, &mut schema)?;

    schema.document_id = sample.named_column(DOCUMENT_NAMES);
    if let Some(index) = sample.chosen_column(&columns.sentence, SENTENCE_NAMES)? {
        schema.sentence_ids.push(index);
    }
    let unassigned = schema.unassigned_columns();
    choose_token_column(sample, named_token, &unassigned, &mut schema);
    choose_id_columns(sample, &unassigned, &mut schema);

    // Universal NER's released files have no `OTH`, which its annotators used for names of other
    // kinds.
    schema.ignores_other = schema.token_number.is_some()
        && columns.ignore_types.is_empty()
        && is_universal_ner(sample.candidate);
    Ok(schema)
}

/// Universal NER has CoNLL-U's comments, and rows such as `1 Ada B-PER - annotator`.
fn is_universal_ner(candidate: &Candidate) -> bool {
    let is_sentence_id = |row: &Row| row.text.starts_with("# sent_id =");
    let is_token = |row: &Row| row.len() >= 5 && is_clear_tag(row.cell(2)) && row.cell(3) == "-";
    candidate.rows().iter().any(is_sentence_id) && candidate.data().any(is_token)
}

//! Works out which column is which, under one candidate layout of a table.

use phrasemark_io::{Error, Result};
use phrasemark_table::{Candidate, Column, Fit, Layout, RowKind, Separator, commonest};

use super::cells::{self, Cells};
use super::roles::{Ids, SentenceBreaks, TagColumn, counts_sentences};
use super::schema::{Request, Schema};
use crate::notation::{TagParser, is_clear_tag};
use crate::tagged::Wanted;

pub(crate) const TOKEN_NAMES: &[&str] =
    &["token", "tokens", "word", "words", "form", "text", "char"];
pub(crate) const GOLD_NAMES: &[&str] = &[
    "gold", "gold_tag", "true", "ner_tag", "ner_tags", "ner", "ne", "entity", "bio", "iob",
    "label", "labels", "tag", "tags",
];
const PREDICTED_NAMES: &[&str] = &["predicted", "prediction", "pred", "pred_tag"];
const SENTENCE_NAMES: &[&str] = &[
    "sentence_id",
    "sent_id",
    "sentence",
    "sentence_idx",
    "sentence_no",
    "sentence_number",
    "sent",
];
const DOCUMENT_NAMES: &[&str] = &["document_id", "doc_id", "document", "doc"];

/// A candidate's score starts here, and falls with each row that does not fit it.
const FULL_SCORE: u32 = 1_000_000;
const ODD_ROW_COST: u32 = 2;
const TITLE_ROW_COST: u32 = 4;
const FAULTY_ROW_COST: u32 = 8;
const HEADER_BONUS: u32 = 10;

/// Scores a candidate layout, and finds the schema that goes with it.
pub(super) fn judge(candidate: &Candidate, request: &Request) -> Result<Fit<Schema>> {
    let layout = candidate.layout;
    check_header(layout, request)?;
    let schema = Sampled::new(candidate, request).schema()?;
    let mut score = FULL_SCORE + u32::from(*layout.separator() != Separator::Spaces);
    if layout.header().is_some() {
        score += HEADER_BONUS;
    }
    let mut trial = schema.clone();
    for row in candidate.rows() {
        score -= match row.kind {
            RowKind::Title => TITLE_ROW_COST,
            RowKind::Data => trial.read(row, layout).map_or(FAULTY_ROW_COST, |read| {
                u32::from(read.is_odd()) * ODD_ROW_COST
            }),
            _ => 0,
        };
    }
    Ok(Fit {
        score,
        columns: schema,
    })
}

/// A header must name some column that is wanted, or it could be a token with a faulty tag.
fn check_header(layout: &Layout, request: &Request) -> Result<()> {
    let Some(header) = layout.header() else {
        return Ok(());
    };
    let columns = &request.columns;
    let is_asked_for = columns.header.is_some()
        || [
            &columns.token,
            &columns.tag,
            &columns.predicted,
            &columns.sentence,
        ]
        .iter()
        .any(|column| matches!(column, Some(Column::Name(_))));
    let names = |list: &[&str]| layout.find_any(list).is_some();
    let is_known = names(GOLD_NAMES) || names(PREDICTED_NAMES) || names(TOKEN_NAMES);
    // In an untagged file, `1 word` is a numbered token.
    let holds_data = header
        .cells()
        .any(|cell| is_clear_tag(cell) || cell.parse::<u64>().is_ok());
    if is_asked_for || (is_known && header.filled_len() > 1 && !holds_data) {
        return Ok(());
    }
    Err(Error::in_file(layout.path(), "has no header row"))
}

/// The rows of tokens in a sample that have the commonest width.
struct Sampled<'a> {
    candidate: &'a Candidate<'a>,
    layout: &'a Layout,
    request: &'a Request,
    rows: Vec<Cells<'a>>,
    /// Those and the rows of other widths, in order. Ids count them all.
    all_rows: Vec<Cells<'a>>,
    width: usize,
    joins_types: bool,
}

impl<'a> Sampled<'a> {
    fn new(candidate: &'a Candidate<'a>, request: &'a Request) -> Self {
        let layout = candidate.layout;
        let has_others = candidate.data().any(|row| !row.text.starts_with('#'));
        let data = candidate
            .data()
            .filter(|row| !(has_others && row.text.starts_with("# ")));
        let mut rows: Vec<Cells> = data
            .map(|row| cells::split(row, layout.separator()))
            .collect();
        rows.retain(|row| !row.iter().any(|cell| cells::is_marker(cell)));
        // Among numbered tokens, a row that starts with `#` is a comment, whatever its width.
        let is_comment = |row: &Cells| row.first().is_some_and(|cell| cell.starts_with('#'));
        let is_numbered = |row: &Cells| row.first().is_some_and(|cell| cell.parse::<u64>().is_ok());
        if has_others && rows.iter().all(|row| is_comment(row) || is_numbered(row)) {
            rows.retain(is_numbered);
        }
        // A tab is never part of a type.
        let has_tabs = candidate.data().any(|row| row.text.contains('\t'));
        let joins_types = *layout.separator() == Separator::Spaces
            && !has_tabs
            && cells::has_types_with_spaces(&rows);
        if joins_types {
            rows = rows.into_iter().map(cells::join_types).collect();
        }
        let width = commonest(rows.iter().map(Vec::len)).unwrap_or_else(|| candidate.width());
        let mut all_rows = rows.clone();
        all_rows.retain(|row| row.len() == width || (row.len() > 1 && !row[0].starts_with('#')));
        rows.retain(|row| row.len() == width);
        Self {
            candidate,
            layout,
            request,
            rows,
            all_rows,
            width,
            joins_types,
        }
    }

    fn cells(&self, index: usize) -> Vec<&str> {
        self.rows.iter().map(|row| &*row[index]).collect()
    }

    fn tag_column(&self, index: usize) -> TagColumn {
        let mut column = TagColumn::new(index, &self.cells(index), &self.request.columns.tag_names);
        if let Some(outside) = &self.request.raw_outside {
            column.parser = TagParser::raw(outside);
        }
        column
    }

    /// The column that the user chose, or else the first of `names` in the header.
    fn chosen(&self, column: Option<&Column>, names: &[&str]) -> Result<Option<usize>> {
        match column {
            Some(column) => self.layout.find(column, self.width).map(Some),
            None => Ok(self
                .layout
                .find_any(names)
                .filter(|index| *index < self.width)),
        }
    }

    fn schema(&self) -> Result<Schema> {
        let columns = &self.request.columns;
        let named_token = self.chosen(columns.token.as_ref(), TOKEN_NAMES)?;
        let tag_columns = self.tag_columns(named_token);
        let mut schema = Schema::new(self.width, self.request.wanted);
        schema.joins_types = self.joins_types;
        self.choose_tags(&tag_columns, &mut schema)?;
        schema.tag_columns = tag_columns;
        schema.document = self.chosen(None, DOCUMENT_NAMES)?;
        schema
            .sentence
            .extend(self.chosen(columns.sentence.as_ref(), SENTENCE_NAMES)?);
        let free = schema.free_columns();
        self.choose_token(named_token, &free, &mut schema);
        self.choose_ids(&free, &mut schema);
        let is_universal_ner = schema.numbering.is_some()
            && self
                .candidate
                .rows()
                .iter()
                .any(|row| row.text.starts_with("# sent_id ="))
            && self
                .candidate
                .data()
                .any(|row| row.len() >= 5 && is_clear_tag(row.cell(2)) && row.cell(3) == "-");
        // Universal NER's released files have no `OTH`, which its annotators used for names of other kinds.
        schema.ignores_other = is_universal_ner && columns.ignore_types.is_empty();
        Ok(schema)
    }

    /// Every column that looks like tags. One column is always left for the tokens.
    fn tag_columns(&self, token: Option<usize>) -> Vec<TagColumn> {
        if self.request.raw_outside.is_some() {
            let count = if self.request.wanted == Wanted::Both {
                2
            } else {
                1
            };
            return (self.width.saturating_sub(count).max(1)..self.width)
                .map(|index| self.tag_column(index))
                .collect();
        }
        let names = &self.request.columns.tag_names;
        let others = (0..self.width).filter(|index| Some(*index) != token);
        let mut found: Vec<TagColumn> = others.map(|index| self.tag_column(index)).collect();
        found.retain(|column| column.fits(&self.cells(column.index), names));
        // Row numbers are integers too, but they come before the tokens.
        let are_all_clear =
            self.rows.len() > 1 && self.rows.iter().all(|row| is_clear_tag(&row[0]));
        let is_first_of_several = found.len() > 1 && found[0].index == 0;
        if (is_first_of_several && !are_all_clear)
            || (found.len() == self.width && !found.is_empty())
        {
            found.remove(0);
        }
        found
    }

    fn choose_tags(&self, found: &[TagColumn], schema: &mut Schema) -> Result<()> {
        let columns = &self.request.columns;
        let mut gold = self.chosen(columns.tag.as_ref(), &[])?;
        let mut predicted = self.chosen(columns.predicted.as_ref(), PREDICTED_NAMES)?;
        // A file that was tagged twice has two columns of one name.
        let header = self.layout.header();
        if columns.predicted.is_none()
            && header.is_some_and(|header| header.cell(self.width - 1) == PREDICTED_NAMES[0])
        {
            predicted = Some(self.width - 1);
        }
        let last = found.last().map(|column| column.index);
        match self.request.wanted {
            Wanted::Predicted => {
                // A file with just the gold file's columns has its predictions in place of the gold tags.
                let indexes = found.iter().map(|column| column.index);
                let in_place = self.request.gold.as_ref().filter(|gold| {
                    gold.width == self.width
                        && gold
                            .tag_columns
                            .iter()
                            .map(|column| column.index)
                            .eq(indexes.clone())
                });
                let in_place = in_place
                    .and_then(|gold| gold.tag.as_ref())
                    .map(|column| column.index);
                let index = predicted
                    .or(in_place)
                    .or(last)
                    .or(gold)
                    .ok_or_else(|| self.no_tags(1))?;
                schema.tag = Some(self.tag_column(index));
                return Ok(());
            }
            Wanted::Both if predicted.is_none() => {
                predicted = last.max(gold);
                // As in conlleval, the last column of tags is the predicted one even if it is named.
                gold = gold.filter(|gold| Some(*gold) != predicted);
                schema.column_problem = gold.and_then(|gold| self.doubt_about_named(gold, found));
            }
            _ => {}
        }
        let mut candidates: Vec<&TagColumn> = found
            .iter()
            .filter(|column| Some(column.index) != predicted)
            .collect();
        if candidates.iter().any(|column| !column.holds_chunks()) {
            candidates.retain(|column| !column.holds_chunks());
        }
        let is_candidate = |index: &usize| {
            candidates.is_empty() || candidates.iter().any(|own| own.index == *index)
        };
        let headed = self
            .chosen(None, GOLD_NAMES)?
            .filter(|index| Some(*index) != predicted && is_candidate(index));
        if gold.is_none() && headed.is_none() {
            schema.column_problem = self.doubt_between(&candidates);
        }
        gold = gold
            .or(headed)
            .or(candidates.last().map(|column| column.index));
        match self.request.wanted {
            Wanted::Tokens => gold = gold.filter(|_| schema.column_problem.take().is_none()),
            Wanted::Both if gold.is_none() || predicted.is_none() => return Err(self.no_tags(2)),
            Wanted::Both if gold == predicted => {
                return Err(Error::Settings(
                    "--tag-column and --pred-column name one column; give two".into(),
                ));
            }
            Wanted::Both => schema.predicted = predicted.map(|index| self.tag_column(index)),
            _ => gold = Some(gold.or(predicted).ok_or_else(|| self.no_tags(1))?),
        }
        schema.tag = gold.map(|index| self.tag_column(index));
        Ok(())
    }

    /// Two columns that could both be the labels: layers of nested entities, or gold and predicted tags.
    fn doubt_between(&self, candidates: &[&TagColumn]) -> Option<String> {
        let (last, others) = candidates.split_last()?;
        let rival = others.iter().rev().find(|other| {
            let shares_types = !other.types.is_disjoint(&last.types);
            let is_only_one_filled = last.types.is_empty() && !other.types.is_empty();
            (shares_types || is_only_one_filled)
                && self.cells(other.index) != self.cells(last.index)
        })?;
        Some(format!(
            "{} and {} could both be the gold tags; choose with `--tag-column {}` or `--tag-column {}`",
            self.layout.column_name(rival.index),
            self.layout.column_name(last.index),
            rival.index + 1,
            last.index + 1
        ))
    }

    /// A named column between two columns of entities could be the gold one or the predicted one.
    fn doubt_about_named(&self, named: usize, found: &[TagColumn]) -> Option<String> {
        found
            .iter()
            .find(|column| column.index + 1 == named && !column.holds_chunks())?;
        Some(format!(
            "{} could be the gold tags or the predicted ones; name both, with --tag-column and --pred-column",
            self.layout.column_name(named)
        ))
    }

    /// What a column's ids count, or `None` if it does not hold ids.
    fn ids_in(&self, index: usize) -> Option<Ids> {
        let cells = self.all_rows.iter().filter_map(|row| row.get(index));
        let cells: Vec<&str> = cells.map(|cell| &**cell).collect();
        Ids::of(&cells).or_else(|| Ids::of(&self.cells(index)))
    }

    /// The tokens are in the first column that holds neither tags nor ids.
    fn choose_token(&self, named: Option<usize>, free: &[usize], schema: &mut Schema) {
        let detected = free
            .iter()
            .find(|index| self.ids_in(**index).is_none())
            .or(free.first());
        schema.token = named.or(detected.copied()).unwrap_or(0);
        let has_no_column = named.is_none() && free.is_empty();
        if has_no_column && !schema.holds_tags(0) && self.ids_in(0).is_some() {
            schema.column_problem = Some(format!(
                "has no column of tokens, since {} holds ids; add one, or name it with --token-column",
                self.layout.column_name(0)
            ));
        }
    }

    /// Finds the columns that number tokens and sentences, and whether blank rows part sentences too.
    fn choose_ids(&self, free: &[usize], schema: &mut Schema) {
        let named = schema.sentence.first().copied();
        for &index in free.iter().filter(|index| **index < schema.token) {
            match self.ids_in(index) {
                Some(Ids::Tokens) => schema.numbering = Some(index),
                Some(Ids::Sentences) if named.is_none() => schema.sentence.push(index),
                _ => {}
            }
        }
        let breaks = |index: usize| SentenceBreaks::count(self.candidate.rows(), self.width, index);
        if let Some(index) = named {
            schema.ignores_blank_rows = breaks(index).by_id_alone > 0;
        } else if !schema.sentence.is_empty() {
            let mut earlier = schema.sentence.iter();
            schema.ignores_blank_rows = earlier.any(|index| breaks(*index).are_mostly_by_id());
        } else {
            // After the tokens, a number may be a feature. It counts sentences only if it makes most of the breaks.
            let later = free.iter().copied().find(|&index| {
                index > schema.token
                    && counts_sentences(&self.cells(index))
                    && breaks(index).are_mostly_by_id()
            });
            schema.sentence.extend(later);
            schema.ignores_blank_rows = later.is_some();
        }
    }

    fn no_tags(&self, wanted: usize) -> Error {
        let Some(row) = self.candidate.data().next() else {
            return Error::in_file(
                self.layout.path(),
                "holds no tokens; give a token and its tag on each line",
            );
        };
        let last = row.cell(row.filled_len().saturating_sub(1));
        let problem = if wanted == 2 {
            "has no two columns of tags; give a token, a gold tag and a predicted tag on each line, or pass --gold and \
             --pred"
                .into()
        } else if last.parse::<i64>().is_ok() {
            "has no column of tags such as O and B-PER; if the tags are integers, pass --tag-names"
                .into()
        } else {
            let shown = phrasemark_io::excerpt(last);
            format!(
                "{shown} is not a tag such as O or B-PER, and no column holds tags; name one with --tag-column"
            )
        };
        self.layout.error(row, problem)
    }
}

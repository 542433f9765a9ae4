//! Finds the columns that hold tags, and chooses the gold and predicted ones among them.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};

use super::sample::TokenSample;
use super::schema::{Schema, TagColumn};
use crate::column_names::{GOLD_NAMES, PREDICTED_NAMES};
use crate::notation::{Notation, TagParser, is_clear_tag, is_outside, name_of};
use crate::request::Wanted;

/// The name that phrasemark gives the column that it adds.
const OWN_PREDICTED_NAME: &str = "predicted";

/// Every column that looks like tags. One column is always left for the tokens.
pub(super) fn find_tag_columns(sample: &TokenSample, token: Option<usize>) -> Vec<TagColumn> {
    let request = sample.request;
    // Any text is a raw tag, so those are taken to be in the last columns, as conlleval has them.
    if request.raw_outside.is_some() {
        let first = sample.width.saturating_sub(request.wanted.tags_per_token());
        let indexes = first.max(1)..sample.width;
        return indexes.map(|index| tag_column(sample, index)).collect();
    }

    let mut found = Vec::new();
    for index in (0..sample.width).filter(|index| Some(*index) != token) {
        let column = tag_column(sample, index);
        if looks_like_tags(&column, &sample.column(index), &request.columns.tag_names) {
            found.push(column);
        }
    }
    // Row numbers are integers too, but they come before the tokens.
    let rows = &sample.regular_rows;
    let first_is_clear = rows.len() > 1 && rows.iter().all(|row| is_clear_tag(&row[0]));
    let first_is_doubtful = found.len() > 1 && found[0].index == 0 && !first_is_clear;
    let leaves_no_column = !found.is_empty() && found.len() == sample.width;
    if first_is_doubtful || leaves_no_column {
        found.remove(0);
    }
    found
}

fn tag_column(sample: &TokenSample, index: usize) -> TagColumn {
    let request = sample.request;
    let mut column = TagColumn::new(index, &sample.column(index), &request.columns.tag_names);
    if let Some(outside) = &request.raw_outside {
        column.parser = TagParser::raw(outside);
    }
    column
}

/// Half of the cells are enough, so that a faulty tag gets its own message.
fn looks_like_tags(column: &TagColumn, cells: &[&str], names: &[String]) -> bool {
    let is_half = |count: usize| 2 * count >= cells.len().max(1);
    let texts = || cells.iter().map(|cell| name_of(cell, names));
    let outside_count = texts().filter(|text| is_outside(text)).count();
    if is_half(outside_count) {
        return true;
    }
    let tag_count = texts().filter_map(|text| column.parser.peek(text)).count();
    // Any word could be a bare type, so those need an `O` among them, and must repeat.
    if column.parser.notation() == Some(&Notation::Bare) {
        let types_repeat = column.types.len() <= 2 + cells.len() / 4;
        return outside_count > 0 && tag_count == cells.len() && types_repeat;
    }
    is_half(tag_count)
}

/// Sets the schema's `tag` and `predicted`, as far as they are wanted, from its `tag_columns`.
pub(super) fn choose_tag_columns(sample: &TokenSample, schema: &mut Schema) -> Result<()> {
    let chooser = Chooser {
        sample,
        found: &schema.tag_columns,
        named_gold: sample.chosen_column(&sample.request.columns.tag, &[])?,
        named_predicted: named_predicted(sample)?,
    };
    let choice = match sample.request.wanted {
        Wanted::Tokens => chooser.optional_gold(),
        Wanted::Gold => chooser.required_gold()?,
        Wanted::Predicted => chooser.predictions()?,
        Wanted::Both => chooser.gold_and_predictions()?,
    };
    schema.tag = choice.tag.map(|index| tag_column(sample, index));
    schema.predicted = choice.predicted.map(|index| tag_column(sample, index));
    schema.column_problem = choice.ambiguity;
    Ok(())
}

fn named_predicted(sample: &TokenSample) -> Result<Option<usize>> {
    let chosen = &sample.request.columns.predicted;
    // A file that was tagged twice has two columns of one name, and the last is the newer.
    if chosen.is_none()
        && let Some(header) = sample.layout.header()
        && header.cell(sample.width - 1) == OWN_PREDICTED_NAME
    {
        return Ok(Some(sample.width - 1));
    }
    sample.chosen_column(chosen, PREDICTED_NAMES)
}

/// The indexes of the columns to read.
#[derive(Default)]
struct Choice {
    tag: Option<usize>,
    predicted: Option<usize>,
    /// Why the user must confirm the choice, if they must.
    ambiguity: Option<String>,
}

struct Chooser<'a> {
    sample: &'a TokenSample<'a>,
    found: &'a [TagColumn],
    /// The column that the user chose.
    named_gold: Option<usize>,
    /// The column that the user chose, or that the header names.
    named_predicted: Option<usize>,
}

impl Chooser<'_> {
    fn optional_gold(&self) -> Choice {
        let choice = self.gold(self.named_gold, self.named_predicted);
        match choice.ambiguity {
            Some(_) => Choice::default(),
            None => choice,
        }
    }

    fn required_gold(&self) -> Result<Choice> {
        let mut choice = self.gold(self.named_gold, self.named_predicted);
        choice.tag = choice.tag.or(self.named_predicted);
        match choice.tag {
            Some(_) => Ok(choice),
            None => Err(missing_tags(self.sample)),
        }
    }

    fn predictions(&self) -> Result<Choice> {
        let index = self
            .named_predicted
            .or(self.same_as_gold_file())
            .or(self.last_found())
            .or(self.named_gold)
            .ok_or_else(|| missing_tags(self.sample))?;
        Ok(Choice {
            tag: Some(index),
            ..Choice::default()
        })
    }

    fn gold_and_predictions(&self) -> Result<Choice> {
        let mut named_gold = self.named_gold;
        let mut predicted = self.named_predicted;
        let mut ambiguity = None;
        if predicted.is_none() {
            // As in conlleval, the last column of tags is the predicted one even if it is named.
            predicted = self.last_found().max(named_gold);
            named_gold = named_gold.filter(|index| Some(*index) != predicted);
            ambiguity = named_gold.and_then(|index| self.ambiguity_of_named(index));
        }
        let gold = self.gold(named_gold, predicted);
        if gold.tag.is_none() || predicted.is_none() {
            return Err(missing_tags(self.sample));
        }
        if gold.tag == predicted {
            return Err(Error::Settings(
                "--tag-column and --pred-column name one column; give two".into(),
            ));
        }
        Ok(Choice {
            tag: gold.tag,
            predicted,
            ambiguity: ambiguity.or(gold.ambiguity),
        })
    }

    fn last_found(&self) -> Option<usize> {
        self.found.last().map(|column| column.index)
    }

    /// A file with just the gold file's columns has its predictions in place of the gold tags.
    fn same_as_gold_file(&self) -> Option<usize> {
        let gold_file = self.sample.request.gold_file.as_ref()?;
        let indexes: Vec<usize> = self.found.iter().map(|column| column.index).collect();
        let has_same_columns = gold_file.width == self.sample.width && gold_file.all == indexes;
        gold_file.read.filter(|_| has_same_columns)
    }

    /// The gold column: the `named` one, or the header's, or else the last that holds entities.
    fn gold(&self, named: Option<usize>, predicted: Option<usize>) -> Choice {
        let mut candidates: Vec<&TagColumn> = self.found.iter().collect();
        candidates.retain(|column| Some(column.index) != predicted);
        if candidates.iter().any(|column| !column.holds_chunks()) {
            candidates.retain(|column| !column.holds_chunks());
        }
        let is_plausible = |index: &usize| {
            let is_candidate = candidates.iter().any(|column| column.index == *index);
            Some(*index) != predicted && (is_candidate || candidates.is_empty())
        };
        let in_header = self.sample.named_column(GOLD_NAMES).filter(is_plausible);
        match named.or(in_header) {
            Some(index) => Choice {
                tag: Some(index),
                ..Choice::default()
            },
            None => Choice {
                tag: candidates.last().map(|column| column.index),
                predicted: None,
                ambiguity: self.ambiguity_among(&candidates),
            },
        }
    }

    /// Two columns could both be the labels: layers of nested entities, or gold and predicted tags.
    fn ambiguity_among(&self, candidates: &[&TagColumn]) -> Option<String> {
        let (last, others) = candidates.split_last()?;
        let rival = others.iter().rev().find(|other| {
            let shares_types = !other.types.is_disjoint(&last.types);
            let has_the_only_entities = last.types.is_empty() && !other.types.is_empty();
            (shares_types || has_the_only_entities)
                && self.sample.column(other.index) != self.sample.column(last.index)
        })?;
        Some(format!(
            "{} and {} could both be the gold tags; choose with `--tag-column {}` or \
             `--tag-column {}`",
            self.sample.layout.column_name(rival.index),
            self.sample.layout.column_name(last.index),
            rival.index + 1,
            last.index + 1
        ))
    }

    /// A named column between two columns of entities could be the gold one or the predicted one.
    fn ambiguity_of_named(&self, named: usize) -> Option<String> {
        let is_just_before =
            |column: &TagColumn| column.index + 1 == named && !column.holds_chunks();
        if !self.found.iter().any(is_just_before) {
            return None;
        }
        Some(format!(
            "{} could be the gold tags or the predicted ones; name both, with --tag-column and \
             --pred-column",
            self.sample.layout.column_name(named)
        ))
    }
}

/// The error for a file that has fewer columns of tags than are wanted.
fn missing_tags(sample: &TokenSample) -> Error {
    let layout = sample.layout;
    let Some(row) = sample.candidate.data().next() else {
        return Error::in_file(
            layout.path(),
            "holds no tokens; give a token and its tag on each line",
        );
    };
    if sample.request.wanted == Wanted::Both {
        return layout.error(
            row,
            "has no two columns of tags; give a token, a gold tag and a predicted tag on each \
             line, or pass --gold and --pred",
        );
    }
    let last_cell = row.cell(row.filled_len().saturating_sub(1));
    if last_cell.parse::<i64>().is_ok() {
        return layout.error(
            row,
            "has no column of tags such as O and B-PER; if the tags are integers, pass --tag-names",
        );
    }
    let problem = format!(
        "{} is not a tag such as O or B-PER, and no column holds tags; name one with --tag-column",
        excerpt(last_cell)
    );
    layout.error(row, problem)
}

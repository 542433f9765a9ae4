//! Finds which columns of a table, or which fields of JSON records, hold texts and labels.
//!
//! The user's choice comes first, then the names in the training file, then the usual names, and last
//! the content. Where several columns fit, the error names them.

use std::collections::HashSet;

use phrasemark_io::internal::excerpt;

use crate::cells::is_number;
use crate::names;
use crate::wanted::{Need, Wanted};

/// With fewer rows than this, labels need not repeat.
const FEW_ROWS: usize = 20;
/// A column with more distinct fractions than this holds scores, not classes.
const MAX_FRACTIONS: usize = 3;

/// A column's name, and its cells in the first rows.
pub(crate) struct SampledColumn<'a> {
    pub name: Option<&'a str>,
    /// The cells that are not empty.
    pub cells: Vec<&'a str>,
}

impl SampledColumn<'_> {
    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        2 * self.cells.iter().filter(|cell| test(cell)).count() > self.cells.len()
    }

    fn distinct(&self) -> usize {
        self.cells.iter().collect::<HashSet<_>>().len()
    }

    /// Whether a fifth of its cells or more repeat an earlier one.
    pub fn repeats(&self) -> bool {
        !self.cells.is_empty() && 5 * self.distinct() <= 4 * self.cells.len()
    }

    fn mean_length(&self) -> usize {
        self.cells.iter().map(|cell| cell.len()).sum::<usize>() / self.cells.len().max(1)
    }

    /// Whether it has phrases that mostly differ. Some scripts put no space between words.
    fn holds_prose(&self) -> bool {
        let is_phrase = |cell: &str| {
            cell.contains(char::is_alphabetic)
                && (cell.contains(' ') || cell.len() > 2 * cell.chars().count())
        };
        let is_varied = 4 * self.distinct() > self.cells.len() || self.mean_length() > 30;
        self.mostly(is_phrase) && is_varied
    }

    fn could_hold_labels(&self) -> bool {
        let is_fraction =
            |cell: &str| is_number(cell) && cell.contains('.') && !cell.ends_with(".0");
        let holds_scores = self.mostly(is_fraction) && self.distinct() > MAX_FRACTIONS;
        let is_few = (1..FEW_ROWS).contains(&self.cells.len());
        !holds_scores && (is_few || self.repeats())
    }
}

/// The index of the column for each part of a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles {
    pub texts: Vec<usize>,
    pub label: Option<usize>,
    pub predicted: Option<usize>,
    pub id: Option<usize>,
}

impl Roles {
    /// Adds the roles that `wanted` needs to those that the user chose.
    pub fn complete(self, columns: &[SampledColumn], wanted: &Wanted) -> Result<Self, String> {
        let mut finder = Finder {
            roles: self,
            columns,
            wanted,
            likeliest_label: None,
        };
        finder.check_chosen()?;
        finder.find_by_name();
        finder.find_by_content()?;
        Ok(finder.roles)
    }

    /// Whether a column has a role.
    pub fn has(&self, index: usize) -> bool {
        self.texts.contains(&index) || [self.label, self.predicted, self.id].contains(&Some(index))
    }

    /// Says what is taken from where, given each column's name for a message.
    pub fn describe(&self, name: impl Fn(usize) -> String) -> String {
        let mut parts = Vec::new();
        match self.texts[..] {
            [text] => parts.push(format!("texts in {}", name(text))),
            [first, second] => parts.push(format!("pairs in {} and {}", name(first), name(second))),
            _ => {}
        }
        parts.extend(self.label.map(|index| format!("labels in {}", name(index))));
        parts.extend(
            self.predicted
                .map(|index| format!("predictions in {}", name(index))),
        );
        parts.join(", ")
    }
}

struct Finder<'a> {
    roles: Roles,
    columns: &'a [SampledColumn<'a>],
    wanted: &'a Wanted,
    /// Beside its `labels`, `classify predict` writes the likeliest as `label`. That is no gold label.
    likeliest_label: Option<usize>,
}

impl Finder<'_> {
    fn check_chosen(&self) -> Result<(), String> {
        let Roles { texts, label, .. } = &self.roles;
        if label.is_some_and(|label| texts.contains(&label)) {
            return Err(
                "--text-column and --label-column name one column; give each its own".into(),
            );
        }
        match (texts.len(), self.wanted.text_count) {
            (3.., _) => Err("give --text-column once, or twice for pairs".into()),
            (1, Some(2)) => Err("the classifier takes pairs; give --text-column twice".into()),
            (2, Some(1)) => Err("the classifier takes one text; give --text-column once".into()),
            _ => Ok(()),
        }
    }

    /// The columns with no role so far.
    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len())
            .filter(|&index| !self.roles.has(index) && Some(index) != self.likeliest_label)
    }

    fn named(&self, name: &str) -> Option<usize> {
        self.free().find(|&index| {
            self.columns[index]
                .name
                .is_some_and(|own| names::is_same(own, name))
        })
    }

    fn first_named(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.named(name))
    }

    fn all_named(&self, names: &[impl AsRef<str>]) -> Vec<usize> {
        names
            .iter()
            .filter_map(|name| self.named(name.as_ref()))
            .collect()
    }

    fn find_by_name(&mut self) {
        if matches!(self.wanted.need, Need::Predicted | Need::Both)
            && self.roles.predicted.is_none()
        {
            let has_all_our_fields = self.all_named(&["label", "labels", "score"]).len() == 3;
            self.roles.predicted = self.first_named(names::PREDICTED);
            if has_all_our_fields {
                self.likeliest_label = self.named("label");
            }
        }
        if self.roles.texts.is_empty() {
            self.roles.texts = self.named_texts();
        }
        if self.wanted.need != Need::Predicted && self.roles.label.is_none() {
            let hinted = self.wanted.hints.label_column.as_deref();
            self.roles.label = self
                .first_named(names::GOLD)
                .or_else(|| self.named(hinted?))
                .or_else(|| self.first_named(names::LABEL))
                .or_else(|| only(&self.all_named(names::LIKELY_GOLD)));
        }
        self.roles.id = self.first_named(names::ID);
    }

    fn named_texts(&self) -> Vec<usize> {
        let count = self.wanted.text_count;
        let hints = &self.wanted.hints.text_columns;
        let hinted = self.all_named(hints);
        if !hints.is_empty() && hinted.len() == hints.len() {
            return hinted;
        }
        let mut pairs = names::PAIRS.iter().map(|pair| self.all_named(pair));
        if count != Some(1)
            && let Some(pair) = pairs.find(|pair| pair.len() == 2)
        {
            return pair;
        }
        if count == Some(2) {
            return Vec::new();
        }
        let likely = || {
            let index = only(&self.all_named(names::LIKELY_TEXT))?;
            let is_rival = |other: usize| other != index && self.columns[other].holds_prose();
            (!self.free().any(is_rival)).then_some(index)
        };
        Vec::from_iter(self.first_named(names::TEXT).or_else(likely))
    }

    fn find_by_content(&mut self) -> Result<(), String> {
        let need = self.wanted.need;
        if need == Need::Both && self.roles.predicted.is_none() {
            return Err(format!(
                "has no column of predictions beside the gold labels; name it with --pred-column, or \
                 give two files as --gold and --pred. Its columns are {}",
                self.list(0..self.columns.len())
            ));
        }
        let label = match need {
            Need::Predicted => self.roles.predicted,
            _ => self.roles.label,
        };
        let label = label.or_else(|| self.column_of_known_labels());
        self.set_label(label);

        let is_only_labels = label.is_none() && !need.texts() && self.free().count() == 1;
        if self.roles.texts.is_empty() && !is_only_labels {
            match self.texts_by_content(label.is_none()) {
                Ok(texts) => self.roles.texts = texts,
                Err(problem) if need.texts() => return Err(problem),
                Err(_) => {}
            }
        }
        if label.is_none() && need != Need::Inputs {
            let label = self.label_by_content()?;
            self.set_label(Some(label));
        }
        Ok(())
    }

    fn set_label(&mut self, index: Option<usize>) {
        match self.wanted.need {
            Need::Predicted => self.roles.predicted = index,
            _ => self.roles.label = index,
        }
    }

    fn column_of_known_labels(&self) -> Option<usize> {
        let is_known =
            |index: &usize| self.columns[*index].mostly(|cell| self.wanted.knows_label(cell));
        only(&self.free().filter(is_known).collect::<Vec<_>>())
    }

    fn texts_by_content(&self, lacks_label: bool) -> Result<Vec<usize>, String> {
        let count = self.wanted.text_count.unwrap_or(1);
        let mut filled: Vec<usize> = self
            .free()
            .filter(|&index| !self.columns[index].cells.is_empty())
            .collect();
        let for_label = usize::from(lacks_label && self.wanted.need != Need::Inputs);
        let has_letters =
            |index: &usize| self.columns[*index].mostly(|cell| cell.contains(char::is_alphabetic));
        let prose: Vec<usize> = filled
            .iter()
            .copied()
            .filter(|&index| self.columns[index].holds_prose())
            .collect();
        if prose.len() == count {
            return Ok(prose);
        }
        // With no column to spare, the texts may be single words, and the labels may be phrases.
        if filled.len() == count + for_label || self.wanted.need.texts() && filled.len() == count {
            filled.retain(has_letters);
            filled.sort_by_key(|&index| {
                let column = &self.columns[index];
                std::cmp::Reverse((!column.repeats(), column.mean_length()))
            });
            filled.truncate(count);
            filled.sort_unstable();
            if filled.len() == count {
                return Ok(filled);
            }
        }
        let all = self.list(0..self.columns.len());
        Err(match (prose.len() > count, self.wanted.text_count) {
            (true, None) => format!(
                "{} could each be the text; choose with --text-column, and give it twice for pairs",
                self.list(prose)
            ),
            (true, Some(_)) => format!(
                "{} could each be a text; choose with --text-column",
                self.list(prose)
            ),
            (false, Some(2)) => format!(
                "has no two columns of text, and the classifier takes pairs; name them with \
                 --text-column. Its columns are {all}"
            ),
            (false, _) => {
                format!("has no column of text; name one with --text-column. Its columns are {all}")
            }
        })
    }

    fn label_by_content(&self) -> Result<usize, String> {
        let flag = match self.wanted.need {
            Need::Predicted => "--pred-column",
            _ => "--label-column",
        };
        let mut fitting = self.all_named(names::LIKELY_GOLD);
        if fitting.is_empty() {
            fitting.extend(
                self.free()
                    .filter(|&index| self.columns[index].could_hold_labels()),
            );
            if fitting.iter().any(|&index| self.columns[index].repeats()) {
                fitting.retain(|&index| self.columns[index].repeats());
            }
        }
        match fitting[..] {
            [index] => Ok(index),
            [] => Err(format!(
                "has no column of labels; name one with {flag}. Its columns are {}",
                self.list(0..self.columns.len())
            )),
            _ => Err(format!(
                "{} could each be the labels; choose with {flag}",
                self.list(fitting)
            )),
        }
    }

    /// Names some columns for a message.
    fn list(&self, indexes: impl IntoIterator<Item = usize>) -> String {
        const MAX_LISTED: usize = 20;
        let name = |index: usize| match self.columns[index].name {
            Some(name) if !name.is_empty() => excerpt(name),
            _ => format!("column {}", index + 1),
        };
        let names: Vec<String> = indexes.into_iter().take(MAX_LISTED).map(name).collect();
        names.join(", ")
    }
}

fn only(indexes: &[usize]) -> Option<usize> {
    match indexes {
        [index] => Some(*index),
        _ => None,
    }
}

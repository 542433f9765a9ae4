//! Tells a file's layout from its first lines.

use std::collections::HashMap;

use phrasemark_table::{Sample, Separator};

use crate::cells::FASTTEXT_PREFIX;
use crate::lines::{coarse_class, split_first_word};
use crate::names;
use crate::options::{Layout, ReadOptions};
use crate::table::SEPARATORS;
use crate::wanted::{Need, Wanted};

/// Words that often start a sentence, and so show that a line's first word is no label.
const SENTENCE_STARTS: &[&str] = &[
    "the", "i", "it", "this", "my", "we", "he", "she", "they", "there", "can", "is", "do", "please",
];
/// Fewer inputs than this may start with a label by chance.
const MIN_LABELLED_INPUTS: usize = 3;
/// A title, a blank line and the header are among this many lines.
pub(crate) const HEADER_LINES: usize = 6;

pub(crate) fn detect(sample: &Sample, options: &ReadOptions, wanted: &Wanted) -> Layout {
    let lines: Vec<&str> = sample
        .lines()
        .map(|line| line.text)
        .filter(|text| !text.trim().is_empty())
        .collect();
    let selection = &options.selection;
    if lines.is_empty() {
        return if wanted.need == Need::Inputs {
            Layout::Lines
        } else {
            Layout::Table
        };
    }
    match selection.separator {
        Some(Separator::Spaces) => return Layout::LabelFirst,
        Some(_) => return Layout::Table,
        None => {}
    }
    if starts_json(&lines) || mostly(&lines, |line| line.starts_with("{\"")) {
        return Layout::Json;
    }
    if selection.expects_header() {
        return Layout::Table;
    }
    if mostly(&lines, is_fasttext) {
        return Layout::FastText;
    }
    if mostly(&lines, |line| line.contains('\t'))
        || !wanted.need.texts() && are_bare_labels(&lines, wanted)
    {
        return Layout::Table;
    }
    if start_with_labels(&lines, wanted) {
        return Layout::LabelFirst;
    }
    if wanted.need != Need::Inputs
        || !selection.is_empty()
        || has_table_extension(sample)
        || shows_columns(&lines, wanted)
    {
        return Layout::Table;
    }
    Layout::Lines
}

fn mostly(lines: &[&str], test: impl Fn(&str) -> bool) -> bool {
    2 * lines.iter().filter(|line| test(line)).count() > lines.len()
}

/// Whether the first characters can only be those of JSON records.
fn starts_json(lines: &[&str]) -> bool {
    let mut start = lines
        .iter()
        .flat_map(|line| line.chars())
        .filter(|c| !c.is_whitespace());
    matches!(
        (start.next(), start.next(), start.next()),
        (Some('{'), Some('"'), _)
            | (Some('['), Some('{' | '['), Some('"'))
            | (Some('['), Some('"'), _)
    )
}

/// A label with a comma in it is rather the first cell of a table.
fn is_fasttext(line: &str) -> bool {
    let is_label = |word: &str| word.starts_with(FASTTEXT_PREFIX) && !word.contains([',', ';']);
    line.split_whitespace().any(is_label)
}

fn counts<'a>(items: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// Whether each line is a label and no more, although it may have spaces.
fn are_bare_labels(lines: &[&str], wanted: &Wanted) -> bool {
    let is_short = |line: &str| line.split_whitespace().count() <= 3;
    mostly(lines, |line| {
        wanted.knows_label(line.trim()) || !line.trim().contains(' ')
    }) || 2 * counts(lines.iter().copied()).len() <= lines.len() && mostly(lines, is_short)
}

fn start_with_labels(lines: &[&str], wanted: &Wanted) -> bool {
    let words: Vec<&str> = lines.iter().map(|line| split_first_word(line).0).collect();
    let is_known = |word: &str| {
        wanted.knows_label(word)
            || coarse_class(word).is_some_and(|class| wanted.knows_label(class))
    };
    let is_nearly_always_known =
        10 * words.iter().filter(|word| is_known(word)).count() >= 9 * words.len();
    if wanted.need == Need::Inputs {
        let has_texts = mostly(lines, |line| !split_first_word(line).1.is_empty());
        return is_nearly_always_known && has_texts && lines.len() >= MIN_LABELLED_INPUTS;
    }
    if is_nearly_always_known || mostly(&words, |word| coarse_class(word).is_some()) {
        return true;
    }
    let counts = counts(words.iter().copied());
    let is_start = |word: &str| {
        SENTENCE_STARTS
            .iter()
            .any(|start| start.eq_ignore_ascii_case(word))
    };
    let lone_words = counts.values().filter(|count| **count == 1).count();
    let is_digit = |word: &&str| word.len() == 1 && word.starts_with(|c: char| c.is_ascii_digit());
    (20 * lone_words <= lines.len() || words.iter().all(is_digit))
        && !counts
            .keys()
            .any(|word| is_start(word) || word.contains([',', ';', '|', '"']))
        && !shows_columns(lines, wanted)
        && !ends_with_labels(lines)
}

/// Whether nearly every line ends with a separator and then one of a few words.
fn ends_with_labels(lines: &[&str]) -> bool {
    let last_cells = lines
        .iter()
        .filter_map(|line| Some(&line[line.rfind([',', ';', '|'])?..]));
    let counts = counts(last_cells);
    10 * counts.values().sum::<usize>() >= 9 * lines.len() && 2 * counts.len() <= lines.len()
}

fn has_table_extension(sample: &Sample) -> bool {
    let name = sample
        .path()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.split('.')
        .skip(1)
        .any(|extension| matches!(extension, "csv" | "tsv"))
}

/// Whether the lines have a header that names the texts, or a column of known labels.
fn shows_columns(lines: &[&str], wanted: &Wanted) -> bool {
    let is_text_name = |name: &str| {
        names::is_text(name)
            || wanted
                .hints
                .text_columns
                .iter()
                .any(|hint| names::is_same(hint, name))
    };
    SEPARATORS.iter().any(|separator| {
        let is_header = |line: &&str| {
            let cells = separator.split(line);
            cells.len() > 1
                && cells.iter().any(|cell| is_text_name(cell))
                && cells.iter().all(|cell| {
                    cell.split_whitespace().count() <= 3 && !cell.starts_with(' ')
                        || names::is_known(cell)
                })
        };
        let has_label = |line: &str| match separator.split(line)[..] {
            [first, .., last] => [first, last]
                .iter()
                .any(|cell| wanted.knows_label(cell.trim_matches('"'))),
            _ => false,
        };
        lines.iter().take(HEADER_LINES).any(is_header) || mostly(lines, has_label)
    })
}

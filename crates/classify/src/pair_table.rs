//! Reads tables of sentence pairs, as MSRP, GLUE, PAWS and Quora lay them out.

use phrasemark_io::{Error, Lines, Result, excerpt};
use phrasemark_table::{Candidate, Choices, Fit, Layout, LineBreaks, Row, Selection, Separator};

use crate::{Pair, Pairs};

const LABEL_NAMES: &[&str] = &[
    "label",
    "quality",
    "is_duplicate",
    "is_paraphrase",
    "gold",
    "gold_label",
    "paraphrase",
    "same",
    "target",
    "class",
];
const TEXT_NAMES: [[&str; 2]; 8] = [
    ["#1 string", "#2 string"],
    ["sentence1", "sentence2"],
    ["question1", "question2"],
    ["text1", "text2"],
    ["text_a", "text_b"],
    ["sentence_a", "sentence_b"],
    ["s1", "s2"],
    ["premise", "hypothesis"],
];
/// MSRP has a label, two ids and two sentences.
const MSRP_WIDTH: usize = 5;

/// Which column is which, counted from 0.
struct PairColumns {
    texts: [usize; 2],
    label: usize,
    ids: Vec<usize>,
    width: usize,
}

fn label(cell: &str) -> Option<bool> {
    match &*cell.trim_matches('"').to_lowercase() {
        "1" | "1.0" | "true" | "yes" => Some(true),
        "0" | "0.0" | "false" | "no" => Some(false),
        _ => None,
    }
}

impl PairColumns {
    /// `number` is the id of a pair that has no other.
    fn read(&self, row: &Row, layout: &Layout, number: usize) -> Result<Pair> {
        let needed = self.label.max(self.texts[0]).max(self.texts[1]) + 1;
        if row.filled_len() > self.width || row.len() < needed {
            let problem = format!(
                "has {} columns where other rows have {}; mend the row",
                row.len(),
                self.width
            );
            return Err(layout.error(row, problem));
        }
        let same = label(row.cell(self.label)).ok_or_else(|| {
            layout.error(
                row,
                format!(
                    "the label {} is neither 1 nor 0; mend the row",
                    excerpt(row.cell(self.label))
                ),
            )
        })?;
        let ids: Vec<&str> = self.ids.iter().map(|column| row.cell(*column)).collect();
        let id = if ids.is_empty() {
            number.to_string()
        } else {
            ids.join("/")
        };
        Ok(Pair {
            id,
            sentences: self.texts.map(|column| row.cell(column).trim().to_owned()),
            same,
        })
    }
}

/// The one column whose cells are most often labels.
fn detect_label(candidate: &Candidate) -> Result<usize> {
    let count = |column: usize| candidate.count(column, |cell| label(cell).is_some());
    let most = (0..candidate.width()).map(count).max().unwrap_or(0);
    let best: Vec<usize> = (0..candidate.width())
        .filter(|column| count(*column) == most)
        .collect();
    match best[..] {
        _ if most == 0 => Err(candidate
            .error("has no column of labels, such as 1 and 0; name one with --label-column")),
        // In a very short file of MSRP's layout, an id can be 0 or 1 too.
        [0, .., 1 | 2] if candidate.width() == MSRP_WIDTH => Ok(0),
        [first, second, ..] => Err(candidate.error(format!(
            "column {} and column {} could both be the labels; choose with --label-column",
            first + 1,
            second + 1
        ))),
        _ => Ok(best[0]),
    }
}

/// The two columns that hold neither labels nor ids.
fn detect_texts(candidate: &Candidate, label: usize) -> Result<[usize; 2]> {
    let is_filled = |column: &usize| candidate.count(*column, |cell| !cell.is_empty()) > 0;
    let mut columns: Vec<usize> = (0..candidate.width())
        .filter(|column| *column != label && is_filled(column))
        .collect();
    if columns.len() > 2
        && label == 0
        && columns.last() == Some(&(MSRP_WIDTH - 1))
        && !candidate.mostly(2, |cell| cell.contains(' '))
    {
        columns.drain(..columns.len() - 2);
    }
    if columns.len() > 2 {
        columns.retain(|column| {
            candidate.mostly(*column, |cell| {
                cell.contains(' ') || !cell.contains(|c: char| c.is_ascii_digit())
            })
        });
    }
    match columns[..] {
        [first, second] => Ok([first, second]),
        [_, _, ..] => {
            let numbers: Vec<String> = columns
                .iter()
                .map(|column| (column + 1).to_string())
                .collect();
            Err(candidate.error(format!(
                "columns {} all hold text; choose two with --text-column",
                numbers.join(", ")
            )))
        }
        _ => Err(candidate.error(
            "has no label and two sentences; give those on each row, with tabs or commas between",
        )),
    }
}

fn judge(candidate: &Candidate, selection: &Selection) -> Result<Fit<PairColumns>> {
    let layout = candidate.layout;
    let named_label = layout.find_any(LABEL_NAMES);
    let named_texts = TEXT_NAMES.iter().find_map(|[first, second]| {
        Some([layout.find_any(&[first])?, layout.find_any(&[second])?])
    });
    if layout.header().is_some()
        && !selection.expects_header()
        && named_label.is_none()
        && named_texts.is_none()
    {
        return Err(Error::in_file(layout.path(), "has no header row"));
    }
    let label = selection
        .label(candidate)?
        .or(named_label)
        .map_or_else(|| detect_label(candidate), Ok)?;
    let texts = selection
        .texts(candidate)?
        .or(named_texts)
        .map_or_else(|| detect_texts(candidate, label), Ok)?;
    let ids = match (label, texts) {
        (0, [3, 4]) => vec![1, 2],
        _ => layout
            .find_any(&["id", "pair_id", "idx", "index"])
            .into_iter()
            .collect(),
    };
    let columns = PairColumns {
        texts,
        label,
        ids,
        width: layout.header().map_or(candidate.width(), Row::len),
    };
    Ok(Fit {
        score: candidate.score(|row| columns.read(row, layout, 0).is_ok()),
        columns,
    })
}

impl Pairs {
    /// Reads a table with two sentences and a label on each row.
    pub fn read(lines: Lines) -> Result<Self> {
        Self::read_selected(lines, &Selection::default())
    }

    /// As [`read`](Self::read), with the layout and columns that the user chose.
    pub fn read_selected(lines: Lines, selection: &Selection) -> Result<Self> {
        let separators = vec![
            Separator::Tab,
            Separator::Comma,
            Separator::Semicolon,
            Separator::Bar,
        ];
        let choices = Choices {
            separators,
            line_breaks: LineBreaks::AllowedInQuotes,
            ..Choices::default()
        };
        let (mut reader, columns) =
            selection.open(lines, choices, |candidate| judge(candidate, selection))?;
        let layout = reader.layout().clone();
        let [first, second] = columns.texts.map(|column| layout.column_name(column));
        layout.announce(&format!(
            "sentences in {first} and {second}, labels in {}",
            layout.column_name(columns.label)
        ));
        let mut pairs = Vec::new();
        let mut incomplete_lines = Vec::new();
        while let Some(row) = reader.read_data()? {
            let pair = columns.read(row, &layout, pairs.len() + 1)?;
            if pair.sentences.iter().any(String::is_empty) {
                incomplete_lines.push(row.number);
            } else {
                pairs.push(pair);
            }
        }
        if let Some(line) = incomplete_lines.first() {
            let (path, count) = (layout.path().display(), incomplete_lines.len());
            log::warn!(
                "{path}:{line}: pairs with an empty sentence, which were left out: {count}, the first here"
            );
        }
        if pairs.is_empty() {
            return Err(Error::in_file(
                layout.path(),
                "holds no pairs; each is a row with a label and two sentences",
            ));
        }
        Ok(Self {
            path: layout.path().into(),
            pairs,
        })
    }
}

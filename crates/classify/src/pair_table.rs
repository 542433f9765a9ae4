//! Reads tables of sentence pairs, as MSRP, GLUE, PAWS and Quora lay them out.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Candidate, Choices, Fit, Layout, LineBreaks, Row, Selection, Separator};
use phrasemark_texts::internal::PAIR_NAMES;

use crate::pairs::{Pair, Pairs};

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
const ID_NAMES: &[&str] = &["id", "pair_id", "idx", "index"];

// An MSRP row has a label, two ids and two sentences.
const MSRP_WIDTH: usize = 5;
const MSRP_LABEL: usize = 0;
const MSRP_IDS: [usize; 2] = [1, 2];
const MSRP_TEXTS: [usize; 2] = [3, 4];

/// The columns of a table of pairs, counted from 0.
struct PairColumns {
    texts: [usize; 2],
    label: usize,
    ids: Vec<usize>,
    /// The number of columns.
    width: usize,
}

fn parse_label(cell: &str) -> Option<bool> {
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
        let label = row.cell(self.label);
        let Some(same) = parse_label(label) else {
            let problem = format!(
                "the label {} is neither 1 nor 0; mend the row",
                excerpt(label)
            );
            return Err(layout.error(row, problem));
        };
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
    let label_count = |column: usize| candidate.count(column, |cell| parse_label(cell).is_some());
    let highest = (0..candidate.width()).map(label_count).max().unwrap_or(0);
    if highest == 0 {
        let problem = "has no column of labels, such as 1 and 0; name one with --label-column";
        return Err(candidate.error(problem));
    }
    let best: Vec<usize> = (0..candidate.width())
        .filter(|column| label_count(*column) == highest)
        .collect();
    match best[..] {
        // In a very short file of MSRP's layout, an id can be 0 or 1 too.
        [MSRP_LABEL, .., last] if candidate.width() == MSRP_WIDTH && MSRP_IDS.contains(&last) => {
            Ok(MSRP_LABEL)
        }
        [first, second, ..] => Err(candidate.error(format!(
            "column {} and column {} could both be the labels; choose with --label-column",
            first + 1,
            second + 1
        ))),
        _ => Ok(best[0]),
    }
}

/// Whether a cell has a space or has no digit, unlike a typical id.
fn looks_like_text(cell: &str) -> bool {
    cell.contains(' ') || !cell.contains(|c: char| c.is_ascii_digit())
}

/// The two columns that hold neither labels nor ids.
fn detect_texts(candidate: &Candidate, label: usize) -> Result<[usize; 2]> {
    let is_filled = |column: usize| candidate.count(column, |cell| !cell.is_empty()) > 0;
    let mut columns: Vec<usize> = (0..candidate.width())
        .filter(|&column| column != label && is_filled(column))
        .collect();
    if columns.len() > 2 {
        let is_like_msrp = label == MSRP_LABEL
            && columns.last() == MSRP_TEXTS.last()
            && !candidate.mostly(MSRP_IDS[1], |cell| cell.contains(' '));
        if is_like_msrp {
            columns.drain(..columns.len() - 2);
        } else {
            columns.retain(|column| candidate.mostly(*column, looks_like_text));
        }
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

fn find_named_texts(layout: &Layout) -> Option<[usize; 2]> {
    PAIR_NAMES.iter().find_map(|[first, second]| {
        let first = layout.find_any(&[first])?;
        let second = layout.find_any(&[second])?;
        Some([first, second])
    })
}

/// Finds the columns in a candidate layout, and scores how well its rows fit them.
fn fit_columns(candidate: &Candidate, selection: &Selection) -> Result<Fit<PairColumns>> {
    let layout = candidate.layout;
    let named_label = layout.find_any(LABEL_NAMES);
    let named_texts = find_named_texts(layout);
    let has_known_name = named_label.is_some() || named_texts.is_some();
    if layout.header().is_some() && !selection.expects_header() && !has_known_name {
        return Err(Error::in_file(layout.path(), "has no header row"));
    }
    let label = match selection.label(candidate)?.or(named_label) {
        Some(label) => label,
        None => detect_label(candidate)?,
    };
    let texts = match selection.texts(candidate)?.or(named_texts) {
        Some(texts) => texts,
        None => detect_texts(candidate, label)?,
    };
    let ids = if label == MSRP_LABEL && texts == MSRP_TEXTS {
        MSRP_IDS.to_vec()
    } else {
        Vec::from_iter(layout.find_any(ID_NAMES))
    };
    let width = layout.header().map_or(candidate.width(), Row::len);
    let columns = PairColumns {
        texts,
        label,
        ids,
        width,
    };
    let score = candidate.score(|row| columns.read(row, layout, 0).is_ok());
    Ok(Fit { score, columns })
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
        let (mut reader, columns) = selection.open(lines, choices, |candidate| {
            fit_columns(candidate, selection)
        })?;
        let layout = reader.layout().clone();
        let [first, second] = columns.texts;
        layout.announce(&format!(
            "sentences in {} and {}, labels in {}",
            layout.column_name(first),
            layout.column_name(second),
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
            let path = layout.path().display();
            let count = incomplete_lines.len();
            log::warn!(
                "{path}:{line}: pairs with an empty sentence, which were left out: {count}, the \
                 first here"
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

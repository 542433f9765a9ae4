//! Reads tables of word pairs with ratings.

use phrasemark_io::{Error, Lines, Result, excerpt};
use phrasemark_table::{Candidate, Choices, Comments, Fit, Layout, Row, Selection, Separator};

use crate::RatedPairs;

/// Parts of the usual names of the ratings' column, the clearest first.
const RATING_NAMES: [&str; 9] = [
    "simlex", "mean", "human", "gold", "score", "sim", "rat", "rel", "value",
];
const FIRST_WORD_NAMES: &[&str] = &["word1", "w1", "term1", "word_a"];
const SECOND_WORD_NAMES: &[&str] = &["word2", "w2", "term2", "word_b"];

/// Which column is which, counted from 0.
struct RatingColumns {
    words: [usize; 2],
    rating: usize,
    width: usize,
}

/// A comma within a cell is a decimal comma.
fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

impl RatingColumns {
    fn read(&self, row: &Row, layout: &Layout) -> Result<([String; 2], f64)> {
        let words = self.words.map(|column| row.cell(column).to_owned());
        // With spaces for a separator, a short row's cells may have moved.
        let fits = row.filled_len() <= self.width
            && (row.len() == self.width || *layout.separator() != Separator::Spaces);
        match number(row.cell(self.rating)) {
            Some(rating) if fits && words.iter().all(|word| !word.is_empty()) => {
                Ok((words, rating))
            }
            _ => {
                let (shown, width, rating) = (
                    excerpt(&row.text),
                    self.width,
                    layout.column_name(self.rating),
                );
                Err(layout.error(
                    row,
                    format!("{shown} is not two words and a number in {rating}, of {width} columns; mend the row"),
                ))
            }
        }
    }
}

fn judge(candidate: &Candidate, selection: &Selection) -> Result<Fit<RatingColumns>> {
    let layout = candidate.layout;
    let width = candidate.width();
    let is_numeric = |column: &usize| candidate.mostly(*column, |cell| number(cell).is_some());
    let is_filled = |column: &usize| candidate.mostly(*column, |cell| !cell.is_empty());
    let named_words = layout
        .find_any(FIRST_WORD_NAMES)
        .zip(layout.find_any(SECOND_WORD_NAMES))
        .map(<[usize; 2]>::from);
    let mut text_columns = (0..width).filter(|column| is_filled(column) && !is_numeric(column));
    let detected_words = text_columns
        .next()
        .zip(text_columns.next())
        .map(<[usize; 2]>::from);
    let words = selection
        .texts(candidate)?
        .or(named_words)
        .or(detected_words)
        .unwrap_or([0, 1]);

    let numbers: Vec<usize> = (0..width)
        .filter(|column| !words.contains(column) && is_numeric(column))
        .collect();
    let name_of = |column: usize| {
        layout
            .header()
            .map_or(String::new(), |header| header.cell(column).to_lowercase())
    };
    let named = RATING_NAMES.iter().find_map(|part| {
        numbers
            .iter()
            .find(|column| name_of(**column).contains(part))
    });
    // The mean comes before each rater's score, and an id before the words.
    let first_after_words = numbers.iter().find(|column| **column > words[1]);
    let rating = selection
        .label(candidate)?
        .or(named.or(first_after_words).or(numbers.last()).copied());
    let rating = rating
        .filter(|_| width >= 3)
        .ok_or_else(|| candidate.error("has no two words and a rating; give those on each line"))?;

    if layout.header().is_some()
        && !selection.expects_header()
        && named.is_none()
        && named_words.is_none()
    {
        return Err(Error::in_file(layout.path(), "has no header row"));
    }
    let is_integer = |column: usize| {
        candidate
            .data()
            .all(|row| row.cell(column).parse::<i64>().is_ok())
    };
    let may_have_decimal_commas =
        *layout.separator() == Separator::Comma && layout.header().is_none() && rating + 2 == width;
    if may_have_decimal_commas
        && selection.label_column.is_none()
        && is_integer(rating)
        && is_integer(rating + 1)
    {
        return Err(candidate.error(format!(
            "its last two columns could be two ratings, or one with a decimal comma; pass --label-column {}, or write \
             decimals with a point",
            rating + 1
        )));
    }
    let columns = RatingColumns {
        words,
        rating,
        width,
    };
    Ok(Fit {
        score: candidate.score(|row| columns.read(row, layout).is_ok()),
        columns,
    })
}

impl RatedPairs {
    /// Reads a table with two words and a rating on each row. `#` starts a comment.
    pub fn read(lines: Lines) -> Result<Self> {
        Self::read_selected(lines, &Selection::default())
    }

    /// As [`read`](Self::read), with the layout and columns that the user chose.
    pub fn read_selected(lines: Lines, selection: &Selection) -> Result<Self> {
        let choices = Choices {
            comments: vec![Comments::Hash],
            ..Choices::default()
        };
        let (mut reader, columns) =
            selection.open(lines, choices, |candidate| judge(candidate, selection))?;
        let layout = reader.layout().clone();
        let [first, second] = columns.words.map(|column| layout.column_name(column));
        layout.announce(&format!(
            "words in {first} and {second}, ratings in {}",
            layout.column_name(columns.rating)
        ));
        let mut pairs = Vec::new();
        while let Some(row) = reader.read_data()? {
            pairs.push(columns.read(row, &layout)?);
        }
        if pairs.is_empty() {
            return Err(Error::in_file(
                layout.path(),
                "holds no pairs; each is a line with two words and a rating",
            ));
        }
        Ok(Self { pairs })
    }
}

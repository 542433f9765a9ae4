//! Reads tables of word pairs with ratings.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};
use phrasemark_table::{Candidate, Choices, Comments, Fit, Layout, Row, Selection, Separator};

use crate::similarity::RatedPairs;

/// Parts of the usual names of the ratings' column, the clearest first.
const RATING_NAMES: [&str; 9] = [
    "simlex", "mean", "human", "gold", "score", "sim", "rat", "rel", "value",
];
const FIRST_WORD_NAMES: &[&str] = &["word1", "w1", "term1", "word_a"];
const SECOND_WORD_NAMES: &[&str] = &["word2", "w2", "term2", "word_b"];

/// The columns of a table of ratings, counted from 0.
struct RatingColumns {
    words: [usize; 2],
    rating: usize,
    /// The number of columns.
    width: usize,
}

/// Parses a finite number. A comma within a cell is a decimal comma.
fn parse_number(cell: &str) -> Option<f64> {
    let number: f64 = cell.replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

impl RatingColumns {
    fn read(&self, row: &Row, layout: &Layout) -> Result<([String; 2], f64)> {
        let words = self.words.map(|column| row.cell(column).to_owned());
        let has_words = words.iter().all(|word| !word.is_empty());
        let is_too_long = row.filled_len() > self.width;
        // With spaces for a separator, an empty cell leaves no trace, and shifts the cells after
        // it.
        let may_be_shifted = row.len() != self.width && *layout.separator() == Separator::Spaces;
        if let Some(rating) = parse_number(row.cell(self.rating))
            && has_words
            && !is_too_long
            && !may_be_shifted
        {
            return Ok((words, rating));
        }
        let problem = format!(
            "{} is not two words and a number in {}, of {} columns; mend the row",
            excerpt(&row.text),
            layout.column_name(self.rating),
            self.width
        );
        Err(layout.error(row, problem))
    }
}

/// Finds the columns in a candidate layout, and scores how well its rows fit them.
fn fit_columns(candidate: &Candidate, selection: &Selection) -> Result<Fit<RatingColumns>> {
    let layout = candidate.layout;
    let width = candidate.width();
    let named_words = find_named_words(layout);
    let words = match selection.texts(candidate)?.or(named_words) {
        Some(words) => words,
        None => detect_words(candidate),
    };

    let numeric: Vec<usize> = (0..width)
        .filter(|column| !words.contains(column) && is_numeric(candidate, *column))
        .collect();
    let named_rating = find_named_rating(layout, &numeric);
    // The mean comes before each rater's score, and an id before the words.
    let first_after_words = numeric.iter().find(|column| **column > words[1]);
    let detected_rating = first_after_words.or(numeric.last()).copied();
    let rating = match selection
        .label(candidate)?
        .or(named_rating)
        .or(detected_rating)
    {
        Some(rating) if width >= 3 => rating,
        _ => return Err(candidate.error("has no two words and a rating; give those on each line")),
    };

    let has_known_name = named_rating.is_some() || named_words.is_some();
    if layout.header().is_some() && !selection.expects_header() && !has_known_name {
        return Err(Error::in_file(layout.path(), "has no header row"));
    }
    if selection.label_column.is_none() && may_have_decimal_comma(candidate, rating) {
        return Err(candidate.error(format!(
            "its last two columns could be two ratings, or one with a decimal comma; pass \
             --label-column {}, or write decimals with a point",
            rating + 1
        )));
    }
    let columns = RatingColumns {
        words,
        rating,
        width,
    };
    let score = candidate.score(|row| columns.read(row, layout).is_ok());
    Ok(Fit { score, columns })
}

fn is_numeric(candidate: &Candidate, column: usize) -> bool {
    candidate.mostly(column, |cell| parse_number(cell).is_some())
}

fn find_named_words(layout: &Layout) -> Option<[usize; 2]> {
    let first = layout.find_any(FIRST_WORD_NAMES)?;
    let second = layout.find_any(SECOND_WORD_NAMES)?;
    Some([first, second])
}

/// The first two columns that hold text, or else the first two columns.
fn detect_words(candidate: &Candidate) -> [usize; 2] {
    let is_text = |column: &usize| {
        candidate.mostly(*column, |cell| !cell.is_empty()) && !is_numeric(candidate, *column)
    };
    let text_columns: Vec<usize> = (0..candidate.width()).filter(is_text).take(2).collect();
    text_columns.try_into().unwrap_or([0, 1])
}

/// The one of the `numeric` columns whose name most clearly says that it holds ratings.
fn find_named_rating(layout: &Layout, numeric: &[usize]) -> Option<usize> {
    let header = layout.header()?;
    for part in RATING_NAMES {
        for &column in numeric {
            if header.cell(column).to_lowercase().contains(part) {
                return Some(column);
            }
        }
    }
    None
}

/// Whether the rating and the last column could be the two halves of a number such as `7,5`.
fn may_have_decimal_comma(candidate: &Candidate, rating: usize) -> bool {
    let layout = candidate.layout;
    let holds_integers = |column: usize| {
        candidate
            .data()
            .all(|row| row.cell(column).parse::<i64>().is_ok())
    };
    *layout.separator() == Separator::Comma
        && layout.header().is_none()
        && rating + 2 == candidate.width()
        && holds_integers(rating)
        && holds_integers(rating + 1)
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
        let (mut reader, columns) = selection.open(lines, choices, |candidate| {
            fit_columns(candidate, selection)
        })?;
        let layout = reader.layout().clone();
        let [first, second] = columns.words;
        layout.announce(&format!(
            "words in {} and {}, ratings in {}",
            layout.column_name(first),
            layout.column_name(second),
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

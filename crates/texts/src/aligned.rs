//! Lines predictions up with their gold labels.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Lines, Result};

use crate::cells::{NONE, is_number};
use crate::lines::coarse_class;
use crate::options::ReadOptions;
use crate::reader::Reader;
use crate::set::{Counted, Example, LabelledTexts, read_wanted};
use crate::wanted::{Need, Split, Wanted};

/// Reads a file of predictions that goes with `gold`. Its layout is its own, and is detected.
pub fn read_answers(
    lines: Lines,
    options: &ReadOptions,
    gold: &LabelledTexts,
) -> Result<LabelledTexts> {
    let options = ReadOptions {
        predicted_column: options.predicted_column.clone(),
        whole_labels: options.whole_labels,
        ..ReadOptions::default()
    };
    let wanted = Wanted {
        need: Need::Predicted,
        split: Split::Test,
        ..gold.wanted_of_others()
    };
    read_wanted(lines, &options, &wanted)
}

/// Reads a file that has both kinds of label, and returns the gold ones and then the predicted ones.
pub fn read_both(lines: Lines, options: &ReadOptions) -> Result<[LabelledTexts; 2]> {
    let wanted = Wanted {
        need: Need::Both,
        split: Split::Test,
        ..Wanted::default()
    };
    let mut reader = Reader::new(lines, options, &wanted)?;
    let mut sets = [(); 2].map(|()| LabelledTexts::new(reader.path(), Vec::new()));
    while let Some(record) = reader.read()? {
        for (set, labels) in sets.iter_mut().zip([record.labels, record.predicted]) {
            set.examples.push(Example {
                labels,
                line: record.line,
                ..Example::default()
            });
        }
    }
    Ok(sets)
}

/// The predicted labels of each gold example, spelt as the gold file spells them. It is an error if
/// the two differ in their length, or in any text or id that both have.
pub fn align(gold: &LabelledTexts, predicted: &LabelledTexts) -> Result<Vec<Vec<String>>> {
    check_rows(gold, predicted)?;
    let known = gold.labels();
    let is_known = |label: &str| {
        known
            .binary_search_by(|known| known.as_str().cmp(label))
            .is_ok()
    };
    let mut foreign = Counted::default();
    let mut answers = Vec::with_capacity(predicted.examples.len());
    for example in &predicted.examples {
        let mut labels = Vec::new();
        for label in &example.labels {
            // pandas writes whole numbers as `1.0` once a column has a gap.
            let whole = label.strip_suffix(".0").filter(|number| is_number(number));
            let mut spellings = [Some(label.as_str()), whole, coarse_class(label)]
                .into_iter()
                .flatten();
            match spellings.find(|spelling| is_known(spelling)) {
                Some(spelling) => labels.push(spelling.to_owned()),
                None if label == NONE => {}
                None => labels.push(label.clone()),
            }
        }
        if labels.iter().any(|label| !is_known(label)) {
            foreign.add(example.line);
        }
        labels.sort();
        answers.push(labels);
    }
    if foreign.count as usize == answers.len()
        && let Some(first) = predicted.examples.first()
    {
        let problem = format!(
            "none of its labels, such as {}, is in {}; spell them alike, or name the column with --pred-column",
            excerpt(&first.labels.join(", ")),
            gold.path.display()
        );
        return Err(Error::at_line(&predicted.path, first.line, problem));
    }
    foreign.warn(
        &predicted.path,
        "predictions of a label that no gold row has, which count as wrong",
    );
    Ok(answers)
}

fn check_rows(gold: &LabelledTexts, predicted: &LabelledTexts) -> Result<()> {
    const REMEDY: &str = "give one prediction for each gold row, in the same order";
    let gold_path = gold.path.display();
    for (expected, found) in gold.examples.iter().zip(&predicted.examples) {
        if let Some([ours, theirs]) = difference(found, expected) {
            let problem = format!(
                "has {ours} where {gold_path}:{} has {theirs}; {REMEDY}",
                expected.line
            );
            return Err(Error::at_line(&predicted.path, found.line, problem));
        }
    }
    let rows = gold.examples.len();
    if let Some(extra) = predicted.examples.get(rows) {
        let problem = format!("goes on after the {rows} rows of {gold_path}; {REMEDY}");
        return Err(Error::at_line(&predicted.path, extra.line, problem));
    }
    let found = predicted.examples.len();
    if let Some(missing) = gold.examples.get(found) {
        let problem = format!(
            "has no prediction for {gold_path}:{}, since it ends after {found} rows of {rows}; {REMEDY}",
            missing.line
        );
        let line = predicted.examples.last().map_or(0, |last| last.line) + 1;
        return Err(Error::at_line(&predicted.path, line, problem));
    }
    Ok(())
}

/// The ids or texts in which two rows differ. A text may have been tokenised or put in lower case.
fn difference(a: &Example, b: &Example) -> Option<[String; 2]> {
    if let (Some(a), Some(b)) = (&a.id, &b.id)
        && a != b
    {
        return Some([a, b].map(|id| format!("the id {}", excerpt(id))));
    }
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
    }
    let mut pairs = a
        .texts
        .iter()
        .zip(&b.texts)
        .filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let (a_text, b_text) = pairs.find(|(a, b)| !letters(a).eq(letters(b)))?;
    (a.texts.len() == b.texts.len()).then(|| [excerpt(a_text), excerpt(b_text)])
}

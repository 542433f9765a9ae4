//! The file that is saved beside the lexicon model's vectors.
//!
//! Format 1 is tab-separated: a line with the version and the number of phrases, a line of column
//! names, and then for each phrase its two words, its counts c1 to c5, and its kind.
//! There the kind follows from the counts. Format 2, for a filtered lexicon, may give any kind.

use std::collections::BTreeMap;
use std::path::Path;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Input, Lines, Result};

use super::phrase::{DistanceCounts, Kind, MAX_DISTANCE, Phrase, Usage};

const MAGIC: &str = "phrasemark-lexicon";
const COLUMNS: &str = "first\tsecond\tc1\tc2\tc3\tc4\tc5\tkind";
const PAPER_FORMAT: &str = "1";
const FILTERED_FORMAT: &str = "2";
const REMEDY: &str = "restore the file, or train the lexicon model again";

pub(super) fn is_at(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let input = Input::open(path).and_then(Input::into_text);
    input.is_ok_and(|input| input.head().starts_with(MAGIC.as_bytes()))
}

/// The file's text, in the oldest format that can hold it.
pub(super) fn to_text(phrases: &BTreeMap<Phrase, Usage>) -> String {
    let format = if phrases.values().all(|usage| usage.follows_paper()) {
        PAPER_FORMAT
    } else {
        FILTERED_FORMAT
    };
    let mut text = format!("{MAGIC}\t{format}\t{}\n{COLUMNS}\n", phrases.len());
    for (Phrase { first, second }, usage) in phrases {
        let counts = usage.counts.map(|count| count.to_string()).join("\t");
        let kind = usage.kind.name();
        text += &format!("{first}\t{second}\t{counts}\t{kind}\n");
    }
    text
}

pub(super) fn read(mut lines: Lines) -> Result<BTreeMap<Phrase, Usage>> {
    let mut promised_count = None;
    let mut is_filtered = false;
    let mut phrases = BTreeMap::new();
    while let Some(line) = lines.read()? {
        let malformed = || {
            let text = excerpt(line.text);
            line.error(format!("{text} is not a line of a saved lexicon; {REMEDY}"))
        };
        let fields: Vec<&str> = line.text.split_ascii_whitespace().collect();
        match fields[..] {
            // A blank line, or the names of the columns.
            [] | [_, _, "c1", ..] => {}
            [MAGIC, format @ (PAPER_FORMAT | FILTERED_FORMAT), count] => {
                promised_count = count.parse().ok();
                is_filtered = format == FILTERED_FORMAT;
            }
            [MAGIC, format, ..] => {
                return Err(line.error(format!(
                    "has format {format}, and this release reads {FILTERED_FORMAT}; upgrade \
                     phrasemark"
                )));
            }
            [first, second, ref counts @ .., kind] => {
                let usage = parse_usage(counts, kind).ok_or_else(malformed)?;
                if !is_filtered && !usage.follows_paper() {
                    return Err(malformed());
                }
                phrases.insert(Phrase::new(first, second), usage);
            }
            _ => return Err(malformed()),
        }
    }
    if promised_count != Some(phrases.len()) {
        let problem = format!(
            "holds {} phrases, which its first line does not promise; {REMEDY}",
            phrases.len()
        );
        return Err(Error::in_file(lines.path(), problem));
    }
    Ok(phrases)
}

fn parse_usage(count_fields: &[&str], kind: &str) -> Option<Usage> {
    if count_fields.len() != MAX_DISTANCE {
        return None;
    }
    let mut counts = DistanceCounts::default();
    for (count, field) in counts.iter_mut().zip(count_fields) {
        *count = field.parse().ok()?;
    }
    let kind = Kind::from_name(kind)?;
    Some(Usage { counts, kind })
}

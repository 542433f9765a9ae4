//! A sentence on each line, with each tag joined to its token: `Ada|NNP|B-PER left|VBD|O`, or
//! `Ada/PERSON left/O`.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Line, Result};
use phrasemark_table::Sample;

use super::document::{Document, Labels};
use crate::notation::{is_clear_tag, parse_tags};
use crate::request::{Request, Wanted};

const JOINERS: [char; 2] = ['|', '/'];

/// The mark between a token and its tag, if most lines of a sample have one in every word.
pub(crate) fn detect_joiner(sample: &Sample) -> Option<char> {
    let trimmed = sample.lines().map(|line| line.text.trim());
    let lines: Vec<&str> = trimmed.filter(|line| !line.is_empty()).collect();
    JOINERS
        .into_iter()
        .find(|joiner| uses_joiner(&lines, *joiner))
}

fn uses_joiner(lines: &[&str], joiner: char) -> bool {
    let is_joined = |word: &str| word.len() > 2 && word.contains(joiner);
    let ends_in_tag = |word: &str| word.rsplit(joiner).next().is_some_and(is_clear_tag);
    let mut joined_lines = 0;
    let mut has_tagged_sentence = false;
    for line in lines {
        if line.split_ascii_whitespace().all(is_joined) {
            joined_lines += 1;
            let has_several_words = line.contains([' ', '\t']);
            has_tagged_sentence |=
                has_several_words && line.split_ascii_whitespace().any(ends_in_tag);
        }
    }
    has_tagged_sentence && 2 * joined_lines >= lines.len()
}

pub(super) fn read(line: Line, joiner: char, request: &Request) -> Result<Document> {
    let words: Vec<&str> = line.text.split_ascii_whitespace().collect();
    let count_joiners = |word: &&str| word.matches(joiner).count();
    let needed = request.wanted.tags_per_token();
    if let Some(word) = words.iter().find(|word| count_joiners(word) < needed) {
        let tags = format!("{joiner}TAG").repeat(needed);
        return Err(line.error(format!(
            "{} is not written as `word{tags}`; mend it, or remove it if it is a title",
            excerpt(word)
        )));
    }

    // A token may hold the joiner too, so the fields are counted from the end.
    let tag_fields = words.iter().map(count_joiners).min().unwrap_or(0);
    let field = |from_end: usize| -> Vec<&str> {
        words
            .iter()
            .filter_map(|word| word.rsplitn(tag_fields + 1, joiner).nth(from_end))
            .collect()
    };
    let labels = |from_end: usize| match parse_tags(&field(from_end), &request.columns.tag_names) {
        Ok(tags) => Ok(Labels::Tags(tags)),
        Err(problem) => Err(line.error(problem)),
    };

    let mut tokens = Vec::new();
    for token in field(tag_fields) {
        // A word such as `|O` has the joiner itself as its token.
        tokens.push(if token.is_empty() {
            joiner.into()
        } else {
            token.into()
        });
    }
    let mut document = Document::of_tokens(&tokens);
    document.path = line.path.into();
    document.line = line.number;
    if request.wanted == Wanted::Both {
        document.gold = Some(labels(1)?);
        document.predicted = Some(labels(0)?);
    } else {
        document.gold = Some(labels(0)?);
    }
    Ok(document)
}

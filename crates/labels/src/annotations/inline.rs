//! A sentence on each line, with each tag joined to its token: `Ada|NNP|B-PER left|VBD|O`, or `Ada/PERSON left/O`.

use phrasemark_io::{Line, Result, excerpt};
use phrasemark_table::Sample;

use super::document::{Document, Labels};
use crate::notation::is_clear_tag;
use crate::rows::Request;
use crate::tagged::Wanted;
use crate::tags::{Tag, parse_all};

/// The mark between a token and its tag, if most lines of a sample have one in every word.
pub(crate) fn detect_joiner(sample: &Sample) -> Option<char> {
    let lines: Vec<&str> = sample
        .lines()
        .map(|line| line.text.trim())
        .filter(|line| !line.is_empty())
        .collect();
    ['|', '/'].into_iter().find(|joiner| {
        let is_joined = |line: &&str| {
            line.split_ascii_whitespace()
                .all(|word| word.len() > 2 && word.contains(*joiner))
        };
        let joined: Vec<&str> = lines.iter().copied().filter(is_joined).collect();
        let ends_in_tag = |word: &str| word.rsplit(*joiner).next().is_some_and(is_clear_tag);
        let is_sentence = |line: &&str| {
            line.contains([' ', '\t']) && line.split_ascii_whitespace().any(ends_in_tag)
        };
        2 * joined.len() >= lines.len() && joined.iter().any(is_sentence)
    })
}

pub(super) fn read(line: Line, joiner: char, request: &Request) -> Result<Document> {
    let words: Vec<&str> = line.text.split_ascii_whitespace().collect();
    // A token may hold the joiner too, so the fields are counted from the end.
    let fields = words
        .iter()
        .map(|word| word.matches(joiner).count())
        .min()
        .unwrap_or(0);
    let needed = if request.wanted == Wanted::Both { 2 } else { 1 };
    if let Some(word) = words
        .iter()
        .find(|word| word.matches(joiner).count() < needed)
    {
        let shape = format!("word{}", format!("{joiner}TAG").repeat(needed));
        return Err(line.error(format!(
            "{} is not written as `{shape}`; mend it, or remove it if it is a title",
            excerpt(word)
        )));
    }
    let field = |from_end: usize| {
        words
            .iter()
            .filter_map(move |word| word.rsplitn(fields + 1, joiner).nth(from_end))
    };
    let tags = |from_end: usize| -> Result<Vec<Tag>> {
        parse_all(
            &field(from_end).collect::<Vec<_>>(),
            &request.columns.tag_names,
        )
        .map_err(|problem| line.error(problem))
    };
    let tokens: Vec<String> = field(fields)
        .map(|token| {
            if token.is_empty() {
                joiner.into()
            } else {
                token.into()
            }
        })
        .collect();
    let mut document = Document {
        path: line.path.into(),
        line: line.number,
        ..Document::of_tokens(&tokens)
    };
    document.gold = Some(Labels::Tags(tags(needed - 1)?));
    if request.wanted == Wanted::Both {
        document.predicted = Some(Labels::Tags(tags(0)?));
    }
    Ok(document)
}

//! The lines of one file. A `#begin document` line tells CoNLL-2012 from CoNLL-U.

use std::path::Path;

use phrasemark_corpus::MentionNotation;
use phrasemark_io::{Error, Line, Lines, Result, excerpt};

use super::Document;
use super::brackets::{Brackets, Node};

#[derive(Default)]
struct Parser {
    documents: Vec<Document>,
    current: Document,
    notation: MentionNotation,
    brackets: Brackets,
    /// The line of the `#begin document` that has not yet ended.
    begun: Option<u64>,
}

pub(super) fn parse(mut lines: Lines) -> Result<Vec<Document>> {
    let mut parser = Parser::default();
    parser.current.name = lines
        .path()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into();
    while let Some(line) = lines.read()? {
        parser.line(line)?;
    }
    if let Some(line) = parser.begun {
        return Err(Error::at_line(
            lines.path(),
            line,
            "this document has no `#end document`; the file may be truncated",
        ));
    }
    parser.end_document(lines.path());
    Ok(parser.documents)
}

impl Parser {
    fn line(&mut self, line: Line) -> Result<()> {
        let text = line.text.trim();
        let comment = text.strip_prefix('#').map(str::trim_start);
        if let Some(title) = comment.and_then(|comment| comment.strip_prefix("begin document")) {
            self.end_document(line.path);
            let (name, part) = title.split_once("; part").unwrap_or((title, ""));
            (self.current.name, self.current.part) = (
                name.trim_matches([' ', '(', ')', ';']).into(),
                part.trim().into(),
            );
            self.begun = Some(line.number);
        } else if let Some(title) = comment.and_then(|comment| comment.strip_prefix("newdoc")) {
            self.end_document(line.path);
            self.current.name = title.split_once('=').map_or_else(
                || format!("{}:{}", line.path.display(), line.number),
                |(_, id)| id.trim().into(),
            );
        } else if comment.is_some_and(|comment| comment.starts_with("end document")) {
            self.end_document(line.path);
            self.begun = None;
        } else if let Some(comment) = comment {
            self.notation.read_comment(comment);
        } else if !text.is_empty() && (text != "null" || self.begun.is_some()) {
            // WikiCoref has a stray `null` between documents.
            self.token(line)?;
        }
        Ok(())
    }

    fn token(&mut self, line: Line) -> Result<()> {
        // LitBank's last column is often empty, so a line with tabs is not trimmed.
        let fields: Vec<&str> = if line.text.contains('\t') {
            line.text.split('\t').collect()
        } else {
            line.text.split_whitespace().collect()
        };
        let (word, marks) = match fields[..] {
            [_, _, _, word, .., last] if self.begun.is_some() => {
                // A stray tab after the marks must not hide them.
                let marked = |cell: &&&str| {
                    cell.contains(['(', ')'])
                        && cell
                            .chars()
                            .all(|c| c.is_ascii_digit() || "()|".contains(c))
                };
                (
                    word,
                    *fields[4..]
                        .iter()
                        .rfind(|cell| !cell.trim().is_empty())
                        .filter(marked)
                        .unwrap_or(&last),
                )
            }
            [id, word, _, _, _, _, _, _, _, other, ..]
                if self.begun.is_none()
                    && id
                        .trim()
                        .split(['-', '.'])
                        .all(|number| number.parse::<u32>().is_ok()) =>
            {
                // A range numbers a contraction, whose words have lines of their own.
                if id.contains('-') {
                    return Ok(());
                }
                (
                    word,
                    other
                        .split('|')
                        .find_map(|field| field.strip_prefix("Entity="))
                        .unwrap_or_default(),
                )
            }
            _ => {
                let wanted = if self.begun.is_some() {
                    "the five or more columns of CoNLL-2012"
                } else {
                    "the ten columns of CoNLL-U, and no `#begin document` came before it"
                };
                return Err(line.error(format!(
                    "{} lacks {wanted}; mend or remove the line",
                    excerpt(line.text)
                )));
            }
        };
        let Some(marks) = self.notation.marks(marks.trim()) else {
            return Err(line.error(format!(
                "{} is not a list of mention marks such as `(1|2)`; check the last column",
                excerpt(marks.trim())
            )));
        };
        let word = unescape(word.trim());
        // A decimal numbers an empty node, which stands for a word that the text leaves out.
        let is_empty_node = self.begun.is_none() && fields[0].contains('.');
        let start = self.current.tokens.len();
        if !is_empty_node {
            self.current.tokens.push(word.into());
        }
        let node = Node {
            tokens: start..self.current.tokens.len(),
            word,
            line,
        };
        for mark in marks {
            self.brackets.add(mark, &node, &mut self.current);
        }
        Ok(())
    }

    fn end_document(&mut self, path: &Path) {
        std::mem::take(&mut self.brackets).finish(path, &mut self.current);
        if !self.current.tokens.is_empty() {
            self.documents.push(std::mem::take(&mut self.current));
        }
    }
}

/// Undoes the Penn Treebank's spellings, which OntoNotes keeps.
fn unescape(word: &str) -> &str {
    match word {
        "-LRB-" => "(",
        "-RRB-" => ")",
        "-LSB-" => "[",
        "-RSB-" => "]",
        "-LCB-" => "{",
        "-RCB-" => "}",
        "``" | "''" => "\"",
        "/." | "/?" | "/-" => &word[1..],
        _ => word,
    }
}

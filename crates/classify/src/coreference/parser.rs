//! Parses one file into documents. Rows after a `#begin document` are CoNLL-2012, and others
//! CoNLL-U.

use std::path::Path;

use phrasemark_corpus::internal::MentionNotation;
use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Line, Lines, Result};

use super::brackets::{Brackets, Node};
use super::document::Document;
use super::row::{TokenRow, parse_conll_2012, parse_conll_u};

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
    let file_name = lines.path().file_name().unwrap_or_default();
    parser.current.name = file_name.to_string_lossy().into();
    while let Some(line) = lines.read()? {
        parser.read_line(line)?;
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
    fn read_line(&mut self, line: Line) -> Result<()> {
        let text = line.text.trim();
        if let Some(comment) = text.strip_prefix('#') {
            self.read_comment(comment.trim_start(), line);
            return Ok(());
        }
        if text.is_empty() {
            return Ok(());
        }
        if self.begun.is_some() {
            return self.add_token(parse_conll_2012(line)?, line);
        }
        // WikiCoref has a stray `null` between documents.
        if text == "null" {
            return Ok(());
        }
        match parse_conll_u(line)? {
            Some(row) => self.add_token(row, line),
            None => Ok(()),
        }
    }

    fn read_comment(&mut self, comment: &str, line: Line) {
        if let Some(title) = comment.strip_prefix("begin document") {
            self.end_document(line.path);
            let (name, part) = title.split_once("; part").unwrap_or((title, ""));
            self.current.name = name.trim_matches([' ', '(', ')', ';']).into();
            self.current.part = part.trim().into();
            self.begun = Some(line.number);
        } else if let Some(title) = comment.strip_prefix("newdoc") {
            self.end_document(line.path);
            self.current.name = match title.split_once('=') {
                Some((_, id)) => id.trim().into(),
                None => format!("{}:{}", line.path.display(), line.number),
            };
        } else if comment.starts_with("end document") {
            self.end_document(line.path);
            self.begun = None;
        } else {
            self.notation.read_comment(comment);
        }
    }

    fn add_token(&mut self, row: TokenRow, line: Line) -> Result<()> {
        let Some(marks) = self.notation.marks(row.marks) else {
            return Err(line.error(format!(
                "{} is not a list of mention marks such as `(1|2)`; check the last column",
                excerpt(row.marks)
            )));
        };
        let start = self.current.tokens.len();
        if !row.is_empty_node {
            self.current.tokens.push(row.word.into());
        }
        let node = Node {
            tokens: start..self.current.tokens.len(),
            word: row.word,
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

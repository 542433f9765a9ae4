//! The lines of one file. A `#begin document` line tells CoNLL-2012 from CoNLL-U.

use std::collections::BTreeMap;
use std::path::Path;

use phrasemark_io::{Error, Line, Lines, Result, excerpt};

use super::Document;

#[derive(Default)]
struct Parser {
    documents: Vec<Document>,
    current: Document,
    /// For each chain, the token and the line of each mention that is still open.
    open: BTreeMap<String, Vec<(usize, u64)>>,
    /// The line of the `#begin document` that has not yet ended.
    begun: Option<u64>,
}

pub(super) fn parse(mut lines: Lines) -> Result<Vec<Document>> {
    let mut parser = Parser::default();
    parser.current.name = lines.path().file_name().unwrap_or_default().to_string_lossy().into();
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
            (self.current.name, self.current.part) =
                (name.trim_matches([' ', '(', ')', ';']).into(), part.trim().into());
            self.begun = Some(line.number);
        } else if let Some(title) = comment.and_then(|comment| comment.strip_prefix("newdoc")) {
            self.end_document(line.path);
            self.current.name = title
                .split_once('=')
                .map_or_else(|| format!("{}:{}", line.path.display(), line.number), |(_, id)| id.trim().into());
        } else if comment.is_some_and(|comment| comment.starts_with("end document")) {
            self.end_document(line.path);
            self.begun = None;
        } else if comment.is_none() && !text.is_empty() && (text != "null" || self.begun.is_some()) {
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
                    cell.contains(['(', ')']) && cell.chars().all(|c| c.is_ascii_digit() || "()|".contains(c))
                };
                (word, *fields[4..].iter().rfind(|cell| !cell.trim().is_empty()).filter(marked).unwrap_or(&last))
            }
            // Ranges and decimals number contractions and ellipses, whose words have lines of their own.
            [id, ..]
                if self.begun.is_none()
                    && fields.len() >= 10
                    && id.contains(['-', '.'])
                    && id.starts_with(char::is_numeric) =>
            {
                return Ok(());
            }
            [id, word, _, _, _, _, _, _, _, other, ..] if self.begun.is_none() && id.trim().parse::<u32>().is_ok() => {
                (word, other.split('|').find_map(|field| field.strip_prefix("Entity=")).unwrap_or_default())
            }
            _ => {
                let wanted = if self.begun.is_some() {
                    "the five or more columns of CoNLL-2012"
                } else {
                    "the ten columns of CoNLL-U, and no `#begin document` came before it"
                };
                return Err(line.error(format!("{} lacks {wanted}; mend or remove the line", excerpt(line.text))));
            }
        };
        self.marks(marks.trim(), line)?;
        self.current.tokens.push(unescape(word.trim()).into());
        Ok(())
    }

    /// Reads marks such as `(1|(2)` or `(1(2)`, for the token that comes next.
    fn marks(&mut self, marks: &str, line: Line) -> Result<()> {
        let (at, mut rest) = (self.current.tokens.len(), if matches!(marks, "-" | "_") { "" } else { marks });
        while !rest.is_empty() {
            let (opens, body) = rest.strip_prefix('(').map_or((false, rest), |body| (true, body));
            let (label, after) = body.split_at(body.find(['(', ')', '|']).unwrap_or(body.len()));
            // CoNLL-U may put a mention's attributes after its chain, as in `(1-person-new`.
            let (chain, closes) = (label.split('-').next().unwrap_or_default(), after.starts_with(')'));
            if !(opens || closes) || !chain.ends_with(|c: char| c.is_ascii_digit() || c == ']') {
                return Err(line.error(format!(
                    "{} is not a list of mention marks such as `(1|2)`; check the last column",
                    excerpt(marks)
                )));
            }
            rest = after[usize::from(closes)..].trim_start_matches('|');
            let open = self.open.entry(chain.into()).or_default();
            open.extend(opens.then_some((at, line.number)));
            match closes.then(|| open.pop()) {
                Some(Some((start, _))) if !self.current.chains.entry(chain.into()).or_default().insert((start, at)) => {
                    line.warn(format_args!("chain {chain} has this mention twice; it counts once"));
                }
                Some(None) => {
                    line.warn(format_args!("a mention of chain {chain} closes but never opened; it is left out"))
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn end_document(&mut self, path: &Path) {
        for (chain, starts) in std::mem::take(&mut self.open) {
            for (_, line) in starts {
                log::warn!(
                    "{}:{line}: a mention of chain {chain} opens but never closes; it is left out",
                    path.display()
                );
            }
        }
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

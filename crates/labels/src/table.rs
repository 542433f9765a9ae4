//! The rows of a CoNLL file: a token a line, and a blank line after each sentence.

use std::path::PathBuf;

use phrasemark_io::{Error, Line, Lines, Result, excerpt};

use crate::Columns;
use crate::columns::{Layout, is_marker};
use crate::tags::Tag;

/// The columns are told from this many lines, or from fewer if they are long.
const SAMPLE_LINES: usize = 2000;
const SAMPLE_BYTES: usize = 1 << 20;
const MAX_FIELD: usize = 10_000;

/// One sentence of a file with `TAGS` columns of tags.
pub(crate) struct Rows<const TAGS: usize> {
    pub tokens: Vec<String>,
    pub tags: [Vec<Tag>; TAGS],
    pub document: usize,
    pub line: u64,
}

pub(crate) struct Table<const TAGS: usize> {
    pub path: PathBuf,
    pub rows: Vec<Rows<TAGS>>,
    /// `-DOCSTART-` lines.
    pub markers: u64,
    in_sentence: bool,
    new_document: bool,
}

impl<const TAGS: usize> Table<TAGS> {
    /// `parse` reads one tag.
    pub fn read(mut lines: Lines, columns: &Columns, parse: &dyn Fn(&str) -> Option<Tag>) -> Result<Self> {
        let (path, mut first, mut bytes) = (lines.path().to_owned(), Vec::new(), 0);
        while first.len() < SAMPLE_LINES
            && bytes < SAMPLE_BYTES
            && let Some(line) = lines.read()?
        {
            bytes += line.text.len();
            first.push(line.text.to_owned());
        }
        let first: Vec<Line> = first.iter().zip(1..).map(|(text, number)| Line::new(text, number, &path)).collect();
        let layout = Layout::of(&first, columns, TAGS == 1)?;
        let mut table =
            Self { path: path.clone(), rows: Vec::new(), markers: 0, in_sentence: false, new_document: false };
        first.into_iter().try_for_each(|line| table.add(line, &layout, parse))?;
        while let Some(line) = lines.read()? {
            table.add(line, &layout, parse)?;
        }
        if table.rows.is_empty() {
            return Err(Error::in_file(path, "holds no tokens; a CoNLL file has a token and its tag on each line"));
        }
        Ok(table)
    }

    fn add(&mut self, line: Line, layout: &Layout, parse: &dyn Fn(&str) -> Option<Tag>) -> Result<()> {
        let fields = layout.split(line.text);
        let marker = fields.first().is_some_and(|token| is_marker(token));
        if layout.comments && line.text.starts_with('#') {
            self.new_document |= line.text.starts_with("# newdoc");
            return Ok(());
        } else if layout.header == Some(line.number) {
            line.warn("skipped as a row of column names");
            return Ok(());
        // conlleval also ends a sentence at the token `-X-`.
        } else if marker || fields.first().is_none_or(|token| *token == "-X-") {
            self.markers += u64::from(marker);
            (self.in_sentence, self.new_document) = (false, self.new_document || marker);
            return Ok(());
        }
        let tags = parse_tags::<TAGS>(line, &fields, layout, parse)?;
        if !std::mem::replace(&mut self.in_sentence, true) {
            // Some sets put the marker before a document and some after it; both part two.
            let starts_document = std::mem::take(&mut self.new_document);
            let document = self.rows.last().map_or(0, |last| last.document + usize::from(starts_document));
            self.rows.push(Rows {
                tokens: Vec::new(),
                tags: std::array::from_fn(|_| Vec::new()),
                document,
                line: line.number,
            });
        }
        if let Some(rows) = self.rows.last_mut() {
            rows.tokens.push(fields[layout.token].to_owned());
            rows.tags.iter_mut().zip(tags).for_each(|(column, tag)| column.push(tag));
        }
        Ok(())
    }
}

fn parse_tags<const TAGS: usize>(
    line: Line,
    fields: &[&str],
    layout: &Layout,
    parse: &dyn Fn(&str) -> Option<Tag>,
) -> Result<Vec<Tag>> {
    let hint = if line.text.starts_with('#') {
        "pass --comments if lines that start with # are comments"
    } else if fields.len() == 1 && line.text.contains([',', ';', '|']) {
        "columns are parted by spaces or tabs, not by commas, semicolons or bars, unless --delimiter says so"
    } else {
        "mend the line, or remove it if it is a title"
    };
    if fields.len() < 2 && TAGS > 0 || layout.tag + 1 < TAGS {
        let wanted = if TAGS == 1 { "a token and a tag" } else { "a token, a gold tag and a predicted tag" };
        return Err(line.error(format!("{} is not {wanted}; {hint}", excerpt(line.text))));
    } else if fields.len() != layout.width {
        return Err(line.error(format!(
            "has {} columns where the first row has {}; {hint}",
            fields.len(),
            layout.width
        )));
    } else if fields.iter().any(|field| field.len() > MAX_FIELD) {
        return Err(line.error("has a field over the limit of 10,000 bytes; check that this is the right file"));
    }
    let tag = |field: &&str| {
        parse(field)
            .ok_or_else(|| line.error(format!("{} is not a tag such as O, B-PER or I-PER; {hint}", excerpt(field))))
    };
    fields[layout.tag + 1 - TAGS..=layout.tag].iter().map(tag).collect()
}

//! Reads word2vec text and binary, and the same text with no header (GloVe), told apart by content.

use std::io::{BufRead, ErrorKind, Read};
use std::path::Path;

use phrasemark_io::{Context, Error, Input, Line, Lines, Result, decode, excerpt};

use crate::Vectors;
use crate::table::Words;

/// The largest dimension read. Published tables stay under 10,000.
const MAX_DIM: usize = 100_000;
/// The longest word in a binary file, in bytes.
const MAX_WORD: u64 = 10_000;

impl Vectors {
    /// Reads a file, which may be compressed; `-` is standard input.
    ///
    /// A repeated word keeps its first vector, as in gensim, and is reported.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_from(Input::open(path)?)
    }

    pub(crate) fn read_from(input: Input) -> Result<Self> {
        let input = input.into_text()?;
        let path = input.path().to_owned();
        let mut rows = Rows::default();
        match binary_header(input.head()) {
            Some(header) => rows.read_binary(input, header)?,
            None => rows.read_text(Lines::new(input)?)?,
        }
        rows.finish(&path)
    }
}

#[derive(Clone, Copy)]
struct Header {
    words: u64,
    dim: usize,
}

/// Only ASCII separates fields: a no-break space may be part of a word, or a whole one.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t']).filter(|field| !field.is_empty())
}

fn header(line: &str) -> Option<Header> {
    let mut fields = fields(line);
    let header = Header { words: fields.next()?.parse().ok()?, dim: fields.next()?.parse().ok()? };
    fields.next().is_none().then_some(header)
}

/// The header, if what follows it is not text.
fn binary_header(head: &[u8]) -> Option<Header> {
    let mut lines = head.split(|byte| *byte == b'\n');
    let header = header(str::from_utf8(lines.next()?).ok()?.trim_end())?;
    let row = lines.find(|line| !line.trim_ascii().is_empty())?;
    let decoded = decode(row);
    let values: Vec<&str> = fields(decoded.trim_end_matches('\r')).skip(1).collect();
    if values.len() == header.dim && values.iter().all(|value| value.parse::<f32>().is_ok()) {
        return None;
    }
    let control = head.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    (control || str::from_utf8(row).is_err()).then_some(header)
}

#[derive(Default)]
struct Rows {
    words: Words,
    dim: usize,
    values: Vec<f32>,
    promised: Option<u64>,
    found: u64,
    first_repeat: Option<String>,
}

impl Rows {
    fn start(&mut self, header: Header, path: &Path) -> Result<()> {
        if !(1..=MAX_DIM).contains(&header.dim) {
            let problem = format!(
                "{} dimensions are outside the limits of 1 to {MAX_DIM}; check that this is a vector file",
                header.dim
            );
            return Err(Error::at_line(path, 1, problem));
        }
        self.dim = header.dim;
        self.promised = Some(header.words).filter(|words| *words > 0);
        Ok(())
    }

    /// Keeps the row whose values were just appended, unless its word came before.
    fn add(&mut self, word: &str, place: impl Fn() -> String) {
        self.found += 1;
        if !self.words.insert(word.into()) {
            self.values.truncate(self.words.len() * self.dim);
            self.first_repeat.get_or_insert_with(|| format!("{} at {}", excerpt(word), place()));
        }
    }

    fn read_text(&mut self, mut lines: Lines) -> Result<()> {
        while let Some(line) = lines.read()? {
            let Some(word) = fields(line.text).next() else { continue };
            if self.dim == 0 {
                let stated = header(line.text);
                self.start(stated.unwrap_or(Header { words: 0, dim: fields(line.text).count() - 1 }), line.path)?;
                if stated.is_some() {
                    continue;
                }
            }
            self.parse_values(line)?;
            self.add(word, || format!("line {}", line.number));
        }
        Ok(())
    }

    fn parse_values(&mut self, line: Line) -> Result<()> {
        let start = self.values.len();
        for field in fields(line.text).skip(1) {
            self.values.push(field.parse().ok().filter(|value: &f32| value.is_finite()).ok_or_else(|| {
                line.error(format!(
                    "{} is not a finite number; a row is one word and then its values, with spaces between and a point for decimals",
                    excerpt(field)
                ))
            })?);
        }
        match self.values.len() - start {
            found if found == self.dim => Ok(()),
            found => Err(line
                .error(format!("has {found} values where the first line sets {}; mend or remove the row", self.dim))),
        }
    }

    fn read_binary(&mut self, input: Input, header: Header) -> Result<()> {
        let path = input.path().to_owned();
        self.start(header, &path)?;
        let mut reader = input.into_reader();
        reader.skip_until(b'\n').context("read it", &path)?;
        let (mut word, mut row) = (Vec::new(), vec![0; 4 * self.dim]);
        loop {
            word.clear();
            reader.by_ref().take(MAX_WORD).read_until(b' ', &mut word).context("read it", &path)?;
            let number = self.found + 1;
            let broken = |what: &str| {
                Error::in_file(&path, format!("row {number} {what}; the file is damaged, or is not word2vec binary"))
            };
            if word.trim_ascii().is_empty() && !word.ends_with(b" ") {
                return Ok(());
            }
            if word.len() as u64 == MAX_WORD {
                return Err(broken("has a word of over 10,000 bytes"));
            }
            match reader.read_exact(&mut row) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof && self.found < header.words => return Ok(()),
                result => result.context("read it", &path)?,
            }
            let values = row.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
            if !values.clone().fold(true, |finite, value| finite & value.is_finite()) {
                return Err(broken("is not finite"));
            }
            self.values.extend(values);
            self.add(&decode(word.trim_ascii()), || format!("row {number}"));
        }
    }

    fn finish(mut self, path: &Path) -> Result<Vectors> {
        if let Some(promised) = self.promised.filter(|promised| *promised != self.found) {
            let problem = format!(
                "the header promises {promised} words but the file holds {}; copy or download it again, or correct the header",
                self.found
            );
            return Err(Error::in_file(path, problem));
        }
        if self.words.is_empty() {
            return Err(Error::in_file(path, "holds no vectors; check that this is the right file"));
        }
        if let Some(first) = self.first_repeat {
            let repeats = self.found - self.words.len() as u64;
            log::warn!("{}: {repeats} repeated words keep their first vector, starting with {first}", path.display());
        }
        self.values.shrink_to_fit();
        Ok(Vectors { words: self.words, dim: self.dim, values: self.values })
    }
}

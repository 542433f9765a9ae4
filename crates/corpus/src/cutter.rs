//! Cuts a stream of bytes into pieces, at boundaries that suit its format.

use std::io::{self, BufRead, Read};

use crate::format::Format;

/// The longest record of JSON Lines. Other formats can be cut within a line.
pub(crate) const MAX_RECORD_BYTES: u64 = 64 << 20;
/// A `[[` further than this from a piece's end is not the start of a phrase that a cut would split.
const MAX_PHRASE_BYTES: usize = 4096;

const BLANK_LINE: &[&str] = &["\n\n", "\n\r\n"];
const LINE_END: &[&str] = &["\n", "\r"];

/// The size that a piece aims for.
pub(crate) fn piece_bytes(format: Format) -> usize {
    match format {
        Format::Auto | Format::Text | Format::Jsonl | Format::Conll => 512 << 10,
        // MediaWiki's own limit on a page is 2 MiB, so no real page is cut.
        Format::Wikitext | Format::Markdown | Format::Wikiextractor | Format::Gigaword => 4 << 20,
        Format::Html => 16 << 20,
    }
}

/// The delimiters after which a piece is best cut. The best group is first, and those in a group
/// are equally good.
fn delimiters(format: Format) -> &'static [&'static [&'static str]] {
    match format {
        Format::Auto | Format::Text | Format::Jsonl | Format::Conll => &[LINE_END],
        Format::Wikitext | Format::Markdown => &[BLANK_LINE, LINE_END],
        Format::Wikiextractor => &[&["</doc>"], LINE_END],
        Format::Gigaword => &[&["</DOC>"], LINE_END],
        Format::Html => &[&["</html>", "</HTML>"], &["</p>", "</P>"], &[">"]],
    }
}

pub(crate) struct Cutter<R> {
    reader: R,
    format: Format,
    /// What was read beyond the last cut.
    leftover: Vec<u8>,
}

impl<R: BufRead> Cutter<R> {
    pub fn new(reader: R, format: Format) -> Self {
        Self {
            reader,
            format,
            leftover: Vec::new(),
        }
    }

    /// The next piece, or `None` at the end of the stream.
    pub fn next_piece(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = std::mem::take(&mut self.leftover);
        let wanted = piece_bytes(self.format);
        let reader = &mut self.reader;
        let read = reader.take(wanted as u64).read_to_end(&mut bytes)?;
        if read < wanted {
            return Ok((!bytes.is_empty()).then_some(bytes));
        }
        if self.format == Format::Jsonl {
            reader
                .take(MAX_RECORD_BYTES)
                .read_until(b'\n', &mut bytes)?;
        } else {
            let cut = after_last_delimiter(&bytes, self.format)
                .or_else(|| after_last_space(&bytes))
                .or_else(|| before_last_character(&bytes))
                .unwrap_or(bytes.len());
            self.leftover = bytes.split_off(cut);
        }
        Ok(Some(bytes))
    }
}

/// The offset just after the last occurrence of `pattern`.
fn after_last(bytes: &[u8], pattern: &str) -> Option<usize> {
    let start = memchr::memmem::rfind(bytes, pattern.as_bytes())?;
    Some(start + pattern.len())
}

fn after_last_delimiter(bytes: &[u8], format: Format) -> Option<usize> {
    // A CR at the very end may be half of a CRLF.
    let splits_crlf = |cut: usize| cut == bytes.len() && bytes.ends_with(b"\r");
    delimiters(format).iter().find_map(|group| {
        let cuts = group
            .iter()
            .filter_map(|pattern| after_last(bytes, pattern));
        cuts.filter(|cut| !splits_crlf(*cut)).max()
    })
}

/// After the last space that is not within an unclosed `[[phrase`.
fn after_last_space(bytes: &[u8]) -> Option<usize> {
    let mut end = bytes.len();
    if let Some(open) = after_last(bytes, "[[")
        && bytes.len() - open < MAX_PHRASE_BYTES
        && after_last(bytes, "]]").is_none_or(|close| close < open)
    {
        end = open;
    }
    after_last(&bytes[..end], " ")
}

/// Before the last UTF-8 character, which may be incomplete.
fn before_last_character(bytes: &[u8]) -> Option<usize> {
    let is_continuation = |byte: u8| byte & 0b1100_0000 == 0b1000_0000;
    let start = bytes.iter().rposition(|byte| !is_continuation(*byte))?;
    (start > 0).then_some(start)
}

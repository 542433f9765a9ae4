//! brat's standoff format: a `.txt` file, and its annotations in a `.ann` file of the same name.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, decode, excerpt, list_folder};
use phrasemark_io::{Error, Input, Lines, Result};

use super::document::Document;
use super::resolve::{SavedSpan, Unit};
use crate::notes::Notes;
use crate::offsets::Offsets;

/// Folders are followed this deep, which also ends loops of links.
const MAX_DEPTH: usize = 16;
/// The first letters of the lines that are no spans: relations, events, attributes (two letters),
/// normalisations, equivalences and notes.
const OTHER_ANNOTATIONS: [char; 7] = ['R', 'E', 'A', 'M', 'N', '*', '#'];

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The other file of the pair, if this is one of brat's.
pub fn brat_partner(path: &Path) -> Option<PathBuf> {
    if has_extension(path, "ann") {
        return Some(path.with_extension("txt"));
    }
    let annotations = path.with_extension("ann");
    (has_extension(path, "txt") && annotations.is_file()).then_some(annotations)
}

/// The `.ann` files that a path stands for, in order of name.
pub(super) fn annotation_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if path.is_dir() {
        collect(path, 0, &mut files)?;
    } else if has_extension(path, "ann") {
        files.push(path.into());
    } else {
        files.push(path.with_extension("ann"));
    }
    if files.is_empty() {
        return Err(Error::in_file(
            path,
            "is a folder with none of brat's .ann files; give one file of labels",
        ));
    }
    Ok(files)
}

fn collect(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::in_file(
            folder,
            format!("lies over {MAX_DEPTH} folders deep; look for a link that loops"),
        ));
    }
    for entry in list_folder(folder)? {
        if entry.is_dir() {
            collect(&entry, depth + 1, files)?;
        } else if has_extension(&entry, "ann") {
            files.push(entry);
        }
    }
    Ok(())
}

/// Reads a `.ann` file and its text.
pub(super) fn read(
    annotations: &Path,
    chosen_unit: Option<Offsets>,
    notes: &mut Notes,
) -> Result<Document> {
    let mut document = Document {
        path: annotations.into(),
        line: 1,
        text: read_text(&annotations.with_extension("txt"))?,
        ..Document::default()
    };
    let spans = read_spans(annotations)?;
    let unit = Unit::new(chosen_unit, Offsets::Chars);
    let labels = match document.resolve_spans(&spans, unit, notes) {
        Ok(labels) => labels,
        Err(first_error) => {
            // brat counts a byte-order mark as a character.
            document.text.insert(0, '\u{feff}');
            let retried = document.resolve_spans(&spans, unit, notes);
            retried.map_err(|_| first_error)?
        }
    };
    document.gold = Some(labels);
    Ok(document)
}

/// A file's text with its line ends as they are, since offsets count them.
fn read_text(path: &Path) -> Result<String> {
    let mut reader = Input::open(path)?.into_text()?.into_reader();
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).context("read it", path)?;
    Ok(decode(&bytes).into())
}

fn read_spans(annotations: &Path) -> Result<Vec<SavedSpan>> {
    let mut spans = Vec::new();
    let mut lines = Lines::open(annotations)?;
    while let Some(line) = lines.read()? {
        if line.text.trim().is_empty() || line.text.starts_with(OTHER_ANNOTATIONS) {
            continue;
        }
        let Some(span) = parse_span(line.text) else {
            return Err(line.error(format!(
                "{} is not an id, a tab, `TYPE START END`, a tab and a text; mend the line",
                excerpt(line.text)
            )));
        };
        spans.push(span);
    }
    Ok(spans)
}

/// Reads `T1<tab>PER 0 3;8 12<tab>text`.
fn parse_span(line: &str) -> Option<SavedSpan> {
    let (_id, rest) = line.strip_prefix('T')?.split_once('\t')?;
    let mut fields = rest.splitn(2, '\t');
    let (kind, offsets) = fields.next()?.split_once(' ')?;
    Some(SavedSpan {
        parts: offsets.split(';').map(parse_part).collect::<Option<_>>()?,
        kind: kind.into(),
        quoted: fields.next().map(String::from),
    })
}

/// Reads `8 12`.
fn parse_part(text: &str) -> Option<Range<usize>> {
    let (start, end) = text.trim().split_once(' ')?;
    Some(start.parse().ok()?..end.parse().ok()?)
}

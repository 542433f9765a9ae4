//! brat's standoff format: a `.txt` file, and its annotations in a `.ann` file of the same name.

use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_io::{Context, Error, Input, Line, Lines, Result, decode, excerpt, list_folder};

use super::document::Document;
use super::offsets::{Offsets, SavedSpan};
use crate::notes::Notes;

/// Folders are followed this deep, which also ends loops of links.
const MAX_DEPTH: usize = 16;

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The other file of the pair, if this is one of brat's.
pub fn brat_partner(path: &Path) -> Option<PathBuf> {
    if has_extension(path, "ann") {
        return Some(path.with_extension("txt"));
    }
    Some(path.with_extension("ann"))
        .filter(|annotations| has_extension(path, "txt") && annotations.is_file())
}

/// The `.ann` files that a path stands for, in order of name.
pub(super) fn annotation_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if path.is_dir() {
        collect(path, 0, &mut files)?;
    } else {
        files.push(if has_extension(path, "ann") {
            path.into()
        } else {
            path.with_extension("ann")
        });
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

pub(super) fn read(
    annotations: &Path,
    unit: Option<Offsets>,
    notes: &mut Notes,
) -> Result<Document> {
    let text_path = annotations.with_extension("txt");
    let mut bytes = Vec::new();
    Input::open(&text_path)?
        .into_text()?
        .into_reader()
        .read_to_end(&mut bytes)
        .context("read it", &text_path)?;
    let mut spans = Vec::new();
    let mut lines = Lines::open(annotations)?;
    while let Some(line) = lines.read()? {
        // The other kinds of line are relations, events, attributes, normalisations, equivalences and notes.
        if !line.text.trim().is_empty()
            && !line.text.starts_with(['R', 'E', 'A', 'M', 'N', '*', '#'])
        {
            spans.push(parse_span(line)?);
        }
    }
    let mut document = Document {
        path: annotations.into(),
        line: 1,
        text: decode(&bytes).into(),
        ..Document::default()
    };
    let placed = document
        .place(&spans, Offsets::Chars, unit, notes)
        .or_else(|error| {
            // brat counts a byte-order mark as a character.
            document.text.insert(0, '\u{feff}');
            document
                .place(&spans, Offsets::Chars, unit, notes)
                .map_err(|_| error)
        });
    document.gold = Some(placed?);
    Ok(document)
}

/// Reads `T1<tab>PER 0 3;8 12<tab>text`.
fn parse_span(line: Line) -> Result<SavedSpan> {
    let parse = || {
        let mut fields = line.text.strip_prefix('T')?.splitn(3, '\t').skip(1);
        let (kind, offsets) = fields.next()?.split_once(' ')?;
        let part = |part: &str| {
            let (start, end) = part.trim().split_once(' ')?;
            Some(start.parse().ok()?..end.parse().ok()?)
        };
        let parts = offsets.split(';').map(part).collect::<Option<_>>()?;
        Some(SavedSpan {
            parts,
            kind: kind.into(),
            quoted: fields.next().map(String::from),
        })
    };
    parse().ok_or_else(|| {
        line.error(format!(
            "{} is not an id, a tab, `TYPE START END`, a tab and a text; mend the line",
            excerpt(line.text)
        ))
    })
}

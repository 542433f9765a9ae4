//! Recognises the files that phrasemark writes, so that none is read back as text.
//!
//! Vectors are written in other tools' formats, which have no room for a mark. They are known by
//! their layout, so another tool's vectors count too.

use std::path::Path;

use crate::Input;
use crate::paths::folder_of;

/// How encoded corpora, taggers and checkpoints start.
const STORED: &[u8] = b"PHRASEMARK\0";
const LEXICON: &[u8] = b"phrasemark-lexicon\t";
const PLAN: &[u8] = b"{\n  \"format\": 1,\n  \"simd\": ";
const FASTTEXT: &[u8] = &793_712_314_u32.to_le_bytes();
const NPY: &[u8] = b"\x93NUMPY";
/// A report's `README.md` has this near its start.
const REPORT_MARK: &[u8] = b"Drawn by phrasemark from";

/// Whether a file is of a kind that phrasemark writes: vectors in any format, their `.words` or `.phrases`,
/// an encoded corpus, a tagger, a checkpoint, a plan, or a part of a report.
///
/// Such a file is no part of the data in the folder that holds it.
pub fn is_own_output(path: &Path) -> bool {
    let has_own_start = |head: &[u8]| {
        [STORED, LEXICON, PLAN, FASTTEXT].iter().any(|magic| head.starts_with(magic))
            || is_matrix(head)
            || is_word_vectors(head)
    };
    head_passes(path, has_own_start) || is_word_list(path) || is_in_report(path)
}

/// Whether a file is a checkpoint of the trainer or of a tagger, or the little that a crash left of one.
pub(crate) fn is_checkpoint(path: &Path) -> bool {
    head_passes(path, |head| match head.strip_prefix(STORED) {
        Some([letter, ..]) => matches!(letter, b'V' | b'K'),
        _ => STORED.starts_with(head),
    })
}

/// Tests the start of a regular file, with any compression undone.
fn head_passes(path: &Path, test: impl FnOnce(&[u8]) -> bool) -> bool {
    path.is_file() && Input::open(path).is_ok_and(|input| test(input.head()))
}

fn is_matrix(head: &[u8]) -> bool {
    // Safetensors start with the length of a JSON header, as eight bytes.
    head.starts_with(NPY) || matches!(head, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

fn is_word_list(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "words") && head_passes(&path.with_extension(""), is_matrix)
}

/// Whether the bytes start word2vec's text or binary format, or GloVe's.
fn is_word_vectors(head: &[u8]) -> bool {
    let Some(dim) = dim_in_header(head) else {
        return text_dim(head).is_some_and(|dim| dim > 1);
    };
    let rows = head.splitn(2, |byte| *byte == b'\n').nth(1).unwrap_or_default();
    text_dim(rows) == Some(dim) || starts_with_binary_row(rows, dim)
}

/// The second number of a first line that holds just two.
fn dim_in_header(head: &[u8]) -> Option<usize> {
    let line = &head[..memchr::memchr(b'\n', head)?];
    let (words, dim) = str::from_utf8(line).ok()?.split_once(' ')?;
    words.parse::<u64>().ok()?;
    dim.parse().ok()
}

/// How many decimals follow the word on every whole line, if that is all that the lines hold.
fn text_dim(rows: &[u8]) -> Option<usize> {
    let whole_lines = str::from_utf8(&rows[..memchr::memrchr(b'\n', rows)?]).ok()?;
    let is_decimal = |field: &str| field.contains(['.', 'e']) && field.parse::<f32>().is_ok();
    let mut dim = None;
    for line in whole_lines.split('\n') {
        let values = line.split_once(' ')?.1.split(' ');
        let count = values.clone().count();
        if *dim.get_or_insert(count) != count || !values.into_iter().all(is_decimal) {
            return None;
        }
    }
    dim
}

/// A binary row is a word, a space, four bytes for each value, and a line end.
fn starts_with_binary_row(rows: &[u8], dim: usize) -> bool {
    let Some(space) = memchr::memchr(b' ', rows) else { return false };
    let is_text = rows.utf8_chunks().nth(1).is_none() && !rows.contains(&0);
    !is_text && rows[space + 1..].get(dim.saturating_mul(4)) == Some(&b'\n')
}

fn is_in_report(path: &Path) -> bool {
    let is_report = |folder: &Path| {
        head_passes(&folder.join("README.md"), |head| memchr::memmem::find(head, REPORT_MARK).is_some())
    };
    let name = path.file_name().unwrap_or_default();
    let folder = folder_of(path);
    if ["README.md", "index.html", "results.json", "results.csv", "timings.json"].iter().any(|own| name == *own) {
        return is_report(folder);
    }
    let extension = path.extension().unwrap_or_default();
    ["md", "csv", "tex", "svg"].iter().any(|own| extension == *own)
        && ["tables", "plots", "local"].iter().any(|own| folder.ends_with(own))
        && is_report(folder_of(folder))
}

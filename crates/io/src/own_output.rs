//! Recognises the files that phrasemark writes, so that none is read back as text.
//!
//! Vectors are written in other tools' formats, which have no room for a mark. They are known by
//! their layout, so another tool's vectors count too.

mod report;

use std::path::Path;

pub use self::report::is_report_file;
use crate::Input;

/// How encoded corpora, taggers and checkpoints start.
const STORED: &[u8] = b"PHRASEMARK\0";
const LEXICON: &[u8] = b"phrasemark-lexicon\t";
const PLAN: &[u8] = b"{\n  \"format\": 1,\n  \"simd\": ";
const FASTTEXT: &[u8] = &793_712_314_u32.to_le_bytes();
const NPY: &[u8] = b"\x93NUMPY";
const RANGES: &[u8] = b"profile,task,dataset,system,metric,seeds,low,high\n";

/// Whether a file is of a kind that phrasemark writes: vectors in any format, their `.words` or `.phrases`,
/// an encoded corpus, a tagger, a checkpoint, a plan, ranges, exported rows, or a part of a report.
///
/// Such a file is no part of the data in the folder that holds it.
pub fn is_own_output(path: &Path) -> bool {
    let has_own_start = |head: &[u8]| {
        [STORED, LEXICON, PLAN, RANGES, FASTTEXT]
            .iter()
            .any(|magic| head.starts_with(magic))
            || is_matrix(head)
            || is_word_vectors(head)
    };
    head_passes(path, has_own_start)
        || is_word_list(path)
        || is_exported(path)
        || is_report_file(path)
}

/// Whether a file is a checkpoint of the trainer or of a tagger, or the little that a crash left of one.
pub(crate) fn is_checkpoint(path: &Path) -> bool {
    head_passes(path, |head| match head.strip_prefix(STORED) {
        Some([letter, ..]) => matches!(letter, b'V' | b'K'),
        _ => STORED.starts_with(head) || head.iter().all(|byte| *byte == 0),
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

/// Whether a file is one of the three that `--export` writes for a model: its rows for LIBLINEAR, or our answers.
fn is_exported(path: &Path) -> bool {
    let is_answers = |head: &[u8]| {
        let text = String::from_utf8_lossy(head);
        let cost = text.lines().next().and_then(|line| line.strip_prefix("C "));
        cost.is_some_and(|cost| cost.parse::<f64>().is_ok())
    };
    path.extension()
        .is_some_and(|extension| extension == "train" || extension == "test" || extension == "ours")
        && head_passes(&path.with_extension("ours"), is_answers)
}

fn is_word_list(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "words")
        && head_passes(&path.with_extension(""), is_matrix)
}

/// Whether the bytes start word2vec's text or binary format, or GloVe's.
fn is_word_vectors(head: &[u8]) -> bool {
    let Some(dim) = dim_in_header(head) else {
        return text_dim(head).is_some_and(|dim| dim > 1) || is_cut_text_row(head);
    };
    let rows = head
        .splitn(2, |byte| *byte == b'\n')
        .nth(1)
        .unwrap_or_default();
    text_dim(rows) == Some(dim) || is_cut_text_row(rows) || starts_with_binary_row(rows, dim)
}

/// The second number of a first line that holds just two.
fn dim_in_header(head: &[u8]) -> Option<usize> {
    let line = &head[..memchr::memchr(b'\n', head)?];
    let (words, dim) = str::from_utf8(line).ok()?.split_once(' ')?;
    words.parse::<u64>().ok()?;
    dim.parse().ok()
}

fn is_decimal(field: &str) -> bool {
    field.contains(['.', 'e']) && field.parse::<f32>().is_ok()
}

/// Whether the bytes are a word and then decimals, in a row so long that its end is not among them.
fn is_cut_text_row(rows: &[u8]) -> bool {
    const LEAST_VALUES: usize = 1000;
    if rows.contains(&b'\n') {
        return false;
    }
    let text = String::from_utf8_lossy(rows);
    let fields: Vec<&str> = text.split(' ').collect();
    fields.len() > LEAST_VALUES && fields[1..fields.len() - 1].iter().copied().all(is_decimal)
}

/// How many decimals follow the word on every whole line, if that is all that the lines hold.
fn text_dim(rows: &[u8]) -> Option<usize> {
    let whole_lines = str::from_utf8(&rows[..memchr::memrchr(b'\n', rows)?]).ok()?;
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
    let Some(space) = memchr::memchr(b' ', rows) else {
        return false;
    };
    let is_text = rows.utf8_chunks().nth(1).is_none() && !rows.contains(&0);
    !is_text && rows[space + 1..].get(dim.saturating_mul(4)) == Some(&b'\n')
}

//! Recognises the files that phrasemark writes, so that none is read back as text.
//!
//! Vectors are written in other tools' formats, which have no room for a mark. They are known by
//! their layout, so another tool's vectors count too.

mod report;
mod word_vectors;

use std::path::Path;

pub use self::report::is_report_file;
use self::word_vectors::is_word_vectors;
use crate::input::Input;

/// Encoded corpora, taggers and checkpoints start with this, and then a letter for their kind.
const STORED: &[u8] = b"PHRASEMARK\0";
const LEXICON: &[u8] = b"phrasemark-lexicon\t";
const PLAN: &[u8] = b"{\n  \"format\": 1,\n  \"simd\": ";
const FASTTEXT: &[u8] = &793_712_314_u32.to_le_bytes();
const NPY: &[u8] = b"\x93NUMPY";
const RANGES: &[u8] = b"profile,task,dataset,system,metric,seeds,low,high\n";
const TRAINER_CHECKPOINT: u8 = b'V';
const TAGGER_CHECKPOINT: u8 = b'K';

/// Whether a file is of a kind that phrasemark writes: vectors in any format, their `.words` or
/// `.phrases`, an encoded corpus, a tagger, a checkpoint, a plan, ranges, exported rows, or a part
/// of a report.
///
/// Such a file is no part of the data in the folder that holds it.
pub fn is_own_output(path: &Path) -> bool {
    head_passes(path, has_own_start)
        || is_word_list(path)
        || is_exported(path)
        || is_report_file(path)
}

fn has_own_start(head: &[u8]) -> bool {
    let has_magic = [STORED, LEXICON, PLAN, RANGES, FASTTEXT]
        .iter()
        .any(|magic| head.starts_with(magic));
    has_magic || is_matrix(head) || is_word_vectors(head)
}

/// Whether a file is a checkpoint of the trainer or of a tagger, or the little that a crash left of
/// one.
pub(crate) fn is_checkpoint(path: &Path) -> bool {
    head_passes(path, |head| match head.strip_prefix(STORED) {
        Some([letter, ..]) => matches!(*letter, TRAINER_CHECKPOINT | TAGGER_CHECKPOINT),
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

/// Whether a file is one of the three that `--export` writes for a model: its rows for LIBLINEAR,
/// or our answers.
fn is_exported(path: &Path) -> bool {
    has_extension(path, &["train", "test", "ours"])
        && head_passes(&path.with_extension("ours"), starts_with_cost)
}

/// Whether the first line is `C` and a number, as in a file of exported answers.
fn starts_with_cost(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let cost = text.lines().next().and_then(|line| line.strip_prefix("C "));
    cost.is_some_and(|cost| cost.parse::<f64>().is_ok())
}

fn is_word_list(path: &Path) -> bool {
    has_extension(path, &["words"]) && head_passes(&path.with_extension(""), is_matrix)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().and_then(|extension| extension.to_str());
    found.is_some_and(|found| extensions.contains(&found))
}

//! spaCy's `vocab` folder: a matrix in npy, a map from keys to its rows, and the strings that the
//! keys stand for.

mod keys;
mod order;

use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, list_folder};
use phrasemark_io::{Error, Result};
use serde::Deserialize;

use super::matrix_file::MatrixFile;
use super::part;
use crate::formats::{OnFault, RowCollector, npy};
use crate::table::Vectors;

const MATRIX: &str = "vectors";
const KEY_TO_ROW: &str = "key2row";
const STRINGS: &str = "strings.json";
const SETTINGS: &str = "vectors.cfg";
/// More than the header of any npy matrix, in bytes.
const MAX_NPY_HEADER: u64 = 1 << 12;

/// A word, and its row of spaCy's matrix. Many words may share a row.
struct Entry {
    word: String,
    row: u64,
}

#[derive(Deserialize)]
struct Settings {
    mode: Option<String>,
}

/// The `vocab` folder of a pipeline or of its Python package, or `folder` if it is one itself.
pub(super) fn find(folder: &Path) -> Option<PathBuf> {
    if is_vocab(folder) {
        return Some(folder.into());
    }
    let mut pipelines = vec![folder.to_owned()];
    // A package keeps its pipeline in a folder that is named for the version.
    if folder.join("meta.json").is_file() || folder.join("__init__.py").is_file() {
        pipelines.extend(list_folder(folder).unwrap_or_default());
    }
    pipelines
        .iter()
        .map(|pipeline| pipeline.join("vocab"))
        .find(|vocab| is_vocab(vocab))
}

fn is_vocab(folder: &Path) -> bool {
    [KEY_TO_ROW, STRINGS, SETTINGS]
        .iter()
        .any(|name| folder.join(name).is_file())
}

pub(super) fn files(vocab: &Path) -> Vec<PathBuf> {
    [MATRIX, KEY_TO_ROW, STRINGS, SETTINGS]
        .iter()
        .map(|name| vocab.join(name))
        .collect()
}

pub(super) fn read(vocab: &Path, on_fault: OnFault) -> Result<Vectors> {
    refuse_floret(&vocab.join(SETTINGS))?;
    let matrix_path = vocab.join(MATRIX);
    let mut matrix = open_matrix(&matrix_path)?;
    if matrix.rows() == 0 || matrix.dim() == 0 {
        let problem = "is empty, as in spaCy's `sm` and `trf` pipelines; \
            use one with word vectors, such as `md` or `lg`";
        return Err(Error::in_file(matrix_path, problem));
    }
    let mut table = RowCollector::new(&matrix_path, on_fault);
    table.set_dim(matrix.dim())?;

    let entries = keys::read_entries(&vocab.join(KEY_TO_ROW), &vocab.join(STRINGS), matrix.rows())?;
    let mut values = vec![0.0; table.dim()];
    for entry in order::commonest_first(entries) {
        matrix.read_row(entry.row, &mut values)?;
        table.add(&entry.word, &values, None)?;
    }
    table.finish()
}

fn refuse_floret(path: &Path) -> Result<()> {
    // Pipelines from before floret have no such file.
    if !path.exists() {
        return Ok(());
    }
    let settings: Settings = part::read_json(path)?;
    if settings.mode.as_deref() == Some("floret") {
        let problem = "says that these are floret vectors, which hash n-grams and list no words; \
            use a pipeline with default vectors, or the .vec file that floret saves";
        return Err(Error::in_file(path, problem));
    }
    Ok(())
}

fn open_matrix(path: &Path) -> Result<MatrixFile> {
    let mut head = Vec::new();
    part::open(path)?
        .take(MAX_NPY_HEADER)
        .read_to_end(&mut head)
        .context("read it", path)?;
    match npy::parse_layout(&head) {
        Some(layout) => MatrixFile::open(path, layout),
        None => Err(part::damaged(path, "it is not an npy matrix of floats")),
    }
}

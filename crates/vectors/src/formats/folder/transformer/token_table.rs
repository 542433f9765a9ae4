//! Finds the tensor that holds a vector for each token, and reads those vectors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phrasemark_io::{Error, Result};
use serde::Deserialize;

use super::tensors::TensorFile;
use super::{PICKLED_WEIGHTS, WEIGHTS, WEIGHTS_INDEX};
use crate::formats::Format;
use crate::formats::folder::matrix_file::MatrixFile;
use crate::formats::folder::part;

const MODEL2VEC_TABLE: &str = "embeddings";
const MODEL2VEC_WEIGHTS: &str = "weights";
const MODEL2VEC_MAPPING: &str = "mapping";
/// The table of sentence-transformers' `StaticEmbedding`.
const STATIC_TABLE: &str = "embedding.weight";
/// What transformers call the table, after any prefix such as `bert.embeddings.`.
const TRANSFORMER_TABLES: [&str; 7] = [
    "word_embeddings.weight",
    "shared.weight",
    "embed_tokens.weight",
    "tok_embeddings.weight",
    "wte.weight",
    "embed_in.weight",
    "word_embedding.weight",
];

/// The vectors of a model's tokens, by their ids.
pub(super) struct TokenTable {
    path: PathBuf,
    format: Format,
    matrix: MatrixFile,
    /// The row of each token, where model2vec has clustered them. Otherwise the id is the row.
    mapping: Option<Vec<u64>>,
    /// The factor by which model2vec scales each token's row.
    weights: Option<Vec<f32>>,
}

impl TokenTable {
    pub fn open(model: &Path) -> Result<Self> {
        let file = TensorFile::open(&weights_path(model)?)?;
        let name = table_name(&file.names(), file.path())?;
        let mut table = Self {
            path: file.path().into(),
            format: Format::HuggingFace,
            matrix: file.matrix(&name)?,
            mapping: None,
            weights: None,
        };
        if name == MODEL2VEC_TABLE {
            table.format = Format::Model2Vec;
        }
        if name == MODEL2VEC_TABLE || name == STATIC_TABLE {
            if file.has(MODEL2VEC_MAPPING) {
                table.mapping = Some(file.indices(MODEL2VEC_MAPPING)?);
            }
            if file.has(MODEL2VEC_WEIGHTS) {
                table.weights = Some(file.floats(MODEL2VEC_WEIGHTS)?);
            }
        }
        Ok(table)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn dim(&self) -> u64 {
        self.matrix.dim()
    }

    /// Fills `values` with the vector of the token `id`.
    pub fn read_vector(&mut self, id: usize, values: &mut [f32]) -> Result<()> {
        let row = match &self.mapping {
            Some(mapping) => mapping.get(id).copied(),
            None => Some(id as u64),
        };
        let weight = match &self.weights {
            Some(weights) => weights.get(id).copied(),
            None => Some(1.0),
        };
        let (Some(row), Some(weight)) = (row.filter(|row| *row < self.matrix.rows()), weight)
        else {
            let cause = format!("has no vector for the tokeniser's token number {id}");
            return Err(part::mismatched(&self.path, cause));
        };
        self.matrix.read_row(row, values)?;
        for value in values {
            *value *= weight;
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct WeightsIndex {
    /// The file of each tensor.
    weight_map: BTreeMap<String, String>,
}

/// The safetensors file that holds the table.
fn weights_path(model: &Path) -> Result<PathBuf> {
    let whole = model.join(WEIGHTS);
    if whole.exists() {
        return Ok(whole);
    }
    let index_path = model.join(WEIGHTS_INDEX);
    if index_path.exists() {
        let index: WeightsIndex = part::read_json(&index_path)?;
        let names: Vec<String> = index.weight_map.keys().cloned().collect();
        let shard = &index.weight_map[&table_name(&names, &index_path)?];
        if Path::new(shard).file_name() != Some(shard.as_ref()) {
            return Err(part::damaged(
                &index_path,
                "it names a file in another folder",
            ));
        }
        return Ok(model.join(shard));
    }
    let pickled = model.join(PICKLED_WEIGHTS);
    if pickled.exists() {
        let problem = format!(
            "is a PyTorch pickle, which is not read; download the model's {WEIGHTS}, or make one \
             with `save_pretrained`"
        );
        return Err(Error::in_file(pickled, problem));
    }
    Ok(whole)
}

/// Picks the table from the names of the tensors in the file at `path`.
fn table_name(names: &[String], path: &Path) -> Result<String> {
    for exact in [MODEL2VEC_TABLE, STATIC_TABLE] {
        if names.iter().any(|name| name == exact) {
            return Ok(exact.into());
        }
    }
    for ending in TRANSFORMER_TABLES {
        let dotted = format!(".{ending}");
        let matching = names
            .iter()
            .filter(|name| *name == ending || name.ends_with(&dotted));
        // Of an encoder's table and a decoder's, the encoder's is the one that reads text.
        if let Some(name) = matching.min_by_key(|name| (name.contains("decoder"), *name)) {
            return Ok(name.clone());
        }
    }
    let problem = "has no table of tokens under a known name, such as `embeddings` or \
        `word_embeddings.weight`; save the table as npy, with its words beside it";
    Err(Error::in_file(path, problem))
}

//! The table of tokens of a Hugging Face, sentence-transformers or model2vec model: one tensor of
//! its safetensors, and its tokeniser's vocabulary.

mod spelling;
mod tensors;
mod token_table;
mod tokenizer;

use std::path::{Path, PathBuf};

use phrasemark_io::Result;
use phrasemark_io::internal::list_folder;

use self::token_table::TokenTable;
use crate::formats::{Format, OnFault, RowCollector};
use crate::table::Vectors;

const TOKENIZER: &str = "tokenizer.json";
/// BERT's older list of tokens, one a line.
const TOKEN_LIST: &str = "vocab.txt";
const CONFIG: &str = "config.json";
const WEIGHTS: &str = "model.safetensors";
/// Names the file of each tensor, in a model that is split over several.
const WEIGHTS_INDEX: &str = "model.safetensors.index.json";
const PICKLED_WEIGHTS: &str = "pytorch_model.bin";
/// Where sentence-transformers may keep its first module.
const FIRST_MODULES: [&str; 2] = ["0_StaticEmbedding", "0_Transformer"];

/// The folder with the model's tokeniser and weights.
pub(super) fn find(folder: &Path) -> Option<PathBuf> {
    let mut candidates = FIRST_MODULES.map(|module| folder.join(module)).to_vec();
    candidates.push(folder.into());
    candidates.into_iter().find(|model| is_model(model))
}

fn is_model(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    // A matrix with a list of words beside it is a file of vectors in its own right.
    let has_weights = has(WEIGHTS) && !Format::words_beside(&folder.join(WEIGHTS)).exists();
    has_weights
        || has(TOKENIZER)
        || has(WEIGHTS_INDEX)
        || has(PICKLED_WEIGHTS)
        || (has(TOKEN_LIST) && has(CONFIG))
}

pub(super) fn files(model: &Path) -> Vec<PathBuf> {
    let mut files = [TOKENIZER, TOKEN_LIST, WEIGHTS, WEIGHTS_INDEX]
        .map(|name| model.join(name))
        .to_vec();
    if model.join(WEIGHTS_INDEX).exists() {
        let mut shards = list_folder(model).unwrap_or_default();
        shards.retain(|file| file.extension().is_some_and(|end| end == "safetensors"));
        files.extend(shards);
    }
    files
}

pub(super) fn read(model: &Path, on_fault: OnFault) -> Result<(Vectors, Format)> {
    let mut source = TokenTable::open(model)?;
    let tokens = tokenizer::read(model)?;
    let mut table = RowCollector::new(source.path(), on_fault);
    table.set_dim(source.dim())?;
    let mut values = vec![0.0; table.dim()];
    for token in tokens {
        source.read_vector(token.id, &mut values)?;
        table.add(&token.text, &values, None)?;
    }
    Ok((table.finish()?, source.format()))
}

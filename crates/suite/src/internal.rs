//! What phrasemark's front ends need beyond the workflows. **This module is outside the stability
//! promise**, and may change in any release.

use std::path::PathBuf;

use phrasemark_io::{Gate, Result};

pub use crate::assets::{AssetFiles, NamedText, asset_files, assets};
pub use crate::cache::upkeep::{Clearing, Usage, cache_usage, clear_cache};
pub use crate::data::Place;
pub use crate::data::catalogue::{
    DatasetInfo, FileStatus, Verification, VerifiedFile, fetch_datasets, list_datasets,
    verify_datasets,
};
use crate::workflows::Environment;
pub use crate::workflows::classifier::{is_classifier, with_threshold};
pub use crate::workflows::corpus_tools::{ListPairs, corpus_lines, corpus_stats, encode_corpus};
pub use crate::workflows::plans::{FinishedPlan, MakePlan, run_step};
pub use crate::workflows::vector_files::{FormattedVectors, VectorFile};

/// A gate that keeps a command's outputs off these files, folders and datasets. Nothing is fetched.
pub fn gate(inputs: &[PathBuf], environment: &Environment) -> Result<Gate> {
    environment.gate(inputs)
}

/// The column separator that one of conlleval's `-d` patterns stands for; `None` for any white space.
///
/// conlleval takes a regular expression, and these are the ones that people give it.
pub fn conlleval_delimiter(pattern: &str) -> Option<String> {
    if matches!(pattern, " " | "\\s" | "\\s+") {
        return None;
    }
    Some(pattern.replace("\\t", "\t").replace("\\|", "|"))
}

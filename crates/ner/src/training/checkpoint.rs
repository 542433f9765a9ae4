//! What a tagger's checkpoint holds.
//!
//! After the run's identity come its state as JSON, the best weights, the current weights, and
//! Adam's running means.

use phrasemark_io::Result;
use phrasemark_job::{FileKind, StoredReader, StoredWriter};
use phrasemark_labels::Dataset;
use serde::{Deserialize, Serialize};

use super::run::Run;
use crate::settings::Settings;

pub(crate) const CHECKPOINT_FILE: FileKind = FileKind {
    letter: b'K',
    version: 1,
    name: "tagger's checkpoint",
    remedy: "move it away",
};

/// All that a run's result depends on. The data and the vectors are given by their digests.
#[derive(Serialize, Deserialize)]
pub(crate) struct Identity {
    pub training_set: String,
    pub development_set: String,
    pub vectors: String,
    pub settings: Settings,
    pub seed: u64,
    pub simd: String,
}

/// A digest of a dataset's documents, tokens and entities. Checkpoints hold it, so it must not
/// change.
pub(crate) fn dataset_digest(dataset: &Dataset) -> String {
    let mut hasher = blake3::Hasher::new();
    for sentence in &dataset.sentences {
        let spans: Vec<String> = sentence
            .spans
            .iter()
            .map(|span| format!("{} {} {}", span.start, span.end, span.kind))
            .collect();
        let fields = [
            sentence.document.to_string(),
            sentence.tokens.join("\n"),
            spans.join("\n"),
        ];
        for field in fields {
            hasher.update(field.as_bytes());
            hasher.update(b"\0");
        }
    }
    hasher.finalize().to_string()
}

pub(super) fn save(run: &mut Run, out: &mut StoredWriter) -> Result<()> {
    out.json(&run.state)?;
    out.floats(&run.best_weights)?;
    out.floats(&run.learner.weights()?)?;
    for moments in run.learner.adam.moments() {
        out.floats(moments)?;
    }
    Ok(())
}

pub(super) fn restore(run: &mut Run, file: &mut StoredReader) -> Result<()> {
    run.state = file.json()?;
    run.best_weights = file.floats()?;
    let mut weights = vec![0.0; run.learner.weight_count()];
    file.floats_into(&mut weights)?;
    run.learner.set_weights(&weights)?;
    run.learner.adam.set_steps(run.state.step);
    for moments in run.learner.adam.moments() {
        file.floats_into(moments)?;
    }
    Ok(())
}

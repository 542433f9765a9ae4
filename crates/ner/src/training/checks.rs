//! Refuses data and settings that cannot be trained on.

use std::cmp::Reverse;

use phrasemark_io::{Error, Result};
use phrasemark_labels::Dataset;
use phrasemark_runtime::internal::{LstmShape, MAX_ENTITY_TYPES, SentenceFeatures};

/// A longer sentence means a file with no blank lines, and a batch of them would take gigabytes.
const MAX_SENTENCE: usize = 5000;
/// The weights, Adam's two means, the best epoch's weights, a checkpoint's, and three in a backward
/// pass.
const COPIES_OF_WEIGHTS: usize = 8;

pub(crate) fn check_labels(train: &Dataset, dev: &Dataset) -> Result<()> {
    let remedy = "check which column has the tags, and name it with --tag-column";
    for dataset in [train, dev] {
        if dataset.entities().next().is_none() {
            return Err(Error::in_file(
                &dataset.path,
                format!("holds no entities; {remedy}"),
            ));
        }
    }
    if train.kinds().len() > MAX_ENTITY_TYPES {
        let problem = format!("has over {MAX_ENTITY_TYPES} entity types; {remedy}");
        return Err(Error::in_file(&train.path, problem));
    }
    for sentence in &train.sentences {
        if sentence.tokens.len() > MAX_SENTENCE {
            let problem = "this sentence is over the limit of 5,000 tokens; \
                put a blank line after each sentence";
            return Err(Error::at_line(&train.path, sentence.line, problem));
        }
    }
    Ok(())
}

/// Refuses word vectors that have none of the training set's tokens.
pub(super) fn check_coverage(train: &Dataset, features: &[SentenceFeatures]) -> Result<()> {
    if features
        .iter()
        .flatten()
        .all(|token| token.vector.is_none())
    {
        let problem =
            "none of its tokens has a vector; check that the vectors are for this language";
        return Err(Error::unsuited(&train.path, problem));
    }
    Ok(())
}

/// Refuses settings whose estimated memory is more than the machine has.
pub(crate) fn check_memory(train: &Dataset, lstm: LstmShape, batch: usize) -> Result<()> {
    let LstmShape { inputs, hidden, .. } = lstm;
    let tags = 1 + 4 * train.kinds().len();
    let states = lstm.outputs();
    let weights = states * (4 * (inputs + hidden) + tags) + tags * tags;
    let for_weights = COPIES_OF_WEIGHTS * weights;

    let mut lengths: Vec<usize> = train
        .sentences
        .iter()
        .map(|sentence| sentence.tokens.len())
        .collect();
    lengths.sort_unstable_by_key(|&length| Reverse(length));
    let largest_batch: usize = lengths.iter().take(batch).sum();
    // These are the activations and gradients of the LSTM, the inputs and the CRF.
    let per_token = 24 * hidden + 3 * inputs + 14 * tags;
    let for_batch = largest_batch * per_token;

    let remedy = if for_weights > for_batch {
        "lower --hidden"
    } else {
        "lower --batch or --hidden"
    };
    let bytes = size_of::<f32>() * (for_weights + for_batch);
    phrasemark_job::check_memory("training the tagger", bytes as u64, remedy)
}

/// Stops a run whose loss is no longer a number.
pub(crate) fn check_loss(loss: f64, epoch: usize, learning_rate: f64) -> Result<()> {
    if loss.is_finite() {
        return Ok(());
    }
    Err(Error::Diverged(format!(
        "the tagger diverged in epoch {epoch} at a learning rate of {learning_rate}; lower it"
    )))
}

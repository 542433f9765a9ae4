//! Estimates the memory that training takes, beyond its open corpus.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::CHUNK_TOKENS;
use phrasemark_io::Result;
use phrasemark_io::internal::thousands;
use phrasemark_job::check_memory;

use crate::model::Model;
use crate::negative_sampling::{episode_chunks, row_stride, shard_count};
use crate::settings::{Objective, Settings};
use crate::softmax::TARGETS_PER_ROUND;

/// What a row takes besides its weights: its name, its count and its cell in a sampler.
const OVERHEAD_BYTES_PER_ROW: u64 = 100;

/// Refuses a run that cannot fit, as far as that is known before its vocabulary is counted.
pub(crate) fn check_before_counting(
    corpus: &EncodedCorpus,
    model: Model,
    settings: &Settings,
) -> Result<()> {
    let words = corpus.vocabulary_size(settings.min_count);
    if model != Model::Skipb {
        return check_vectors(corpus, model, settings, words);
    }
    // This is a lower bound: any real text has more skip-bigrams that are frequent enough.
    let skip_bigrams = (corpus.tokens() / (20 * settings.min_count)) as usize;
    let rows = words + skip_bigrams.min(settings.max_skip_bigrams);
    check_vectors(corpus, model, settings, rows)?;

    let occurrences = corpus.tokens() * (settings.skip as u64 - 1);
    let key_bytes = occurrences * size_of::<u64>() as u64;
    let bytes = key_bytes.min(settings.count_memory_bytes());
    check_memory("counting skip-bigrams", bytes, "lower --count-memory")
}

/// Refuses a run of `rows` vectors that cannot fit.
pub(crate) fn check_vectors(
    corpus: &EncodedCorpus,
    model: Model,
    settings: &Settings,
    rows: usize,
) -> Result<()> {
    let mut work = format!(
        "training {} vectors of {} dimensions",
        thousands(rows as u64),
        settings.dim
    );
    let mut remedy = match model {
        Model::Skipb => "lower --dim, or lower --max-skip-bigrams",
        _ => "lower --dim, or raise --min-count",
    };
    if let Some(subwords) = settings.subwords {
        let buckets = thousands(subwords.buckets as u64);
        work += &format!(", with {buckets} buckets of subwords,");
        if subwords.buckets > rows {
            remedy = "lower --buckets or --dim";
        }
    }
    let bytes = estimate_memory(settings, rows, corpus.tokens());
    check_memory(&work, bytes, remedy)
}

/// About how many bytes it takes to train `rows` vectors on a corpus of `tokens` tokens.
pub fn estimate_memory(settings: &Settings, rows: usize, tokens: u64) -> u64 {
    let floats = match settings.objective {
        Objective::NegativeSampling => negative_sampling_floats(settings, rows, tokens),
        Objective::SampledSoftmax => softmax_floats(settings, rows),
    };
    floats as u64 * size_of::<f32>() as u64 + rows as u64 * OVERHEAD_BYTES_PER_ROW
}

fn negative_sampling_floats(settings: &Settings, rows: usize, tokens: u64) -> usize {
    let embeddings = 2 * rows * row_stride(settings.dim);

    let chunks = episode_chunks(shard_count(rows, settings.shards)) as u64;
    let episode_tokens = tokens.min(chunks * CHUNK_TOKENS) as usize;
    let mut pairs = episode_tokens * (settings.window + 1);
    if settings.sample > 0.0 {
        // Subsampling leaves about half of the tokens.
        pairs /= 2;
    }

    let subwords = match settings.subwords {
        Some(subwords) => (rows + subwords.buckets) * settings.dim,
        None => 0,
    };
    // A pair is as large as two floats.
    embeddings + 2 * pairs + subwords
}

fn softmax_floats(settings: &Settings, rows: usize) -> usize {
    // There are two matrices, each with two moments, and then the result.
    let matrices = 7 * rows * (settings.dim + 1);
    // A step copies the weights of its targets and its contexts, and each copy has a gradient.
    let pairs = settings
        .batch_tokens
        .map_or(settings.batch, |tokens| tokens * (settings.window + 1));
    let step = 4 * (pairs + settings.candidates).min(rows) * (settings.dim + 1);
    let logits = TARGETS_PER_ROUND * settings.candidates.min(rows / 2);
    matrices + step + logits
}

//! Rough time and memory of a run's steps, from the sizes of its files alone.
//!
//! The times are seconds of one core, on the machine that `docs/benchmarks.md` describes.

use phrasemark_trainer::internal::estimate_memory;
use phrasemark_trainer::{Model, Objective};

use crate::data::{DataRef, Store};
use crate::training::{Recipe, Text};

/// To read a token.
const READING_SECONDS: f64 = 0.8e-6;
/// To train on a token for an epoch, at 100 dimensions and window 5, in each of three ways.
const NEGATIVE_SAMPLING_SECONDS: f64 = 0.25e-6;
const SUBWORDS_SECONDS: f64 = 0.6e-6;
const SAMPLED_SOFTMAX_SECONDS: f64 = 1.5e-6;
/// What each of sampled softmax's candidates adds to that.
const CANDIDATE_SECONDS: f64 = 2.5e-9;
/// To score a table, for each of its rows.
const SCORING_SECONDS: f64 = 40e-6;

/// Tokens for each byte of the benchmark corpus's archive, and about the same for any compressed
/// text. Uncompressed text has half as many or fewer.
const TOKENS_PER_BYTE: f64 = 0.33;
const COMPRESSED_EXTENSIONS: [&str; 4] = ["gz", "bz2", "zst", "zip"];
/// What a missing corpus is taken to hold: the papers' size.
const PAPERS_TOKENS: f64 = 3e9;

const MIB: f64 = (1 << 20) as f64;
/// What any step may take for the program, the tasks' files and its buffers.
const BASE_BYTES: f64 = 512.0 * MIB;
/// The most that the tables of one scoring step should take together. Few nodes have room for more.
const SCORING_BYTES: f64 = 16_384.0 * MIB;
/// Reading and scoring have no work for more threads than this.
const MAX_HELPER_THREADS: usize = 4;

/// What a step takes.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// The most that it has work for.
    pub threads: usize,
    /// Beyond [`BASE_BYTES`].
    pub bytes: f64,
    /// On one core.
    pub seconds: f64,
}

impl Cost {
    /// A step that does next to nothing.
    pub const LIGHT: Self = Self {
        threads: 1,
        bytes: 0.0,
        seconds: 0.0,
    };

    pub fn mebibytes(self) -> u64 {
        (((BASE_BYTES + self.bytes) / MIB) as u64).next_multiple_of(128)
    }
}

/// How many words occur `min_count` times in so many tokens: Heaps' law, a little above the benchmark
/// corpus's counts.
fn vocabulary(tokens: f64, min_count: u64) -> f64 {
    4.0 * (tokens / min_count as f64).powf(0.68)
}

pub(super) struct Estimator<'a> {
    pub store: &'a Store,
    /// The most for any step.
    pub max_threads: usize,
}

impl Estimator<'_> {
    fn tokens_of_file(&self, data: &DataRef) -> f64 {
        let Some(bytes) = self.store.size(data) else {
            return if data.is_sample() { 0.0 } else { PAPERS_TOKENS };
        };
        let extension = data.0.extension().unwrap_or_default();
        let may_be_compressed = data.is_listed()
            || data.0.is_dir()
            || COMPRESSED_EXTENSIONS
                .iter()
                .any(|known| extension == *known);
        if may_be_compressed {
            bytes as f64 * TOKENS_PER_BYTE
        } else {
            bytes as f64 * (TOKENS_PER_BYTE / 2.0)
        }
    }

    fn tokens(&self, text: &Text) -> f64 {
        let files = text.corpus.text.iter();
        let tokens: f64 = files.map(|data| self.tokens_of_file(data)).sum();
        match text.corpus.max_tokens {
            Some(limit) => tokens.min(limit as f64),
            None => tokens,
        }
    }

    fn rows(&self, recipe: &Recipe) -> f64 {
        let tokens = self.tokens(&recipe.text);
        let words = vocabulary(tokens, recipe.settings.min_count);
        match recipe.model {
            Model::Skipb => words + (recipe.settings.max_skip_bigrams as f64).min(tokens / 10.0),
            Model::Joint | Model::Joined | Model::Lexicon => 1.5 * words,
            _ => words,
        }
    }

    /// The memory of a loaded table, with room to read it.
    pub fn table_bytes(&self, recipe: &Recipe) -> f64 {
        let settings = &recipe.settings;
        let buckets = settings.subwords.map_or(0, |subwords| subwords.buckets);
        // A row's numbers, and its word with its share of the index.
        let row_bytes = size_of::<f32>() * settings.dim + 100;
        1.3 * (self.rows(recipe) + buckets as f64) * row_bytes as f64
    }

    /// Encoding a text, and finding its phrases if they come from counts.
    pub fn reading(&self, text: &Text) -> Cost {
        match text.boundaries.finder(None) {
            Some(_) => self.counting_pairs(text),
            None => self.one_pass(text),
        }
    }

    fn one_pass(&self, text: &Text) -> Cost {
        let tokens = self.tokens(text);
        Cost {
            threads: self.max_threads.min(MAX_HELPER_THREADS),
            bytes: 400.0 * vocabulary(tokens, 1),
            seconds: tokens * READING_SECONDS,
        }
    }

    /// A pass that also counts pairs of words, in up to 512 MiB.
    pub fn counting_pairs(&self, text: &Text) -> Cost {
        let mut cost = self.one_pass(text);
        cost.bytes += (8.0 * self.tokens(text)).min(512.0 * MIB);
        cost
    }

    pub fn training(&self, recipe: &Recipe) -> Cost {
        let settings = &recipe.settings;
        let tokens = self.tokens(&recipe.text);
        let token_seconds = if settings.objective == Objective::SampledSoftmax {
            SAMPLED_SOFTMAX_SECONDS + CANDIDATE_SECONDS * settings.candidates as f64
        } else if settings.subwords.is_some() {
            SUBWORDS_SECONDS
        } else {
            NEGATIVE_SAMPLING_SECONDS
        };
        // The work for each token, relative to window 5 and to 100 dimensions.
        let pairs_factor = match recipe.model {
            Model::Skipb => settings.skip as f64 / 5.0,
            _ => (settings.window + 1) as f64 / 6.0,
        };
        let dim_factor = 0.3 + 0.7 * settings.dim as f64 / 100.0;

        let matrix_bytes =
            estimate_memory(settings, self.rows(recipe) as usize, tokens as u64) as f64;
        let counting_bytes = match recipe.model {
            Model::Skipb => (16.0 * tokens).min(settings.count_memory as f64 * MIB),
            _ => 0.0,
        };
        Cost {
            threads: self.max_threads.min((settings.shards / 2).max(1)),
            bytes: 1.2 * matrix_bytes + counting_bytes + 200.0 * vocabulary(tokens, 1),
            seconds: tokens
                * f64::from(settings.epochs)
                * token_seconds
                * pairs_factor
                * dim_factor,
        }
    }

    /// A task on these tables. Each thread loads a table of its own.
    pub fn scoring(&self, recipes: &[Recipe]) -> Cost {
        let sizes = recipes.iter().map(|recipe| self.table_bytes(recipe));
        let largest = sizes.fold(1.0, f64::max);
        let tables_that_fit = ((SCORING_BYTES / largest) as usize).clamp(1, MAX_HELPER_THREADS);
        let threads = self.max_threads.min(tables_that_fit);
        let rows = recipes.iter().map(|recipe| self.rows(recipe));
        Cost {
            threads,
            bytes: threads as f64 * (largest + 256.0 * MIB),
            seconds: rows.map(|rows| rows * SCORING_SECONDS).sum(),
        }
    }
}

//! Rough time and memory of a run's steps, from the sizes of its files alone.

use phrasemark_corpus::Boundaries;
use phrasemark_report::Group;
use phrasemark_trainer::{Model, Objective};

use crate::systems::Recipe;
use crate::{DataRef, Profile, Store};

/// Seconds of one core, on the machine that `docs/benchmarks.md` describes: to read a token; to train on it
/// for an epoch, at 100 dimensions and window 5; and to score a table, for each of its rows.
const READING: f64 = 0.8e-6;
const NEGATIVE_SAMPLING: f64 = 0.35e-6;
const SUBWORDS: f64 = 1.3e-6;
const SAMPLED_SOFTMAX: f64 = 14e-6;
const SCORING: f64 = 40e-6;
/// Tokens for each byte of the benchmark corpus's archive, and about the same for any compressed
/// text. Uncompressed text has half as many or fewer.
const TOKENS_A_BYTE: f64 = 0.33;
/// What a missing corpus is taken to hold: the papers' size.
const PAPERS_TOKENS: f64 = 3e9;
const MIB: f64 = (1 << 20) as f64;
/// What any step may take for the program, the tasks' files and its buffers.
const BASE: f64 = 512.0 * MIB;

/// What a step takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// The most that it has work for.
    pub threads: usize,
    /// Beyond [`BASE`].
    pub bytes: f64,
    /// On one core.
    pub seconds: f64,
}

impl Cost {
    pub fn mebibytes(self) -> u64 {
        (((BASE + self.bytes) / MIB) as u64).next_multiple_of(128)
    }
}

/// How many words come `least` times in so many tokens: Heaps' law, a little above the benchmark corpus's counts.
fn words(tokens: f64, least: u64) -> f64 {
    4.0 * (tokens / least as f64).powf(0.68)
}

pub(super) struct Sizes<'a> {
    pub profile: &'a Profile,
    pub store: &'a Store,
    /// The most for any step.
    pub threads: usize,
}

impl Sizes<'_> {
    fn tokens(&self, group: Group) -> f64 {
        let corpus = self.profile.corpus_of(group);
        let of_file = |data: &DataRef| {
            let packed = data.is_listed()
                || data.0.is_dir()
                || data.0.extension().is_some_and(|end| {
                    ["gz", "bz2", "zst", "zip"]
                        .iter()
                        .any(|packed| end == *packed)
                });
            let density = if packed {
                TOKENS_A_BYTE
            } else {
                TOKENS_A_BYTE / 2.0
            };
            let missing = if data.is_sample() { 0.0 } else { PAPERS_TOKENS };
            self.store
                .size(data)
                .map_or(missing, |bytes| bytes as f64 * density)
        };
        corpus
            .text
            .iter()
            .map(of_file)
            .sum::<f64>()
            .min(corpus.max_tokens.map_or(f64::MAX, |most| most as f64))
    }

    fn rows(
        &self,
        Recipe {
            group,
            model,
            settings,
            ..
        }: &Recipe,
    ) -> f64 {
        let tokens = self.tokens(*group);
        let words = words(tokens, settings.min_count);
        match model {
            Model::Skipb => words + (settings.max_skip_bigrams as f64).min(tokens / 10.0),
            Model::Joint | Model::Joined | Model::Lexicon => 1.5 * words,
            _ => words,
        }
    }

    /// A loaded table, with room to read it.
    pub fn table(&self, recipe: &Recipe) -> f64 {
        let buckets = recipe
            .settings
            .subwords
            .map_or(0, |subwords| subwords.buckets);
        1.3 * (self.rows(recipe) + buckets as f64) * (4 * recipe.settings.dim + 100) as f64
    }

    pub fn reading(&self, group: Group, boundaries: Boundaries) -> Cost {
        let tokens = self.tokens(group);
        // Finding phrases counts pairs of words, in up to 512 MiB.
        let pairs = boundaries
            .finder(None)
            .map_or(0.0, |_| (8.0 * tokens).min(512.0 * MIB));
        Cost {
            threads: self.threads.min(4),
            bytes: 400.0 * words(tokens, 1) + pairs,
            seconds: tokens * READING,
        }
    }

    pub fn training(
        &self,
        recipe @ Recipe {
            group,
            model,
            settings,
            ..
        }: &Recipe,
    ) -> Cost {
        let (tokens, softmax) = (
            self.tokens(*group),
            settings.objective == Objective::SampledSoftmax,
        );
        let (pairs, counting) = match model {
            Model::Skipb => (
                settings.skip as f64 / 5.0,
                (16.0 * tokens).min(settings.count_memory as f64 * MIB),
            ),
            _ => ((settings.window + 1) as f64 / 6.0, 0.0),
        };
        let each = if softmax {
            SAMPLED_SOFTMAX
        } else {
            settings.subwords.map_or(NEGATIVE_SAMPLING, |_| SUBWORDS)
        };
        let tables = settings.memory(self.rows(recipe) as usize, tokens as u64) as f64;
        Cost {
            threads: self.threads.min((settings.shards / 2).max(1)),
            bytes: 1.2 * tables + counting + 200.0 * words(tokens, 1),
            seconds: tokens
                * f64::from(settings.epochs)
                * each
                * pairs
                * (0.3 + 0.7 * settings.dim as f64 / 100.0),
        }
    }

    /// A task on these tables, some of them side by side.
    pub fn scoring(&self, recipes: &[&Recipe]) -> Cost {
        let largest = recipes
            .iter()
            .map(|recipe| self.table(recipe))
            .fold(1.0, f64::max);
        // Each thread loads a table of its own, and few nodes have room for several huge ones.
        let threads = self
            .threads
            .min(((16_384.0 * MIB / largest) as usize).clamp(1, 4));
        let seconds = recipes
            .iter()
            .map(|recipe| self.rows(recipe) * SCORING)
            .sum();
        Cost {
            threads,
            bytes: threads as f64 * (largest + 256.0 * MIB),
            seconds,
        }
    }
}

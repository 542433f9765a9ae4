//! The settings that the models share.

use std::str::FromStr;

use phrasemark_io::internal::check_range;
use phrasemark_io::{Error, Result};
use phrasemark_vectors::internal::NgramLengths;

/// The loss that training minimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Objective {
    /// word2vec's logistic loss on the context and a few random words, with stochastic gradient
    /// descent.
    #[default]
    NegativeSampling,
    /// The SPhrase paper's softmax over the context and thousands of sampled candidates, with Adam.
    SampledSoftmax,
}

impl FromStr for Objective {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "negative-sampling" => Ok(Self::NegativeSampling),
            "sampled-softmax" => Ok(Self::SampledSoftmax),
            _ => Err("the objectives are negative-sampling and sampled-softmax".into()),
        }
    }
}

/// How to train. The defaults are word2vec's, except for stronger subsampling.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The length of a vector.
    pub dim: usize,
    /// The widest window; each target draws its own from 1 to this.
    pub window: usize,
    /// Passes over the corpus.
    pub epochs: u32,
    /// Rarer words are dropped.
    pub min_count: u64,
    /// Negative samples for each pair.
    pub negative: usize,
    /// The share of the corpus above which a word is subsampled; 0 keeps every token.
    pub sample: f64,
    /// The initial learning rate; `None` takes the objective's default.
    pub learning_rate: Option<f64>,
    /// The maximum number of shards, a power of two, which limits the threads that can update at
    /// once. Like the seed, it changes the result. A small vocabulary gets fewer.
    pub shards: usize,
    /// The objective.
    pub objective: Objective,
    /// Sampled softmax: pairs in a step.
    pub batch: usize,
    /// Sampled softmax: in place of `batch`, as many pairs as this many tokens of the text give on
    /// average. The SPhrase paper counts its batch so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_tokens: Option<usize>,
    /// Sampled softmax: candidates that a step's pairs share, up to half the vocabulary.
    pub candidates: usize,
    /// SPhrase: a phrase's words stay each other's context, as in word2vec. The paper drops those pairs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub within_phrases: bool,
    /// Skip-bigrams: their words are from 2 to this many places apart.
    pub skip: usize,
    /// Skip-bigrams: only this many get a vector, the most frequent first.
    pub max_skip_bigrams: usize,
    /// Skip-bigrams: MiB to count them in before spilling to disk. It never changes the result.
    pub count_memory: usize,
    /// Makes each vector the mean of its own row and its character n-grams', as in fastText.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subwords: Option<Subwords>,
}

/// Which character n-grams get vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Subwords {
    /// The shortest and the longest, in characters.
    pub lengths: [u32; 2],
    /// The rows that they are hashed into.
    pub buckets: usize,
}

impl Subwords {
    pub(crate) fn ngram_lengths(self) -> NgramLengths {
        let [shortest, longest] = self.lengths;
        NgramLengths { shortest, longest }
    }

    fn check(self) -> Result<()> {
        let [shortest, longest] = self.lengths;
        check_range("the longest subword", longest, 1..=20)?;
        check_range("the shortest subword", shortest, 1..=longest)?;
        check_range("buckets", self.buckets, 1..=1 << 30)
    }
}

impl Default for Subwords {
    fn default() -> Self {
        Self {
            lengths: [3, 6],
            buckets: 500_000,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dim: 100,
            window: 5,
            epochs: 5,
            min_count: 5,
            negative: 5,
            sample: 1e-4,
            learning_rate: None,
            shards: 32,
            objective: Objective::NegativeSampling,
            batch: 60_000,
            batch_tokens: None,
            candidates: 5000,
            within_phrases: false,
            skip: 2,
            max_skip_bigrams: 500_000,
            count_memory: 512,
            subwords: None,
        }
    }
}

impl Settings {
    pub(crate) const MAX_SKIP_BIGRAMS: usize = 1 << 30;

    /// The defaults are word2vec's, and the SPhrase paper's.
    pub(crate) fn initial_rate(&self) -> f64 {
        let default = match self.objective {
            Objective::NegativeSampling => 0.025,
            Objective::SampledSoftmax => 0.001,
        };
        self.learning_rate.unwrap_or(default)
    }

    /// `count_memory`, in bytes.
    pub(crate) fn count_memory_bytes(&self) -> u64 {
        (self.count_memory as u64) << 20
    }

    /// Returns an error for any value that is out of range.
    pub fn check(&self) -> Result<()> {
        check_range("dim", self.dim, 1..=10_000)?;
        check_range("window", self.window, 1..=100)?;
        check_range("epochs", self.epochs, 1..=100_000)?;
        check_range("min-count", self.min_count, 1..=u64::from(u32::MAX))?;
        check_range("negative", self.negative, 1..=100)?;
        check_range("sample", self.sample, 0.0..=1.0)?;
        check_range("batch", self.batch, 1..=1_000_000)?;
        check_range("batch-tokens", self.batch_tokens.unwrap_or(1), 1..=200_000)?;
        check_range("candidates", self.candidates, 1..=100_000)?;
        check_range("skip", self.skip, 2..=3)?;
        check_range(
            "max-skip-bigrams",
            self.max_skip_bigrams,
            1..=Self::MAX_SKIP_BIGRAMS,
        )?;
        check_range("count-memory", self.count_memory, 1..=1 << 20)?;
        if let Some(subwords) = self.subwords {
            subwords.check()?;
            if self.objective != Objective::NegativeSampling {
                return Err(Error::Settings(
                    "subwords are trained only by negative sampling".into(),
                ));
            }
        }
        let rate = self.initial_rate();
        if !rate.is_finite() || rate <= 0.0 {
            return Err(Error::Settings(format!(
                "learning-rate is {rate}, but must be above 0"
            )));
        }
        if !self.shards.is_power_of_two() || self.shards > 256 {
            return Err(Error::Settings(format!(
                "shards is {}, but must be a power of two up to 256",
                self.shards
            )));
        }
        Ok(())
    }
}

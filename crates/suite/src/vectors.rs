//! The steps from text to vectors.

use phrasemark_corpus::{EncodedCorpus, Format, ReadOptions, Source, Spelling, Stats, encode};
use phrasemark_io::{AtomicFile, Error, Progress, Result};
use phrasemark_simd::Level;
use phrasemark_trainer::{Model, Settings, Summary, train};
use serde::{Deserialize, Serialize};

use crate::DataRef;
use crate::cache::Step;
use crate::data::Artifact;
use crate::tasks::HeldOut;

/// A profile's `[corpus]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CorpusConfig {
    pub text: Vec<DataRef>,
    #[serde(default)]
    pub format: Format,
    pub max_tokens: Option<u64>,
    #[serde(default)]
    pub drop_repeats: bool,
    #[serde(default)]
    pub lowercase: bool,
    #[serde(default)]
    pub zero_digits: bool,
}

impl CorpusConfig {
    pub fn check(&self) -> Result<()> {
        Error::unless_within("the number of files in corpus.text", self.text.len(), 1..=1_000_000)
    }
}

/// A profile's `[sphrase]`: the systems of the first paper.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SphraseConfig {
    pub models: Vec<Model>,
    pub seeds: u64,
}

impl SphraseConfig {
    pub fn check(&self) -> Result<()> {
        if self.models.is_empty() || (1..self.models.len()).any(|at| self.models[..at].contains(&self.models[at])) {
            return Err(Error::Settings("sphrase.models must name at least one model, and each only once".into()));
        }
        Error::unless_within("sphrase.seeds", self.seeds, 1..=1000)
    }
}

/// Text to an encoded corpus, without what the tasks are tested on.
#[derive(Clone, Serialize)]
pub(crate) struct Encode {
    pub text: Vec<Artifact>,
    pub held_out: Vec<HeldOut>,
    pub format: Format,
    pub max_tokens: Option<u64>,
    pub drop_repeats: bool,
    pub spelling: Spelling,
}

impl Step for Encode {
    const KIND: &str = "corpus";
    const CODE: &[&str] =
        &[phrasemark_corpus::SOURCE_DIGEST, HeldOut::CODE[0], HeldOut::CODE[1], include_str!("vectors.rs")];
    const PARALLEL: bool = true;
    type Output = Stats;

    fn label(&self) -> String {
        "read the corpus".into()
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Stats> {
        let mut options = ReadOptions::default();
        (options.format, options.max_tokens, options.drop_repeats) = (self.format, self.max_tokens, self.drop_repeats);
        self.held_out.iter().try_for_each(|set| set.add_to(&mut options.exclude))?;
        let sources: Vec<Source> = self.text.iter().map(|text| Source::Path(text.path.clone())).collect();
        encode(&sources, &options, self.spelling, file, progress)
    }
}

/// An encoded corpus to vectors, in word2vec's binary format.
#[derive(Serialize)]
pub(crate) struct Train {
    pub corpus: Artifact,
    pub model: Model,
    pub settings: Settings,
    pub seed: u64,
    pub level: Level,
}

impl Step for Train {
    const KIND: &str = "vectors";
    const CODE: &[&str] = &[
        phrasemark_corpus::SOURCE_DIGEST,
        phrasemark_trainer::SOURCE_DIGEST,
        phrasemark_simd::SOURCE_DIGEST,
        phrasemark_vectors::SOURCE_DIGEST,
        include_str!("vectors.rs"),
    ];
    const PARALLEL: bool = true;
    /// With the number of words.
    type Output = (Summary, u64);

    fn label(&self) -> String {
        format!("train {}, window {}, seed {}", self.model, self.settings.window, self.seed)
    }

    fn run(&self, file: &mut AtomicFile, progress: Progress) -> Result<Self::Output> {
        let trained = train(
            &EncodedCorpus::open(&self.corpus.path)?,
            self.model,
            &self.settings,
            self.seed,
            self.level,
            progress,
        )?;
        trained.vectors.write(file, phrasemark_vectors::Format::Binary)?;
        Ok((trained.summary, trained.vectors.len() as u64))
    }
}

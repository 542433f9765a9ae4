//! Makes (target, context) pairs from tokens: all that tells one model from another.

mod phrases;
pub(crate) mod placebo;
mod skip_bigrams;
mod windows;

use phrasemark_corpus::{EncodedCorpus, Token};
use phrasemark_io::{Error, Result};
use rand::Rng as _;

use self::skip_bigrams::SkipBigrams;
use self::windows::Windows;
use crate::random::Rng;
use crate::{Model, Settings};

/// A target and a context: as word ids when made, and as rows of their shards once sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Pair {
    pub target: u32,
    pub context: u32,
}

/// One task's buffers.
#[derive(Default)]
pub(crate) struct Scratch {
    tokens: Vec<Token>,
    /// The words of a paragraph that were not dropped.
    words: Vec<u32>,
    /// Where in `words` each unit starts, and then where the last ends.
    edges: Vec<u32>,
    pub pairs: Vec<Pair>,
}

pub(crate) trait PairMaker: Sync {
    /// Puts one chunk's pairs for one epoch in `scratch.pairs`.
    fn make(&self, epoch: usize, chunk: usize, scratch: &mut Scratch) -> Result<()>;
}

/// What the ids in a model's pairs stand for, by falling count.
pub(crate) struct Vocabulary {
    pub names: Vec<String>,
    pub counts: Vec<u64>,
}

/// A model's vocabulary and its maker of pairs. Without `draws_window`, windows are always whole.
pub(crate) fn for_model<'a>(
    corpus: &'a EncodedCorpus,
    model: Model,
    settings: &Settings,
    seed: u64,
    draws_window: bool,
) -> Result<(Vocabulary, Box<dyn PairMaker + 'a>)> {
    fn boxed<'a>(
        (vocabulary, maker): (Vocabulary, impl PairMaker + 'a),
    ) -> (Vocabulary, Box<dyn PairMaker + 'a>) {
        (vocabulary, Box::new(maker))
    }
    match model {
        _ if corpus.is_rewritten() != (model == Model::Lexicon) => Err(Error::Settings(
            "the lexicon model, and no other, trains on a corpus from `Lexicon::rewrite`".into(),
        )),
        Model::Joint | Model::Joined => {
            phrases::Phrases::new(corpus, model, settings, seed, draws_window).map(boxed)
        }
        Model::Skipb => SkipBigrams::new(corpus, settings, seed).map(boxed),
        Model::Word2vec
        | Model::Sphrase
        | Model::SphraseR
        | Model::SphraseNu
        | Model::Placebo
        | Model::Lexicon => Ok(boxed(Windows::new(
            corpus,
            model,
            settings,
            seed,
            draws_window,
        ))),
    }
}

/// word2vec's subsampling: an id with share f of the counts is kept with chance (√(f/t) + 1) · t/f.
pub(crate) struct Thinning {
    /// Out of 2³². The last entry is certain, and stands for all the rarer ids.
    pub chances: Vec<u32>,
}

impl Thinning {
    /// As a count. At the default `sample`, this matters only under 100,000 tokens.
    const LEAST_THRESHOLD: f64 = 10.0;

    pub fn new(counts: &[u64], sample: f64) -> Self {
        // In a tiny corpus every word has a large share, and the rule alone would leave no pair.
        let threshold = (sample * counts.iter().sum::<u64>() as f64).max(Self::LEAST_THRESHOLD);
        let chances = counts
            .iter()
            .map(|&count| ((count as f64 / threshold).sqrt() + 1.0) * threshold / count as f64);
        let thinned = chances.take_while(|chance| sample > 0.0 && *chance < 1.0);
        Self {
            chances: thinned
                .map(|chance| (chance * f64::from(u32::MAX)) as u32)
                .chain([u32::MAX])
                .collect(),
        }
    }

    #[inline(always)]
    fn keeps(&self, id: u32, rng: &mut Rng) -> bool {
        rng.next_u32() <= self.chances[(id as usize).min(self.chances.len() - 1)]
    }
}

/// Gives `each` a model's pairs in corpus order, with the whole window and no word dropped.
pub fn list_pairs(
    corpus: &EncodedCorpus,
    model: Model,
    settings: &Settings,
    seed: u64,
    mut each: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
    let settings = Settings {
        min_count: 1,
        sample: 0.0,
        max_skip_bigrams: Settings::MOST_SKIP_BIGRAMS,
        ..settings.clone()
    };
    settings.check()?;
    let ((Vocabulary { names, .. }, maker), mut scratch) = (
        for_model(corpus, model, &settings, seed, false)?,
        Scratch::default(),
    );
    for chunk in 0..corpus.chunks() {
        maker.make(0, chunk, &mut scratch)?;
        scratch.pairs.iter().try_for_each(|pair| {
            each(&names[pair.target as usize], &names[pair.context as usize])
        })?;
    }
    Ok(())
}

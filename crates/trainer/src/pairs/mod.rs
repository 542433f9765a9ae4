//! Makes (target, context) pairs from tokens. This is the only way in which the models differ.

mod maker;
mod phrases;
mod placebo;
mod skip_bigrams;
mod subsampling;
mod windows;

use phrasemark_corpus::EncodedCorpus;
use phrasemark_corpus::internal::chunk_count;
use phrasemark_io::{Error, Result};

pub(crate) use self::maker::{Pair, PairMaker, PairSource, Scratch, Vocabulary, Window};
use self::phrases::PhraseWords;
use crate::model::Model;
use crate::settings::Settings;

/// Builds a model's vocabulary and its maker of pairs.
pub(crate) fn for_model<'a>(
    corpus: &'a EncodedCorpus,
    model: Model,
    settings: &Settings,
    seed: u64,
    window: Window,
) -> Result<PairSource<'a>> {
    if corpus.is_rewritten() != (model == Model::Lexicon) {
        return Err(Error::Settings(
            "the lexicon model, and no other, trains on a corpus from `Lexicon::rewrite`".into(),
        ));
    }
    match model {
        Model::Joint => phrases::source(corpus, PhraseWords::Kept, settings, seed, window),
        Model::Joined => phrases::source(corpus, PhraseWords::Replaced, settings, seed, window),
        Model::Skipb => skip_bigrams::source(corpus, settings, seed),
        Model::Word2vec
        | Model::Sphrase
        | Model::SphraseR
        | Model::SphraseNu
        | Model::Placebo
        | Model::Lexicon => Ok(windows::source(corpus, model, settings, seed, window)),
    }
}

/// Calls `each` with every target and context of a model, in corpus order. Windows have their full
/// size, and no word is dropped.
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
        max_skip_bigrams: Settings::MAX_SKIP_BIGRAMS,
        ..settings.clone()
    };
    settings.check()?;
    let window = Window::Fixed(settings.window);
    let source = for_model(corpus, model, &settings, seed, window)?;
    let names = &source.vocabulary.names;
    let mut scratch = Scratch::default();
    for chunk in 0..chunk_count(corpus) {
        source.maker.make(0, chunk, &mut scratch)?;
        for pair in &scratch.pairs {
            each(&names[pair.target as usize], &names[pair.context as usize])?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;

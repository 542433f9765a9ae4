//! Shows a corpus as the trainer reads it, and stores it encoded.

use std::env::temp_dir;
use std::path::Path;

use phrasemark_corpus::internal::require_tokens;
use phrasemark_corpus::{Stats, encode, read};
use phrasemark_io::internal::scratch_folder;
use phrasemark_io::{Error, Result};
use phrasemark_trainer::{Model, list_pairs};

use super::corpus::Corpus;
use super::environment::Environment;
use super::model_choice::ModelChoice;
use crate::observer::Observer;

/// Counts a corpus's documents, tokens and phrases.
pub fn corpus_stats(corpus: &Corpus, environment: &Environment) -> Result<Stats> {
    corpus.check()?;
    environment.install(|| {
        if corpus.finder().is_some() {
            return Ok(corpus.encode(&temp_dir(), environment)?.stats().clone());
        }
        if let Some(encoded) = corpus.already_encoded()? {
            return Ok(encoded.stats().clone());
        }
        let options = corpus.read_options(environment)?;
        let sources = corpus.sources(environment)?;
        let progress = environment.begin("read the corpus");
        let stats = read(&sources, &options, &*progress, |_| Ok(()))?;
        require_tokens(&stats, &sources)?;
        Ok(stats)
    })
}

/// Saves a corpus as word ids, so that many trainings need not read its text again.
pub fn encode_corpus(corpus: &Corpus, output: &Path, environment: &Environment) -> Result<Stats> {
    corpus.check()?;
    environment.install(|| {
        let mut file = environment.gate(corpus.inputs())?.create(output)?;
        let stats = if let Some(finder) = corpus.finder() {
            let marked = corpus.encode_as_marked(&scratch_folder(&file), environment)?;
            finder.mark(&marked, &mut file, &*environment.begin("find the phrases"))?
        } else {
            let options = corpus.read_options(environment)?;
            let sources = corpus.sources(environment)?;
            let progress = environment.begin("read the corpus");
            encode(&sources, &options, corpus.spelling(), &mut file, &*progress)?
        };
        file.commit()?;
        Ok(stats)
    })
}

/// Calls `visit` with each paragraph as a model sees it: its tokens, with phrases as `[[New York]]`.
pub fn corpus_lines(
    corpus: &Corpus,
    choice: &ModelChoice,
    environment: &Environment,
    visit: &mut (dyn FnMut(&str) -> Result<()> + Send),
) -> Result<()> {
    corpus.check()?;
    choice.settings()?;
    let model = choice.model;
    if matches!(
        model,
        Model::Skipb | Model::Placebo | Model::Joined | Model::Joint
    ) {
        return Err(Error::Settings(format!(
            "{model} has no text of its own; see its pairs with `corpus pairs`"
        )));
    }
    environment.install(|| {
        // A progress bar would be drawn among the lines.
        let no_progress = ().begin("");
        if model == Model::Lexicon {
            let encoded = corpus.encode(&temp_dir(), environment)?;
            let lexicon = choice.lexicon(&encoded, environment)?;
            return lexicon
                .for_each_rewritten(&encoded, &*no_progress, |tokens| visit(&tokens.join(" ")));
        }
        if corpus.finder().is_some() {
            return corpus
                .encode(&temp_dir(), environment)?
                .for_each_line(visit);
        }
        let options = corpus.read_options(environment)?;
        let sources = corpus.sources(environment)?;
        let stats = read(&sources, &options, &*no_progress, |paragraph| {
            visit(&corpus.spelling().apply(&paragraph.to_string()))
        })?;
        require_tokens(&stats, &sources)
    })
}

/// A request for a model's training pairs, with the whole window and no word dropped.
pub struct ListPairs {
    /// The text.
    pub corpus: Corpus,
    /// The model.
    pub model: ModelChoice,
    /// The words or units on each side.
    pub window: usize,
    /// The seed, for the models that sample.
    pub seed: u64,
}

impl ListPairs {
    /// Calls `visit` with each pair's target and context.
    pub fn run(
        &self,
        environment: &Environment,
        visit: &mut (dyn FnMut(&str, &str) -> Result<()> + Send),
    ) -> Result<()> {
        self.corpus.check()?;
        let mut settings = self.model.settings()?;
        settings.window = self.window;
        environment.install(|| {
            let encoded = self.corpus.encode(&temp_dir(), environment)?;
            let corpus = self.model.prepare(encoded, environment)?.corpus;
            list_pairs(&corpus, self.model.model, &settings, self.seed, visit)
        })
    }
}

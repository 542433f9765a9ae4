//! The choice of a model, and the rewriting of the corpus that the lexicon model needs.

use std::path::PathBuf;

use phrasemark_corpus::{Collection, EncodedCorpus, Lexicon};
use phrasemark_io::internal::thousands;
use phrasemark_io::{Error, Lines, Result};
use phrasemark_trainer::{Model, Settings};

use super::checks::Requirement;
use super::environment::Environment;

/// Where the lexicon model finds its phrases by default, as in Yin and Schütze (2014).
const DEFAULT_LEXICON: [&str; 2] = ["data:wordnet", "data:wiktionary"];

/// A model of word vectors, with the options that only some models take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelChoice {
    /// The model. The default is word2vec.
    pub model: Model,
    /// For skip-bigrams: their words are from 2 to this many places apart.
    pub skip: Option<usize>,
    /// For the lexicon model: lists of phrases, WordNet's folder, Wiktionary dumps, or one saved
    /// `.phrases` file. The default is `data:wordnet` and `data:wiktionary`.
    pub lexicon: Vec<PathBuf>,
    /// For the lexicon model: drop pairs that occur together only by chance, and learn which take a gap.
    pub filter: bool,
}

impl Default for ModelChoice {
    fn default() -> Self {
        Model::Word2vec.into()
    }
}

impl From<Model> for ModelChoice {
    fn from(model: Model) -> Self {
        Self {
            model,
            skip: None,
            lexicon: Vec::new(),
            filter: false,
        }
    }
}

/// A corpus as a model trains on it.
pub(super) struct Prepared {
    pub corpus: EncodedCorpus,
    /// The lexicon whose phrases have been joined in it.
    pub lexicon: Option<Lexicon>,
}

impl ModelChoice {
    pub(super) fn skip_bigrams(&self) -> Requirement {
        Requirement {
            description: "--model skipb",
            is_met: self.model == Model::Skipb,
        }
    }

    /// The default settings, with this choice's own.
    pub(super) fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        self.skip_bigrams()
            .apply("--skip", self.skip, &mut settings.skip)?;
        let lexicon_model = Requirement {
            description: "--model lexicon",
            is_met: self.model == Model::Lexicon,
        };
        lexicon_model.check("--lexicon", self.lexicon.first())?;
        lexicon_model.check("--filter", self.filter.then_some(()))?;
        Ok(settings)
    }

    /// What the model reads besides the corpus.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        if self.model == Model::Lexicon && self.lexicon.is_empty() {
            return DEFAULT_LEXICON.map(PathBuf::from).into();
        }
        self.lexicon.clone()
    }

    /// The lexicon for a corpus: a saved one as it is, or else the sources' phrases, counted in it.
    pub(super) fn lexicon(
        &self,
        corpus: &EncodedCorpus,
        environment: &Environment,
    ) -> Result<Lexicon> {
        let mut paths = Vec::new();
        for input in self.inputs() {
            paths.push(environment.path(&input)?);
        }
        if let Some(saved) = paths.iter().find(|path| Lexicon::is_at(path)) {
            if paths.len() > 1 || self.filter {
                return Err(Error::Settings(
                    "a saved .phrases file goes with no other --lexicon, and no --filter".into(),
                ));
            }
            return Lexicon::read(Lines::open(saved)?);
        }
        let mut lexicon = Lexicon::learn(&Collection::read(&paths)?, corpus)?;
        if self.filter {
            lexicon = lexicon.filtered(corpus);
        }
        let (found, continuous) = lexicon.sizes();
        log::info!(
            "{} phrases occur in the corpus, and {} of them are continuous",
            thousands(found as u64),
            thousands(continuous as u64)
        );
        Ok(lexicon)
    }

    pub(super) fn prepare(
        &self,
        corpus: EncodedCorpus,
        environment: &Environment,
    ) -> Result<Prepared> {
        if self.model != Model::Lexicon {
            return Ok(Prepared {
                corpus,
                lexicon: None,
            });
        }
        let lexicon = self.lexicon(&corpus, environment)?;
        Ok(Prepared {
            corpus: lexicon.rewrite_temporary(&corpus, &*environment.begin("join the phrases"))?,
            lexicon: Some(lexicon),
        })
    }
}

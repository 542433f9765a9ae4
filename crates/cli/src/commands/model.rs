//! The flags that choose a model, and the rewriting that the lexicon model needs.

use std::path::PathBuf;

use phrasemark_corpus::{Collection, EncodedCorpus, Lexicon};
use phrasemark_io::{Error, Lines, Result, thousands};
use phrasemark_trainer::{Model, Settings};

use crate::context::Context;

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct Choice {
    /// word2vec, sphrase, sphrase-r, sphrase-nu, placebo, skipb, lexicon, joined or joint
    #[arg(long, default_value = "word2vec")]
    pub model: Model,
    /// skipb: a skip-bigram's words are from 2 to this many places apart [default: 2]
    #[arg(long, value_name = "2|3")]
    skip: Option<usize>,
    /// lexicon: a list of phrases, WordNet's folder, a Wiktionary dump, or a saved .phrases file;
    /// may be repeated [default: data:wordnet and data:wiktionary]
    #[arg(long, value_name = "PATH")]
    lexicon: Vec<PathBuf>,
    /// lexicon: drop pairs that stand together only by chance, and learn which take a gap
    #[arg(long)]
    filter: bool,
}

/// No flag is silently ignored.
pub(super) fn only_for(flag: &str, given: bool, applies: bool, case: &str) -> Result<()> {
    if given && !applies {
        Err(Error::Settings(format!("{flag} applies only with {case}")))
    } else {
        Ok(())
    }
}

impl Choice {
    /// The default settings, with this choice's own.
    pub fn settings(&self) -> Result<Settings> {
        only_for(
            "--skip",
            self.skip.is_some(),
            self.model == Model::Skipb,
            "--model skipb",
        )?;
        only_for(
            "--lexicon",
            !self.lexicon.is_empty(),
            self.model == Model::Lexicon,
            "--model lexicon",
        )?;
        only_for(
            "--filter",
            self.filter,
            self.model == Model::Lexicon,
            "--model lexicon",
        )?;
        let mut settings = Settings::default();
        settings.skip = self.skip.unwrap_or(settings.skip);
        Ok(settings)
    }

    /// What the model reads besides the corpus.
    pub fn inputs(&self) -> Vec<PathBuf> {
        if self.model == Model::Lexicon && self.lexicon.is_empty() {
            return vec!["data:wordnet".into(), "data:wiktionary".into()];
        }
        self.lexicon.clone()
    }

    /// The lexicon for a corpus: a saved one as it is, or else the collection's phrases, counted.
    pub fn lexicon(&self, corpus: &EncodedCorpus, context: &Context) -> Result<Lexicon> {
        let paths = self
            .inputs()
            .iter()
            .map(|path| context.path(path))
            .collect::<Result<Vec<_>>>()?;
        if let Some(saved) = paths.iter().find(|path| Lexicon::is_at(path)) {
            if paths.len() > 1 || self.filter {
                return Err(Error::Settings(
                    "a saved .phrases file goes with no other --lexicon, and no --filter".into(),
                ));
            }
            return Lexicon::read(Lines::open(saved)?);
        }
        let lexicon = Lexicon::learn(&Collection::read(&paths)?, corpus)?;
        let lexicon = if self.filter {
            lexicon.filtered(corpus)
        } else {
            lexicon
        };
        let (found, continuous) = lexicon.sizes();
        log::info!(
            "{} phrases occur in the corpus, and {} of them are continuous",
            thousands(found as u64),
            thousands(continuous as u64)
        );
        Ok(lexicon)
    }

    /// The corpus as the model trains on it, with its lexicon if it has one.
    pub fn prepare(
        &self,
        corpus: EncodedCorpus,
        context: &Context,
    ) -> Result<(EncodedCorpus, Option<Lexicon>)> {
        if self.model != Model::Lexicon {
            return Ok((corpus, None));
        }
        let lexicon = self.lexicon(&corpus, context)?;
        Ok((
            lexicon.rewrite_temporary(&corpus, &*context.observer.begin("join the phrases"))?,
            Some(lexicon),
        ))
    }
}

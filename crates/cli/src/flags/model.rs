//! The flags that choose a model.

use std::path::PathBuf;

use phrasemark_suite::ModelChoice;
use phrasemark_trainer::Model;

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelFlags {
    /// word2vec, sphrase, sphrase-r, sphrase-nu, placebo, skipb, lexicon, joined or joint
    #[arg(long, default_value_t = ModelChoice::default().model)]
    model: Model,
    /// skipb: a skip-bigram's words are from 2 to this many places apart [default: 2]
    #[arg(long, value_name = "2|3")]
    skip: Option<usize>,
    /// lexicon: a list of phrases, WordNet's folder, a Wiktionary dump, or a saved .phrases file;
    /// may be repeated [default: data:wordnet and data:wiktionary]
    #[arg(long, value_name = "PATH")]
    lexicon: Vec<PathBuf>,
    /// lexicon: drop pairs that occur together only by chance, and learn which take a gap
    #[arg(long)]
    filter: bool,
}

impl ModelFlags {
    pub fn into_choice(self) -> ModelChoice {
        let mut choice = ModelChoice::from(self.model);
        choice.skip = self.skip;
        choice.lexicon = self.lexicon;
        choice.filter = self.filter;
        choice
    }
}

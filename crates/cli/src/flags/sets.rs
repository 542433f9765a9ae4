//! The flags that put a user's own test sets in place of a profile's.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_suite::TaskOptions;

use super::columns::{ColumnFlags, SelectionFlags};

#[derive(clap::Args)]
#[command(next_help_heading = "Your own test sets")]
pub(crate) struct TestSetFlags {
    /// A file of labels to train taggers on, in place of CoNLL-2003
    #[arg(long, value_name = "FILE")]
    ner_train: Option<PathBuf>,
    /// A file of labels that picks each tagger's epoch [default: a tenth of --ner-train]
    #[arg(long, value_name = "FILE")]
    ner_dev: Option<PathBuf>,
    /// A file of labels to score; may be repeated
    #[arg(long, value_name = "FILE")]
    ner_test: Vec<PathBuf>,
    /// Sentence pairs to train on, in place of MSRP
    #[arg(long, value_name = "FILE")]
    pairs_train: Option<PathBuf>,
    /// Sentence pairs to score
    #[arg(long, value_name = "FILE")]
    pairs_test: Option<PathBuf>,
    /// A CoNLL-2012 or CoNLL-U file, folder or archive, for animacy; may be repeated
    #[arg(long, value_name = "PATH")]
    coref: Vec<PathBuf>,
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    selection: SelectionFlags,
}

impl TestSetFlags {
    pub fn into_options(self) -> Result<TaskOptions> {
        let mut options = TaskOptions::default();
        options.ner.train = self.ner_train;
        options.ner.dev = self.ner_dev;
        options.ner.test = self.ner_test;
        options.ner.columns = self.columns.into_columns()?;
        options.paraphrase.train = self.pairs_train;
        options.paraphrase.test = self.pairs_test;
        options.paraphrase.columns = self.selection.into_selection();
        options.animacy.coref = self.coref;
        Ok(options)
    }
}

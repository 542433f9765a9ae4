//! The flags that put a user's own test sets in place of a profile's.

use phrasemark_io::Result;

use super::columns::{ColumnFlags, SelectionFlags};
use super::{change, name_of, only_sets};

#[derive(clap::Args)]
#[command(next_help_heading = "Your own test sets")]
pub(crate) struct OwnSets {
    /// A file of labels to train taggers on, in place of CoNLL-2003
    #[arg(long, value_name = "FILE", requires = "ner_test")]
    ner_train: Option<String>,
    /// A file of labels that picks each tagger's epoch [default: a tenth of --ner-train]
    #[arg(long, value_name = "FILE")]
    ner_dev: Option<String>,
    /// A file of labels to score; may be repeated
    #[arg(long, value_name = "FILE")]
    ner_test: Vec<String>,
    /// Sentence pairs to train on, in place of MSRP
    #[arg(long, value_name = "FILE", requires = "pairs_test")]
    pairs_train: Option<String>,
    /// Sentence pairs to score
    #[arg(long, value_name = "FILE")]
    pairs_test: Option<String>,
    /// A CoNLL-2012 or CoNLL-U file, folder or archive, for animacy; may be repeated
    #[arg(long, value_name = "PATH")]
    coref: Vec<String>,
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    selection: SelectionFlags,
}

impl OwnSets {
    pub fn changes(&self) -> Result<impl Iterator<Item = String>> {
        let sets = [
            change("ner.train", self.ner_train.as_ref()),
            change("ner.dev", self.ner_dev.as_ref()),
            only_sets("ner.test", &self.ner_test),
            change("paraphrase.name", self.pairs_test.as_deref().map(name_of)),
            change("paraphrase.train", self.pairs_train.as_ref()),
            change("paraphrase.test", self.pairs_test.as_ref()),
            only_sets("animacy.sets", &self.coref),
        ];
        Ok(sets
            .into_iter()
            .chain(self.columns.changes()?)
            .chain(self.selection.changes("paraphrase", None))
            .flatten())
    }
}

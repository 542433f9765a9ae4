//! The flags that choose a profile and change it, for `reproduce` and `plan`.

use phrasemark_corpus::Format;
use phrasemark_report::Task;

use super::change;
use super::sets::OwnSets;

#[derive(clap::Args)]
pub(crate) struct Experiment {
    /// sample, quick, standard, beyond, paper, or a TOML file [default: standard]
    #[arg(long)]
    pub profile: Option<String>,
    /// Run only these tasks
    #[arg(long, value_name = "TASK", value_delimiter = ',')]
    pub only: Vec<Task>,
    /// Train on this text in place of the profile's
    #[arg(long, value_name = "PATH")]
    corpus: Vec<String>,
    /// That text's markup [default: told from each document]
    #[arg(long, requires = "corpus")]
    format: Option<Format>,
    /// The field that holds the text of JSON Lines
    #[arg(long, value_name = "NAME", requires = "corpus")]
    text_field: Option<String>,
    /// A list of phrases to mark in the text, one a line; may be repeated
    #[arg(long, value_name = "FILE")]
    phrases: Vec<String>,
    /// Change a key of the profile
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    sets: OwnSets,
}

impl Experiment {
    pub fn name(&self) -> &str {
        self.profile.as_deref().unwrap_or("standard")
    }

    pub fn changes(&self) -> phrasemark_io::Result<Vec<String>> {
        // The markup and the repeats are the benchmark corpus's, not the user's.
        let own_text = [
            change("corpus.text", Some(&self.corpus)),
            change("corpus.format", Some(self.format.unwrap_or_default())),
            change("corpus.text_field", self.text_field.as_ref()),
            change("corpus.drop_repeats", Some(false)),
        ];
        let lists = change(
            "corpus.phrase_lists",
            Some(&self.phrases).filter(|lists| !lists.is_empty()),
        );
        let own_text = own_text
            .into_iter()
            .flatten()
            .filter(|_| !self.corpus.is_empty());
        Ok(own_text
            .chain(lists)
            .chain(self.sets.changes()?)
            .chain(self.set.clone())
            .collect())
    }
}

//! The flags that describe an experiment, for `reproduce` and `plan`.

use std::path::PathBuf;

use phrasemark_corpus::Format;
use phrasemark_io::Result;
use phrasemark_report::Task;
use phrasemark_suite::Experiment;

use super::profile::ProfileFlags;
use super::sets::TestSetFlags;

#[derive(clap::Args)]
pub(crate) struct ExperimentFlags {
    #[command(flatten)]
    profile: ProfileFlags,
    /// Run only these tasks
    #[arg(long, value_name = "TASK", value_delimiter = ',')]
    only: Vec<Task>,
    /// Train on this text in place of the profile's
    #[arg(long, value_name = "PATH")]
    corpus: Vec<PathBuf>,
    /// That text's markup [default: detected for each document]
    #[arg(long)]
    format: Option<Format>,
    /// The field that holds the text of JSON Lines
    #[arg(long, value_name = "NAME")]
    text_field: Option<String>,
    /// A list of phrases to mark in the text, one on each line; may be repeated
    #[arg(long, value_name = "FILE")]
    phrases: Vec<PathBuf>,
    #[command(flatten)]
    sets: TestSetFlags,
}

impl ExperimentFlags {
    pub fn into_experiment(self) -> Result<Experiment> {
        let mut experiment = Experiment::default();
        experiment.profile = self.profile.into_choice();
        experiment.only = self.only;
        experiment.corpus = self.corpus;
        experiment.format = self.format;
        experiment.text_field = self.text_field;
        experiment.phrases = self.phrases;
        experiment.options = self.sets.into_options()?;
        Ok(experiment)
    }
}

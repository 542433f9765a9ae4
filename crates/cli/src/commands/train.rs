//! `train`.

use std::path::PathBuf;
use std::time::Instant;

use phrasemark_io::Result;
use phrasemark_suite::Observer;
use phrasemark_trainer::{Model, Settings, train};
use phrasemark_vectors::Format;
use serde_json::json;

use super::corpus::Text;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark train data:wikipedia --model sphrase-r -o sphrase.bin
  phrasemark train marked.txt.gz --model sphrase --lowercase --dim 300 -o words.vec")]
pub(crate) struct Train {
    /// The file to write: word2vec binary if its name ends in .bin, else word2vec text
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Write word2vec binary whatever the name
    #[arg(long)]
    binary: bool,
    /// word2vec, sphrase, sphrase-r, sphrase-nu or placebo
    #[arg(long, default_value = "word2vec")]
    model: Model,
    /// The length of a vector
    #[arg(long, value_name = "N", default_value_t = Settings::default().dim)]
    dim: usize,
    /// The widest window
    #[arg(long, value_name = "N", default_value_t = Settings::default().window)]
    window: usize,
    /// Passes over the corpus
    #[arg(long, value_name = "N", default_value_t = Settings::default().epochs)]
    epochs: u32,
    /// Drop rarer words
    #[arg(long, value_name = "N", default_value_t = Settings::default().min_count)]
    min_count: u64,
    /// Negative samples for each pair
    #[arg(long, value_name = "N", default_value_t = Settings::default().negative)]
    negative: usize,
    /// Thin out words above this share of the corpus; 0 keeps all
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().sample)]
    sample: f64,
    /// The first learning rate
    #[arg(long, alias = "lr", value_name = "RATE", default_value_t = Settings::default().learning_rate)]
    learning_rate: f64,
    /// The most shards of the vocabulary, and so of threads that update at once
    #[arg(long, value_name = "N", default_value_t = Settings::default().shards)]
    shards: usize,
    /// All randomness follows from this
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    text: Text,
}

impl Train {
    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.dim, settings.window, settings.epochs) = (self.dim, self.window, self.epochs);
        (settings.min_count, settings.negative, settings.sample) = (self.min_count, self.negative, self.sample);
        (settings.learning_rate, settings.shards) = (self.learning_rate, self.shards);
        settings
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let settings = self.settings();
        settings.check()?;
        let mut file = self.text.create_output(&self.output)?;
        let corpus = self.text.encoded(&file.scratch_folder(), context)?;
        if self.model != Model::Word2vec && corpus.stats().phrases == 0 {
            log::warn!(
                "the corpus has no phrases, so {} is the same as word2vec; mark them as [[New York]]",
                self.model
            );
        }
        let start = Instant::now();
        let trained =
            train(&corpus, self.model, &settings, self.seed, context.options.simd, &*context.terminal.begin("train"))?;
        let seconds = start.elapsed().as_secs_f64();
        trained.vectors.write(&mut file, if self.binary { Format::Binary } else { Format::for_path(&self.output) })?;
        file.commit()?;
        context.print_fields(&json!({
            "words": trained.vectors.len(),
            "dim": trained.vectors.dim(),
            "tokens": corpus.tokens(),
            "pairs": trained.summary.pairs,
            "losses": trained.summary.losses.into_iter().map(phrasemark_report::rounded).collect::<Vec<_>>(),
            "training_seconds": (seconds * 1e3).round() / 1e3,
        }))
    }
}

//! `train`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use phrasemark_io::{AtomicFile, Checkpoint, Result};
use phrasemark_trainer::{Model, Objective, Settings, Subwords, Training};
use phrasemark_vectors::Format;
use serde_json::{Value, json};

use super::model::{Choice, only_for};
use super::output::Resuming;
use super::text::Text;
use crate::bundle::Bundle;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark train data:wikipedia --model sphrase-r -o sphrase.bin
  phrasemark train marked.txt.gz --model sphrase --lowercase --dim 300 -o words.vec
  phrasemark train data:wikipedia --model skipb --skip 3 --dim 200 --lowercase -o skipb.bin")]
pub(crate) struct Train {
    /// The file to write, or - for standard output; .bin, .npy and .safetensors choose those formats, and anything else word2vec text
    #[arg(long, short, value_name = "FILE", required = true)]
    output: Option<PathBuf>,
    /// The format, whatever the name: text, binary, glove, fasttext, npy or safetensors
    #[arg(long, value_name = "FORMAT", requires = "output")]
    to: Option<Format>,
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
    /// Negative samples for each pair [default: 5]
    #[arg(long, value_name = "N")]
    negative: Option<usize>,
    /// Thin out words above this share of the corpus; 0 keeps all
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().sample)]
    sample: f64,
    /// The first learning rate [default: 0.025, or 0.001 for sampled softmax]
    #[arg(long, alias = "lr", value_name = "RATE")]
    learning_rate: Option<f64>,
    /// The most shards of the vocabulary, and so of threads that update at once
    #[arg(long, value_name = "N", default_value_t = Settings::default().shards)]
    shards: usize,
    /// Also train fastText's character n-grams, which give unknown words a vector; a .bin is then fastText's
    #[arg(long)]
    subwords: bool,
    /// The rows that n-grams are hashed into [default: 500000]
    #[arg(long, value_name = "N", requires = "subwords")]
    buckets: Option<usize>,
    /// All randomness follows from this
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// negative-sampling, or the SPhrase paper's sampled-softmax with Adam
    #[arg(long, default_value = "negative-sampling")]
    objective: Objective,
    /// sampled-softmax: pairs in a step [default: 60000]
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// sampled-softmax: candidates that a step's pairs share [default: 5000]
    #[arg(long, value_name = "N")]
    candidates: Option<usize>,
    #[command(flatten)]
    choice: Choice,
    /// skipb: the most skip-bigrams that get a vector [default: 500000]
    #[arg(long, value_name = "N")]
    max_skip_bigrams: Option<usize>,
    /// skipb: memory to count in before spilling to disk [default: 512]
    #[arg(long, value_name = "MIB")]
    count_memory: Option<usize>,
    #[command(flatten)]
    text: Text,
    #[command(flatten)]
    resuming: Resuming,
}

impl Train {
    fn settings(&self) -> Result<Settings> {
        let (softmax, skipb) = (
            self.objective == Objective::SampledSoftmax,
            self.choice.model == Model::Skipb,
        );
        let mut settings = self.choice.settings()?;
        for (flag, given, setting, applies, case) in [
            (
                "--negative",
                self.negative,
                &mut settings.negative,
                !softmax,
                "--objective negative-sampling",
            ),
            (
                "--batch",
                self.batch,
                &mut settings.batch,
                softmax,
                "--objective sampled-softmax",
            ),
            (
                "--candidates",
                self.candidates,
                &mut settings.candidates,
                softmax,
                "--objective sampled-softmax",
            ),
            (
                "--max-skip-bigrams",
                self.max_skip_bigrams,
                &mut settings.max_skip_bigrams,
                skipb,
                "--model skipb",
            ),
            (
                "--count-memory",
                self.count_memory,
                &mut settings.count_memory,
                skipb,
                "--model skipb",
            ),
        ] {
            only_for(flag, given.is_some(), applies, case)?;
            *setting = given.unwrap_or(*setting);
        }
        (settings.dim, settings.window, settings.epochs) = (self.dim, self.window, self.epochs);
        (settings.min_count, settings.sample, settings.shards) =
            (self.min_count, self.sample, self.shards);
        (settings.objective, settings.learning_rate) = (self.objective, self.learning_rate);
        let mut subwords = Subwords::default();
        subwords.buckets = self.buckets.unwrap_or(subwords.buckets);
        settings.subwords = self.subwords.then_some(subwords);
        settings.check().map(|()| settings)
    }

    /// Checks all that the training will read and write, and starts its output.
    fn start_output(
        &self,
        path: &Path,
        context: &Context,
    ) -> Result<(AtomicFile, Option<Checkpoint>)> {
        let mut gate = context.gate(self.text.inputs().chain(&self.choice.inputs()))?;
        Bundle::declare_words(&mut gate, path, self.to)?;
        if self.choice.model == Model::Lexicon {
            Bundle::declare_lexicon(&mut gate, path);
        }
        let checkpoint = self.resuming.declare(&mut gate, path);
        Ok((context.create(&gate, path)?, checkpoint))
    }

    /// Trains, and saves if there is an output. Also gives what is to be printed.
    pub fn make(self, context: &Context) -> Result<(Bundle, Value)> {
        let (settings, output) = (self.settings()?, self.output.as_deref());
        let (file, checkpoint) = output
            .map(|path| self.start_output(path, context))
            .transpose()?
            .unzip();
        let checkpoint = checkpoint.flatten();
        let scratch = file
            .as_ref()
            .map_or_else(std::env::temp_dir, AtomicFile::scratch_folder);
        let (corpus, lexicon) = self
            .choice
            .prepare(self.text.encoded(&scratch, context)?, context)?;
        self.resuming.apply_restart(checkpoint.as_ref());
        let start = Instant::now();
        let training = Training::new(
            &corpus,
            self.choice.model,
            &settings,
            self.seed,
            context.simd(),
        );
        let trained = training
            .with_checkpoint(checkpoint.as_ref())
            .run(&*context.observer.begin("train"))?;
        let fields = json!({
            "words": trained.vectors.len(),
            "dim": trained.vectors.dim(),
            "tokens": corpus.tokens(),
            "pairs": trained.summary.pairs,
            "losses": trained.summary.losses.into_iter().map(phrasemark_report::rounded).collect::<Vec<_>>(),
            "training_seconds": (start.elapsed().as_secs_f64() * 1e3).round() / 1e3,
        });
        let bundle = Bundle {
            vectors: trained.vectors,
            lexicon,
        };
        if let Some((file, path)) = file.zip(output) {
            bundle.save(file, path, self.to)?;
        }
        checkpoint.iter().for_each(Checkpoint::remove);
        Ok((bundle, fields))
    }

    pub fn run(self, context: &Context) -> Result<()> {
        crate::terminal::show_epochs();
        context.print_fields(&self.make(context)?.1)
    }
}

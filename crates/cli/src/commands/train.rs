//! `train`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_report::internal::rounded;
use phrasemark_suite::{DEFAULT_SEED, TrainVectors};
use phrasemark_trainer::{Objective, Settings};
use phrasemark_vectors::Format;
use serde_json::json;

use crate::context::Context;
use crate::flags::{CheckpointFlags, CorpusFlags, ModelFlags};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark train data:wikipedia --model sphrase-r -o sphrase.bin
  phrasemark train marked.txt.gz --model sphrase --lowercase --dim 300 -o words.vec
  phrasemark train data:wikipedia --model skipb --skip 3 --dim 200 --lowercase -o skipb.bin")]
pub(crate) struct Train {
    /// The file to write, or - for standard output; .bin, .npy and .safetensors choose those formats, and anything else word2vec text
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The format, whatever the name: text, binary, glove, fasttext, npy or safetensors
    #[arg(long, value_name = "FORMAT")]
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
    /// Drop words that occur less often
    #[arg(long, value_name = "N", default_value_t = Settings::default().min_count)]
    min_count: u64,
    /// Negative samples for each pair [default: 5]
    #[arg(long, value_name = "N")]
    negative: Option<usize>,
    /// Subsample words above this share of the corpus; 0 keeps all
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().sample)]
    sample: f64,
    /// The initial learning rate [default: 0.025, or 0.001 for sampled softmax]
    #[arg(long, alias = "lr", value_name = "RATE")]
    learning_rate: Option<f64>,
    /// The most shards of the vocabulary, and so of threads that update at once
    #[arg(long, value_name = "N", default_value_t = Settings::default().shards)]
    shards: usize,
    /// Also train fastText's character n-grams, which give unknown words a vector; a .bin is then fastText's
    #[arg(long)]
    subwords: bool,
    /// The rows that n-grams are hashed into [default: 500000]
    #[arg(long, value_name = "N")]
    buckets: Option<usize>,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// negative-sampling, or the SPhrase paper's sampled-softmax with Adam
    #[arg(long, default_value = "negative-sampling")]
    objective: Objective,
    /// sampled-softmax: pairs in a step [default: 60000]
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// sampled-softmax: tokens of text in a step, as the SPhrase paper counts its batch
    #[arg(long, value_name = "N")]
    batch_tokens: Option<usize>,
    /// sampled-softmax: candidates that a step's pairs share [default: 5000]
    #[arg(long, value_name = "N")]
    candidates: Option<usize>,
    /// SPhrase: keep a phrase's words as each other's context, which the paper does not
    #[arg(long)]
    within_phrases: bool,
    #[command(flatten)]
    model: ModelFlags,
    /// skipb: the most skip-bigrams that get a vector [default: 500000]
    #[arg(long, value_name = "N")]
    max_skip_bigrams: Option<usize>,
    /// skipb: memory to count in before spilling to disk [default: 512]
    #[arg(long, value_name = "MIB")]
    count_memory: Option<usize>,
    #[command(flatten)]
    text: CorpusFlags,
    #[command(flatten)]
    checkpoints: CheckpointFlags,
}

impl Train {
    fn into_request(self) -> TrainVectors {
        let mut request = TrainVectors::new(self.text.into_corpus());
        request.model = self.model.into_choice();
        request.dim = self.dim;
        request.window = self.window;
        request.epochs = self.epochs;
        request.min_count = self.min_count;
        request.sample = self.sample;
        request.learning_rate = self.learning_rate;
        request.shards = self.shards;
        request.subwords = self.subwords;
        request.buckets = self.buckets;
        request.objective = self.objective;
        request.negative = self.negative;
        request.batch = self.batch;
        request.batch_tokens = self.batch_tokens;
        request.candidates = self.candidates;
        request.within_phrases = self.within_phrases;
        request.max_skip_bigrams = self.max_skip_bigrams;
        request.count_memory = self.count_memory;
        request.seed = self.seed;
        request.output = Some(self.output);
        request.to = self.to;
        request.checkpoints = self.checkpoints.into_options();
        request
    }

    pub fn run(self, context: &Context) -> Result<()> {
        crate::terminal::show_epochs();
        let output = self.output.clone();
        let trained = self.into_request().run(&context.environment)?;
        let losses: Vec<f64> = trained.summary.losses.into_iter().map(rounded).collect();
        let fields = json!({
            "words": trained.model.vectors.len(),
            "dim": trained.model.vectors.dim(),
            "tokens": trained.tokens,
            "pairs": trained.summary.pairs,
            "losses": losses,
            "training_seconds": (trained.training_time.as_secs_f64() * 1e3).round() / 1e3,
        });
        context.print_summary_fields(&output, &fields)
    }
}

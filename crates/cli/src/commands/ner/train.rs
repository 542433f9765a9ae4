//! `ner train`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_ner::{Feature, Settings};
use phrasemark_suite::{DEFAULT_SEED, SetScore, TrainTagger};
use serde_json::{Value, json};

use crate::context::Context;
use crate::flags::{CheckpointFlags, LabelFlags};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark ner train train.conll --vectors words.bin -o my.tagger
  phrasemark ner train train.tsv --tag-column 3 --dev dev.tsv --test test.tsv --vectors words.bin -o my.tagger")]
pub(crate) struct Train {
    /// A file of labels with any entity types, in any layout; or a folder of brat's files
    #[arg(required_unless_present = "named", conflicts_with = "named")]
    file: Option<PathBuf>,
    /// The same, as a flag
    #[arg(long = "train", value_name = "FILE")]
    named: Option<PathBuf>,
    /// A file of labels that picks the best epoch [default: a tenth of the training file]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// A file of labels to score once, at the end
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Word vectors in any format that is read, or from `phrasemark train`; the tagger keeps a copy
    #[arg(long, value_name = "FILE")]
    vectors: PathBuf,
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Passes over the training set
    #[arg(long, value_name = "N", default_value_t = Settings::strong().epochs)]
    epochs: u32,
    /// LSTM units in each direction
    #[arg(long, value_name = "N", default_value_t = Settings::strong().hidden)]
    hidden: usize,
    /// Sentences in a step; try fewer for a set of under a thousand
    #[arg(long, value_name = "N", default_value_t = Settings::strong().batch)]
    batch: usize,
    /// The share of inputs and states dropped in training
    #[arg(long, value_name = "SHARE", default_value_t = Settings::strong().dropout)]
    dropout: f64,
    /// Adam's initial learning rate
    #[arg(long, alias = "lr", value_name = "RATE", default_value_t = Settings::strong().learning_rate)]
    learning_rate: f64,
    /// Add tuning: a learnt change to each word's vector
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    with: Vec<Feature>,
    /// Leave out any of case, characters, names and document
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    without: Vec<Feature>,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    columns: LabelFlags,
    #[command(flatten)]
    checkpoints: CheckpointFlags,
}

impl Train {
    fn into_request(self) -> Result<TrainTagger> {
        let file = self.file.or(self.named).unwrap_or_default();
        let mut request = TrainTagger::new(file, self.vectors);
        request.dev = self.dev;
        request.test = self.test;
        request.columns = self.columns.into_columns()?;
        request.settings = request.settings.with_features(&self.with, &self.without);
        request.settings.epochs = self.epochs;
        request.settings.hidden = self.hidden;
        request.settings.batch = self.batch;
        request.settings.dropout = self.dropout;
        request.settings.learning_rate = self.learning_rate;
        request.seed = self.seed;
        request.output = Some(self.output);
        request.checkpoints = self.checkpoints.into_options();
        Ok(request)
    }

    pub fn run(self, context: &Context) -> Result<()> {
        crate::terminal::show_epochs();
        let output = self.output.clone();
        let trained = self.into_request()?.run(&context.environment)?;
        let mut fields = json!({
            "sentences": trained.sentences,
            "types": trained.tagger.kinds(),
            "scheme": trained.tagger.scheme(),
            "percent_with_vector": two_decimals(trained.percent_with_vector),
            "training_seconds": two_decimals(trained.training_time.as_secs_f64()),
        });
        add_scores(&mut fields, "dev", &trained.dev);
        if let Some(test) = &trained.test {
            add_scores(&mut fields, "test", test);
        }
        context.print_summary_fields(&output, &fields)
    }
}

fn add_scores(fields: &mut Value, set: &str, score: &SetScore) {
    fields[format!("{set}_f1")] = two_decimals(score.tagger.total().f1()).into();
    fields[format!("{set}_name_list_f1")] = two_decimals(score.name_list.total().f1()).into();
}

fn two_decimals(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

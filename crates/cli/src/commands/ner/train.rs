//! `ner train`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_ner::{CompactSettings, Feature, Settings};
use phrasemark_suite::{DEFAULT_SEED, SetScore, TrainTagger};
use serde_json::{Value, json};

use crate::context::{Context, two_decimals};
use crate::flags::{CheckpointFlags, LabelFlags};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark ner train train.conll -o my.tagger
  phrasemark ner train train.tsv --tag-column 3 --dev dev.tsv --test test.tsv -o my.tagger
  phrasemark ner train spanish.conll --vectors cc.es.300.vec.gz -o es.tagger
  phrasemark ner train products.jsonl --from model:english -o my.tagger")]
pub(crate) struct Train {
    /// A file of labels with any entity types, in any layout; or a folder of brat's files
    #[arg(required_unless_present = "named", conflicts_with = "named")]
    file: Option<PathBuf>,
    /// The same, as a flag
    #[arg(long = "train", value_name = "FILE")]
    named: Option<PathBuf>,
    /// A file of labels on which the scores are tuned and calibrated [default: a tenth of the training file]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// A file of labels to score once, at the end
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Word vectors as a file or a model's folder; may be repeated; the tagger keeps a compact copy
    #[arg(long, value_name = "FILE")]
    vectors: Vec<PathBuf>,
    /// A tagger to add these labels to, such as model:english; it keeps its types
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    network: NetworkFlags,
    #[command(flatten)]
    columns: LabelFlags,
    #[command(flatten)]
    checkpoints: CheckpointFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The network, whose defaults suit any labels")]
struct NetworkFlags {
    /// Passes over the training set [default: from 4 for a large set to 80 for a small one]
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// LSTM units in each direction [default: 64 for English names, and otherwise 128]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Sentences in a step [default: from 8 for a small set to 32]
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// The share of states dropped in training [default: 0.45]
    #[arg(long, value_name = "SHARE")]
    dropout: Option<f64>,
    /// Adam's initial learning rate [default: 0.004]
    #[arg(long, alias = "lr", value_name = "RATE")]
    learning_rate: Option<f64>,
    /// Add a feature; only --whole-vectors lacks one, which is tuning
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    with: Vec<Feature>,
    /// Leave out any of case, characters, tuning, names and document
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    without: Vec<Feature>,
    /// Do without the English base: a file of a few megabytes, and a lower F1
    #[arg(long)]
    no_base: bool,
    /// Train only on the text as it is written, and not in other cases or as lone sentences
    #[arg(long)]
    no_augmentation: bool,
    /// Neither prune nor quantise what is learnt and the vectors
    #[arg(long)]
    full_precision: bool,
    /// Train the tagger of the `beyond` report, which keeps one whole table of vectors and has its own defaults
    #[arg(long, conflicts_with_all = ["no_base", "no_augmentation", "full_precision"])]
    whole_vectors: bool,
}

impl NetworkFlags {
    fn compact(&self) -> CompactSettings {
        let mut settings = CompactSettings::default().with_features(&self.with, &self.without);
        settings.epochs = self.epochs;
        settings.hidden = self.hidden;
        settings.batch = self.batch;
        settings.dropout = self.dropout.unwrap_or(settings.dropout);
        settings.learning_rate = self.learning_rate.unwrap_or(settings.learning_rate);
        settings.base = !self.no_base;
        settings.augmentation = !self.no_augmentation;
        settings.full_precision = self.full_precision;
        settings
    }

    fn full(&self) -> Settings {
        let mut settings = Settings::strong().with_features(&self.with, &self.without);
        settings.epochs = self.epochs.unwrap_or(settings.epochs);
        settings.hidden = self.hidden.unwrap_or(settings.hidden);
        settings.batch = self.batch.unwrap_or(settings.batch);
        settings.dropout = self.dropout.unwrap_or(settings.dropout);
        settings.learning_rate = self.learning_rate.unwrap_or(settings.learning_rate);
        settings
    }
}

impl Train {
    fn into_request(self) -> Result<TrainTagger> {
        let file = self.file.or(self.named).unwrap_or_default();
        let mut request = TrainTagger::new(file);
        request.dev = self.dev.map(Into::into);
        request.test = self.test.map(Into::into);
        request.columns = self.columns.into_columns()?;
        request.vectors = self.vectors.into_iter().map(Into::into).collect();
        request.from = self.from.map(Into::into);
        request.settings = self.network.compact();
        request.whole_vectors = self.network.whole_vectors.then(|| self.network.full());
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

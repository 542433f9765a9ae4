//! `classify train`.

use std::path::PathBuf;

use phrasemark_classify::ClassWeights;
use phrasemark_io::Result;
use phrasemark_suite::{DEFAULT_SEED, TrainClassifier, TrainedClassifier};
use phrasemark_texts::Evaluation;
use serde_json::{Value, json};

use crate::context::{Context, two_decimals};
use crate::flags::TextsFlags;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark classify train tickets.csv -o my.classifier
  phrasemark classify train train.txt --test test.txt --class-weights balanced -o my.classifier
  phrasemark classify train pairs.tsv --text-column premise --text-column hypothesis -o nli.classifier")]
pub(crate) struct Train {
    /// Labelled texts, as CSV, TSV, JSON Lines or fastText's __label__ lines
    file: PathBuf,
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Labelled texts that choose the regularisation and calibrate the scores [default: cross-validation]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// Labelled texts to score once, at the end
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Word vectors as a file or a model's folder; may be repeated; the classifier keeps a compact copy
    #[arg(long, value_name = "FILE")]
    vectors: Vec<PathBuf>,
    /// `balanced`, or labels with weights, such as spam=5,ham=1 [default: every row counts the same]
    #[arg(long, alias = "class-weight", value_name = "WEIGHTS")]
    class_weights: Option<ClassWeights>,
    /// Score each label on its own, even if no training text has several
    #[arg(long)]
    multi_label: bool,
    /// Do without the English base's vectors, which take 4.8 MB
    #[arg(long)]
    no_base: bool,
    /// The SVM's C; a higher one regularises less [default: chosen on held-out texts]
    #[arg(long, value_name = "C")]
    cost: Option<f64>,
    /// Drop the smallest weights until the file is no larger than this [default: 12]
    #[arg(long, value_name = "SIZE")]
    max_megabytes: Option<f64>,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    reading: TextsFlags,
}

impl Train {
    fn into_request(self) -> TrainClassifier {
        let mut request = TrainClassifier::new(self.file);
        request.dev = self.dev.map(Into::into);
        request.test = self.test.map(Into::into);
        request.reading = self.reading.into_options();
        request.vectors = self.vectors.into_iter().map(Into::into).collect();
        request.seed = self.seed;
        request.output = Some(self.output);
        let settings = &mut request.settings;
        settings.class_weights = self.class_weights.unwrap_or_default();
        settings.multi_label = self.multi_label;
        settings.base = !self.no_base;
        settings.cost = self.cost;
        settings.max_megabytes = self.max_megabytes.unwrap_or(settings.max_megabytes);
        request
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let output = self.output.clone();
        let trained = self.into_request().run(&context.environment)?;
        context.print_summary_fields(&output, &fields(&trained))
    }
}

fn fields(trained: &TrainedClassifier) -> Value {
    let is_multi_label = trained.classifier.is_multi_label();
    let mut fields = json!({
        "rows": trained.rows,
        "classes": trained.classifier.labels().len(),
        "multi_label": is_multi_label,
        "cost": trained.cost,
        "bytes": trained.bytes,
        "training_seconds": two_decimals(trained.training_time.as_secs_f64()),
    });
    if let Some(held_out) = trained.held_out {
        fields["held_out_accuracy"] = held_out.accuracy.into();
        fields["held_out_majority"] = held_out.majority_accuracy.into();
    }
    let mut add_scores = |set: &str, scores: &Evaluation| {
        fields[format!("{set}_accuracy")] = two_decimals(scores.accuracy).into();
        fields[format!("{set}_macro_f1")] = two_decimals(scores.macro_f1).into();
        if is_multi_label {
            fields[format!("{set}_micro_f1")] = two_decimals(scores.micro_f1).into();
        }
        fields[format!("{set}_majority")] = two_decimals(scores.majority_accuracy).into();
    };
    if let Some(dev) = &trained.dev {
        add_scores("dev", dev);
    }
    if let Some(test) = &trained.test {
        add_scores("test", test);
        fields["test_seen_in_training"] = trained.test_rows_in_training.into();
    }
    fields
}

//! `classify score`.

use std::path::PathBuf;

use phrasemark_io::internal::{printable, thousands};
use phrasemark_io::{Error, Result};
use phrasemark_suite::internal::{is_classifier, with_threshold};
use phrasemark_suite::{LabelPredictions, ScoreLabels, read_classifier};
use phrasemark_table::Column;
use phrasemark_texts::Evaluation;

use crate::context::Context;
use crate::flags::TextsFlags;

/// The JSON has every confusion.
const SHOWN_CONFUSIONS: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark classify score my.classifier test.csv
  phrasemark classify score --gold test.csv --pred theirs.txt
  phrasemark classify score my.classifier test.csv --threshold 0.4 --none-label other")]
pub(crate) struct Score {
    /// A classifier; or a file with both gold and predicted labels, such as `classify predict` writes
    #[arg(
        default_value = "-",
        value_name = "MODEL|FILE",
        conflicts_with = "gold"
    )]
    first: PathBuf,
    /// Labelled texts to run the classifier on [default: standard input]
    #[arg(conflicts_with = "gold")]
    file: Option<PathBuf>,
    /// The gold labels, in a file of their own
    #[arg(long, value_name = "FILE", requires = "pred")]
    gold: Option<PathBuf>,
    /// The predicted labels, for the same rows
    #[arg(long, value_name = "FILE", requires = "gold")]
    pred: Option<PathBuf>,
    /// The column or JSON field of predictions [default: detected]
    #[arg(long, value_name = "COLUMN")]
    pred_column: Option<Column>,
    /// With a classifier: answer none where no label's score reaches this
    #[arg(long, value_name = "SCORE")]
    threshold: Option<f64>,
    /// The gold label of texts that are out of scope, for which none is the right answer
    #[arg(long, value_name = "LABEL")]
    none_label: Option<String>,
    #[command(flatten)]
    reading: TextsFlags,
}

impl Score {
    fn into_request(self) -> Result<ScoreLabels> {
        let has_classifier = self.file.is_some() || is_classifier(&self.first);
        if self.threshold.is_some() && !has_classifier {
            return Err(Error::Settings("--threshold needs a classifier; for a file of predictions, give it to `classify predict`".into()));
        }
        if self.pred_column.is_some() && has_classifier {
            return Err(Error::Settings(
                "--pred-column applies to a file of predictions, not to a classifier".into(),
            ));
        }
        let mut request = ScoreLabels::new(match self.gold.zip(self.pred) {
            Some((gold, predicted)) => LabelPredictions::Apart {
                gold: gold.into(),
                predicted: predicted.into(),
            },
            None if has_classifier => LabelPredictions::OfClassifier {
                classifier: with_threshold(read_classifier(&self.first)?, self.threshold)?,
                gold: self.file.unwrap_or("-".into()).into(),
            },
            None => LabelPredictions::WithGold(self.first),
        });
        request.reading = self.reading.into_options();
        request.reading.predicted_column = self.pred_column;
        request.none_label = self.none_label;
        Ok(request)
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let evaluation = self.into_request()?.run(&context.environment)?;
        context.print(&evaluation, text(&evaluation))
    }
}

fn text(scores: &Evaluation) -> String {
    let mut text = format!(
        "accuracy {:.2}, macro F1 {:.2}, micro F1 {:.2}, on {} rows\n\
         always answering {}: accuracy {:.2}, macro F1 {:.2}\n",
        scores.accuracy,
        scores.macro_f1,
        scores.micro_f1,
        thousands(scores.rows),
        printable(&scores.majority_label),
        scores.majority_accuracy,
        scores.majority_macro_f1,
    );
    if scores.unanswered > 0 {
        text += &format!("rows given no label: {}\n", thousands(scores.unanswered));
    }

    let labels: Vec<String> = scores
        .classes
        .keys()
        .map(|label| printable(label))
        .collect();
    let width = labels
        .iter()
        .map(|label| label.chars().count())
        .fold("label".len(), usize::max);
    text += &format!(
        "\n{:width$}  precision  recall      F1     gold    found\n",
        "label"
    );
    for (label, class) in labels.iter().zip(scores.classes.values()) {
        text += &format!(
            "{label:width$}  {:9.2}  {:6.2}  {:6.2}  {:7}  {:7}\n",
            class.precision, class.recall, class.f1, class.gold, class.found
        );
    }

    if !scores.confusions.is_empty() {
        text += "\nThe commonest confusions, as gold -> predicted:\n";
    }
    for confusion in scores.confusions.iter().take(SHOWN_CONFUSIONS) {
        text += &format!(
            "{:7}  {} -> {}\n",
            confusion.count,
            printable(&confusion.gold),
            printable(&confusion.predicted)
        );
    }
    text
}

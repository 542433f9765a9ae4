//! `ner score`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_ner::{Column, Counts, Evaluation, Mode, Scheme, ScoreOptions};
use serde_json::json;

use crate::commands::columns::LabelFlags;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark ner score < output.txt
  phrasemark ner score --strict --gold test.conll --pred mine.conll")]
pub(crate) struct Score {
    /// A file with both gold and predicted labels, such as `ner tag` writes
    #[arg(default_value = "-", conflicts_with = "gold")]
    file: PathBuf,
    /// The gold tags, in a file of their own
    #[arg(long, value_name = "FILE", requires = "pred")]
    gold: Option<PathBuf>,
    /// The predicted tags, for the same tokens
    #[arg(long, value_name = "FILE", requires = "gold")]
    pred: Option<PathBuf>,
    /// The column or JSON field of predictions [default: the last column of tags, or `entities`]
    #[arg(long, value_name = "COLUMN")]
    pred_column: Option<Column>,
    /// Count only entities that follow the scheme, as seqeval's strict mode does
    #[arg(long)]
    strict: bool,
    /// iob1, iob2, bioes or bilou [default: told from the gold tags]
    #[arg(long)]
    scheme: Option<Scheme>,
    /// Print the rows of a LaTeX table
    #[arg(long, short, conflicts_with = "json")]
    latex: bool,
    /// Tags are bare types, and each token is an entity of its own
    #[arg(long, short)]
    raw: bool,
    /// With --raw: the tag that stands for no entity [default: O]
    #[arg(long, short, value_name = "TAG")]
    outside: Option<String>,
    #[command(flatten)]
    columns: LabelFlags,
}

impl Score {
    pub fn run(self, context: &Context) -> Result<()> {
        if self.outside.is_some() && !self.raw {
            log::warn!("as in conlleval, -o counts only with -r");
        }
        let mut options = ScoreOptions::default();
        (options.mode, options.scheme) = (
            if self.strict {
                Mode::Strict
            } else {
                Mode::Conlleval
            },
            self.scheme,
        );
        (options.raw_outside, options.columns) = (
            self.raw.then(|| self.outside.unwrap_or("O".into())),
            self.columns.columns()?,
        );
        options.columns.predicted = self.pred_column;
        let evaluation = match self.gold.zip(self.pred) {
            Some((gold, pred)) => {
                Evaluation::open_apart(&context.path(&gold)?, &context.path(&pred)?, &options)?
            }
            None => Evaluation::read(context.lines(&self.file)?, &options)?,
        };
        let Evaluation {
            mode,
            scheme,
            illegal: [in_gold, predicted],
            ..
        } = evaluation;
        // Standard output is conlleval's own, to the byte, for the scripts that parse it.
        let name = if self.strict { "strict" } else { "conlleval" };
        log::info!(
            "{name} mode, {scheme}; illegal transitions: {predicted} predicted, {in_gold} in the gold tags"
        );
        let mut fields = scores(evaluation.score.total());
        (fields["tokens"], fields["accuracy"]) =
            (evaluation.tokens.into(), evaluation.accuracy().into());
        (fields["mode"], fields["scheme"]) = (json!(mode), json!(scheme));
        (
            fields["illegal_transitions"],
            fields["illegal_gold_transitions"],
        ) = (predicted.into(), in_gold.into());
        fields["types"] = evaluation
            .score
            .kinds
            .iter()
            .map(|(kind, counts)| (kind.clone(), scores(*counts)))
            .collect();
        context.print(
            &fields,
            if self.latex {
                evaluation.latex()
            } else {
                evaluation.to_string()
            },
        )
    }
}

fn scores(counts: Counts) -> serde_json::Value {
    let Counts {
        gold,
        found,
        correct,
    } = counts;
    json!({ "gold": gold, "found": found, "correct": correct, "precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1() })
}

//! `ner score`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_labels::{Column, Counts, Evaluation, Mode, Scheme};
use phrasemark_suite::{Predictions, ScoreTags};
use serde_json::{Value, json};

use crate::context::Context;
use crate::flags::LabelFlags;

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
    /// iob1, iob2, bioes or bilou [default: detected from the gold tags]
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
    fn into_request(self) -> Result<ScoreTags> {
        if self.outside.is_some() && !self.raw {
            log::warn!("as in conlleval, -o counts only with -r");
        }
        let mut request = ScoreTags::new(match self.gold.zip(self.pred) {
            Some((gold, predicted)) => Predictions::Apart { gold, predicted },
            None => Predictions::WithGold(self.file),
        });
        let options = &mut request.options;
        if self.strict {
            options.mode = Mode::Strict;
        }
        options.scheme = self.scheme;
        if self.raw {
            options.raw_outside = Some(self.outside.unwrap_or("O".into()));
        }
        options.columns = self.columns.into_columns()?;
        options.columns.predicted = self.pred_column;
        Ok(request)
    }

    pub fn run(self, context: &Context) -> Result<()> {
        let mode = if self.strict { "strict" } else { "conlleval" };
        let latex = self.latex;
        let evaluation = self.into_request()?.run(&context.environment)?;
        // Standard output is conlleval's own, to the byte, for the scripts that parse it.
        let [in_gold, predicted] = evaluation.illegal;
        log::info!(
            "{mode} mode, {}; illegal transitions: {predicted} predicted, {in_gold} in the gold tags",
            evaluation.scheme
        );
        let text = if latex {
            evaluation.latex()
        } else {
            evaluation.to_string()
        };
        context.print(&evaluation_fields(&evaluation), text)
    }
}

fn evaluation_fields(evaluation: &Evaluation) -> Value {
    let [in_gold, predicted] = evaluation.illegal;
    let mut fields = count_fields(evaluation.score.total());
    fields["tokens"] = json!(evaluation.tokens);
    fields["accuracy"] = json!(evaluation.accuracy());
    fields["mode"] = json!(evaluation.mode);
    fields["scheme"] = json!(evaluation.scheme);
    fields["illegal_transitions"] = json!(predicted);
    fields["illegal_gold_transitions"] = json!(in_gold);
    fields["types"] = json!({});
    for (kind, counts) in &evaluation.score.kinds {
        fields["types"][kind] = count_fields(*counts);
    }
    fields
}

pub(super) fn count_fields(counts: Counts) -> Value {
    json!({
        "gold": counts.gold,
        "found": counts.found,
        "correct": counts.correct,
        "precision": counts.precision(),
        "recall": counts.recall(),
        "f1": counts.f1(),
    })
}

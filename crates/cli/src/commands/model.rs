//! `model`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_io::internal::{printable, thousands};
use phrasemark_suite::internal::is_classifier;
use phrasemark_suite::{ClassifierInfo, ModelInfo, TaggerInput, read_classifier};

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Model {
    /// Show a model's kind, labels, size, data, licence and scores
    #[command(
        after_help = "Examples:\n  phrasemark model info model:english\n  phrasemark model info my.tagger --json"
    )]
    Info {
        /// A file from `ner train` or `classify train`, or model:english
        #[arg(default_value = "model:english")]
        model: PathBuf,
    },
}

impl Model {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::Info { model } = self;
        if is_classifier(&model) {
            let info = ClassifierInfo::of(&read_classifier(&model)?);
            return context.print(&info, classifier_text(&info));
        }
        let tagger = TaggerInput::from(model).load(&context.environment)?;
        let info = ModelInfo::of_tagger(&tagger)?;
        context.print(&info, tagger_text(&info))
    }
}

fn tagger_text(info: &ModelInfo) -> String {
    let card = &info.card;
    let scores = card.scores.iter().map(|score| {
        format!(
            "F1 {:5.2}, against {:5.2} for a list of its names: {}",
            score.f1, score.name_list_f1, score.set
        )
    });
    [
        section(
            "kind",
            [format!("{}, in format {}", info.kind, info.format)],
        ),
        contents(&info.labels, info.bytes),
        provenance(&card.data, card.licence.as_deref(), &card.credits),
        section("scores", scores),
        section("weak spots", &card.weak_spots),
    ]
    .concat()
}

fn classifier_text(info: &ClassifierInfo) -> String {
    let scores = info.scores.iter().map(|score| {
        format!(
            "accuracy {:5.2}, against {:5.2} for the commonest label: {}",
            score.accuracy, score.majority_accuracy, score.set
        )
    });
    let output = if info.multi_label {
        "any number of labels"
    } else {
        "one label"
    };
    [
        section(
            "kind",
            [format!("{}, in format {}", info.kind, info.format)],
        ),
        section("takes", [info.input]),
        section("gives", [output]),
        contents(&info.labels, info.bytes),
        provenance(&info.data, info.licence.as_deref(), &info.credits),
        section("scores", scores),
    ]
    .concat()
}

fn contents(labels: &[String], bytes: u64) -> String {
    section("labels", [labels.join(", ")])
        + &section("size", [format!("{} bytes", thousands(bytes))])
}

fn provenance(data: &[String], licence: Option<&str>, credits: &[String]) -> String {
    let licence = licence.unwrap_or("that of its labels and vectors");
    section("data", data) + &section("licence", [licence]) + &section("credits", credits)
}

/// Some lines, the first of which has the heading before it.
fn section(mut heading: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for line in lines {
        text += &format!(
            "{:12}{}\n",
            std::mem::take(&mut heading),
            printable(line.as_ref())
        );
    }
    text
}

//! `model`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_io::internal::thousands;
use phrasemark_ner::Card;
use phrasemark_suite::{ModelInfo, TaggerInput};

use crate::context::Context;
use crate::terminal::printable;

#[derive(clap::Subcommand)]
pub(crate) enum Model {
    /// Show a model's kind, labels, size, data, licence and scores
    #[command(
        after_help = "Examples:\n  phrasemark model info model:english\n  phrasemark model info my.tagger --json"
    )]
    Info {
        /// A file from `ner train`, or model:english
        #[arg(default_value = "model:english")]
        model: PathBuf,
    },
}

impl Model {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::Info { model } = self;
        let tagger = TaggerInput::from(model).load(&context.environment)?;
        let info = ModelInfo::of_tagger(&tagger)?;
        context.print(&info, text(&info))
    }
}

fn text(info: &ModelInfo) -> String {
    let Card {
        data,
        licence,
        credits,
        scores,
        weak_spots,
        ..
    } = &info.card;
    let scores = scores.iter().map(|score| {
        format!(
            "F1 {:5.2}, against {:5.2} for a list of its names: {}",
            score.f1, score.name_list_f1, score.set
        )
    });
    let sections = [
        (
            "kind",
            vec![format!("{}, in format {}", info.kind, info.format)],
        ),
        ("labels", vec![info.labels.join(", ")]),
        ("size", vec![format!("{} bytes", thousands(info.bytes))]),
        ("data", data.clone()),
        (
            "licence",
            vec![
                licence
                    .clone()
                    .unwrap_or("that of its labels and vectors".into()),
            ],
        ),
        ("credits", credits.clone()),
        ("scores", scores.collect()),
        ("weak spots", weak_spots.clone()),
    ];
    let mut text = String::new();
    for (mut heading, lines) in sections {
        for line in lines {
            text += &format!("{:12}{}\n", std::mem::take(&mut heading), printable(&line));
        }
    }
    text
}

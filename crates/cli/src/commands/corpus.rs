//! `corpus`.

use std::io::Write;
use std::path::PathBuf;

use phrasemark_corpus::{Stats, encode, read};
use phrasemark_io::{Context as _, Error, Result};
use phrasemark_trainer::{Model, list_pairs};
use serde_json::json;

use super::model::Choice;
use super::text::Text;
use crate::context::{Context, STDOUT, with_stdout};

#[derive(clap::Subcommand)]
pub(crate) enum Corpus {
    /// Print the tokens, a paragraph a line, with phrases as [[New York]]
    #[command(
        after_help = "Example:\n  phrasemark corpus text data:wikipedia | head\n  phrasemark corpus text data:wikipedia --model lexicon | head"
    )]
    Text {
        #[command(flatten)]
        text: Text,
        #[command(flatten)]
        choice: Choice,
    },
    /// Count documents, tokens and phrases
    #[command(after_help = "Example:\n  phrasemark corpus stats data:wikipedia --drop-repeats")]
    Stats(Text),
    /// Print a model's target and context pairs, with the whole window and no word dropped
    #[command(
        after_help = "Example:\n  echo 'to [[New York]] has' | phrasemark corpus pairs - --model sphrase --window 1"
    )]
    Pairs {
        #[command(flatten)]
        text: Text,
        #[command(flatten)]
        choice: Choice,
        /// Words or units on each side
        #[arg(long, default_value_t = 5, value_name = "N", help_heading = None)]
        window: usize,
        /// For the models that draw at random
        #[arg(long, default_value_t = 1, value_name = "N", help_heading = None)]
        seed: u64,
    },
    /// Store a corpus as word ids, so that many trainings need not read its text again
    #[command(
        after_help = "Example:\n  phrasemark corpus encode articles/ --lowercase -o articles.corpus"
    )]
    Encode {
        #[command(flatten)]
        text: Text,
        /// The file to write, or - for standard output
        #[arg(long, short, value_name = "FILE", help_heading = None)]
        output: PathBuf,
    },
}

impl Corpus {
    pub fn run(self, context: &Context) -> Result<()> {
        let json = context.options.json;
        match self {
            Self::Text { text, choice } => print_text(&text, &choice, context),
            Self::Stats(text) if text.finder()?.is_some() => print_stats(
                text.encoded(&std::env::temp_dir(), context)?.stats(),
                context,
            ),
            Self::Stats(text) => {
                let count = || {
                    let (sources, options) = text.sources(context)?;
                    let stats = read(
                        &sources,
                        &options,
                        &*context.observer.begin("read the corpus"),
                        |_| Ok(()),
                    )?;
                    stats.refuse_empty(&sources).map(|()| stats)
                };
                print_stats(
                    &text
                        .stored()?
                        .map_or_else(count, |corpus| Ok(corpus.stats().clone()))?,
                    context,
                )
            }
            Self::Pairs {
                text,
                choice,
                window,
                seed,
            } => with_stdout(|out| {
                let mut settings = choice.settings()?;
                settings.window = window;
                let (corpus, _) =
                    choice.prepare(text.encoded(&std::env::temp_dir(), context)?, context)?;
                list_pairs(&corpus, choice.model, &settings, seed, |target, word| {
                    let written = if json {
                        writeln!(out, "{}", json!({ "target": target, "context": word }))
                    } else {
                        writeln!(out, "{target}\t{word}")
                    };
                    written.context("write to it", STDOUT)
                })
            }),
            Self::Encode { text, output } if let Some(finder) = text.finder()? => {
                let mut file = context.create(&context.gate(text.inputs())?, &output)?;
                let stats = finder.mark(
                    &text.as_marked(&file.scratch_folder(), context)?,
                    &mut file,
                    &*context.observer.begin("find the phrases"),
                )?;
                file.commit()?;
                print_stats(&stats, context)
            }
            Self::Encode { text, output } => {
                let mut file = context.create(&context.gate(text.inputs())?, &output)?;
                let (sources, options) = text.sources(context)?;
                let stats = encode(
                    &sources,
                    &options,
                    text.spelling(),
                    &mut file,
                    &*context.observer.begin("read the corpus"),
                )?;
                file.commit()?;
                print_stats(&stats, context)
            }
        }
    }
}

fn print_text(text: &Text, choice: &Choice, context: &Context) -> Result<()> {
    choice.settings()?;
    if matches!(
        choice.model,
        Model::Skipb | Model::Placebo | Model::Joined | Model::Joint
    ) {
        return Err(Error::Settings(format!(
            "{} has no text of its own; see its pairs with `corpus pairs`",
            choice.model
        )));
    }
    with_stdout(|out| {
        let mut print = |line: &str| {
            if context.options.json {
                writeln!(out, "{}", json!({ "text": line }))
            } else {
                writeln!(out, "{line}")
            }
            .context("write to it", STDOUT)
        };
        if choice.model == Model::Lexicon {
            let corpus = text.encoded(&std::env::temp_dir(), context)?;
            return choice.lexicon(&corpus, context)?.for_each_rewritten(
                &corpus,
                &|_, _| Ok(()),
                |tokens| print(&tokens.join(" ")),
            );
        } else if text.finder()?.is_some() {
            return text
                .encoded(&std::env::temp_dir(), context)?
                .for_each_line(print);
        }
        let (sources, options) = text.sources(context)?;
        read(&sources, &options, &|_, _| Ok(()), |paragraph| {
            print(&text.spelling().apply(&paragraph.to_string()))
        })?
        .refuse_empty(&sources)
    })
}

fn print_stats(stats: &Stats, context: &Context) -> Result<()> {
    let mut fields = json!(stats);
    fields["percent_in_phrases"] =
        ((1e4 * stats.phrase_tokens() as f64 / stats.tokens as f64).round() / 100.0).into();
    context.print_fields(&fields)
}

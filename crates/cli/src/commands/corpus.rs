//! `corpus`.

use std::path::PathBuf;

use phrasemark_corpus::Stats;
use phrasemark_io::Result;
use phrasemark_suite::DEFAULT_SEED;
use phrasemark_suite::internal::{ListPairs, corpus_lines, corpus_stats, encode_corpus};
use phrasemark_trainer::Settings;
use serde_json::{Value, json};

use crate::context::{Context, with_stdout, write_line};
use crate::flags::{CorpusFlags, ModelFlags};

#[derive(clap::Subcommand)]
pub(crate) enum Corpus {
    /// Print the tokens, a paragraph on each line, with phrases as [[New York]]
    #[command(
        after_help = "Example:\n  phrasemark corpus text data:wikipedia | head\n  phrasemark corpus text data:wikipedia --model lexicon | head"
    )]
    Text {
        #[command(flatten)]
        text: CorpusFlags,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Count documents, tokens and phrases
    #[command(after_help = "Example:\n  phrasemark corpus stats data:wikipedia --drop-repeats")]
    Stats(CorpusFlags),
    /// Print a model's target and context pairs, with the whole window and no word dropped
    #[command(
        after_help = "Example:\n  echo 'to [[New York]] has' | phrasemark corpus pairs - --model sphrase --window 1"
    )]
    Pairs {
        #[command(flatten)]
        text: CorpusFlags,
        #[command(flatten)]
        model: ModelFlags,
        /// Words or units on each side
        #[arg(long, default_value_t = Settings::default().window, value_name = "N", help_heading = None)]
        window: usize,
        /// The seed, for the models that sample
        #[arg(long, default_value_t = DEFAULT_SEED, value_name = "N", help_heading = None)]
        seed: u64,
    },
    /// Store a corpus as word ids, so that many trainings need not read its text again
    #[command(
        after_help = "Example:\n  phrasemark corpus encode articles/ --lowercase -o articles.corpus"
    )]
    Encode {
        #[command(flatten)]
        text: CorpusFlags,
        /// The file to write, or - for standard output
        #[arg(long, short, value_name = "FILE", help_heading = None)]
        output: PathBuf,
    },
}

impl Corpus {
    pub fn run(self, context: &Context) -> Result<()> {
        let environment = &context.environment;
        match self {
            Self::Text { text, model } => print_text(text, model, context),
            Self::Stats(text) => {
                let stats = corpus_stats(&text.into_corpus(), environment)?;
                context.print_fields(&stats_fields(&stats))
            }
            Self::Pairs {
                text,
                model,
                window,
                seed,
            } => {
                let request = ListPairs {
                    corpus: text.into_corpus(),
                    model: model.into_choice(),
                    window,
                    seed,
                };
                print_pairs(&request, context)
            }
            Self::Encode { text, output } => {
                let stats = encode_corpus(&text.into_corpus(), &output, environment)?;
                context.print_summary_fields(&output, &stats_fields(&stats))
            }
        }
    }
}

fn print_text(text: CorpusFlags, model: ModelFlags, context: &Context) -> Result<()> {
    let corpus = text.into_corpus();
    let model = model.into_choice();
    with_stdout(|out| {
        corpus_lines(&corpus, &model, &context.environment, &mut |line| {
            if context.json {
                write_line(out, json!({ "text": line }))
            } else {
                write_line(out, line)
            }
        })
    })
}

fn print_pairs(request: &ListPairs, context: &Context) -> Result<()> {
    with_stdout(|out| {
        request.run(&context.environment, &mut |target, word| {
            if context.json {
                write_line(out, json!({ "target": target, "context": word }))
            } else {
                write_line(out, format_args!("{target}\t{word}"))
            }
        })
    })
}

fn stats_fields(stats: &Stats) -> Value {
    let hundredths_of_percent = 1e4 * stats.phrase_tokens() as f64 / stats.tokens as f64;
    let mut fields = json!(stats);
    fields["percent_in_phrases"] = json!(hundredths_of_percent.round() / 100.0);
    fields
}

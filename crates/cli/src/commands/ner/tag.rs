//! `ner tag`.

use std::path::PathBuf;

use phrasemark_io::{Input, Lines, Result};
use phrasemark_ner::{InputLayout, LineBreaks, OutputFormat, Scheme, StreamOptions, Tagger};

use super::Format;
use crate::commands::columns::LabelFlags;
use crate::context::{Context, with_stdout};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Layout {
    /// Running text, with a paragraph on each line
    Text,
    /// A token on each line, and a blank line after each sentence
    #[value(alias = "conll")]
    Columns,
    /// JSON records with a text or tokens; their other fields are kept
    #[value(alias = "json")]
    Jsonl,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo 'Ada Lovelace lived in London.' | phrasemark ner tag my.tagger --json
  phrasemark ner tag my.tagger posts.jsonl > tagged.jsonl
  phrasemark ner tag my.tagger test.conll | phrasemark ner score")]
pub(crate) struct Tag {
    /// A file from `ner train`
    model: PathBuf,
    /// What to tag
    #[arg(default_value = "-")]
    file: PathBuf,
    /// What the file holds [default: text, unless it clearly has another layout]
    #[arg(long, value_name = "LAYOUT")]
    input: Option<Layout>,
    /// What to print [default: jsonl with --json or for JSON input, and otherwise conll]
    #[arg(long, alias = "format", value_name = "FORMAT")]
    to: Option<Format>,
    /// iob1, iob2, bioes or bilou [default: the training file's]
    #[arg(long)]
    scheme: Option<Scheme>,
    /// The text is wrapped: a line break is a space, and a blank line ends a paragraph
    #[arg(long)]
    wrapped: bool,
    #[command(flatten)]
    labels: LabelFlags,
}

impl Tag {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut options = StreamOptions::default();
        options.input = self.input.map(|layout| match layout {
            Layout::Text => InputLayout::Text,
            Layout::Columns => InputLayout::Columns,
            Layout::Jsonl => InputLayout::Json,
        });
        options.output = self
            .to
            .or(context.options.json.then_some(Format::Jsonl))
            .map(|format| match format {
                Format::Conll => OutputFormat::Conll,
                Format::Jsonl => OutputFormat::JsonLines,
            });
        options.scheme = self.scheme;
        options.line_breaks = if self.wrapped {
            LineBreaks::Wrap
        } else {
            LineBreaks::EndParagraph
        };
        options.columns = self.labels.columns()?;
        // Appending the answers to the input would feed them back in without end.
        context
            .gate([&self.file, &self.model])?
            .writes("-")
            .check()?;
        let tagger = Tagger::read(&self.model, context.simd())?;
        let lines = Lines::new(Input::open_interactive(&context.path(&self.file)?)?)?;
        with_stdout(|out| tagger.tag_stream(lines, &options, out))
    }
}

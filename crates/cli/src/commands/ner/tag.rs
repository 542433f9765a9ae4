//! `ner tag`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_ner::{InputLayout, LineBreaks, OutputFormat, Scheme};
use phrasemark_suite::internal::gate;
use phrasemark_suite::{TagFile, TaggerInput};

use super::format::Format;
use crate::context::{Context, with_stdout};
use crate::flags::LabelFlags;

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
  echo 'Ada Lovelace lived in London.' | phrasemark ner tag --json
  phrasemark ner tag my.tagger posts.jsonl > tagged.jsonl
  phrasemark ner tag my.tagger test.conll | phrasemark ner score")]
pub(crate) struct Tag {
    /// A file from `ner train` [default: model:english, the built-in tagger of people, places and organisations]
    model: Option<PathBuf>,
    /// What to tag [default: standard input]
    file: Option<PathBuf>,
    /// Leave out the entities whose score, from 0 to 1, is under this
    #[arg(long, value_name = "SCORE", default_value_t = 0.0)]
    threshold: f64,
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
        // Huge pages speed up training, but here they would only double the memory and slow the
        // start. A refusal costs nothing else.
        #[cfg(target_os = "linux")]
        let _ = rustix::thread::disable_transparent_huge_pages(true);

        let (model, file) = match (self.model, self.file) {
            (Some(file), None) if TaggerInput::is_text(&file) => {
                log::info!(
                    "{} is no tagger, so the built-in one tags it",
                    file.display()
                );
                (TaggerInput::English, file)
            }
            (model, file) => (
                model.map(Into::into).unwrap_or_default(),
                file.unwrap_or("-".into()),
            ),
        };
        let mut request = TagFile::new(&file);
        let options = &mut request.options;
        options.input = self.input.map(|layout| match layout {
            Layout::Text => InputLayout::Text,
            Layout::Columns => InputLayout::Columns,
            Layout::Jsonl => InputLayout::Json,
        });
        options.output = match self.to {
            Some(Format::Conll) => Some(OutputFormat::Conll),
            Some(Format::Jsonl) => Some(OutputFormat::JsonLines),
            None => context.json.then_some(OutputFormat::JsonLines),
        };
        options.scheme = self.scheme;
        if self.wrapped {
            options.line_breaks = LineBreaks::Wrap;
        }
        options.columns = self.labels.into_columns()?;

        let environment = &context.environment;
        // Appending the answers to the input would feed them back in without end.
        let inputs: Vec<PathBuf> = [file]
            .into_iter()
            .chain(model.file().map(Into::into))
            .collect();
        gate(&inputs, environment)?.writes("-").check()?;
        let tagger = model.load(environment)?.with_threshold(self.threshold)?;
        with_stdout(|out| request.run(&tagger, out, environment))
    }
}

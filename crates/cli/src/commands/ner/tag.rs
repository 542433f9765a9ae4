//! `ner tag`.

use std::io::Write;
use std::path::PathBuf;

use phrasemark_corpus::{Located, locate};
use phrasemark_io::{Context as _, Input, Lines, Result, decode};
use phrasemark_ner::{Dataset, Scheme, Tagger, has_columns};
use serde_json::json;

use crate::commands::columns::ColumnFlags;
use crate::context::{Context, STDOUT, with_stdout};
use crate::entities::entities;

/// Bytes of raw text that are tagged before any is printed.
const BATCH: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Layout {
    /// Running text, a paragraph a line
    Text,
    /// A token a line, and a blank line after each sentence
    #[value(alias = "conll")]
    Columns,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Shape {
    /// A token a line, with its tag added as the last column
    Conll,
    /// An object for each line of text, with its entities and their offsets in characters
    Jsonl,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo 'Ada Lovelace lived in London.' | phrasemark ner tag my.tagger --json
  phrasemark ner tag my.tagger test.conll | phrasemark ner score")]
pub(crate) struct Tag {
    /// A file from `ner train`
    model: PathBuf,
    /// What to tag
    #[arg(default_value = "-")]
    file: PathBuf,
    /// What it holds [default: told from its first lines]
    #[arg(long, value_name = "LAYOUT")]
    input: Option<Layout>,
    /// What to print [default: conll, or jsonl with --json]
    #[arg(long, alias = "format", value_name = "FORMAT")]
    to: Option<Shape>,
    /// iob1, iob2, bioes or bilou [default: the training file's]
    #[arg(long)]
    scheme: Option<Scheme>,
    #[command(flatten)]
    columns: ColumnFlags,
}

/// A line of raw text, or a sentence of columns with spaces between its tokens.
struct Passage {
    line: u64,
    document: usize,
    /// The characters of the input before it, if it stands there as it does here.
    offset: Option<usize>,
    text: String,
    sentences: Vec<Located>,
}

struct Printer<'a> {
    tagger: &'a Tagger,
    scheme: Scheme,
    shape: Shape,
    out: &'a mut dyn Write,
}

impl Tag {
    pub fn run(self, context: &Context) -> Result<()> {
        let tagger = Tagger::read(&self.model, context.simd())?;
        let input = Input::open(&context.path(&self.file)?)?.into_text()?;
        let names_columns = self.columns.columns() != Default::default();
        let is_columns = self
            .input
            .map_or_else(|| names_columns || has_columns(&decode(input.head())), |layout| layout == Layout::Columns);
        let shape = self.to.unwrap_or(if context.options.json { Shape::Jsonl } else { Shape::Conll });
        with_stdout(|out| {
            let mut printer = Printer { tagger: &tagger, scheme: self.scheme.unwrap_or(tagger.scheme()), shape, out };
            if is_columns {
                printer.columns(Lines::new(input)?, &self.columns)
            } else {
                printer.text(Lines::new(input)?)
            }
        })
    }
}

impl Printer<'_> {
    fn print(&mut self, line: impl std::fmt::Display) -> Result<()> {
        writeln!(self.out, "{line}").context("write to it", STDOUT)
    }

    fn text(&mut self, mut lines: Lines) -> Result<()> {
        let (mut batch, mut bytes, mut offset) = (Vec::new(), 0, 0);
        while let Some(line) = lines.read()? {
            batch.push(Passage {
                line: line.number,
                document: line.number as usize,
                offset: Some(offset + line.gap),
                text: line.text.into(),
                sentences: locate(line.text),
            });
            (bytes, offset) = (bytes + line.text.len() + 1, offset + line.gap + line.text.chars().count());
            if bytes >= BATCH {
                self.passages(&std::mem::take(&mut batch))?;
                bytes = 0;
            }
        }
        self.passages(&batch)
    }

    fn passages(&mut self, passages: &[Passage]) -> Result<()> {
        let sentences = passages
            .iter()
            .flat_map(|passage| passage.sentences.iter().map(|sentence| (passage.document, &sentence.tokens[..])));
        let mut found = self.tagger.tag(sentences)?.into_iter();
        for Passage { line, offset, text, sentences, .. } in
            passages.iter().filter(|passage| !passage.sentences.is_empty())
        {
            if self.shape == Shape::Jsonl {
                let entities = entities(text, sentences, &mut found);
                self.print(json!({ "line": line, "offset": offset, "text": text, "entities": entities }))?;
                continue;
            }
            for (Located { places, .. }, spans) in sentences.iter().zip(&mut found) {
                let rows = places.iter().zip(self.scheme.tags(&spans, places.len()));
                self.print(rows.map(|(place, tag)| format!("{}\t{tag}\n", &text[place.clone()])).collect::<String>())?;
            }
        }
        Ok(())
    }

    /// Prints each line as it came, with a tag added to those that are rows.
    fn columns(&mut self, mut lines: Lines, flags: &ColumnFlags) -> Result<()> {
        let mut whole = String::new();
        while let Some(line) = lines.read()? {
            whole.extend([line.text, "\n"]);
        }
        let set = Dataset::read_tokens(Lines::from_bytes(lines.path(), &whole)?, &flags.columns())?;
        if self.shape == Shape::Jsonl {
            let passage = |sentence: &phrasemark_ner::Sentence| Passage {
                line: sentence.line,
                document: sentence.document,
                offset: None,
                text: sentence.tokens.join(" "),
                sentences: vec![Located::spaced(&sentence.tokens)],
            };
            return self.passages(&set.sentences.iter().map(passage).collect::<Vec<_>>());
        }
        let (scheme, found) = (self.scheme, self.tagger.tag(set.by_document())?);
        let rows = set.sentences.iter().zip(found).flat_map(|(sentence, spans)| {
            sentence
                .tokens
                .iter()
                .zip(scheme.tags(&spans, sentence.tokens.len()))
                .map(|(token, tag)| (sentence.line, token, tag))
        });
        let (mut rows, delimiter) = (rows.peekable(), flags.columns().delimiter);
        let delimiter = delimiter.as_deref().unwrap_or(if whole.contains('\t') { "\t" } else { " " });
        for (line, number) in whole.lines().map(str::trim_ascii_end).zip(1..) {
            let is_comment = |token: &str| line.starts_with('#') && !token.starts_with('#');
            match rows.next_if(|(first, token, _)| *first <= number && !is_comment(token)) {
                Some((.., tag)) => self.print(format_args!("{line}{delimiter}{tag}"))?,
                None if line.starts_with("-DOCSTART-") => self.print(format_args!("{line}{delimiter}O"))?,
                None if number == 1 && !line.is_empty() && !line.starts_with('#') => {
                    self.print(format_args!("{line}{delimiter}predicted"))?
                }
                None => self.print(line)?,
            }
        }
        Ok(())
    }
}

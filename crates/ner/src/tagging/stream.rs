//! Tags a file or a pipe in flat memory, and raw text in particular.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use phrasemark_io::{Context, Error, Lines, Result};
use phrasemark_labels::{Layout, Source, Untagged};
use phrasemark_runtime::Located;
use phrasemark_table::Replay;
use serde_json::json;

use super::text::{LineBreaks, entities_in};
use crate::{Columns, Scheme, Span, Tagger};

/// Tokens that each thread is given at once.
const TOKENS_PER_THREAD: usize = 1 << 14;
/// A pipe that sends nothing for this long gets its answers. Texts are tagged apart, so no tag depends on it.
pub(super) const ANSWER_AFTER: Duration = Duration::from_millis(1);
/// Wrapped text with no blank line is cut at the first line that ends a sentence after this many bytes.
const LONG_PARAGRAPH: usize = 1 << 16;
/// And anywhere after this many.
const MAX_PARAGRAPH: usize = 1 << 20;

/// What a file to be tagged holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputLayout {
    /// Running text.
    Text,
    /// A token on each line, and a blank line after each sentence.
    Columns,
    /// JSON records.
    Json,
}

/// How entities are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// A token on each line, with its tag as the last column.
    Conll,
    /// A JSON object for each text, with its entities.
    JsonLines,
}

/// How to tag a file. Whatever is left out is detected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StreamOptions {
    /// What the file holds. By default it is running text unless it clearly is not.
    pub input: Option<InputLayout>,
    /// What to write. By default JSON gives JSON Lines, and anything else columns.
    pub output: Option<OutputFormat>,
    /// The scheme of the tags. By default it is the training file's.
    pub scheme: Option<Scheme>,
    /// What a line break in raw text means.
    pub line_breaks: LineBreaks,
    /// How to read columns and JSON.
    pub columns: Columns,
}

/// A tagger, and where its answers go.
pub(super) struct Writer<'a> {
    pub tagger: &'a Tagger,
    pub scheme: Scheme,
    pub format: OutputFormat,
    pub line_breaks: LineBreaks,
    out: &'a mut dyn Write,
}

/// A line of raw text, or a paragraph of wrapped lines.
struct Paragraph {
    line: u64,
    /// The code points of the input before it.
    offset: usize,
    text: String,
    sentences: Vec<Located>,
}

impl Tagger {
    /// Tags a file, and writes the answers to `out` as they are ready. Open a pipe with
    /// [`Input::open_interactive`](phrasemark_io::Input::open_interactive) to have each line answered at once.
    pub fn tag_stream(
        &self,
        lines: Lines,
        options: &StreamOptions,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut columns = options.columns.clone();
        let input = match options.input {
            Some(InputLayout::Text) => Untagged::text(lines),
            Some(InputLayout::Columns | InputLayout::Json) | None => {
                let chosen = options.input.map(|input| {
                    if input == InputLayout::Json {
                        Layout::Json
                    } else {
                        Layout::Columns
                    }
                });
                columns.layout = chosen
                    .or(columns.layout)
                    .or(columns.text_field.as_ref().map(|_| Layout::Json));
                Untagged::new(lines, &columns)?
            }
        };
        let is_json =
            matches!(&input, Untagged::Structured(Source::Documents(reader)) if reader.is_json());
        let mut writer = Writer {
            tagger: self,
            scheme: options.scheme.unwrap_or(self.scheme()),
            format: options.output.unwrap_or(if is_json {
                OutputFormat::JsonLines
            } else {
                OutputFormat::Conll
            }),
            line_breaks: options.line_breaks,
            out,
        };
        match input {
            Untagged::Text(lines) => writer.tag_text(*lines),
            Untagged::Structured(Source::Documents(reader)) => writer.tag_records(*reader),
            Untagged::Structured(Source::Rows(_)) if options.line_breaks == LineBreaks::Wrap => Err(Error::Settings(
                "--wrapped applies only to text, and this is read as columns; pass --input text".into(),
            )),
            Untagged::Structured(Source::Rows(reader)) => writer.tag_rows(*reader),
        }
    }
}

pub(super) fn batch_tokens() -> usize {
    TOKENS_PER_THREAD * rayon::current_num_threads()
}

impl Writer<'_> {
    pub fn line(&mut self, text: impl Display) -> Result<()> {
        writeln!(self.out, "{text}").context("write to it", "standard output")
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.flush().context("write to it", "standard output")
    }

    /// Tags sentences, each with its document's number.
    pub fn tag<'s>(
        &self,
        sentences: impl Iterator<Item = (usize, &'s [String])>,
    ) -> Result<std::vec::IntoIter<Vec<Span>>> {
        Ok(self
            .tagger
            .tag_any_length(&sentences.collect::<Vec<_>>(), &|_, _| Ok(()))?
            .into_iter())
    }

    fn tag_text(&mut self, mut lines: Replay) -> Result<()> {
        let mut batch = Vec::new();
        let mut tokens = 0;
        let mut offset = 0;
        loop {
            // What came before a fault is still answered.
            let paragraph = match self.read_paragraph(&mut lines, &mut offset) {
                Ok(Some(paragraph)) => paragraph,
                end => return self.answer_paragraphs(&batch).and(end.map(drop)),
            };
            if !paragraph.sentences.is_empty() {
                tokens += paragraph
                    .sentences
                    .iter()
                    .map(|sentence| sentence.tokens.len())
                    .sum::<usize>();
                batch.push(paragraph);
            }
            if tokens >= batch_tokens() || lines.is_idle(ANSWER_AFTER)? {
                self.answer_paragraphs(&batch)?;
                batch.clear();
                tokens = 0;
            }
        }
    }

    /// `offset` counts the code points that have been read.
    fn read_paragraph(&self, lines: &mut Replay, offset: &mut usize) -> Result<Option<Paragraph>> {
        let Some(first) = lines.read()? else {
            return Ok(None);
        };
        let start = *offset + first.gap;
        let line = first.number;
        let mut text = first.text.to_owned();
        *offset = start + text.chars().count();
        let is_full = |text: &str| {
            text.len() > MAX_PARAGRAPH
                || (text.len() > LONG_PARAGRAPH && text.ends_with(['.', '!', '?']))
        };
        let is_wrapped = self.line_breaks == LineBreaks::Wrap && !text.trim().is_empty();
        while is_wrapped
            && !is_full(&text)
            && let Some(next) = lines.read()?
        {
            *offset += next.gap + next.text.chars().count();
            if next.text.trim().is_empty() {
                break;
            }
            // The line end keeps its length, so that offsets also slice the input.
            text.extend(std::iter::repeat_n('\r', next.gap - 1));
            text.extend(["\n", next.text]);
        }
        Ok(Some(Paragraph {
            line,
            offset: start,
            sentences: self.tagger.split(&text, self.line_breaks),
            text,
        }))
    }

    fn answer_paragraphs(&mut self, batch: &[Paragraph]) -> Result<()> {
        let numbered = batch.iter().enumerate().flat_map(|(number, paragraph)| {
            paragraph
                .sentences
                .iter()
                .map(move |sentence| (number, &sentence.tokens[..]))
        });
        let mut found = self.tag(numbered)?;
        for Paragraph {
            line,
            offset,
            text,
            sentences,
        } in batch
        {
            if self.format == OutputFormat::JsonLines {
                let entities = entities_in(text, sentences, &mut found);
                self.line(
                    json!({ "line": line, "offset": offset, "text": text, "entities": entities }),
                )?;
                continue;
            }
            for (sentence, spans) in sentences.iter().zip(&mut found) {
                for (place, tag) in sentence
                    .places
                    .iter()
                    .zip(self.scheme.tags(&spans, sentence.places.len()))
                {
                    self.line(format_args!("{}\t{tag}", &text[place.clone()]))?;
                }
                self.line("")?;
            }
        }
        self.flush()
    }
}

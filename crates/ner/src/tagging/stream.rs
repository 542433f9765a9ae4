//! Detects the layout of a file to be tagged, and passes the file to that layout's module.

use std::io::Write;

use phrasemark_io::{Error, Lines, Result};
use phrasemark_labels::Layout;
use phrasemark_labels::internal::{Source, Untagged};
use phrasemark_runtime::LineBreaks;

use super::options::{InputLayout, OutputFormat, StreamOptions};
use super::output::Output;
use super::paragraphs::tag_paragraphs;
use super::records::tag_records;
use super::rows::tag_rows;
use crate::tagger::Tagger;

impl Tagger {
    /// Tags a file, and writes the results to `out` as they are ready. Open a pipe with
    /// [`Input::open_interactive`](phrasemark_io::Input::open_interactive) to have each line tagged
    /// at once.
    pub fn tag_stream(
        &self,
        lines: Lines,
        options: &StreamOptions,
        out: &mut dyn Write,
    ) -> Result<()> {
        let input = open(lines, options)?;
        let default_format = match &input {
            Untagged::Structured(Source::Documents(reader)) if reader.is_json() => {
                OutputFormat::JsonLines
            }
            _ => OutputFormat::Conll,
        };
        let format = options.output.unwrap_or(default_format);
        let scheme = options.scheme.unwrap_or(self.scheme());
        let output = &mut Output::new(out, format, scheme);
        let line_breaks = options.line_breaks;
        match input {
            Untagged::Text(lines) => tag_paragraphs(self, *lines, line_breaks, output),
            Untagged::Structured(Source::Documents(reader)) => {
                tag_records(self, *reader, line_breaks, output)
            }
            Untagged::Structured(Source::Rows(reader)) => {
                if line_breaks == LineBreaks::Wrap {
                    let problem = "--wrapped applies only to text, and this is read as columns; \
                        pass --input text";
                    return Err(Error::Settings(problem.into()));
                }
                tag_rows(self, *reader, output)
            }
        }
    }
}

fn open<'a>(lines: Lines<'a>, options: &StreamOptions) -> Result<Untagged<'a>> {
    let mut columns = options.columns.clone();
    match options.input {
        Some(InputLayout::Text) => return Ok(Untagged::text(lines)),
        Some(InputLayout::Columns) => columns.layout = Some(Layout::Columns),
        Some(InputLayout::Json) => columns.layout = Some(Layout::Json),
        None => {
            if columns.layout.is_none() && columns.text_field.is_some() {
                columns.layout = Some(Layout::Json);
            }
        }
    }
    Untagged::new(lines, &columns)
}

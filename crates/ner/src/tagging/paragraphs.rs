//! Tags raw text. Each paragraph is a document of its own.

use phrasemark_io::Result;
use phrasemark_runtime::internal::entities_from_tokens;
use phrasemark_runtime::{LineBreaks, Located, ScoredSpan};
use phrasemark_table::internal::Replay;
use serde_json::json;

use super::options::OutputFormat;
use super::output::{Output, TEXT_PAUSE, batch_tokens};
use crate::tagger::{NO_PROGRESS, Tagger, document_sentences};

/// Wrapped text with no blank line is cut at the first line that ends a sentence after this many
/// bytes.
const LONG_PARAGRAPH: usize = 1 << 16;
/// After this many bytes it is cut at any line.
const MAX_PARAGRAPH: usize = 1 << 20;

/// A line of raw text, or a paragraph of wrapped lines.
struct Paragraph {
    line: u64,
    /// The code points of the input before it.
    offset: usize,
    text: String,
    sentences: Vec<Located>,
}

pub(super) fn tag_paragraphs(
    tagger: &Tagger,
    lines: Replay,
    line_breaks: LineBreaks,
    output: &mut Output,
) -> Result<()> {
    let mut reader = ParagraphReader {
        lines,
        line_breaks,
        offset: 0,
    };
    let mut batch = Vec::new();
    let mut tokens = 0;
    loop {
        let paragraph = match reader.read(tagger) {
            Ok(Some(paragraph)) => paragraph,
            Ok(None) => return tag_batch(tagger, &batch, output),
            Err(error) => {
                // The text before a fault is still tagged.
                tag_batch(tagger, &batch, output)?;
                return Err(error);
            }
        };
        if !paragraph.sentences.is_empty() {
            for sentence in &paragraph.sentences {
                tokens += sentence.tokens.len();
            }
            batch.push(paragraph);
        }
        if tokens >= batch_tokens() || reader.lines.is_idle(TEXT_PAUSE)? {
            tag_batch(tagger, &batch, output)?;
            batch.clear();
            tokens = 0;
        }
    }
}

struct ParagraphReader<'a> {
    lines: Replay<'a>,
    line_breaks: LineBreaks,
    /// The code points that have been read.
    offset: usize,
}

impl ParagraphReader<'_> {
    fn read(&mut self, tagger: &Tagger) -> Result<Option<Paragraph>> {
        let Some(first) = self.lines.read()? else {
            return Ok(None);
        };
        let line = first.number;
        let offset = self.offset + first.gap;
        let mut text = first.text.to_owned();
        self.offset = offset + text.chars().count();
        if self.line_breaks == LineBreaks::Wrap && !text.trim().is_empty() {
            self.append_wrapped_lines(&mut text)?;
        }
        Ok(Some(Paragraph {
            line,
            offset,
            sentences: tagger.model.split(&text, self.line_breaks),
            text,
        }))
    }

    /// Adds the lines up to the next blank one.
    fn append_wrapped_lines(&mut self, text: &mut String) -> Result<()> {
        while !is_full(text)
            && let Some(next) = self.lines.read()?
        {
            self.offset += next.gap + next.text.chars().count();
            if next.text.trim().is_empty() {
                break;
            }
            // The line end keeps its length, so that offsets also slice the input.
            text.extend(std::iter::repeat_n('\r', next.gap - 1));
            text.push('\n');
            text.push_str(next.text);
        }
        Ok(())
    }
}

fn is_full(paragraph: &str) -> bool {
    let ends_sentence = paragraph.ends_with(['.', '!', '?']);
    paragraph.len() > MAX_PARAGRAPH || (paragraph.len() > LONG_PARAGRAPH && ends_sentence)
}

fn tag_batch(tagger: &Tagger, batch: &[Paragraph], output: &mut Output) -> Result<()> {
    let mut sentences = Vec::new();
    for (number, paragraph) in batch.iter().enumerate() {
        sentences.extend(document_sentences(number, &paragraph.sentences));
    }
    let mut spans = tagger.tag_any_length(&sentences, NO_PROGRESS)?.into_iter();
    for paragraph in batch {
        match output.format {
            OutputFormat::JsonLines => write_json(paragraph, &mut spans, output)?,
            OutputFormat::Conll => write_columns(paragraph, &mut spans, output)?,
        }
    }
    output.flush()
}

/// Takes one item of `spans` for each sentence of the paragraph.
fn write_json(
    paragraph: &Paragraph,
    spans: impl Iterator<Item = Vec<ScoredSpan>>,
    output: &mut Output,
) -> Result<()> {
    output.line(json!({
        "line": paragraph.line,
        "offset": paragraph.offset,
        "text": paragraph.text,
        "entities": entities_from_tokens(&paragraph.text, &paragraph.sentences, spans),
    }))
}

/// Takes one item of `spans` for each sentence of the paragraph.
fn write_columns(
    paragraph: &Paragraph,
    spans: impl Iterator<Item = Vec<ScoredSpan>>,
    output: &mut Output,
) -> Result<()> {
    for (sentence, spans) in paragraph.sentences.iter().zip(spans) {
        let tags = output.tags(ScoredSpan::spans(spans), sentence.places.len());
        for (place, tag) in sentence.places.iter().zip(tags) {
            let token = &paragraph.text[place.clone()];
            output.line(format_args!("{token}\t{tag}"))?;
        }
        output.line("")?;
    }
    Ok(())
}

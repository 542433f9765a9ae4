//! Where results are written, and how much input is gathered before they are.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use phrasemark_io::Result;
use phrasemark_io::internal::Context;
use phrasemark_labels::Scheme;
use phrasemark_runtime::Span;
use phrasemark_runtime::internal::{TextSpan, entities_from_bytes};
use serde_json::{Value, json};

use super::options::OutputFormat;

/// A pipe of separate texts is tagged when it has sent nothing for this long. No tag depends on
/// when.
pub(super) const TEXT_PAUSE: Duration = Duration::from_millis(1);
/// The sentences of a document affect each other's tags, so only a long pause ends a passage early.
pub(super) const PASSAGE_PAUSE: Duration = Duration::from_millis(300);
/// The tokens that each thread is given at once.
const TOKENS_PER_THREAD: usize = 1 << 14;

/// The number of tokens at which a batch of input is tagged.
pub(super) fn batch_tokens() -> usize {
    TOKENS_PER_THREAD * rayon::current_num_threads()
}

/// A file's own labels as JSON. They are like entities, with no score.
pub(super) fn gold_json(text: &str, spans: impl IntoIterator<Item = TextSpan>) -> Value {
    let entities = entities_from_bytes(text, spans).into_iter();
    entities
        .map(|gold| json!({ "text": gold.text, "type": gold.kind, "start": gold.start, "end": gold.end }))
        .collect()
}

/// The stream of results, and their format.
pub(super) struct Output<'a> {
    out: &'a mut dyn Write,
    pub format: OutputFormat,
    scheme: Scheme,
}

impl<'a> Output<'a> {
    pub fn new(out: &'a mut dyn Write, format: OutputFormat, scheme: Scheme) -> Self {
        Self {
            out,
            format,
            scheme,
        }
    }

    /// The tag of each token of a sentence, in the output's scheme.
    pub fn tags(&self, spans: Vec<Span>, length: usize) -> Vec<String> {
        self.scheme.tags(&spans, length)
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        writeln!(self.out, "{text}").context("write to it", "standard output")
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.flush().context("write to it", "standard output")
    }
}

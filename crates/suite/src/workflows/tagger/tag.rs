//! Runs a tagger on a file, on texts or on tokens, with all of an environment's threads.

use std::io::Write;
use std::path::PathBuf;

use phrasemark_io::{Input, Lines, Result};
use phrasemark_ner::{Entity, LineBreaks, ScoredSpan, StreamOptions, Tagger};

use crate::workflows::environment::Environment;

/// A request to tag a file of text, JSON Lines or columns, of any size.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TagFile {
    /// The file, a dataset, or `-` for standard input.
    pub file: PathBuf,
    /// How to read it, and what to write.
    pub options: StreamOptions,
}

impl TagFile {
    /// A request that detects the file's layout.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            options: StreamOptions::default(),
        }
    }

    /// Writes the tagged rows or records to `out` as they are ready.
    pub fn run(
        &self,
        tagger: &Tagger,
        out: &mut (dyn Write + Send),
        environment: &Environment,
    ) -> Result<()> {
        environment.install(|| {
            let input = Input::open_interactive(&environment.path(&self.file)?)?;
            tagger.tag_stream(Lines::new(input)?, &self.options, out)
        })
    }
}

/// A request to find the entities of raw texts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TagTexts {
    /// The texts. Each is one document.
    pub texts: Vec<String>,
    /// What a line break in a text means.
    pub line_breaks: LineBreaks,
}

impl TagTexts {
    /// A request for texts with a paragraph on each line.
    pub fn new(texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            texts: texts.into_iter().map(Into::into).collect(),
            line_breaks: LineBreaks::EndParagraph,
        }
    }

    /// Returns the entities of each text.
    pub fn run(&self, tagger: &Tagger, environment: &Environment) -> Result<Vec<Vec<Entity>>> {
        environment
            .install(|| tagger.tag_texts(&self.texts, self.line_breaks, &*environment.begin("tag")))
    }
}

/// A request to find the entities of one document that is already split into sentences and tokens.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TagTokens {
    /// The tokens of each sentence.
    pub sentences: Vec<Vec<String>>,
}

impl TagTokens {
    /// A request for these sentences.
    pub fn new(sentences: Vec<Vec<String>>) -> Self {
        Self { sentences }
    }

    /// Returns the entities of each sentence, as spans of its tokens.
    pub fn run(&self, tagger: &Tagger, environment: &Environment) -> Result<Vec<Vec<ScoredSpan>>> {
        const DOCUMENT: usize = 0;
        environment.install(|| {
            let sentences = self.sentences.iter().map(|tokens| (DOCUMENT, &tokens[..]));
            tagger.tag_with_scores(sentences, &*environment.begin("tag"))
        })
    }
}

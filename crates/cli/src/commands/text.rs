//! The flags of every command that reads a corpus.

use std::path::{Path, PathBuf};

use phrasemark_corpus::{Boundaries, EncodedCorpus, Finder, Format, ReadOptions, Source, Spelling};
use phrasemark_io::{Error, Result};
use phrasemark_table::{Column, Selection, Separator};

use super::model::only_for;
use crate::context::Context;

#[derive(clap::Args)]
pub(crate) struct Text {
    /// Files, folders, tar or zip archives, compressed or not; `-` for standard input; or data:NAME
    #[arg(value_name = "CORPUS", required = true)]
    sources: Vec<PathBuf>,
    /// The markup: auto, text (a paragraph a line, phrases as [[New York]]), wikitext, wikiextractor,
    /// html, markdown, jsonl, conll (any labelled file that `ner` reads) or gigaword
    #[arg(long, default_value = "auto", help_heading = "Reading")]
    format: Format,
    /// The field that holds the text of JSON Lines [default: text, content, body or the like]
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    text_field: Option<String>,
    /// A list of phrases to mark in the text, one a line; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    phrases: Vec<PathBuf>,
    /// The column of phrases in those lists, by its name or its number from 1 [default: detected]
    #[arg(
        long,
        value_name = "COLUMN",
        requires = "phrases",
        help_heading = "Reading"
    )]
    phrase_column: Option<Column>,
    /// Their column separator: tab, comma, semicolon, none or its text [default: detected]
    #[arg(
        long,
        value_name = "SEPARATOR",
        requires = "phrases",
        help_heading = "Reading"
    )]
    phrase_separator: Option<Separator>,
    /// Where the phrases come from: marked (the text's links or marks, and any --phrases), carried (those,
    /// their later mentions and the article's title), or from counts alone by npmi or word2phrase
    #[arg(long, default_value = "marked", help_heading = "Reading")]
    boundaries: Boundaries,
    /// The least score of a phrase that is found [default: 0.5 for npmi, 100 for word2phrase]
    #[arg(long, value_name = "SCORE", help_heading = "Reading")]
    threshold: Option<f64>,
    /// Make every letter lower case
    #[arg(long, help_heading = "Reading")]
    lowercase: bool,
    /// Write every digit as 0
    #[arg(long, help_heading = "Reading")]
    zero_digits: bool,
    /// Keep only the first of equal paragraphs
    #[arg(long, help_heading = "Reading")]
    drop_repeats: bool,
    /// Stop after about this many tokens
    #[arg(long, value_name = "N", help_heading = "Reading")]
    max_tokens: Option<u64>,
    /// Keep the whole pages of a MediaWiki dump that was cut short
    #[arg(long, help_heading = "Reading")]
    allow_truncated: bool,
}

impl Text {
    pub fn finder(&self) -> Result<Option<Finder>> {
        let finder = self.boundaries.finder(self.threshold);
        only_for(
            "--threshold",
            self.threshold.is_some(),
            finder.is_some(),
            "--boundaries npmi or word2phrase",
        )?;
        Ok(finder)
    }

    pub fn spelling(&self) -> Spelling {
        Spelling {
            lowercase: self.lowercase,
            zero_digits: self.zero_digits,
        }
    }

    pub fn sources(&self, context: &Context) -> Result<(Vec<Source>, ReadOptions)> {
        if let Some(path) = self.sources.iter().find(|path| EncodedCorpus::is_at(path)) {
            return Err(Error::in_file(
                path,
                "is an encoded corpus, which can only be given alone, with no reading flags, to train, stats or pairs",
            ));
        }
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.text_field.clone_from(&self.text_field);
        options.carry = self.boundaries == Boundaries::Carried;
        options.drop_repeats = self.drop_repeats;
        options.max_tokens = self.max_tokens;
        options.allow_truncated = self.allow_truncated;
        let mut selection = Selection::default();
        selection.text_columns.extend(self.phrase_column.clone());
        selection.separator = self.phrase_separator.clone();
        for list in &self.phrases {
            options
                .phrases
                .add_selected(context.lines(list)?, &selection)?;
        }
        let sources = self
            .sources
            .iter()
            .map(|name| source(name, context))
            .collect::<Result<_>>()?;
        Ok((sources, options))
    }

    /// The corpus, if it was given already encoded.
    pub fn stored(&self) -> Result<Option<EncodedCorpus>> {
        let no_flags = self.spelling() == Spelling::default()
            && self.format == Format::Auto
            && !self.drop_repeats
            && !self.allow_truncated
            && self.max_tokens.is_none()
            && self.text_field.is_none()
            && self.phrases.is_empty()
            && self.boundaries != Boundaries::Carried;
        match &self.sources[..] {
            [path] if no_flags && EncodedCorpus::is_at(path) => EncodedCorpus::open(path).map(Some),
            _ => Ok(None),
        }
    }

    /// Opens the corpus, or encodes it into a nameless file in the folder `scratch`.
    pub fn encoded(&self, scratch: &Path, context: &Context) -> Result<EncodedCorpus> {
        let (finder, corpus) = (self.finder()?, self.as_marked(scratch, context)?);
        let Some(finder) = finder else {
            return Ok(corpus);
        };
        finder.mark_temporary(&corpus, &*context.observer.begin("find the phrases"))
    }

    pub fn as_marked(&self, scratch: &Path, context: &Context) -> Result<EncodedCorpus> {
        if let Some(corpus) = self.stored()? {
            return Ok(corpus);
        }
        let (sources, options) = self.sources(context)?;
        EncodedCorpus::temporary(
            &sources,
            &options,
            self.spelling(),
            scratch,
            &*context.observer.begin("read the corpus"),
        )
    }

    /// The corpus and the lists of phrases, as the user named them.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().chain(&self.phrases)
    }
}

/// A path, or a dataset with the format that the manifest gives it.
fn source(name: &Path, context: &Context) -> Result<Source> {
    let path = context.path(name)?;
    let Some(listed) = name.to_str().and_then(|name| name.strip_prefix("data:")) else {
        return Ok(Source::Path(path));
    };
    let dataset = listed
        .split_once('/')
        .map_or(listed, |(dataset, _)| dataset);
    // The sample is built in, and has no entry.
    let format = context
        .store()?
        .manifest()
        .dataset(dataset)
        .map_or(Format::Auto, |dataset| dataset.format);
    Ok(Source::Formatted(path, format))
}

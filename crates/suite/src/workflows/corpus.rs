//! The text that vectors are trained on, and how it is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use phrasemark_corpus::{
    Boundaries, EncodedCorpus, Finder, Format, ReadOptions, Sentences, Source, Spelling,
};
use phrasemark_io::{Error, Result};
use phrasemark_table::{Column, Selection, Separator};

use super::checks::Requirement;
use super::environment::Environment;
use crate::data::DataRef;

/// How a [`Corpus`] is read. `docs/word-vectors.md` has the details.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CorpusOptions {
    /// The markup. By default it is detected for each document.
    pub format: Format,
    /// The field that holds the text of JSON Lines.
    pub text_field: Option<String>,
    /// Lists of phrases to mark in the text.
    pub phrases: Vec<PathBuf>,
    /// The column of phrases in those lists.
    pub phrase_column: Option<Column>,
    /// The column separator of those lists.
    pub phrase_separator: Option<Separator>,
    /// Where the phrases come from. The default is the text's own links or marks.
    pub boundaries: Boundaries,
    /// The minimum score of a phrase that is found from counts.
    pub threshold: Option<f64>,
    /// Make every letter lower case.
    pub lowercase: bool,
    /// Write every digit as 0.
    pub zero_digits: bool,
    /// Drop duplicate paragraphs.
    pub drop_repeats: bool,
    /// Stop after about this many tokens.
    pub max_tokens: Option<u64>,
    /// Keep the whole pages of a MediaWiki dump that was cut short.
    pub allow_truncated: bool,
}

impl CorpusOptions {
    /// Whether every option applies to a corpus that is already encoded.
    fn suits_encoded_corpus(&self) -> bool {
        let finding_only = Self {
            boundaries: self.boundaries,
            threshold: self.threshold,
            ..Self::default()
        };
        *self == finding_only && self.boundaries != Boundaries::Carried
    }
}

#[derive(Clone, Debug)]
enum Content {
    Paths(Vec<PathBuf>),
    Sentences(Arc<Sentences>),
}

/// Text to train on: files, or tokenised sentences in memory.
#[derive(Clone, Debug)]
pub struct Corpus {
    content: Content,
    /// How it is read.
    pub options: CorpusOptions,
}

impl Corpus {
    /// Files, folders and archives, compressed or not; datasets such as `data:wikipedia`; `-` for
    /// standard input; or one encoded corpus.
    pub fn from_paths(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            content: Content::Paths(paths.into_iter().map(Into::into).collect()),
            options: CorpusOptions::default(),
        }
    }

    /// Sentences in memory. They are encoded in memory too.
    pub fn from_sentences(sentences: impl Into<Arc<Sentences>>) -> Self {
        Self {
            content: Content::Sentences(sentences.into()),
            options: CorpusOptions::default(),
        }
    }

    fn paths(&self) -> &[PathBuf] {
        match &self.content {
            Content::Paths(paths) => paths,
            Content::Sentences(_) => &[],
        }
    }

    /// The corpus's files and the lists of phrases, as the user named them.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        [self.paths(), &self.options.phrases].concat()
    }

    /// Refuses options that do not go together.
    pub(super) fn check(&self) -> Result<()> {
        let options = &self.options;
        let found_from_counts = Requirement {
            description: "--boundaries npmi or word2phrase",
            is_met: self.finder().is_some(),
        };
        found_from_counts.check("--threshold", options.threshold)?;
        let phrase_lists = Requirement {
            description: "--phrases",
            is_met: !options.phrases.is_empty(),
        };
        phrase_lists.check("--phrase-column", options.phrase_column.as_ref())?;
        phrase_lists.check("--phrase-separator", options.phrase_separator.as_ref())?;
        let files = Requirement {
            description: "a corpus of files",
            is_met: matches!(self.content, Content::Paths(_)),
        };
        files.check("--format", (options.format != Format::Auto).then_some(()))?;
        files.check("--text-field", options.text_field.as_ref())
    }

    /// What finds the phrases, if they come from counts.
    pub(super) fn finder(&self) -> Option<Finder> {
        self.options.boundaries.finder(self.options.threshold)
    }

    pub(super) fn spelling(&self) -> Spelling {
        Spelling {
            lowercase: self.options.lowercase,
            zero_digits: self.options.zero_digits,
        }
    }

    pub(super) fn read_options(&self, environment: &Environment) -> Result<ReadOptions> {
        let own = &self.options;
        let mut options = ReadOptions::default();
        options.format = own.format;
        options.text_field = own.text_field.clone();
        options.carry = own.boundaries == Boundaries::Carried;
        options.drop_repeats = own.drop_repeats;
        options.max_tokens = own.max_tokens;
        options.allow_truncated = own.allow_truncated;
        let mut selection = Selection::default();
        selection.text_columns.extend(own.phrase_column.clone());
        selection.separator = own.phrase_separator.clone();
        for list in &own.phrases {
            options
                .phrases
                .add_selected(environment.lines(list)?, &selection)?;
        }
        Ok(options)
    }

    /// The text's sources. Datasets are fetched if need be.
    pub(super) fn sources(&self, environment: &Environment) -> Result<Vec<Source>> {
        match &self.content {
            Content::Sentences(sentences) => Ok(vec![Source::Sentences(sentences.clone())]),
            Content::Paths(paths) => paths.iter().map(|path| source(path, environment)).collect(),
        }
    }

    /// The corpus, if it was given already encoded.
    pub(super) fn already_encoded(&self) -> Result<Option<EncodedCorpus>> {
        match self.paths() {
            [path] if self.options.suits_encoded_corpus() && EncodedCorpus::is_at(path) => {
                Ok(Some(EncodedCorpus::open(path)?))
            }
            _ => Ok(None),
        }
    }

    /// The encoded corpus with its final phrases. Files are encoded into an anonymous file in the folder `scratch`.
    pub(super) fn encode(
        &self,
        scratch: &Path,
        environment: &Environment,
    ) -> Result<EncodedCorpus> {
        let corpus = self.encode_as_marked(scratch, environment)?;
        match self.finder() {
            Some(finder) => finder.mark_temporary(&corpus, &*environment.begin("find the phrases")),
            None => Ok(corpus),
        }
    }

    /// The encoded corpus before any phrases are found from counts.
    pub(super) fn encode_as_marked(
        &self,
        scratch: &Path,
        environment: &Environment,
    ) -> Result<EncodedCorpus> {
        if let Some(corpus) = self.already_encoded()? {
            return Ok(corpus);
        }
        let options = self.read_options(environment)?;
        let sources = self.sources(environment)?;
        let spelling = self.spelling();
        let progress = environment.begin("read the corpus");
        match self.content {
            Content::Paths(_) => {
                EncodedCorpus::temporary(&sources, &options, spelling, scratch, &*progress)
            }
            Content::Sentences(_) => {
                EncodedCorpus::in_memory(&sources, &options, spelling, &*progress)
            }
        }
    }
}

/// A path, or a dataset with the format that the manifest gives it.
fn source(name: &Path, environment: &Environment) -> Result<Source> {
    if EncodedCorpus::is_at(name) {
        let problem = "is an encoded corpus, which can only be given alone, with no reading flags, \
                       to train, stats or pairs";
        return Err(Error::in_file(name, problem));
    }
    let data = DataRef(name.into());
    if !data.is_listed() {
        return Ok(Source::Path(data.0));
    }
    let store = environment.store()?;
    let path = store.path(&data, environment.observer())?;
    Ok(Source::Formatted(path, store.corpus_format(&data)))
}

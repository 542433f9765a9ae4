//! The flags of every command that reads a corpus.

use std::path::PathBuf;

use phrasemark_corpus::{Boundaries, Format};
use phrasemark_suite::Corpus;
use phrasemark_table::{Column, Separator};

#[derive(clap::Args)]
pub(crate) struct CorpusFlags {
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
    /// A list of phrases to mark in the text, one on each line; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    phrases: Vec<PathBuf>,
    /// The column of phrases in those lists, by its name or its number from 1 [default: detected]
    #[arg(long, value_name = "COLUMN", help_heading = "Reading")]
    phrase_column: Option<Column>,
    /// Their column separator: tab, comma, semicolon, none or its text [default: detected]
    #[arg(long, value_name = "SEPARATOR", help_heading = "Reading")]
    phrase_separator: Option<Separator>,
    /// Where the phrases come from: marked (the text's links or marks, and any --phrases), carried (those,
    /// their later mentions and the article's title), or from counts alone by npmi or word2phrase
    #[arg(long, default_value = "marked", help_heading = "Reading")]
    boundaries: Boundaries,
    /// The minimum score of a phrase that is found [default: 0.5 for npmi, 100 for word2phrase]
    #[arg(long, value_name = "SCORE", help_heading = "Reading")]
    threshold: Option<f64>,
    /// Make every letter lower case
    #[arg(long, help_heading = "Reading")]
    lowercase: bool,
    /// Write every digit as 0
    #[arg(long, help_heading = "Reading")]
    zero_digits: bool,
    /// Drop duplicate paragraphs
    #[arg(long, help_heading = "Reading")]
    drop_repeats: bool,
    /// Stop after about this many tokens
    #[arg(long, value_name = "N", help_heading = "Reading")]
    max_tokens: Option<u64>,
    /// Keep the whole pages of a MediaWiki dump that was cut short
    #[arg(long, help_heading = "Reading")]
    allow_truncated: bool,
}

impl CorpusFlags {
    pub fn into_corpus(self) -> Corpus {
        let mut corpus = Corpus::from_paths(self.sources);
        let options = &mut corpus.options;
        options.format = self.format;
        options.text_field = self.text_field;
        options.phrases = self.phrases;
        options.phrase_column = self.phrase_column;
        options.phrase_separator = self.phrase_separator;
        options.boundaries = self.boundaries;
        options.threshold = self.threshold;
        options.lowercase = self.lowercase;
        options.zero_digits = self.zero_digits;
        options.drop_repeats = self.drop_repeats;
        options.max_tokens = self.max_tokens;
        options.allow_truncated = self.allow_truncated;
        corpus
    }
}

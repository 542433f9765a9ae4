//! `corpus`, and the flags of every command that reads one.

use super::model::only_for;
use phrasemark_corpus::Finder;
use std::io::Write;
use std::path::{Path, PathBuf};

use phrasemark_corpus::{EncodedCorpus, Format, ReadOptions, Source, Spelling, Stats, encode, read};
use phrasemark_io::{AtomicFile, Context as _, Error, Result};
use phrasemark_suite::Observer;
use phrasemark_trainer::{Model, list_pairs};
use serde_json::json;

use super::model::Choice;
use crate::context::{Context, STDOUT, with_stdout};

#[derive(clap::Args)]
pub(crate) struct Text {
    /// Files, folders, tar or zip archives, compressed or not; `-` for standard input; or data:NAME
    #[arg(value_name = "CORPUS", required = true)]
    sources: Vec<PathBuf>,
    /// The markup: auto, text (a paragraph a line, phrases as [[New York]]), wikitext, html, markdown,
    /// jsonl, conll or gigaword
    #[arg(long, default_value = "auto", help_heading = "Reading")]
    format: Format,
    /// The field that holds the text of JSON Lines [default: text, content, body or the like]
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    text_field: Option<String>,
    /// A list of phrases to mark in the text, one a line; may be repeated
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    phrases: Vec<PathBuf>,
    /// Where the phrases come from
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
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Boundaries {
    /// The text's own links or marks, and any --phrases
    Marked,
    /// Those, their later mentions in the article, and its title
    Carried,
    /// Counts alone, by normalised PMI
    Npmi,
    /// Counts alone, by word2phrase's score
    Word2phrase,
}

impl Text {
    fn finder(&self) -> Result<Option<Finder>> {
        Ok(match self.boundaries {
            Boundaries::Npmi => Some(self.threshold.map_or(Finder::NPMI, Finder::Npmi)),
            Boundaries::Word2phrase => Some(self.threshold.map_or(Finder::WORD2PHRASE, Finder::Word2phrase)),
            _ => only_for("--threshold", self.threshold.is_some(), false, "--boundaries npmi or word2phrase")
                .map(|()| None)?,
        })
    }

    fn spelling(&self) -> Spelling {
        Spelling { lowercase: self.lowercase, zero_digits: self.zero_digits }
    }

    fn sources(&self, context: &Context) -> Result<(Vec<Source>, ReadOptions)> {
        if let Some(path) = self.sources.iter().find(|path| EncodedCorpus::is_at(path)) {
            return Err(Error::in_file(
                path,
                "is an encoded corpus, which can only be given alone, with no reading flags, to train, stats or pairs",
            ));
        }
        let mut options = ReadOptions::default();
        (options.format, options.drop_repeats, options.max_tokens) = (self.format, self.drop_repeats, self.max_tokens);
        options.text_field.clone_from(&self.text_field);
        options.carry = self.boundaries == Boundaries::Carried;
        self.phrases.iter().try_for_each(|list| options.phrases.add(context.lines(list)?))?;
        Ok((self.sources.iter().map(|path| Ok(Source::Path(context.path(path)?))).collect::<Result<_>>()?, options))
    }

    /// The corpus, if it was given already encoded.
    fn stored(&self) -> Result<Option<EncodedCorpus>> {
        let no_flags = self.spelling() == Spelling::default()
            && self.format == Format::Auto
            && !self.drop_repeats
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
        let Some(finder) = finder else { return Ok(corpus) };
        finder.mark_temporary(&corpus, &*context.terminal.begin("find the phrases"))
    }

    fn as_marked(&self, scratch: &Path, context: &Context) -> Result<EncodedCorpus> {
        if let Some(corpus) = self.stored()? {
            return Ok(corpus);
        }
        let (sources, options) = self.sources(context)?;
        EncodedCorpus::temporary(
            &sources,
            &options,
            self.spelling(),
            scratch,
            &*context.terminal.begin("read the corpus"),
        )
    }

    /// Refuses an output that would replace an input.
    pub fn create_output(&self, path: &Path) -> Result<AtomicFile> {
        super::output::create(path, self.sources.iter().chain(&self.phrases))
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Corpus {
    /// Print the tokens, a paragraph a line, with phrases as [[New York]]
    #[command(
        after_help = "Example:\n  phrasemark corpus text data:wikipedia | head\n  phrasemark corpus text data:wikipedia --model lexicon | head"
    )]
    Text {
        #[command(flatten)]
        text: Text,
        #[command(flatten)]
        choice: Choice,
    },
    /// Count documents, tokens and phrases
    #[command(after_help = "Example:\n  phrasemark corpus stats data:wikipedia --drop-repeats")]
    Stats(Text),
    /// Print a model's target and context pairs, with the whole window and no word dropped
    #[command(
        after_help = "Example:\n  echo 'to [[New York]] has' | phrasemark corpus pairs - --model sphrase --window 1"
    )]
    Pairs {
        #[command(flatten)]
        text: Text,
        #[command(flatten)]
        choice: Choice,
        /// Words or units on each side
        #[arg(long, default_value_t = 5, value_name = "N", help_heading = None)]
        window: usize,
        /// For the models that draw at random
        #[arg(long, default_value_t = 1, value_name = "N", help_heading = None)]
        seed: u64,
    },
    /// Store a corpus as word ids, so that many trainings need not read its text again
    #[command(after_help = "Example:\n  phrasemark corpus encode articles/ --lowercase -o articles.corpus")]
    Encode {
        #[command(flatten)]
        text: Text,
        /// The file to write
        #[arg(long, short, value_name = "FILE", help_heading = None)]
        output: PathBuf,
    },
}

impl Corpus {
    pub fn run(self, context: &Context) -> Result<()> {
        let json = context.options.json;
        match self {
            Self::Text { text, choice } => print_text(&text, &choice, context),
            Self::Stats(text) if text.finder()?.is_some() => {
                print_stats(text.encoded(&std::env::temp_dir(), context)?.stats(), context)
            }
            Self::Stats(text) => {
                let count = || {
                    let (sources, options) = text.sources(context)?;
                    let stats = read(&sources, &options, &*context.terminal.begin("read the corpus"), |_| Ok(()))?;
                    stats.refuse_empty(&sources).map(|()| stats)
                };
                print_stats(&text.stored()?.map_or_else(count, |corpus| Ok(corpus.stats().clone()))?, context)
            }
            Self::Pairs { text, choice, window, seed } => with_stdout(|out| {
                let mut settings = choice.settings()?;
                settings.window = window;
                let (corpus, _) = choice.prepare(text.encoded(&std::env::temp_dir(), context)?, context)?;
                list_pairs(&corpus, choice.model, &settings, seed, |target, word| {
                    let written = if json {
                        writeln!(out, "{}", json!({ "target": target, "context": word }))
                    } else {
                        writeln!(out, "{target}\t{word}")
                    };
                    written.context("write to it", STDOUT)
                })
            }),
            Self::Encode { text, output } if let Some(finder) = text.finder()? => {
                let mut file = text.create_output(&output)?;
                let stats = finder.mark(
                    &text.as_marked(&file.scratch_folder(), context)?,
                    &mut file,
                    &*context.terminal.begin("find the phrases"),
                )?;
                file.commit()?;
                print_stats(&stats, context)
            }
            Self::Encode { text, output } => {
                let ((sources, options), mut file) = (text.sources(context)?, text.create_output(&output)?);
                let stats = encode(
                    &sources,
                    &options,
                    text.spelling(),
                    &mut file,
                    &*context.terminal.begin("read the corpus"),
                )?;
                file.commit()?;
                print_stats(&stats, context)
            }
        }
    }
}

fn print_text(text: &Text, choice: &Choice, context: &Context) -> Result<()> {
    choice.settings()?;
    if matches!(choice.model, Model::Skipb | Model::Placebo | Model::Joined | Model::Joint) {
        return Err(Error::Settings(format!(
            "{} has no text of its own; see its pairs with `corpus pairs`",
            choice.model
        )));
    }
    with_stdout(|out| {
        let mut print = |line: &str| {
            if context.options.json { writeln!(out, "{}", json!({ "text": line })) } else { writeln!(out, "{line}") }
                .context("write to it", STDOUT)
        };
        if choice.model == Model::Lexicon {
            let corpus = text.encoded(&std::env::temp_dir(), context)?;
            return choice
                .lexicon(&corpus, context)?
                .for_each_rewritten(&corpus, &|_, _| (), |tokens| print(&tokens.join(" ")));
        } else if text.finder()?.is_some() {
            return text.encoded(&std::env::temp_dir(), context)?.for_each_line(print);
        }
        let (sources, options) = text.sources(context)?;
        read(&sources, &options, &|_, _| (), |paragraph| print(&text.spelling().apply(&paragraph.to_string())))?
            .refuse_empty(&sources)
    })
}

fn print_stats(stats: &Stats, context: &Context) -> Result<()> {
    let mut fields = json!(stats);
    fields["percent_in_phrases"] = ((1e4 * stats.phrase_tokens() as f64 / stats.tokens as f64).round() / 100.0).into();
    context.print_fields(&fields)
}

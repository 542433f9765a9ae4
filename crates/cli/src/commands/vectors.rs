//! `vectors`.

use std::path::{Path, PathBuf};

use phrasemark_io::internal::{excerpt, suggestion};
use phrasemark_io::{Error, Result};
use phrasemark_report::internal::rounded;
use phrasemark_suite::internal::VectorFile;
use phrasemark_vectors::{Format, Lookup, ReadOptions};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Args)]
pub(crate) struct Source {
    /// word2vec text or binary, GloVe, fastText, npy or safetensors; plain, compressed or in a zip
    file: PathBuf,
    /// text, binary or glove, for a file that could be either [default: detected]
    #[arg(long, alias = "from")]
    format: Option<Format>,
    /// Keep the rows that are whole, where others are malformed or missing
    #[arg(long)]
    lenient: bool,
}

impl Source {
    fn into_file(self) -> VectorFile {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.lenient = self.lenient;
        VectorFile {
            path: self.file,
            options,
        }
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Show a file's format and size, and how it spells words
    #[command(after_help = "Example:\n  phrasemark vectors info cc.en.300.bin.gz")]
    Info(Source),
    /// Print the vectors that the tasks would use for some words
    #[command(after_help = "Example:\n  phrasemark vectors get cc.en.300.bin.gz Paris unheardof")]
    Get {
        #[command(flatten)]
        source: Source,
        /// What to look up
        #[arg(value_name = "WORD", required = true)]
        words: Vec<String>,
    },
    /// List the nearest neighbours of words, phrases or skip-bigrams, by cosine
    #[command(
        alias = "neighbors",
        after_help = "Example:\n  phrasemark vectors neighbours words.bin Paris turn_off 'women*have'"
    )]
    Neighbours {
        #[command(flatten)]
        source: Source,
        /// What to look up
        #[arg(value_name = "WORD", required = true)]
        words: Vec<String>,
        /// Neighbours for each
        #[arg(long, short = 'k', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
        top: u16,
    },
    /// Write a file in another format
    #[command(
        after_help = "Examples:\n  phrasemark vectors convert words.bin words.vec.gz\n  phrasemark vectors convert words.bin words.txt --to glove"
    )]
    Convert {
        #[command(flatten)]
        source: Source,
        /// The file to write; npy and safetensors also write FILE.words
        #[arg(required_unless_present = "named", conflicts_with = "named")]
        output: Option<PathBuf>,
        /// The same, as a flag
        #[arg(long = "output", short = 'o', value_name = "FILE")]
        named: Option<PathBuf>,
        /// text, binary, glove, fasttext, npy or safetensors [default: by the extension, else text]
        #[arg(long, value_name = "FORMAT")]
        to: Option<Format>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Info(source) => describe(&source.into_file(), context),
            Self::Get { source, words } => get(&source.into_file(), &words, context),
            Self::Neighbours { source, words, top } => {
                neighbours(&source.into_file(), &words, top.into(), context)
            }
            Self::Convert {
                source,
                output,
                named,
                to,
            } => {
                let output = output.or(named).unwrap_or_default();
                convert(&source.into_file(), &output, to, context)
            }
        }
    }
}

fn describe(file: &VectorFile, context: &Context) -> Result<()> {
    let read = file.read(&context.environment)?;
    let lookup = Lookup::new(&read.vectors);
    context.print_fields(&json!({
        "format": read.format.to_string(),
        "words": read.vectors.len(),
        "dim": read.vectors.dim(),
        "cased": lookup.is_cased(),
        "digits": lookup.digits(),
        "subwords": read.vectors.has_subwords(),
    }))
}

fn convert(file: &VectorFile, output: &Path, to: Option<Format>, context: &Context) -> Result<()> {
    let written = file.convert(output, to, &context.environment)?;
    let fields = json!({
        "format": written.format.to_string(),
        "words": written.vectors.len(),
        "dim": written.vectors.dim(),
    });
    context.print_summary_fields(output, &fields)
}

/// A word that was looked up.
struct Found {
    /// The word as the table spells it.
    spelling: String,
    vector: Vec<f32>,
}

/// Looks up a word, or a phrase with spaces or underscores. `file` is named in the error.
fn find(lookup: &Lookup, word: &str, file: &Path) -> Result<Found> {
    let vectors = lookup.vectors();
    let joined = word.replace(' ', "_");
    let query = if lookup.row(word).is_some() {
        word
    } else {
        &joined
    };
    let Some(vector) = lookup.vector(query) else {
        let mut remedy = suggestion(&joined, vectors.words());
        if remedy.is_empty() {
            remedy = "; it may have been under the minimum count".into();
        }
        let problem = format!("has no vector for {}{remedy}", excerpt(word));
        return Err(Error::in_file(file, problem));
    };
    // A vector that was made from subwords has no row, and so keeps the query's spelling.
    let spelling = match lookup.row(query) {
        Some(row) if vectors.vector(row) == &*vector => vectors.word(row),
        _ => query,
    };
    Ok(Found {
        spelling: spelling.into(),
        vector: vector.into(),
    })
}

fn get(file: &VectorFile, words: &[String], context: &Context) -> Result<()> {
    let vectors = file.read(&context.environment)?.vectors;
    let lookup = Lookup::new(&vectors);
    let mut records = Vec::new();
    let mut text = String::new();
    for word in words {
        let found = find(&lookup, word, &file.path)?;
        let values: Vec<String> = found.vector.iter().map(f32::to_string).collect();
        text += &format!("{word} {}\n", values.join(" "));
        records.push(json!({ "word": word, "found_as": found.spelling, "vector": found.vector }));
    }
    context.print(&records, text)
}

fn neighbours(file: &VectorFile, words: &[String], top: usize, context: &Context) -> Result<()> {
    let vectors = file.read(&context.environment)?.vectors;
    let lookup = Lookup::new(&vectors);
    let mut spellings = Vec::new();
    for word in words {
        spellings.push(find(&lookup, word, &file.path)?.spelling);
    }
    let queries: Vec<_> = spellings
        .iter()
        .filter_map(|word| Some((word.as_str(), lookup.unit_vector(word)?)))
        .collect();
    let answers = vectors.search(&queries, top, context.environment.simd());

    let mut records = Vec::new();
    let mut text = String::new();
    for ((query, _), nearest) in queries.iter().zip(answers) {
        text += &format!("{query}\n");
        let mut list = Vec::new();
        for neighbour in nearest {
            let word = vectors.word(neighbour.row);
            text += &format!("  {:6.3}  {word}\n", neighbour.score);
            list.push(json!({ "word": word, "cosine": rounded(neighbour.score.into()) }));
        }
        records.push(json!({ "word": query, "neighbours": list }));
    }
    context.print(&records, text)
}

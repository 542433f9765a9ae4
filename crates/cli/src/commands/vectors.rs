//! `vectors`.

use std::path::PathBuf;

use phrasemark_io::{Error, Input, Result, excerpt, suggestion};
use phrasemark_vectors::{Format, Lookup, ReadOptions, Vectors};
use serde_json::json;

use crate::bundle::Bundle;
use crate::context::Context;

#[derive(clap::Args)]
pub(crate) struct Source {
    /// word2vec text or binary, GloVe, fastText, npy or safetensors; plain, compressed or in a zip
    file: PathBuf,
    /// text, binary or glove, for a file that could be either [default: told from its content]
    #[arg(long, alias = "from")]
    format: Option<Format>,
    /// Keep the rows that are whole, where others are malformed or missing
    #[arg(long)]
    lenient: bool,
}

impl Source {
    fn read(&self, context: &Context) -> Result<(Vectors, Format)> {
        let (mut options, _watcher) = (
            ReadOptions::default(),
            context.observer.begin("read the vectors"),
        );
        (options.format, options.lenient) = (self.format, self.lenient);
        Vectors::read_from(Input::open(&self.file)?, options)
    }

    /// A word as the table has it, with its vector.
    fn find<'a>(&self, lookup: Lookup<'a>, word: &'a str) -> Result<(String, Vec<f32>)> {
        let (vectors, joined) = (lookup.vectors(), word.replace(' ', "_"));
        let spelled = if lookup.row(word).is_some() {
            word
        } else {
            &joined
        };
        let Some(vector) = lookup.vector(spelled) else {
            let near = Some(suggestion(&joined, vectors.words())).filter(|near| !near.is_empty());
            let remedy =
                near.unwrap_or_else(|| "; it may have been under the minimum count".into());
            return Err(Error::in_file(
                &self.file,
                format!("has no vector for {}{remedy}", excerpt(word)),
            ));
        };
        let row = lookup
            .row(spelled)
            .filter(|row| vectors.vector(*row) == &*vector);
        Ok((
            row.map_or(spelled, |row| vectors.word(row)).into(),
            vector.into(),
        ))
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
        /// text, binary, glove, fasttext, npy or safetensors [default: by the name's ending, else text]
        #[arg(long, value_name = "FORMAT")]
        to: Option<Format>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Info(source) => source
                .read(context)
                .and_then(|(vectors, format)| describe(&vectors, format, context)),
            Self::Get { source, words } => get(&source, &words, context),
            Self::Neighbours { source, words, top } => {
                neighbours(&source, &words, top.into(), context)
            }
            Self::Convert {
                source,
                output,
                named,
                to,
            } => {
                let output = output.or(named).unwrap_or_default();
                let file = Bundle::start_conversion(&source.file, &output, to, context)?;
                let bundle = Bundle::found_at(&source.file, source.read(context)?.0)?;
                let (format, vectors) = (bundle.save(file, &output, to)?, &bundle.vectors);
                context.print_fields(
                    &json!({ "format": format.to_string(), "words": vectors.len(), "dim": vectors.dim() }),
                )
            }
        }
    }
}

fn describe(vectors: &Vectors, format: Format, context: &Context) -> Result<()> {
    let lookup = Lookup::new(vectors);
    context.print_fields(&json!({
        "format": format.to_string(),
        "words": vectors.len(),
        "dim": vectors.dim(),
        "cased": lookup.is_cased(),
        "digits": lookup.digits(),
        "subwords": vectors.has_subwords(),
    }))
}

fn get(source: &Source, words: &[String], context: &Context) -> Result<()> {
    let (vectors, mut records, mut text) = (source.read(context)?.0, Vec::new(), String::new());
    for word in words {
        let (found, vector) = source.find(Lookup::new(&vectors), word)?;
        text += &format!(
            "{word} {}\n",
            vector
                .iter()
                .map(f32::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        );
        records.push(json!({ "word": word, "found_as": found, "vector": vector }));
    }
    context.print(&records, text)
}

fn neighbours(source: &Source, words: &[String], top: usize, context: &Context) -> Result<()> {
    let vectors = source.read(context)?.0;
    let lookup = Lookup::new(&vectors);
    let names = words
        .iter()
        .map(|word| Ok(source.find(lookup, word)?.0))
        .collect::<Result<Vec<_>>>()?;
    let queries: Vec<_> = names
        .iter()
        .filter_map(|name| Some((&**name, lookup.unit_vector(name)?)))
        .collect();
    let (mut records, mut text) = (Vec::new(), String::new());
    for ((word, _), found) in queries
        .iter()
        .zip(vectors.search(&queries, top, context.simd()))
    {
        text += &format!("{word}\n");
        text.extend(
            found
                .iter()
                .map(|near| format!("  {:6.3}  {}\n", near.score, vectors.word(near.row))),
        );
        let list = found.iter().map(
            |near| json!({ "word": vectors.word(near.row), "cosine": phrasemark_report::rounded(near.score.into()) }),
        );
        records.push(json!({ "word": word, "neighbours": list.collect::<Vec<_>>() }));
    }
    context.print(&records, text)
}

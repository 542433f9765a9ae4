//! `vectors`.

use std::path::{Path, PathBuf};

use phrasemark_corpus::Lexicon;
use phrasemark_io::{AtomicFile, Error, Lines, Result, excerpt};
use phrasemark_vectors::{Format, Lookup, Vectors};
use serde_json::json;

use crate::context::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Show a file's size, and how it spells words
    Info {
        /// word2vec text or binary, or GloVe
        file: PathBuf,
    },
    /// List the nearest neighbours of words, phrases or skip-bigrams, by cosine
    #[command(
        alias = "neighbors",
        after_help = "Example:\n  phrasemark vectors neighbours words.bin Paris turn_off 'women*have'"
    )]
    Neighbours {
        /// word2vec text or binary, or GloVe
        file: PathBuf,
        /// What to look up
        #[arg(value_name = "WORD", required = true)]
        words: Vec<String>,
        /// Neighbours for each
        #[arg(long, short = 'k', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
        top: u16,
    },
    /// Write a file in another format
    #[command(after_help = "Example:\n  phrasemark vectors convert words.bin words.vec")]
    Convert {
        /// word2vec text or binary, or GloVe
        file: PathBuf,
        /// The file to write
        #[arg(required_unless_present = "named", conflicts_with = "named")]
        output: Option<PathBuf>,
        /// The same, as a flag
        #[arg(long = "output", short = 'o', value_name = "FILE")]
        named: Option<PathBuf>,
        /// text or binary [default: binary if the name ends in .bin]
        #[arg(long, value_name = "FORMAT")]
        to: Option<Format>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Info { file } => describe(&Vectors::read(&file)?, context),
            Self::Neighbours { file, words, top } => neighbours(&file, &words, top.into(), context),
            Self::Convert { file, output, named, to } => {
                let output = output.or(named).unwrap_or_default();
                let (vectors, mut out) = (Vectors::read(&file)?, AtomicFile::create(&output)?);
                vectors.write(&mut out, to.unwrap_or(Format::for_path(&output)))?;
                let saved = Lexicon::path_beside(&file);
                if saved.exists() {
                    let mut copy = AtomicFile::create(&Lexicon::path_beside(&output))?;
                    Lexicon::read(Lines::open(&saved)?)?.write(&mut copy)?;
                    copy.commit()?;
                }
                out.commit()?;
                describe(&vectors, context)
            }
        }
    }
}

fn describe(vectors: &Vectors, context: &Context) -> Result<()> {
    let lookup = Lookup::new(vectors);
    context.print_fields(
        &json!({ "words": vectors.len(), "dim": vectors.dim(), "cased": lookup.is_cased(), "digits": lookup.digits() }),
    )
}

fn neighbours(file: &Path, words: &[String], top: usize, context: &Context) -> Result<()> {
    let vectors = Vectors::read(file)?;
    let lookup = Lookup::new(&vectors);
    let find = |word: &String| {
        let row = lookup.row(word).or_else(|| lookup.row(&word.replace(' ', "_")));
        row.ok_or_else(|| {
            Error::in_file(
                file,
                format!("has no vector for {}; it may have been under the minimum count", excerpt(word)),
            )
        })
    };
    let rows = words.iter().map(find).collect::<Result<Vec<_>>>()?;
    let (mut records, mut text) = (Vec::new(), String::new());
    for (row, found) in rows.iter().zip(vectors.neighbours(&rows, top, context.options.simd)) {
        text += &format!("{}\n", vectors.word(*row));
        text.extend(found.iter().map(|near| format!("  {:6.3}  {}\n", near.score, vectors.word(near.row))));
        let list = found.iter().map(
            |near| json!({ "word": vectors.word(near.row), "cosine": phrasemark_report::rounded(near.score.into()) }),
        );
        records.push(json!({ "word": vectors.word(*row), "neighbours": list.collect::<Vec<_>>() }));
    }
    context.print(&records, text)
}

//! `vectors`.

use std::path::PathBuf;

use phrasemark_io::{AtomicFile, Result};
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
    /// Write a file in another format
    #[command(after_help = "Example:\n  phrasemark vectors convert words.bin -o words.vec")]
    Convert {
        /// word2vec text or binary, or GloVe
        file: PathBuf,
        /// The file to write
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        /// text or binary [default: binary if the name ends in .bin]
        #[arg(long, value_name = "FORMAT")]
        to: Option<Format>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Info { file } => describe(&Vectors::read(&file)?, context),
            Self::Convert { file, output, to } => {
                let (vectors, mut out) = (Vectors::read(&file)?, AtomicFile::create(&output)?);
                vectors.write(&mut out, to.unwrap_or(Format::for_path(&output)))?;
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

//! Makes the built-in English base and tagger from the datasets. `docs/models.md` gives the method.
//!
//! 1. [`corpus`] reads Wikipedia's articles with their links, and [`vectors`] are trained on them.
//! 2. [`targets`] gives each link's target a class, and [`silver`] labels the text with those.
//! 3. [`lexicon`] counts how words and names are used, and [`network`] learns the labels.
//! 4. [`tagger`] trains a head on that base, and [`card`] describes it.

mod card;
mod corpus;
mod lexicon;
mod network;
mod sets;
mod silver;
mod tagger;
mod targets;
mod vectors;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use phrasemark::io::AtomicFile;
use phrasemark::io::internal::{Context, thousands};
use phrasemark::ner::internal::bytes_without_base;
use phrasemark::vectors::Format;
use phrasemark::{Environment, EnvironmentOptions, Error, Result, Vectors};
use phrasemark_runtime::internal::compact::Base;

use crate::corpus::Corpus;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The seed of all randomness.
const SEED: u64 = 1;

/// Makes the built-in English base and tagger.
#[derive(Parser)]
struct Arguments {
    /// The first stage to run. It reads the files that the earlier ones left.
    #[arg(long, default_value = "vectors")]
    from: Stage,
    /// The folder for base.bin, tagger.bin and MODEL_CARD.md.
    #[arg(long, default_value = "crates/english")]
    out: PathBuf,
    /// The file for the word vectors, before they are pruned.
    #[arg(long, default_value = "target/english-vectors.bin")]
    vectors: PathBuf,
    /// The base network's passes over the corpus.
    #[arg(long, default_value_t = 2.0)]
    epochs: f64,
    /// Print the labels of so many articles' first sentences, and stop.
    #[arg(long, value_name = "ARTICLES")]
    show_labels: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
enum Stage {
    Vectors,
    Base,
    Tagger,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let environment = phrasemark::environment(EnvironmentOptions::default())?;
    environment.install(|| make(arguments, &environment))
}

fn make(arguments: &Arguments, environment: &Environment) -> Result<()> {
    let start = Instant::now();
    let note = |message: &str| {
        eprintln!(
            "{:5.1} min  {message}",
            start.elapsed().as_secs_f64() / 60.0
        )
    };
    let level = environment.simd();

    let sources =
        phrasemark::corpus::internal::read_wikitext(environment.path("data:wikipedia".as_ref())?)?;
    let corpus = Corpus::new(sources, &sets::held_out_text(environment)?);
    note(&format!(
        "read {} tokens in {} articles, less {} articles with test text and {} repeated paragraphs",
        thousands(corpus.tokens() as u64),
        thousands(corpus.articles.len() as u64),
        corpus.overlapping_articles,
        thousands(corpus.repeated_paragraphs),
    ));

    if arguments.from == Stage::Vectors {
        let mut file = AtomicFile::create(&arguments.vectors)?;
        vectors::train(&corpus, level)?.write(&mut file, Format::Binary)?;
        file.commit()?;
        note("trained the word vectors");
    }
    let vectors = Vectors::read(&arguments.vectors)?;

    let classes = targets::classify(&corpus, &vectors);
    let labels = silver::label(&corpus, &classes);
    note(&silver::summary(&labels));

    if let Some(articles) = arguments.show_labels {
        print!(
            "{}",
            silver::excerpt(&corpus, &labels[..articles.min(labels.len())])
        );
        return Ok(());
    }

    let base_path = arguments.out.join("base.bin");
    if arguments.from <= Stage::Base {
        let base = network::train(&corpus, &labels, &vectors, arguments.epochs, level, &note)?;
        write(&base_path, &base.to_bytes())?;
    }
    let bytes = std::fs::read(&base_path).context("read it", &base_path)?;
    let base =
        Base::from_bytes(&bytes).map_err(|error| Error::in_file(&base_path, error.to_string()))?;

    let tagger = tagger::train(Arc::new(base), &corpus, &labels, environment)?;
    write(
        &arguments.out.join("tagger.bin"),
        &bytes_without_base(&tagger)?,
    )?;
    write(
        &arguments.out.join("MODEL_CARD.md"),
        card::page(tagger.card()).as_bytes(),
    )?;
    note("trained the tagger");
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes).context("write it", path)?;
    file.commit()
}

#[cfg(test)]
mod tests;

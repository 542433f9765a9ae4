//! Reads sources into an encoded corpus: a named file, a temporary file or memory.

use std::path::Path;

use phrasemark_io::internal::{Context, scratch_folder};
use phrasemark_io::{AtomicFile, Progress, Result};

use crate::encoded::{EncodedCorpus, Scratch};
use crate::encoder::{Encoder, Provenance};
use crate::options::ReadOptions;
use crate::read::{read, require_tokens};
use crate::source::Source;
use crate::spelling::Spelling;
use crate::stats::Stats;

/// Reads `sources` and writes them to `out` as an [`EncodedCorpus`].
///
/// For a while, that takes as much room again on the same disk.
pub fn encode(
    sources: &[Source],
    options: &ReadOptions,
    spelling: Spelling,
    out: &mut AtomicFile,
    progress: Progress,
) -> Result<Stats> {
    let mut encoder = Encoder::new(Scratch::Folder(scratch_folder(out)))?;
    let stats = read_into(&mut encoder, sources, options, progress)?;
    let provenance = Provenance::of_text(spelling, stats.clone());
    encoder
        .write(provenance, out)
        .context("write it", out.path())?;
    Ok(stats)
}

impl EncodedCorpus {
    /// Encodes `sources` into an unnamed file in the folder `scratch`. The file is deleted when the
    /// corpus is dropped.
    pub fn temporary(
        sources: &[Source],
        options: &ReadOptions,
        spelling: Spelling,
        scratch: &Path,
        progress: Progress,
    ) -> Result<Self> {
        let scratch = Scratch::Folder(scratch.into());
        encode_in(scratch, sources, options, spelling, progress)
    }

    /// Encodes `sources` in memory, and writes no file.
    ///
    /// The corpus takes 4 bytes a token, and twice that while it is made. The temporary corpora
    /// that a [`Finder`](crate::Finder) or a [`Lexicon`](crate::Lexicon) makes from it are in
    /// memory too.
    pub fn in_memory(
        sources: &[Source],
        options: &ReadOptions,
        spelling: Spelling,
        progress: Progress,
    ) -> Result<Self> {
        encode_in(Scratch::Memory, sources, options, spelling, progress)
    }
}

fn encode_in(
    scratch: Scratch,
    sources: &[Source],
    options: &ReadOptions,
    spelling: Spelling,
    progress: Progress,
) -> Result<EncodedCorpus> {
    let mut encoder = Encoder::new(scratch)?;
    let stats = read_into(&mut encoder, sources, options, progress)?;
    encoder.into_corpus(
        Provenance::of_text(spelling, stats),
        Source::name_of(sources),
    )
}

fn read_into(
    encoder: &mut Encoder,
    sources: &[Source],
    options: &ReadOptions,
    progress: Progress,
) -> Result<Stats> {
    let stats = read(sources, options, progress, |paragraph| {
        for unit in paragraph.units() {
            encoder.push_unit(unit.tokens());
        }
        encoder.end_paragraph()
    })?;
    require_tokens(&stats, sources)?;
    Ok(stats)
}

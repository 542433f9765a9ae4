//! Counts a corpus's words and writes it as ids, in one reading of the text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use phrasemark_io::{AtomicFile, Context, Error, Progress, Result};
use rayon::prelude::*;

use crate::encoded::{CorpusWriter, Index};
use crate::{EncodedCorpus, ReadOptions, Source, Stats, Token, WordId, read};

type Counts = IndexMap<Box<str>, u64, foldhash::fast::RandomState>;

/// How tokens are respelled before they are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Spelling {
    /// Letters become lower case.
    pub lowercase: bool,
    /// The digits 0 to 9 all become 0.
    pub zero_digits: bool,
}

impl Spelling {
    /// Respells text.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        let mut text = if self.lowercase {
            Cow::Owned(text.to_lowercase())
        } else {
            Cow::Borrowed(text)
        };
        if self.zero_digits && text.contains(|c: char| c.is_ascii_digit()) {
            text = Cow::Owned(text.replace(|c: char| c.is_ascii_digit(), "0"));
        }
        text
    }
}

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
    let encoder = spool(sources, options, spelling, &out.scratch_folder(), progress)?;
    let stats = encoder.stats.clone();
    encoder.finish(out).context("write it", out.path())?;
    Ok(stats)
}

impl EncodedCorpus {
    /// A chunk ends with the paragraph that brings it to this many tokens. Its pairs then fit in a
    /// second-level cache while they are sorted.
    #[doc(hidden)]
    pub const CHUNK: u64 = 1 << 15;

    /// Encodes `sources` into a nameless file in the folder `scratch`, which goes when this does.
    pub fn temporary(
        sources: &[Source],
        options: &ReadOptions,
        spelling: Spelling,
        scratch: &Path,
        progress: Progress,
    ) -> Result<Self> {
        spool(sources, options, spelling, scratch, progress)?
            .into_temporary(sources.first().map_or(scratch, Source::name))
    }
}

fn spool(
    sources: &[Source],
    options: &ReadOptions,
    spelling: Spelling,
    scratch: &Path,
    progress: Progress,
) -> Result<Encoder> {
    let mut encoder = Encoder::new(scratch, spelling, false)?;
    encoder.stats = read(sources, options, progress, |paragraph| {
        encoder.push(
            paragraph
                .units()
                .flat_map(|unit| unit.tokens().enumerate().map(|(at, token)| (token, at > 0))),
        )
    })?;
    encoder.stats.refuse_empty(sources)?;
    Ok(encoder)
}

/// Spools tokens under ids in order of first sight; their ranks are known only at the end.
pub(crate) struct Encoder {
    scratch: PathBuf,
    spool: BufWriter<File>,
    counts: Counts,
    paragraph: Vec<Token>,
    tokens: u64,
    chunk_ends: Vec<u64>,
    spelling: Spelling,
    rewritten: bool,
    pub stats: Stats,
}

impl Encoder {
    pub fn new(scratch: &Path, spelling: Spelling, rewritten: bool) -> Result<Self> {
        let spool = BufWriter::with_capacity(
            1 << 18,
            tempfile::tempfile_in(scratch).context("write in it", scratch)?,
        );
        let (counts, paragraph, tokens, chunk_ends, stats) = Default::default();
        Ok(Self {
            scratch: scratch.into(),
            spool,
            counts,
            paragraph,
            tokens,
            chunk_ends,
            spelling,
            rewritten,
            stats,
        })
    }

    /// Finishes into a nameless file; `name` stands for it in errors.
    pub fn into_temporary(self, name: &Path) -> Result<EncodedCorpus> {
        let scratch = self.scratch.clone();
        let mut file = tempfile::tempfile_in(&scratch).context("write in it", &scratch)?;
        self.finish(&mut file).context("write in it", &scratch)?;
        EncodedCorpus::from_file(file, name, &scratch)
    }

    /// Adds a paragraph: each token, and whether it is in one phrase with the token before it.
    pub fn push<'t>(&mut self, tokens: impl Iterator<Item = (&'t str, bool)>) -> Result<()> {
        self.paragraph.clear();
        for (token, joined) in tokens {
            let id = self
                .counts
                .get_index_of(token)
                .unwrap_or_else(|| self.counts.insert_full(token.into(), 0).0);
            self.counts[id] += 1;
            self.paragraph
                .push(Token::new(WordId(id as u32), self.paragraph.is_empty()).with_joined(joined));
        }
        if self.counts.len() > Token::MAX_WORDS {
            return Err(Error::Settings(
                "the corpus has over 2³⁰ distinct tokens; check that it is text".into(),
            ));
        }
        self.tokens += self.paragraph.len() as u64;
        if self.tokens >= self.chunk_ends.last().unwrap_or(&0) + EncodedCorpus::CHUNK {
            self.chunk_ends.push(self.tokens);
        }
        self.spool
            .write_all(bytemuck::cast_slice(&self.paragraph))
            .context("write in it", &self.scratch)
    }

    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.chunk_ends.last() != Some(&self.tokens) {
            self.chunk_ends.push(self.tokens);
        }
        let (ranked, ranks) = rank(self.counts, self.spelling);
        let mut spool = self.spool.into_inner()?;
        spool.rewind()?;
        let mut writer = CorpusWriter::start(out)?;
        let (mut tokens, mut start) = (Vec::new(), 0);
        for end in &self.chunk_ends {
            tokens.resize(
                (end - std::mem::replace(&mut start, *end)) as usize,
                Token::new(WordId(0), false),
            );
            spool.read_exact(bytemuck::cast_slice_mut(&mut tokens))?;
            tokens
                .iter_mut()
                .for_each(|token| *token = token.with_word(ranks[token.word().index()]));
            writer.tokens(&tokens)?;
        }
        let (words, counts) = ranked.into_iter().unzip();
        let Self {
            spelling,
            rewritten,
            stats,
            chunk_ends,
            ..
        } = self;
        writer.finish(&Index {
            spelling,
            rewritten,
            stats,
            chunk_ends,
            words,
            counts,
        })
    }
}

/// Respells and ranks the words. Returns them with their counts, and the rank of each spooled id.
fn rank(seen: Counts, spelling: Spelling) -> (Vec<(String, u64)>, Vec<WordId>) {
    let mut merged = Counts::default();
    let mut merge = |(word, count): (Box<str>, u64)| {
        let entry = merged.entry(spelling.apply(&word).into());
        let id = entry.index();
        *entry.or_default() += count;
        id
    };
    let merged_ids: Vec<usize> = seen.into_iter().map(&mut merge).collect();
    let mut ranked: Vec<_> = merged.into_iter().enumerate().collect();
    ranked.par_sort_unstable_by(|(_, a), (_, b)| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let mut ranks = vec![WordId(0); ranked.len()];
    for (rank, (id, _)) in ranked.iter().enumerate() {
        ranks[*id] = WordId(rank as u32);
    }
    let words = ranked
        .into_iter()
        .map(|(_, (word, count))| (word.into(), count))
        .collect();
    (words, merged_ids.into_iter().map(|id| ranks[id]).collect())
}

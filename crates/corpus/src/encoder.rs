//! Counts words and writes them as ids, in one pass over the text.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use indexmap::IndexMap;
use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Result};
use rayon::prelude::*;

use crate::encoded::{
    CHUNK_TOKENS, CorpusWriter, EncodedCorpus, Index, Scratch, Storage, Token, WordId,
};
use crate::spelling::Spelling;
use crate::stats::Stats;

const SPOOL_BUFFER_BYTES: usize = 1 << 18;

/// The count of each word. A word's position is its provisional id.
type Counts = IndexMap<Box<str>, u64, foldhash::fast::RandomState>;

/// What a corpus's index records about how it was made.
pub(crate) struct Provenance {
    pub spelling: Spelling,
    /// Whether a lexicon's phrases have been made single tokens.
    pub rewritten: bool,
    pub stats: Stats,
}

impl Provenance {
    /// For a corpus that was read from text.
    pub fn of_text(spelling: Spelling, stats: Stats) -> Self {
        Self {
            spelling,
            rewritten: false,
            stats,
        }
    }
}

/// Spools tokens under provisional ids, in order of first occurrence, because the words' ranks are
/// known only at the end.
pub(crate) struct Encoder {
    scratch: Scratch,
    spool: BufWriter<Storage>,
    counts: Counts,
    /// The paragraph that has not yet been spooled.
    paragraph: Vec<Token>,
    spooled_tokens: u64,
    chunk_ends: Vec<u64>,
}

impl Encoder {
    pub fn new(scratch: Scratch) -> Result<Self> {
        let spool = BufWriter::with_capacity(SPOOL_BUFFER_BYTES, scratch.create()?);
        Ok(Self {
            scratch,
            spool,
            counts: Counts::default(),
            paragraph: Vec::new(),
            spooled_tokens: 0,
            chunk_ends: Vec::new(),
        })
    }

    /// Adds a phrase, or a single word, to the current paragraph.
    #[inline]
    pub fn push_unit<'t>(&mut self, words: impl IntoIterator<Item = &'t str>) {
        for (position, word) in words.into_iter().enumerate() {
            let id = match self.counts.get_index_of(word) {
                Some(id) => id,
                None => self.counts.insert_full(word.into(), 0).0,
            };
            self.counts[id] += 1;
            let token = Token::new(WordId(id as u32)).with_joined(position > 0);
            self.paragraph.push(token);
        }
    }

    pub fn end_paragraph(&mut self) -> Result<()> {
        if self.counts.len() > Token::MAX_WORDS {
            return Err(Error::Settings(
                "the corpus has over 2³⁰ distinct tokens; check that it is text".into(),
            ));
        }
        if let Some(first) = self.paragraph.first_mut() {
            *first = first.at_paragraph_start();
        }
        self.spooled_tokens += self.paragraph.len() as u64;
        let chunk_start = self.chunk_ends.last().copied().unwrap_or(0);
        if self.spooled_tokens >= chunk_start + CHUNK_TOKENS {
            self.chunk_ends.push(self.spooled_tokens);
        }
        self.spool
            .write_all(bytemuck::cast_slice(&self.paragraph))
            .context("write in it", self.scratch.name())?;
        self.paragraph.clear();
        Ok(())
    }

    /// Finishes the corpus in the encoder's scratch space. Errors call it `name`.
    pub fn into_corpus(self, provenance: Provenance, name: &Path) -> Result<EncodedCorpus> {
        let scratch = self.scratch.clone();
        let mut storage = scratch.create()?;
        self.write(provenance, &mut storage)
            .context("write in it", scratch.name())?;
        EncodedCorpus::from_storage(storage, name, scratch)
    }

    /// Writes the whole corpus to `out`, with each word's rank as its id.
    pub fn write(mut self, provenance: Provenance, out: &mut dyn Write) -> io::Result<()> {
        if self.chunk_ends.last() != Some(&self.spooled_tokens) {
            self.chunk_ends.push(self.spooled_tokens);
        }
        let vocabulary = Vocabulary::rank(self.counts, provenance.spelling);
        let spool = self.spool.into_inner()?;

        let mut writer = CorpusWriter::start(out)?;
        let mut tokens = Vec::new();
        let mut start = 0;
        for &end in &self.chunk_ends {
            tokens.resize((end - start) as usize, Token::new(WordId(0)));
            spool.read_at(start * Token::BYTES, bytemuck::cast_slice_mut(&mut tokens))?;
            for token in &mut tokens {
                *token = token.with_word(vocabulary.ranks[token.word().index()]);
            }
            writer.write_tokens(&tokens)?;
            start = end;
        }
        writer.finish(&Index {
            spelling: provenance.spelling,
            rewritten: provenance.rewritten,
            stats: provenance.stats,
            chunk_ends: self.chunk_ends,
            words: vocabulary.words,
            counts: vocabulary.counts,
        })
    }
}

/// The normalised words, by falling count and then by their bytes.
struct Vocabulary {
    words: Vec<String>,
    counts: Vec<u64>,
    /// The final id for each provisional one.
    ranks: Vec<WordId>,
}

/// A normalised word, before it is ranked.
struct Entry {
    word: Box<str>,
    count: u64,
    merged_id: usize,
}

impl Vocabulary {
    fn rank(seen: Counts, spelling: Spelling) -> Self {
        // Words that are the same once normalised share one merged id.
        let mut merged = Counts::default();
        let mut merged_ids = Vec::with_capacity(seen.len());
        for (word, count) in seen {
            let entry = merged.entry(spelling.apply(&word).into());
            merged_ids.push(entry.index());
            *entry.or_default() += count;
        }

        let mut entries = Vec::with_capacity(merged.len());
        for (merged_id, (word, count)) in merged.into_iter().enumerate() {
            entries.push(Entry {
                word,
                count,
                merged_id,
            });
        }
        entries
            .par_sort_unstable_by(|a, b| b.count.cmp(&a.count).then_with(|| a.word.cmp(&b.word)));

        let mut merged_ranks = vec![WordId(0); entries.len()];
        let mut words = Vec::with_capacity(entries.len());
        let mut counts = Vec::with_capacity(entries.len());
        for (rank, entry) in entries.into_iter().enumerate() {
            merged_ranks[entry.merged_id] = WordId(rank as u32);
            words.push(entry.word.into());
            counts.push(entry.count);
        }
        Self {
            words,
            counts,
            ranks: merged_ids.into_iter().map(|id| merged_ranks[id]).collect(),
        }
    }
}

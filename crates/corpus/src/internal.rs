//! What phrasemark's other crates need from this one.
//!
//! Nothing here is covered by the stability promise: it may change in any release.

use std::ops::ControlFlow::Continue;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;

use phrasemark_io::Result;
use phrasemark_io::internal::BulkRead;

use crate::encoded::EncodedCorpus;
pub use crate::encoded::{CHUNK_TOKENS, Token, WordId};
pub use crate::lexicon::Item;
use crate::lexicon::Lexicon;
pub use crate::markup::wikitext::article::{Article, FieldLink, MarkedParagraph, Markup};
pub use crate::mentions::{MentionMark, MentionNotation, MentionPart};
pub use crate::paragraph::MAX_PHRASE;
pub use crate::phrase_table::read_phrases;
pub use crate::read::require_tokens;
pub use crate::tally::Tally;
use crate::walk::walk;
use crate::{Format, Overlap, ReadOptions, Source};

/// A digest of this crate's source, for cache keys.
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

/// How many chunks a corpus has. A chunk holds whole paragraphs.
pub fn chunk_count(corpus: &EncodedCorpus) -> usize {
    corpus.chunks()
}

/// How many tokens the chunks before `chunk` hold.
pub fn tokens_before(corpus: &EncodedCorpus, chunk: usize) -> u64 {
    corpus.tokens_before(chunk)
}

/// Replaces `tokens` with one chunk's. Any number of threads can read at once.
pub fn read_chunk(corpus: &EncodedCorpus, chunk: usize, tokens: &mut Vec<Token>) -> Result<()> {
    corpus.read_chunk(chunk, tokens)
}

/// A folder for large scratch files. It is the corpus's own if that is writable, since the system's
/// may be held in memory.
pub fn scratch_folder(corpus: &EncodedCorpus) -> PathBuf {
    corpus.scratch_folder()
}

/// Finds a lexicon's phrases in a sentence or a paragraph.
pub fn find_phrases(lexicon: &Lexicon, tokens: &[String]) -> Vec<Item> {
    lexicon.find(tokens)
}

/// The text that a lexicon is saved as.
pub fn lexicon_text(lexicon: &Lexicon) -> String {
    lexicon.to_text()
}

/// The source of each article in a file, folder or archive of wikitext.
pub fn read_wikitext(path: PathBuf) -> Result<Vec<String>> {
    let bulk = BulkRead {
        counter: &AtomicU64::new(0),
        threads: rayon::current_num_threads(),
    };
    let mut articles = Vec::new();
    let sources = [Source::Formatted(path, Format::Wikitext)];
    walk(&sources, &ReadOptions::default(), bulk, &mut |piece| {
        articles.push(piece.text);
        Continue(())
    })?;
    Ok(articles)
}

/// Whether some tokens repeat a run of an evaluation document.
pub fn overlaps<'a>(overlap: &Overlap, tokens: impl IntoIterator<Item = &'a str>) -> bool {
    overlap.overlaps(tokens)
}

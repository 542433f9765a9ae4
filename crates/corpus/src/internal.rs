//! What phrasemark's other crates need from this one.
//!
//! Nothing here is covered by the stability promise: it may change in any release.

use std::path::PathBuf;

use phrasemark_io::Result;

use crate::encoded::EncodedCorpus;
pub use crate::encoded::{CHUNK_TOKENS, Token, WordId};
pub use crate::lexicon::Item;
use crate::lexicon::Lexicon;
pub use crate::mentions::{MentionMark, MentionNotation, MentionPart};
pub use crate::paragraph::MAX_PHRASE;
pub use crate::phrase_table::read_phrases;
pub use crate::read::require_tokens;
pub use crate::tally::Tally;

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

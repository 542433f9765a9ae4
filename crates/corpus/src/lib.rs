//! Turns files into paragraphs of tokens with phrase spans, and those into an encoded corpus.
//!
//! The stages: `source` cuts files into pieces, `markup` strips each piece's markup,
//! `tokenise` splits it, [`read`] filters and counts, and [`EncodedCorpus`] stores word ids.
//!
//! ```
//! use phrasemark_corpus::{ReadOptions, Source, read};
//!
//! let source = Source::bytes("fox", "See [[Vulpes vulpes|red fox]] run.");
//! let mut lines = Vec::new();
//! read(&[source], &ReadOptions::default(), &|_, _| Ok(()), |paragraph| Ok(lines.push(paragraph.to_string())))?;
//! assert_eq!(lines, ["See [[red fox]] run ."]);
//! # Ok::<(), phrasemark_io::Error>(())
//! ```

mod boundaries;
mod dropped;
mod dump;
mod encoded;
mod encoder;
mod finder;
mod labelled;
mod lexicon;
mod markup;
mod mentions;
mod overlap;
mod phrase_list;
mod phrase_table;
mod read;
mod source;
mod tally;
mod text;

pub use boundaries::Boundaries;
pub use encoded::EncodedCorpus;
#[doc(hidden)]
pub use encoded::{Token, WordId};
pub use encoder::{Spelling, encode};
pub use finder::Finder;
#[doc(hidden)]
pub use lexicon::Item;
pub use lexicon::{Collection, Lexicon};
pub use markup::Format;
pub use mentions::{MentionMark, MentionNotation, MentionPart};
pub use overlap::Overlap;
pub use phrase_list::PhraseList;
#[doc(hidden)]
pub use phrase_table::read_phrases;
pub use phrasemark_runtime::{Located, locate};
pub use read::{ReadOptions, Stats, read};
pub use source::Source;
#[doc(hidden)]
pub use tally::Tally;
#[doc(hidden)]
pub use text::MAX_PHRASE;
pub use text::Paragraph;
pub use text::tokenise;

/// A digest of this crate's source, for cache keys.
#[doc(hidden)]
pub const SOURCE_DIGEST: &str = env!("SOURCE_DIGEST");

#[cfg(test)]
mod tests;

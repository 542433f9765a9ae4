//! Turns files into paragraphs of tokens with phrase spans, and those into an encoded corpus.
//!
//! [`read()`] runs these stages, and [`encode()`] stores its paragraphs as word ids:
//!
//! 1. `walk` visits each [`Source`], down through folders and archives.
//! 2. `document` detects a file's [`Format`], and cuts it into pieces.
//! 3. `parse` works on pieces in parallel: `markup` strips each, and `text` tokenises it.
//! 4. `read` drops repeats, counts, and gives the caller each [`Paragraph`] in order.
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
mod conllu;
mod cutter;
mod document;
mod dropped;
mod dump;
mod encode;
mod encoded;
mod encoder;
mod finder;
mod format;
pub mod internal;
mod labelled;
mod lexicon;
mod markup;
mod mentions;
mod options;
mod overlap;
mod paragraph;
mod parse;
mod phrase_list;
mod phrase_table;
mod piece;
mod read;
mod sentences;
mod source;
mod spelling;
mod stats;
mod tally;
mod text;
mod walk;

pub use boundaries::Boundaries;
pub use encode::encode;
pub use encoded::EncodedCorpus;
pub use finder::Finder;
pub use format::Format;
pub use lexicon::{Collection, Lexicon};
pub use options::ReadOptions;
pub use overlap::Overlap;
pub use paragraph::Paragraph;
pub use phrase_list::PhraseList;
pub use phrasemark_runtime::{Located, locate};
pub use read::read;
pub use sentences::Sentences;
pub use source::Source;
pub use spelling::Spelling;
pub use stats::Stats;
pub use text::tokenise;

#[cfg(test)]
mod tests;

//! Splits raw text into sentences and tokens, and keeps the position of each in the text.

mod locate;
mod negation;
mod paragraphs;
mod sentences;
mod tokenise;
mod typography;
mod unspaced;
mod web;

pub use locate::{Located, locate, locate_with};
pub(crate) use negation::is_negation;
pub use paragraphs::{LineBreaks, locate_lines, locate_paragraphs};
pub use tokenise::split;
pub use typography::push_plain;
pub use unspaced::is_unspaced;

#[cfg(test)]
mod tests;

//! The bytes of phrasemark's built-in English models. `just models` makes them, and `MODEL_CARD.md`
//! gives their data, licence and credits.
//!
//! Use them through the `english` feature of `phrasemark-runtime`. **The bytes are outside the
//! stability promise**: any release may have better models.

#![no_std]

/// What the Wikipedia corpus knows of words and names.
pub static BASE: &[u8] = include_bytes!("../base.bin");
/// The tagger of people, places and organisations, without its base.
pub static TAGGER: &[u8] = include_bytes!("../tagger.bin");

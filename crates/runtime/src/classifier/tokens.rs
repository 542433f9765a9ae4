//! Splits a text into the tokens that a classifier sees.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::text::{is_unspaced, push_plain, split};

/// A text in plain typography, whose only white space is the space.
pub struct Tokens<'a> {
    plain: Cow<'a, str>,
}

impl<'a> Tokens<'a> {
    /// Normalises a text.
    pub fn new(text: &'a str) -> Self {
        let is_plain = text
            .bytes()
            .fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
        if is_plain {
            return Self { plain: text.into() };
        }
        let mut plain = String::with_capacity(text.len());
        for c in text.nfc() {
            // With no spaces to go by, each character is a word, and bigrams join them again.
            if is_unspaced(c) {
                plain.extend([' ', c, ' ']);
            } else {
                push_plain(c, &mut plain);
            }
        }
        Self {
            plain: plain.into(),
        }
    }

    /// The tokens, in order.
    pub fn to_vec(&self) -> Vec<&str> {
        let mut tokens = Vec::with_capacity(self.plain.len() / 4 + 1);
        split(&self.plain, |range| tokens.push(&self.plain[range]));
        tokens
    }
}

//! Normalisation of case and digits.

use std::borrow::Cow;

/// How tokens are normalised before they are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Spelling {
    /// Letters become lower case.
    pub lowercase: bool,
    /// The digits 0 to 9 all become 0.
    pub zero_digits: bool,
}

impl Spelling {
    /// Normalises text.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        let mut text = Cow::Borrowed(text);
        if self.lowercase {
            text = Cow::Owned(text.to_lowercase());
        }
        if self.zero_digits && text.contains(|c: char| c.is_ascii_digit()) {
            text = Cow::Owned(text.replace(|c: char| c.is_ascii_digit(), "0"));
        }
        text
    }
}

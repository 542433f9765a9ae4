//! Detects and decodes text encodings.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes bytes as UTF-8, and any invalid ones as Windows-1252, the usual meaning of "Latin-1".
///
/// The result is borrowed exactly when the bytes were UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len() + 16);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let (latin, _had_errors) = WINDOWS_1252.decode_without_bom_handling(chunk.invalid());
        text.push_str(&latin);
    }
    Cow::Owned(text)
}

/// Decodes bytes in the encoding that a web page declares, or returns `None` for an unknown label.
pub fn decode_as(label: &[u8], bytes: &[u8]) -> Option<String> {
    let encoding = Encoding::for_label_no_replacement(label)?.output_encoding();
    let (text, ..) = encoding.decode(bytes);
    Some(text.into_owned())
}

/// Detects UTF-16 by its byte-order mark, or else by the zero byte that pads each ASCII character.
pub(crate) fn detect_utf16(head: &[u8]) -> Option<&'static Encoding> {
    match head {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

//! Scripts that put no space between words.

use unicode_segmentation::UnicodeSegmentation;

/// The longest word that is looked up, in graphemes.
const LONGEST_WORD: usize = 8;

/// Whether a character is a letter of Chinese, Japanese, Thai, Lao, Myanmar or Khmer.
pub fn is_unspaced(c: char) -> bool {
    matches!(
        c,
        '\u{e00}'..='\u{eff}'
            | '\u{1000}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{3005}'..='\u{3007}'
            | '\u{3040}'..='\u{30ff}'
            | '\u{3400}'..='\u{4dbf}'
            | '\u{4e00}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '\u{ff66}'..='\u{ff9f}'
            | '\u{20000}'..='\u{323af}'
    )
}

/// The length in bytes of the longest known word that starts `text`, or else of its first grapheme.
pub(super) fn first_word(text: &str, is_known: &dyn Fn(&str) -> bool) -> usize {
    let mut length = 0;
    for (start, grapheme) in text.grapheme_indices(true).take(LONGEST_WORD) {
        let end = start + grapheme.len();
        if start > 0 && !grapheme.starts_with(is_unspaced) {
            break;
        }
        if start == 0 || is_known(&text[..end]) {
            length = end;
        }
    }
    length
}

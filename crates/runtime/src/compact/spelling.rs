//! The features of a word's spelling. A network learns a vector for each that is frequent.

use super::key::{Key, KeyKind};
use super::text::{Text, Word};

/// The most character classes in a shape.
const MAX_SHAPE: usize = 8;
/// Longer words share one length.
const MAX_LENGTH: usize = 6;
const MAX_AFFIX: usize = 4;
/// Only this many characters at the start of a word give trigrams.
const MAX_TRIGRAM_CHARACTERS: usize = 24;

/// The kinds of feature, which training hides at different rates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpellingGroup {
    /// The classes of the characters, such as `Xx`.
    Shape,
    /// Affixes and trigrams.
    Characters,
    /// The whole word.
    Word,
}

/// Calls `visit` with each feature of a word.
#[inline]
pub fn for_each_spelling_key(text: &Text, word: &Word, mut visit: impl FnMut(SpellingGroup, Key)) {
    let folded = text.folded(word);
    let shape = shape_key(text.written(word));
    let length = folded.chars().take(MAX_LENGTH).count();
    visit(SpellingGroup::Shape, shape);
    visit(
        SpellingGroup::Shape,
        shape.then_char(char::from(length as u8)),
    );
    visit(SpellingGroup::Word, word.key);

    let mut prefix = Key::of(KeyKind::Prefix, []);
    let mut suffix = Key::of(KeyKind::Suffix, []);
    for (first, last) in folded.chars().zip(folded.chars().rev()).take(MAX_AFFIX) {
        prefix = prefix.then_char(first);
        suffix = suffix.then_char(last);
        visit(SpellingGroup::Characters, prefix);
        visit(SpellingGroup::Characters, suffix);
    }
    // The first and last trigrams are affixes.
    let mut inner = folded.chars();
    inner.next();
    inner.next_back();
    let mut trigram = [' '; 3];
    for (position, c) in inner.take(MAX_TRIGRAM_CHARACTERS).enumerate() {
        trigram = [trigram[1], trigram[2], c];
        if position >= 2 {
            visit(SpellingGroup::Characters, Key::of(KeyKind::Ngram, trigram));
        }
    }
}

/// The classes of a word's characters, with runs collapsed: `McCoy-2` has the shape `XxXx-0`.
fn shape_key(word: &str) -> Key {
    let classes = word.chars().map(|c| match c {
        _ if c.is_uppercase() => 'X',
        _ if c.is_alphabetic() => 'x',
        _ if c.is_numeric() => '0',
        _ => c,
    });
    let mut previous = None;
    let runs = classes.filter(|&class| previous.replace(class) != Some(class));
    Key::of(KeyKind::Shape, runs.take(MAX_SHAPE))
}

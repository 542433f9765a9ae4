//! Tags a very long sentence in overlapping windows, so that memory stays bounded.
//!
//! The functions here take a callback `tag` that tags sentences whole. The caller thereby chooses
//! the threads that do the work, and can stop it with an error.

use super::passages::Sentence;
use crate::span::ScoredSpan;

/// The most tokens of one sentence that are tagged at once.
pub const WINDOW: usize = 2000;
/// At least this many tokens at a window's end lack their right context, and are tagged again.
const OVERLAP: usize = 100;
/// A cut is this many tokens before any entity if it can be, so that the entity has left context.
const CLEARANCE: usize = 5;

/// The start of a window, as far as its tags are final.
pub struct TaggedWindow {
    /// The number of tokens whose tags are final. The next window starts after them.
    pub length: usize,
    /// The entities among those tokens.
    pub spans: Vec<ScoredSpan>,
}

/// The entities of each sentence, however long it is.
pub fn tag_any_length<E>(
    sentences: &[Sentence],
    tag: impl Fn(&[Sentence]) -> Result<Vec<Vec<ScoredSpan>>, E>,
) -> Result<Vec<Vec<ScoredSpan>>, E> {
    let is_short = |sentence: &Sentence| sentence.tokens.len() <= WINDOW;
    let short: Vec<Sentence> = sentences.iter().copied().filter(is_short).collect();
    let mut spans_of_short = tag(&short)?.into_iter();
    let mut spans = Vec::with_capacity(sentences.len());
    for sentence in sentences {
        if is_short(sentence) {
            spans.push(spans_of_short.next().unwrap_or_default());
        } else {
            spans.push(tag_in_windows(sentence.tokens, &tag)?);
        }
    }
    Ok(spans)
}

fn tag_in_windows<E>(
    tokens: &[String],
    tag: impl Fn(&[Sentence]) -> Result<Vec<Vec<ScoredSpan>>, E>,
) -> Result<Vec<ScoredSpan>, E> {
    let mut spans = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let window = tag_first_window(&tokens[start..], &tag)?;
        for mut found in window.spans {
            found.span.start += start;
            found.span.end += start;
            spans.push(found);
        }
        start += window.length;
    }
    Ok(spans)
}

/// Tags the first window of a sentence.
pub fn tag_first_window<E>(
    tokens: &[String],
    tag: impl Fn(&[Sentence]) -> Result<Vec<Vec<ScoredSpan>>, E>,
) -> Result<TaggedWindow, E> {
    let window = Sentence::new(0, &tokens[..tokens.len().min(WINDOW)]);
    let mut spans = tag(&[window])?.pop().unwrap_or_default();
    let length = if tokens.len() <= WINDOW {
        tokens.len()
    } else {
        last_cut(&spans, CLEARANCE)
            .or_else(|| last_cut(&spans, 0))
            .unwrap_or(WINDOW)
    };
    spans.retain(|found| found.span.end <= length);
    Ok(TaggedWindow { length, spans })
}

/// The last position before the overlap that is in no entity and has none within `clearance` after
/// it.
fn last_cut(spans: &[ScoredSpan], clearance: usize) -> Option<usize> {
    (WINDOW / 2..=WINDOW - OVERLAP).rev().find(|&cut| {
        spans
            .iter()
            .all(|ScoredSpan { span, .. }| span.end <= cut || span.start >= cut + clearance)
    })
}

//! The control for SPhrase: phrases of the right number and lengths, in the wrong places.

use phrasemark_corpus::internal::Token;

use super::maker::units;
use crate::random::{Rng, below};

/// The random places that are tried for a span before the chunk is searched in order.
const RANDOM_TRIES: usize = 100;

/// Moves each phrase of a chunk to a random place within one paragraph, clear of the others.
///
/// A span is lost only if no such place is left, which takes text that is nearly all phrases.
pub(super) fn scatter(tokens: &mut [Token], rng: &mut Rng) {
    let mut lengths: Vec<usize> = units(tokens)
        .map(<[Token]>::len)
        .filter(|length| *length > 1)
        .collect();
    // The longest spans are the hardest to fit, so they go first.
    lengths.sort_unstable_by(|a, b| b.cmp(a));
    for token in tokens.iter_mut() {
        *token = token.with_joined(false);
    }
    let mut failed_length = None;
    for length in lengths {
        if failed_length == Some(length) {
            // The search would fail again. A skipped span takes one draw, and later places depend
            // on that.
            below(rng, tokens.len());
            continue;
        }
        let Some(start) = find_place(tokens, length, rng) else {
            failed_length = Some(length);
            continue;
        };
        for token in &mut tokens[start + 1..start + length] {
            *token = token.with_joined(true);
        }
    }
}

fn find_place(tokens: &[Token], length: usize, rng: &mut Rng) -> Option<usize> {
    let starts = tokens.len() - length + 1;
    for _ in 0..RANDOM_TRIES {
        let start = below(rng, starts);
        if is_free(tokens, start, length) {
            return Some(start);
        }
    }
    (0..starts).find(|start| is_free(tokens, *start, length))
}

/// Whether a span would lie within one paragraph and overlap no other.
fn is_free(tokens: &[Token], start: usize, length: usize) -> bool {
    // The token after the span counts too: if it is joined, then the span's last token starts a
    // phrase.
    let mut with_next = tokens[start..].iter().take(length + 1);
    if with_next.any(|token| token.joined()) {
        return false;
    }
    let after_first = &tokens[start + 1..start + length];
    !after_first.iter().any(|token| token.starts_paragraph())
}

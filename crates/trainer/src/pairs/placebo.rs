//! The control for SPhrase: phrases of the right number and lengths, in the wrong places.

use phrasemark_corpus::Token;

use crate::random::{Rng, below};

/// Random places tried for a span before the chunk is searched in order.
const TRIES: usize = 100;

/// Moves each phrase of a chunk to a random place in one paragraph, clear of the others.
///
/// A span is lost only if no such place is left, which takes text that is nearly all phrases.
pub(crate) fn scatter(tokens: &mut [Token], rng: &mut Rng) {
    let mut lengths: Vec<usize> = tokens
        .chunk_by(|_, next| next.joined())
        .map(<[_]>::len)
        .filter(|n| *n > 1)
        .collect();
    lengths.sort_unstable_by(|a, b| b.cmp(a));
    tokens
        .iter_mut()
        .for_each(|token| *token = token.with_joined(false));
    let mut no_room_for = usize::MAX;
    for length in lengths {
        let starts = tokens.len() - length + 1;
        let is_free = |start: &usize| {
            !tokens[*start..]
                .iter()
                .take(length + 1)
                .any(|token| token.joined())
                && !tokens[start + 1..start + length]
                    .iter()
                    .any(|token| token.starts_paragraph())
        };
        let candidates = std::iter::repeat_with(|| below(rng, starts))
            .take(TRIES)
            .chain(0..starts);
        match candidates
            .take_while(|_| length < no_room_for)
            .find(is_free)
        {
            Some(start) => tokens[start + 1..start + length]
                .iter_mut()
                .for_each(|token| *token = token.with_joined(true)),
            None => no_room_for = length,
        }
    }
}

//! English words that negate what follows.

use super::tokenise::is_among;

/// Stored classifiers depend on this list.
const NEGATIONS: &[&str] = &[
    "not", "n't", "no", "never", "without", "nor", "neither", "nobody", "nothing", "none",
    "cannot", "hardly", "barely",
];

/// Whether a token is a negation, in any case.
pub fn is_negation(token: &str) -> bool {
    is_among(NEGATIONS, token)
}

//! What the first release stored and printed.

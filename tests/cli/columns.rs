//! Files of tagged tokens, and their scores.

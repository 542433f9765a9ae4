//! Corpora as other tools save them.

//! `ner tag` on raw text and on files.

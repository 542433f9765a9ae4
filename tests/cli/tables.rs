//! Ratings, sentence pairs and phrase lists as people save them.

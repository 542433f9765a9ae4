//! Tags raw text and files.

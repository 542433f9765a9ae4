//! Defers a read error until the bytes before it have been used.

use std::io::{self, Read};

/// A reader that repeats an earlier error.
pub(crate) struct FailedReader(pub io::Error);

impl Read for FailedReader {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.kind(), self.0.to_string()))
    }
}

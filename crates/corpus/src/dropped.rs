//! Finds the files that lose most of their text with their markup, so that one warning can name them.

use std::path::Path;
use std::sync::Arc;

use phrasemark_io::thousands;

use crate::Format;
use crate::source::Piece;
use crate::text::Text;

/// The bytes of text in one file.
struct FileShare {
    path: Arc<Path>,
    format: Format,
    kept: usize,
    dropped: usize,
}

#[derive(Default)]
pub(crate) struct MostlyDropped {
    current: Option<FileShare>,
    first: Option<FileShare>,
    files: u64,
}

impl MostlyDropped {
    /// Counts the next piece of the corpus.
    pub fn add(&mut self, piece: &Piece, text: &Text) {
        if piece.starts_document {
            self.end_file();
        }
        let new_file = || FileShare {
            path: piece.path.clone(),
            format: piece.format,
            kept: 0,
            dropped: 0,
        };
        let file = self.current.get_or_insert_with(new_file);
        file.kept += text.kept_bytes();
        file.dropped += text.dropped_bytes;
    }

    fn end_file(&mut self) {
        if let Some(file) = self.current.take().filter(|file| file.dropped > file.kept) {
            self.files += 1;
            self.first.get_or_insert(file);
        }
    }

    pub fn warn(mut self) {
        self.end_file();
        let Some(file) = self.first else { return };
        let percent = 100 * file.dropped as u64 / (file.dropped + file.kept) as u64;
        let place = match file.format {
            Format::Gigaword => "documents of type `other` or `advis`, which are tables and notes",
            _ => "<pre> or other code, menus, footers or an element that is never closed",
        };
        let others = match self.files - 1 {
            0 => String::new(),
            1 => "; the same holds for 1 other file".into(),
            count => format!("; the same holds for {} other files", thousands(count)),
        };
        log::warn!(
            "{}: most of its text ({percent}%) is dropped, as it stands in {place}{others}; pass --format text to \
             keep everything, markup included",
            file.path.display()
        );
    }
}

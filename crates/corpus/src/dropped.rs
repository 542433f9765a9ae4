//! Finds the files that lose most of their text with their markup, so that one warning can name
//! them.

use std::path::Path;
use std::sync::Arc;

use phrasemark_io::internal::thousands;

use crate::format::Format;
use crate::piece::{Piece, Syntax};
use crate::text::Text;

/// The bytes of text that one file kept and lost.
struct FileCounts {
    path: Arc<Path>,
    syntax: Syntax,
    kept_bytes: u64,
    dropped_bytes: u64,
}

/// Tracks how much text each file loses.
#[derive(Default)]
pub(crate) struct DroppedText {
    current: Option<FileCounts>,
    /// The first file that lost most of its text.
    first_affected: Option<FileCounts>,
    affected_files: u64,
}

impl DroppedText {
    /// Counts the next piece of the corpus.
    pub fn add(&mut self, piece: &Piece, text: &Text) {
        if piece.starts_document {
            self.end_file();
        }
        let file = self.current.get_or_insert_with(|| FileCounts {
            path: piece.path.clone(),
            syntax: piece.syntax,
            kept_bytes: 0,
            dropped_bytes: 0,
        });
        file.kept_bytes += text.kept_bytes() as u64;
        file.dropped_bytes += text.dropped_bytes as u64;
    }

    fn end_file(&mut self) {
        if let Some(file) = self.current.take()
            && file.dropped_bytes > file.kept_bytes
        {
            self.affected_files += 1;
            self.first_affected.get_or_insert(file);
        }
    }

    /// Logs one warning if any file lost most of its text.
    pub fn warn(mut self) {
        self.end_file();
        let Some(file) = self.first_affected else {
            return;
        };
        let percent = 100 * file.dropped_bytes / (file.dropped_bytes + file.kept_bytes);
        let place = if file.syntax == Syntax::Markup(Format::Gigaword) {
            "documents of type `other` or `advis`, which are tables and notes"
        } else {
            "<pre> or other code, menus, footers or an element that is never closed"
        };
        let others = match self.affected_files - 1 {
            0 => String::new(),
            1 => "; the same holds for 1 other file".into(),
            count => format!("; the same holds for {} other files", thousands(count)),
        };
        log::warn!(
            "{}: most of its text ({percent}%) is dropped, as it stands in {place}{others}; pass \
             --format text to keep everything, markup included",
            file.path.display()
        );
    }
}

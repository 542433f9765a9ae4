//! The unit of parallel work: a document, or a part of a long one.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use crate::format::Format;

/// Longer titles are not real ones, such as a whole paragraph in bold.
const MAX_TITLE_BYTES: usize = 200;

/// A callback that is given each piece in order, and breaks when it wants no more.
pub(crate) type EmitPiece<'a> = &'a mut dyn FnMut(Piece) -> ControlFlow<()>;

/// How the text of a piece is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Markup(Format),
    /// As [`Sentences`](crate::Sentences) stores tokens and phrases.
    Pretokenised,
}

/// A document, or a part of a long one.
pub(crate) struct Piece {
    pub text: String,
    pub syntax: Syntax,
    pub path: Arc<Path>,
    /// The number of the line that it starts on.
    pub first_line: u64,
    pub starts_document: bool,
    /// Its title, if it is a page of a dump.
    pub page_title: String,
    /// A dump's own names for the namespaces of files and categories.
    pub hidden_namespaces: Arc<[String]>,
    /// Whether some bytes were not UTF-8, and were read as Latin-1.
    pub has_latin1: bool,
}

impl Piece {
    /// A whole document.
    pub fn new(text: String, syntax: Syntax, path: &Arc<Path>) -> Self {
        Self {
            text,
            syntax,
            path: path.clone(),
            first_line: 1,
            starts_document: true,
            page_title: String::new(),
            hidden_namespaces: Arc::default(),
            has_latin1: false,
        }
    }

    /// Whether the piece is one article, which is kept or dropped whole.
    pub fn is_article(&self) -> bool {
        use Format::{Html, Markdown, Wikiextractor, Wikitext};
        matches!(
            self.syntax,
            Syntax::Markup(Wikitext | Wikiextractor | Html | Markdown)
        )
    }

    /// The article's title, without any `(qualifier)`.
    ///
    /// That is the title that its markup `stated`, or else the dump's, or else the first bold words
    /// of wikitext.
    pub fn title<'a>(&'a self, stated: &'a str) -> &'a str {
        let full_title = if stated.is_empty() {
            &self.page_title
        } else {
            stated
        };
        let mut title = full_title.split(" (").next().unwrap_or_default();
        if title.is_empty() && self.syntax == Syntax::Markup(Format::Wikitext) {
            let first_bold = self.text.split("'''").nth(1).unwrap_or_default();
            title = first_bold.trim_matches(['\'', '[', ']']);
        }
        if title.len() < MAX_TITLE_BYTES {
            title
        } else {
            ""
        }
    }
}

/// Removes white space, and the byte-order mark that a line has where files were concatenated.
pub(crate) fn trim_line(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

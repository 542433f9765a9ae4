//! Turns one file into pieces of decoded text.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::Arc;

use phrasemark_io::internal::{Context, decode, decode_as};
use phrasemark_io::{Error, Input, Result};

use crate::cutter::{Cutter, MAX_RECORD_BYTES, piece_bytes};
use crate::dump::{OnTruncation, is_dump, read_articles};
use crate::format::Format;
use crate::labelled::read_sentences;
use crate::markup::{detect_format, html, wikiextractor};
use crate::options::ReadOptions;
use crate::piece::{EmitPiece, Piece, Syntax};
use crate::text::{CLOSE, OPEN};

/// Gives `emit` the pieces of a file, until it breaks. `format` may be [`Format::Auto`].
pub(crate) fn read_document(
    input: Input,
    format: Format,
    options: &ReadOptions,
    emit: EmitPiece,
) -> Result<ControlFlow<()>> {
    if format != Format::Text && is_dump(input.head()) {
        return read_dump(input, options, emit);
    }
    let format = match format {
        Format::Auto => detect_format(input.path(), input.head())?,
        stated => stated,
    };
    let text_field = options.text_field.as_deref();
    if format == Format::Conll {
        return read_labelled(input, text_field, emit);
    }
    match wikiextractor::Layout::detect(format, input.head(), text_field) {
        Some(layout) => read_wikiextractor(input, layout, emit),
        None => read_pieces(input, format, emit),
    }
}

/// Each article of a MediaWiki dump is a piece.
fn read_dump(input: Input, options: &ReadOptions, emit: EmitPiece) -> Result<ControlFlow<()>> {
    let path = Arc::from(input.path());
    let on_truncation = if options.allow_truncated {
        OnTruncation::KeepWholePages
    } else {
        OnTruncation::SuggestFlag
    };
    read_articles(input, on_truncation, |article| {
        let text = sanitise(article.text, Format::Wikitext);
        emit(Piece {
            page_title: article.title,
            hidden_namespaces: article.hidden_namespaces,
            ..Piece::new(text, Syntax::Markup(Format::Wikitext), &path)
        })
    })
}

/// Gathers the sentences of a file of entity labels into pieces, with a sentence on each line.
fn read_labelled(
    input: Input,
    text_field: Option<&str>,
    emit: EmitPiece,
) -> Result<ControlFlow<()>> {
    let path = Arc::from(input.path());
    let empty_piece = || Piece::new(String::new(), Syntax::Markup(Format::Conll), &path);
    let mut piece = empty_piece();
    let flow = read_sentences(input, text_field, &mut |sentence| {
        piece.text.push_str(sentence);
        piece.text.push('\n');
        if piece.text.len() < piece_bytes(Format::Conll) {
            return Continue(());
        }
        let full = std::mem::replace(&mut piece, empty_piece());
        piece.starts_document = false;
        emit(full)
    })?;
    match flow {
        Continue(()) => Ok(emit(piece)),
        Break(()) => Ok(Break(())),
    }
}

/// Each article of WikiExtractor's output is a piece.
fn read_wikiextractor(
    input: Input,
    layout: wikiextractor::Layout,
    emit: EmitPiece,
) -> Result<ControlFlow<()>> {
    read_pieces(input, layout.outer_format(), &mut |piece| {
        for article in wikiextractor::split_articles(&piece, layout) {
            emit(article)?;
        }
        Continue(())
    })
}

/// Cuts a file into pieces of a size that suits its format, and decodes them.
fn read_pieces(input: Input, format: Format, emit: EmitPiece) -> Result<ControlFlow<()>> {
    let path = Arc::<Path>::from(input.path());
    let charset = match format {
        Format::Html => html::declared_charset(input.head()),
        _ => None,
    };
    let mut cutter = Cutter::new(input.into_reader(), format);
    let mut first_line = 1;
    let mut starts_document = true;
    while let Some(bytes) = cutter.next_piece().context("read it", &path)? {
        check_is_text(&bytes, &path)?;
        let line_count = memchr::memchr_iter(b'\n', &bytes).count() as u64;
        let decoded = Decoded::new(bytes, charset.as_deref());
        let text = sanitise(decoded.text, format);
        let piece = Piece {
            first_line,
            starts_document,
            has_latin1: decoded.has_latin1,
            ..Piece::new(text, Syntax::Markup(format), &path)
        };
        if emit(piece).is_break() {
            return Ok(Break(()));
        }
        first_line += line_count;
        starts_document = false;
    }
    Ok(Continue(()))
}

fn check_is_text(bytes: &[u8], path: &Path) -> Result<()> {
    if memchr::memchr(0, bytes).is_some() {
        return Err(Error::in_file(
            path,
            "holds zero bytes, so it is not text; leave it out of the corpus",
        ));
    }
    if bytes.len() as u64 > MAX_RECORD_BYTES {
        return Err(Error::in_file(
            path,
            "has a line over the limit of 64 MiB; write an object on each line",
        ));
    }
    Ok(())
}

struct Decoded {
    text: String,
    has_latin1: bool,
}

impl Decoded {
    /// Tries UTF-8, then the `charset` that the document declares, and then falls back on Latin-1.
    fn new(bytes: Vec<u8>, charset: Option<&str>) -> Self {
        let exact = |text| Self {
            text,
            has_latin1: false,
        };
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return exact(text),
            Err(error) => error.into_bytes(),
        };
        if let Some(charset) = charset
            && let Some(text) = decode_as(charset.as_bytes(), &bytes)
        {
            return exact(text);
        }
        Self {
            text: decode(&bytes).into_owned(),
            has_latin1: true,
        }
    }
}

/// Blanks the characters that stand for phrase marks, and gives markup one kind of line end.
fn sanitise(mut text: String, format: Format) -> String {
    if memchr::memchr2(OPEN as u8, CLOSE as u8, text.as_bytes()).is_some() {
        text = text.replace([OPEN, CLOSE], " ");
    }
    if format != Format::Text && text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

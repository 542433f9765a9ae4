//! Walks sources, folders and archives in order, down to their documents.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use phrasemark_io::internal::{BulkRead, for_each_member, is_archive, list_folder, open_bulk};
use phrasemark_io::{Error, Input, Result, is_own_output};

use crate::document::read_document;
use crate::format::Format;
use crate::options::ReadOptions;
use crate::piece::{EmitPiece, Piece, Syntax};
use crate::sentences::Sentences;
use crate::source::{MAX_DEPTH, Source};

/// The pictures, styles, scripts and fonts that a saved web site has beside its pages.
const WEB_ASSET_EXTENSIONS: [&str; 12] = [
    "png", "jpg", "jpeg", "gif", "webp", "svg", "ico", "css", "js", "woff", "woff2", "ttf",
];

/// Gives `emit` every piece of `sources`, until it breaks. Progress is added to `bulk.counter`.
pub(crate) fn walk(
    sources: &[Source],
    options: &ReadOptions,
    bulk: BulkRead,
    emit: EmitPiece,
) -> Result<()> {
    for source in sources {
        let format = match source {
            Source::Formatted(_, format) if options.format == Format::Auto => *format,
            _ => options.format,
        };
        let mut walker = Walker {
            options,
            format,
            bulk,
            emit: &mut *emit,
        };
        if walker.visit_source(source)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Walks one source. A `depth` is the number of folders and archives around a file.
struct Walker<'a> {
    options: &'a ReadOptions,
    format: Format,
    bulk: BulkRead<'a>,
    emit: EmitPiece<'a>,
}

impl Walker<'_> {
    fn visit_source(&mut self, source: &Source) -> Result<ControlFlow<()>> {
        match source {
            Source::Path(path) | Source::Formatted(path, _) => self.visit_path(path, 0),
            Source::Bytes(name, bytes) => {
                let flow = self.visit_input(Input::new(name, &bytes[..])?, 0)?;
                self.count_bytes(bytes.len());
                Ok(flow)
            }
            Source::Sentences(sentences) => Ok(self.visit_sentences(sentences)),
        }
    }

    fn visit_sentences(&mut self, sentences: &Sentences) -> ControlFlow<()> {
        let name = Arc::from(sentences.name());
        for block in sentences.blocks() {
            self.count_bytes(block.len());
            (self.emit)(Piece::new(block.clone(), Syntax::Pretokenised, &name))?;
        }
        Continue(())
    }

    fn visit_path(&mut self, path: &Path, depth: usize) -> Result<ControlFlow<()>> {
        if path.is_dir() {
            return self.visit_folder(path, depth);
        }
        if depth > 0 && is_own_output(path) {
            log::warn!(
                "{}: left out of the corpus, since it holds vectors or another of phrasemark's \
                 outputs",
                path.display()
            );
            return Ok(Continue(()));
        }
        let input = open_bulk(path, self.bulk)?;
        self.visit_input(input, depth)
    }

    fn visit_folder(&mut self, folder: &Path, depth: usize) -> Result<ControlFlow<()>> {
        check_depth(folder, depth)?;
        for entry in list_folder(folder)? {
            if self.visit_path(&entry, depth + 1)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn visit_input(&mut self, input: Input, depth: usize) -> Result<ControlFlow<()>> {
        if is_archive(&input) {
            return self.visit_archive(input, depth);
        }
        if depth > 0 && skip_companion_file(input.path()) {
            return Ok(Continue(()));
        }
        read_document(input.into_text()?, self.format, self.options, self.emit)
    }

    fn visit_archive(&mut self, archive: Input, depth: usize) -> Result<ControlFlow<()>> {
        let path = archive.path().to_owned();
        check_depth(&path, depth)?;
        let reached_end = for_each_member(archive, |name, content| {
            let member = Input::new(format!("{}/{}", path.display(), name.display()), content)?;
            Ok(self.visit_input(member, depth + 1)?.is_continue())
        })?;
        Ok(if reached_end { Continue(()) } else { Break(()) })
    }

    fn count_bytes(&self, bytes: usize) {
        self.bulk.counter.fetch_add(bytes as u64, Ordering::Relaxed);
    }
}

/// Whether a file in a folder or an archive is no document of its own. It warns if the file is
/// lost.
fn skip_companion_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_web_asset = WEB_ASSET_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known));
    if is_web_asset {
        log::warn!(
            "pictures, fonts, styles and scripts in the corpus's folders and archives are left out"
        );
        return true;
    }
    // brat's annotations are read with their text, if both are on disk.
    let is_brat = extension == "ann";
    if is_brat && !path.exists() {
        log::warn!(
            "brat's .ann files in an archive are left out; unpack it to have their entities as \
             phrases"
        );
    }
    is_brat
}

fn check_depth(path: &Path, depth: usize) -> Result<()> {
    if depth < MAX_DEPTH {
        return Ok(());
    }
    let problem =
        format!("lies more than {MAX_DEPTH} folders or archives deep; look for a link that loops");
    Err(Error::in_file(path, problem))
}

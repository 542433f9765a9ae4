//! Compresses an output as its name says, since other tools go by the name.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lzma_rust2::{XzOptions, XzWriter};

use crate::{AtomicFile, Context, Result};

/// The `xz` program's own default.
const XZ_PRESET: u32 = 6;

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// A name without its `.gz`, `.bz2`, `.xz` or `.zst`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    if matches!(&*extension(path), "gz" | "bz2" | "xz" | "zst") {
        path.with_extension("")
    } else {
        path.into()
    }
}

/// Lends `file` to `write`, through gzip, bzip2, xz or zstd if its name ends that way.
pub fn write_packed(
    file: &mut AtomicFile,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = file.path().to_owned();
    let written = match &*extension(&path) {
        "gz" => {
            let mut out = flate2::write::GzEncoder::new(file, flate2::Compression::default());
            write(&mut out).and_then(|()| out.try_finish())
        }
        "bz2" => {
            let mut out = bzip2::write::BzEncoder::new(file, bzip2::Compression::default());
            write(&mut out).and_then(|()| out.try_finish())
        }
        "zst" => zstd::Encoder::new(file, 0)
            .and_then(|mut out| write(&mut out).and_then(|()| out.do_finish())),
        "xz" => XzWriter::new(file, XzOptions::with_preset(XZ_PRESET)).and_then(|mut out| {
            write(&mut out)?;
            out.finish().map(drop)
        }),
        _ => write(file),
    };
    written.context("write it", path)
}

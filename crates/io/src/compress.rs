//! The compression formats. An input's is detected from its content. An output's follows from its
//! extension, since other tools rely on that.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use lzma_rust2::{XzOptions, XzReader, XzWriter};

use crate::atomic::AtomicFile;
use crate::error::{Context, Result};
use crate::multistream::MultistreamDecoder;

/// The `xz` program's own default.
const XZ_PRESET: u32 = 6;
/// Zero asks zstd for its default level.
const ZSTD_LEVEL: i32 = 0;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    /// Detects the format from its magic number.
    pub fn from_content(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            // A bzip2 header is followed by the mark of a block, or by that of an empty stream's
            // end.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, 0x26, ..]
            | [b'B', b'Z', b'h', _, 0x17, 0x72, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // A zstd stream starts with a frame of data, or with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    fn from_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_string_lossy().to_lowercase().as_str() {
            "gz" => Some(Self::Gzip),
            "bz2" => Some(Self::Bzip2),
            "xz" => Some(Self::Xz),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// A decoder of any number of concatenated streams. A plain one would end silently after the
    /// first.
    pub fn decoder<'a>(
        self,
        compressed: impl BufRead + 'a,
        threads: usize,
    ) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(compressed)),
            Self::Bzip2 if threads > 1 => Box::new(MultistreamDecoder::new(compressed, threads)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(compressed)),
            Self::Xz => Box::new(XzReader::new(compressed, true)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(compressed)?),
        })
    }

    fn encode(
        self,
        file: &mut AtomicFile,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(file, Default::default());
                write(&mut encoder)?;
                encoder.try_finish()
            }
            Self::Bzip2 => {
                let mut encoder = bzip2::write::BzEncoder::new(file, Default::default());
                write(&mut encoder)?;
                encoder.try_finish()
            }
            Self::Xz => {
                let mut encoder = XzWriter::new(file, XzOptions::with_preset(XZ_PRESET))?;
                write(&mut encoder)?;
                encoder.finish()?;
                Ok(())
            }
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(file, ZSTD_LEVEL)?;
                write(&mut encoder)?;
                encoder.do_finish()
            }
        }
    }
}

/// A name without its `.gz`, `.bz2`, `.xz` or `.zst`.
pub fn unpacked_name(path: &Path) -> PathBuf {
    match Compression::from_extension(path) {
        Some(_) => path.with_extension(""),
        None => path.into(),
    }
}

/// Calls `write` with `file`, wrapped in a gzip, bzip2, xz or zstd encoder if its extension names
/// one.
pub fn write_packed(
    file: &mut AtomicFile,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let written = match Compression::from_extension(file.path()) {
        Some(compression) => compression.encode(file, write),
        None => write(file),
    };
    written.context("write it", file.path())
}

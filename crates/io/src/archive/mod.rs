//! Tar and zip archives. Members are streamed, and none is ever written to disk.
//!
//! Both kinds are detected in every build, so that a missing feature gives a clear error.

#[cfg(feature = "tar")]
mod tar;
#[cfg(feature = "zip")]
mod zip;

use std::io::Read;
use std::path::Path;

#[cfg(feature = "zip")]
use self::zip::ZipArchive;
use crate::error::{Error, Result};
use crate::stream::Stream;

/// Where a tar header holds the mark `ustar`.
const TAR_MARK_OFFSET: usize = 257;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ArchiveKind {
    Tar,
    Zip,
}

impl ArchiveKind {
    pub fn detect(head: &[u8]) -> Option<Self> {
        if is_tar(head) {
            Some(Self::Tar)
        } else if matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]) {
            Some(Self::Zip)
        } else {
            None
        }
    }
}

fn is_tar(head: &[u8]) -> bool {
    let Some((fields, mark)) = head.split_at_checked(TAR_MARK_OFFSET) else {
        return false;
    };
    let has_mark = mark.starts_with(b"ustar\0") || mark.starts_with(b"ustar ");
    // Text may hold the mark by chance, but not the zeros that pad a header's fields.
    has_mark && fields.contains(&0)
}

/// Calls `visit` for each member until it returns false. Returns whether all were visited.
#[cfg_attr(not(any(feature = "tar", feature = "zip")), expect(unused_variables))]
pub(crate) fn for_each_member(
    archive: Stream,
    visit: &mut dyn FnMut(&Path, &mut dyn Read) -> Result<bool>,
) -> Result<bool> {
    match ArchiveKind::detect(&archive.head) {
        #[cfg(feature = "zip")]
        Some(ArchiveKind::Zip) => {
            let counter = archive.counter;
            ZipArchive::new(archive)?.for_each_member(counter, visit)
        }
        #[cfg(not(feature = "zip"))]
        Some(ArchiveKind::Zip) => Err(missing_feature(&archive.path, "zip")),
        // The oldest tar format has no mark, so anything that is not zip is tried as tar.
        #[cfg(feature = "tar")]
        _ => tar::for_each_member(archive, visit),
        #[cfg(not(feature = "tar"))]
        _ => Err(missing_feature(&archive.path, "tar")),
    }
}

/// The only data file of a zip archive, or the stream itself if it is not an archive.
pub(crate) fn into_single_file(stream: Stream) -> Result<Stream> {
    match ArchiveKind::detect(&stream.head) {
        None => Ok(stream),
        Some(ArchiveKind::Tar) => Err(Error::in_file(
            stream.path,
            "is a tar archive, where one file is wanted; unpack it first",
        )),
        #[cfg(feature = "zip")]
        Some(ArchiveKind::Zip) => refuse_nested(ZipArchive::new(stream)?.into_only_member()?),
        #[cfg(not(feature = "zip"))]
        Some(ArchiveKind::Zip) => Err(missing_feature(&stream.path, "zip")),
    }
}

/// Opens the member that a path such as `glove.zip/glove.100d.txt` names, if it is such a path.
pub(crate) fn open_member<'a>(path: &Path) -> Result<Option<Stream<'a>>> {
    let Some(archive_path) = path.ancestors().skip(1).find(|outer| outer.is_file()) else {
        return Ok(None);
    };
    let archive = Stream::open(archive_path, None)?;
    match ArchiveKind::detect(&archive.head) {
        #[cfg(feature = "zip")]
        Some(ArchiveKind::Zip) => {
            let member = ZipArchive::new(archive)?.into_member_at(path)?;
            refuse_nested(member).map(Some)
        }
        #[cfg(not(feature = "zip"))]
        Some(ArchiveKind::Zip) => Err(missing_feature(archive_path, "zip")),
        _ => Ok(None),
    }
}

#[cfg(feature = "zip")]
fn refuse_nested(member: Stream) -> Result<Stream> {
    if ArchiveKind::detect(&member.head).is_some() {
        return Err(crate::error::unsupported(
            &member.path,
            "an archive within an archive",
        ));
    }
    Ok(member)
}

#[cfg(not(all(feature = "tar", feature = "zip")))]
fn missing_feature(path: &Path, feature: &str) -> Error {
    let problem = format!(
        "is a {feature} archive, which this build does not read; unpack it first, or build \
         phrasemark-io with its `{feature}` feature"
    );
    Error::in_file(path, problem)
}

//! Reads a tar archive in one pass.

use std::io::{self, Read};
use std::path::Path;

use crate::error::{Context, Result};
use crate::paths::is_hidden;
use crate::stream::Stream;

pub(super) fn for_each_member(
    stream: Stream,
    visit: &mut dyn FnMut(&Path, &mut dyn Read) -> Result<bool>,
) -> Result<bool> {
    let path = stream.path.clone();
    let mut archive = tar::Archive::new(stream.into_reader());
    for entry in archive.entries().context("read it", &path)? {
        let mut entry = entry.context("read it", &path)?;
        let name = entry.path().context("read it", &path)?.into_owned();
        let is_file = entry.header().entry_type().is_file();
        if !is_file || name.ancestors().any(is_hidden) {
            continue;
        }
        if !visit(&name, &mut entry)? {
            return Ok(false);
        }
    }
    // A compressed stream's checksum lies past the archive's end mark.
    io::copy(&mut archive.into_inner(), &mut io::sink()).context("read it", &path)?;
    Ok(true)
}

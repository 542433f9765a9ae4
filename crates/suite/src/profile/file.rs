//! Reads one layer of a profile: a built-in one, or a TOML file.

use std::io::Read;
use std::path::{Path, PathBuf};

use phrasemark_io::internal::{Context, decode, suggestion};
use phrasemark_io::{Error, Input, Result};
use toml::Table;

use crate::assets::Assets;

/// The format that is read. A profile with no `format` key has it.
const FORMAT: i64 = 1;
const MAX_BYTES: u64 = 1 << 20;

pub(super) struct Layer {
    /// Its file, or the name of a built-in profile.
    pub path: PathBuf,
    pub is_built_in: bool,
    pub table: Table,
}

impl Layer {
    /// Reads the built-in profile `name`, or else the file at that path from `folder`.
    pub fn read(name: &str, folder: &Path, assets: &Assets) -> Result<Self> {
        let profiles = assets.0.profiles;
        if let Some(built_in) = profiles.iter().find(|profile| profile.name == name) {
            return Ok(Self {
                path: name.into(),
                is_built_in: true,
                table: parse(built_in.text, Path::new(name))?,
            });
        }
        let path = folder.join(name);
        if !path.exists() {
            let names: Vec<&str> = profiles.iter().map(|profile| profile.name).collect();
            let problem = format!(
                "is neither a file nor a built-in profile; those are {}{}",
                names.join(", "),
                suggestion(name, names.iter().copied())
            );
            return Err(Error::in_file(path, problem));
        }
        Ok(Self {
            table: parse(&read_text(&path)?, &path)?,
            is_built_in: false,
            path,
        })
    }
}

fn read_text(path: &Path) -> Result<String> {
    let reader = Input::open(path)?.into_text()?.into_reader();
    let mut bytes = Vec::new();
    reader
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .context("read it", path)?;
    if bytes.len() as u64 > MAX_BYTES {
        let problem = "is over the limit of 1 MiB for a profile; check that this is the right file";
        return Err(Error::in_file(path, problem));
    }
    Ok(decode(&bytes).into_owned())
}

/// Parses a profile's TOML, checks its format, and gives it its file's name if it has none.
fn parse(text: &str, path: &Path) -> Result<Table> {
    let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let line = 1 + before.iter().filter(|byte| **byte == b'\n').count() as u64;
        Error::at_line(path, line, format!("{}; fix the TOML", error.message()))
    })?;
    if let Some(format) = table.remove("format")
        && format.as_integer() != Some(FORMAT)
    {
        let problem =
            format!("has format {format}, and this release reads {FORMAT}; upgrade phrasemark");
        return Err(Error::in_file(path, problem));
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    table.entry("name").or_insert(stem.as_ref().into());
    Ok(table)
}

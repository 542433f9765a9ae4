//! Reads every format, told apart by content.

mod binary;
mod fasttext;
mod matrix;
mod rows;
mod text;

use std::path::Path;

use phrasemark_io::{Error, Input, Lines, Result};

use self::rows::Rows;
use crate::{Format, Vectors};

/// How to read a file of vectors.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Settles a file that could be either of two formats. By default the content decides.
    pub format: Option<Format>,
    /// Loads the rows that are whole, with a warning, where others are malformed or missing.
    pub lenient: bool,
}

impl Vectors {
    /// Reads a file, which may be compressed; `-` is standard input.
    ///
    /// A repeated word keeps its first vector, as in gensim, and is reported.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::read_from(Input::open(path)?, ReadOptions::default())?.0)
    }

    /// Reads an opened stream, and says which format it had.
    pub fn read_from(input: Input, options: ReadOptions) -> Result<(Self, Format)> {
        let mut input = input.into_single()?;
        let signed = signature(input.head());
        if signed.is_none() && fasttext::lacks_magic_number(input.head()) {
            let problem = "is a fastText model from before 2017, when the format had no magic number; give its .vec file";
            return Err(Error::in_file(input.path(), problem));
        }
        if signed.is_none() {
            input = input.into_text()?;
        }
        let format = options
            .format
            .or(signed)
            .unwrap_or_else(|| text::layout(input.head()));
        let mut rows = Rows::new(input.path(), options.lenient);
        match format {
            Format::Text | Format::Glove => {
                text::read(Lines::new(input)?, format == Format::Text, &mut rows)?
            }
            Format::Binary => binary::read(input.into_reader(), &mut rows)?,
            Format::FastText => return Ok((fasttext::read(input.into_reader(), rows)?, format)),
            Format::Npy => matrix::read_npy(input, &mut rows)?,
            Format::Safetensors => matrix::read_safetensors(input, &mut rows)?,
        }
        Ok((rows.finish()?, format))
    }
}

fn signature(head: &[u8]) -> Option<Format> {
    match head {
        _ if head.starts_with(&crate::format::FASTTEXT.to_le_bytes()) => Some(Format::FastText),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some(Format::Npy),
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Some(Format::Safetensors),
        _ => None,
    }
}

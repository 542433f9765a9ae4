//! Reads a file or folder of vectors, whose format is detected from its content.

use std::path::Path;

use phrasemark_io::internal::into_single_file;
use phrasemark_io::{Error, Input, Result};

use crate::formats::{Format, OnFault, RowCollector, folder, is_early_fasttext};
use crate::table::Vectors;

/// How to read a file of vectors.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, for a file that could be either of two. By default it is detected.
    pub format: Option<Format>,
    /// Loads the rows that are whole, with a warning, where others are malformed or missing.
    pub lenient: bool,
}

impl ReadOptions {
    fn on_fault(self) -> OnFault {
        if self.lenient {
            OnFault::Skip
        } else {
            OnFault::Fail
        }
    }
}

impl Vectors {
    /// Reads a file, which may be compressed, or the folder of a model2vec, spaCy or Hugging Face
    /// model. `-` is standard input.
    ///
    /// A repeated word keeps its first vector, as in gensim, and is reported.
    pub fn read(path: &Path) -> Result<Self> {
        let (vectors, _) = Self::read_with(path, ReadOptions::default())?;
        Ok(vectors)
    }

    /// As [`read`](Self::read), with options, and says which format it found.
    pub fn read_with(path: &Path, options: ReadOptions) -> Result<(Self, Format)> {
        if !path.is_dir() {
            return Self::read_from(Input::open(path)?, options);
        }
        if options.format.is_some() {
            let problem = "is a folder, whose kind is always detected; leave out --format";
            return Err(Error::in_file(path, problem));
        }
        folder::read(path, options.on_fault())
    }

    /// Reads an opened stream, and says which format it had.
    pub fn read_from(input: Input, options: ReadOptions) -> Result<(Self, Format)> {
        let mut input = into_single_file(input)?;
        let detected = match Format::from_signature(input.head()) {
            Some(format) => format,
            None if is_early_fasttext(input.head()) => {
                let problem = "is a fastText model from before 2017, when the format had no magic \
                    number; give its .vec file";
                return Err(Error::in_file(input.path(), problem));
            }
            None => {
                input = input.into_text()?;
                Format::from_first_lines(input.head())
            }
        };
        let format = options.format.unwrap_or(detected);
        let rows = RowCollector::new(input.path(), options.on_fault());
        let vectors = (format.spec()?.read)(input, rows)?;
        Ok((vectors, format))
    }
}

//! Vectors, with the lexicon that is kept beside those of the lexicon model.

use std::path::Path;

use phrasemark_corpus::Lexicon;
use phrasemark_io::{AtomicFile, Lines, Result};
use phrasemark_vectors::{Format, Vectors};

/// What `train` makes.
pub struct Bundle {
    /// The table.
    pub vectors: Vectors,
    /// The phrases that are single tokens in it.
    pub lexicon: Option<Lexicon>,
}

impl Bundle {
    /// Vectors that were read from `path`, with any lexicon that lies beside that.
    pub fn found_at(path: &Path, vectors: Vectors) -> Result<Self> {
        let saved = Lexicon::path_beside(path);
        Ok(Self { vectors, lexicon: saved.exists().then(|| Lexicon::read(Lines::open(&saved)?)).transpose()? })
    }

    /// Writes and commits `file`, which was started for `path`. With no format, the name chooses one.
    pub fn save(&self, mut file: AtomicFile, path: &Path, format: Option<Format>) -> Result<Format> {
        let format = format.unwrap_or(Format::for_path(path, self.vectors.has_subwords()));
        self.vectors.write(&mut file, format)?;
        let beside = Lexicon::path_beside(path);
        if let Some(lexicon) = &self.lexicon {
            let mut saved = AtomicFile::create(&beside)?;
            lexicon.write(&mut saved)?;
            saved.commit()?;
        } else if beside.exists() {
            log::warn!(
                "{} is left from other vectors, and `eval paraphrase` would use it; remove it",
                beside.display()
            );
        }
        file.commit().map(|()| format)
    }
}

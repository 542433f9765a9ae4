//! Vectors, with the lexicon that is kept beside those of the lexicon model.

use std::path::{Path, PathBuf};

use phrasemark_corpus::Lexicon;
use phrasemark_io::{AtomicFile, Gate, Lines, Result, is_own_output};
use phrasemark_vectors::{Format, Vectors};

use crate::context::Context;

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
        Ok(Self {
            vectors,
            lexicon: saved
                .exists()
                .then(|| Lexicon::read(Lines::open(&saved)?))
                .transpose()?,
        })
    }

    /// The files that may be read for the vectors at `path`: that one, its words and its lexicon.
    pub(crate) fn files_at(path: &Path) -> [PathBuf; 3] {
        [
            path.into(),
            Format::words_beside(path),
            Lexicon::path_beside(path),
        ]
    }

    /// Declares the words that go beside the vectors at `path`, if their format has no room for them.
    pub(crate) fn declare_words(
        gate: &mut Gate,
        path: &Path,
        format: Option<Format>,
    ) -> Result<()> {
        Format::check_output(path)?;
        if matches!(
            format.unwrap_or(Format::for_path(path, false)),
            Format::Npy | Format::Safetensors
        ) {
            gate.writes_side_file(path, &Format::words_beside(path), is_own_output);
        }
        Ok(())
    }

    /// Declares the lexicon that goes beside the vectors at `path`.
    pub(crate) fn declare_lexicon(gate: &mut Gate, path: &Path) {
        gate.writes_side_file(path, &Lexicon::path_beside(path), Lexicon::is_at);
    }

    /// Checks all that converting `source` will read and write, and starts `output`.
    pub(crate) fn start_conversion(
        source: &Path,
        output: &Path,
        format: Option<Format>,
        context: &Context,
    ) -> Result<AtomicFile> {
        let mut gate = context.gate(Self::files_at(source))?;
        Self::declare_words(&mut gate, output, format)?;
        if Lexicon::path_beside(source).exists() {
            Self::declare_lexicon(&mut gate, output);
        }
        context.create(&gate, output)
    }

    /// Checks `path` and its side files, and saves to them.
    pub fn save_as(&self, path: &Path, format: Option<Format>) -> Result<Format> {
        let mut gate = Gate::new();
        Self::declare_words(&mut gate, path, format)?;
        if self.lexicon.is_some() {
            Self::declare_lexicon(&mut gate, path);
        }
        self.save(gate.create(path)?, path, format)
    }

    /// Writes and commits `file`, which was started for `path`. With no format, the name chooses one.
    pub fn save(
        &self,
        mut file: AtomicFile,
        path: &Path,
        format: Option<Format>,
    ) -> Result<Format> {
        let format = format.unwrap_or(Format::for_path(path, self.vectors.has_subwords()));
        self.vectors.write(&mut file, format)?;
        let beside = Lexicon::path_beside(path);
        if let Some(lexicon) = &self.lexicon {
            let mut saved = AtomicFile::create(&beside)?;
            lexicon.write(&mut saved)?;
            file.attach(saved)?;
        } else if beside.exists() {
            log::warn!(
                "{} is left from other vectors, and `eval paraphrase` would use it; remove it",
                beside.display()
            );
        }
        file.commit().map(|()| format)
    }
}

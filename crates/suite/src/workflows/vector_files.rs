//! Reads, saves and converts files of vectors, with the side files that go with them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use phrasemark_corpus::Lexicon;
use phrasemark_io::{AtomicFile, Gate, Lines, Result, is_own_output};
use phrasemark_vectors::internal::{check_output_path, has_word_list};
use phrasemark_vectors::{Format, ReadOptions, Vectors};

use super::environment::Environment;
use crate::systems::{VectorModel, VectorsInput};

impl VectorModel {
    /// Reads a file of vectors in any format, with the lexicon that is saved beside it, if any.
    pub fn read(path: &Path) -> Result<Self> {
        Self::with_saved_lexicon(Vectors::read(path)?, path)
    }

    /// Saves the vectors, and any lexicon beside them. With no format, the file's extension chooses one.
    pub fn save(&self, path: &Path, format: Option<Format>) -> Result<Format> {
        let mut gate = Gate::new();
        declare_words(&mut gate, path, format)?;
        if self.lexicon.is_some() {
            declare_lexicon(&mut gate, path);
        }
        self.write(gate.create(path)?, path, format)
    }

    fn with_saved_lexicon(vectors: Vectors, path: &Path) -> Result<Self> {
        let mut model = Self::new(vectors);
        let saved = Lexicon::path_beside(path);
        if saved.exists() {
            model.lexicon = Some(Arc::new(Lexicon::read(Lines::open(&saved)?)?));
        }
        Ok(model)
    }

    /// Writes and commits `file`, which was started for `path`.
    pub(super) fn write(
        &self,
        mut file: AtomicFile,
        path: &Path,
        format: Option<Format>,
    ) -> Result<Format> {
        let format = format.unwrap_or(Format::for_path(path, self.vectors.has_subwords()));
        self.vectors.write(&mut file, format)?;
        let lexicon_path = Lexicon::path_beside(path);
        if let Some(lexicon) = &self.lexicon {
            let mut lexicon_file = AtomicFile::create(&lexicon_path)?;
            lexicon.write(&mut lexicon_file)?;
            file.attach(lexicon_file)?;
        } else if lexicon_path.exists() {
            log::warn!(
                "{} is left from other vectors, and `eval paraphrase` would use it; remove it",
                lexicon_path.display()
            );
        }
        file.commit()?;
        Ok(format)
    }
}

/// Declares the list of words beside the vectors at `path`, if their format has no room for it.
pub(super) fn declare_words(gate: &mut Gate, path: &Path, format: Option<Format>) -> Result<()> {
    check_output_path(path)?;
    let format = format.unwrap_or(Format::for_path(path, false));
    if has_word_list(format) {
        gate.writes_side_file(path, &Format::words_beside(path), is_own_output);
    }
    Ok(())
}

/// Declares the lexicon beside the vectors at `path`.
pub(super) fn declare_lexicon(gate: &mut Gate, path: &Path) {
    gate.writes_side_file(path, &Lexicon::path_beside(path), Lexicon::is_at);
}

/// A file of vectors, and how to read it.
pub struct VectorFile {
    /// The file.
    pub path: PathBuf,
    /// Its format, and what to do about malformed rows.
    pub options: ReadOptions,
}

/// Vectors, and the format of their file.
pub struct FormattedVectors {
    /// The vectors.
    pub vectors: Arc<Vectors>,
    /// The format.
    pub format: Format,
}

impl VectorFile {
    /// Reads the file.
    pub fn read(&self, environment: &Environment) -> Result<FormattedVectors> {
        let _watcher = environment.begin("read the vectors");
        let (vectors, format) = Vectors::read_with(&self.path, self.options)?;
        Ok(FormattedVectors {
            vectors: Arc::new(vectors),
            format,
        })
    }

    /// Writes the vectors to `output`, and returns them with its format.
    pub fn convert(
        &self,
        output: &Path,
        format: Option<Format>,
        environment: &Environment,
    ) -> Result<FormattedVectors> {
        let mut gate = environment.gate(VectorsInput::File(self.path.clone()).files())?;
        declare_words(&mut gate, output, format)?;
        if Lexicon::path_beside(&self.path).exists() {
            declare_lexicon(&mut gate, output);
        }
        let file = gate.create(output)?;
        let vectors = Arc::unwrap_or_clone(self.read(environment)?.vectors);
        let model = VectorModel::with_saved_lexicon(vectors, &self.path)?;
        let format = model.write(file, output, format)?;
        Ok(FormattedVectors {
            vectors: model.vectors,
            format,
        })
    }
}

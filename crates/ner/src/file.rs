//! Writes and reads a tagger's file. The runtime describes the format, and parses it.

use std::path::Path;

use phrasemark_io::internal::into_single_file;
use phrasemark_io::{AtomicFile, Error, Input, Result};
use phrasemark_job::{FileKind, StoredWriter};
use phrasemark_labels::Scheme;
use phrasemark_runtime::internal::{Embeddings, ReadError, TAGGER_FILE, TaggerFile};
use phrasemark_simd::Level;
use serde::Serialize;

use crate::record::{Epoch, TrainingRecord};
use crate::settings::Settings;
use crate::tagger::Tagger;

const FILE: FileKind = FileKind {
    letter: TAGGER_FILE.letter,
    version: TAGGER_FILE.version,
    name: TAGGER_FILE.name,
    remedy: "make one with `phrasemark ner train`",
};

/// The first part of the file.
#[derive(Serialize)]
struct Header<'a> {
    settings: &'a Settings,
    kinds: &'a [String],
    scheme: Scheme,
    epochs: &'a [Epoch],
    #[serde(rename = "clues")]
    feature_keys: Vec<u64>,
    #[serde(rename = "vote")]
    vote_weight: f32,
}

impl Tagger {
    /// Writes the tagger and its word vectors into `file`, which the caller then commits.
    pub fn write(&self, file: &mut AtomicFile) -> Result<()> {
        let encoder = self.model.encoder();
        let table = encoder.table();
        let header = Header {
            settings: &self.record.settings,
            kinds: self.kinds(),
            scheme: self.record.scheme,
            epochs: &self.record.epochs,
            feature_keys: table.keys().iter().map(|key| key.0).collect(),
            vote_weight: self.model.vote_weight(),
        };
        let mut out = StoredWriter::new(file, FILE)?;
        out.json(&header)?;
        out.floats(&[self.model.network().weights(), table.values()].concat())?;
        write_embeddings(encoder.embeddings(), &mut out)?;
        out.finish()
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(path: &Path, level: Level) -> Result<Self> {
        let input = into_single_file(Input::open(path)?)?;
        let path = input.path().to_owned();
        let file = match TaggerFile::from_stream(&mut input.into_reader(), level) {
            Ok(file) => file,
            Err(ReadError::Content(error)) => return Err(invalid_file(&path, error)),
            Err(ReadError::Stream(source)) => {
                let action = "read it";
                return Err(Error::Io {
                    path,
                    action,
                    source,
                });
            }
        };
        match serde_json::from_slice::<TrainingRecord>(&file.header) {
            Ok(record) if record.settings.check().is_ok() => Ok(Self {
                model: file.model,
                record,
            }),
            _ => Err(invalid_file(&path, phrasemark_runtime::Error::Damaged)),
        }
    }
}

fn write_embeddings(embeddings: &Embeddings, out: &mut StoredWriter) -> Result<()> {
    let mut ngram_lengths = None;
    let mut ngram_vectors: &[f32] = &[];
    if let Some(subwords) = embeddings.subwords() {
        let lengths = subwords.lengths();
        ngram_lengths = Some([lengths.shortest, lengths.longest]);
        ngram_vectors = subwords.values();
    }
    let words: Vec<&str> = embeddings.vocabulary().words().collect();
    out.json(&(embeddings.dim(), ngram_lengths, words))?;
    out.floats(embeddings.values())?;
    out.floats(ngram_vectors)
}

/// Restates the runtime's error, which speaks of bytes, for a file.
fn invalid_file(path: &Path, error: phrasemark_runtime::Error) -> Error {
    use phrasemark_runtime::Error::{NewerFormat, WrongKind};
    let FileKind { name, remedy, .. } = FILE;
    let problem = match error {
        WrongKind { .. } => format!("is not a {name}; {remedy}"),
        NewerFormat { found, supported } => {
            format!("has format {found}, and this release reads {supported}; upgrade phrasemark")
        }
        _ => format!("is a truncated or damaged {name}; {remedy}"),
    };
    Error::in_file(path, problem)
}

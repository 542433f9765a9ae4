//! Writes and reads a tagger's file. The runtime describes the format, and parses it.

use std::io::Write;
use std::path::Path;

use phrasemark_io::internal::{Context, into_single_file};
use phrasemark_io::{AtomicFile, Error, Input, Result};
use phrasemark_job::{FileKind, StoredWriter};
use phrasemark_labels::Scheme;
use phrasemark_runtime::internal::compact::BasePlace;
use phrasemark_runtime::internal::{
    AnyModel, Embeddings, FULL_TAGGER_FORMAT, Model, ReadError, TAGGER_FILE, TaggerFile,
    english_tagger,
};
use phrasemark_simd::Level;
use serde::Serialize;

use crate::record::{Epoch, TrainingRecord};
use crate::tagger::Tagger;

/// What messages call a tagger that is in memory.
const IN_MEMORY: &str = "the bytes";

/// The file of a full tagger.
const FILE: FileKind = FileKind {
    letter: TAGGER_FILE.letter,
    version: FULL_TAGGER_FORMAT,
    name: TAGGER_FILE.name,
    remedy: "make one with `phrasemark ner train`",
};

/// The first part of a full tagger's file.
#[derive(Serialize)]
struct Header<'a> {
    settings: &'a serde_json::Value,
    kinds: &'a [String],
    scheme: Scheme,
    epochs: &'a [Epoch],
    #[serde(rename = "clues")]
    feature_keys: Vec<u64>,
    #[serde(rename = "vote")]
    vote_weight: f32,
}

impl Tagger {
    /// Writes the tagger, with all that it needs, into `file`, which the caller then commits.
    pub fn write(&self, file: &mut AtomicFile) -> Result<()> {
        let path = file.path().to_owned();
        match &*self.model {
            AnyModel::Full(model) => self.write_full(model, StoredWriter::to(file, &path, FILE)?),
            AnyModel::Compact(_) => file.write_all(&self.to_bytes()?).context("write it", &path),
        }
    }

    /// The bytes that [`write`](Self::write) writes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.to_bytes_with(BasePlace::Within)
    }

    pub(crate) fn to_bytes_with(&self, base_place: BasePlace) -> Result<Vec<u8>> {
        match &*self.model {
            AnyModel::Full(model) => {
                let mut bytes = Vec::new();
                self.write_full(
                    model,
                    StoredWriter::to(&mut bytes, Path::new(IN_MEMORY), FILE)?,
                )?;
                Ok(bytes)
            }
            AnyModel::Compact(model) => match serde_json::to_vec(&self.record) {
                Ok(header) => Ok(model.to_bytes(&header, base_place)),
                Err(error) => Err(Error::Internal(error.to_string())),
            },
        }
    }

    /// The number of the format in which it is stored.
    pub fn format(&self) -> u32 {
        match &*self.model {
            AnyModel::Full(_) => FULL_TAGGER_FORMAT,
            AnyModel::Compact(_) => TAGGER_FILE.version,
        }
    }

    fn write_full(&self, model: &Model, mut out: StoredWriter) -> Result<()> {
        let encoder = model.encoder();
        let table = encoder.table();
        let header = Header {
            settings: &self.record.settings,
            kinds: self.kinds(),
            scheme: self.record.scheme,
            epochs: &self.record.epochs,
            feature_keys: table.keys().iter().map(|key| key.0).collect(),
            vote_weight: model.vote_weight(),
        };
        out.json(&header)?;
        out.floats(&[model.network().weights(), table.values()].concat())?;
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
        Self::from_file(file).map_err(|error| invalid_file(&path, error))
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8], level: Level) -> Result<Self> {
        TaggerFile::from_bytes(bytes, None, level)
            .and_then(Self::from_file)
            .map_err(|error| invalid_file(Path::new(IN_MEMORY), error))
    }

    /// The built-in tagger of people, places and organisations in English. Its [`card`](Self::card)
    /// gives its data, licence and scores.
    pub fn english(level: Level) -> Result<Self> {
        english_tagger(level)
            .and_then(Self::from_file)
            .map_err(|error| Error::Internal(format!("the built-in tagger: {error}")))
    }

    fn from_file(file: TaggerFile) -> Result<Self, phrasemark_runtime::Error> {
        match serde_json::from_slice::<TrainingRecord>(&file.header) {
            Ok(record) => Ok(Self::new(file.model, record)),
            Err(_) => Err(phrasemark_runtime::Error::Damaged),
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

//! A trained tagger: its use, and its file.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use candle_core::Tensor;
use phrasemark_io::{AtomicFile, Error, Input, Kind, Result, StoredReader, StoredWriter};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use rand::SeedableRng;

use super::crf::viterbi;
use super::inputs::{Inputs, Words, find};
use super::labels::Labels;
use super::network::Network;
use super::packing::Packing;
use super::tensors::{tensor, with_values};
use super::{Epoch, Rng, Settings};
use crate::{Scheme, Span};

/// Sentences tagged at once, and fewer if they hold this many tokens. Any number gives the same tags.
const TAGGING_BATCH: usize = 48;
const TAGGING_TOKENS: usize = 4096;
/// The CRF's cost grows with the square of the number of entity types.
pub(super) const MAX_KINDS: usize = 256;

const FILE: Kind = Kind { letter: b'T', version: 1, name: "tagger", remedy: "make one with `phrasemark ner train`" };

/// All of a tagger but its numbers.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Facts {
    pub settings: Settings,
    pub kinds: Vec<String>,
    pub scheme: Scheme,
    pub epochs: Vec<Epoch>,
}

/// A BiLSTM-CRF with its word vectors. Training and tagging each use one thread.
pub struct Tagger {
    pub(super) vectors: Arc<Vectors>,
    inputs: Inputs,
    pub(super) labels: Labels,
    pub(super) network: Network,
    pub(super) facts: Facts,
}

pub(super) fn internal(error: candle_core::Error) -> Error {
    Error::Internal(error.to_string())
}

impl Tagger {
    pub(super) fn untrained(vectors: Arc<Vectors>, facts: Facts, level: Level, rng: &mut Rng) -> Result<Self> {
        let (inputs, labels) = (Inputs::new(&vectors), Labels::new(facts.kinds.iter().map(String::as_str)));
        let network = Network::new(inputs.dim(), labels.count(), &facts.settings, level, rng).map_err(internal)?;
        Ok(Self { vectors, inputs, labels, network, facts })
    }

    /// Writes the tagger, vectors and all, into `file`, which the caller then commits.
    pub fn write(&self, file: &mut AtomicFile) -> Result<()> {
        let mut out = StoredWriter::new(file, FILE)?;
        out.json(&self.facts)?;
        out.floats(&self.network.weights().map_err(internal)?)?;
        self.vectors.store(&mut out)?;
        out.finish()
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(path: &Path, level: Level) -> Result<Self> {
        let mut file = StoredReader::new(Input::open(path)?, FILE)?;
        let (facts, weights, vectors) = (file.json::<Facts>()?, file.floats()?, Vectors::restore(&mut file)?);
        let damaged = file.damaged();
        file.finish()?;
        let fits = facts.settings.check().is_ok()
            && facts.kinds.len() <= MAX_KINDS
            && weights.len() > facts.settings.hidden * (vectors.dim() + facts.settings.hidden);
        if !fits || vectors.is_empty() {
            return Err(damaged);
        }
        let tagger = Self::untrained(vectors.into(), facts, level, &mut Rng::seed_from_u64(0))?;
        tagger.network.set_weights(&weights).map_err(|_| damaged).map(|()| tagger)
    }

    /// How each epoch of training went.
    pub fn epochs(&self) -> &[Epoch] {
        &self.facts.epochs
    }

    /// The entity types that it knows.
    pub fn kinds(&self) -> &[String] {
        &self.facts.kinds
    }

    /// The scheme of the file that it was trained on.
    pub fn scheme(&self) -> Scheme {
        self.facts.scheme
    }

    /// The entities of each sentence.
    pub fn tag<'s>(&self, sentences: impl IntoIterator<Item = &'s [String]>) -> Result<Vec<Vec<Span>>> {
        self.decode(&sentences.into_iter().map(|tokens| find(&self.vectors, tokens)).collect::<Vec<_>>())
            .map_err(internal)
    }

    pub(super) fn decode(&self, words: &[Words]) -> candle_core::Result<Vec<Vec<Span>>> {
        let mut order: Vec<usize> = (0..words.len()).filter(|sentence| !words[*sentence].is_empty()).collect();
        order.sort_by_key(|sentence| Reverse(words[*sentence].len()));
        let (mut spans, mut rest) = (vec![Vec::new(); words.len()], &order[..]);
        while let Some(longest) = rest.first() {
            let batch;
            (batch, rest) =
                rest.split_at((TAGGING_TOKENS / words[*longest].len()).clamp(1, TAGGING_BATCH.min(rest.len())));
            let (packing, x) = self.pack(batch, words)?;
            let emissions = self.network.emissions(&x, &packing, None)?;
            let paths = with_values([&emissions, &self.network.transitions], |[emissions, transitions]| {
                viterbi(&packing, emissions, transitions, &self.labels.allowed)
            })?;
            batch.iter().zip(paths).for_each(|(sentence, path)| spans[*sentence] = self.labels.decode(&path));
        }
        Ok(spans)
    }

    pub(super) fn pack(&self, batch: &[usize], words: &[Words]) -> candle_core::Result<(Packing, Tensor)> {
        let packing = Packing::new(batch.iter().map(|sentence| words[*sentence].len()).collect());
        let values = self.inputs.gather(&packing.pack(|sentence, at| words[batch[sentence]][at].as_deref()));
        let x = tensor(values, (packing.rows(), self.inputs.dim()))?;
        Ok((packing, x))
    }
}

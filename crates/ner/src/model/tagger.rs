//! A trained tagger: its use, and its file.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use foldhash::HashMap;
use phrasemark_io::{AtomicFile, Error, Input, Progress, Result};
use phrasemark_job::{FileKind, StoredReader, StoredWriter};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;
use rand::SeedableRng;
use rayon::prelude::*;

use super::clues::{self, Clues, Hidden};
use super::features::{Token, Words, add_characters, describe, passages, plain, slots};
use super::inputs::Inputs;
use super::network::Network;
use super::packing::Packing;
use super::tag_set::TagSet;
use super::tensors::with_values;
use super::viterbi::Decoder;
use super::{Epoch, Feature, Rng, Settings, votes};
use crate::{Scheme, Span};

/// Sentences tagged at once, and fewer if they hold this many tokens. Any number gives the same tags.
const TAGGING_BATCH: usize = 48;
const TAGGING_TOKENS: usize = 4096;
/// Sentences that one thread takes, rounded up to whole passages.
const TASK: usize = 4096;
/// The CRF's cost grows with the square of the number of entity types.
pub(super) const MAX_KINDS: usize = 256;

const FILE: FileKind = FileKind {
    letter: b'T',
    version: 1,
    name: "tagger",
    remedy: "make one with `phrasemark ner train`",
};

/// All of a tagger but its numbers.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Facts {
    pub settings: Settings,
    pub kinds: Vec<String>,
    pub scheme: Scheme,
    pub epochs: Vec<Epoch>,
    /// The clues that have a vector.
    #[serde(default)]
    pub clues: Vec<u64>,
    /// The weight of a word's other mentions.
    #[serde(default)]
    pub vote: f32,
}

/// A BiLSTM-CRF with its word vectors. Training uses one thread.
pub struct Tagger {
    pub(super) vectors: Arc<Vectors>,
    inputs: Inputs,
    pub(super) clues: Clues,
    /// The columns of an input.
    pub(super) width: usize,
    pub(super) labels: TagSet,
    pub(super) network: Network,
    pub(super) facts: Facts,
}

pub(super) fn internal(error: candle_core::Error) -> Error {
    Error::Internal(error.to_string())
}

impl Tagger {
    pub(super) fn untrained(
        vectors: Arc<Vectors>,
        facts: Facts,
        level: Level,
        rng: &mut Rng,
    ) -> Result<Self> {
        let (inputs, labels) = (Inputs::new(&vectors), TagSet::new(facts.kinds.clone()));
        let dense = inputs.dim() * slots(&facts.settings.features);
        let width = dense
            + if facts.clues.is_empty() {
                0
            } else {
                clues::WIDTH
            };
        let network =
            Network::new(width, labels.count(), &facts.settings, level, rng).map_err(internal)?;
        Ok(Self {
            clues: Clues::new(&facts.clues, inputs.dim(), dense),
            vectors,
            inputs,
            width,
            labels,
            network,
            facts,
        })
    }

    /// A copy of every number that is learnt.
    pub(super) fn weights(&self) -> Result<Vec<f32>> {
        Ok([
            &self.network.weights().map_err(internal)?[..],
            &self.clues.values,
        ]
        .concat())
    }

    /// Takes what [`weights`](Self::weights) gave.
    pub(super) fn set_weights(&mut self, weights: &[f32]) -> Result<()> {
        let (network, clues) =
            weights.split_at(weights.len().saturating_sub(self.clues.values.len()));
        self.network.set_weights(network).map_err(internal)?;
        self.clues.values.copy_from_slice(clues);
        Ok(())
    }

    /// Writes the tagger, vectors and all, into `file`, which the caller then commits.
    pub fn write(&self, file: &mut AtomicFile) -> Result<()> {
        let mut out = StoredWriter::new(file, FILE)?;
        out.json(&self.facts)?;
        out.floats(&self.weights()?)?;
        let parts = self.vectors.to_parts();
        out.json(&(parts.dim, parts.ngram_lengths, &parts.words))?;
        out.floats(&parts.values)?;
        out.floats(&parts.ngram_values)?;
        out.finish()
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(path: &Path, level: Level) -> Result<Self> {
        let mut file = StoredReader::new(Input::open(path)?, FILE)?;
        let (facts, weights, vectors) = (
            file.json::<Facts>()?,
            file.floats()?,
            read_vectors(&mut file)?,
        );
        let damaged = file.damaged();
        file.finish()?;
        let fits = facts.settings.check().is_ok()
            && facts.kinds.len() <= MAX_KINDS
            && weights.len() > facts.settings.hidden * (vectors.dim() + facts.settings.hidden);
        if !fits || vectors.is_empty() {
            return Err(damaged);
        }
        let mut tagger = Self::untrained(vectors.into(), facts, level, &mut Rng::seed_from_u64(0))?;
        tagger
            .set_weights(&weights)
            .map_err(|_| damaged)
            .map(|()| tagger)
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

    /// Whether training saw this token often, going by the features that the tagger keeps. If it keeps none of
    /// spelling, whether the token has a vector.
    pub(crate) fn knows_token(&self, token: &str) -> bool {
        let features = &self.facts.settings.features;
        if features.contains(&Feature::Characters) {
            let mut ngrams = Vec::new();
            add_characters(token, &mut ngrams);
            ngrams.into_iter().all(|ngram| self.clues.contains(ngram))
        } else if features.contains(&Feature::Tuning) {
            self.clues
                .contains(clues::clue(clues::Bag::Word, 0, plain(token)))
        } else {
            self.vectors.row(token).is_some()
        }
    }

    /// The entities of each sentence, on the current rayon pool. Each comes with a number, and
    /// neighbours with one number are a document, whose sentences may bear on each other's tags.
    pub fn tag<'s>(
        &self,
        sentences: impl IntoIterator<Item = (usize, &'s [String])>,
    ) -> Result<Vec<Vec<Span>>> {
        self.tag_with_progress(sentences, &|_, _| Ok(()))
    }

    /// The same as [`tag`](Self::tag). Progress is in sentences.
    pub fn tag_with_progress<'s>(
        &self,
        sentences: impl IntoIterator<Item = (usize, &'s [String])>,
        progress: Progress,
    ) -> Result<Vec<Vec<Span>>> {
        let (sentences, mut edges, mut end) = (Vec::from_iter(sentences), vec![0], 0);
        for passage in passages(&sentences) {
            end += passage.len();
            edges.extend(
                (end >= edges[edges.len() - 1] + TASK || end == sentences.len()).then_some(end),
            );
        }
        let done = AtomicUsize::new(0);
        let tag = |edges: &[usize]| {
            progress(
                done.fetch_add(edges[1] - edges[0], Ordering::Relaxed) as u64,
                sentences.len() as u64,
            )?;
            let words = describe(
                &self.vectors,
                &self.facts.settings.features,
                &sentences[edges[0]..edges[1]],
            );
            self.decode(&words, self.facts.vote).map_err(internal)
        };
        let start = Instant::now();
        let spans = edges.par_windows(2).map(tag).collect::<Result<Vec<_>>>()?;
        log::debug!(
            "tagged {} sentences in {:.3} s",
            sentences.len(),
            start.elapsed().as_secs_f64()
        );
        Ok(spans.into_iter().flatten().collect())
    }

    pub(super) fn decode(&self, words: &[Words], vote: f32) -> candle_core::Result<Vec<Vec<Span>>> {
        let mut order: Vec<usize> = (0..words.len())
            .filter(|sentence| !words[*sentence].is_empty())
            .collect();
        order.sort_by_key(|sentence| Reverse(words[*sentence].len()));
        let (mut spans, mut scored, mut rest) =
            (vec![Vec::new(); words.len()], Vec::new(), &order[..]);
        // With no features an input is just a row of the table, so each row is projected only once.
        let place = |token: &Token| token.vectors[0].as_deref().map(<[f32]>::as_ptr);
        let (is_plain, mut rows, mut distinct) = (
            self.facts.settings.features.is_empty(),
            HashMap::default(),
            Vec::new(),
        );
        for token in words.iter().flatten().filter(|_| is_plain) {
            rows.entry(place(token)).or_insert_with(|| {
                distinct.push(token);
                distinct.len() - 1
            });
        }
        let project = |tokens: &[&Token]| {
            self.network
                .project(&self.input(tokens, &vec![Hidden::default(); tokens.len()]))
        };
        let shared = project(&distinct)?;
        while let Some(longest) = rest.first() {
            let batch;
            (batch, rest) = rest.split_at(
                (TAGGING_TOKENS / words[*longest].len()).clamp(1, TAGGING_BATCH.min(rest.len())),
            );
            let (packing, tokens) = pack(batch, words);
            let emissions = if is_plain {
                self.network.scores(
                    &shared,
                    &Vec::from_iter(tokens.iter().map(|token| rows[&place(token)])),
                    &packing,
                )?
            } else {
                self.network.scores(
                    &project(&tokens)?,
                    &Vec::from_iter(0..tokens.len()),
                    &packing,
                )?
            };
            scored.push((batch, packing, tokens, emissions));
        }
        if vote > 0.0 {
            let rows = scored.iter_mut().flat_map(|(_, _, tokens, emissions)| {
                tokens.iter().zip(emissions.chunks_mut(self.labels.count()))
            });
            votes::add(
                rows.filter_map(|(token, scores)| Some((token.mention?, scores)))
                    .collect(),
                vote,
            );
        }
        let transitions = with_values([&self.network.transitions], |[transitions]| {
            transitions.to_vec()
        })?;
        let decoder = Decoder::new(self.labels.clone(), transitions);
        let tags = self.labels.count();
        for (batch, packing, _, emissions) in scored {
            for (index, &sentence) in batch.iter().enumerate() {
                let rows = packing.rows_of(index);
                let emissions: Vec<&[f32]> = rows
                    .iter()
                    .map(|row| &emissions[row * tags..][..tags])
                    .collect();
                spans[sentence] = self
                    .labels
                    .decode(&decoder.best_path(self.network.level, &emissions));
            }
        }
        Ok(spans)
    }

    /// A row for each token.
    pub(super) fn input(&self, tokens: &[&Token], hidden: &[Hidden]) -> Vec<f32> {
        let mut values = vec![0.0; tokens.len() * self.width];
        for ((input, token), &hidden) in values.chunks_mut(self.width).zip(tokens).zip(hidden) {
            self.inputs.fill(
                input,
                token
                    .vectors
                    .iter()
                    .enumerate()
                    .map(|(slot, vector)| vector.as_deref().filter(|_| slot > 0 || !hidden.vector)),
            );
            self.clues.add_to(input, token, hidden);
        }
        values
    }
}

/// Lays out some sentences of `words`, which come by falling length.
pub(super) fn pack<'w>(batch: &[usize], words: &'w [Words]) -> (Packing, Vec<&'w Token<'w>>) {
    let packing = Packing::new(
        batch
            .iter()
            .map(|sentence| words[*sentence].len())
            .collect(),
    );
    let tokens = packing.pack(|sentence, at| &words[batch[sentence]][at]);
    (packing, tokens)
}

fn read_vectors(file: &mut StoredReader) -> Result<Vectors> {
    let (dim, ngram_lengths, words) = file.json()?;
    let parts = phrasemark_vectors::Parts {
        dim,
        ngram_lengths,
        words,
        values: file.floats()?.into(),
        ngram_values: file.floats()?.into(),
    };
    Vectors::from_parts(parts).ok_or_else(|| file.damaged())
}

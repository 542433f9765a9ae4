//! A trained tagger as plain data, and the path from tokens to entities.

use std::cmp::Reverse;
use std::collections::HashMap;

use foldhash::fast::RandomState;
use phrasemark_simd::Level;

use super::encoder::Encoder;
use super::features::{SentenceFeatures, TokenFeatures, extract_features};
use super::network::Network;
use super::packing::Batch;
use super::passages::{Sentence, passage_groups};
use super::tag_set::TagSet;
use super::viterbi::Decoder;
use super::votes::{Mention, add_votes};
use crate::span::{ScoredSpan, Span};

/// The most sentences in a batch.
const BATCH_SENTENCES: usize = 48;
/// The most tokens in a batch of several sentences.
const BATCH_TOKENS: usize = 4096;

/// A trained tagger. Training scores its development set through this too.
pub struct Model {
    encoder: Encoder,
    network: Network,
    tags: TagSet,
    decoder: Decoder,
    /// The weight of the votes of a word's other mentions.
    vote_weight: f32,
    level: Level,
}

impl Model {
    /// The network must have the encoder's width, and a score for each of the tags.
    pub fn new(encoder: Encoder, network: Network, tags: TagSet, level: Level) -> Self {
        Self {
            decoder: Decoder::new(tags.clone(), network.transitions().to_vec()),
            encoder,
            network,
            tags,
            vote_weight: 0.0,
            level,
        }
    }

    /// The word vectors and the sparse features.
    pub fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    /// The network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The entity types.
    pub fn kinds(&self) -> &[String] {
        self.tags.types()
    }

    /// The weight of the votes of a word's other mentions. At 0 they are not counted.
    pub fn vote_weight(&self) -> f32 {
        self.vote_weight
    }

    /// Changes the [`vote_weight`](Self::vote_weight).
    pub fn set_vote_weight(&mut self, weight: f32) {
        self.vote_weight = weight;
    }

    pub(crate) fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    /// The entities of each sentence. A sentence is tagged whole, however long it is.
    pub fn tag(&self, sentences: &[Sentence]) -> Vec<Vec<ScoredSpan>> {
        let mut spans = Vec::with_capacity(sentences.len());
        for group in passage_groups(sentences) {
            let features =
                extract_features(self.encoder.embeddings(), self.encoder.features(), group);
            spans.extend(self.decode_each(&features, |scores| {
                self.decoder.scored_spans(self.level, scores)
            }));
        }
        spans
    }

    /// As [`tag`](Self::tag), with no scores, for sentences whose features have been extracted.
    pub fn tag_features(&self, sentences: &[SentenceFeatures]) -> Vec<Vec<Span>> {
        self.decode_each(sentences, |scores| {
            self.tags
                .decode(&self.decoder.best_path(self.level, scores))
        })
    }

    /// Calls `decode` with the emission scores of each sentence that has tokens.
    fn decode_each<T: Clone>(
        &self,
        sentences: &[SentenceFeatures],
        decode: impl Fn(&[&[f32]]) -> Vec<T>,
    ) -> Vec<Vec<T>> {
        let mut longest_first: Vec<usize> = (0..sentences.len()).collect();
        longest_first.retain(|&sentence| !sentences[sentence].is_empty());
        longest_first.sort_by_key(|&sentence| Reverse(sentences[sentence].len()));
        let batches = make_batches(&longest_first, sentences);

        let mut emissions = if self.encoder.features().is_empty() {
            self.emissions_by_word(&batches)
        } else {
            self.emissions_by_token(&batches)
        };
        if self.vote_weight > 0.0 {
            add_votes(self.mentions(&batches, &mut emissions), self.vote_weight);
        }

        let mut spans = vec![Vec::new(); sentences.len()];
        for (batch, emissions) in batches.iter().zip(&emissions) {
            for (index, &sentence) in batch.sentences.iter().enumerate() {
                let tags = self.tags.count();
                let rows = batch.packing.rows_of(index).into_iter();
                let scores: Vec<&[f32]> =
                    rows.map(|row| &emissions[row * tags..][..tags]).collect();
                spans[sentence] = decode(&scores);
            }
        }
        spans
    }

    /// The emission scores of each batch.
    fn emissions_by_token(&self, batches: &[Batch]) -> Vec<Vec<f32>> {
        let mut emissions = Vec::with_capacity(batches.len());
        for batch in batches {
            let inputs = self.encoder.encode(&batch.tokens);
            emissions.push(self.network.emissions(self.level, &inputs, &batch.packing));
        }
        emissions
    }

    /// The same for a tagger with no features. A token's input then depends only on its word's
    /// vector, so each distinct vector is projected once.
    fn emissions_by_word(&self, batches: &[Batch]) -> Vec<Vec<f32>> {
        let mut distinct = DistinctWords::default();
        let mut input_rows: Vec<Vec<usize>> = Vec::with_capacity(batches.len());
        for batch in batches {
            input_rows.push(
                batch
                    .tokens
                    .iter()
                    .map(|token| distinct.row(token))
                    .collect(),
            );
        }
        let inputs = self.encoder.encode(&distinct.tokens);
        let projection = self.network.project(self.level, &inputs);
        let mut emissions = Vec::with_capacity(batches.len());
        for (batch, rows) in batches.iter().zip(&input_rows) {
            emissions.push(self.network.emissions_from(
                self.level,
                &projection,
                rows,
                &batch.packing,
            ));
        }
        emissions
    }

    /// The tokens that vote, each with its scores.
    fn mentions<'a>(&self, batches: &[Batch], emissions: &'a mut [Vec<f32>]) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        for (batch, emissions) in batches.iter().zip(emissions) {
            let rows = emissions.chunks_mut(self.tags.count());
            for (token, scores) in batch.tokens.iter().zip(rows) {
                if let Some(first_mention) = token.first_mention {
                    mentions.push(Mention {
                        first_mention,
                        scores,
                    });
                }
            }
        }
        mentions
    }
}

/// Cuts the sentences that `longest_first` lists into batches.
fn make_batches<'a>(
    longest_first: &'a [usize],
    sentences: &'a [SentenceFeatures<'a>],
) -> Vec<Batch<'a>> {
    let mut batches = Vec::new();
    let mut rest = longest_first;
    while let Some(&longest) = rest.first() {
        let size = (BATCH_TOKENS / sentences[longest].len()).clamp(1, BATCH_SENTENCES);
        let (members, later) = rest.split_at(size.min(rest.len()));
        batches.push(Batch::new(members, sentences));
        rest = later;
    }
    batches
}

/// One token for each distinct word vector. Vectors are borrowed from the embeddings, so equal
/// addresses mean equal vectors.
#[derive(Default)]
struct DistinctWords<'a> {
    tokens: Vec<&'a TokenFeatures<'a>>,
    rows: HashMap<Option<*const f32>, usize, RandomState>,
}

impl<'a> DistinctWords<'a> {
    /// The index in `tokens` of a token with the same vector as this one.
    fn row(&mut self, token: &'a TokenFeatures<'a>) -> usize {
        let address = token.vector.as_deref().map(<[f32]>::as_ptr);
        let row = *self.rows.entry(address).or_insert(self.tokens.len());
        if row == self.tokens.len() {
            self.tokens.push(token);
        }
        row
    }
}
